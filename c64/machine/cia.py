"""The 6526 CIA: two ports, two timers, a time-of-day clock and an interrupt line.

Nothing ticks. `advance` works out what has happened since it was last called.
"""

from typing import Any

from c64.machine.timing import CLOCK_HZ, NEVER

_START, _ONE_SHOT, _FORCE_LOAD = 0x01, 0x08, 0x10
_TIMER_A, _TIMER_B, _ALARM = 1, 2, 4
_TENTHS_PER_DAY = 864_000


class Timer:
    def __init__(self) -> None:
        self.counter = self.latch = 0xFFFF
        self.control = 0
        self.delay = 0  # cycles until a start or a load has passed through the chip's pipeline

    def count_cycles(self, cycles: int) -> int:
        """Returns the number of underflows. The timer reloads as it reaches 0, and that takes a cycle."""
        if not self.control & _START:
            return 0
        beyond = cycles - self.cycles_to_underflow()
        if beyond < 0:
            waited = min(cycles, self.delay)
            self.delay -= waited
            self.counter -= cycles - waited
            return 0
        if self.control & _ONE_SHOT:
            return self._finish_shot()
        underflows, rest = divmod(beyond, self._period())
        self.counter, self.delay = (self.latch - rest + 1, 0) if rest else (self.latch, 1)
        return underflows + 1

    def count_pulses(self, pulses: int) -> int:
        """The same for timer B counting A's underflows. Here it stays at 0 until the next one."""
        if not self.control & _START:
            return 0
        if pulses <= self.counter:
            self.counter -= pulses
            return 0
        if self.control & _ONE_SHOT:
            return self._finish_shot()
        underflows, rest = divmod(pulses - self.counter - 1, self.latch + 1)
        self.counter = self.latch - rest
        return underflows + 1

    def _finish_shot(self) -> int:
        self.control &= ~_START
        self.counter, self.delay = self.latch, 0
        return 1

    def _period(self) -> int:
        return max(self.latch, 1) + 1

    def cycles_to_underflow(self, number: int = 1) -> int:
        if not self.control & _START or (number > 1 and self.control & _ONE_SHOT):
            return NEVER
        return self.delay + max(self.counter, 1) + (number - 1) * self._period()

    def write_latch(self, high: int, value: int) -> None:
        self.latch = self.latch & 0xFF | value << 8 if high else self.latch & 0xFF00 | value
        if high and not self.control & _START:
            self.counter = self.latch

    def write_control(self, value: int, counts_cycles: bool) -> None:
        if value & _FORCE_LOAD:
            self.counter = self.latch
        if not counts_cycles or not value & _START:
            self.delay = 0
        elif value & _FORCE_LOAD:
            self.delay = 3
        elif not self.control & _START:
            self.delay = 2
        self.control = value & ~_FORCE_LOAD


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
        self.a, self.b = Timer(), Timer()
        self.serial = 0
        self.flags = self.mask = 0
        self.interrupting = False  # stays on until the flags are read
        self.edge = False  # it has just come on: what an NMI reacts to
        self.tenths, self.alarm = 36_000, 0
        self.time_runs = False
        self.held_time = -1  # reading the hours freezes what is read, until the tenths are

    def advance(self, clock: int) -> None:
        elapsed = clock - self.clock
        if elapsed <= 0:
            return
        a, b = self.a, self.b
        underflows = 0 if a.control & 0x20 else a.count_cycles(elapsed)
        if underflows:
            self._signal(_TIMER_A)
        if (
            b.count_pulses(underflows)
            if b.control & 0x40
            else not b.control & 0x20 and b.count_cycles(elapsed)
        ):
            self._signal(_TIMER_B)
        if self.time_runs:
            ticks = clock * 10 // CLOCK_HZ - self.clock * 10 // CLOCK_HZ
            if ticks >= self._ticks_to_alarm():
                self._signal(_ALARM)
            self.tenths = (self.tenths + ticks) % _TENTHS_PER_DAY
        self.clock = clock

    def _ticks_to_alarm(self) -> int:
        return (self.alarm - self.tenths - 1) % _TENTHS_PER_DAY + 1

    def _signal(self, flags: int) -> None:
        self.flags |= flags
        if self.flags & self.mask and not self.interrupting:
            self.interrupting = self.edge = True

    def next_signal(self) -> int:
        """The clock at which an enabled source next fires."""
        wait, a, b = NEVER, self.a, self.b
        if self.mask & _TIMER_A and not a.control & 0x20:
            wait = a.cycles_to_underflow()
        if self.mask & _TIMER_B and b.control & _START:
            if not b.control & 0x60:
                wait = min(wait, b.cycles_to_underflow())
            elif b.control & 0x40 and not a.control & 0x20:
                wait = min(wait, a.cycles_to_underflow(b.counter + 1))
        if self.mask & _ALARM and self.time_runs:
            tick = self.clock * 10 // CLOCK_HZ + self._ticks_to_alarm()
            wait = min(wait, -(-tick * CLOCK_HZ // 10) - self.clock)
        return self.clock + wait

    def output(self, port: int) -> int:
        """The levels that the chip puts on a port. Its inputs are pulled high."""
        return self.ports[port] | self.ports[port + 2] ^ 0xFF

    def peek(self, register: int) -> int:
        if register < 4:
            return self.output(register) if register < 2 else self.ports[register]
        if register < 8:
            counter = (self.a if register < 6 else self.b).counter
            return counter >> 8 if register & 1 else counter & 0xFF
        if register < 12:
            return _time_registers(self.tenths if self.held_time < 0 else self.held_time)[register - 8]
        return (self.serial, self.flags | self.interrupting << 7, self.a.control, self.b.control)[
            register - 12
        ]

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
            self.flags, self.interrupting = 0, False
        elif register == 8:
            self.held_time = -1
        elif register == 11 and self.held_time < 0:
            self.held_time = self.tenths
        return value

    def write(self, register: int, value: int) -> None:
        if register < 4:
            self.ports[register] = value
        elif register < 8:
            (self.a if register < 6 else self.b).write_latch(register & 1, value)
        elif register < 12:
            self._write_time(register - 8, value)
        elif register == 12:
            self.serial = value
        elif register == 13:
            self.mask = self.mask | value & 0x1F if value & 0x80 else self.mask & ~value
            self._signal(0)
        elif register == 14:
            self.a.write_control(value, counts_cycles=not value & 0x20)
        else:
            self.b.write_control(value, counts_cycles=not value & 0x60)

    def _write_time(self, index: int, value: int) -> None:
        was_due = self.tenths == self.alarm
        if self.b.control & 0x80:
            self.alarm = _with_register(self.alarm, index, value)
        else:
            self.tenths = _with_register(self.tenths, index, value)
            if index in (0, 3):  # setting the hours stops the clock, and setting the tenths starts it
                self.time_runs = index == 0
        if self.tenths == self.alarm and not was_due:
            self._signal(_ALARM)

    def save(self) -> tuple[Any, ...]:
        timers = tuple((timer.counter, timer.latch, timer.control, timer.delay) for timer in (self.a, self.b))
        interrupts = (self.flags, self.mask, self.interrupting, self.edge)
        time = (self.tenths, self.alarm, self.time_runs, self.held_time)
        return self.clock, bytes(self.ports), self.serial, timers, interrupts, time

    def load(self, state: tuple[Any, ...]) -> None:
        self.clock, self.ports[:], self.serial, timers, interrupts, time = state
        for timer, values in zip((self.a, self.b), timers, strict=True):
            timer.counter, timer.latch, timer.control, timer.delay = values
        self.flags, self.mask, self.interrupting, self.edge = interrupts
        self.tenths, self.alarm, self.time_runs, self.held_time = time
