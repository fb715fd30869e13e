"""The ``qraq`` command."""

import importlib
import pkgutil
import sys

import typer

from qraq.cli import commands
from qraq.errors import QraqError

app = typer.Typer(
    help="Stories with hidden names, and an oracle that knows what is worth asking.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(commands.__path__):
    app.command()(getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name))


def main() -> None:
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except QraqError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.stdout = None  # or Python would fail again at exit, flushing what is left
        sys.exit(
            1 if isinstance(error, BrokenPipeError) else f"{error.filename or 'Output'}: {error.strerror}."
        )
