"""Commands get their flags only when they are called, because the flags come from the library's types."""

from collections.abc import Callable
from inspect import getdoc
from typing import Any

from typer import Typer
from typer.core import TyperCommand
from typer.main import get_command


def register(app: Typer, *commands: Callable[..., None]) -> None:
    for command in commands:
        name = command.__name__.removesuffix("_")
        app.command(name, cls=_deferred(command), help=getdoc(command))(lambda: None)


def _deferred(command: Callable[..., None]) -> type[TyperCommand]:
    class Deferred(TyperCommand):
        def make_context(self, *args: Any, **kwargs: Any) -> Any:
            from aligner.cli.options.flags import expanded

            alone = Typer(add_completion=False)
            alone.command(self.name, help=self.help)(expanded(command))
            return get_command(alone).make_context(*args, **kwargs)

    return Deferred
