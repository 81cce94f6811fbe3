"""The live engine: a session at a table, from its camera to its calls and records. It knows no HTTP and no terminal.

Calling this package, as `tablecam.live(source, …)`, calls `tablecam.live.api.live`.
"""

import sys
from types import ModuleType
from typing import Any


class _CallablePackage(ModuleType):
    """Importing a package binds its name in its parent, so a plain function of that name would not last."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        from tablecam.live.api import live

        return live(*arguments, **keywords)


sys.modules[__name__].__class__ = _CallablePackage
