"""Each opcode's name, addressing mode, size and cycles."""

from typing import NamedTuple

from c64.machine.cpu import Cpu

JSR, RTI, JMP, RTS = 0x20, 0x40, 0x4C, 0x60

_OPERAND_SIZES = {"imp": 0, "acc": 0, "abs": 2, "abx": 2, "aby": 2, "ind": 2}


class Opcode(NamedTuple):
    mnemonic: str
    mode: str  # as py65 names them
    size: int
    cycles: int


OPCODES = tuple(
    Opcode(name.lower(), mode, 1 + _OPERAND_SIZES.get(mode, 1), cycles)
    for (name, mode), cycles in zip(Cpu.disassemble, Cpu.cycletime, strict=True)
)


def branch_target(address: int, operand: int) -> int:
    """Where the branch at `address` leads."""
    return (address + 2 + (operand ^ 0x80) - 0x80) & 0xFFFF
