"""The 6510's instruction set: py65's table, and the undocumented opcodes that it lacks.

Addressing modes have py65's names: `inx` is `(zp,x)`, `iny` is `(zp),y`, `abx` is `abs,x`, and so on.
"""

from py65.devices.mpu6502 import MPU

SIZES = {
    "imp": 1, "acc": 1,
    "imm": 2, "rel": 2, "zpg": 2, "zpx": 2, "zpy": 2, "inx": 2, "iny": 2,
    "abs": 3, "abx": 3, "aby": 3, "ind": 3,
}  # fmt: skip

# These six join a shift or count to an operation on A, and fill one column of the opcode chart each.
_COMBINED = {"slo": 0x00, "rla": 0x20, "sre": 0x40, "rra": 0x60, "dcp": 0xC0, "isc": 0xE0}
_COMBINED_MODES = {"inx": 0x03, "zpg": 0x07, "abs": 0x0F, "iny": 0x13, "zpx": 0x17, "aby": 0x1B, "abx": 0x1F}
_IRREGULAR = {
    "sax": {"inx": 0x83, "zpg": 0x87, "abs": 0x8F, "zpy": 0x97},
    "lax": {"inx": 0xA3, "zpg": 0xA7, "imm": 0xAB, "abs": 0xAF, "iny": 0xB3, "zpy": 0xB7, "aby": 0xBF},
    "nop": {"imm": 0x80, "zpg": 0x04, "zpx": 0x14, "abs": 0x0C, "abx": 0x1C},
    "anc": {"imm": 0x0B},
    "alr": {"imm": 0x4B},
    "arr": {"imm": 0x6B},
    "ane": {"imm": 0x8B},
    "lxa": {"imm": 0xAB},
    "sbx": {"imm": 0xCB},
    "sha": {"iny": 0x93, "aby": 0x9F},
    "shx": {"aby": 0x9E},
    "shy": {"abx": 0x9C},
    "tas": {"aby": 0x9B},
    "las": {"aby": 0xBB},
    "jam": {"imp": 0x02},
}
_OTHER_NAMES = {"isb": "isc", "asr": "alr", "xaa": "ane", "axs": "sbx", "ahx": "sha", "shs": "tas"}


def _opcodes() -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = {}
    for opcode, (name, mode) in enumerate(MPU.disassemble):
        if name != "???":
            table.setdefault(name.lower(), {})[mode] = opcode
    for name, base in _COMBINED.items():
        table[name] = {mode: base + offset for mode, offset in _COMBINED_MODES.items()}
    for name, modes in _IRREGULAR.items():
        table.setdefault(name, {}).update(modes)
    return table | {other: table[name] for other, name in _OTHER_NAMES.items()}


OPCODES = _opcodes()
MNEMONICS = frozenset(OPCODES)
DOCUMENTED = frozenset(name.lower() for name, _ in MPU.disassemble if name != "???")
