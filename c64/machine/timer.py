"""One of a CIA's two timers. Commands reach its counter through a pipeline, a cycle or two late."""

from c64.machine.timing import NEVER

START, TO_PORT, TOGGLES, ONE_SHOT, FORCE_LOAD = 0x01, 0x02, 0x04, 0x08, 0x10

# Bits of `Timer.pipeline`. A count first tests for zero, and a cycle later decrements.
_WILL_TEST, _WILL_DECREMENT = 0x01, 0x02
_LOAD_ASKED, _WILL_LOAD, _LOADED = 0x04, 0x10, 0x20
_WAS_ONE_SHOT, _UNDERFLOWED = ONE_SHOT, 0x40
_COUNTING = _WILL_TEST | _WILL_DECREMENT


class Timer:
    """`tick` defines it. The other ways of counting leap to where ticking would lead."""

    def __init__(self, source_bits: int) -> None:
        self._mode_bits = START | source_bits  # with none of the source bits set, it counts cycles
        self.counter = self.latch = 0xFFFF
        self.control = self.pipeline = 0
        self.toggle = False

    @property
    def counts_cycles(self) -> bool:
        return self.control & self._mode_bits == START

    @property
    def output(self) -> bool:
        return self.toggle if self.control & TOGGLES else bool(self.pipeline & _UNDERFLOWED)

    def tick(self, pulse: bool = False) -> bool:
        """One cycle, in which timer A may have sent a pulse. Returns whether this timer underflows."""
        before, after = self.pipeline, self.control & ONE_SHOT
        if before & _WILL_DECREMENT:
            self.counter -= 1
        underflows = bool(before & _WILL_TEST) and not self.counter
        if underflows:
            self.toggle = not self.toggle
            after |= _UNDERFLOWED
            if (before | after) & _WAS_ONE_SHOT:
                self.control &= ~START
        if underflows or before & _WILL_LOAD:
            self.counter = self.latch
            after |= _LOADED
        elif before & _WILL_TEST:
            after |= _WILL_DECREMENT
        if self.control & self._mode_bits == START or (pulse and self.control & START):
            after |= _WILL_TEST
        self.pipeline = after | _WILL_LOAD if before & _LOAD_ASKED else after
        return underflows

    def is_settled(self) -> bool:
        """Whether it counts cycles or stands still, with no command on its way."""
        pipeline, steady = self.pipeline & ~(_LOADED | _UNDERFLOWED), self.control & ONE_SHOT
        if self.counts_cycles:
            return pipeline | _WILL_DECREMENT == steady | _COUNTING
        return pipeline == steady and not self.control & START

    def calm_cycles(self) -> int:
        """For how long a tick would do no more than count down."""
        steady = self.control & ONE_SHOT
        if self.counts_cycles:
            return self.counter - 1 if self.pipeline == steady | _COUNTING else 0
        return NEVER if self.pipeline == steady else 0

    def count_cycles(self, cycles: int) -> int:
        """Returns the number of underflows. No command may be on its way."""
        self.pipeline &= ~(_LOADED | _UNDERFLOWED)
        if not self.counts_cycles:
            return 0
        beyond = cycles - self.counter - (not self.pipeline & _WILL_DECREMENT)
        if beyond < 0:
            self.counter = -beyond
            self.pipeline |= _WILL_DECREMENT
            return 0
        underflows, rest = (0, beyond) if self.control & ONE_SHOT else divmod(beyond, self.latch + 1)
        underflows = self._reload(underflows + 1)
        if not rest:
            self.pipeline |= _LOADED | _UNDERFLOWED
        elif self.control & START:
            self.counter -= rest - 1
            self.pipeline |= _WILL_DECREMENT
        return underflows

    def count_pulses(self, pulses: int) -> int:
        """The same for timer B counting A's underflows, which here take effect at once."""
        if not self.control & START:
            return 0
        beyond = pulses - self.pulses_to_underflow()
        self.pipeline &= ~_COUNTING
        if beyond < 0:
            self.counter = -beyond - 1
            return 0
        underflows, rest = divmod(beyond, self.latch + 1)
        underflows = self._reload(underflows + 1)
        self.counter -= rest if self.control & START else 0
        return underflows

    def _reload(self, underflows: int) -> int:
        self.counter = self.latch
        self.pipeline &= ~_WILL_DECREMENT
        if self.control & ONE_SHOT:
            self.control &= ~START
            self.pipeline &= ~_WILL_TEST
            underflows = 1
        self.toggle ^= bool(underflows & 1)
        return underflows

    def cycles_to_underflow(self, number: int = 1) -> int:
        """Exact, but too few while a command is on its way."""
        pipeline = self.pipeline
        if not self.counts_cycles:
            return 1 if pipeline & _WILL_TEST else NEVER
        if pipeline & (_LOAD_ASKED | _WILL_LOAD) or not pipeline & _WILL_TEST:
            return 1
        if number > 1 and self.control & ONE_SHOT:
            return NEVER
        first = self.counter if pipeline & _WILL_DECREMENT else self.counter + 1
        return first + (number - 1) * (self.latch + 1)

    def pulses_to_underflow(self) -> int:
        """Those that have yet to be sent; too few while a load is on its way."""
        if self.pipeline & (_LOAD_ASKED | _WILL_LOAD):
            return 0
        return self.counter + 1 - (self.pipeline & _COUNTING).bit_count()

    def write_latch(self, high: int, value: int) -> None:
        self.latch = self.latch & 0xFF | value << 8 if high else self.latch & 0xFF00 | value
        if self.pipeline & _LOADED:
            self.counter = self.latch
        if high and not self.control & START:
            self.pipeline |= _LOAD_ASKED

    def write_control(self, value: int) -> None:
        if value & FORCE_LOAD:
            self.pipeline |= _LOAD_ASKED
        if value & ~self.control & START:
            self.toggle = True
        self.control = value & ~FORCE_LOAD

    def save(self) -> tuple[int, ...]:
        return self.counter, self.latch, self.control, self.pipeline, self.toggle

    def load(self, state: tuple[int, ...]) -> None:
        self.counter, self.latch, self.control, self.pipeline, toggle = state
        self.toggle = bool(toggle)
