"""The picture, collisions, raster interrupts and stalls."""

from random import Random

import numpy as np
import pytest

from c64.machine import CYCLES_PER_FRAME, CYCLES_PER_LINE, FIRST_VISIBLE_LINE, TEXT_LEFT, TEXT_TOP
from tests.machine.plain_vic import PlainVic
from tests.machine.support import QUIET, machine, poke

SOLID = 0x80  # the sprite pointer for $2000
BORDER, PAPER = 14, 6


@pytest.fixture
def m():
    """An idle machine at the start of a frame, with a blank screen and solid sprites that are not yet on."""
    m = machine(f"{QUIET} / jmp *")
    m.write(0x0400, b" " * 1000)
    m.write(0x07F8, [SOLID] * 8)
    m.write(0x2000, b"\xff" * 63)
    m.write(0xD027, [1, 2, 3, 4, 5, 7, 8, 9])
    poke(m, d020=BORDER, d021=PAPER)
    m.run_frames(1)
    return m


def go_to_line(m, line, cycle=60):
    m.run(m.frame * CYCLES_PER_FRAME + line * CYCLES_PER_LINE + cycle)


def lines_with(m, colour, column=slice(None)):
    rows = (m.pixels[:, column] == colour).reshape(272, -1).any(axis=1)
    return list(np.flatnonzero(rows) + FIRST_VISIBLE_LINE)


