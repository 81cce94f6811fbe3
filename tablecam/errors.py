"""The error that a user can put right."""


class BadInputError(Exception):
    """Says what is wrong, with which file, device or option, and what to try. The command line exits with 2."""
