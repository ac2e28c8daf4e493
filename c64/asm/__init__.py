"""The assembler: reader (with syntax and expressions) -> layout -> assembler -> source."""

from c64.asm.assembler import Assembled, assemble
from c64.asm.label_files import format_labels
from c64.asm.opcodes import MNEMONICS, OPCODES
from c64.asm.prg import basic_line, length_stamp, load_prg
from c64.asm.source import build_assembly
from c64.asm.survey import fixed_references
from c64.asm.syntax import DIRECTIVES

__all__ = [
    "DIRECTIVES",
    "MNEMONICS",
    "OPCODES",
    "Assembled",
    "assemble",
    "basic_line",
    "build_assembly",
    "fixed_references",
    "format_labels",
    "length_stamp",
    "load_prg",
]
