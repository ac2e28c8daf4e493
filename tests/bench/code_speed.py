"""The compiled code's cycles and size, as shares of TRSE's: python -m tests.bench.code_speed"""

import csv
import math
import re

import c64
from tests.paths import SHARED

DIRECTIONS = ("up", "down", "left", "right")


def _rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def kernel_ratios():
    ratios = {}
    for row in _rows(SHARED / "kernels" / "trse.csv"):
        path = SHARED / "kernels" / f"{row['kernel']}.ras"
        program = c64.build(path)
        machine = c64.Machine(program)
        cycles = machine.run_until_idle()
        for name, value in re.findall(r"(\w+)=(\d+)", path.read_text(encoding="utf-8").splitlines()[0]):
            assert machine[name] == int(value), f"{path.name}: {name}"
        ratios[row["kernel"]] = cycles / int(row["cycles"]), len(program.prg) / int(row["prg_bytes"])
    return ratios


def tutorial_ratio():
    folder = SHARED / "tutorial"
    machine = c64.Machine(c64.build(folder / "part8.ras"))
    machine.write(0x0400, bytes(map(int, (folder / "screen.txt").read_text(encoding="utf-8").split())))
    ours = theirs = 0
    for row in _rows(folder / "moves.csv"):
        machine["player_x"], machine["player_y"] = int(row["x"]), int(row["y"])
        machine.joystick(**{direction: row[direction] == "1" for direction in DIRECTIONS})
        ours += machine.call("MovePlayerSprite")
        theirs += int(row["trse_cycles"])
    return ours / theirs


if __name__ == "__main__":
    measured = kernel_ratios()
    for kernel, (cycles, size) in measured.items():
        print(f"{kernel:18} cycles {cycles:.2f}  bytes {size:.2f}")
    mean = math.prod(cycles for cycles, _ in measured.values()) ** (1 / len(measured))
    print(f"{'geometric mean':18} cycles {mean:.2f}")
    print(f"{'MovePlayerSprite':18} cycles {tutorial_ratio():.2f}")
