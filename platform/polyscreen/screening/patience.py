"""Outlasting a restart of the database."""

import time
from collections.abc import Callable
from typing import TypeVar

from polyscreen.store.connection import is_passing

T = TypeVar("T")

PATIENCE_SECONDS = 120


def patiently(attempt: Callable[[], T]) -> T:
    give_up = None
    while True:
        try:
            return attempt()
        except Exception as error:
            give_up = give_up or time.monotonic() + PATIENCE_SECONDS
            if not is_passing(error) or time.monotonic() > give_up:
                raise
            time.sleep(0.5)
