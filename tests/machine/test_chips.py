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


def test_a_timer_starts_two_cycles_late_and_shows_its_latch_in_place_of_zero():
    cia, seen = Cia(), []
    for register, value in ((4, 2), (5, 0), (14, 1)):
        cia.write(register, value)
    for clock in range(1, 9):
        cia.advance(clock)
        seen.append((cia.read(4), cia.read(13)))
    assert seen == [(2, 0), (2, 0), (1, 0), (2, 1), (2, 0), (1, 0), (2, 1), (2, 0)]


def test_setting_the_time_to_the_alarm_rings_it():
    cia = Cia()
    cia.write(11, 0)
    assert cia.read(13) == 4


def test_a_cia_ends_the_same_however_often_it_is_advanced_and_predicts_its_interrupt():
    random = Random(1)
    for _ in range(300):
        lazy, eager = Cia(), Cia()
        writes = [
            (4, random.randrange(9)),
            (5, 0),
            (6, random.randrange(9)),
            (7, 0),
            (13, random.choice(b"\x81\x82")),
        ]
        for register, value in [*writes, (14, random.randrange(64)), (15, random.randrange(128))]:
            lazy.write(register, value)
            eager.write(register, value)
        predicted = lazy.next_signal()
        for clock in range(1, 150):
            eager.advance(clock)
            assert eager.interrupting == (clock >= predicted)
        lazy.advance(149)
        assert lazy.save() == eager.save()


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
