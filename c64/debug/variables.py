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


@dataclass(frozen=True)
class Scope:
    """The variables as seen from inside `procedure`. `before` is the RAM before the last move."""

    machine: Machine
    code: CodeMap
    before: bytes
    procedure: str | None

    def variables(self) -> tuple[Variable, ...]:
        """Those that the procedure declares, those that it uses, the other globals, and then the rest."""
        symbols = (symbol for symbol in self.code.symbols if symbol.kind == "variable")
        return tuple(map(self.variable, sorted(symbols, key=self._rank)))

    def variable(self, symbol: Symbol) -> Variable:
        place = Place(symbol.name, symbol.address, symbol.type or BYTE)
        return self._row(
            place, symbol.name.removeprefix(f"{self.procedure}."), symbol, self._rank(symbol)[0] <= 1
        )

    def members(self, whole: Variable) -> tuple[Variable, ...]:
        places = whole.place.members()
        return tuple(
            self._row(part, part.name.removeprefix(whole.name), whole, whole.used_here) for part in places
        )

    def _rank(self, symbol: Symbol) -> tuple[int, bool]:
        if symbol.owner is not None:
            return 0 if symbol.owner == self.procedure else 5 if symbol.library else 4, False
        is_used = symbol.name in self.code.variables_used_by(self.procedure)
        is_bulky = symbol.type is not None and symbol.type.kind == "array"
        return 1 if is_used else 3 if symbol.library else 2, is_bulky

    def _row(self, place: Place, label: str, source: Symbol | Variable, used_here: bool) -> Variable:
        return Variable(
            name=place.name,
            label=label,
            type=type_text(place.type),
            value=value_text(self.machine, place),
            address=place.address,
            size=place.type.size,
            changed=self._changed(place),
            owner=source.owner,
            library=source.library,
            expandable=not place.is_number and place.type.size > 0,
            used_here=used_here,
            place=place,
        )

    def _changed(self, place: Place) -> bool:
        if place.scattered:
            return any(self._changed(part) for _, part in place.scattered)
        before = self.before[place.address : place.address + place.width]
        return bool(before) and self.machine.read_ram(place.address, len(before)) != before
