"""What keeping the past costs, on the game: `python -m tests.bench.debugger [--minutes 30]`.

Times are the process's CPU time, and are given as ratios within this run.
"""

import argparse
import gc
import random
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import c64
from c64.building import game_path
from c64.recording import Controls

FRAMES_A_MINUTE = 60 * 50
STICKS = (1, 2, 4, 8, 5, 6, 9, 10)


def wandering(seed: int = 1) -> Iterator[Controls]:
    """What is held, a frame at a time. Fire also starts the game, and each new try."""
    chance = random.Random(seed)
    while True:
        controls = Controls(port2=chance.choice(STICKS) | (16 if chance.random() < 0.3 else 0))
        yield from [controls] * chance.randint(4, 40)


def seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def play(machine: c64.Machine, hand: Iterator[Controls], frames: int) -> None:
    for _ in range(frames):
        if (controls := next(hand)) != machine.controls:
            machine.hold(controls)
        machine.run_frames(1)


def overhead(program: c64.Program) -> None:
    """Three machines take turns at the same input, so that a busy host slows all alike."""
    plain, kept, played = (c64.Machine(program) for _ in range(3))
    c64.Debugger(kept)
    debugger = c64.Debugger(played)
    hands = [wandering() for _ in range(3)]
    players: list[Callable[[], object]] = [
        lambda: play(plain, hands[0], 40),
        lambda: play(kept, hands[1], 40),
        lambda: [debugger.play_frame(next(hands[2])) for _ in range(40)],
    ]
    # Machines share their translations, and the first to need one would pay for all.
    play(c64.Machine(program), wandering(), 4000)
    turns = [[seconds(player) for player in players] for _ in range(100)][25:]
    bare = sum(turn[0] for turn in turns)
    direct, stepped = (statistics.median(turn[column] / turn[0] for turn in turns) for column in (1, 2))
    assert plain.snapshot() == kept.snapshot() == played.snapshot()
    print(f"a frame, without drawing: {bare / 3:.2f} ms")
    print(f"keeping history: {direct - 1:+.0%} (run_frames), {stepped - 1:+.0%} (play_frame)")


def steps_back(program: c64.Program) -> None:
    debugger = c64.Debugger(c64.Machine(program))
    machine, chance = debugger.machine, random.Random(2)
    play(machine, wandering(), 3000)
    moves: dict[str, Callable[[], object]] = {
        "frame": lambda: debugger.step("frame", -1),
        "line": lambda: debugger.step("line", -1),
        "instruction": lambda: debugger.step("instruction", -1),
        "over": lambda: debugger.step_over(-1),
    }
    frames = chance.sample(range(500, 2900), 40)

    def cost(move: Callable[[], object], frame: int, in_mid_frame: bool) -> tuple[float, float]:
        debugger.go_to_frame(frame - 25)
        forwards = seconds(lambda: machine.run_frames(25)) / 25
        if in_mid_frame:
            debugger.step("line", 30 + frame % 100)
        return seconds(move), forwards

    for name, move in moves.items():
        # The best of three passes, since the host is noisy. Each step follows a run forwards to its place.
        passes = [[cost(move, frame, frame % 2 == 1) for frame in frames] for _ in range(3)]
        ratios = [min(b for b, _ in tries) / min(f for _, f in tries) for tries in zip(*passes, strict=True)]
        print(
            f"back by {name}: median {statistics.median(ratios):.0f}, most {max(ratios):.0f} frames forwards"
        )
    forwards = min(cost(moves["frame"], frame, False)[1] for frame in frames[:5])
    after_jumps = []
    for frame in chance.sample(range(500, 2900), 40):
        debugger.go_to_frame(frame)
        after_jumps.append(seconds(moves["line"]) / forwards)
    median, most = statistics.median(after_jumps), max(after_jumps)
    print(f"back by line, first try after a jump there: median {median:.0f}, most {most:.0f} frames forwards")


def resident_megabytes() -> float:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def memory(program: c64.Program, minutes: int) -> None:
    debugger, hand = c64.Debugger(c64.Machine(program)), wandering()
    play(debugger.machine, hand, 100)
    early = debugger.machine.snapshot()
    measurable = Path("/proc/self/statm").exists()
    before = resident_megabytes() if measurable else 0
    for minute in range(1, minutes + 1):
        play(debugger.machine, hand, FRAMES_A_MINUTE)
        if minute % 10 == 0 or minute == minutes:
            grown = f"the process has grown by {resident_megabytes() - before:.0f} MB, " if measurable else ""
            reachable = (debugger.last_frame - debugger.first_frame) / FRAMES_A_MINUTE
            print(
                f"after {minute} minutes: {grown}the debugger counts {debugger.history_size / 1e6:.0f} MB, "
                f"{reachable:.0f} minutes are reachable",
                flush=True,
            )
    if debugger.go_to_frame(100):
        debugger.machine.hold(Controls())
        twin = c64.Machine(program)
        twin.restore(early)
        twin.hold(Controls())
        assert debugger.machine.snapshot() == twin.snapshot()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default=game_path())
    parser.add_argument("--minutes", type=int, default=30, help="of play for the memory figure; 0 skips it")
    options = parser.parse_args()
    program = c64.build(options.program)
    if options.minutes:
        memory(program, options.minutes)
    overhead(program)
    steps_back(program)


if __name__ == "__main__":
    main()
