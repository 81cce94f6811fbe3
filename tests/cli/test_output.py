import io
import sys
from dataclasses import replace

from tablecam.calls.schema import Call
from tablecam.cli.output import CallPrinter, table, use_utf8
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

PLAY = Call(
    14, "play", 12.4, 12.6, card=Card.parse("7H"), pile=0, player=Seat.BOTTOM, on=Card.parse("9S"), verdict="unsure"
)


def test_people_are_told_of_changes_and_not_of_repeats(capsys):
    printer = CallPrinter(False, {})
    for call in (PLAY, replace(PLAY, t=12.5), replace(PLAY, verdict="illegal"), Call(14, "withdrawn", 13, 13)):
        printer.print(call)
    assert capsys.readouterr().out.splitlines() == [
        "0:12.4  bottom played 7♥ on 9♠: unsure",
        "0:12.4  changed: bottom played 7♥ on 9♠: illegal",
        "0:12.4  withdrawn: bottom played 7♥ on 9♠: illegal",
    ]


def test_a_windows_pipe_gets_suits_and_names_whole(monkeypatch):
    pipe = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, "cp1252", newline="\n"))
    use_utf8()
    CallPrinter(False, {Seat.BOTTOM: "سام"}).print(PLAY)
    assert pipe.getvalue().decode() == "0:12.4  \u2068سام\u2069 played 7♥ on 9♠: unsure\n"


def test_a_table_lines_up_wide_letters_and_keeps_every_cell_as_it_is(monkeypatch):
    monkeypatch.setenv("COLUMNS", "10")
    rows = [("李明", "1.0 MB", "[b]x[/b] :cat:"), ("Ana", "12.0 MB", ""), ("a",)]
    assert table(rows, right=[1]) == ["李明   1.0 MB  [b]x[/b] :cat:", "Ana   12.0 MB", "a"]
