"""The VIC as the CPU meets it: registers, interrupts, and the cycles that it takes.

The chip is lazy. Everything that it displays is guarded in memory, so it has to catch up with the beam only
when some of that is about to change; and catching up early never alters the outcome. Times are CPU time.
"""

from typing import Any

from c64.machine.memory import GUARD_GRAPHICS, GUARD_MATRIX, GUARD_SPRITE, Memory
from c64.machine.timing import (
    BAD_LINE_CYCLES,
    CYCLES_PER_FRAME,
    CYCLES_PER_LINE,
    LINES_PER_FRAME,
    NEVER,
    timetable,
)
from c64.machine.vic import registers as reg
from c64.machine.vic.background import FIRST_BAD_LINE, LAST_BAD_LINE, Background
from c64.machine.vic.collisions import background_hits, sprite_hits
from c64.machine.vic.frame import Frame
from c64.machine.vic.sprites import STOLEN_BY_SPRITES, Sprites

_DRAW_CYCLE = 16  # a line is drawn whole from the state at this cycle, where the window's left edge is
_RASTER_IRQ, _BACKGROUND_IRQ, _SPRITE_IRQ = 1, 2, 4
_COLLISION_IRQS = _BACKGROUND_IRQ | _SPRITE_IRQ
_ALL_SPRITES = 0xFF
_READ_ONLY = frozenset({reg.LIGHT_PEN, reg.LIGHT_PEN + 1, reg.SPRITE_HITS, reg.BACKGROUND_HITS})
_FRAMES_BETWEEN_SWEEPS = 16  # of guards on memory that is no longer displayed


# By vertical scroll: a number with a byte for each line, lowest first, that holds what a bad line takes.
_STOLEN_BY_BAD_LINES = [
    sum(BAD_LINE_CYCLES << 8 * line for line in range(FIRST_BAD_LINE + scroll, LAST_BAD_LINE + 1, 8))
    for scroll in range(8)
]


