"""Warns where the program has grown into memory that something else has a claim on."""

from c64.asm import Assembled
from c64.diagnostics import Diagnostic
from c64.pascal.backend.generator import Generated
from c64.pascal.backend.listing import Listing

_HIDDEN_BY = {0xA000: "the BASIC ROM", 0xD000: "the I/O chips"}


def warnings(generated: Generated, listing: Listing, assembled: Assembled) -> list[Diagnostic]:
    """Blocks of bytes that overlap each other are the assembler's to refuse."""
    found = []
    for region, _, last_line in listing.blocks:
        start, end = region.address, sum(assembled.placements[last_line])
        block = f"'{region.name}' (${start:04x}-${end - 1:04x})"
        for border, cover in _HIDDEN_BY.items():
            if start < border < end:
                message = (
                    f"{block} runs past ${border:04x}, and is hidden there by {cover} until it banks that out"
                )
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