@pytest.mark.parametrize("seed", range(24))
def test_random_scenes_in_every_mode_match_a_plain_model(m, seed):
    random = Random(seed)
    bank = random.randrange(4) * 0x4000
    registers = bytearray(random.randbytes(0x20) + bytes(random.randrange(16) for _ in range(15)))
    registers[0x11] = registers[0x11] & 0x0F | 0x10 * (seed != 8) | (seed & 3) << 5
    registers[0x16] = registers[0x16] & 0x0F | (seed & 4) << 2
    registers[0x10] &= random.randrange(256)
    registers[0x1A] = 0
    registers[0:8] = [min(255, registers[index & 1] + random.randrange(25)) for index in range(8)]
    poke(m, **{"1": 0x34})
    start = max(bank, 0x900)
    m.write(start, bytes(byte & random.randrange(256) for byte in random.randbytes(bank + 0x4000 - start)))
    poke(m, **{"1": 0x37}, dd00=3 - bank // 0x4000)
    m.write(0xD800, random.randbytes(1000))
    m.write(0xD000, registers)
    m.run_frames(1)
    m.write(0x0900, [0x2C, 0x1E, 0xD0, 0x2C, 0x1F, 0xD0, 0x60])
    m.call(0x0900)  # reads the collision registers, which clears them
    m.run_frames(2)
    seen = bytearray(m.read_ram(bank, 0x4000))
    if not bank & 0x4000:
        seen[0x1000:0x2000] = m.roms.chargen
    model = PlainVic(registers, seen, m.read(0xD800, 1000))
    sprite_lines = [registers[1] + 12, registers[3] + 2, registers[9] + 20]
    for line in [*range(49, 58), *range(244, 253), *random.sample(range(16, 288), 12), *sprite_lines]:
        if line >= FIRST_VISIBLE_LINE:
            assert list(m.pixels[line - FIRST_VISIBLE_LINE]) == model.line(line), f"line {line}"
    assert tuple(m.read(0xD01E, 2)) == model.collisions()


def storm(seed):
    """A program that keeps changing registers, and the memory that the VIC shows, under the beam."""
    random, code = Random(seed), [QUIET, "lda #$ff / sta $d015 / loop:"]
    pages = [0x00, 0x04, 0x06, 0x20, 0x21, 0x28, 0x30, 0x38, 0x3E, 0x44, 0x60, 0xD8, 0xDA]
    for _ in range(random.randint(3, 25)):
        code += ["adc $d012 / eor $d01e" if random.random() < 0.1 else f"adc #{random.randrange(256)} / tax"]
        register = random.choice([*range(4), 0x10, 0x15, 0x16, 0x17, 0x1B, 0x1C, 0x1D, 0x21, 0x22, 0x27])
        code += random.choices(
            [
                f"sta {random.choice(pages) * 256 + 2},x / inc {random.choice(pages) * 256 + 2},x",
                f"sta {random.choice([0x07F8, 0x07F9, 0x3FFF, 0x39FF, 0xD000 + register])}",
                f"and #$6f / ora #$10 / sta $d011 / txa / ldy #{random.randrange(256)} / dey / bne *-1",
                "and #$0e / ora #$10 / sta $d018 / txa",
                "ora #2 / sta $dd00",
            ],
            [12, 6, seed % 2, seed % 2, seed % 4 == 3],
        )
    setup = f"lda #{random.choice([0x1B, 0x3B])} / sta $d011 / lda #$18 / sta $d018"
    return "\n".join([setup, *code, "jmp loop"])


@pytest.mark.parametrize("seed", range(8))
def test_a_vic_that_catches_up_late_draws_what_one_that_follows_every_instruction_does(seed):
    lazy, eager = machine(storm(seed)), machine(storm(seed), accelerate=False)
    lazy.run_frames(2)
    while eager.frame < 2:
        eager.step()
        eager._board.vic.frame_so_far()
    assert lazy.snapshot() == eager.snapshot()


def test_the_text_window_and_a_sprite_are_where_the_design_says(m):
    poke(m, d000=24, d001=50, d015=1)
    m.run_frames(1)
    expected = np.full((272, 384), BORDER, np.uint8)
    expected[35:235, 32:352] = PAPER
    expected[35:56, 32:56] = 1
    assert m.pixels.dtype == np.uint8 and (m.pixels == expected).all()
    sprite = m.display.sprites[0]
    assert (sprite.left, sprite.top) == (m.display.left, m.display.top) == (TEXT_LEFT, TEXT_TOP)
    assert sprite.address == 0x2000 and (sprite.pixels() == 1).all()


def test_a_colour_changes_from_this_line_if_stored_before_the_window_and_else_from_the_next(m):
    go_to_line(m, 100, cycle=5)
    poke(m, d021=2)
    go_to_line(m, 110, cycle=30)
    poke(m, d021=PAPER)
    m.run_frames(1)
    assert lines_with(m, 2) == list(range(100, 111))


def test_a_screen_code_counts_from_its_next_bad_line_and_a_glyph_from_the_next_line(m):
    poke(m, d018=0x1C)
    m.write(0xD800, [1] * 1000)
    m.write(0x3008, b"\xff" * 8)
    go_to_line(m, 60)
    for row in range(3):
        m.write(0x0400 + 40 * row, 1)
    go_to_line(m, 69)
    m.write(0x3008, bytes(8))
    m.run_frames(1)
    assert lines_with(m, 1) == [67, 68, 69]


def test_a_bitmap_byte_shows_only_if_stored_before_the_beam_passes(m):
    poke(m, d011=0x3B, d018=0x18)
    m.write(0x2000, bytes(64))
    m.write(0x0400, b"\x10" * 1000)
    for line in (54, 150):
        go_to_line(m, line)
        for row in (0, 5, 20):
            m.write(0x2000 + 320 * row, b"\xff" * 8 if line == 54 else bytes(8))
    m.run_frames(1)
    assert lines_with(m, 1) == [*range(55, 59), *range(91, 99)]


def test_a_sprite_can_be_reused_and_changed_within_a_frame(m):
    poke(m, d000=100, d001=60, d015=1)
    go_to_line(m, 65)
    poke(m, d001=120)  # it finishes where it started
    go_to_line(m, 100)
    poke(m, d017=1, d027=2)
    go_to_line(m, 150)
    m.write(0x07F8, SOLID + 1)
    m.run_frames(1)
    assert (lines_with(m, 1), lines_with(m, 2)) == (list(range(61, 82)), list(range(121, 151)))


def test_the_top_and_bottom_border_can_be_opened(m):
    poke(m, d000=100, d001=255, d015=1)
    for _ in range(2):
        go_to_line(m, 249)
        poke(m, d011=0x13)
        go_to_line(m, 260)
        poke(m, d011=0x1B)
        m.run_frames(1)
    assert lines_with(m, BORDER, 200) == [] and lines_with(m, 1) == list(range(256, 277))


def test_putting_off_bad_lines_pushes_the_screen_down(m):
    m.write(0x0400, 0xA0)
    m.write(0xD800, 1)
    for line in range(47, 70):
        go_to_line(m, line)
        poke(m, d011=0x18 | (line + 2) & 7)
    m.run_frames(1)
    assert lines_with(m, 1) == list(range(71, 79))


@pytest.mark.parametrize(
    ("registers", "stolen"),
    [
        ({"d011": 0x0B}, 0),
        ({}, 25 * 43),
        ({"d015": 0x01}, 25 * 43 + 21 * 5),
        ({"d015": 0x03}, 25 * 43 + 21 * 7),
        ({"d015": 0x11}, 25 * 43 + 21 * 10),
        ({"d015": 0xFF, "d017": 0xFF}, 25 * 43 + 42 * 19),
    ],
)
def test_bad_lines_and_sprites_take_cycles(m, registers, stolen):
    m.write(0xD000, [100] * 16)
    poke(m, **registers)
    m.run_frames(1)
    before = m.cycles - m.cpu_cycles
    m.run_frames(10)
    assert m.cycles - m.cpu_cycles - before == 10 * stolen


@pytest.mark.parametrize("line", [0, 51, 255, 256, 311])
def test_the_raster_interrupt_comes_on_its_line(line):
    m = machine(f"{QUIET} / ready: cli / jmp *")
    m.run(10**6, stops={m.program.symbols["ready"].address})
    poke(m, d012=line & 255, d011=0x1B | line >> 8 << 7, d019=15, d01a=1)
    m.run(10**6, stops={int.from_bytes(m.read(0xFFFE, 2), "little")})
    assert m.beam[0] == line and m.beam[1] < 10
    assert m.read(0xD019) == b"\xf1" and m.read(0xD011, 2) == bytes([0x1B | line >> 8 << 7, line & 255])


def test_a_collision_interrupts_on_its_first_line_and_is_cleared_by_the_cpus_read_alone(m):
    m.write(0xD000, [100, 100, 123, 120])
    poke(m, d015=3, d01a=4)
    m.set_register("p", 0)
    m.run(10**6, stops={int.from_bytes(m.read(0xFFFE, 2), "little")})
    assert m.beam[0] == 121 and m.read(0xD01E) == m.read(0xD01E) == b"\3"
    m.write(0x0900, [0xAD, 0x1E, 0xD0, 0x60])
    m.call(0x0900)
    assert (m.cpu.a, m.read(0xD01E)) == (3, b"\0")


def test_the_partial_picture_ends_at_the_beam(m):
    poke(m, d020=2)
    go_to_line(m, 100)
    assert list(m.partial_pixels()[:, 0]) == [2] * 85 + [BORDER] * 187
    assert lines_with(m, 2) == []


def test_the_display_describes_the_vic(m):
    poke(m, dd00=2, d018=0x24, d016=0x13, **{"4800": 1, "5008": 0xB0, "d800": 1})
    display = m.display
    assert (display.mode, display.screen_address, display.charset_address) == (
        "multicolour text",
        0x4800,
        0x5000,
    )
    assert (display.columns, display.screen[0], display.charset[8]) == (38, 1, 0xB0)
    assert np.argwhere(display.foreground()).tolist() == [[35, 35], [35, 37], [35, 38]]
