"""Sparing polyscreen's own processes most of the garbage collector's work."""

import atexit
import gc


def collect_rarely() -> None:
    """Importing torch makes many objects and no garbage. Visiting them was a third of a command."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
