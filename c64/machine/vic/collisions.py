"""The two collision registers. Pixels are the bits of one big number, so that an AND tests them all."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from c64.machine.vic.frame import Band, Shape, Strip
from c64.machine.vic.graphics import bit_pairs, foreground

_LINE_BYTES = 72  # room for every X of an expanded sprite
_LINE_BITS = 8 * _LINE_BYTES
_TEXT_BYTE = 16
_X_ORIGIN = 8 * _TEXT_BYTE - 24
_WIDEST = 48


@lru_cache(maxsize=512)
def _shape_bits(shape: Shape) -> int:
    """The first line is the lowest, and within a line the leftmost pixel."""
    packed = np.packbits(bit_pairs(shape) != 0, axis=1, bitorder="little")
    lines = np.zeros((shape.lines, _LINE_BYTES), np.uint8)
    lines[:, : packed.shape[1]] = packed
    return int.from_bytes(lines.tobytes(), "little")


_REVERSED = bytes(int(f"{value:08b}"[::-1], 2) for value in range(256))


@lru_cache(maxsize=16)
def _foreground_lines(band: Band) -> bytes:
    lines = np.zeros((len(band.plan), _LINE_BYTES), np.uint8)
    lines[:, _TEXT_BYTE : _TEXT_BYTE + 40] = foreground(band)
    return lines.tobytes()


def sprite_hits(strips: Sequence[Strip], known: int) -> int:
    """Adds to `known` the sprites that touch another."""
    for index, one in enumerate(strips):
        for other in strips[:index]:
            if -_WIDEST < one.x - other.x < _WIDEST and one.first < other.end and other.first < one.end:
                both = 1 << one.number | 1 << other.number
                if both & ~known and _overlap(one, other):
                    known |= both
    return known


def _overlap(one: Strip, other: Strip) -> int:
    distance = (one.first - other.first) * _LINE_BITS + one.x - other.x
    if distance < 0:
        one, other, distance = other, one, -distance
    return _shape_bits(one.shape) & _shape_bits(other.shape) >> distance


def background_hits(strips: Sequence[Strip], bands: Sequence[Band], known: int) -> int:
    """Adds to `known` the sprites that touch the foreground."""
    for strip in strips:
        for band in bands:
            first, end = max(strip.first, band.first), min(strip.end, band.end)
            if first < end and not known >> strip.number & 1:
                lines = _foreground_lines(band)[
                    (first - band.first) * _LINE_BYTES : (end - band.first) * _LINE_BYTES
                ]
                behind = int.from_bytes(lines.translate(_REVERSED), "little")
                sprite = _shape_bits(strip.shape) >> (first - strip.first) * _LINE_BITS
                if (behind << (band.columns & 7)) & (sprite << (strip.x + _X_ORIGIN)):
                    known |= 1 << strip.number
    return known
