"""The CIAs, the keyboard and joysticks, and what can be read of the SID."""

from random import Random

import pytest

from c64.machine import CLOCK_HZ, CYCLES_PER_FRAME
from c64.machine.cia import Cia
from c64.machine.sid import Sid, shift_noise
from c64.recording import KEY_NAMES
from tests.machine.support import QUIET, machine, poke


def quiet_machine(source="jmp *"):
    m = machine(f"{QUIET} / ready: {source}")
    m.run(10**6, stops={m.program.symbols["ready"].address})
    return m


@pytest.mark.parametrize(("chip", "vector", "end"), [("dc", "0314", "jmp $ea81"), ("dd", "0318", "rti")])
@pytest.mark.parametrize(("latch", "control", "mask"), [("04", "0e", 0x81), ("06", "0f", 0x82)])
def test_each_timer_interrupts_once_a_period(chip, vector, end, latch, control, mask):
    m = machine(f"""{QUIET} / lda #<tick / sta ${vector} / lda #>tick / sta ${vector}+1
        lda #<999 / sta ${chip}{latch} / lda #>999 / sta ${chip}{latch}+1 / lda #$11 / sta ${chip}{control}
        lda #{mask} / sta ${chip}0d / cli / jmp *
        tick: inc $20 / bit ${chip}0d / {end}""")
    m.run(m.cycles + 200_500)
    assert m.read(0x20)[0] == 200


def test_an_nmi_that_is_not_acknowledged_comes_only_once():
    m = quiet_machine("jmp * / nmi: inc $20 / rti")
    m.write(0x0318, m.program.symbols["nmi"].address.to_bytes(2, "little"))
    poke(m, dd04=200, dd05=0, dd0d=0x81, dd0e=0x11)
    m.run_frames(2)
    assert m.read(0x20)[0] == 1 and not m.can_wake


def test_a_one_shot_timer_stops_and_timer_b_can_count_timer_a():
    m = quiet_machine()
    poke(m, dd04=99, dd05=0, dd06=0xE8, dd07=3, dd0f=0x51, dd0e=0x11)
    m.run(m.cycles + 5050)
    assert int.from_bytes(m.read(0xDD06, 2), "little") == 1000 - 50
    poke(m, dd0e=0x19)
    m.run_frames(1)
    assert (m.read(0xDD04, 4), m.read(0xDD0E)) == (bytes([99, 0, *(949).to_bytes(2, "little")]), b"\x08")


def readings(writes, register, cycles):
    """What the register shows in each cycle. `writes` gives the (register, value) pairs of each clock."""
    cia, seen = Cia(), []
    for clock in range(-4, cycles + 1):
        cia.advance(clock + 4)
        seen.append(cia.peek(register))
        for write in writes.get(clock, ()):
            cia.write(*write)
    return seen[-cycles:]


def latch(value):
    return {-4: [(4, value), (5, 0), (6, 1), (7, 0)]}


@pytest.mark.parametrize(
    ("writes", "register", "expected"),
    [
        (latch(2) | {0: [(14, 0x01)]}, 4, [2, 2, 1, 2, 2, 1, 2, 2]),  # the latch shows in place of zero
        (latch(9) | {0: [(14, 0x01)], 3: [(14, 0)]}, 4, [9, 9, 8, 7, 6, 6, 6, 6]),  # it stops late too
        (latch(9) | {0: [(14, 0x01)], 3: [(14, 0x11)]}, 4, [9, 9, 8, 7, 9, 9, 8, 7]),
        (latch(2) | {0: [(14, 0x09)]}, 14, [9, 9, 9, 8, 8, 8, 8, 8]),
        (latch(2) | {0: [(13, 0x81), (14, 0x01)]}, 13, [0, 0, 0, 1, 0x81, 0x81]),
        (latch(2) | {0: [(15, 0x41), (14, 0x01)]}, 6, [1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 0]),
        (latch(2) | {0: [(14, 0x03)]}, 1, [0xBF, 0xBF, 0xBF, 0xFF, 0xBF, 0xBF, 0xFF]),  # pulses on port B
        (latch(2) | {0: [(14, 0x07)]}, 1, [0xFF, 0xFF, 0xFF, 0xBF, 0xBF, 0xBF, 0xFF]),  # toggles there
    ],
)
def test_a_timer_cycle_by_cycle(writes, register, expected):
    assert readings(writes, register, len(expected)) == expected


def test_a_byte_leaves_the_serial_register_after_16_underflows():
    seen = readings(latch(2) | {0: [(14, 0x41), (12, 0x55)]}, 13, 60)
    assert seen.index(9) + 1 == 4 + 15 * 3


@pytest.mark.parametrize(("instruction", "late"), [("nop", True), ("bit $20", False), ("bne *+2", True)])
def test_an_interrupt_must_come_before_an_instructions_last_cycle(instruction, late):
    """The line falls two cycles after the mask is set, and a short branch looks at it a cycle early."""
    m = machine(f"""{QUIET} / lda #<tick / sta $0314 / lda #>tick / sta $0315
        wait: lda $dc05 / bne wait / ldx #0 / spin: dex / bne spin / border: bit $d011 / bpl border
        cli / lda #$81 / sta $dc0d / {instruction} / inx / inx / jmp * / tick: lda $0101,x / jmp *""")
    m.run_until_idle()
    assert m.read(0x0100 + m.cpu.sp + 2)[0] == late  # X, as the KERNAL pushed it


