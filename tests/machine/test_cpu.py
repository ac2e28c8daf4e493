"""The 6510: cycles of all 256 opcodes, decimal mode, undocumented opcodes, interrupts and banking."""

import pytest

from c64.machine import MachineError
from c64.machine.cpu import Cpu, add_decimal, subtract_decimal
from tests.machine.support import QUIET, START, machine, poke

# Cycles without page crossings or a taken branch, a row for each high digit. 0 is a jam.
CYCLES = """
    7608335532224466 2508446624274477 6608335542224466 2508446624274477
    6608335532223466 2508446624274477 6608335542225466 2508446624274477
    2626333322224444 2606444425255555 2626333322224444 2505444424244444
    2628335522224466 2508446624274477 2628335522224466 2508446624274477
"""


def test_every_opcode_has_its_cycles():
    assert "".join(map(str, Cpu.cycletime)) == "".join(CYCLES.split())


@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("lda $10ff,x", 5), ("lda $10fe,x", 4), ("sta $10fe,x", 5), ("sta $10ff,x", 5), ("lax $10ff,y", 5),
        ("lda ($20),y", 6), ("inc $10ff,x", 7), ("dec $1000", 6), (".byte $1c, $ff, $10", 5),
        ("bcc *+2", 3), ("bcs *+2", 2), ("bcc *-100", 4),
    ],
)  # fmt: skip
def test_crossing_a_page_costs_a_cycle_only_for_reads_and_branches(code, cycles):
    m = machine(code)
    m.cpu.x = m.cpu.y = 1
    m.write(0x20, [0xFF, 0x10])
    before = m.cpu_cycles
    m.step()
    assert m.cpu_cycles - before == cycles


def test_decimal_mode_adds_and_subtracts_every_pair_of_valid_numbers():
    def bcd(number):
        return int(str(number % 100), 16)

    for left in range(100):
        for right in range(100):
            for carry in (0, 1):
                total, flags = add_decimal(bcd(left), bcd(right), carry)
                assert (total, flags & 1) == (bcd(left + right + carry), left + right + carry > 99)
                assert subtract_decimal(bcd(left), bcd(right), carry) == bcd(left - right + carry - 1)


@pytest.mark.parametrize(
    ("code", "a", "x", "byte", "flags"),
    [
        ("sed / lda #$99 / adc #1", 0x00, 0, 0x81, "NDC"),  # Z and N do not follow the decimal result
        ("sed / lda #$0f / adc #$0f", 0x14, 0, 0x81, "D"),
        ("sed / sec / lda #0 / sbc #$0a", 0x90, 0, 0x81, "ND"),
        ("lda #1 / slo $20", 0x03, 0, 0x02, "C"),
        ("sec / lda #$0e / rla $20", 0x02, 0, 0x03, "C"),
        ("lda #$40 / sre $20", 0x00, 0, 0x40, "ZC"),
        ("lda #$40 / rra $20", 0x81, 0, 0x40, "NV"),
        ("lda #$80 / dcp $20", 0x80, 0, 0x80, "ZC"),
        ("sec / lda #$83 / isc $20", 0x01, 0, 0x82, "C"),
        ("lax $20", 0x81, 0x81, 0x81, "N"),
        ("lda #$0f / ldx #$3c / sax $20", 0x0F, 0x3C, 0x0C, ""),
        ("lda #$f0 / .byte $0b, $81", 0x80, 0, 0x81, "NC"),
        ("lda #$07 / .byte $4b, $0d", 0x02, 0, 0x81, "C"),
        ("sec / lda #$ff / .byte $6b, $80", 0xC0, 0, 0x81, "NVC"),
        ("lda #$0f / ldx #$3c / .byte $cb, $0d", 0x0F, 0xFF, 0x81, "N"),
    ],
)
def test_results_and_flags(code, a, x, byte, flags):
    m = machine(f"{code} / jmp *")
    m.write(0x20, 0x81)
    m.run_until_idle()
    set_flags = "".join(name for bit, name in enumerate("NV--D-ZC") if name != "-" and m.cpu.p << bit & 0x80)
    assert (m.cpu.a, m.cpu.x, m.read(0x20)[0], set_flags) == (a, x, byte, flags)


def test_a_jam_is_an_error_that_names_the_place_and_stays():
    m = machine("nop / .byte $12")
    for _ in range(2):
        with pytest.raises(MachineError, match=r"jammed at \$0811: opcode \$12") as error:
            m.run_frames(1)
        assert error.value.address == m.cpu.pc == START + 1


def test_a_jump_into_missing_rom_names_the_address_and_the_option():
    with pytest.raises(MachineError, match=r"\$B7F7.*BASIC.*--roms FOLDER"):
        machine("jsr $b7f7").run_frames(1)


