"""The program's variables, as rows for a person to read."""

from dataclasses import dataclass, field

from c64.debug.code_map import CodeMap
from c64.debug.values import Place, type_text, value_text
from c64.machine import Machine
from c64.program import BYTE, Symbol


@dataclass(frozen=True, slots=True)
class Variable:
    name: str  # an expression that means it anywhere
    label: str  # without its owner or container
    type: str
    value: str
    address: int
    size: int
    changed: bool
    owner: str | None
    library: bool
    expandable: bool
    used_here: bool  # the current procedure declares or mentions it
    place: Place = field(repr=False, compare=False)


def _row(
    machine: Machine,
    before: bytes,
    now: bytes,
    place: Place,
    label: str,
    symbol: Symbol | Variable,
    used_here: bool,
) -> Variable:
    if place.scattered:
        changed = any(before[address] != now[address] for address in place.addresses())
    else:
        changed = not now.startswith(before[place.address : place.address + place.width], place.address)
    return Variable(
        name=place.name,
        label=label,
        type=type_text(place.type),
        value=value_text(machine, place),
        address=place.address,
        size=place.type.size,
        changed=changed,
        owner=symbol.owner,
        library=symbol.library,
        expandable=not place.is_number and place.type.size > 0,
        used_here=used_here,
        place=place,
    )


def variables(machine: Machine, code: CodeMap, before: bytes, procedure: str | None) -> tuple[Variable, ...]:
    """Those that `procedure` declares, those that it uses, the other globals, and then the rest."""
    used = code.variables_used_by(procedure)

    def rank(symbol: Symbol) -> tuple[int, bool]:
        is_bulky = symbol.type is not None and symbol.type.kind == "array"
        if symbol.owner is None:
            return 1 if symbol.name in used else 3 if symbol.library else 2, is_bulky
        return 0 if symbol.owner == procedure else 5 if symbol.library else 4, False

    now = machine.read_ram(0, 0x10000)
    rows = []
    for symbol in sorted((symbol for symbol in code.symbols if symbol.kind == "variable"), key=rank):
        place, label = (
            Place(symbol.name, symbol.address, symbol.type or BYTE),
            symbol.name.removeprefix(f"{procedure}."),
        )
        rows.append(_row(machine, before, now, place, label, symbol, rank(symbol)[0] <= 1))
    return tuple(rows)


def members(machine: Machine, before: bytes, variable: Variable) -> tuple[Variable, ...]:
    now = machine.read_ram(0, 0x10000)
    return tuple(
        _row(
            machine, before, now, place, place.name.removeprefix(variable.name), variable, variable.used_here
        )
        for place in variable.place.members()
    )
