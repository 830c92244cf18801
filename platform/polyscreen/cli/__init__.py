"""The command line. Its modules import heavy libraries only inside their commands."""

import importlib
import io
import logging
import os
import sys
from collections.abc import Mapping
from typing import Any

import click

from polyscreen.cli.output import note
from polyscreen.errors import PolyscreenError
from polyscreen.garbage import collect_rarely


class LazyGroup(click.Group):
    """Finds each command, under its own name, in the module that a table gives."""

    def __init__(self, *arguments: Any, modules: Mapping[str, str], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "train":
            return train
        if cmd_name not in self.modules:
            return None
        module = importlib.import_module(f"polyscreen.cli.{self.modules[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(
    cls=LazyGroup,
    modules={
        "demo": "demo",
        **dict.fromkeys(["search", "similar", "show", "sql"], "searching"),
        **dict.fromkeys(["canonicalize", "fingerprint", "predict", "sweep"], "mapping"),
        "polymerize": "mapping",
        **dict.fromkeys(["load", "generate"], "filling"),
        "jobs": "jobs",
        "models": "models",
        "names": "names",
        "literature": "literature",
        "data": "data",
        "train": "",
        "serve": "serve",
        **dict.fromkeys(["up", "down", "status", "url", "worker", "beat"], "services"),
        **dict.fromkeys(["migrate", "rekey", "analyst", "backup", "restore"], "upkeep"),
    },
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="polyscreen")
def polyscreen() -> None:
    """Screen polymers by their predicted properties, in PostgreSQL.

    Start with `polyscreen demo`. Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some
    rows were rejected.
    """


@click.group(
    cls=LazyGroup,
    modules={"encoder": "train_encoder", "predictor": "train_predictor", "names": "train_names"},
)
def train() -> None:
    """Train a model of your own."""


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def main() -> None:
    collect_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    notes = logging.getLogger("polyscreen")
    notes.handlers = [_Notes()]
    notes.setLevel(logging.INFO)
    try:
        polyscreen(prog_name="polyscreen")
    except Exception as error:
        if os.environ.get("POLYSCREEN_DEBUG") or not (message := _message_for_users(error)):
            raise
        note(f"Error: {message}")
        sys.exit(1)


def _message_for_users(error: Exception) -> str | None:
    import psycopg

    from polyscreen.store.connection import describe_error

    if isinstance(error, psycopg.Error):
        return describe_error(error)
    if isinstance(error, ModuleNotFoundError) and error.name in _TRAINING_LIBRARIES:
        return f"This needs {error.name}. Install polyscreen with its `train` extra."
    return str(error) if isinstance(error, PolyscreenError | OSError | UnicodeError) else None


_TRAINING_LIBRARIES = {"gensim", "keras", "keras_tuner", "matplotlib", "tensorflow"}
