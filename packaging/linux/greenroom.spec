"""PyInstaller's recipe for the Linux bundle. Run it through build_bundle.sh."""

import re
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

CHECKOUT = Path(SPECPATH).parents[1]  # PyInstaller defines its own names before it runs this file

UNUSED_MODULES = [
    "tkinter",
    "setuptools",
    "pydoc_data",
    "readline",
    "curses",
    "sqlite3",
    "_decimal",  # Python has a stand-in for it, and its library comes with no licence text
    "PySide6.QtNetwork",
    "PySide6.QtDBus",
]
UNUSED_FILES = re.compile(
    r"""PySide6/Qt/translations/
    | PySide6/Qt/plugins/(egldevice|generic|imageformats/libqpdf|wayland-graphics|xcbgl|platformthemes/libqgtk3)
    | PySide6/Qt/plugins/platforms/libq(?!xcb|wayland|offscreen)
    | libqtvirtualkeyboard
    | cv2/data/
    """,
    re.VERBOSE,
)
# These must match the system: its graphics drivers need its own C++ runtime, and libmvec is part of its glibc.
SYSTEM_LIBRARIES = re.compile(r"lib(stdc\+\+|gcc_s|mvec)\.so")

analysis = Analysis(
    [str(CHECKOUT / "app" / "__main__.py")],
    datas=collect_data_files("resources") + copy_metadata("greenroom", recursive=True),
    hiddenimports=collect_submodules("app") + collect_submodules("core"),
    excludes=UNUSED_MODULES,
    module_collection_mode={"core": "py"},  # numba finds its cache by the path of a kernel's source file
)


def in_use(entries):
    """Drop the unused files, then the libraries that only they were linked to."""
    entries = [entry for entry in entries if not UNUSED_FILES.search(entry[0]) and not SYSTEM_LIBRARIES.match(entry[0])]
    libraries = {Path(name).name: source for name, source, kind in entries if kind == "BINARY"}
    optional = {
        Path(name).name
        for name, _, kind in entries
        if kind == "BINARY" and re.match(r"lib(?!python)|PySide6/Qt/lib/", name)
    }
    needed = set()
    queue = [
        source for name, source, kind in entries if kind in ("BINARY", "EXTENSION") and Path(name).name not in optional
    ]
    while queue:
        found = {Path(name).name for name, _ in get_imports(queue.pop())} & libraries.keys() - needed
        needed |= found
        queue += [libraries[name] for name in found]
    return [entry for entry in entries if Path(entry[0]).name not in optional - needed]


program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="greenroom")
COLLECT(program, in_use(analysis.binaries + analysis.datas), name="greenroom")
