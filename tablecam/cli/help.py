"""Help and mistakes of usage in the reader's language. Typer's own are English, in boxes that Arabic would break."""

from difflib import get_close_matches
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from tablecam.cli.output import line_width
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, Message, _, codes, isolate, listed

UsageError: Any = typer.BadParameter.__base__
"""Typer does not export it, nor most of its subclasses, so `mistake` tells those by their attributes."""


class TranslatedCommand(TyperCommand):
    allow_extra_args = True

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _write_help(self, ctx, formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if extra := super().parse_args(ctx, args):
            error = BadInputError("Got unexpected extra argument(s) ({arguments})", arguments=" ".join(extra))
            raise error.adding(_advice(ctx))
        return extra


class TranslatedGroup(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _write_help(self, ctx, formatter)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        error = BadInputError("No such command {command}.", command=repr(cmd_name))
        if close := get_close_matches(cmd_name, self.commands):
            error.adding(Message("Did you mean {close}?", close=Lazy(listed, close)))
        raise error.adding(_advice(ctx))


def translate_help(app: typer.Typer) -> None:
    """Call it once all the commands are registered."""
    app.info.cls = TranslatedGroup
    for command in app.registered_commands:
        command.cls = TranslatedCommand
    for group in app.registered_groups:
        if group.typer_instance:
            translate_help(group.typer_instance)


def mistake(error: Any) -> Message:
    """What Typer's parser refused."""
    if hasattr(error, "possibilities"):
        message = Message("No such option: {option}.", option=error.option_name)
        if error.possibilities:
            message = message.adding(Message("Did you mean {close}?", close=Lazy(listed, sorted(error.possibilities))))
    elif hasattr(error, "option_name"):
        message = Message(
            "Option {option} lacks its value, or has one that it does not take.", option=error.option_name
        )
    elif hasattr(error, "param_type"):
        message = Message("Missing argument {argument}.", argument=_placeholder(error.param))
    elif hasattr(error, "param"):
        message = Message("Invalid value for {option}: {reason}", option=error.param.opts[0], reason=error.message)
    else:
        message = Message("Missing command.")
    return message.adding(_advice(error.ctx)) if error.ctx else message


def _advice(context: Any) -> Message:
    return Message("Try {command}", command=f"{context.command_path} --help")


def _write_help(command: Any, context: Any, formatter: Any) -> None:
    commands = getattr(command, "commands", {})
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    sections = {
        _("Arguments"): [(_placeholder(each), _(each.help or "")) for each in arguments],
        _("Commands"): [(name, _(each.help or "").partition("\n")[0]) for name, each in commands.items()],
        _("Options"): [],
    }
    for option in command.params:
        if option not in arguments:
            sections.setdefault(_(option.rich_help_panel or "Options"), []).append((_flags(option), _(option.help)))
    languages = _("The language: {codes}. Default: the system's.", codes=listed(codes()))
    sections[_("Options")] += [("--help", _("Show this message and exit.")), ("--lang CODE", languages)]
    usage = [context.command_path, "[OPTIONS]", *map(_placeholder, arguments), *["COMMAND"] * bool(commands)]
    formatter.width = line_width()
    formatter.write_text(_("Usage: {command}", command=" ".join(usage)) + "\n\n" + _(command.help or ""))
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl([(isolate(name), words) for name, words in rows])


def _placeholder(argument: Any) -> str:
    name = argument.metavar or argument.name.upper() + "..." * (argument.nargs != 1)
    return name if argument.required or name.startswith("[") else f"[{name}]"


def _flags(option: Any) -> str:
    flags = " / ".join([*option.opts, *option.secondary_opts])
    return flags if option.is_flag else f"{flags} {option.metavar or option.name.upper()}"
