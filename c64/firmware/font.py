"""assets/font.txt -> the 4 KB character ROM."""

import re
from pathlib import Path

from c64.diagnostics import BuildError, Location
from c64.files import read_text

_SIDE = 8
_CHARACTERS = 128
_HEADING = re.compile(r"(upper|lower)\s+(\d{1,3})")
_PIXELS = re.compile(r"[.#]{8}")
_BITS = str.maketrans(".#", "01")
_REVERSE = bytes(range(255, -1, -1))


def read_font(path: Path) -> bytes:
    """Raises BuildError."""
    drawn = _drawn_characters(path)
    upper = drawn["upper"]
    capitals = {code + 64: upper[code] for code in range(1, 27) if code in upper}
    image = b""
    for characters in (upper, upper | capitals | drawn["lower"]):
        half = b"".join(characters.get(code, bytes(_SIDE)) for code in range(_CHARACTERS))
        image += half + half.translate(_REVERSE)
    return image


def _drawn_characters(path: Path) -> dict[str, dict[int, bytes]]:
    lines = [
        (number, line)
        for number, line in enumerate(read_text(path).split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("//")
    ]

    def mistake(numbered: tuple[int, str], message: str) -> BuildError:
        return BuildError.at(Location(str(path), numbered[0]), message, numbered[1])

    drawn: dict[str, dict[int, bytes]] = {"upper": {}, "lower": {}}
    for index in range(0, len(lines), _SIDE + 1):
        first, *rows = lines[index : index + _SIDE + 1]
        heading = _HEADING.fullmatch(first[1].strip().lower())
        if heading is None:
            raise mistake(first, "expected 'upper' or 'lower', and a screen code")
        if len(rows) < _SIDE:
            raise mistake(first, f"expected {_SIDE} rows of pixels below this line")
        count = len(rows[0][1].split())
        if int(heading[2]) + count > _CHARACTERS:
            raise mistake(first, f"these characters go past screen code {_CHARACTERS - 1}")
        for row in rows:
            groups = row[1].split()
            if len(groups) != count or not all(map(_PIXELS.fullmatch, groups)):
                raise mistake(row, f"expected {count} groups of {_SIDE} pixels, each . or #")
        columns = zip(*(text.translate(_BITS).split() for _, text in rows), strict=True)
        for code, column in enumerate(columns, int(heading[2])):
            drawn[heading[1]][code] = bytes(int(bits, 2) for bits in column)
    return drawn
