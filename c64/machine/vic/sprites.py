"""On which lines each sprite shows, what that costs the CPU, and the record of it as strips."""

from functools import lru_cache
from typing import Any, NamedTuple

from c64.machine.memory import Memory
from c64.machine.timing import LINES_PER_FRAME
from c64.machine.vic import registers as reg
from c64.machine.vic.frame import Shape, Strip

_HALF_ROWS = 42
_X_POSITIONS = 504  # the beam never reaches a greater X
_LEFTMOST_X = 404  # where a raster line starts


class Run(NamedTuple):
    """The lines from `first` to `end - 1`, on which a sprite shows without a break."""

    first: int
    end: int
    half_row: int
    step: int


def _stolen_by(sprites: int) -> int:
    """Each sprite holds the bus for two cycles, and warns the CPU off three cycles before."""
    return len({2 * number + cycle for number in range(8) if sprites >> number & 1 for cycle in range(5)})


STOLEN_BY_SPRITES = bytes(map(_stolen_by, range(256)))


@lru_cache(maxsize=2048)
def _plan(runs: tuple[Run, ...], line: int, y: int | None, step: int) -> tuple[Run, ...]:
    """Decides anew from `line` on: a sprite that has started goes on, and an idle one starts below its Y."""
    planned = [run for run in runs if run.first < line or (run.first == line and run.half_row)]
    if planned and planned[-1].end > line and planned[-1].step != step:
        run = planned.pop()
        half_row = _rest(run, line).half_row
        planned += [run._replace(end=line)] * (run.first < line)
        planned.append(Run(line, line - (half_row - _HALF_ROWS) // step, half_row, step))
    free_from = max(line, planned[-1].end) if planned else line
    if y is not None:
        # Only 8 bits of the line are compared, so a low Y matches twice. Line 0 follows line 311.
        for first in ((y + 257) % LINES_PER_FRAME if y == 55 else -1, y + 1, y + 257):
            if free_from <= first < LINES_PER_FRAME:
                free_from = first + _HALF_ROWS // step
                planned.append(Run(first, free_from, 0, step))
    return tuple(planned)


@lru_cache(maxsize=2048)
def _line_bytes(runs: tuple[Run, ...]) -> int:
    """A number with a byte for each line, lowest first: 1 where the sprite shows."""
    ends = ((run.first, min(run.end, LINES_PER_FRAME)) for run in runs)
    return sum(((1 << 8 * end) - (1 << 8 * first)) // 255 for first, end in ends)


class Sprites:
    """Call `close` before anything changes the look of a sprite, and `plan` after its lines change."""

    def __init__(self, registers: reg.Registers, memory: Memory) -> None:
        self.registers, self.memory = registers, memory
        self.runs: list[tuple[Run, ...]] = [()] * 8
        self.strips: list[Strip] = []
        self._recorded = [0] * 8  # for each sprite, the first line that is not yet in a strip

    def plan(self, sprites: int, line: int) -> None:
        for number, runs in enumerate(self.runs):
            if sprites >> number & 1:
                self.runs[number] = _plan(runs, line, *self._y_and_step(number))

    def _y_and_step(self, number: int) -> tuple[int | None, int]:
        values = self.registers.values
        y = values[2 * number + 1] if values[reg.SPRITES_ENABLED] >> number & 1 else None
        return y, 2 - (values[reg.EXPAND_Y] >> number & 1)

    def shown_by_line(self) -> bytes:
        """For each line, the sprites that show on it."""
        lines = sum([_line_bytes(runs) << number for number, runs in enumerate(self.runs) if runs])
        return lines.to_bytes(LINES_PER_FRAME, "little")

    def next_line_shown(self, line: int) -> int:
        firsts = (max(run.first, line) for runs in self.runs for run in runs if run.end > line)
        return min(firsts, default=LINES_PER_FRAME)

    def shape_address(self, number: int) -> int:
        return self.registers.bank + 64 * self.memory.fetch(self.registers.pointers_address + number, 1)[0]

    def close(self, sprites: int, end: int) -> None:
        for number, runs in enumerate(self.runs):
            if runs and sprites >> number & 1:
                start = self._recorded[number]
                for run in runs:
                    if run.first < end and start < run.end and start < end:
                        self.strips.append(self.strip(number, run, max(start, run.first), min(end, run.end)))
                self._recorded[number] = end

    def strip(self, number: int, run: Run, first: int, end: int) -> Strip:
        values, bit = self.registers.values, 1 << number
        x = self.registers.sprite_x(number)
        shape = Shape(
            self.memory.fetch(self.shape_address(number), 63) if x < _X_POSITIONS else bytes(63),
            bool(values[reg.SPRITE_MULTICOLOUR] & bit),
            bool(values[reg.EXPAND_X] & bit),
            run.half_row + (first - run.first) * run.step,
            run.step,
            end - first,
        )
        colours = (
            values[reg.SHARED_COLOURS],
            values[reg.SPRITE_COLOURS + number],
            values[reg.SHARED_COLOURS + 1],
        )
        x -= _X_POSITIONS if x >= _LEFTMOST_X else 0
        return Strip(number, first, x, shape, bytes(colours), bool(values[reg.BEHIND] & bit))

    def finish_frame(self) -> tuple[Strip, ...]:
        strips, self.strips = tuple(self.strips), []
        for number, runs in enumerate(self.runs):
            if runs or self.registers.values[reg.SPRITES_ENABLED] >> number & 1:
                self.runs[number] = _plan_frame(runs[-1:], *self._y_and_step(number))
        self._recorded = [0] * 8
        return strips

    def save(self, line: int) -> tuple[Any, ...]:
        """Valid straight after closing every sprite at `line`. The past is left out."""
        return tuple(tuple(_rest(run, line) for run in runs if run.end > line) for runs in self.runs), line

    def load(self, state: tuple[Any, ...], strips: tuple[Strip, ...] = ()) -> None:
        self.runs = [tuple(Run(*run) for run in runs) for runs in state[0]]
        self._recorded = [state[1]] * 8
        self.strips = list(strips)


def _rest(run: Run, line: int) -> Run:
    return (
        Run(line, run.end, run.half_row + (line - run.first) * run.step, run.step)
        if run.first < line
        else run
    )


@lru_cache(maxsize=2048)
def _plan_frame(last: tuple[Run, ...], y: int | None, step: int) -> tuple[Run, ...]:
    rests = (_rest(run, LINES_PER_FRAME) for run in last if run.end > LINES_PER_FRAME)
    moved = (run._replace(first=0, end=run.end - LINES_PER_FRAME) for run in rests)
    return _plan(tuple(moved), 0, y, step)
