"""The Machine's own interface: running, calling, watching, variables and snapshots."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest

import c64
from c64.machine import CYCLES_PER_FRAME, MachineError, Observer, Roms, SnapshotError, UnknownName, Write
from c64.program import BYTE, INTEGER, Field, Mirror, Program, Symbol, Type
from tests.machine.support import QUIET, START, machine, poke, program

BUSY = "lda #1 / sta $d015 / loop: inc $d020 / inc $0400,x / inx / stx $d001 / jmp loop"


def address(m, name):
    return m.program.symbols[name].address


def test_a_new_machine_has_run_to_the_first_statement():
    built = program("lda #7 / sta $20 / first: inc $20 / jmp *")
    m = c64.Machine(replace(built, first_statement=built.symbols["first"].address))
    assert (m.cpu.pc, m.read(0x20), m.frame) == (START + 4, b"\7", 0)


def test_a_program_that_cannot_start_is_refused_and_load_keeps_the_old_one():
    m = machine(BUSY)
    m.run_frames(1)
    before = m.snapshot()
    with pytest.raises(MachineError, match="past"):
        m.load(Program(b"\xff\xff\1\2", 0xFFFF, 0xFFFF))
    with pytest.raises(MachineError, match="first statement"):
        m.load(replace(program("jmp *"), first_statement=0x900))
    assert m.snapshot() == before
    m.load(program("inx / jmp *"))
    assert m.snapshot() == machine("inx / jmp *").snapshot()


def test_roms_that_wait_for_keys_get_a_sys_command_typed():
    """The ROM here jumps to the program as soon as there are keys in the buffer."""
    reset = bytes([0xA5, 0xC6, 0xF0, 0xFC, 0x4C, 0x10, 0x08])
    roms = Roms(reset.ljust(0x1FFC, b"\0") + b"\x00\xe0\0\0", bytes(0x2000), bytes(0x1000))
    m = c64.Machine(program("jmp *"), roms)
    assert (m.cpu.pc, m.frame, m.read(0x0277, m.read(0xC6)[0])) == (START, 0, b"SYS2064\r")


def test_frames_are_counted_and_announced():
    m, seen = machine(BUSY), []
    m.frame_listeners.append(lambda: seen.append((m.frame, m.beam[0])))
    m.run_frames(2)
    m.run_frames(0)
    m.run(3 * CYCLES_PER_FRAME + 500)
    m.run_frames(1)
    assert seen == [(1, 0), (2, 0), (3, 0), (4, 0)]


@pytest.mark.parametrize("accelerate", [True, False])
def test_run_until_idle_counts_the_cpus_cycles_without_stalls(accelerate):
    source = "sei / ldy #20 / outer: ldx #0 / inner: dex / bne inner / dey / bne outer / beq *"
    cycles = 4 + 20 * (2 + 256 * 5 - 1 + 5) - 1
    m = machine(source, accelerate)
    assert m.run_until_idle(cycles) == cycles and m.idle and m.run_until_idle() == 0
    with pytest.raises(MachineError, match="still busy"):
        machine(source, accelerate).run_until_idle(cycles - 1)


def test_call_counts_from_jsr_to_rts_holds_off_interrupts_and_comes_back():
    m = machine("jmp * / slow: ldy #40 / outer: dex / bne outer / dey / bne outer / lda #9 / rts")
    jiffies, sp = m.read(0xA2), m.cpu.sp
    assert m.call("slow") == 6 + 2 + 40 * (256 * 5 - 1 + 5) - 1 + 2 + 6
    assert (m.cpu.pc, m.cpu.sp, m.cpu.a, m.read(0xA2)) == (START, sp, 9, jiffies)
    m.run_frames(1)
    assert m.read(0xA2) != jiffies


def test_a_call_that_does_not_return_is_an_error_and_the_program_can_go_on():
    m = machine("jmp * / stuck: jmp * / busy: inx / jmp busy")
    with pytest.raises(MachineError, match="'stuck' never returns"):
        m.call("stuck")
    with pytest.raises(MachineError, match="'busy' has not returned after 5000 cycles"):
        m.call("busy", max_cycles=5000)
    with pytest.raises(UnknownName, match="did you mean 'busy'"):
        m.call("bussy")
    assert m.cpu.pc == START


@pytest.mark.parametrize("accelerate", [True, False])
def test_stops_and_watches_are_met_in_hot_code(accelerate):
    m = machine(
        "sei / loop: inx / bne loop / iny / cpy #50 / bne loop / store: sty $2000 / jmp loop", accelerate
    )
    assert m.run(10**7, watch={0x2000}) == ("watch", (Write(address(m, "store"), 0x2000, 0, 50),))
    for _ in range(30):
        assert m.run(10**7, stops={START + 5}).reason == "address"
    assert (m.cpu.pc, m.cpu.y) == (START + 5, 80)


def test_an_observer_sees_data_calls_and_interrupts():
    events = []

    class Notes(Observer):
        def read(self, *details):
            events.append(("read", *details))

        def write(self, *details):
            events.append(("write", *details))

        def call(self, *details):
            events.append(("call", *details))

        def returned(self, *details):
            events.append(("returned", *details))

        def interrupt(self, pc, handler, kind):
            events.append((kind, pc))
            self.stop = True

    m = machine("jsr sub / jmp * / sub: lda ($20),y / inc $22 / rts")
    m.write(0x20, [0x22, 0, 5])
    assert m.run(10**6, observer=Notes()).reason == "observer"
    assert [event for event in events if event[0] != "write" or event[2] < 0x100] == [
        ("call", START, START + 6),
        ("read", START + 6, 0x22, 5),
        ("read", START + 8, 0x22, 5),
        ("write", START + 8, 0x22, 5, 6),
        ("returned", START + 10, START + 3),
        ("irq", START + 3),
    ]


def test_reported_changes_can_be_repeated_by_the_alarm():
    source = "loop: lda $dc00 / adc $20 / sta $20 / jmp loop / sub: inc $21 / rts"
    m, again, changes = machine(source), machine(source), []
    m.change_listeners.append(changes.append)
    for act in (lambda: m.joystick(up=True), lambda: m.call("sub"), lambda: m.set_register("A", 3)):
        m.run(m.cycles + 7001)
        act()
        m.write(0x20, 9)
    m.run_frames(1)

    def repeat():
        again.apply(changes.pop(0))
        again.alarm = (changes[0].cycles, repeat) if changes else None

    again.alarm = (changes[0].cycles, repeat)
    again.run(m.cycles)
    assert again.snapshot() == m.snapshot()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda m: m.read(0xFFFF, 2), lambda m: m.read(-1), lambda m: m.write(0xFFFF, b"ab"),
        lambda m: m.write(0, [256]), lambda m: m.joystick(port=3), lambda m: m.keys("NOPE"),
        lambda m: m.run_frames(-1), lambda m: m.set_register("a", 256), lambda m: m.set_register("q", 0),
    ],
)  # fmt: skip
def test_wrong_arguments_are_refused_and_change_nothing(misuse):
    m = machine()
    before = m.snapshot()
    with pytest.raises(ValueError):
        misuse(m)
    assert m.snapshot() == before


POINT = Type("record", 3, fields=(Field("x", INTEGER, 0), Field("y", BYTE, 2)))
COLUMNS = (Field("x", Type("array", 4, element=INTEGER), 0), Field("y", Type("array", 2, element=BYTE), 4))
TYPES = {
    "count": BYTE,
    "speed": Type("byte", 1, signed=True),
    "player_x": INTEGER,
    "score": Type("long", 4),
    "table": Type("array", 6, element=INTEGER),
    "point": POINT,
    "rows": Type("array", 6, element=POINT),
    "columns": Type("array", 6, element=POINT, fields=COLUMNS),
    "Move.step": BYTE,
}


@pytest.fixture
def typed():
    symbols = {name: Symbol(name, 0x2000, "variable", kind) for name, kind in TYPES.items()}
    symbols["LAST"] = Symbol("LAST", 2, "constant", BYTE)
    return c64.Machine(replace(program("jmp *"), symbols=symbols))


@pytest.mark.parametrize(
    ("name", "value", "stored"),
    [
        ("count", 200, "c8"), ("speed", -2, "fe"), ("PLAYER_X", 300, "2c01"), ("score", 0x123456, "563412"),
        ("table", [1, 2, 515], "010002000302"), ("table[LAST]", 258, "000000000201"), ("Move.step", 1, "01"),
        ("point.y", 7, "000007"), ("point", {"x": 258, "y": 3}, "020103"), ("rows[1].x", 258, "0000000201"),
        ("columns[1].x", 258, "00000201"), ("columns[1]", {"x": 1, "y": 2}, "000001000002"),
        ("columns", [{"x": 1, "y": 2}, {"x": 3, "y": 4}], "010003000204"),
    ],
)  # fmt: skip
def test_variables_are_typed_by_the_symbol_table(typed, name, value, stored):
    typed[name] = value
    assert (typed[name], typed.read(0x2000, 8).hex()) == (value, stored.ljust(16, "0"))


@pytest.mark.parametrize(
    ("name", "value", "error", "message"),
    [
        ("playr_x", 1, KeyError, "did you mean 'player_x'"), ("step", 1, KeyError, "Move.step"),
        ("point.z", 1, KeyError, "no field 'z'"), ("count[0]", 1, KeyError, "not an array"),
        ("table[", 1, KeyError, "cannot read"), ("LAST", 1, KeyError, "is a constant"),
        ("table[3]", 1, IndexError, "0 to 2"), ("count", 256, ValueError, "does not fit"),
        ("count", 1.5, ValueError, "whole number"), ("table", [0] * 4, ValueError, "do not fit"),
    ],
)  # fmt: skip
def test_a_wrong_name_or_value_is_explained(typed, name, value, error, message):
    with pytest.raises(error, match=message):
        typed[name] = value


def mirrored(source):
    built = program(source)
    return c64.Machine(replace(built, mirrors={built.symbols["loop"].address: Mirror(x=0x20, flags=0x20)}))


def test_a_write_reaches_the_registers_that_mirror_the_byte():
    m = mirrored("loop: jmp *")
    m.write(0x20, 0x80)
    assert (m.cpu.x, m.cpu.p & 0x82) == (0x80, 0x80)


def test_a_write_during_an_interrupt_reaches_them_when_it_returns():
    m = mirrored("loop: jmp *")
    m.run(10**6, stops={0xEA31})
    before = m.snapshot()
    m.write(0x20, 5)
    m.write(0x20, 0)
    assert m.snapshot() == before
    m.write(0x20, 6)
    m.run_until_idle()
    assert m.cpu.x == 6


def test_a_snapshot_from_mid_frame_gives_the_same_pictures_and_future():
    m, other = machine(BUSY), machine(BUSY)
    poke(m, **{"07f8": 0x20, "d000": 100})
    m.keys("A")
    m.run(2 * CYCLES_PER_FRAME + 9000)
    other.restore(m.snapshot())
    assert (other.pixels == m.pixels).all() and (other.partial_pixels() == m.partial_pixels()).all()
    assert (other.cycles, other.controls) == (m.cycles, m.controls)
    for _ in range(3):
        assert other.snapshot() == m.snapshot()
        m.run_frames(1)
        other.run_frames(1)


def test_a_damaged_or_foreign_snapshot_is_refused_and_changes_nothing():
    m = machine(BUSY)
    old = m.snapshot()
    m.run_frames(1)
    now = m.snapshot()
    flipped = [old[:at] + bytes([old[at] ^ 1]) + old[at + 1 :] for at in (0, 8, 9, 20, 50, 500, len(old) - 1)]
    for bad in (b"", "text", old[:9], old[:-1], old + b"\0", *flipped):
        with pytest.raises(SnapshotError):
            m.restore(bad)
    with pytest.raises(SnapshotError, match="another program"):
        m.restore(machine().snapshot())
    assert m.snapshot() == now


def test_a_snapshot_brings_the_roms_that_it_ran_on():
    m = machine()
    other = c64.Machine(m.program, replace(m.roms, chargen=bytes(0x1000)))
    other.restore(m.snapshot())
    assert other.roms == m.roms


def test_a_snapshot_in_the_first_format_still_opens():
    m = machine(BUSY)
    m.restore((Path(__file__).parent / "format-1.snapshot").read_bytes())
    assert (m.frame, m.beam[0], m.controls.keys, len(set(m.pixels[:, 0]))) == (2, 142, {"A"}, 16)
    before = m.read(0x0400)[0]
    m.run(m.cycles + 256 * 25)
    assert m.read(0x0400)[0] == before + 1


def test_a_deep_copy_goes_its_own_way():
    m = machine(BUSY)
    m.run_frames(1)
    twin, before = deepcopy(m), m.snapshot()
    twin.run_frames(1)
    assert m.snapshot() == before
    m.run_frames(1)
    assert m.snapshot() == twin.snapshot()


def test_checkpoints_share_what_has_not_changed():
    m = machine(f"{QUIET} / loop: inc $2000 / jmp loop")
    m.run_frames(2)
    first = m.checkpoint()
    m.run_frames(1)
    second = m.checkpoint()
    assert second.size < 4000 and second.ram[5] is first.ram[5]
    assert second.last_frame.bands[0] is first.last_frame.bands[0]


def test_counts_may_be_written_as_floats_if_they_are_whole():
    m = machine("busy: inx / jmp busy")
    m.run_frames(2.0)
    with pytest.raises(MachineError, match="after 1000 cycles"):
        m.run_until_idle(max_cycles=1e3)
    with pytest.raises(MachineError, match="after 1000 cycles"):
        m.call("busy", max_cycles=1e3)
    with pytest.raises(TypeError, match=r"a count of frames is a whole number, not 1\.5"):
        m.run_frames(1.5)
    assert m.frame == 2


def test_arguments_of_the_wrong_kind_are_explained():
    with pytest.raises(TypeError, match="a string of its own"):
        machine().keys(["A", "B"])
    with pytest.raises(TypeError, match=r"what c64\.build returns, not bytes"):
        c64.Machine(b"\x01\x08")
