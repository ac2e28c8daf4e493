"""The 6526 CIA: two ports, two timers, a serial register, a time-of-day clock and an interrupt line.

`advance` works out what has happened since it was last called. It ticks only where the chip's pipelines
show, as in the few cycles after a write, and leaps over the rest.
"""

from typing import Any

from c64.machine.timer import START, TO_PORT, Timer
from c64.machine.timing import CLOCK_HZ, NEVER

_TIMER_A, _TIMER_B, _ALARM, _SERIAL = 1, 2, 4, 8
_SENDS = _CHAINED = 0x40  # in timer A's control register, and in B's
_UNDERFLOWS_PER_BYTE = 16
_TENTHS_PER_DAY = 864_000
_TICKS_BEFORE_LEAP, _TICKS_AFTER_LEAP = 2, 4

# Bits of `Cia.line`. A cycle after an enabled flag, the chip pulls the line; a cycle later the CPU knows.
_WILL_PULL, _PULLED, _JUST_PULLED, _JUST_KNOWN = 1, 2, 4, 8
_FLAG_TO_CPU = 2


def _to_bcd(number: int) -> int:
    return number // 10 * 16 + number % 10


def _from_bcd(value: int) -> int:
    return (value >> 4) * 10 + (value & 15)


def _time_registers(tenths: int) -> bytes:
    hours = tenths // 36_000
    seconds, minutes = _to_bcd(tenths // 10 % 60), _to_bcd(tenths // 600 % 60)
    return bytes((tenths % 10, seconds, minutes, _to_bcd(hours % 12 or 12) | (hours >= 12) << 7))


def _with_register(tenths: int, index: int, value: int) -> int:
    registers = bytearray(_time_registers(tenths))
    registers[index] = value
    hours = _from_bcd(registers[3] & 0x1F) % 12 + 12 * (registers[3] >> 7)
    seconds = (hours * 60 + _from_bcd(registers[2] & 0x7F)) * 60 + _from_bcd(registers[1] & 0x7F)
    return (seconds * 10 + (registers[0] & 15)) % _TENTHS_PER_DAY


class Cia:
    def __init__(self) -> None:
        self.clock = 0
        self.ports = bytearray(4)  # data A and B, direction A and B
        self.a, self.b = Timer(0x20), Timer(0x60)
        self.serial = 0
        self.unsent = 0  # underflows of timer A, until the byte being sent and one that waits have gone
        self.flags = self.mask = self.line = 0
        self.interrupting = False  # as the CPU knows it; stays on until the flags are read
        self.edge = False  # it has just come on: what an NMI reacts to
        self.cleared_at = -1  # when a read cleared an interrupt that the CPU had already noticed
        self.tenths, self.alarm = 36_000, 0
        self.time_runs = False
        self.held_time = -1  # reading the hours freezes what is read, until the tenths are
        self._calm_until = 0  # up to this clock, the timers only count down
        self._settled = False  # no write is on its way, and neither timer B nor a byte waits on timer A

    @property
    def timers_on_port(self) -> bool:
        return bool((self.a.control | self.b.control) & TO_PORT)

    @property
    def just_began(self) -> bool:
        """Whether the CPU has learnt of the interrupt in this very cycle."""
        return bool(self.line & _JUST_KNOWN)

    def advance(self, clock: int) -> None:
        if self.time_runs and clock > self.clock:
            tenths = self.tenths + clock * 10 // CLOCK_HZ - self.clock * 10 // CLOCK_HZ
            if (alarm := self._alarm_clock()) <= clock:
                self._run_timers(alarm)
                self.flags |= _ALARM
                self._calm_until = 0
            self.tenths = tenths % _TENTHS_PER_DAY
        self._run_timers(clock)

    def _run_timers(self, clock: int) -> None:
        a, b, cycles = self.a, self.b, clock - self.clock
        if cycles <= 0:
            return
        self.clock = clock
        if clock <= self._calm_until:
            if a.counts_cycles:
                a.counter -= cycles
            if b.counts_cycles:
                b.counter -= cycles
            return
        if self._settled:
            self._run_settled(cycles)
        else:
            if (leap := cycles - _TICKS_BEFORE_LEAP - _TICKS_AFTER_LEAP) > 0:
                self._tick(_TICKS_BEFORE_LEAP)
                self._leap(leap)
                cycles = _TICKS_AFTER_LEAP
            self._tick(cycles)
            self._settled = a.is_settled() and b.is_settled() and not self.unsent
        if (calm := a.calm_cycles()) and not self._signal_on_its_way():
            self._calm_until = clock + min(calm, b.calm_cycles())

    def _run_settled(self, cycles: int) -> None:
        """The usual case, which needs no ticks."""
        flagged = NEVER  # the cycle in which an enabled flag is first found
        if self.mask and not self.line & (_WILL_PULL | _PULLED):
            flagged = 1 if self.flags & self.mask else self._cycles_to_flag()
        self._leap(cycles)
        if self.line:
            self._move_line(cycles)
        if flagged <= cycles:
            self.line = _WILL_PULL
            self._move_line(cycles - flagged)

    def _tick(self, cycles: int) -> None:
        a, b = self.a, self.b
        for _ in range(cycles):
            if self.line:
                self._move_line(1)
            if underflows := a.tick():
                self._a_underflowed(1)
            if b.tick(underflows and bool(b.control & _CHAINED)):
                self.flags |= _TIMER_B
            if self.flags & self.mask and not self.line & _PULLED:
                self.line = _WILL_PULL

    def _move_line(self, cycles: int) -> None:
        if cycles and self.line == _WILL_PULL:
            self.line, cycles = _PULLED | _JUST_PULLED, cycles - 1
        if cycles and self.line & _JUST_PULLED:
            self.line, cycles = self.line ^ (_JUST_PULLED | _JUST_KNOWN), cycles - 1
            self.edge, self.interrupting = True, bool(self.line & _PULLED)
        if cycles:
            self.line &= ~_JUST_KNOWN

    def _leap(self, cycles: int) -> None:
        """Leaves the line alone, and lets timer B count early. A few ticks afterwards put both right."""
        if underflows := self.a.count_cycles(cycles):
            self._a_underflowed(underflows)
        b = self.b
        if b.control & _CHAINED and b.control & START:
            underflows = b.count_pulses(underflows)
        else:
            underflows = b.count_cycles(cycles)
        if underflows:
            self.flags |= _TIMER_B

    def _a_underflowed(self, count: int) -> None:
        self.flags |= _TIMER_A
        if self.unsent:
            if count >= self._underflows_to_byte():
                self.flags |= _SERIAL
            self.unsent = max(0, self.unsent - count)

    def _underflows_to_byte(self) -> int:
        return (self.unsent - 1) % _UNDERFLOWS_PER_BYTE + 1

    def _signal_on_its_way(self) -> bool:
        return self.line != _PULLED and bool(self.line or self.flags & self.mask)

    def _alarm_clock(self) -> int:
        tenths_to_go = (self.alarm - self.tenths - 1) % _TENTHS_PER_DAY + 1
        return -(-(self.clock * 10 // CLOCK_HZ + tenths_to_go) * CLOCK_HZ // 10)

    def _cycles_to_flag(self) -> int:
        """Until a timer sets an enabled flag. It is exact if the chip is settled, and never too many."""
        wait, a, b = NEVER, self.a, self.b
        if self.mask & _TIMER_A:
            wait = a.cycles_to_underflow()
        elif self.mask & _SERIAL and self.unsent:
            wait = a.cycles_to_underflow(self._underflows_to_byte())
        if not self.mask & _TIMER_B:
            return wait
        if b.control & _CHAINED and b.control & START:
            pulses = b.pulses_to_underflow()
            return min(wait, a.cycles_to_underflow(pulses) + 1 if pulses else 1)
        return min(wait, b.cycles_to_underflow())

    def next_signal(self) -> int:
        """A clock no later than that at which the CPU next learns of an interrupt."""
        if self._signal_on_its_way():
            return self.clock + 1
        clock = self.clock + self._cycles_to_flag()
        if self.mask & _ALARM and self.time_runs:
            clock = min(clock, self._alarm_clock())
        return clock + _FLAG_TO_CPU

    def output(self, port: int) -> int:
        """The levels that the chip puts on a port. Its inputs are pulled high."""
        levels = self.ports[port] | self.ports[port + 2] ^ 0xFF
        if port and self.timers_on_port:
            for timer, bit in ((self.a, 0x40), (self.b, 0x80)):
                if timer.control & TO_PORT:
                    levels = levels | bit if timer.output else levels & ~bit
        return levels

    def peek(self, register: int) -> int:
        if register < 4:
            return self.output(register) if register < 2 else self.ports[register]
        if register < 8:
            counter = (self.a if register < 6 else self.b).counter
            return counter >> 8 if register & 1 else counter & 0xFF
        if register < 12:
            return _time_registers(self.tenths if self.held_time < 0 else self.held_time)[register - 8]
        if register == 13:
            return self.flags | 0x80 if self.line & _PULLED else self.flags
        return self.serial if register == 12 else (self.a if register == 14 else self.b).control

    def written(self, register: int) -> int:
        """What was last written to a register, as far as the chip keeps that."""
        if register < 4:
            return self.ports[register]
        if register < 8:
            return (self.a if register < 6 else self.b).latch >> 8 * (register & 1) & 0xFF
        return self.mask if register == 13 else self.peek(register)

    def read(self, register: int) -> int:
        value = self.peek(register)
        if register == 13:
            if self.interrupting:
                self.cleared_at = self.clock
            self.flags, self.line, self.interrupting = 0, self.line & _JUST_PULLED, False
        elif register == 8:
            self.held_time = -1
        elif register == 11 and self.held_time < 0:
            self.held_time = self.tenths
        return value

    def write(self, register: int, value: int) -> None:
        if register < 4:
            self.ports[register] = value
            return
        self._calm_until, self._settled = 0, False
        if register < 8:
            (self.a if register < 6 else self.b).write_latch(register & 1, value)
        elif register < 12:
            self._write_time(register - 8, value)
        elif register == 12:
            self.serial = value
            if self.a.control & _SENDS and self.unsent <= _UNDERFLOWS_PER_BYTE:
                self.unsent += _UNDERFLOWS_PER_BYTE
        elif register == 13:
            self.mask = self.mask | value & 0x1F if value & 0x80 else self.mask & ~value
        elif register == 14:
            self.a.write_control(value)
            self.unsent = self.unsent if value & _SENDS else 0
        else:
            self.b.write_control(value)

    def _write_time(self, index: int, value: int) -> None:
        was_due = self.tenths == self.alarm
        if self.b.control & 0x80:
            self.alarm = _with_register(self.alarm, index, value)
        else:
            self.tenths = _with_register(self.tenths, index, value)
            if index in (0, 3):  # setting the hours stops the clock, and setting the tenths starts it
                self.time_runs = index == 0
        if self.tenths == self.alarm and not was_due:
            self.flags |= _ALARM

    def save(self) -> tuple[Any, ...]:
        interrupts = (self.flags, self.mask, self.line, self.interrupting, self.edge)
        time = (self.tenths, self.alarm, self.time_runs, self.held_time)
        timers = (self.a.save(), self.b.save())
        return self.clock, bytes(self.ports), (self.serial, self.unsent), timers, interrupts, time

    def load(self, state: tuple[Any, ...]) -> None:
        self.clock, self.ports[:], (self.serial, self.unsent), timers, interrupts, time = state
        for timer, values in zip((self.a, self.b), timers, strict=True):
            timer.load(values)
        self.flags, self.mask, self.line, self.interrupting, self.edge = interrupts
        self.tenths, self.alarm, self.time_runs, self.held_time = time
        self._calm_until, self._settled, self.cleared_at = 0, False, -1


def from_format_1(state: tuple[Any, ...]) -> tuple[Any, ...]:
    """The first snapshots have no pipelines. Empty ones cost a running timer two cycles."""
    clock, ports, serial, timers, (flags, mask, interrupting, edge), time = state
    timers = tuple((counter, latch, control, 0, False) for counter, latch, control, _ in timers)
    return clock, ports, (serial, 0), timers, (flags, mask, _PULLED * interrupting, interrupting, edge), time
