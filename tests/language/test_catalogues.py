"""Every catalogue against the source. `python -m tablecam.locale` brings them up to date."""

import ast
import re

import polib
import pytest

from tablecam.locale.messages import MARKS, messages, sources
from tablecam.words.language import ENGLISH, FOLDER, PLACEHOLDER, codes

OPTION = re.compile(r"--[a-z][a-z-]*")


@pytest.fixture(scope="module")
def source():
    return {(each.context, *([each.id] if isinstance(each.id, str) else each.id)) for each in messages() if each.id}


@pytest.fixture(scope="module", params=[code for code in codes() if code != ENGLISH])
def catalogue(request):
    return polib.pofile(str(FOLDER / f"{request.param}.po"))


def key(entry):
    return (entry.msgctxt, entry.msgid, entry.msgid_plural) if entry.msgid_plural else (entry.msgctxt, entry.msgid)


def test_every_message_is_translated_and_none_is_left_over(catalogue, source):
    assert source - {key(entry) for entry in catalogue.translated_entries()} == set()
    assert {key(entry) for entry in catalogue} - source == set()


def test_a_translation_has_the_placeholders_and_the_options_of_its_message(catalogue):
    def parts(text, entry):
        # A form for one or two things may spell its number out.
        return {*PLACEHOLDER.findall(text), *OPTION.findall(text)} - ({"n"} if entry.msgid_plural else set())

    assert [
        (entry.msgid, text)
        for entry in catalogue.translated_entries()
        for text in entry.msgstr_plural.values() or [entry.msgstr]
        if parts(text, entry) != parts(entry.msgid_plural or entry.msgid, entry)
    ] == []


def test_a_plural_has_all_the_forms_of_its_language(catalogue):
    forms = int(re.search(r"nplurals=(\d+)", catalogue.metadata["Plural-Forms"])[1])
    assert [entry.msgid for entry in catalogue if entry.msgid_plural and len(entry.msgstr_plural) != forms] == []


def test_no_words_are_both_a_plural_and_a_plain_message(source):
    """A catalogue has one entry for them, so one of the two would stay English."""
    assert len({each[:2] for each in source}) == len(source)


def called(node):
    return getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""


def test_no_error_or_kept_message_is_worded_before_it_is_shown():
    """An error's first argument is its id in the catalogue. An argument with words of its own goes in a `Lazy`."""
    nodes = [(path.name, node) for path in sources(".py") for node in ast.walk(ast.parse(path.read_bytes()))]
    wording = {"_", "ngettext", "pgettext", "isolate", "listed", "all_of"}
    wording |= {
        node.name
        for _name, node in nodes
        if isinstance(node, ast.FunctionDef)
        and getattr(node.returns, "id", "") == "str"
        and wording & set(map(called, ast.walk(node)))
    }
    keeping = {*MARKS, "FieldError"} - {"_", "N_"}
    assert {"size_words", "name_of"} < wording
    assert [
        f"{name}:{node.lineno}"
        for name, node in nodes
        if called(node) in keeping
        and (wording & set(map(called, ast.walk(node))) or any(isinstance(each, ast.JoinedStr) for each in node.args))
    ] == []
