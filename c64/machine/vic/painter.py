"""Paints a recorded frame. Eight pixels are one 64-bit word, so numpy handles a cell's line at once."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from c64.machine.vic import registers as reg
from c64.machine.vic.frame import (
    FIRST_VISIBLE_LINE,
    HEIGHT,
    INKS_PER_LINE,
    SPRITE_LEFT,
    TEXT_LEFT,
    WIDTH,
    Band,
    Frame,
    Shape,
    Strip,
)
from c64.machine.vic.graphics import Bytes, Lines, bit_pairs, foreground, lines_of, pattern, rows_of

Words = NDArray[np.uint64]
Mask = NDArray[np.bool_]

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)


def _words(pixels: Bytes) -> Words:
    return np.ascontiguousarray(pixels).view(np.uint64).ravel()


# By graphics byte: $FF in the pixels whose bit, or whose pair's high or low bit, is set.
_SET = _words(_BITS * np.uint8(0xFF))
_HIGH_SET = _words(_BITS[:, ::2].repeat(2, axis=1) * np.uint8(0xFF))
_LOW_SET = _words(_BITS[:, 1::2].repeat(2, axis=1) * np.uint8(0xFF))
_SOLID = _words((np.arange(256, dtype=np.uint8) & 15)[:, None].repeat(8, axis=1))


def _choose(mask: Words, where_set: Words, where_clear: Words) -> Words:
    return (where_set ^ where_clear) & mask ^ where_clear


def _paired(bits: Bytes, pair_00: Words, pair_01: Words, pair_10: Words, pair_11: Words) -> Words:
    low = _LOW_SET.take(bits)
    return _choose(_HIGH_SET.take(bits), _choose(low, pair_11, pair_10), _choose(low, pair_01, pair_00))


def _text(mode: int, bits: Bytes, colours: Bytes, backgrounds: Bytes) -> Words:
    paper, pair_01, pair_10 = (_SOLID.take(backgrounds[:, index : index + 1]) for index in range(3))
    if not mode & reg.MULTICOLOUR:
        return _choose(_SET.take(bits), _SOLID.take(colours), paper)
    ink = _SOLID.take(colours & 7)
    return np.where(
        colours & 8, _paired(bits, paper, pair_01, pair_10, ink), _choose(_SET.take(bits), ink, paper)
    )


@lru_cache(maxsize=32)
def _text_table(mode: int, backgrounds: bytes) -> Words:
    """The pixels for each colour times 256 plus graphics byte."""
    colours, bits = np.indices((16, 256), np.uint8)
    return _text(mode, bits, colours, np.frombuffer(backgrounds, np.uint8)[None]).ravel()


def _cells(band: Band, lines: Lines, backgrounds: Bytes) -> Words:
    """The window's 320 pixels a line, in each of the five modes. The other three are black."""

    def by_line(data: bytes) -> Bytes:
        spread = rows_of(data).take(lines.fetch, axis=0)
        if len(lines.idle):
            spread[lines.idle] = 0  # an idle line acts as if its codes and colours were 0
        return spread

    bits, colours = pattern(band, lines), by_line(band.colours)
    if band.mode in (0, reg.MULTICOLOUR):
        first = backgrounds[0].tobytes()
        if backgrounds.tobytes() == first * len(backgrounds):
            index: NDArray[np.integer] = colours.astype(np.uint16) << 8 | bits
            return _text_table(band.mode, first).take(index)
        return _text(band.mode, bits, colours, backgrounds)
    codes = by_line(band.codes)
    if band.mode == reg.EXTENDED:
        papers = np.take_along_axis(backgrounds, codes >> 6, axis=1)
        return _choose(_SET.take(bits), _SOLID.take(colours), _SOLID.take(papers))
    high, low = _SOLID.take(codes >> 4), _SOLID.take(codes)
    if band.mode == reg.BITMAP:
        return _choose(_SET.take(bits), high, low)
    if band.mode == reg.BITMAP | reg.MULTICOLOUR:
        return _paired(bits, _SOLID.take(backgrounds[:, :1]), high, low, _SOLID.take(colours))
    return np.zeros(bits.shape, np.uint64)


