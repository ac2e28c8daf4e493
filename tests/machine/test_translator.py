"""Translated code leaves exactly the state that py65 does."""

from contextlib import suppress
from random import Random

import pytest

import c64
from c64.machine import CYCLES_PER_FRAME, MachineError, Observer
from c64.machine.cpu import Cpu
from c64.machine.translator import blocks
from c64.program import Program
from c64.recording import read_recording
from tests.machine.random_programs import random_program
from tests.machine.support import QUIET, machine, program
from tests.paths import ROOT


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(blocks, "HOT", 2)


def assert_same_at_every_frame(built, frames):
    fast, plain = c64.Machine(built), c64.Machine(built, accelerate=False)
    for _ in range(frames):
        for m in (fast, plain):
            with suppress(MachineError):
                m.run_frames(1)
        assert fast.checkpoint().chips == plain.checkpoint().chips  # says more than the next, when it fails
        assert fast.snapshot() == plain.snapshot()


@pytest.mark.parametrize("seed", range(24))
def test_random_programs_that_change_themselves_and_take_interrupts(eager, seed):
    assert_same_at_every_frame(random_program(seed), 3)


@pytest.mark.parametrize("seed", range(20))
def test_random_bytes_raise_nothing_but_machine_error(eager, seed):
    random = Random(seed)
    code = random.randbytes(random.choice([100, 0xF000]))
    if seed % 4:
        code = bytes(0xEA if Cpu.disassemble[byte][0] == "JAM" else byte for byte in code)
    assert_same_at_every_frame(Program(b"\x00\x08" + code, 0x0810, 0x0810), 2)


@pytest.mark.parametrize("seed", range(100, 112))
def test_looking_stopping_and_going_back_change_nothing(eager, seed):
    random, built, end = Random(seed), random_program(seed), 3 * CYCLES_PER_FRAME + 9000
    straight, disturbed = c64.Machine(built), c64.Machine(built)
    straight.run(end)
    stops, watch = frozenset(random.sample(range(0x810, 0xA00), 4)), frozenset({0x22, 0x1F5, 0x400, 0xD020})
    while disturbed.cycles < end:
        until = min(end, disturbed.cycles + random.randrange(1, 6000))
        options = random.choice([{}, {"stops": stops}, {"watch": watch}, {"observer": Observer()}])
        for _ in range(20):
            disturbed.run(until, **options)
        action = random.randrange(4)
        if action == 0:
            disturbed.restore(disturbed.snapshot())
        elif action == 1:
            disturbed.partial_pixels(), disturbed.read(0xD000, 0x1000), disturbed.display
        elif action == 2:
            checkpoint = disturbed.checkpoint()
            disturbed.run(until + 9000)
            disturbed.rewind(checkpoint)
    assert disturbed.snapshot() == straight.snapshot()


@pytest.mark.parametrize(
    "source",
    [
        "loop: lda $d012 / cmp #251 / bne loop / inc $20 / past: cmp $d012 / beq past / jmp loop",
        "loop: bit $d011 / bpl loop / inc $20 / past: lda $d011 / ora $d012 / bmi past / jmp loop",
        "loop: lda $a2 / same: cmp $a2 / beq same / inc $0400 / jmp loop",
        "loop: lda $dc00 / and #$10 / bne loop / jmp *",
        "lda #<here / sta $20 / lda #>here / sta $21 / here: jmp ($0020)",
        "loop: inx / pha / jmp loop",
        "loop: jsr loop",
        "lda #$ff / sta $21 / sta $20 / ldy #$30 / loop: adc ($20),y / sta ($20),y / inc $2f / jmp loop",
        "ldx #$40 / loop: inc $fff0,x / adc $fff0,x / jmp loop",
        "loop: pla / tsx / stx $0400 / jmp loop",
        "sed / loop: adc #$17 / sta $20 / php / sbc $a2 / plp / rol $21 / bvc loop / inc $22 / jmp loop",
        "loop: inc $d020 / inc $d800,x / lda $fff0,x / sta $ffc0,y / inx / jmp loop",
        "sei / loop: lda #$35 / sta 1 / inc $e000 / lda #$37 / sta 1 / adc $e000 / sta $20 / jmp loop",
        "loop: inc go+1 / lda go+1 / and #1 / ora #<two / sta go+1 / "
        "go: jmp two / .align 2 / two: inx / jmp loop",
        "loop: inc 0 / lda 0 / ora #7 / sta 0 / lda 1 / sta $0400 / jmp loop",
        "lda #$ff / sta $d015 / sta $d001 / loop: inc $20 / pha / pla / dec 3 / jmp loop",
    ],
)
def test_awkward_loops(eager, source):
    assert_same_at_every_frame(program(source), 4)


def test_the_start_of_the_games_walkthrough():
    """tests/bench/machine_soak.py checks all of it."""
    built = c64.build(ROOT / "game/main.ras")
    fast, plain = c64.Machine(built), c64.Machine(built, accelerate=False)
    for held in [
        held for frames, held in read_recording(ROOT / "game/walkthrough.txt") for _ in range(frames)
    ][:100]:
        for m in (fast, plain):
            m.hold(held)
            m.run_frames(1)
        assert fast.snapshot() == plain.snapshot()


def count_steps(m, monkeypatch):
    steps = []
    step = m.cpu.step
    monkeypatch.setattr(m.cpu, "step", lambda: steps.append(step()))
    m.run_frames(1)
    return len(steps)


@pytest.mark.parametrize(
    "source",
    [
        "jmp *",
        "loop: inx / stx $0400 / jmp loop",
        "loop: inc load+1 / load: lda $2000 / jmp loop",
        "sed / loop: php / adc #1 / plp / bvs * / jmp loop",
    ],
)
def test_py65_runs_little_of_hot_code_and_all_of_it_when_asked(source, monkeypatch):
    source = f"{QUIET} / clv / {source}"
    fast = machine(source)
    fast.run_frames(20)
    assert count_steps(fast, monkeypatch) < 50
    assert count_steps(machine(source, accelerate=False), monkeypatch) > 3000


def test_code_changed_from_outside_or_by_going_back_is_noticed():
    m = machine("loop: lda #1 / sta $20 / jmp loop")
    before = m.checkpoint()
    m.run_frames(1)
    m.write(0x0811, 2)
    m.write(0x0813, 0x21)
    m.run_frames(1)
    assert m.read(0x20, 2) == b"\1\2"
    m.write(0x0810, 0xA2)
    m.run_frames(1)
    m.rewind(before)
    m.run_frames(1)
    assert m.read(0x20, 2) == b"\1\0"


def test_all_is_forgotten_and_still_right_when_there_are_too_many_translations(eager, monkeypatch):
    monkeypatch.setattr(blocks, "_MOST_TRANSLATIONS", 5)
    assert_same_at_every_frame(random_program(7), 3)
