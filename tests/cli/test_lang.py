import re

import pytest
import typer

from tablecam.cli.app import app
from tablecam.storage.settings import settings_path
from tablecam.words.bidi import unmarked
from tests.cli.reviews import tablecam


def commands(command, path=()):
    yield path
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*path, name))


@pytest.mark.parametrize("command", [*commands(typer.main.get_command(app))], ids=" ".join)
def test_every_command_has_its_help_in_the_language_asked_for(command):
    english, arabic = tablecam(*command, "--help"), tablecam(*command, "--help", "--lang", "ar")
    assert (english.status, arabic.status) == (0, 0)
    assert (english.out.startswith("Usage:"), arabic.out.startswith("الاستخدام:")) == (True, True)
    assert "--lang" in english.out


@pytest.mark.parametrize("options", ["", "--game spit --stacking", "--players 3 --jokers --children --first-to 2"])
def test_the_rules_in_arabic_hold_no_english_but_commands_and_files(options):
    printed = unmarked(tablecam("rules", *options.split(), "--lang=ar").out).replace(str(settings_path()), "")
    assert "كومة اللعب" in printed
    assert not re.findall("[A-Za-z]+", re.sub(r"tablecam rules --help|--game\s+spit", "", printed))


def test_the_option_wins_over_the_setting_and_that_over_the_system(home, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ar")
    assert "سبيد" in tablecam("rules").out
    home.mkdir()
    settings_path().write_text('lang = "en"')
    assert "Speed" in tablecam("rules").out
    assert "سبيد" in tablecam("--lang", "AR", "rules").out
    run = tablecam("rules", "--lang", "xx")
    assert (run.status, "en، ar" in unmarked(run.err)) == (2, True)


@pytest.mark.parametrize("typed", ["--best-of ٥", "--best-of=۵"])
def test_a_number_in_arabic_or_persian_digits(typed):
    assert "the best of 5" in tablecam("rules", *typed.split()).out


def test_a_files_name_keeps_its_digits():
    assert "٥" in tablecam("rules", "--config", "٥").err


@pytest.mark.parametrize("typed", ["rulez", "review", "rules --best-of", "rules --best-of x", "rules --doubles=1"])
def test_a_mistake_of_usage_is_named_in_arabic(typed):
    run = tablecam("--lang", "ar", *typed.split())
    assert (run.status, run.out) == (2, "")
    assert re.match("tablecam: [\u0600-\u06ff]", run.err)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("rulez", "No such command 'rulez'. Did you mean rules? Try tablecam --help"),
        ("games lst", "No such command 'lst'. Did you mean list? Try tablecam games --help"),
        ("--", "Missing command."),
        ("review", "Missing argument VIDEO.... Try tablecam review --help"),
        ("rules extra", "Got unexpected extra argument(s) (extra) Try tablecam rules --help"),
        ("rules --jokrs", "No such option: --jokrs. Did you mean --jokers, --no-jokers"),
        ("rules --best-of", "Option --best-of lacks its value"),
        ("rules --best-of x", "Invalid value for --best-of: 'x' is no whole number."),
        ("demo --port 65535", "Invalid value for --port: Give a port from 0 to 65534."),
        ("rules --lang", "tablecam has no language ''"),
        ("review -- --lang", "--lang does not exist"),
    ],
)
def test_a_mistake_of_usage_names_its_cause(typed, words):
    run = tablecam(*typed.split())
    assert (run.status, run.out) == (2, "")
    assert words in run.err