def _side_borders(columns: int) -> tuple[int, int]:
    return (TEXT_LEFT, TEXT_LEFT + 320) if columns & reg.COLUMNS_40 else (TEXT_LEFT + 7, TEXT_LEFT + 311)


def _paint_band(band: Band) -> Bytes:
    lines = lines_of(band.plan)
    inks = np.frombuffer(band.inks, np.uint8).reshape(-1, INKS_PER_LINE)
    pixels = np.empty((len(band.plan), WIDTH), np.uint8)
    pixels[:] = inks[:, :1]
    if len(lines.fetch):
        window, window_inks = pixels[lines.window], inks[lines.window]
        left, right = _side_borders(band.columns)
        start = TEXT_LEFT + (band.columns & 7)
        cells = _cells(band, lines, window_inks[:, 1:]).view(np.uint8)
        if left < start:
            is_invalid = band.mode & reg.EXTENDED and band.mode != reg.EXTENDED
            window[:, left:start] = 0 if is_invalid else window_inks[:, 1:2]
        window[:, max(left, start) : right] = cells[:, max(left - start, 0) : right - start]
        closed = lines.in_border[lines.window]
        if closed.any():
            window[closed] = window_inks[closed, :1]
    return pixels


@lru_cache(maxsize=32)
def _window_mask(plan: bytes, columns: int) -> Mask:
    mask = np.zeros((len(plan), WIDTH), np.bool_)
    mask[~lines_of(plan).in_border, slice(*_side_borders(columns))] = True
    return mask


@lru_cache(maxsize=8)
def foreground_mask(band: Band) -> Mask:
    mask = np.zeros((len(band.plan), WIDTH), np.bool_)
    start = TEXT_LEFT + (band.columns & 7)
    mask[:, start : start + 320] = np.unpackbits(foreground(band), axis=1).view(np.bool_)
    return mask


@lru_cache(maxsize=512)
def _sprite_pixels(shape: Shape, colours: bytes) -> tuple[Bytes, Mask]:
    pairs = bit_pairs(shape)
    return np.frombuffer(b"\0" + colours, np.uint8).take(pairs), pairs != 0


def _paint_strip(pixels: Bytes, strip: Strip, band: Band, background: Bytes) -> None:
    """Paints over the lower sprites. Where this one hides behind the foreground, it hides them too."""
    colours, opaque = _sprite_pixels(strip.shape, strip.colours)
    x = strip.x + SPRITE_LEFT
    left, right = max(x, 0), min(x + opaque.shape[1], WIDTH)
    first, end = max(strip.first, band.first), min(strip.end, band.end)
    if left >= right:
        return
    in_sprite = slice(first - strip.first, end - strip.first), slice(left - x, right - x)
    in_band = slice(first - band.first, end - band.first), slice(left, right)
    colours = colours[in_sprite]
    if strip.behind:
        colours = np.where(foreground_mask(band)[in_band], background[in_band], colours)
    visible = opaque[in_sprite] & _window_mask(band.plan, band.columns & reg.COLUMNS_40)[in_band]
    np.copyto(pixels[first:end, left:right], colours, where=visible)


class Painter:
    """Remembers the last frame's bands, since most of them come again."""

    def __init__(self) -> None:
        self._backgrounds: dict[Band, Bytes] = {}

    def paint(self, frame: Frame) -> Bytes:
        """The picture's rows, as far down as the frame has been recorded."""
        start = FIRST_VISIBLE_LINE + len(frame.painted) // WIDTH
        end = frame.bands[-1].end if frame.bands else start
        pixels = np.empty((max(start, end), WIDTH), np.uint8)  # indexed by raster line
        if frame.painted:
            pixels[FIRST_VISIBLE_LINE:start] = np.frombuffer(frame.painted, np.uint8).reshape(-1, WIDTH)
        known, self._backgrounds = self._backgrounds, {}
        strips = sorted(frame.strips, reverse=True)
        for band in frame.bands:
            background = known.get(band)
            self._backgrounds[band] = background = _paint_band(band) if background is None else background
            first, end = band.first, band.end
            pixels[first:end] = background
            for strip in strips:
                if strip.first < end and first < strip.end:
                    _paint_strip(pixels, strip, band, background)
        return pixels[FIRST_VISIBLE_LINE : FIRST_VISIBLE_LINE + HEIGHT]
