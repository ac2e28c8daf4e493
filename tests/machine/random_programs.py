"""Random programs that loop, call, change their own code, switch banks, use the chips and are interrupted."""

from random import Random

from c64.machine.cpu import READING, Cpu
from c64.program import Program
from tests.machine.support import program

_CONTROL = {"JAM", "BRK", "JMP", "JSR", "RTS", "RTI", "TXS", "TAS", "LAS", "PHA", "PHP", "PLA", "PLP"}
_PLAIN = [op for op, (name, mode) in enumerate(Cpu.disassemble) if name not in _CONTROL and mode != "rel"]
_DOCUMENTED = [op for op in _PLAIN if op & 3 != 3 and Cpu.disassemble[op][0] not in ("NOP", "SHX", "SHY")]
_BRANCHES = ["bpl", "bmi", "bvc", "bvs", "bcc", "bcs", "bne", "beq"]
_PATCHED = ["lda #0", "adc $4000", "sta $4100,x", "eor $20", "lda $20,x", "cmp ($20),y", "ora ($20,x)"]
_CHIPS = [
    0xD000, 0xD001, 0xD003, 0xD010, 0xD011, 0xD012, 0xD015, 0xD016, 0xD017, 0xD018, 0xD019, 0xD01A, 0xD01B,
    0xD01D, 0xD01E, 0xD01F, 0xD020, 0xD021, 0xD027, 0xD40F, 0xD412, 0xD41B, 0xD41C, 0xD810, 0xDC00, 0xDC01,
    0xDC04, 0xDC06, 0xDC0D, 0xDC0F, 0xDD00, 0xDD04, 0xDD0D, 0xDC0C, 0xDC0E, 0xDD01, 0xDD0E, 0xDD0F,
]  # fmt: skip

# Interrupts come through the KERNAL or, when that is banked out, directly.
_FRAME = """
    sei
    lda #<irq / sta $fffe / lda #>irq / sta $ffff / lda #<nmi / sta $fffa / sta $0318
    lda #>nmi / sta $fffb / sta $0319 / lda #<kernal_irq / sta $0314 / lda #>kernal_irq / sta $0315
    lda #{timer} / sta $dc05 / lda #{nmi_timer} / sta $dd05
    lda #$11 / sta $dd0e / lda #{nmi_mask} / sta $dd0d
    lda #{vic_mask} / sta $d01a / lda #{sprites} / sta $d015
    ldx #15
fill: lda noise,x / sta $d000,x / sta $07f8,x / ora #$40 / and #$7f / sta $80,x / dex / bpl fill
    lda #{mode} / sta $d011 / lda #{pointers} / sta $d018
    cli
main:
    {body}
    jmp main
irq: pha / txa / pha / tya / pha
kernal_irq: inc $0340 / lda $dc0d / lda #$0f / sta $d019 / lda $d01e / eor $d01f / sta $0341
    pla / tay / pla / tax / pla / rti
nmi: inc $0342 / bit $dd0d / rti
    {routines}
noise: .byte {noise}
"""


class _Writer:
    def __init__(self, random: Random) -> None:
        self.random, self.labels = random, 0

    def label(self) -> str:
        self.labels += 1
        return f"l{self.labels}"

    def plain(self) -> str:
        random = self.random
        opcode = random.choice(_DOCUMENTED if random.random() < 0.93 else _PLAIN)
        mode, only_reads = Cpu.disassemble[opcode][1], opcode in READING and opcode < 0xC0 and opcode & 3 == 1
        if mode in ("imp", "acc"):
            return f".byte {opcode}"
        if mode == "imm":
            return f".byte {opcode}, {random.choice([0, 1, 0x7F, 0x80, 0xFF, random.randrange(256)])}"
        if mode in ("abs", "abx", "aby"):
            pages = [0x04, 0x05, 0x20, 0x2A, 0x39, 0x07, 0x3F, 0x40, 0x9F, 0xA0, 0xD8, 0xE8] + [
                0xCF,
                0xFF,
                0x08,
            ] * only_reads
            address = random.choice(pages) * 256 + random.choice([0, random.randrange(256)])
            address = address & 0xFF00 if address >> 8 == 7 and mode != "abs" else address
            if mode == "abs" and random.random() < 0.3:
                address = random.choice(_CHIPS)
            return f".byte {opcode}, {address & 255}, {address >> 8}"
        if mode == "iny":
            return f".byte {opcode}, {random.randrange(0x80, 0x8F)}"
        setup = "" if only_reads or mode == "zpg" else f"ldx #{random.randrange(8)} / ldy #3 / "
        return f"{setup}.byte {opcode}, {0x80 if mode == 'inx' else random.randrange(0x20, 0x30)}"

    def piece(self, depth: int, calls: int) -> str:
        random, label = self.random, self.label()
        kind = random.randrange(35 if depth < 3 else 1)
        inner = self.pieces(random.randint(1, 3), depth + 1, calls) if 20 <= kind < 26 else ""
        byte = random.randrange(256)
        branch, counter = random.choice(_BRANCHES), 0x70 + depth
        choices = {
            20: f"{branch} {label} / {inner} / {label}:",
            21: f"{branch} {label} / {inner} / jmp {label}e / {label}: {self.plain()} / {label}e:",
            22: f"lda #{byte % 9 + 1} / sta {counter} / {label}: {inner} / dec {counter} / bpl {label}",
            23: f"php / {inner} / {random.choice(['plp', 'pla'])}",
            24: f"pha / {inner} / {random.choice(['plp', 'pla'])}",
            25: f"sei / {inner} / cli",
            26: f"jsr routine{random.randrange(calls)}" if calls else "nop",
            27: f"inc {label}+1 / {label}: {random.choice(_PATCHED)}",
            28: f"lda {label} / eor #$20 / sta {label} / {label}: {random.choice(['clc', 'inx', 'and #5'])}",
            29: f"lda #{random.choice([0x35, 0x36, 0x37])} / sta 1",
            30: f"lda #$34 / ldx 1 / sta 1 / inc $d020 / stx 1 / {label}: jmp {label}+3"
            if byte < 60
            else "cld",
            31: f"{label}: lda $d012 / and #{byte % 7 + 1} / bne {label}",
            32: f"lda #<{label} / sta $60 / lda #>{label} / sta $61 / jmp ($0060) / {label}:",
            34: f"{label}: {branch} {label}" if byte < 20 else f"sec / {label}: bcc {label}",
            33: f"ldy #{byte % 40} / {label}: dey / bne {label}",
        }
        return choices.get(kind) or self.plain()

    def pieces(self, count: int, depth: int, calls: int) -> str:
        return " / ".join(self.piece(depth, calls) for _ in range(count))


def random_program(seed: int) -> Program:
    random = Random(seed)
    writer = _Writer(random)
    routines = (f"routine{n}: {writer.pieces(random.randint(1, 6), 2, n)} / rts" for n in range(3))
    return program(
        _FRAME.format(
            timer=random.choice([2, 9, 60]),
            nmi_timer=random.choice([3, 40]),
            nmi_mask=random.choice([0x81, 0x01]),
            mode=random.choice([0x1B, 0x1B, 0x3B, 0x3B, 0x5B, 0x14]),
            pointers=random.choice([0x14, 0x18, 0x1E]),
            vic_mask=random.choice([0, 1, 1, 7]),
            sprites=random.choice([0, 3, 255]),
            body=".relax / " + writer.pieces(random.randint(3, 40), 0, 3),
            routines="\n".join(routines),
            noise=", ".join(str(random.randrange(256)) for _ in range(16)),
        )
    )
