"""`tablecam shortcut`: an icon in the system's launcher."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from tablecam.cli.output import show
from tablecam.storage.home import home, make_folder, writing
from tablecam.words.language import N_, _, chosen

ICON = Path(__file__).parents[1] / "web" / "static" / "icon.png"
DESCRIPTION = N_("A camera referee for the card games Speed and Spit.")


def shortcut(remove: Annotated[bool, typer.Option("--remove", help="Take the icon away again.")] = False) -> None:
    """Put an icon in the system's launcher, which opens the app with no terminal."""
    place, write = {"darwin": (_bundle_path, _write_bundle), "win32": (_link_path, _write_link)}.get(
        sys.platform, (_entry_path, _write_entry)
    )
    with writing(path := place()):
        if not remove:
            path.parent.mkdir(parents=True, exist_ok=True)
            write(path)
            show(_("tablecam is now among your applications: {path}", path=path))
            return
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        show(_("tablecam's icon is removed."))


def _arguments() -> list[str]:
    """Python's. A launcher has neither the shell's PATH nor its variables. -P ignores the current folder."""
    folder = ["--home", str(home().absolute())] if os.environ.get("TABLECAM_HOME") else []
    return ["-P", "-m", "tablecam.cli.launcher", *folder, *(["--lang", code] if (code := chosen()) else [])]


def _icon_as(path: Path) -> Path:
    from PIL import Image

    with Image.open(ICON) as icon:
        icon.save(path)
    return path


def _entry_path() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "applications" / "tablecam.desktop"


def _write_entry(path: Path) -> None:
    """By freedesktop.org's Desktop Entry Specification."""
    keys = {
        "Type": "Application",
        "Name": "tablecam",
        "Comment": _(DESCRIPTION),
        "Exec": " ".join(map(_entry_argument, [sys.executable, *_arguments()])),
        "Icon": str(ICON),
        "Terminal": "false",
        "Categories": "Game;CardGame;",
    }
    lines = (f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") for key, value in keys.items())
    path.write_text("\n".join(["[Desktop Entry]", *lines, ""]), encoding="utf-8")


def _entry_argument(word: str) -> str:
    if re.fullmatch(r"[\w./-]+", word):
        return word
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _bundle_path() -> Path:
    return Path.home() / "Applications" / "tablecam.app"


def _write_bundle(path: Path) -> None:
    contents = path / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True, exist_ok=True)
    description = {
        "CFBundleName": "tablecam",
        "CFBundleIdentifier": "local.tablecam.launcher",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "tablecam",
        "CFBundleIconFile": _icon_as(contents / "Resources" / "tablecam.icns").name,
        # macOS ends a program that asks for the camera without giving a reason.
        "NSCameraUsageDescription": _("tablecam watches the cards on the table."),
        "LSUIElement": True,
        # A script names no processor, so without this an Apple chip would run it under Rosetta.
        "LSArchitecturePriority": ["arm64", "x86_64"],
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(description))
    # The script ends at once: while it ran, macOS would answer a second click without running it again.
    script = contents / "MacOS" / "tablecam"
    command = shlex.join([sys.executable, *_arguments()])
    script.write_text(f"#!/bin/sh\nnohup {command} >/dev/null 2>&1 &\n", encoding="utf-8")
    script.chmod(0o755)


def _link_path() -> Path:
    shell, constants = import_module("win32com.shell.shell"), import_module("win32com.shell.shellcon")
    return Path(shell.SHGetFolderPath(0, constants.CSIDL_PROGRAMS, None, 0)) / "tablecam.lnk"


def _write_link(path: Path) -> None:
    com, shell = import_module("pythoncom"), import_module("win32com.shell.shell")
    make_folder(home())
    link = com.CoCreateInstance(shell.CLSID_ShellLink, None, com.CLSCTX_INPROC_SERVER, shell.IID_IShellLink)
    link.SetPath(str(Path(sys.executable).with_name("pythonw.exe")))  # which opens no console
    link.SetArguments(subprocess.list2cmdline(_arguments()))
    link.SetDescription(_(DESCRIPTION))
    link.SetIconLocation(str(_icon_as(home().absolute() / "tablecam.ico")), 0)
    try:
        link.QueryInterface(com.IID_IPersistFile).Save(str(path), 0)
    except com.com_error as error:
        raise OSError(0, error.strerror) from error
