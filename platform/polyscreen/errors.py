"""Errors meant for users. Each face translates them once, and shows the message alone."""


class PolyscreenError(Exception):
    """Something could not be done. The message says why, and what to do next."""


class InvalidInput(PolyscreenError, ValueError):
    """A file, cell, bound or option that cannot be understood."""


class InvalidPolymer(InvalidInput):
    """A text that describes no polymer."""
