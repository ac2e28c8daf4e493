from pathlib import Path

import pytest

import c64
from c64.firmware import roms
from c64.firmware.font import read_font

OPEN_ROMS = Path("/usr/share/open-roms")


def glyph(code, lower=False):
    at = (256 * lower + code) * 8
    return roms().chargen[at : at + 8]


def test_the_font_has_both_sets_and_their_reverses():
    assert len(roms().chargen) == 4096
    for lower in (False, True):
        assert [code for code in range(128) if not any(glyph(code, lower))] == [32, 96]
        assert len({glyph(code, lower) for code in range(64)}) == 64
        assert all(
            glyph(code + 128, lower) == bytes(255 - row for row in glyph(code, lower)) for code in range(128)
        )
    assert all(
        glyph(code) == glyph(code + 64, lower=True) != glyph(code, lower=True) for code in range(1, 27)
    )


def test_box_drawing_characters_join_up():
    def edges(code):
        rows = glyph(code)
        return rows[0], rows[7], [row >> 7 for row in rows], [row & 1 for row in rows]

    cross = edges(91)
    arms = {
        64: "..lr", 93: "ud..", 112: ".d.r", 110: ".dl.", 109: "u..r", 125: "u.l.", 107: "ud.r",
        115: "udl.", 113: "u.lr", 114: ".dlr", 85: ".d.r", 73: ".dl.", 74: "u..r", 75: "u.l.",
    }  # fmt: skip
    for code, wanted in arms.items():
        joined = [edge == arm for edge, arm in zip(edges(code), cross, strict=True)]
        assert joined == [letter != "." for letter in wanted]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("uper 0", "1:1: error: expected 'upper' or 'lower'"),
        ("upper 0\n........", "8 rows"),
        ("upper 128" + "\n........" * 8, "past screen code 127"),
        ("upper 0" + "\n........" * 7 + "\n...x....", "9:1: error: expected 1 groups"),
    ],
)
def test_mistakes_in_a_font(text, message, tmp_path):
    (tmp_path / "font.txt").write_text(text)
    with pytest.raises(c64.BuildError, match=message):
        read_font(tmp_path / "font.txt")


def test_a_folder_laid_out_as_vice_does(tmp_path):
    (tmp_path / "C64").mkdir()
    for name, byte in {
        "kernal-901227-02.bin": 2,
        "kernal-901227-03.bin": 3,
        "basic-901226-01.bin": 1,
    }.items():
        (tmp_path / "C64" / name).write_bytes(bytes([byte]) * 8192)
    found = roms(tmp_path)
    assert (found.kernal[0], found.basic[0], found.chargen) == (3, 1, roms().chargen)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no kernal ROM here"),
        ({"kernal": 8192}, "no basic ROM"),
        ({"kernal.rom": 100}, "this file has 100"),
    ],
)
def test_a_folder_that_will_not_do(files, message, tmp_path):
    for name, size in files.items():
        (tmp_path / name).write_bytes(bytes(size))
    with pytest.raises(c64.BuildError, match=message):
        roms(tmp_path)
    with pytest.raises(c64.BuildError, match="no such folder"):
        roms(tmp_path / "absent")


@pytest.mark.skipif(not OPEN_ROMS.is_dir(), reason="Debian's open-roms is not installed")
def test_a_program_runs_on_open_roms(tmp_path):
    (tmp_path / "a.asm").write_text("jsr $e544\n lda #'A'\n jsr $ffd2\n jmp *")
    machine = c64.Machine(c64.build(tmp_path / "a.asm"), roms=OPEN_ROMS)
    machine.run_until_idle(max_cycles=500_000)
    assert machine.read(0xE000, 8192) == (OPEN_ROMS / "C64" / "kernal").read_bytes()
    assert machine.read(0x0400, 2) == b"\1 "
