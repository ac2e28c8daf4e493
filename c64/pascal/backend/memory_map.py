"""Warns where the program has grown into memory that something else has a claim on."""

from c64.asm import Assembled
from c64.diagnostics import Diagnostic
from c64.pascal import ir
from c64.pascal.backend.generator import Generated
from c64.pascal.backend.listing import Listing
from c64.pascal.backend.usage import Usage

_BASIC_ROM, _CHIPS = 0xA000, 0xD000
_BANKING_PORT = ir.Const(1, 2)


def warnings(usage: Usage, generated: Generated, listing: Listing, assembled: Assembled) -> list[Diagnostic]:
    """Blocks of bytes that overlap each other are the assembler's to refuse."""
    found = []
    borders = {_CHIPS: "where loading it would write to the I/O chips"}
    if not _switches_banks(usage):
        borders[_BASIC_ROM] = "where the BASIC ROM hides it; start the program with setmemoryconfig(1, 1, 0)"
    for region, _, last_line in listing.blocks:
        start, end = region.address, sum(assembled.placements[last_line])
        block = f"'{region.name}' (${start:04x}-${end - 1:04x})"
        for border, trouble in borders.items():
            if start < border < end:
                message = f"{block} runs past ${border:04x}, {trouble}"
                found.append(Diagnostic(region.location, message, severity="warning"))
        for variable in generated.variables:
            address = variable.address
            # One at the block's own address is a second name for it.
            if address is None or address == start or variable.data:
                continue
            if start < address + variable.type.size and address < end:
                message = f"'{variable.name}' at ${address:04x} lies on {block}, and writing it damages that"
                found.append(Diagnostic(variable.location, message, severity="warning"))
    return found


def _switches_banks(usage: Usage) -> bool:
    in_assembly = (reference.address for reference in usage.assembly_references)
    return any(memory.address == _BANKING_PORT for memory in usage.fixed_addresses) or 1 in in_assembly
