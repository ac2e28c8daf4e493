"""Rooms and screens: rows of text, one character a tile or screen code."""

from collections.abc import Mapping

from c64.art.words import Line, Word, check_height, check_width

SIZES = {"room": (20, 11), "screen": (40, 25)}
ROOM_VALUES = 4
LONGEST_TITLE = 31


def convert_map(header: Word, rows: list[Line], symbols: Mapping[str, int]) -> bytes:
    width, height = SIZES[header.text]
    check_height(header, rows, height)
    data = bytearray()
    for row, *rest in rows:
        if rest:
            raise row.error_after(f"a row of a {header.text} has no spaces in it")
        check_width(row, width, f"a {header.text}")
        for offset, symbol in enumerate(row.text):
            if symbol not in symbols:
                known = f"the symbols are {' '.join(symbols)}" if symbols else "add a line like 'symbol # 1'"
                raise row.error(f"no 'symbol' line says what {symbol!a} is; {known}", offset)
            data.append(symbols[symbol])
    return bytes(data)


def convert_title(title: Word | None) -> bytes:
    """Screen codes, in capitals, and then zeros."""
    codes = bytearray()
    for offset, character in enumerate(title.text[1:-1] if title else "", 1):
        assert title is not None
        if offset > LONGEST_TITLE:
            raise title.error(f"a title has at most {LONGEST_TITLE} characters", offset)
        if not (character.isascii() and (character.isalpha() or " " <= character <= "?")):
            raise title.error(f"a title has letters, digits and punctuation, and no {character!a}", offset)
        codes.append(ord(character.upper()) % 64)
    return bytes(codes.ljust(LONGEST_TITLE + 1, b"\0"))
