"""Set up whatever this checkout still lacks, then run Greenroom or its tests.

    python3 packaging/start.py [greenroom's arguments]
    python3 packaging/start.py test [pytest's arguments]

The environment is `.venv` in the checkout. On Debian and its kin, missing system libraries and the C++ compiler that
PyMaxflow needs come from apt.
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
ENVIRONMENT = CHECKOUT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSION = (CHECKOUT / ".python-version").read_text().strip()

# What Qt loads for X11 and Wayland, and a font. Everything else that Greenroom loads comes from pip.
DEBIAN_PACKAGES = (CHECKOUT / "packaging/linux/debian-packages.txt").read_text().split()


def main(arguments: list[str]) -> None:
    testing = arguments[:1] == ["test"]
    version = "{}.{}".format(*sys.version_info)
    if version != VERSION:
        become([find_supported_python(version), __file__, *arguments])
    reusable = has_environment()
    if shutil.which("apt-get"):
        built = reusable and (ENVIRONMENT / "ready").exists()
        install_system_packages(DEBIAN_PACKAGES + ([] if built else missing_build_tools()))
    install_environment(testing, reusable)
    if testing:
        os.chdir(CHECKOUT)
        become([str(PYTHON), "-m", "pytest", *arguments[1:]])
    become([str(PYTHON), "-P", "-m", "app", *arguments])  # -P: never an `app` from the working directory


def find_supported_python(version: str) -> str:
    command = ["py", f"-{VERSION}"] if os.name == "nt" else [f"python{VERSION}"]
    if shutil.which(command[0]) and (path := output(*command, "-c", "import sys; print(sys.executable)")):
        return path.strip()
    sys.exit(f"Greenroom needs Python {VERSION}, and this is {version}. `uv run greenroom` fetches it.")


def has_environment() -> bool:
    """One that another version of Python made does not count."""
    return PYTHON.exists() and output(PYTHON, "--version").startswith(f"Python {VERSION}.")


def missing_build_tools() -> list[str]:
    """Debian ships venv and the headers apart from Python."""
    found = {
        "g++": shutil.which("g++"),
        f"python{VERSION}-venv": importlib.util.find_spec("ensurepip"),
        f"python{VERSION}-dev": Path(sysconfig.get_path("include"), "Python.h").exists(),
    }
    return [package for package, present in found.items() if not present]


def install_system_packages(packages: list[str]) -> None:
    """A failure is not fatal: `render` and `--headless` need none of them, and `doctor` names what the window lacks."""
    listing = output("dpkg-query", "--show", "--showformat", "${db:Status-Status} ${Package} ${Provides}\n")
    present = {
        name for line in listing.splitlines() if line.startswith("installed") for name in line.replace(",", " ").split()
    }
    missing = [name for name in packages if name not in present]
    if not missing:
        return
    say(f"Installing system packages: {' '.join(missing)}")
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    succeeds(*apt, "update")
    if not succeeds(*apt, "install", "--yes", "--no-install-recommends", *missing):
        say(f"That failed. As root, run: apt-get install {' '.join(missing)}")


def install_environment(testing: bool, reusable: bool) -> None:
    import tomllib  # not at the top, where an older Python would stop before it can hand over

    project = (CHECKOUT / "pyproject.toml").read_bytes()
    tools = tomllib.loads(project.decode())["dependency-groups"]["dev"] if testing else []
    stamp = ENVIRONMENT / ("ready-for-tests" if testing else "ready")
    fingerprint = hashlib.sha256(project + bytes(CHECKOUT)).hexdigest()
    if reusable and stamp.exists() and stamp.read_text() == fingerprint:
        return
    say(f"Setting up {ENVIRONMENT}. The first time, this takes a few minutes.")
    if not (
        (reusable or succeeds(sys.executable, "-m", "venv", "--clear", ENVIRONMENT))
        and (output(PYTHON, "-m", "pip", "--version") or succeeds(PYTHON, "-m", "ensurepip"))  # uv leaves pip out
        and succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--editable", CHECKOUT, *tools)
    ):
        sys.exit("The set-up failed, for the reason above. docs/install.md lists the supported systems.")
    for done in (stamp, ENVIRONMENT / "ready"):
        done.write_text(fingerprint)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


def succeeds(*command: str | Path) -> bool:
    """What it prints goes to standard error, so that Greenroom's own output can be piped."""
    return bool(shutil.which(str(command[0]))) and subprocess.call(command, stdout=sys.stderr) == 0


def become(command: list[str]) -> None:
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
