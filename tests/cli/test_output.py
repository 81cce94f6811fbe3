import io
import sys
from dataclasses import replace

from tablecam.cli.output import CallPrinter
from tablecam.referee.calls import Call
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


def test_a_windows_pipe_gets_letters_for_suits(monkeypatch):
    pipe = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, "cp1252", newline="\n"))
    CallPrinter(False, {Seat.BOTTOM: "Zoë"}).print(PLAY)
    assert pipe.getvalue().decode("cp1252") == "0:12.4  Zoë played 7h on 9s: unsure\n"
