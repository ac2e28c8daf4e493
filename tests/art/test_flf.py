import random
from contextlib import suppress

import pytest

from c64.art.flf import export_flf
from c64.diagnostics import BuildError, Location

AT = Location("main.ras", 3, 9)
PENS = bytes(5)


def flf(kind, body):
    return b"FLUFF64\x02\0\0\0" + bytes([kind, 0]) + body


def cells(*drawn):
    return b"".join(drawn).ljust(12_000, b"\0")


def cell(row, colours=(0, 0, 0, 0)):
    return bytes([row] * 8) + bytes(colours)


def footer(multicolour, background):
    data = bytearray(b"@E".ljust(256, b"\0"))
    data[5], data[192] = multicolour, background
    return bytes(data)


@pytest.fixture
def export(tmp_path):
    def export(data, *arguments):
        (tmp_path / "a.flf").write_bytes(data)
        return export_flf(tmp_path / "a.flf", "art/a.bin", arguments, AT)

    return export


def test_a_charset_has_its_bits_mirrored_and_a_colour_file(export):
    image = flf(4, PENS + cells(cell(0x01, (0, 1, 2, 13)), cell(0x0E, (0, 1, 2, 9))))
    files = export(image, 256)
    assert files["art/a.bin"] == (b"\x80" * 8 + b"\x70" * 8).ljust(2048, b"\0")
    assert files["art/a_color.bin"] == bytes([13, 9]).ljust(1000, b"\0")
    assert export(image, 1, 2)["art/a.bin"] == b"\x70" * 8


def test_a_charset_with_fixed_colours_keeps_them_after_its_cells(export):
    assert export(flf(8, PENS + cells() + b"\x07" * 1000), 1)["art/a_color.bin"] == b"\x07" * 1000


def test_a_drawing_is_cut_into_sprites_of_21_rows(export):
    drawing = b"".join(cell(int(f"{number:08b}"[::-1], 2)) for number in range(36))
    data = export(flf(10, PENS + bytes([1, 2, 2]) + bytes(16) + drawing), 256)["art/a.bin"]
    assert len(data) == 4 * 64
    assert list(data[:3]) == [0, 1, 2]
    assert list(data[60:67]) == [12, 13, 14, 0, 3, 4, 5]
    assert list(data[128 + 6 : 128 + 12]) == [12, 13, 14, 18, 19, 20]


def test_multicolour_sprites_swap_two_of_their_colours(export):
    drawing = cell(0b11011000) * 9  # on the screen: 00 01 10 11
    data = export(flf(10, PENS + bytes([1, 1, 1, 1]) + bytes(15) + drawing), 0)["art/a.bin"]
    assert data[0] == 0b00011110


@pytest.mark.parametrize(
    ("kind", "ending", "colours", "size"),
    [
        (1, footer(1, 6), [6, 6, 0x32, 0x00], 2002),
        (1, b"", [11, 11, 0x32, 0x00], 2002),
        (1, footer(0, 0), [0, 0, 0x21, 0x00], 1002),
        (2, footer(1, 0), [0, 0, 0x21, 0x00], 1002),
    ],
    ids=["multicolour", "old", "shown as hires", "hires"],
)
def test_a_bitmap(export, kind, ending, colours, size):
    files = export(flf(kind, b"\x0b\0" + cells(cell(3, (1, 2, 3, 4)), cell(0, (5, 5, 5, 5))) + ending), 0)
    assert files["art/a_data.bin"] == (b"\xc0" * 8).ljust(8000, b"\0")
    assert list(files["art/a_color.bin"][:4]) == colours
    assert len(files["art/a_color.bin"]) == size


def test_a_text_screen(export):
    assert export(flf(7, bytes([0, 0, 2, 1, 1]) + bytes(11) + b"\1\2AB"), 256, 1) == {"art/a.bin": b"AB\1\2"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG", "not one of TRSE's"),
        (flf(4, PENS + bytes(100)), "cut off"),
        (flf(4, PENS + cells()), "characters 0 to 1000, not 0 to 2000"),
        (flf(3, b""), "a level map, which is not supported"),
        (flf(16, b""), "another machine"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_point_at_the_export_line(export, data, message):
    with pytest.raises(BuildError, match=rf"main\.ras:3:9: error: cannot export 'a\.flf': .*{message}"):
        export(data, 2000)


def test_random_bytes_give_only_build_errors(export):
    chance = random.Random(3)
    for _ in range(200):
        body = bytes(chance.choices([0, 1, 2, 255], k=24)) + chance.randbytes(chance.choice([0, 500, 13_000]))
        with suppress(BuildError):
            files = export(
                flf(chance.randrange(12), body), *chance.sample(range(-1, 300), chance.randrange(3))
            )
            assert all(isinstance(data, bytes) for data in files.values())
