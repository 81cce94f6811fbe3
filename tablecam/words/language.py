"""Words for people, in the language of whoever reads them. Each language is one `.po` file in `locale`."""

import gettext
import io
import locale
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tablecam.words.bidi import isolate_commands, isolated, runs_leftward

FOLDER = Path(__file__).parents[1] / "locale"
ENGLISH = "en"
PLACEHOLDER = re.compile(r"\{(\w+)\}")

_reader: ContextVar[str | None] = ContextVar("reader", default=None)
_on_page: ContextVar[bool] = ContextVar("on_page", default=False)
_chosen: str | None = None
_usual = ENGLISH


@dataclass(frozen=True)
class Language:
    code: str
    name: str = "English"
    """In its own words."""
    translations: gettext.NullTranslations = field(default_factory=gettext.NullTranslations)
    forms: Mapping[str, list[str]] = field(default_factory=dict)
    """Each message's translation, or its plural forms, for the pages' scripts."""
    plural_rule: str = "n != 1"

    @property
    def direction(self) -> str:
        return "rtl" if runs_leftward(self.name) else "ltr"

    @property
    def tag(self) -> str:
        """The code as HTML spells it: `pt-BR` for `pt_BR.po`."""
        return self.code.replace("_", "-")


def codes() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))]


@cache
def load(code: str) -> Language:
    """Reads the `.po` file itself, so a new or corrected one needs no build. What it lacks stays English."""
    if code == ENGLISH:
        return Language(code)
    import polib

    catalogue = polib.pofile((FOLDER / f"{code}.po").read_text(encoding="utf-8-sig"), encoding="utf-8")
    name = catalogue.metadata.get("Language-Team", code)
    forms = {}
    for entry in catalogue.translated_entries():
        if runs_leftward(name):
            entry.msgstr = isolate_commands(entry.msgstr)
            entry.msgstr_plural = {form: isolate_commands(text) for form, text in entry.msgstr_plural.items()}
        forms[entry.msgid_with_context] = [*entry.msgstr_plural.values()] or [entry.msgstr]
    rule = re.search(r"plural=([^;]+)", catalogue.metadata.get("Plural-Forms", ""))
    translations = gettext.GNUTranslations(io.BytesIO(catalogue.to_binary()))
    return Language(code, name, translations, forms, rule[1] if rule else Language.plural_rule)


def first_known(wanted: Iterable[str]) -> str | None:
    """The first of these, spelled as `ar`, `ar-EG` or `ar_EG.UTF-8`, that there are words for."""
    known = {code.lower(): code for code in codes()}
    for spelled in wanted:
        whole = re.split(r"[.@;]", spelled.strip().lower().replace("-", "_"))[0]
        if code := known.get(whole) or known.get(whole.partition("_")[0]):
            return code
    return None


def of_the_system() -> str:
    said = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not said:
        import ctypes

        said = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return first_known(said.split(":")) or ENGLISH


def choose(code: str | None) -> None:
    """Sets the language of the whole program. None leaves it to the system, and each page to its browser."""
    global _chosen, _usual
    _chosen, _usual = code, code or of_the_system()


def chosen() -> str | None:
    return _chosen


@contextmanager
def speaking(code: str, on_page: bool = False) -> Iterator[None]:
    """For one reader. A new thread does not inherit it, unless it is run by `contextvars.copy_context().run`."""
    token, place = _reader.set(code), _on_page.set(on_page)
    try:
        yield
    finally:
        _reader.reset(token)
        _on_page.reset(place)


def reads_a_page() -> bool:
    """Whether the reader is in the app, where commands, options and folders mean nothing."""
    return _on_page.get()


def current() -> Language:
    return load(_reader.get() or _usual)


def isolate(value: object) -> str:
    """A name, a card or a path that keeps its place and its own order within a line of the current language."""
    text = value.name if isinstance(value, Path) and reads_a_page() else value if isinstance(value, str) else str(value)
    return text if isinstance(value, int) else isolated(text, current().direction == "rtl")


def fill(words: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: isolate(values[found[1]]) if found[1] in values else found[0], words)


def _(message: str, /, **values: object) -> str:
    return fill(current().translations.gettext(message), values) if message else ""


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """`{n}` is the number."""
    return fill(current().translations.ngettext(one, many, n), {"n": n, **values})


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For English words that mean two things."""
    return fill(current().translations.pgettext(context, message), values)


def N_(message: str) -> str:
    """Marks a constant for the catalogue. `_` translates it where it is used."""
    return message


class Message:
    """A sentence as its id in the catalogue and its arguments. `str` words it for whoever reads at that moment."""

    def __init__(self, id: str, /, **values: object) -> None:
        self.id, self.values = id, values
        self._after: tuple[object, ...] = ()

    def __str__(self) -> str:
        return " ".join(filter(None, [_(self.id, **self.values), *map(str, self._after)]))

    def __repr__(self) -> str:
        return f"Message({self.id!r}, **{self.values!r})"

    def adding(self, *sentences: object) -> "Message":
        """A copy with more sentences after it, which are worded when it is."""
        longer = copy(self)
        longer._after = (*self._after, *sentences)
        return longer

    def replacing(self, old: object, new: object) -> "Message":
        """A copy with another value for each argument that is `old`."""
        changed = copy(self)
        changed.values = {name: new if value == old else value for name, value in self.values.items()}
        return changed


class TerminalHint(Message):
    """It names a command or an option, so a page leaves it out."""

    def __str__(self) -> str:
        return "" if reads_a_page() else super().__str__()


class Lazy:
    """An argument of a `Message` that has words of its own, such as a list. `str` calls the function."""

    def __init__(self, function: Callable[..., str], *arguments: object) -> None:
        self._function, self._arguments = function, arguments

    def __str__(self) -> str:
        return self._function(*self._arguments)


def listed(items: Iterable[object]) -> str:
    """With the language's own comma."""
    return pgettext("between the items of a list", ", ").join(map(isolate, items))


def all_of(items: Iterable[object]) -> str:
    """`Ana, Sam and Kim`."""
    *most, last = [*items] or [""]
    return _("{most} and {last}", most=listed(most), last=last) if most else isolate(last)
