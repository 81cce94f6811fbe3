"""`tablecam review` in this process, which saves each test the start-up."""

import contextlib
import io
import json
import sys
from dataclasses import dataclass
from unittest import mock

import pytest

from tablecam.calls.schema import Call
from tablecam.cli.app import main


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def announced(self):
        return [Call.from_json(line) for line in self.lines]

    @property
    def calls(self):
        """Those that stand."""
        last = {call.id: call for call in self.announced}
        return sorted((call for call in last.values() if call.type != "withdrawn"), key=lambda call: call.t)


def review(*arguments):
    return tablecam("review", *arguments)


def tablecam(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["tablecam", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return Run(ended.value.code, out.getvalue(), err.getvalue())
