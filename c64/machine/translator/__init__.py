"""Translates hot 6502 code into Python functions that leave exactly the state that py65 would.

`trace` picks a run of instructions, `emit` writes it as Python from the table in `operations`, `translation`
compiles that, and `blocks` runs the functions and drops those whose code has changed.
"""

from c64.machine.translator.blocks import Translator

__all__ = ["Translator"]
