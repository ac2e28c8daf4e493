"""Whatever the file holds, only BuildError comes out. FUZZ_RUNS=100000 makes a long run of it."""

import os
import random
from contextlib import suppress

from c64.asm import DIRECTIVES, MNEMONICS, basic_line, build_assembly, format_labels, load_prg
from c64.diagnostics import BuildError

RUNS = int(os.environ.get("FUZZ_RUNS", 400))
KEYWORDS = [*sorted(DIRECTIVES), *sorted(MNEMONICS)[::4], "=", "=", "equ", "lda.w", "jsr", "bne", "* ="]
LABELS = ["", "", "", "a", "b:", ".l", "@m:", "+", "-", "--", "A", "x", ".1"]
VALUES = ["a", "b", ".l", "@m", "*", "0", "1", "255", "256", "$ffff", "-1", "'a'", '"ab"', '""', '"a.asm"']
NOISE = [*"()[]#,<>+-*/%&|^~!=:;'\"$.@\t\\é²٣\x0c", "<<", ">>", ",x", ",y", "),y", "9" * 70, "0x", "//"]


def random_line(choose):
    operand = choose(["", "", "#", "("]) + choose([*VALUES, "", "+", "-"])
    while choose([True, False, False]):
        operand += choose([",", ",", "+", "-", "*", "/", "<<", *NOISE[:: choose([1, 50, 50])]]) + choose(
            VALUES
        )
    if choose(range(30)) == 0:
        return f" repeat {choose(['2', '2 2', operand])}\n{random_line(choose)}+[i]\n repend"
    words = [choose(LABELS), choose(KEYWORDS), operand]
    if choose(range(8)) == 0:
        words[choose(range(3))] = choose(NOISE) * choose([1, 2])
    return " ".join(words)


def test_random_source(tmp_path):
    choose = random.Random(1).choice
    source, copy = tmp_path / "a.asm", tmp_path / "copy.asm"
    built = 0
    for _ in range(RUNS):
        # Lines that are at fault are dropped, so that later stages are reached too.
        lines = "\n".join([*(random_line(choose) for _ in range(8)), "a nop", "b .byte 1"]).split("\n")
        for _ in range(3):
            source.write_text("\n".join(lines), encoding="utf-8")
            try:
                program = build_assembly(source)
            except BuildError as error:
                assert "error: " in str(error)
                wrong = {diagnostic.location.line for diagnostic in error.diagnostics}
                lines = [line for number, line in enumerate(lines, 1) if number not in wrong]
                continue
            built += 1
            format_labels(program.symbols)
            copy.write_text(program.assembly, encoding="utf-8")
            assert build_assembly(copy).prg == program.prg
            break
    assert built > RUNS // 4


def test_damaged_prg(tmp_path):
    chance = random.Random(2)
    path = tmp_path / "a.prg"
    for _ in range(RUNS):
        prg = bytearray(b"\x01\x08" + basic_line(2061) + bytes(9))
        for _ in range(chance.randrange(5)):
            prg[chance.randrange(len(prg))] = chance.choice(b'\0\x08\x9e\xaa\xab\xac19 (":\xff')
        path.write_bytes(prg[: chance.randrange(40)])
        with suppress(BuildError):
            assert 0 <= load_prg(path).start <= 0xFFFF
