"""Questions in the terminal. Typer's own add English to them, and take only English answers."""

import typer

from tablecam.cli.output import say
from tablecam.words.bidi import unmarked
from tablecam.words.language import _


def answer_to(question: str) -> str:
    """In small letters."""
    return typed_answer(question).lower()


def typed_answer(question: str) -> str:
    """It is typed on a line of its own, since it may run the other way than the question."""
    say(question)
    typed: str = typer.prompt(">", "", show_default=False, prompt_suffix=" ", err=True)
    return unmarked(typed).strip()


def is_yes(answer: str) -> bool:
    return answer in ("y", "yes", _("yes").lower())
