"""The past and the recorded future: checkpoints, and every change that came from outside.

The machine is deterministic, so any moment is a checkpoint plus a replay. A moment is named by the
machine's clock, and includes the changes that were made at it.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import sqrt
from sys import getsizeof
from typing import NamedTuple

from c64.machine import CYCLES_PER_FRAME, Change, Checkpoint, Machine
from c64.recording import Controls

SPACING = 8  # frames between checkpoints: a step back replays fewer than this
CHECKPOINT_BUDGET = 140 * 2**20
EVENT_BUDGET = 40 * 2**20
FRAMES_PROMISED = 31 * 60 * 50  # rather than lose these, old checkpoints are spaced more widely

_NEARBY = 4 * SPACING
_EVENT_SIZE = 400  # bytes, as measured
_MARK_SIZE = 2500  # with the chips' registers


class Event(NamedTuple):
    """A change, due at the first rest from `cycles` on. Only `Machine.call` takes time, until `end`."""

    cycles: int
    end: int
    change: Change

    @property
    def size(self) -> int:
        return _EVENT_SIZE + len(self.change.data)


@dataclass(slots=True)
class Mark:
    cycles: int
    applied: int  # how many events the checkpoint includes
    checkpoint: Checkpoint
    size: int = 0


def _order(mark: Mark) -> tuple[int, int]:
    return mark.cycles, mark.applied


def _contents(checkpoint: Checkpoint) -> tuple[object, ...]:
    return checkpoint.ram, checkpoint.colours, checkpoint.last_frame, checkpoint.frame_so_far


def _unshared(new: tuple[object, ...], old: object, seen: set[int]) -> int:
    """The bytes that nested tuples take, without the parts that are the very objects in `old`."""
    olds = old if isinstance(old, tuple) and old else (None,)
    seen.update(map(id, olds))
    size = getsizeof(new)
    for index, part in enumerate(new):
        if id(part) not in seen:
            seen.add(id(part))
            if isinstance(part, tuple):
                size += _unshared(part, olds[min(index, len(olds) - 1)], seen)
            elif isinstance(part, bytes):
                size += getsizeof(part)
    return size


class Timeline:
    def __init__(self, machine: Machine) -> None:
        self.origin = self.end = machine.cycles
        self.edits = 0  # grows whenever an event is added or removed
        self.earlier_input: list[tuple[int, Controls]] = []  # runs from frame 0 up to `first_input`
        self.first_input = (machine.frame, machine.controls)
        self.first_rests: dict[int, int] = {}  # when the program first came to each of its idle loops
        self.cut_listeners: list[Callable[[int, int], None]] = []
        self.forgot_input = False
        self.checkpoint_budget = CHECKPOINT_BUDGET
        self.event_budget = EVENT_BUDGET
        self._events: list[Event] = []
        self._forgotten = 0  # events keep their numbers when older ones are dropped
        self._event_bytes = 0
        self._marks: list[Mark] = []
        self._mark_bytes = 0
        self._nearby: deque[Mark] = deque(maxlen=_NEARBY)
        self.keep(machine, 0)

    @property
    def start(self) -> int:
        return self._marks[0].cycles

    @property
    def size(self) -> int:
        """About how many bytes all this takes."""
        return self._mark_bytes + self._event_bytes

    # ---- Events

    def event(self, number: int) -> Event | None:
        index = number - self._forgotten
        return self._events[index] if 0 <= index < len(self._events) else None

    def events(self) -> Iterator[Event]:
        return iter(self._events)

    def events_before(self, number: int) -> Iterator[tuple[int, Event]]:
        """Latest first, with their numbers, as far back as can be replayed."""
        for earlier in range(number - 1, self._marks[0].applied - 1, -1):
            yield earlier, self._events[earlier - self._forgotten]

    def append(self, event: Event) -> None:
        self._events.append(event)
        self._event_bytes += event.size
        self.end = max(self.end, event.end)
        self.edits += 1

    def cut(self, cycles: int, applied: int) -> None:
        """Forgets the future of the moment `cycles`, at which `applied` events had happened."""
        while self._forgotten + len(self._events) > applied:
            self._event_bytes -= self._events.pop().size
        while len(self._marks) > 1 and _order(self._marks[-1]) > (cycles, applied):
            self._mark_bytes -= self._marks.pop().size
        if any(_order(mark) > (cycles, applied) for mark in self._nearby):
            self._nearby = deque((m for m in self._nearby if _order(m) <= (cycles, applied)), _NEARBY)
        self.first_rests = {address: at for address, at in self.first_rests.items() if at <= cycles}
        self.end = cycles
        self.edits += 1
        for listener in self.cut_listeners:
            listener(cycles, applied)

    # ---- Checkpoints

    def mark_before(self, cycles: int, applied: int | None = None) -> Mark:
        """The latest checkpoint from which the moment can be replayed."""
        limit = (cycles, self._forgotten + len(self._events) if applied is None else applied)
        best = self._marks[max(0, bisect_right(self._marks, limit, key=_order) - 1)]
        for mark in self._nearby:
            if best.cycles < mark.cycles and _order(mark) <= limit:
                best = mark
        return best

    def frame_started(self, machine: Machine, applied: int, *, replaying: bool) -> None:
        cycles = machine.cycles
        if cycles // CYCLES_PER_FRAME - self._marks[-1].cycles // CYCLES_PER_FRAME >= SPACING:
            self.keep(machine, applied)
        elif replaying and self.mark_before(cycles).cycles != cycles:
            # Whoever steps back once will do it again, and then has less than a frame to replay.
            self._nearby.append(Mark(cycles, applied, machine.checkpoint()))

    def keep(self, machine: Machine, applied: int) -> None:
        checkpoint = machine.checkpoint()
        mark = Mark(machine.cycles, applied, checkpoint)
        if self._marks and _order(mark) <= _order(self._marks[-1]):
            return
        self._marks.append(mark)
        self._mark_bytes += self._weigh(len(self._marks) - 1)
        if self._mark_bytes > self.checkpoint_budget or self._event_bytes > self.event_budget:
            self._economise()

    def _weigh(self, index: int) -> int:
        """Checkpoints share what did not change, so each is charged for what it adds to the one before."""
        mark = self._marks[index]
        before = _contents(self._marks[index - 1].checkpoint) if index else ()
        mark.size = _MARK_SIZE + _unshared(_contents(mark.checkpoint), before, set())
        return mark.size

    def _economise(self) -> None:
        """Frees a few percent at a time, so that play never pauses for long."""
        marks = self._marks
        if len(marks) < 3:
            return
        batch = max(1, len(marks) // 50)
        if self._event_bytes > self.event_budget:
            self._drop_oldest(batch)
            self._forget_events()
        elif marks[-1].cycles - marks[batch].cycles > FRAMES_PROMISED * CYCLES_PER_FRAME:
            self._drop_oldest(batch)
        else:
            self._thin(batch)

    def _drop_oldest(self, count: int) -> None:
        self._mark_bytes -= sum(mark.size for mark in self._marks[: count + 1])
        del self._marks[:count]
        self._mark_bytes += self._weigh(0)
        self._nearby.clear()

    def _forget_events(self) -> None:
        count = self._marks[0].applied - self._forgotten
        for event in self._events[:count]:
            self._event_bytes -= event.size
            if event.change.kind == "controls":
                self.first_input = (event.cycles // CYCLES_PER_FRAME, event.change.controls)
        del self._events[:count]
        self._forgotten += count
        self.earlier_input, self.forgot_input = [], True

    def _thin(self, count: int) -> None:
        """Removes the checkpoints that leave the smallest gaps for their age."""
        marks, now = self._marks, self._marks[-1].cycles

        def loss(index: int) -> float:
            gap = marks[index + 1].cycles - marks[index - 1].cycles
            return gap / sqrt(now - marks[index].cycles + 1)

        # Every other one is a candidate, so that no two neighbours go at once.
        candidates = range(1 + len(marks) % 2 if len(marks) > 3 else 1, len(marks) - 1, 2)
        for index in sorted(sorted(candidates, key=loss)[:count], reverse=True):
            self._mark_bytes -= marks[index].size + marks[index + 1].size
            del marks[index]
            self._mark_bytes += self._weigh(index)
