"""Our bytes against 64tass's and ACME's, for every opcode and addressing mode."""

import shutil
import subprocess

import pytest
from py65.devices.mpu6502 import MPU

from c64.asm import OPCODES, build_assembly

OPERANDS = {
    "imp": [""],
    "acc": [""],
    "imm": ["#0", "#$ff", "#<far", "#>far", "#-128"],
    "rel": ["*", "*+129", "*-126"],
    "zpg": ["$00", "$ff", "near"],
    "zpx": ["$ff,x", "near+1,x"],
    "zpy": ["$ff,y", "near,y"],
    "inx": ["($ff,x)", "(near,x)"],
    "iny": ["($fe),y", "(near),y"],
    "abs": ["$100", "$ffff", "far"],
    "abx": ["$100,x", "far-1,x"],
    "aby": ["$100,y", "far,y", "near,y"],
    "ind": ["($1234)", "(far)", "(near)"],
}
COMMANDS = {
    "64tass": ["64tass", "--quiet", "-i", "-o"],
    "acme": ["acme", "--cpu", "6510", "--format", "cbm", "-o"],
}
# The undocumented instructions go by several names, and neither assembler knows them all.
UNKNOWN = {
    "64tass": {("ahx", None), ("axs", None), ("xaa", None)},
    "acme": {("isb", None), ("xaa", None), ("axs", None), ("ahx", None), ("shs", None), ("lax", "imm")},
}


def every_instruction(tool):
    for mnemonic, modes in OPCODES.items():
        for mode in modes:
            if not {(mnemonic, None), (mnemonic, mode)} & UNKNOWN[tool]:
                yield from (f"    {mnemonic} {operand}" for operand in OPERANDS[mode])


@pytest.mark.parametrize("tool", COMMANDS)
def test_every_opcode_and_mode(tool, tmp_path):
    if shutil.which(tool) is None:
        pytest.skip(f"{tool} is not installed")
    lines = ["near = $20", "* = $1000", *every_instruction(tool), "far rts"]
    source, output = tmp_path / "all.asm", tmp_path / "all.prg"
    source.write_text("\n".join(lines) + "\n")
    result = subprocess.run([*COMMANDS[tool], output, source], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    ours, theirs = build_assembly(source), output.read_bytes()
    for span in ours.spans:
        place = slice(span.start - 0x1000 + 2, span.end - 0x1000 + 2)
        assert ours.prg[place] == theirs[place], lines[span.location.line - 1]
    assert ours.prg == theirs


def test_the_table_lacks_only_opcodes_that_repeat_others():
    ours = {opcode for modes in OPCODES.values() for opcode in modes.values()}
    documented = {opcode for opcode, (name, _) in enumerate(MPU.disassemble) if name != "???"}
    assert len(documented) == 151
    assert documented <= ours
    spare_nops, spare_jams, spare_anc_and_sbc = 22, 11, 2
    assert 256 - len(ours) == spare_nops + spare_jams + spare_anc_and_sbc
