"""The assembler's speed, in instructions of bare py65 for each line: `python -m tests.bench.assembler`."""

import time

from py65.devices.mpu6502 import MPU

from c64.asm import assemble
from c64.diagnostics import Location

STEPS = 300_000


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def bare_py65():
    cpu = MPU([0xE8, 0x85, 0xF0, 0x4C, 0, 0] + [0] * 0xFFFA, pc=0)
    for _ in range(STEPS):
        cpu.step()


def source(routines):
    for n in range(routines):
        yield from (f"v{n} = {n % 500}", f"r{n}:", f" lda v{n}", " clc", f" adc #{n % 256}", f" sta v{n},x")
        yield from (" dex", f" bne r{n}", f" jsr r{routines - n - 1}", " rts")


if __name__ == "__main__":
    step = seconds(bare_py65) / STEPS
    for routines in (300, 3000):
        lines = [(text, Location("bench.asm", n)) for n, text in enumerate(source(routines), 1)]
        best = min(seconds(lambda lines=lines: assemble(lines, relax_branches=True)) for _ in range(3))
        print(f"{len(lines):6} lines: {best / len(lines) / step:.1f} py65 instructions a line ({best:.3f} s)")
