"""6502 code as it stands in memory, with the program's names in it."""

from dataclasses import dataclass

from c64.debug.code_map import CodeMap
from c64.debug.opcodes import OPCODES, branch_target
from c64.diagnostics import Location
from c64.machine import Machine

_FORMS = {
    "imp": "", "acc": "", "imm": "#{}", "rel": "{}", "zpg": "{}", "abs": "{}", "ind": "({})",
    "zpx": "{},x", "zpy": "{},y", "abx": "{},x", "aby": "{},y", "inx": "({},x)", "iny": "({}),y",
}  # fmt: skip
_LONGEST = 3
_LARGEST_DATA = 256  # a larger variable may be an included tune, with its player
_RUN_UP = 12  # bytes in which a disassembly that starts out of step nearly always falls into step


@dataclass(frozen=True, slots=True)
class Instruction:
    address: int
    data: bytes
    text: str
    cycles: int  # with no branch taken and no page crossed
    label: str | None
    location: Location | None

    def __str__(self) -> str:
        return f"${self.address:04x}  {self.data.hex(' '):8}  {self.text}"


def instruction_at(machine: Machine, code: CodeMap, address: int) -> Instruction:
    data = bytes(machine.read((address + offset) & 0xFFFF, 1)[0] for offset in range(_LONGEST))
    mnemonic, mode, size, cycles = OPCODES[data[0]]
    symbol = code.symbol_at(address)
    label = symbol.name if symbol is not None and symbol.address == address else None
    if size_of_data := _size_of_data(machine, code, address):
        data = data[:size_of_data]
        return Instruction(
            address, data, ".byte " + ", ".join(f"${byte:02x}" for byte in data), 0, label, None
        )
    value = int.from_bytes(data[1:size], "little")
    if mode == "rel":
        value = branch_target(address, value)
    operand = f"${value:02x}" if size == 2 and mode != "rel" else f"${value:04x}"
    target = code.symbol_at(value) if size > 1 and mode != "imm" else None
    # `Main+57` says less than the address, which the listing shows beside its instruction.
    if target is not None and (target.address == value or target.kind == "variable"):
        operand = (code.name_at(value) or operand).removeprefix(f"{code.procedure_at(address)}.")
    text = f"{mnemonic} {_FORMS[mode].format(operand)}".rstrip()
    return Instruction(address, data[:size], text, cycles, label, code.location_at(address))


def _size_of_data(machine: Machine, code: CodeMap, address: int) -> int:
    """How many bytes of a variable to show in one row, or 0 where there is code."""
    symbol = code.symbol_at(address)
    if symbol is None or symbol.kind != "variable" or symbol.size > _LARGEST_DATA:
        return 0
    is_running = symbol is code.symbol_at(machine.cpu.pc)
    return 0 if is_running else min(_LONGEST, symbol.address + symbol.size - address)


def disassemble(
    machine: Machine, code: CodeMap, address: int, before: int, count: int
) -> tuple[Instruction, ...]:
    """`count` instructions, of which up to `before` come before `address`."""
    earlier = _leading_to(machine, code, address, before) if before > 0 else []
    listing = [instruction_at(machine, code, at) for at in earlier]
    while len(listing) < count:
        listing.append(instruction_at(machine, code, address))
        address = (address + len(listing[-1].data)) & 0xFFFF
    return tuple(listing[:count])


def _leading_to(machine: Machine, code: CodeMap, address: int, count: int) -> list[int]:
    """Code cannot be read backwards, so this looks for a start that falls into step with `address`."""
    lowest = max(0, address - count * _LONGEST - _RUN_UP)
    starts = range(lowest, address)
    known = [span.start] if (span := code.program.span_at(lowest)) else []
    if (symbol := code.symbol_at(lowest)) and symbol.kind == "procedure":
        known.append(symbol.address)
    lowest = min((lowest, *known))
    memory = machine.read(lowest, address - lowest)
    for at in (*known, *starts):
        found = []
        while at < address:
            found.append(at)
            at += _size_of_data(machine, code, at) or OPCODES[memory[at - lowest]].size
        if at == address:
            return found[-count:]
    return []
