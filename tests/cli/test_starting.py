"""Starting with no terminal: the icon on each system, a second start, Quit, and failures that are seen."""

import configparser
import errno
import io
import os
import plistlib
import re
import shlex
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest
from PIL import Image

from tablecam.cli import app, launcher
from tablecam.cli.instance import Access, Instance
from tablecam.cli.output import show
from tablecam.cli.shortcut import shortcut
from tests.live_table import PATIENCE, until

posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")


def command_of(entry):
    """As the Desktop Entry Specification reads it: the string's escapes, then the quoting, then the field codes."""
    parser = configparser.RawConfigParser()
    parser.read(entry, encoding="utf-8")
    line = parser["Desktop Entry"]["Exec"].replace("\\\\", "\\")
    words = re.findall(r'"((?:\\.|[^"\\])*)"|(\S+)', line)
    return [(re.sub(r"\\(.)", r"\1", quoted) or bare).replace("%%", "%") for quoted, bare in words]


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    """Its browser only notes the addresses that it is given. Returns the function that lists them."""
    visited, browser = tmp_path / "visited", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {shlex.quote(str(visited))}\n')
    browser.chmod(0o755)
    visited.touch()
    monkeypatch.setenv("BROWSER", str(browser))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return lambda: visited.read_text().split()


@pytest.mark.skipif(sys.platform != "linux", reason="it runs the command of Linux's launcher")
def test_the_icon_starts_the_app_once_however_often_it_is_clicked_and_quit_leaves_nothing(desktop, tmp_path, home):
    shortcut()
    command = command_of(tmp_path / "share/applications/tablecam.desktop")
    bare = {name: os.environ[name] for name in ("BROWSER", "HOME", "LANGUAGE")}
    clicks = [psutil.Popen(command, env=bare, cwd="/", stderr=subprocess.DEVNULL) for _ in range(2)]
    try:
        addresses = until(lambda: len(desktop()) == 2 and desktop())
        (first,) = until(lambda: len(running := [each for each in clicks if each.poll() is None]) < 2 and running)
        assert len({httpx.URL(address).port for address in addresses}) == 1
        assert (home / "running.json").stat().st_mode & 0o077 == 0
        for address in addresses:
            with httpx.Client(trust_env=False) as browser:
                assert browser.get(address).is_success
                if address == addresses[-1]:
                    family = [first, *first.children(recursive=True)]
                    assert browser.post(httpx.URL(address).join("/api/quit"), json={}).json() is True
        assert [each.wait(PATIENCE) for each in clicks] == [0, 0]
        assert psutil.wait_procs(family, PATIENCE)[1] == []
        assert not (home / "running.json").exists()
    finally:
        for each in clicks:
            if each.poll() is None:
                each.kill()


def test_the_note_of_a_tablecam_that_crashed_stops_nothing(home):
    with Instance() as crashed:
        crashed.announce(Access(1, "old"))
        note = (home / "running.json").read_text()
    (home / "running.json").write_text(note)
    with Instance() as instance:
        assert instance.other() is None


def test_no_command_opens_the_app(monkeypatch):
    opened = []
    monkeypatch.setattr("tablecam.cli.serving.open_app", lambda path, *_, **__: opened.append(path))
    monkeypatch.setattr(sys, "argv", ["tablecam", "--lang", "en"])
    with pytest.raises(SystemExit, match="0"):
        app.main()
    assert opened == ["/"]


@posix
def test_linuxs_entry_survives_any_folder_name_and_can_be_removed(desktop, tmp_path, monkeypatch):
    odd = '/opt/ورق 100% "$mine" \\ `x`/python'
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(sys, "executable", odd)
    shortcut()
    entry = tmp_path / "share/applications/tablecam.desktop"
    assert command_of(entry)[0] == odd
    assert Path(re.search("Icon=(.*)", entry.read_text(encoding="utf-8"))[1]).is_file()
    shortcut(remove=True)
    assert not entry.exists()


