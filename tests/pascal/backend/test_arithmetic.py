"""Constants take other paths than variables do, so each is tried against every byte or many words."""

import pytest

BYTES = [3, 5, 6, 7, 9, 10, 11, 19, 21, 24, 40, 63, 100, 127, 129, 171, 255]
WORDS = [0, 1, 9, 10, 255, 256, 257, 999, 2559, 2560, 32767, 32768, 40001, 65529, 65535]
RESULTS = {"*": lambda a, b: a * b, "/": lambda a, b: a // b, "mod": lambda a, b: a % b}


@pytest.mark.parametrize("sign", RESULTS)
def test_every_byte_with_a_constant(run, sign):
    arrays = "".join(f"by{k} : array[256] of byte;" for k in BYTES)
    body = "".join(f"by{k}[n] := n {sign} {k};" for k in BYTES)
    machine = run(f"program P; var n : byte; {arrays} begin for n := 0 to 0 do begin {body} end; end.")
    for k in BYTES:
        assert machine[f"by{k}"] == [RESULTS[sign](n, k) % 256 for n in range(256)], k


@pytest.mark.parametrize("sign", RESULTS)
def test_words_with_a_constant(run, sign):
    constants = [*BYTES, 320, 1000, 10000, 43691, 65535]
    arrays = "".join(f"by{k} : array[{len(WORDS)}] of integer;" for k in constants)
    body = "".join(f"by{k}[n] := words[n] {sign} {k};" for k in constants)
    machine = run(
        f"program P; var n : byte; words : array[] of integer = {tuple(WORDS)}; {arrays}"
        f"begin for n := 0 to {len(WORDS)} do begin {body} end; end."
    )
    for k in constants:
        assert machine[f"by{k}"] == [RESULTS[sign](word, k) % 65536 for word in WORDS], k


@pytest.mark.parametrize(("type_", "all_ones"), [("byte", 255), ("integer", 65535), ("signed integer", -1)])
def test_division_by_zero(run, type_, all_ones):
    start = -77 if all_ones < 0 else all_ones - 3
    machine = run(
        f"program P; var n : {type_} = {start}; zero : byte; q, r : {type_};"
        "begin q := n / zero; r := n mod zero; end."
    )
    assert (machine["q"], machine["r"]) == (all_ones, start)
