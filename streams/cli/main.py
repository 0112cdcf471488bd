"""Gathers the commands, and turns their errors into messages."""

import os
import pkgutil
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from streams.cli import commands

# The matrices are small, so BLAS threads only fight the networks for the cores.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and not error.filename2:
        return f"{error.filename}: {error.strerror}"
    return str(error)


class Commands(TyperGroup):
    """Prints an error that the user can mend as a message, and exits with 1."""

    def invoke(self, ctx: Any) -> Any:
        from gradestream.errors import GradestreamError

        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (GradestreamError, OSError) as error:
            typer.echo(f"Error: {_in_words(error)}", err=True)
            raise typer.Exit(1) from error


app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",  # rewraps a docstring's paragraphs to the terminal
)


@app.callback()
def gradestream() -> None:
    """Grade short answers, and learn from every grade that a teacher gives."""


for module in pkgutil.iter_modules(commands.__path__):
    command = getattr(import_module(f"{commands.__name__}.{module.name}"), module.name)
    name = module.name.replace("_", "-")
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=name)
    else:
        app.command(name)(command)
