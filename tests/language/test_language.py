import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from markupsafe import Markup

from tablecam.calls.words import name_of
from tablecam.decks.catalog import stored_path
from tablecam.rules.book import rule_book
from tablecam.rules.deal import Deal
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.storage.settings import load_settings
from tablecam.web.translating import Translating, catalogue
from tablecam.words import language, templating
from tablecam.words.bidi import END, ISOLATE, isolate_commands, unmarked
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message, _, all_of, ngettext, speaking
from tablecam.words.remarks import Remark

POLISH = """
msgid ""
msgstr ""
"Language-Team: Polski\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\\n"

msgid "{n} card"
msgid_plural "{n} cards"
msgstr[0] "{n} karta"
msgstr[1] "{n} karty"
msgstr[2] "{n} kart"

msgid "Not yet"
msgstr ""

msgid "{name} wins the round"
msgstr "</script> wygrywa {name}"
"""


@pytest.fixture
def polish(tmp_path, monkeypatch):
    (tmp_path / "pl.po").write_text(POLISH, encoding="utf-8")
    monkeypatch.setattr(language, "FOLDER", tmp_path)
    with speaking("pl"):
        yield


def test_a_language_is_one_file(polish):
    assert language.codes() == ["en", "pl"]
    assert (language.current().name, language.current().direction) == ("Polski", "ltr")
    assert [ngettext("{n} card", "{n} cards", n) for n in (1, 22, 5)] == ["1 karta", "22 karty", "5 kart"]
    assert _("Not yet") == "Not yet"


def test_a_name_in_the_other_script_keeps_its_place():
    assert all_of(["Ana", "ليلى", "Sam"]) == f"Ana, {ISOLATE}ليلى{END} and Sam"
    assert all_of(["Ana", "Sam"]) == "Ana and Sam"
    with speaking("ar"):
        assert all_of(["ليلى", "Sam"]) == f"ليلى و{ISOLATE}Sam{END}"
        assert all_of(["ليلى", "10♠"]) == f"ليلى و{ISOLATE}10♠{END}"


def test_an_option_in_a_translation_keeps_its_dashes_in_front():
    assert isolate_commands("أضف --game spit.") == f"أضف {ISOLATE}--game spit{END}."
    assert isolate_commands("انظر tablecam rules --help") == f"انظر {ISOLATE}tablecam rules --help{END}"
    assert isolate_commands("أو `tablecam review --keep`.") == f"أو {ISOLATE}`tablecam review --keep`{END}."


def test_only_signs_of_direction_are_dropped_from_a_name():
    assert unmarked("\u202eAna\u2067") == "Ana"
    assert unmarked("علی\u200cرضا") == "علی\u200cرضا"


def test_a_name_is_never_taken_for_a_placeholder():
    assert _("{most} and {last}", most="{last}", last="{0.__class__}") == "{last} and {0.__class__}"


def test_a_kept_message_is_worded_for_its_reader():
    kept = Message("Language")
    with speaking("ar"):
        assert str(kept) == "اللغة"
    assert str(kept) == "Language"


@pytest.mark.parametrize(
    "fail",
    [
        lambda: stored_path("red"),
        lambda: load_settings(best_of=0),
        lambda: load_settings(colour=1),
        lambda: load_settings(doubles=1),
    ],
    ids=["with a hint", "of a field", "with a list", "with a message in it"],
)
@pytest.mark.parametrize("reader", [("ar", True), ("ar", False), ("en", True)])
def test_an_error_reads_the_same_whoever_caused_it(fail, reader):
    with pytest.raises(BadInputError) as in_the_terminal:
        fail()
    english = str(in_the_terminal.value)
    with speaking(*reader):
        with pytest.raises(BadInputError) as for_this_reader:
            fail()
        assert str(in_the_terminal.value) == str(for_this_reader.value)
        assert reader[0] == "en" or str(in_the_terminal.value) != english
    assert str(for_this_reader.value) == english


def test_a_remark_is_worded_for_its_reader_and_an_unknown_one_is_shown_as_it_is():
    remark = Remark("broken_off", {"time": "0:07.5"})
    with speaking("ar"):
        assert ("0:07.5" in str(remark), "video" in str(remark)) == (True, False)
    assert (str(remark), str(Remark("fog"))) == ("The video breaks off at 0:07.5.", "fog")


def test_in_a_template_names_and_translations_stay_text(polish):
    template = templating.environment().from_string('{{ _("{name} wins the round", name=name) }}')
    assert template.render(name="<b>") == "&lt;/script&gt; wygrywa &lt;b&gt;"
    assert template.render(name=Markup("<b>Ana</b>")).endswith("<b>Ana</b>")
    assert catalogue().count("</script>") == 1


@pytest.mark.parametrize(
    ("variables", "code"),
    [({"LANG": "ar_EG.UTF-8"}, "ar"), ({"LANGUAGE": "fr:ar"}, "ar"), ({"LC_ALL": "C", "LANG": "ar_SA"}, "en")],
)
def test_the_systems_language(monkeypatch, variables, code):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    language.choose(None)
    assert language.current().code == code


def test_a_page_goes_by_its_switch_then_the_option_then_the_browser():
    app = FastAPI()
    app.add_middleware(Translating)
    app.get("/")(lambda: language.current().code)
    browser = TestClient(app, headers={"Accept-Language": "fr-FR,ar-EG;q=0.9,en;q=0.8"})
    assert browser.get("/").json() == "ar"
    assert browser.get("/?lang=en").json() == browser.get("/").json() == "en"
    language.choose("ar")
    assert browser.get("/").json() == "ar"
    assert browser.get("/?lang=en").json() == browser.get("/").json() == "en"
    assert browser.get("/?lang=../x").json() == "en"


def test_arabic_says_what_is_counted_and_calls_no_player_a_seat():
    with language.speaking("ar"):
        assert "عدد أوراقها 15" in rule_book(Deal(HouseRules()), {})[1].rules[1]
        assert "المكسوبة" in language.ngettext("round won", "rounds won", 1)
        assert {name_of(seat, {}).split()[0] for seat in Seat} == {"اللاعب"}