@posix
def test_the_bundle_for_macos_gives_a_reason_for_the_camera_and_runs_the_app(desktop, tmp_path, monkeypatch, home):
    python = tmp_path / "my python"
    python.write_text('#!/bin/sh\nfor word; do "$BROWSER" "$word"; done\n')
    python.chmod(0o755)
    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        mac.setattr(sys, "executable", str(python))
        shortcut()
    contents = tmp_path / "Applications/tablecam.app/Contents"
    description = plistlib.loads((contents / "Info.plist").read_bytes())
    assert "cards" in description["NSCameraUsageDescription"]
    with Image.open(contents / "Resources" / description["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"
    subprocess.run([contents / "MacOS" / description["CFBundleExecutable"]], check=True)
    until(lambda: desktop() == ["-P", "-m", "tablecam.cli.launcher", "--home", str(home)])


def test_the_link_for_windows_opens_no_console(tmp_path, monkeypatch):
    """pywin32's IShellLink, with the methods that its own demos call."""
    told = {}
    link = SimpleNamespace(
        **{
            name: lambda *values, name=name: told.update({name: values})
            for name in ("SetPath", "SetArguments", "SetDescription", "SetIconLocation", "Save")
        },
        QueryInterface=lambda interface: link,
    )
    modules = {
        "pythoncom": SimpleNamespace(CoCreateInstance=lambda *_: link, CLSCTX_INPROC_SERVER=1, IID_IPersistFile=0),
        "win32com.shell.shellcon": SimpleNamespace(CSIDL_PROGRAMS=2),
        "win32com.shell.shell": SimpleNamespace(
            CLSID_ShellLink=0, IID_IShellLink=0, SHGetFolderPath=lambda _, folder, *__: {2: str(tmp_path)}[folder]
        ),
    }
    monkeypatch.setattr("tablecam.cli.shortcut.import_module", modules.__getitem__)
    monkeypatch.setattr("tablecam.cli.shortcut.sys", SimpleNamespace(platform="win32", executable="Scripts/python.exe"))
    shortcut()
    assert Path(told["SetPath"][0]) == Path("Scripts/pythonw.exe")
    assert told["SetArguments"][0].startswith("-P -m tablecam.cli.launcher")
    assert told["Save"] == (str(tmp_path / "tablecam.lnk"), 0)
    with Image.open(told["SetIconLocation"][0]) as icon:
        assert icon.format == "ICO"


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ("doubles = <b>", None, "doubles = &lt;b&gt;"),
        ("", ImportError("DLL load failed", path=r"C:\capi\onnxruntime_pybind11_state.pyd"), "Visual C++"),
        ("", ModuleNotFoundError("No module named 'av'"), "No module named &#x27;av&#x27;"),
    ],
)
def test_a_failure_behind_the_icon_is_shown_in_the_browser(home, monkeypatch, settings, error, words):
    def fail(*_, **__):
        raise error

    def browser(url):
        visits.append(threading.Thread(target=lambda: pages.append(httpx.get(url, trust_env=False).text)))
        visits[-1].start()
        return True

    visits, pages = [], []
    home.mkdir()
    (home / "settings.toml").write_text(settings)
    monkeypatch.setattr("tablecam.cli.serving.open_app", fail)
    monkeypatch.setattr(launcher, "open_browser", browser)
    for name, value in {"argv": ["launched"], "stdout": None, "stderr": None}.items():  # as under pythonw.exe
        monkeypatch.setattr(sys, name, value)
    with pytest.raises((SystemExit, ModuleNotFoundError)):
        launcher.launch()
    visits[0].join()
    assert words in pages[0]
    assert ("Traceback" in pages[0]) == isinstance(error, ModuleNotFoundError)


def test_windows_word_for_a_closed_pipe_is_understood(monkeypatch):
    class Closed(io.StringIO):
        """CPython's subprocess.py: on Windows a write to a pipe whose reader has gone fails with EINVAL."""

        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "stdout", Closed())
    with pytest.raises(BrokenPipeError):
        show("a call")
