"""`python -m tablecam.locale [CODE]` brings every catalogue up to date, and starts one for a new language."""

import argparse

import polib
from babel import Locale
from babel.messages import Catalog
from babel.messages.plurals import get_plural

from tablecam.locale.messages import messages
from tablecam.words.language import ENGLISH, FOLDER, codes


def update(code: str, source: Catalog) -> polib.POFile:
    """Sorted, unwrapped and without line numbers, so that a change shows as just that."""
    path, plural = FOLDER / f"{code}.po", get_plural(code)
    old = polib.pofile(str(path)) if path.exists() else polib.POFile()
    known = {(entry.msgid_with_context, entry.msgid_plural): entry for entry in old}
    new = polib.POFile(wrapwidth=0)
    new.header = old.header
    new.metadata = old.metadata or {
        "Language": code,
        "Language-Team": Locale.parse(code).display_name or code,
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": plural.plural_forms,
    }
    for message in filter(lambda message: message.id, source):
        entry = polib.POEntry(msgctxt=message.context, msgid=message.id)
        if not isinstance(message.id, str):
            entry.msgid, entry.msgid_plural = message.id
            entry.msgstr_plural = dict.fromkeys(range(plural.num_plurals), "")
        new.append(known.get((entry.msgid_with_context, entry.msgid_plural), entry))
    new.sort(key=lambda entry: entry.msgid_with_context)
    new.save(str(path), newline="\n")
    return new


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tablecam.locale", description=__doc__)
    parser.add_argument("codes", nargs="*", metavar="CODE", help="a language to add, such as de")
    added, found = parser.parse_args().codes, messages()
    for each in sorted({*codes(), *added} - {ENGLISH}):
        print(f"{FOLDER / each}.po: {len(update(each, found).untranslated_entries())} messages to translate")
