"""Small programs for the machine's tests."""

from c64 import Machine
from c64.asm import assemble
from c64.diagnostics import Location
from c64.program import Program, Symbol

START = 0x0810
QUIET = "sei / lda #$7f / sta $dc0d / lda $dc0d"  # the KERNAL's interrupt is off after this


def program(source: str) -> Program:
    """Assembles at START. A slash with spaces round it separates lines."""
    lines = f"org {START}\n{source}".replace(" / ", "\n").replace(": ", ":\n").split("\n")
    result = assemble([(" " + text.strip(), Location("test.asm", n)) for n, text in enumerate(lines, 1)])
    symbols = {name: Symbol(name, address) for name, address in result.labels.items()}
    return Program(result.prg, START, START, symbols=symbols)


def machine(source: str = "jmp *", accelerate: bool = True) -> Machine:
    return Machine(program(source), accelerate=accelerate)


def poke(target: Machine, **values: int) -> None:
    """poke(m, d020=1) stores 1 at $D020."""
    for address, value in values.items():
        target.write(int(address, 16), value)
