"""From the state of v4l2loopback to the steps and commands that give a lasting device named Greenroom."""

import shlex
import shutil
import subprocess
from pathlib import Path

from app.devices.interfaces import Guide, ready_summary
from app.devices.linux import choice, nodes, options, packages
from app.devices.linux.nodes import OUR_LABEL, Loopback
from app.errors import UserError

# modprobe reads its files in the order of their names and the last word counts, so nobody else's need be edited.
OPTIONS_FILE = "/etc/modprobe.d/zz-greenroom.conf"
_LOAD_AT_BOOT = "echo v4l2loopback | sudo tee /etc/modules-load.d/greenroom.conf"
_RELOAD = ("sudo modprobe -r v4l2loopback", "sudo modprobe v4l2loopback")
_SETTLE = "sudo udevadm settle || true"  # until udev has run, only root may open the new device

_SECURE_BOOT = Path("/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c")
_SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
_DISMISSED = 126  # pkexec's exit status


def check() -> Guide:
    devices = choice.loopbacks()
    node = choice.preferred(devices)
    if node and node.denied:
        steps = ("Join the group video with the command below, in a terminal.", "Log out and in again.")
        return Guide(False, f"You have no permission to use {node.path}.", steps, nodes.JOIN_VIDEO_GROUP)
    if node and node.fed and not node.ours:
        busy = choice.busy(node)
        return Guide(False, busy.cause, (busy.remedy,))

    configured = options.parse(_modprobe("--showconfig") or "")
    present = [options.Slot(device.number, device.name, device.exclusive) for device in devices]
    wanted = options.with_ours(configured or present, {other.number for other in nodes.scan()})
    installed = bool(devices) or _modprobe("--dry-run", "v4l2loopback") is not None
    ready = node is not None and node.exclusive and not node.stuck
    in_place = ready and node is not None and node.name == OUR_LABEL
    summary = _summarise(node, devices, installed)
    if in_place and wanted == configured:
        return Guide(True, summary)
    if len(wanted) > options.MAX_DEVICES:
        return Guide(ready, summary, (f"All the module's devices are taken: rename one of them {OUR_LABEL}.",))

    recipe = packages.module_recipe()
    steps_before, commands = ([], []) if installed else ([recipe.first], list(recipe.commands))
    if wanted != configured:
        commands.append(f"printf '%s\\n' {shlex.quote(options.config_line(wanted))} | sudo tee -a {OPTIONS_FILE}")
    commands.append(_LOAD_AT_BOOT)
    if not in_place:
        commands += [*_RELOAD, _SETTLE]
        if devices:
            steps_before.append("Stop all use of virtual cameras, here and in other programs: the module must reload.")
    all_steps = (
        *steps_before,
        f"Run the commands below. They give a camera named {OUR_LABEL} that is there after every restart"
        + (", and keep the other virtual cameras." if len(wanted) > 1 else "."),
        f"Secure Boot is on. If the module is rejected: {_enrol_key()}" if not devices and _secure_boot() else "",
    )
    return Guide(ready, summary, tuple(filter(None, all_steps)), "\n".join(commands), bool(shutil.which("pkexec")))


def _summarise(node: Loopback | None, devices: list[Loopback], installed: bool) -> str:
    if not installed:
        return "The v4l2loopback kernel module is not installed."
    if not devices:
        return "The v4l2loopback kernel module is installed, but provides no camera yet."
    if node is None:
        return f'The virtual camera "{devices[0].name}" belongs to another program.'
    if node.stuck:
        return f'Another program has left the virtual camera "{node.name}" stuck.'
    if not node.exclusive:
        return f'The virtual camera "{node.name}" lacks exclusive_caps, so Chrome and programs built on it ignore it.'
    return ready_summary(node.name)


def _modprobe(*arguments: str) -> str | None:
    """What it prints, or None if it fails or is absent."""
    try:
        done = subprocess.run(["modprobe", *arguments], env={"PATH": _SYSTEM_PATH}, capture_output=True, check=True)
    except OSError, subprocess.CalledProcessError:
        return None
    return done.stdout.decode(errors="replace")


def _secure_boot() -> bool:
    return _SECURE_BOOT.exists() and _SECURE_BOOT.read_bytes().endswith(b"\1")


def _enrol_key() -> str:
    key = packages.module_recipe().signing_key
    return f'run "sudo mokutil --import {key}", restart, and choose Enroll MOK on the blue screen.'


def run_as_root(commands: str) -> None:
    """Run the very lines that the user was shown, stopping at the first that fails."""
    script = f'export LC_ALL=C DEBIAN_FRONTEND=noninteractive\nsudo() {{ "$@"; }}\n{commands}'
    try:
        done = subprocess.run(
            ["pkexec", "--disable-internal-agent", "/bin/sh", "-ec", script],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
    except FileNotFoundError:
        raise UserError("pkexec is not installed. Paste the commands into a terminal.") from None
    if done.returncode:
        raise UserError(_explain(done.returncode, done.stderr.strip().rpartition("\n")[2]))


def _explain(status: int, complaint: str) -> str:
    if status == _DISMISSED:
        return "The password prompt was dismissed, so nothing was changed."
    if "is in use" in complaint:
        return "A virtual camera is in use, here or in another program. Stop that and try again, or restart."
    if "Key was rejected" in complaint or ("Operation not permitted" in complaint and _secure_boot()):
        return f"Secure Boot rejected the module. To allow it, {_enrol_key()}"
    return f"The set-up failed: {complaint.rstrip('.') or f'status {status}'}. Paste the commands into a terminal."
