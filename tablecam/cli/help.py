"""Help and mistakes of usage in the reader's language. Typer's own are English, in boxes that Arabic would break."""

import inspect
import re
import textwrap
from typing import Any, get_args

import typer
from typer.core import TyperCommand, TyperGroup

from tablecam.cli.output import line_width
from tablecam.words.bidi import western_digits
from tablecam.words.language import N_, PLACEHOLDER, _, codes, isolate, listed

UsageError: Any = typer.BadParameter.__base__
"""Typer does not export it, and takes it from Click in some versions and from a copy of Click in others."""
TYPERS_WORDS = (
    N_("Missing command."),
    N_("Missing argument {argument}."),
    N_("No such command {command}. Did you mean {close}?"),
    N_("No such command {command}."),
    N_("No such option: {option} (Possible options: {close})"),
    N_("No such option: {option}"),
    N_("Option {option} requires an argument."),
    N_("Option {option} does not take a value."),
    N_("Got unexpected extra argument(s) ({arguments})"),
    N_("Invalid value for {option}: Input should be a valid integer, unable to parse string as an integer"),
    N_("Invalid value for {option}: Input should be a valid number, unable to parse string as a number"),
    N_("Invalid value for {option}: Input should be less than or equal to {most}"),
    N_("Invalid value for {option}: Input should be greater than or equal to {least}"),
    N_("Invalid value for {option}: {reason}"),
    N_("Show this message and exit."),
)
"""Typer hands over only its finished English, which these are matched against in turn. They follow its wording."""
COLUMN = 24
"""Letters before an option's description. A longer option has a line to itself."""


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(_help(self, ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A number may be typed in any script's digits. A name or a path keeps those that it has."""
        kinds = inspect.signature(self.callback).parameters if self.callback else {}
        numbers = {flag for each in self.params if _numeric(kinds[each.name or ""].annotation) for flag in each.opts}
        typed = [
            western_digits(word).replace("\N{ARABIC DECIMAL SEPARATOR}", ".")
            if before in numbers or word.partition("=")[0] in numbers
            else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, typed)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(_help(self, ctx))


def translate_help(app: typer.Typer) -> None:
    """Once all its commands are registered."""
    app.info.cls = Group
    for command in app.registered_commands:
        command.cls = Command
    for group in app.registered_groups:
        if group.typer_instance:
            translate_help(group.typer_instance)


def mistake(error: Any) -> str:
    words = _translated(error.format_message())
    return f"{words}\n{_('Try {command}', command=f'{error.ctx.command_path} --help')}" if error.ctx else words


def _translated(english: str) -> str:
    for message in TYPERS_WORDS:
        parts = PLACEHOLDER.split(message)
        if found := re.fullmatch("(.+?)".join(map(re.escape, parts[::2])), english, re.DOTALL):
            return _(message, **dict(zip(parts[1::2], found.groups(), strict=True)))
    return english


def _numeric(annotation: object) -> bool:
    return annotation in (int, float) or any(map(_numeric, get_args(annotation)))


def _help(command: Any, context: Any) -> str:
    commands = getattr(command, "commands", {})
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.get_params(context) if each not in arguments and not each.hidden]
    panels = {
        _("Arguments"): [(_placeholder(each), _(each.help or "")) for each in arguments],
        _("Commands"): [(name, _(each.help or "").partition("\n")[0]) for name, each in commands.items()],
        _("Options"): [],
    }
    for option in options:
        panels.setdefault(_(option.rich_help_panel or "Options"), []).append((_spelled(option), _(option.help or "")))
    panels[_("Options")].append(
        ("--lang CODE", _("The language: {codes}. Default: the system's.", codes=listed(codes())))
    )
    usage = [context.command_path, "[OPTIONS]", *map(_placeholder, arguments), *["COMMAND"] * bool(commands)]
    blocks = [_("Usage: {command}", command=" ".join(usage))]
    blocks += [_wrapped(paragraph) for paragraph in _(command.help or "").split("\n\n")]
    blocks += ["\n".join([title, *(_row(*row) for row in rows)]) for title, rows in panels.items() if rows]
    return "\n\n".join(blocks)


def _placeholder(argument: Any) -> str:
    name = argument.metavar or argument.name.upper() + "..." * (argument.nargs != 1)
    return name if argument.required or name.startswith("[") else f"[{name}]"


def _spelled(option: Any) -> str:
    flags = " / ".join([*option.opts, *option.secondary_opts])
    return flags if option.is_flag else f"{flags} {option.metavar or option.name.upper()}"


def _row(name: str, words: str) -> str:
    described = _wrapped(words, " " * COLUMN)
    if len(name) > COLUMN - 4:
        return f"  {isolate(name)}\n{described}"
    return f"  {isolate(name)}{described[len(name) + 2 :]}"


def _wrapped(words: str, indent: str = "") -> str:
    words = re.sub(r"\s+", " ", words)
    return textwrap.fill(words, line_width(), initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
