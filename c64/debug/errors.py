"""How the debugger refuses what a user asked for."""


class DebugError(ValueError):
    """A name, place, expression or command is at fault. `str()` is one sentence."""
