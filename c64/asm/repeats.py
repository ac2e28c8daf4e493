"""TRSE's `repeat COUNT [ROWS]` ... `repend`, in which `[i]` and `[j]` count the copies."""

import re

from c64.asm.expressions import END, Expression, LineError, Tokens, evaluate
from c64.asm.syntax import is_keyword

MOST_REPEATED_LINES = 200_000

_START = re.compile(r"\s*repeat\s+([\w$%(][\w.]*)", re.IGNORECASE)
_END = re.compile(r"\s*repend\s*(?:;|//|$)", re.IGNORECASE)
_COUNTER = re.compile(r"\[(?=[^\[\]]*\b[ij]\b)((?:\b[ij]\b|\$[0-9a-fA-F]+\b|[\d\s()+\-*/&|<>])+)\]")


def starts_repeat(text: str) -> bool:
    """`repeat lda #0` is a label and an instruction."""
    match = _START.match(text)
    return match is not None and not is_keyword(match[1]) and match[1].lower() != "equ"


def ends_repeat(text: str) -> bool:
    return _END.match(text) is not None


def repeat_counts(text: str) -> list[Expression]:
    tokens = Tokens(text, str)
    tokens.index = 1
    counts = [tokens.expression()]
    if tokens.peek() != END:
        tokens.accept(",")
        counts.append(tokens.expression())
    if tokens.peek() != END:
        raise tokens.unexpected("the end of the line")
    return counts


def with_counters(text: str, i: int, j: int) -> str:
    """Puts its value in the place of each `[i]`, `[j*40+i]` and the like, so that labels can hold one too."""

    def value(match: re.Match[str]) -> str:
        tokens = Tokens(match[1], str)
        try:
            number = evaluate(tokens.expression(), lambda name: j if name.key == "j" else i)
        except LineError:
            return match[0]  # reading the line will report it
        return str(number) if tokens.peek() == END else match[0]

    return _COUNTER.sub(value, text)
