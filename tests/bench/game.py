"""Burger Run's cycles for each frame, and 200,000 frames of random input.

python -m tests.bench.game
"""

from itertools import islice
from statistics import mean

import c64
from c64.recording import Controls
from tests.game.playing import (
    PLAYING,
    check_footing,
    program,
    random_input,
    run_measured_frame,
    walkthrough,
)

RANDOM_FRAMES = 100_000


def report(name: str, cycles: list[int], rooms: set[int]) -> None:
    print(
        f"{name}: {len(cycles):,} frames of play in {len(rooms)} rooms, "
        f"mean {mean(cycles):,.0f} cycles, worst {max(cycles):,}"
    )


def play(machine: c64.Machine, controls: Controls, cycles: list[int], rooms: set[int]) -> None:
    machine.hold(controls)
    if count := run_measured_frame(machine):
        cycles.append(count)
    if machine["game_state"] == PLAYING:
        check_footing(machine)
        rooms.add(machine["room"])


def main() -> None:
    machine = c64.Machine(program())
    power_on = machine.snapshot()
    arrivals, cycles, rooms = [], [], set()
    for controls in walkthrough():
        known = len(rooms)
        play(machine, controls, cycles, rooms)
        if len(rooms) > known:
            arrivals.append(machine.snapshot())
    report("walkthrough", cycles, rooms)

    # Random input seldom gets far, so the second run starts afresh in each room of the walkthrough.
    for name, starts in ("random from the title", [power_on]), ("random from each room", arrivals * 5):
        cycles, rooms = [], set()
        for seed, start in enumerate(starts):
            machine.restore(start)
            for controls in islice(random_input(seed), -(-RANDOM_FRAMES // len(starts))):
                play(machine, controls, cycles, rooms)
        report(name, cycles, rooms)
    print("The player was never in a wall or off the map, and the CPU never jammed.")


if __name__ == "__main__":
    main()
