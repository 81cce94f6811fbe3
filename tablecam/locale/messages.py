"""Finds every message for people: in Python, the templates, the pages' scripts and the commands' help."""

import ast
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from babel.messages import Catalog
from babel.messages.extract import extract

from tablecam.cli.app import app

PACKAGE = Path(__file__).parents[1]
MARKS = (
    "_", "N_", "Message", "TerminalHint", "BadInputError", "DamagedDeckError", "DeckGoneError", "DeckNameError",
    "NoGameError", "OddPhotoError", "UnconfirmedError", "os_errors",
)  # fmt: skip
"""Each of these takes a message as its first argument."""
KEYWORDS: dict[str, Any] = {**dict.fromkeys(MARKS, (1,)), "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
UNTRANSLATED = ("simulate", "train")
"""These packages speak only to developers."""
STRING = r'"(?:[^"\\\n]|\\.)*"'
STRINGS = rf"{STRING}(?:\s*\+\s*{STRING})*"
SCRIPT_CALL = re.compile(rf"(?<![\w.])(_|ngettext|pgettext)\(\s*({STRINGS})(?:\s*,\s*({STRINGS}))?")

Extracted = Iterator[tuple[int, str, tuple[str | None, ...], list[str]]]


def sources(*endings: str) -> list[Path]:
    files = (path for path in PACKAGE.rglob("*") if path.suffix in endings)
    return sorted(path for path in files if path.relative_to(PACKAGE).parts[0] not in UNTRANSLATED)


def messages() -> Catalog:
    found = Catalog()
    methods: dict[str, Any] = {".py": _in_python, ".js": _in_script, ".html": "jinja2.ext:babel_extract"}
    for path in sources(*methods):
        source = io.BytesIO(path.read_bytes())
        for line, message, _, context in extract(methods[path.suffix], source, KEYWORDS, options={"silent": "false"}):
            found.add(message, locations=[(path.relative_to(PACKAGE).as_posix(), line)], context=context)
    for name, words in _help(typer.main.get_command(app)):
        found.add(words, locations=[(f"help/{name}", 0)])
    return found


# Babel's own readers of Python and JavaScript miss a message within the values of another, or within an f-string.
def _in_python(file: io.BytesIO, *_: object, **__: object) -> Extracted:
    for node in ast.walk(ast.parse(file.read())):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in KEYWORDS:
            texts = (each.value if isinstance(each, ast.Constant) else None for each in node.args)
            yield node.lineno, node.func.id, tuple(text if isinstance(text, str) else None for text in texts), []


def _in_script(file: io.BytesIO, *_: object, **__: object) -> Extracted:
    source = file.read().decode()
    for call in SCRIPT_CALL.finditer(source):
        texts = ("".join(map(json.loads, re.findall(STRING, joined))) for joined in call.groups()[1:] if joined)
        yield source.count("\n", 0, call.start()) + 1, call[1], tuple(texts), []


def _help(command: Any) -> Iterator[tuple[str, str]]:
    """Typer takes help from docstrings too, which cannot be marked."""
    texts = [command.help]
    for parameter in command.params:
        texts += [parameter.help, parameter.rich_help_panel]
    yield from ((command.name or "tablecam", text) for text in texts if isinstance(text, str) and text)
    for inner in getattr(command, "commands", {}).values():
        yield from _help(inner)
