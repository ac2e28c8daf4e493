"""The machine's two long checks.

python -m tests.bench.machine_soak walkthrough    every frame of it, with and without acceleration
python -m tests.bench.machine_soak memory         an hour each of play and of code that rewrites itself
"""

import gc
import resource
import sys
from collections.abc import Iterator
from itertools import cycle, islice

import c64
from c64.recording import Controls, read_recording
from tests.machine.support import machine as assembled
from tests.paths import ROOT

FRAMES_A_MINUTE = 3007

# Writes `lda #n / eor $20 / sta $20 / rts` at a place that moves through 32K, and calls it until it is hot.
REWRITING = """
    lda #$10 / sta 3
    next: lda 2 / clc / adc #7 / sta 2 / sta call+1 / lda 3 / adc #0 / cmp #$90 / bcc keep / lda #$10
    keep: sta 3 / sta call+2 / inc routine+1 / ldy #6
    copy: lda routine,y / sta (2),y / dey / bpl copy
    ldx #20
    call: jsr $1000 / dex / bne call
    lda $a2
    wait: cmp $a2 / beq wait / jmp next
    routine: lda #0 / eor $20 / sta $20 / rts
"""


def walkthrough_frames() -> Iterator[Controls]:
    return (held for frames, held in read_recording(ROOT / "game/walkthrough.txt") for _ in range(frames))


def compare_walkthrough() -> None:
    game = c64.build(ROOT / "game/main.ras")
    fast, plain = c64.Machine(game), c64.Machine(game, accelerate=False)
    for held in walkthrough_frames():
        for machine in (fast, plain):
            machine.hold(held)
            machine.run_frames(1)
        assert fast.snapshot() == plain.snapshot(), f"they differ at frame {fast.frame}"
    print(f"identical snapshots at each of {fast.frame} frames")


def watch_memory(name: str, machine: c64.Machine, frames: Iterator[Controls]) -> None:
    peaks = []
    for _ in range(6):
        for held in islice(frames, 10 * FRAMES_A_MINUTE):
            machine.hold(held)
            machine.run_frames(1)
            machine.pixels  # noqa: B018
        gc.collect()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peaks.append(f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f}")
    print(f"{name}: peak MB of the process after each ten minutes: {', '.join(peaks)}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["walkthrough"]:
        compare_walkthrough()
    elif sys.argv[1:] == ["memory"]:
        watch_memory("rewriting", assembled(REWRITING), cycle([Controls()]))
        watch_memory("game", c64.Machine(c64.build(ROOT / "game/main.ras")), cycle(walkthrough_frames()))
    else:
        sys.exit(__doc__)
