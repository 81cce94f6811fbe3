"""Changes values in a TOML file that a person may have written, and keeps their comments and spelling."""

from collections.abc import Callable, Mapping
from typing import Any

import tomlkit
from tomlkit.items import Item, Table, Whitespace


def with_values(text: str, values: Mapping[str, Any], key_of: Callable[[str], str]) -> str:
    """None removes a key. `key_of` says which key a spelling in the file stands for."""
    document = tomlkit.parse(text)
    spellings = {key_of(spelled): spelled for spelled in document}
    orphans: list[str] = []
    for key, value in values.items():
        orphans += _set(document, spellings.get(key, key), value)
    text = document.as_string().rstrip("\n")
    return "\n".join([text, *(comment for comment in orphans if comment not in text), ""])


def _set(table: tomlkit.TOMLDocument | Table, key: str, value: Any) -> list[str]:
    """Returns the comments that may have lost their place."""
    old = table.item(key) if key in table else None
    if isinstance(old, Table) and isinstance(value, dict):
        return [comment for inner in [*old, *value] for comment in _set(old, inner, value.get(inner))]
    if old is not None and (value is None or isinstance(old, Table)):
        del table[key]
    if isinstance(value, dict):
        # Under a heading it would swallow the lines that somebody adds at the end of the file.
        table[key] = inline = tomlkit.inline_table()
        inline.update(value)
    elif value is not None:
        table[key] = value
    return _comments(old) if isinstance(old, Item) else []


def _comments(item: Item) -> list[str]:
    inner = [each for _, each in item.value.body] if isinstance(item, Table) else []
    commented = [item, *(each for each in inner if not isinstance(each, Whitespace))]
    return [each.trivia.comment for each in commented if each.trivia.comment]
