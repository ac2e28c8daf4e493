"""The keyboard matrix and the joysticks, which share CIA 1's two ports."""

from functools import lru_cache

from c64.recording import KEY_NAMES

_WIRES = {name: (1 << a, 1 << b) for a, row in enumerate(KEY_NAMES) for b, name in enumerate(row)}


@lru_cache(maxsize=512)
def port_levels(a: int, b: int, keys: frozenset[str]) -> tuple[int, int]:
    """What ports A and B read. A held key joins a line of each, and low wins, through several keys too."""
    wires = [_WIRES[key] for key in keys if key in _WIRES]
    for _ in wires:
        for line_a, line_b in wires:
            if not (a & line_a and b & line_b):
                a, b = a & ~line_a, b & ~line_b
    return a, b
