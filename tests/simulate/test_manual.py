"""The simulator's page names only what exists."""

import re
from pathlib import Path
from pkgutil import resolve_name

from tablecam.simulate.look import Hardship

PAGE = (Path(__file__).parents[2] / "docs" / "simulator.md").read_text(encoding="utf-8")


def test_each_function_and_class_in_the_python_table_exists():
    names = re.findall(r"`([a-z_]+\.\w+)[(`]", PAGE[PAGE.index("| gives |") : PAGE.index("## Fitting")])
    assert len(names) > 6
    assert all(callable(resolve_name(f"tablecam.simulate.{name}")) for name in names)


def test_the_table_of_hardships_has_each_of_them_and_no_other():
    table = PAGE[PAGE.index("| `--hardship` | what") :].split("\n\n")[0]
    assert set(re.findall(r"`(\w[\w-]*)`", table)) == set(Hardship)
