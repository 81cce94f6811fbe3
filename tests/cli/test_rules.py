import pytest
import typer
from typer.testing import CliRunner

from tablecam.cli.rules import rules

app = typer.Typer()
app.command()(rules)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "draw pile of 15: 20 cards to shed"),
        ("--players 4", "two decks: 104 cards"),
        ("--jokers --side-pile 10", "draw pile of 11"),
        ("--best-of 4", "at most 4 rounds"),
        ("--first-to 5", "first to win 5 rounds wins the match."),
        ("--require-slap", "Nobody wins without the slap"),
        ("--one-each-side", "one card from each side"),
        ("--children", "waits longer"),
        ("--on-foul forfeit", "loses you the round"),
        ("--game slam --stacking", "another stock top of the same rank"),
    ],
)
def test_the_rules_in_force_are_printed(options, words):
    assert words in " ".join(CliRunner().invoke(app, options).output.split())


def test_a_flag_turns_off_what_the_file_turned_on(tmp_path):
    config = tmp_path / "house.toml"
    config.write_text("doubles = true\nruns = true", encoding="utf-8")
    printed = " ".join(CliRunner().invoke(app, ["--config", str(config), "--no-doubles"]).output.split())
    assert "same rank does not" in printed
    assert "in one motion" in printed
