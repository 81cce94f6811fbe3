"""HTML templates that are worded in the reader's language."""

from collections.abc import Mapping
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from tablecam.words import language


def environment(*folders: Path) -> jinja2.Environment:
    """With the functions of `language`. A value may be markup, as a macro gives it; all else stays text."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "_": lambda message, /, **values: _filled(language._(message), values),
        "ngettext": lambda one, many, n, /, **values: _filled(language.ngettext(one, many, n), values),
        "pgettext": lambda context, message, /, **values: _filled(language.pgettext(context, message), values),
        "listed": lambda items: Markup(language.listed(map(escape, items))),
        "all_of": lambda items: Markup(language.all_of(map(escape, items))),
        "language": language.current,
    }
    templates.filters["isolate"] = language.isolate
    return templates


def _filled(words: str, values: Mapping[str, object]) -> Markup:
    safe = {name: value if isinstance(value, int) else escape(value) for name, value in values.items()}
    return Markup(language.fill(str(escape(words)), safe))
