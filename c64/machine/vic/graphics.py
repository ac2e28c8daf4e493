"""Turns bands and sprite shapes into bits: what both the painter and the collision check start from."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c64.machine.vic import registers as reg
from c64.machine.vic.frame import BAD_LINE, GLYPH_ROW, IN_BORDER, SHOWS_ROW, Band, Shape

Bytes = NDArray[Any]  # of uint8, which numpy's annotations lose in arithmetic

_BYTES = np.arange(256, dtype=np.uint8)
_HIGH_OF_PAIRS = _BYTES & 0xAA | (_BYTES & 0xAA) >> 1


class Lines(NamedTuple):
    """A band's plan as arrays."""

    window: slice  # the lines from the first to the last one outside the top and bottom border
    in_border: NDArray[np.bool_]  # for every line; the rest is for the window only
    fetch: NDArray[np.intp]  # which 40 of the band's codes and colours the line shows
    glyph_row: NDArray[np.intp]
    idle: NDArray[np.intp]  # the numbers of the idle lines


@lru_cache(maxsize=512)
def lines_of(plan: bytes) -> Lines:
    lines = np.frombuffer(plan, np.uint8)
    in_border = lines & IN_BORDER != 0
    inside = np.flatnonzero(~in_border)
    window = slice(int(inside[0]), int(inside[-1]) + 1) if len(inside) else slice(0, 0)
    fetch = np.cumsum(lines & BAD_LINE != 0)[window]
    glyph_row = (lines[window] & GLYPH_ROW).astype(np.intp)
    return Lines(window, in_border, fetch, glyph_row, np.flatnonzero(lines[window] & SHOWS_ROW == 0))


def rows_of(data: bytes) -> Bytes:
    return np.frombuffer(data, np.uint8).reshape(-1, 40)


def pattern(band: Band, lines: Lines) -> Bytes:
    """The 40 bytes of graphics on each line of the window."""
    if band.mode & reg.BITMAP:
        bits = rows_of(band.graphics)[lines.window].copy()
    else:
        charset = band.graphics[:0x200] * 4 if band.mode & reg.EXTENDED else band.graphics
        by_glyph_row = rows_of(b"".join([band.codes.translate(charset[row::8]) for row in range(8)]))
        bits = by_glyph_row.take(lines.glyph_row * (len(band.codes) // 40) + lines.fetch, axis=0)
    if len(lines.idle):
        bits[lines.idle] = band.idle_byte
    return bits


def foreground(band: Band) -> Bytes:
    """For each line, 40 bytes with the pixels that sprites hit and hide behind. Not yet scrolled."""
    lines = lines_of(band.plan)
    bits = pattern(band, lines)
    if band.mode & reg.MULTICOLOUR:  # the bit pair 01 counts as background
        paired = _HIGH_OF_PAIRS.take(bits)
        if not band.mode & reg.BITMAP:
            is_multicolour = (rows_of(band.colours) & 8 != 0)[lines.fetch]
            is_multicolour[lines.idle] = False
            paired = np.where(is_multicolour, paired, bits)
        bits = paired
    result = np.zeros((len(band.plan), 40), np.uint8)
    result[lines.window] = bits
    result[lines.in_border] = 0
    return result


@lru_cache(maxsize=512)
def bit_pairs(shape: Shape) -> Bytes:
    """A sprite's pixels: 0 where it is clear, 2 for its own colour, 1 and 3 for the shared ones."""
    rows = (shape.first_half_row + shape.step * np.arange(shape.lines)) >> 1
    bits = np.unpackbits(np.frombuffer(shape.data, np.uint8).reshape(21, 3)[rows], axis=1)
    pairs = (bits[:, ::2] << 1 | bits[:, 1::2]).repeat(2, axis=1) if shape.multicolour else bits << 1
    return pairs.repeat(2, axis=1) if shape.expand_x else pairs
