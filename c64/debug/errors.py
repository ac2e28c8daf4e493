"""How the debugger refuses what a user asked for."""

from collections.abc import Iterable
from difflib import get_close_matches


class DebugError(ValueError):
    """A name, place, expression or command is at fault. `str()` is one sentence."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The tail of a message that offers the nearest choice, or "" if none is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower_case, n=1)
    return f"; did you mean '{by_lower_case[close[0]]}'?" if close else ""
