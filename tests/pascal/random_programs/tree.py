"""A small model of Pascal programs, and how to write one out. It shares nothing with the compiler."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Scalar:
    width: int
    signed: bool = False

    def __str__(self):
        return "signed " * self.signed + ("byte", "integer", "long")[self.width - 1]


BYTE, INTEGER = Scalar(1), Scalar(2)
SCALARS = [Scalar(width, signed) for width in (1, 2, 3) for signed in (False, True)]
CASTS = {"byte": 1, "integer": 2, "long": 3}


@dataclass(frozen=True)
class Number:
    value: int

    def __str__(self):
        return str(self.value) if self.value >= 0 else f"({self.value})"


@dataclass(frozen=True)
class Place:
    """`name`, `name.member`, `name[index]` or `name[index].member`. The name may be a pointer's."""

    name: str
    type: Scalar
    index: object = None
    member: str = ""

    def __str__(self):
        index = "" if self.index is None else f"[{self.index}]"
        return self.name + index + ("." + self.member if self.member else "")


@dataclass(frozen=True)
class Binary:
    """Arithmetic, a comparison, `and` or `or`."""

    operator: str
    left: object
    right: object

    def __str__(self):
        return f"({self.left} {self.operator} {self.right})"


@dataclass(frozen=True)
class Unary:
    operator: str  # "-", "not", "lo", "hi", or one of CASTS
    operand: object

    def __str__(self):
        text = f"{self.operator}({self.operand})"
        return f"({text})" if self.operator in ("-", "not") else text


@dataclass(frozen=True)
class Truth:
    """A condition, used as the number 0 or 1."""

    condition: object

    def __str__(self):
        return str(self.condition)


@dataclass(frozen=True)
class Call:
    routine: "Routine"
    arguments: tuple

    def __str__(self):
        return f"{self.routine.name}({', '.join(map(str, self.arguments))})"


@dataclass(frozen=True)
class Assign:
    place: Place
    value: object

    def __str__(self):
        return f"{self.place} := {self.value}"


@dataclass(frozen=True)
class Count:
    name: str  # "inc" or "dec"
    place: Place

    def __str__(self):
        return f"{self.name}({self.place})"


@dataclass(frozen=True)
class Point:
    """Points a pointer some whole number of entries into an array."""

    pointer: str
    array: str
    entries: object
    entry_size: int

    def __str__(self):
        return f"{self.pointer} := #{self.array} + {self.entries} * {self.entry_size}"


def block(statements):
    return "begin\n" + "".join(f"{statement};\n" for statement in statements) + "end"


@dataclass(frozen=True)
class If:
    condition: object
    then: list
    otherwise: list

    def __str__(self):
        otherwise = f" else {block(self.otherwise)}" if self.otherwise else ""
        return f"if ({self.condition}) then {block(self.then)}{otherwise}"


@dataclass(frozen=True)
class Case:
    selector: object
    arms: list  # (values, statements)
    otherwise: list

    def __str__(self):
        arms = "".join(f"{', '.join(map(str, values))}: {block(body)};\n" for values, body in self.arms)
        return f"case {self.selector} of\n{arms}else {block(self.otherwise)};\nend"


@dataclass(frozen=True)
class For:
    counter: Place
    start: int
    end: int
    step: int
    inclusive: bool
    body: list

    def __str__(self):
        header = f"{'fori' if self.inclusive else 'for'} {self.counter} := {self.start} to {self.end}"
        return f"{header}{f' step {self.step}' if self.step != 1 else ''} do {block(self.body)}"


@dataclass(frozen=True)
class While:
    condition: object
    body: list

    def __str__(self):
        return f"while ({self.condition}) do {block(self.body)}"


@dataclass(frozen=True)
class Leave:
    word: str  # "break" or "continue"

    def __str__(self):
        return self.word


@dataclass(eq=False)
class Routine:
    name: str
    parameters: list
    result: Scalar | None
    stacked: bool = False
    inline: bool = False
    body: list = field(default_factory=list)
    value: object = None

    def __str__(self):
        parameters = "; ".join(f"{p.name} : {'stack ' * self.stacked}{p.type}" for p in self.parameters)
        header = f"{'function' if self.result else 'procedure'} {self.name}({parameters})"
        header += (f" : {self.result}" if self.result else "") + " inline" * self.inline
        ending = [f"{self.name} := {self.value}"] if self.result else []
        return f"{header};\n{block([*self.body, *ending])};\n"


@dataclass
class Program:
    scalars: dict = field(default_factory=dict)  # name: (type, value)
    arrays: dict = field(default_factory=dict)  # name: (type, length, first values)
    pointers: dict = field(default_factory=dict)  # name: the array that it points into
    members: dict = field(default_factory=dict)  # of the one record type. name: type
    routines: list = field(default_factory=list)
    body: list = field(default_factory=list)

    RECORD, RECORDS, RECORD_COUNT = "one", "many", 4

    def __str__(self):
        lines = ["program RandomProgram;", "var"]
        lines += [f"{name} : {type_} = {value};" for name, (type_, value) in self.scalars.items()]
        for name, (type_, length, values) in self.arrays.items():
            contents = f" = ({', '.join(map(str, values))})" if values else ""
            lines.append(f"{name} : array[{length}] of {type_}{contents};")
        lines += [f"{name} : pointer of {self.arrays[array][0]};" for name, array in self.pointers.items()]
        lines += ["Thing = record", *(f"{name} : {type_};" for name, type_ in self.members.items()), "end;"]
        lines += [f"{self.RECORD} : Thing;", f"{self.RECORDS} : array[{self.RECORD_COUNT}] of Thing;"]
        return "\n".join([*lines, *map(str, self.routines), block([*self.body, "Loop()"]) + ".", ""])
