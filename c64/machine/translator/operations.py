"""What each instruction does, as lines of Python.

The registers are `a`, `x`, `y` and `s`, which is $100 plus the stack pointer. Flags are not worked out when
they are set: a row only says where they could be found, and that is evaluated if a branch or an exit asks.

    N  is bit 7 of `n`       C  is whether `c` is true       I  is `i`, 0 or 4
    Z  is whether `z` is 0   V  is the overflow of the sum `va` + `vo` = `vr`

A row that assigns `k` must redefine N, Z and C, and one that assigns `r` or `q` must redefine N and Z, since
earlier flags may refer to those.
"""

from typing import NamedTuple


class Operation(NamedTuple):
    """`{value}` is the operand, and `{c}` the carry before."""

    code: str = ""
    n: str = ""
    z: str = ""  # the same as `n` if not given
    c: str = ""
    result: str = ""  # what is stored back


# Python indexes a tuple much faster than it shifts or masks.
TABLES = {
    "plus_one": (*range(1, 256), 0),
    "minus_one": (255, *range(255)),
    "half": tuple(value >> 1 for value in range(512)),
    "odd": (False, True) * 256,
    "not_zero": (True, True, False, False) * 64,  # by P
    "page": tuple(range(0, 0x10000, 0x100)),
}

OVERFLOW = "(va ^ vr) & (vo ^ vr) & 128"
_ADD = "vr = k = va + vo + 1 if {c} else va + vo"
_FROM_STATUS = "va = vo = 0; vr = k + k"


def _status(code: str) -> Operation:
    """For code that leaves the flags in `k`, laid out as in P."""
    return Operation(f"{code}; {_FROM_STATUS}", n="k", z="not_zero[k]", c="odd[k]")


OPERATIONS = {
    "NOP": Operation(),
    "CLC": Operation(c="0"),
    "SEC": Operation(c="1"),
    "CLV": Operation("va = vo = vr = 0"),
    "CLD": Operation(),  # D is part of a block's key
    "SED": Operation(),
    "SEI": Operation("i = 4"),
    "CLI": Operation("i = 0"),
    "LDA": Operation("a = {value}", n="a"),
    "LDX": Operation("x = {value}", n="x"),
    "LDY": Operation("y = {value}", n="y"),
    "LAX": Operation("a = x = {value}", n="a"),
    "STA": Operation(result="a"),
    "STX": Operation(result="x"),
    "STY": Operation(result="y"),
    "SAX": Operation(result="a & x"),
    "TAX": Operation("x = a", n="x"),
    "TAY": Operation("y = a", n="y"),
    "TXA": Operation("a = x", n="a"),
    "TYA": Operation("a = y", n="a"),
    "TSX": Operation("x = s - 256", n="x"),
    "TXS": Operation("s = x + 256"),
    "INX": Operation("x = x + 1 if x < 255 else 0", n="x"),
    "INY": Operation("y = y + 1 if y < 255 else 0", n="y"),
    "DEX": Operation("x = x - 1 if x else 255", n="x"),
    "DEY": Operation("y = y - 1 if y else 255", n="y"),
    "AND": Operation("a &= {value}", n="a"),
    "ORA": Operation("a |= {value}", n="a"),
    "EOR": Operation("a ^= {value}", n="a"),
    "BIT": Operation("r = {value}; q = a & r; va = vo = 0; vr = r + r", n="r", z="q"),
    "CMP": Operation("k = a - {value}", n="k", c="k >= 0"),
    "CPX": Operation("k = x - {value}", n="k", c="k >= 0"),
    "CPY": Operation("k = y - {value}", n="k", c="k >= 0"),
    "SBX": Operation("k = (a & x) - {value}; x = k & 255", n="x", c="k >= 0"),
    "ADC": Operation(f"va = a; vo = {{value}}; {_ADD}; a = k if k < 256 else k - 256", n="a", c="k > 255"),
    "SBC": Operation(
        f"va = a; vo = 255 - {{value}}; {_ADD}; a = k if k < 256 else k - 256", n="a", c="k > 255"
    ),
    "INC": Operation("r = plus_one[{value}]", n="r", result="r"),
    "DEC": Operation("r = minus_one[{value}]", n="r", result="r"),
    "ASL": Operation("k = {value} * 2; r = k if k < 256 else k - 256", n="r", c="k > 255", result="r"),
    "ROL": Operation(
        "k = {value} * 2 + (1 if {c} else 0); r = k if k < 256 else k - 256", n="r", c="k > 255", result="r"
    ),
    "LSR": Operation("k = {value}; r = half[k]", n="r", c="odd[k]", result="r"),
    "ROR": Operation("k = {value} + (256 if {c} else 0); r = half[k]", n="r", c="odd[k]", result="r"),
    "PLA": Operation("s = s + 1 if s < 511 else 256; a = m[s]", n="a"),
}
DECIMAL_OPERATIONS = OPERATIONS | {
    "ADC": _status("a, k = add_decimal(a, {value}, 1 if {c} else 0)"),
    "SBC": Operation(
        f"va = a; vo = 255 - {{value}}; {_ADD}; a = subtract_decimal(a, 255 - vo, k - va - vo)",
        n="k",
        z="k & 255",
        c="k > 255",
    ),
}
PULL_STATUS = _status("s += 1; k = m[s]; i = k & 4")

# These have code of their own in `emit`.
CONTROL = frozenset("BPL BMI BVC BVS BCC BCS BNE BEQ JMP JSR RTS RTI PHA PHP PLP".split())  # noqa: SIM905

# What a polling loop may consist of: the registers and flags that each reads, and those that it sets.
# "f" stands for N and Z.
POLLING = {
    "LDA": ("", "af"), "LDX": ("", "xf"), "LDY": ("", "yf"), "NOP": ("", ""), "JMP": ("", ""),
    "AND": ("a", "af"), "ORA": ("a", "af"), "EOR": ("a", "af"), "BIT": ("a", "fv"),
    "CMP": ("a", "fc"), "CPX": ("x", "fc"), "CPY": ("y", "fc"),
    "BPL": ("f", ""), "BMI": ("f", ""), "BNE": ("f", ""), "BEQ": ("f", ""),
    "BCC": ("c", ""), "BCS": ("c", ""), "BVC": ("v", ""), "BVS": ("v", ""),
}  # fmt: skip