def test_a_loop_that_polls_a_timer_on_port_b_is_not_skipped():
    source = f"""{QUIET} / lda #$07 / sta $dc0e / high: bit $dc01 / bvs high / low: bit $dc01 / bvc low
        inc $20 / jmp high"""
    fast, plain = machine(source), machine(source, accelerate=False)
    for m in (fast, plain):
        m.run_frames(10)
    assert fast.read(0x20)[0] >= 5 and fast.snapshot() == plain.snapshot()


def test_the_empty_serial_bus_reads_as_on_a_c64():
    assert machine().read(0xDD00) == b"\x97"


def test_a_cia_ends_the_same_however_often_it_is_advanced_and_never_interrupts_before_it_said():
    random = Random(1)
    values = {4: 12, 5: 1, 6: 5, 7: 1, 12: 256, 13: 256, 14: 128, 15: 128}
    for _ in range(100):
        lazy, eager, clock = Cia(), Cia(), 0
        for _ in range(100):
            register = random.choice([*values, *[0] * 8])
            value = random.randrange(values.get(register, 4)) | (register >= 14 and random.random() < 0.7)
            for cia in (lazy, eager):
                cia.write(register, value)
                cia.read(13 if value & 2 else 0)
                cia.edge = False
            predicted = lazy.next_signal()
            for _ in range(random.choice([0, 1, 2, 3, 7, 8, 9, 30, 90])):
                clock += 1
                eager.load(eager.save())  # so that it takes no shortcut
                eager.advance(clock)
                assert clock >= predicted or not eager.edge
            lazy.advance(clock)
            assert lazy.save() == eager.save()


def test_setting_the_time_to_the_alarm_rings_it():
    cia = Cia()
    cia.write(11, 0)
    assert cia.read(13) == 4


def test_the_time_of_day_runs_past_noon_and_rings_its_alarm():
    m = quiet_machine()
    poke(m, dd0f=0x80, dd0b=0x92, dd0a=0, dd09=0, dd08=5)
    poke(m, dd0f=0, dd0b=0x11, dd0a=0x59, dd09=0x59, dd08=0)
    m.run(m.cycles + CLOCK_HZ)
    assert (m.read(0xDD08, 4), m.read(0xDD0D)) == (bytes([0, 0, 0, 0x92]), b"\0")
    m.run(m.cycles + CLOCK_HZ)
    assert m.read(0xDD0D) == b"\4"


def test_joysticks_take_effect_at_once_and_keep_to_their_ports():
    m = machine()
    poke(m, dc00=0xFF)
    m.joystick(left=True, fire=True)
    m.joystick(up=True, port=1)
    assert m.read(0xDC00, 2) == bytes([0b11101011, 0b11111110])
    m.joystick(right=True)
    assert m.read(0xDC00, 2) == bytes([0b11110111, 0b11111110])


def test_every_key_is_at_its_place_in_the_matrix():
    m = machine()
    for a, row in enumerate(KEY_NAMES):
        for b, name in enumerate(row):
            m.keys(name)
            for selected in range(8):
                poke(m, dc00=0xFF ^ 1 << selected)
                assert m.read(0xDC01)[0] == 0xFF ^ (selected == a) << b


def test_the_matrix_can_be_scanned_the_other_way_round():
    m = machine()
    m.keys("space")
    poke(m, dc02=0, dc03=0xFF, dc01=0xEF)
    assert m.read(0xDC00) == b"\x7f"


def test_noise_is_varied_and_the_same_in_every_run():
    source = """lda #$ff / sta $d40e / sta $d40f / lda #$80 / sta $d412 / ldx #0
        more: lda $d41b / sta $2000,x / ldy #20 / wait: dey / bne wait / inx / bne more / jmp *"""
    runs = [machine(source, accelerate) for accelerate in (True, False)]
    for m in runs:
        m.run_until_idle()
    assert runs[0].read(0x2000, 256) == runs[1].read(0x2000, 256)
    assert len(set(runs[0].read(0x2000, 256))) > 120


def test_the_noise_register_leaps_to_where_single_shifts_lead():
    register = 0x7FFFF8
    for count in range(3000):
        if count % 97 == 0:
            assert shift_noise(0x7FFFF8, count) == register
        register = (register << 1 | (register >> 22 ^ register >> 17) & 1) & 0x7FFFFF
    assert shift_noise(0x7FFFF8, 2**23 - 1) == 0x7FFFF8


@pytest.mark.parametrize(
    ("control", "values"), [(0x20, [32, 96, 160, 224]), (0x10, [64, 192, 191, 63]), (0x40, [0, 0, 255, 255])]
)
def test_oscillator_3_has_its_waveforms(control, values):
    sid = Sid()
    for register, value in ((15, 1), (17, 8), (18, control)):
        sid.write(register, value, 0)
    assert [sid.read(27, clock) for clock in range(0x2000, 0x10000, 0x4000)] == values


def test_envelope_3_rises_sustains_and_falls():
    sid = Sid()
    sid.write(20, 0x80, 0)
    sid.write(18, 1, 0)
    assert [sid.read(28, clock) for clock in (900, 9 * 255, 50_000)] == [100, 255, 0x88]
    sid.write(18, 0, 50_000)
    assert sid.read(28, 70_000) == 0


def test_sid_writes_are_logged_with_their_times():
    m = quiet_machine("lda #15 / sta $d418 / nop / sta $d421 / jmp *")
    start = m.cycles
    m.run(CYCLES_PER_FRAME)
    assert m.take_sid_writes() == [(start + 6, 24, 15), (start + 12, 1, 15)]
    assert m.take_sid_writes() == [] and m.sid_registers[24] == 15
