"""Debuggers on the small programs beside this file."""

from functools import cache
from pathlib import Path

import c64
from c64.debug import Debugger
from c64.program import Program

PROGRAMS = Path(__file__).parent / "programs"


@cache
def built(name: str) -> Program:
    if name == "bare.prg":
        program = built("counter.asm")
        return Program(program.prg, program.start, program.first_statement, name)
    return c64.build(PROGRAMS / name)


def debugging(name: str, frames: int = 0, **held: bool) -> Debugger:
    debugger = Debugger(c64.Machine(built(name)))
    debugger.machine.joystick(**held)
    debugger.machine.run_frames(frames)
    return debugger


def debugging_text(folder: Path, text: str, name: str = "main.ras") -> Debugger:
    path = folder / name
    path.write_text(text)
    return Debugger(c64.Machine(c64.build(path)), rebuild=lambda: c64.build(path))


def line_of(name: str, remark: str) -> int:
    """The line that ends with this comment."""
    lines = (PROGRAMS / name).read_text().split("\n")
    return next(n for n, line in enumerate(lines, 1) if line.endswith((f"// {remark}", f"; {remark}")))


def place(name: str, remark: str) -> str:
    return f"{name}:{line_of(name, remark)}"


def remark_at(debugger: Debugger) -> str:
    """The comment on the line that runs next."""
    text = debugger.code.text_at(debugger.location)
    return text.rpartition("// " if debugger.code.is_pascal else "; ")[2]
