"""Tunes: one word for each step of one voice."""

import re

from c64.art.words import Line, Word

HOLD, REST, END = 0, 254, 255
HIGHEST_NOTE = 95  # A#7: the SID's frequency register ends just short of B7

_NOTE = re.compile(r"([A-Ga-g])([#b]?)([0-7])")
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}


def convert_tune(header: Word, rows: list[Line]) -> bytes:
    steps = [_step(word) for row in rows for word in row if word.text != "|"]
    if not steps:
        raise header.error("this tune has no notes; they start on the next line")
    return bytes([*steps, END])


def _step(word: Word) -> int:
    if word.text in ("-", "."):
        return HOLD if word.text == "-" else REST
    match = _NOTE.fullmatch(word.text)
    if match is None:
        raise word.error(f"{word} is not a note; write C4, F#2 or Bb5, '-' to hold and '.' to rest")
    letter, accidental, octave = match.groups()
    note = 1 + 12 * int(octave) + _SEMITONES[letter.lower()] + {"#": 1, "b": -1, "": 0}[accidental]
    if not 1 <= note <= HIGHEST_NOTE:
        raise word.error("the SID plays from C0 to A#7")
    return note