@pytest.mark.parametrize("target", [0xBA28, 0xE545, 0xEA35, 0xEF00, 0xF7D0, 0xFE72])
@pytest.mark.parametrize("jump", ["jsr", "jmp"])
def test_so_does_a_jump_to_where_our_roms_have_other_code(jump, target):
    m = machine(f"nop / {jump} {target}")
    start = m.cycles
    with pytest.raises(MachineError, match=rf"\${target:04X}.*--roms FOLDER") as error:
        m.run_frames(1)
    assert (error.value.address, m.cpu.pc, m.cycles - start) == (target, START + 1, 2)


@pytest.mark.parametrize(
    "source",
    [
        "loop: inx / bne over / jsr $ba28 / over: jmp loop",
        "loop: inx / lda #$08 / cpx #200 / bcc set / lda #$ba / set: sta out+2 / inc out+1 / dec out+1"
        " / out: jmp loop",
    ],
)
def test_translated_code_stops_at_such_a_jump_too(source):
    machines = [machine(source, accelerate) for accelerate in (True, False)]
    for m in machines:
        with pytest.raises(MachineError, match=r"\$BA"):
            m.run_frames(2)
    assert machines[0].snapshot() == machines[1].snapshot()


def test_code_beneath_a_rom_may_be_called_anywhere():
    m = machine("lda #$60 / sta $ba28 / dec 1 / jsr $ba28 / inc $20 / jmp *")
    m.run_until_idle()
    assert m.read(0x20) == b"\1"


def test_running_into_empty_memory_names_the_place():
    with pytest.raises(MachineError, match=r"empty memory at \$5000"):
        machine("jmp $5000").run_frames(1)


def test_a_program_that_returns_goes_idle():
    m = machine("inc $20 / rts")
    m.run_frames(3)
    m.run_until_idle()
    assert m.read(0x20) == b"\1" and m.cpu.pc >= 0xA000


@pytest.mark.parametrize("accelerate", [True, False])
@pytest.mark.parametrize("acknowledge", ["asl $d019", "inc $d019", "dec $d019", "lsr $d019"])
def test_read_modify_write_acknowledges_the_raster_interrupt(acknowledge, accelerate):
    source = f"""{QUIET} / lda #<irq / sta $0314 / lda #>irq / sta $0315
        lda #$1b / sta $d011 / lda #99 / sta $d012
        lda #1 / sta $d019 / sta $d01a / cli / jmp *
        irq: inc $20 / {acknowledge} / jmp $ea81"""
    m = machine(source, accelerate)
    m.run_frames(30)
    assert m.read(0x20)[0] == 30


def test_one_instruction_runs_between_cli_and_a_waiting_interrupt():
    m = machine("sei / wait: lda $d012 / cmp #255 / bne wait / ready: cli / inx / after: inx / jmp *")
    poke(m, d012=50, d011=0x1B, d01a=1)
    m.run(10**6, stops={m.program.symbols["ready"].address})
    m.step()
    m.step()
    assert m.cpu.pc >= 0xE000
    assert int.from_bytes(m.read(0x102 + m.cpu.sp, 2), "little") == m.program.symbols["after"].address


def test_restore_gives_one_nmi_for_each_press_even_when_interrupts_are_off():
    m = machine("sei / lda #<nmi / sta $0318 / lda #>nmi / sta $0319 / jmp * / nmi: inc $20 / rti")
    for held in ([], ["RESTORE"], ["RESTORE", "A"], [], ["RESTORE"]):
        m.keys(*held)
        m.run_frames(1)
    assert m.read(0x20)[0] == 2


@pytest.mark.parametrize(
    ("banking", "shown"),
    list(enumerate(["---", "-C-", "-CK", "BCK", "---", "-I-", "-IK", "BIK"])),
)
def test_the_port_banks_roms_and_chips_and_stores_go_beneath_a_rom(banking, shown):
    m = machine()
    poke(m, d000=0x55, **{"1": 0x34})
    poke(m, a000=0xAA, d000=0xAA, e000=0xAA, **{"1": 0x30 + banking})
    values = {"-": 0xAA, "I": 0x55, "B": m.roms.basic[0], "C": m.roms.chargen[0], "K": m.roms.kernal[0]}
    assert [m.read(address)[0] for address in (0xA000, 0xD000, 0xE000)] == [values[each] for each in shown]
    poke(m, a000=1, d000=2, e000=3)
    assert m.read_ram(0xA000) + m.read_ram(0xD000) + m.read_ram(0xE000) == bytes(
        [1, 0xAA if "I" in shown else 2, 3]
    )
