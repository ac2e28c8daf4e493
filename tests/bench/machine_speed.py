"""Emulated cycles a second of the whole machine, as a multiple of bare py65's in the same run.

    python -m tests.bench.machine_speed [6502_functional_test.bin]

Bare py65 is `MPU.step()` in a loop over a plain list. Times are process CPU time.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time

from py65.devices.mpu6502 import MPU

import c64
from c64.recording import read_recording
from tests.machine.support import machine as assembled
from tests.paths import ROOT, SHARED

FUNCTIONAL_TEST_START, FUNCTIONAL_TEST_SUCCESS = 0x0400, 0x3469
ROUNDS = 5

SAMPLES = {
    "screen scrolling": """
        loop: ldx #0
        copy: lda $0401,x / sta $0400,x / lda $0501,x / sta $0500,x / lda $d801,x / sta $d800,x
        inx / bne copy / inc $0500 / jmp loop""",
    "bitmap plotting": """
        lda #$3b / sta $d011 / lda #$18 / sta $d018
        loop: lda #$20 / sta 3 / ldy #0 / sty 2
        plot: lda (2),y / eor 4 / sta (2),y / iny / bne plot
        inc 3 / lda 3 / cmp #$3f / bne plot / inc 4 / jmp loop""",
    "raster polling": """
        loop: lda $d012 / cmp #250 / bne loop / inc $d020
        past: lda $d012 / cmp #250 / beq past / jmp loop""",
    "raster bars": """
        sei
        loop: lda $d012
        same: cmp $d012 / beq same / sta $d020 / sta $d021 / jmp loop""",
}


def bare_speed(memory: bytes, pc: int, steps: int = 100_000) -> float:
    """Starts again whenever the program goes idle, so that it is timed on the same code."""
    cycles, seconds = 0, 0.0
    mpu = MPU(list(memory), pc)
    for _ in range(steps // 500):
        step, start = mpu.step, process_time()
        for _ in range(500):
            step()
        seconds += process_time() - start
        if mpu.memory[mpu.pc] == 0x4C and mpu.WordAt(mpu.pc + 1) == mpu.pc:
            cycles += mpu.processorCycles
            mpu = MPU(list(memory), pc)
    return (cycles + mpu.processorCycles) / seconds


def report(name: str, machine: c64.Machine, run: Callable[[], object], yardstick: tuple[bytes, int]) -> None:
    """The best of some rounds on each side. The first also pays for translating."""
    start, speeds, bare = machine.checkpoint(), [], []
    for _ in range(ROUNDS):
        machine.rewind(start)
        began = process_time()
        run()
        speeds.append((machine.cycles - start.cycles) / (process_time() - began))
        bare.append(bare_speed(*yardstick, steps=20_000))
    show(name, max(speeds), max(bare), f"(first run {speeds[0] / max(bare):.1f})")


def show(name: str, speed: float, bare: float, note: str = "") -> None:
    print(f"{name:28} {speed / 1e6:7.1f} M cycles/s {speed / bare:6.1f} x py65 {note}", flush=True)


def where_it_stands(machine: c64.Machine) -> tuple[bytes, int]:
    return machine.read(0, 0x10000), machine.cpu.pc


def functional_test(image: bytes) -> None:
    machine = assembled("sei / jmp *")
    machine.run_until_idle()
    machine.write(0xDC0D, 0x7F)
    machine.write(1, 0x30)
    machine.write(2, image[2:])
    machine.set_register("pc", FUNCTIONAL_TEST_START)
    bare, began, start = bare_speed(image, FUNCTIONAL_TEST_START, 1_000_000), process_time(), machine.cycles
    machine.run_until_idle(2 * 10**8)
    assert machine.cpu.pc == FUNCTIONAL_TEST_SUCCESS, f"trapped at ${machine.cpu.pc:04X}"
    show("functional test, from cold", (machine.cycles - start) / (process_time() - began), bare)


def draw_frames(machine: c64.Machine, count: int) -> None:
    for _ in range(count):
        machine.run_frames(1)
        machine.pixels  # noqa: B018


def walkthrough(path: Path, yardstick: tuple[bytes, int]) -> None:
    machine, runs = c64.Machine(c64.build(ROOT / "game/main.ras")), read_recording(path)

    def play() -> None:
        for frames, held in runs:
            machine.hold(held)
            draw_frames(machine, frames)

    report("game, every frame drawn", machine, play, yardstick)


def main() -> None:
    if len(sys.argv) > 1:
        functional_test(Path(sys.argv[1]).read_bytes())
    for path in sorted(SHARED.glob("kernels/*.ras")):
        machine = c64.Machine(c64.build(path))
        report(f"kernel {path.stem}", machine, machine.run_until_idle, where_it_stands(machine))
    # py65 has no raster or interrupts, so programs that need them are set against its speed on the first.
    yardstick = where_it_stands(assembled(SAMPLES["screen scrolling"]))
    for name, source in SAMPLES.items():
        machine = assembled(source)
        report(f"{name}, drawn", machine, lambda m=machine: draw_frames(m, 30), yardstick)
    for path in ROOT.glob("game/**/walkthrough*"):
        walkthrough(path, yardstick)


if __name__ == "__main__":
    main()
