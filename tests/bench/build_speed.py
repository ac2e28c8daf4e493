"""How long a build takes, against bare py65 and against its own size: python -m tests.bench.build_speed"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from py65.devices.mpu6502 import MPU

import c64
from tests.paths import ROOT

_FIRST_BUILD = """import time, c64, c64.pascal
start = time.process_time()
c64.build("game/main.ras")
print(time.process_time() - start)"""

_PROCEDURE = """
var total{n} : integer; table{n} : array[4] of byte;
procedure Step{n}(amount : byte);
var turn : byte;
begin
    for turn := 0 to 4 do
        if (table{n}[turn] > amount and turn <> 2) then total{n} := total{n} + amount * 3
        else inc(table{n}[turn]);
end;
"""


def seconds(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def bare_py65(instructions=300_000):
    cpu = MPU()
    cpu.memory[:11] = bytes.fromhex("bd0010 6901 9d0010 e8 9000")
    cpu.memory[11:14] = bytes.fromhex("4c0000")
    for _ in range(instructions):
        cpu.step()


def many_procedures(count):
    calls = "".join(f"Step{n}({n % 256});\n" for n in range(count))
    return f"program P;{''.join(_PROCEDURE.format(n=n) for n in range(count))} begin {calls} end."


def one_long_block(count):
    turn = "for n := 0 to 9 do if (n > m) then total := total + n else m := m xor n;\n"
    return f"program P; var n, m : byte; total : integer; begin {turn * count} end."


def growth(source_of, count):
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.ras"), Path(folder, "large.ras")
        small.write_text(source_of(count))
        large.write_text(source_of(10 * count))
        return seconds(lambda: c64.build(large)) / seconds(lambda: c64.build(small))


if __name__ == "__main__":
    yardstick = 10 * seconds(bare_py65)
    game = min(
        float(subprocess.check_output([sys.executable, "-c", _FIRST_BUILD], cwd=ROOT)) for _ in range(3)
    )
    print(f"the game, first build in a process: {game / yardstick:.2f} of 3 million py65 instructions")
    print(f"ten times the procedures: {growth(many_procedures, 40):.1f} times as long")
    print(f"ten times the statements: {growth(one_long_block, 80):.1f} times as long")
