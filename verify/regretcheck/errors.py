"""The one exception that the command line reports as bad input."""


class InputError(ValueError):
    """A bad call or a bad file. The message names the cause, and the command exits 2."""
