"""Joins the running side to the building side, which know nothing of each other."""

import os
from pathlib import Path

from c64 import firmware, machine
from c64.program import Program


class Machine(machine.Machine):
    """A C64 that has loaded `program` and stands before its first statement.

    It runs on our own ROMs, unless `roms` names a folder that holds others. With `accelerate=False`,
    py65 executes every instruction; the results are the same.
    """

    def __init__(
        self,
        program: Program | None,
        roms: str | os.PathLike[str] | machine.Roms | firmware.Roms | None = None,
        *,
        accelerate: bool = True,
    ) -> None:
        if isinstance(program, str | os.PathLike):
            raise TypeError(f"Machine takes a built program: use c64.Machine(c64.build({str(program)!r}))")
        if not isinstance(program, Program | None):
            raise TypeError(f"Machine takes what c64.build returns, not {type(program).__name__}")
        if roms is None or isinstance(roms, str | os.PathLike):
            roms = firmware.roms(None if roms is None else Path(roms))
        super().__init__(program, roms, accelerate=accelerate)
