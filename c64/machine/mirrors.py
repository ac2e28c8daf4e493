"""Makes a change from outside count, where the compiled code holds a copy of that byte in a register."""

from collections.abc import Container, Mapping
from functools import cached_property

from c64.machine.board import Board
from c64.machine.cpu import INTERRUPT
from c64.program import Mirror


class Mirrors:
    def __init__(self, board: Board, mirrors: Mapping[int, Mirror]) -> None:
        self._board, self._mirrors = board, mirrors

    @cached_property
    def addresses(self) -> frozenset[int]:
        """Every byte that is mirrored anywhere."""
        copies = ((mirror.a, mirror.x, mirror.y, mirror.flags) for mirror in self._mirrors.values())
        return frozenset(address for each in copies for address in each if address is not None)

    def changed(self, before: Mapping[int, int]) -> None:
        """`before` has the old values of bytes that may have changed."""
        board = self._board
        changed = {address for address, old in before.items() if board.ram[address] != old}
        self._refresh(changed)
        if board.cpu.p & INTERRUPT:  # the registers of the interrupted code are out of reach until the RTI
            for address in changed & self.addresses:
                if board.edited.setdefault(address, before[address]) == board.ram[address]:
                    del board.edited[address]

    def interrupt_returned(self) -> None:
        self._refresh(self._board.edited)
        self._board.edited.clear()

    def _refresh(self, changed: Container[int]) -> None:
        cpu, ram = self._board.cpu, self._board.ram
        mirror = self._mirrors.get(cpu.pc)
        if mirror is not None:
            for register, address in (("a", mirror.a), ("x", mirror.x), ("y", mirror.y)):
                if address is not None and address in changed:
                    setattr(cpu, register, ram[address])
            if mirror.flags is not None and mirror.flags in changed:
                cpu.FlagsNZ(ram[mirror.flags])