class Vic:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.registers = reg.Registers()
        self.values = self.registers.values
        self.background = Background(self.registers, memory)
        self.sprites = Sprites(self.registers, memory)
        self.frame = 0
        self.line = self.cycle = 0
        self.bad_lines_on = False
        self.frame_start = 0
        self.timetable = timetable(bytes(LINES_PER_FRAME))
        self.frame_end = CYCLES_PER_FRAME
        self.next_fetch = 0  # until this time, the screen and its colours can change unannounced
        self.unseen_graphics = (0, 0, 0)  # the same for a range of charset or bitmap: start, end and time
        self.last_frame = Frame()
        self._painted = b""
        self._checked_strips = 0
        self._guarded: set[tuple[int, int, int]] = set()  # start, size and guard bit
        self._shown_lately: set[tuple[int, int, int]] = set()

    # The beam

    def advance(self, time: int) -> None:
        while time >= self.frame_end:
            self._finish_frame()
        line, self.cycle = self.timetable.beam(time - self.frame_start)
        if line != self.line:
            if self.line < self._raster_compare() <= line:
                self.values[reg.INTERRUPT_FLAGS] |= _RASTER_IRQ
            self.line = line

    def clock(self, time: int) -> int:
        self.advance(time)
        return self.frame * CYCLES_PER_FRAME + self.line * CYCLES_PER_LINE + self.cycle

    def time_at(self, clock: int) -> int:
        """When the clock reaches that value, or NEVER if not in this frame."""
        position = clock - self.frame * CYCLES_PER_FRAME
        if position >= CYCLES_PER_FRAME:
            return NEVER
        return self.frame_start + self.timetable.time(*divmod(max(position, 0), CYCLES_PER_LINE))

    def _lines_drawn(self) -> int:
        return self.line + (self.cycle >= _DRAW_CYCLE)

    def _raster_compare(self) -> int:
        return self.values[reg.RASTER] | (self.values[reg.CONTROL_1] & 0x80) << 1

    def _finish_frame(self) -> None:
        compare = self._raster_compare()
        if self.line < compare < LINES_PER_FRAME or compare == 0:
            self.values[reg.INTERRUPT_FLAGS] |= _RASTER_IRQ
        self._record(LINES_PER_FRAME)
        frame = Frame(self._painted, self.background.finish_frame(), self.sprites.finish_frame())
        if frame.bands == self.last_frame.bands:  # checkpoints then share them
            frame = frame._replace(bands=self.last_frame.bands)
        if frame != self.last_frame:
            self.last_frame = frame
        self._painted, self._checked_strips = b"", 0
        self.frame += 1
        self.frame_start = self.frame_end
        self.line = self.cycle = 0
        self.bad_lines_on = bool(self.values[reg.CONTROL_1] & reg.DISPLAY_ON)
        self._plan_stalls(0)
        if self.frame % _FRAMES_BETWEEN_SWEEPS == 0:
            self._sweep_guards()

    def _plan_stalls(self, first: int) -> None:
        stolen = self.sprites.shown_by_line().translate(STOLEN_BY_SPRITES)
        if self.bad_lines_on:
            both = int.from_bytes(stolen, "little") + _STOLEN_BY_BAD_LINES[self.values[reg.CONTROL_1] & 7]
            stolen = both.to_bytes(LINES_PER_FRAME, "little")
        self.timetable = timetable(self.timetable.stolen[:first] + stolen[first:])
        self.frame_end = self.frame_start + self.timetable.starts[LINES_PER_FRAME]
        self.next_fetch, self.unseen_graphics = 0, (0, 0, 0)

    # Interrupts

    def interrupting(self) -> bool:
        if self.values[reg.INTERRUPT_MASK] & _COLLISION_IRQS:
            self._record(self._lines_drawn())
        return bool(self.values[reg.INTERRUPT_FLAGS] & self.values[reg.INTERRUPT_MASK])

    def can_interrupt(self) -> bool:
        mask = self.values[reg.INTERRUPT_MASK]
        by_raster = mask & _RASTER_IRQ and self._raster_compare() < LINES_PER_FRAME
        return self.interrupting() or bool(by_raster or (mask & _COLLISION_IRQS and any(self.sprites.runs)))

    def next_signal(self) -> int:
        """The earliest time in this frame at which an enabled source could fire."""
        time, mask = NEVER, self.values[reg.INTERRUPT_MASK]
        if mask & _RASTER_IRQ and self.line < (compare := self._raster_compare()) < LINES_PER_FRAME:
            time = self.frame_start + self.timetable.starts[compare]
        if mask & _COLLISION_IRQS:
            line = self.sprites.next_line_shown(self._lines_drawn())
            time = min(time, self.frame_start + self.timetable.time(line, _DRAW_CYCLE))
        return time

    # Catching up

    def _record(self, end: int) -> None:
        """Records every line above `end`, and finds the collisions on them."""
        self.background.close(end)
        self.sprites.close(_ALL_SPRITES, end)
        strips = self.sprites.strips[self._checked_strips :]
        if strips:
            self._checked_strips += len(strips)
            values = self.values
            self._collide(reg.SPRITE_HITS, _SPRITE_IRQ, sprite_hits(strips, values[reg.SPRITE_HITS]))
            hits = background_hits(strips, self.background.bands, values[reg.BACKGROUND_HITS])
            self._collide(reg.BACKGROUND_HITS, _BACKGROUND_IRQ, hits)

    def _collide(self, register: int, interrupt: int, hits: int) -> None:
        if hits and not self.values[register]:
            self.values[reg.INTERRUPT_FLAGS] |= interrupt
        self.values[register] = hits

    def _find_collisions(self) -> None:
        if any(self.sprites.runs) or len(self.sprites.strips) > self._checked_strips:
            self._record(self._lines_drawn())

    def before_screen_store(self, time: int) -> None:
        self.advance(time)
        self.background.scan(self._lines_drawn())
        self.next_fetch = self.frame_start + self.timetable.time(self.background.next_bad_line(), _DRAW_CYCLE)

    def store(self, address: int, value: int, guard: int, time: int) -> None:
        """Changes a byte of RAM that may be on display."""
        self.advance(time)
        end = self._lines_drawn()
        if guard & GUARD_GRAPHICS:
            self.background.close(end)
            start, stop, line = self.background.next_use(address)
            self.unseen_graphics = (start, stop, self.frame_start + self.timetable.time(line, _DRAW_CYCLE))
        elif guard & GUARD_MATRIX:
            self.background.scan(end)
        if guard & GUARD_SPRITE:
            pointer = address - self.registers.pointers_address
            self.sprites.close(_ALL_SPRITES, end)
            self.memory.ram[address] = value
            if 0 <= pointer < 8:
                self._guard_shapes()
        else:
            self.memory.ram[address] = value

    def select_bank(self, bank: int) -> None:
        if bank != self.registers.bank:
            self._record(self._lines_drawn())
            self.registers.bank = bank
            self.guard_display()

    def guard_display(self) -> None:
        registers, self.unseen_graphics = self.registers, (0, 0, 0)
        self._guard(registers.screen_address, 1000, GUARD_MATRIX)
        self._guard(registers.pointers_address, 8, GUARD_SPRITE)
        self._guard(registers.idle_address, 1, GUARD_GRAPHICS)
        if self.values[reg.CONTROL_1] & reg.BITMAP:
            self._guard(registers.bitmap_address, 0x1000, GUARD_GRAPHICS)
            self._guard(registers.bitmap_address + 0x1000, 0x1000, GUARD_GRAPHICS)
        else:
            self._guard(registers.charset_address, 0x800, GUARD_GRAPHICS)
        self._guard_shapes()

    def _guard_shapes(self) -> None:
        for number, runs in enumerate(self.sprites.runs):
            if runs or self.values[reg.SPRITES_ENABLED] >> number & 1:
                self._guard(self.sprites.shape_address(number), 63, GUARD_SPRITE)

    def _guard(self, start: int, size: int, bit: int) -> None:
        region = (start, size, bit)
        if region not in self._shown_lately and start & 0x7000 != 0x1000:
            self._shown_lately.add(region)
            if region not in self._guarded:
                self._guarded.add(region)
                self.memory.set_guard(start, start + size, bit)

    def _sweep_guards(self) -> None:
        """A guard too many only costs time, so they are taken off late."""
        for start, size, bit in self._guarded - self._shown_lately:
            self.memory.clear_guard(start, start + size, bit)
            for other, other_size, other_bit in self._shown_lately:
                if other_bit == bit and other < start + size and start < other + other_size:
                    self.memory.set_guard(other, other + other_size, bit)
        self._guarded, self._shown_lately = self._shown_lately, set()
        self.guard_display()

    # Registers. Advance the chip before reading.

    def peek(self, register: int) -> int:
        if register == reg.RASTER:
            return self.line & 0xFF
        if register == reg.CONTROL_1:
            return self.values[register] & 0x7F | (self.line & 0x100) >> 1
        if register in (reg.INTERRUPT_FLAGS, reg.SPRITE_HITS, reg.BACKGROUND_HITS):
            self._find_collisions()
            if register == reg.INTERRUPT_FLAGS and self.interrupting():
                return self.values[register] | 0xF0
        return self.values[register] | reg.UNUSED_BITS[register]

    def read(self, register: int) -> int:
        value = self.peek(register)
        if register in (reg.SPRITE_HITS, reg.BACKGROUND_HITS):
            self.values[register] = 0
        return value

    def write(self, register: int, value: int, time: int) -> bool:
        """Returns whether the write may have moved an interrupt or a stall."""
        values = self.values
        value &= ~reg.UNUSED_BITS[register]
        if register == reg.INTERRUPT_FLAGS:
            self.advance(time)
            if value & _COLLISION_IRQS:
                self._find_collisions()
            values[register] &= ~value
            return False
        changed = values[register] ^ value
        if not changed or register in _READ_ONLY:
            return False
        self.advance(time)
        if reg.BORDER <= register < reg.SHARED_COLOURS:
            self.background.scan(self._lines_drawn())
            values[register] = value
            return False
        if register in (reg.CONTROL_1, reg.RASTER):
            self._write_raster_control(register, value)
            return True
        if register in (reg.SPRITES_ENABLED, reg.EXPAND_Y) or (register < reg.X_HIGH_BITS and register & 1):
            return self._write_sprite_lines(register, value, changed if register > 15 else 1 << register // 2)
        self._before_change_of_look(register, changed)
        values[register] = value
        if register == reg.MEMORY_POINTERS:
            self.guard_display()
        return register == reg.INTERRUPT_MASK

    def _before_change_of_look(self, register: int, changed: int) -> None:
        end = self._lines_drawn()
        if register < reg.X_HIGH_BITS:
            self.sprites.close(1 << register // 2, end)
        elif register >= reg.SPRITE_COLOURS:
            self.sprites.close(1 << register - reg.SPRITE_COLOURS, end)
        elif register >= reg.SHARED_COLOURS:
            self.sprites.close(_ALL_SPRITES, end)
        elif register in (reg.CONTROL_2, reg.MEMORY_POINTERS):
            self._record(end)
        elif register != reg.INTERRUPT_MASK:
            self.sprites.close(changed, end)

    def _write_sprite_lines(self, register: int, value: int, sprites: int) -> bool:
        self.values[register] = value
        self.sprites.plan(sprites, self.line + 1)
        if register == reg.SPRITES_ENABLED:
            self._guard_shapes()
        before = self.timetable
        self._plan_stalls(self.line + 1)
        return self.timetable is not before or bool(self.values[reg.INTERRUPT_MASK] & _COLLISION_IRQS)

    def _write_raster_control(self, register: int, value: int) -> None:
        compare = self._raster_compare()
        changes_picture = register == reg.CONTROL_1 and (self.values[register] ^ value) & 0x7F
        if changes_picture:
            self.background.close(self._lines_drawn())
        self.values[register] = value
        if compare != self._raster_compare() == self.line:
            self.values[reg.INTERRUPT_FLAGS] |= _RASTER_IRQ
        if changes_picture:
            if self._lines_drawn() <= FIRST_BAD_LINE:
                self.bad_lines_on = bool(value & reg.DISPLAY_ON)
            self._plan_stalls(self.line + 1)
            self.guard_display()

    # State

    def frame_so_far(self) -> Frame:
        self._record(self._lines_drawn())
        return Frame(self._painted, tuple(self.background.bands), tuple(self.sprites.strips))

    def save(self) -> tuple[Any, ...]:
        """All but the pictures, which are `last_frame` and `frame_so_far`."""
        self._record(self._lines_drawn())
        beam = (self.frame, self.line, self.cycle, self.frame_start, self.bad_lines_on, self.timetable.stolen)
        sprites = self.sprites.save(self._lines_drawn())
        return bytes(self.values), self.registers.bank, beam, self.background.save(), sprites

    def load(self, state: tuple[Any, ...], last_frame: Frame, so_far: Frame) -> None:
        self.values[:], self.registers.bank, beam, background, sprites = state
        self.frame, self.line, self.cycle, self.frame_start, self.bad_lines_on, stolen = beam
        self.timetable = timetable(stolen)
        self.frame_end = self.frame_start + self.timetable.starts[LINES_PER_FRAME]
        self.next_fetch = 0
        self.background.load(background, so_far.bands)
        self.sprites.load(sprites, so_far.strips)
        self.last_frame, self._painted, self._checked_strips = last_frame, so_far.painted, len(so_far.strips)
        self.guard_display()
