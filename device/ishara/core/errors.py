"""The errors that a user can cause and mend."""


class IsharaError(Exception):
    """Its message is one line that names the cause and the fix; commands print it with no traceback."""
