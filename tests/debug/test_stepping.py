"""Steps of every unit are exact in both directions."""

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

import c64
from c64.debug import DebugError
from c64.recording import Controls
from tests.debug.sessions import built, debugging, debugging_text, line_of, place, remark_at

quick = settings(
    max_examples=12, deadline=None, derandomize=True, database=None, phases=[Phase.explicit, Phase.generate]
)
runs = st.lists(st.tuples(st.integers(1, 6), st.sampled_from([0, 4, 8, 24])), max_size=4)


def play(machine, inputs):
    for frames, stick in inputs:
        machine.hold(Controls(port2=stick))
        machine.run_frames(frames)


@pytest.mark.parametrize("name", ["walker.ras", "busy.ras", "waiter.ras", "counter.asm"])
@pytest.mark.parametrize(("unit", "most"), [("frame", 12), ("line", 60), ("instruction", 300)])
@quick
@given(inputs=runs, back=st.integers(0, 5), lead=st.integers(0, 40), share=st.floats(0, 1))
@example(inputs=[], back=0, lead=0, share=1.0)
def test_n_steps_and_n_back_give_the_same_snapshot(name, unit, most, inputs, back, lead, share):
    debugger = debugging(name)
    machine, count = debugger.machine, max(1, round(most * share))
    play(machine, inputs[:1] if name == "counter.asm" else inputs)
    debugger.step("frame", -back)
    if machine.frame or lead:
        debugger.step("instruction", lead)
        debugger.step(unit)
    start = machine.snapshot()
    if not debugger.step(unit, count):
        assert machine.idle or name == "counter.asm"
        return
    end = machine.snapshot()
    assert end != start
    assert debugger.step(unit, -count)
    assert machine.snapshot() == start
    assert debugger.step(unit, count)
    assert machine.snapshot() == end


@pytest.mark.parametrize("name", ["walker.ras", "busy.ras", "waiter.ras"])
@pytest.mark.parametrize("unit", ["frame", "line", "instruction"])
def test_single_steps_back_visit_what_single_steps_forward_did(name, unit):
    debugger = debugging(name, right=True)
    visited = [debugger.machine.cycles]
    for _ in range(20 if unit == "frame" else 120):
        debugger.step(unit)
        visited.append(debugger.machine.cycles)
    for cycles in reversed(visited[:-1]):
        assert debugger.step(unit, -1)
        assert debugger.machine.cycles == cycles
    outcome = debugger.step(unit, -1)
    assert not outcome and "as far back" in outcome.message
    assert debugger.machine.cycles == visited[0]


@quick
@given(inputs=runs)
def test_looking_does_not_change_the_run(inputs):
    plain = c64.Machine(built("walker.ras"), accelerate=False)
    debugger = debugging("walker.ras")
    debugger.break_at("Collide", "joystickright = 1")
    debugger.break_at(place("walker.ras", "idle"))
    debugger.watch("player_x")
    for frames, stick in inputs[:2]:
        play(plain, [(frames, stick)])
        while debugger.machine.frame < plain.frame:
            debugger.play_frame(Controls(port2=stick))
            debugger.overlay(), debugger.profile(), debugger.call_stack(), debugger.variables()
        debugger.last_write("blockx")
    assert debugger.machine.snapshot() == plain.snapshot()


def test_a_frame_step_back_from_mid_frame_goes_to_that_frames_start():
    debugger = debugging("busy.ras", 3)
    start = debugger.machine.snapshot()
    debugger.step("instruction")
    debugger.step("frame", -1)
    assert debugger.machine.snapshot() == start


def test_a_line_step_in_an_idle_program_enters_the_interrupt():
    debugger = debugging("walker.ras", 3)
    assert debugger.machine.idle
    assert debugger.step("line")
    assert debugger.location.procedure == "Tick"
    for _ in range(60):
        debugger.step("line")
        assert remark_at(debugger) != "idle"


@pytest.mark.parametrize("setup", ["", "preventirq();"])
def test_a_line_step_says_when_there_is_no_next_line(tmp_path, setup):
    debugger = debugging_text(tmp_path, f"program P;\nvar a : byte;\nbegin\n{setup} a := 1;\nloop();\nend.\n")
    assert debugger.step("line") and debugger.location.line == 5
    before = debugger.machine.snapshot()
    outcome = debugger.step("line")
    assert not outcome and "no next line" in outcome.message
    assert debugger.machine.snapshot() == before
    assert debugger.last_frame == 0
    debugger.step("frame", 20)
    assert debugger.step("line", -1)
    assert debugger.machine.snapshot() == before


def test_a_program_without_source_has_no_lines():
    debugger = debugging("bare.prg")
    assert "no source lines" in debugger.step("line").message
    assert (debugger.location.file, debugger.location.line) == ("bare.prg", 0)


def test_an_unknown_unit_is_refused():
    with pytest.raises(DebugError, match="did you mean 'frame'"):
        debugging("walker.ras").step("frames")


def test_stepping_over_passes_calls_inline_procedures_and_interrupts_both_ways():
    debugger = debugging("busy.ras")
    debugger.run_to(place("busy.ras", "work"))
    visited = []
    for _ in range(9):
        visited.append((debugger.machine.cycles, remark_at(debugger)))
        assert debugger.step_over()
        assert debugger.location.procedure not in ("Work", "Count", "Dawdle", "Tick")
    assert {"work", "dawdle", "last"} <= {remark for _, remark in visited}
    assert debugger.machine["ticks"] > 3
    for cycles, _ in reversed(visited[-4:]):
        assert debugger.step_over(-1)
        assert debugger.machine.cycles == cycles


def test_stepping_over_stops_at_a_breakpoint_inside_the_call():
    debugger = debugging("walker.ras", 2)
    debugger.run_to(place("walker.ras", "call"))
    point = debugger.break_at(place("walker.ras", "probe"))
    assert debugger.step_over().hit is point
    debugger.run_to(place("walker.ras", "after"))
    assert debugger.step_over(-1).hit is point


def test_stepping_over_the_end_of_an_interrupt_goes_to_its_next_run():
    debugger = debugging("walker.ras", 2)
    visited = []
    for _ in range(10):
        assert debugger.step_over()
        assert debugger.location.procedure == "Tick"
        visited.append(debugger.machine.cycles)
    assert debugger.step_over(-9)
    assert debugger.machine.cycles == visited[0]


def test_the_interrupt_that_a_line_starts_does_not_hijack_the_step():
    debugger = debugging("walker.ras")
    debugger.run_to(place("walker.ras", "start"))
    debugger.step_over()
    assert remark_at(debugger) == "idle"


def test_stepping_out_both_ways():
    debugger = debugging("walker.ras", 2)
    debugger.run_to(place("walker.ras", "probe"))
    inside = debugger.machine.cycles
    assert debugger.step_out() and remark_at(debugger) == "after"
    assert debugger.run_to(place("walker.ras", "probe"), backwards=True)
    assert debugger.machine.cycles == inside
    assert debugger.step_out(-1) and remark_at(debugger) == "call"
    assert debugger.step_out(2) and debugger.machine.idle
    assert "no call to step out of" in debugger.step_out().message


def test_stepping_out_of_an_inline_procedure():
    debugger = debugging("busy.ras")
    debugger.run_to("Count")
    assert remark_at(debugger) == "count"
    assert debugger.step_out() and remark_at(debugger) == "dawdle"


def test_a_call_that_never_returns_says_so(tmp_path):
    text = "program P;\nprocedure Stay();\nbegin\nloop();\nend;\nbegin\nStay();\nend.\n"
    debugger = debugging_text(tmp_path, text)
    debugger.step_over()
    assert debugger.location.line == 4


@pytest.mark.parametrize("name", ["counter.asm", "bare.prg"])
def test_stepping_over_assembly(name):
    debugger = debugging(name)
    start = debugger.machine.cpu.pc
    visited = []
    for _ in range(400):
        visited.append(debugger.machine.cycles)
        debugger.step_over()
        assert start <= debugger.machine.cpu.pc < start + 8
    assert debugger.machine.frame >= 1  # so the KERNAL's interrupt has come
    for cycles in reversed(visited):
        debugger.step_over(-1)
        assert debugger.machine.cycles == cycles


def test_running_to_a_line_that_is_not_reached():
    debugger = debugging("walker.ras", 2)
    debugger.load_recording([])
    outcome = debugger.run_to(f"walker.ras:{line_of('walker.ras', 'blocked')}", backwards=True)
    assert not outcome and debugger.machine.frame == 2


def test_slow_motion_ends_where_full_speed_does():
    slow, fast = debugging("busy.ras"), debugging("busy.ras", 2)
    while slow.machine.frame < 2:
        slow.play_frame(lines=50)
    assert slow.machine.snapshot() == fast.machine.snapshot()


def test_a_jam_leaves_the_past_usable(tmp_path):
    debugger = debugging_text(tmp_path, "start: inx\n inx\n .byte 2\n", "jam.asm")
    with pytest.raises(c64.MachineError, match="jammed"):
        debugger.step("frame")
    assert debugger.machine.cpu.x == 2 and debugger.call_stack()
    debugger.step("line", -1)
    assert debugger.machine.cpu.x == 1


def test_a_line_that_waits_is_one_step():
    debugger = debugging("waiter.ras", 2)
    debugger.run_to(place("waiter.ras", "blank"))
    visited = []
    for _ in range(30):
        visited.append((debugger.machine.cycles, remark_at(debugger)))
        debugger.step_over()
    assert [remark for _, remark in visited if remark.isalpha()][:21] == ["blank", "beam", "count"] * 7
    for cycles, _ in reversed(visited):
        debugger.step_over(-1)
        assert debugger.machine.cycles == cycles


def test_counts_are_checked_and_may_be_written_as_whole_floats():
    debugger = c64.Debugger(c64.Machine(None))
    debugger.step("frame", 2.0)
    debugger.resume(max_frames=1e1)
    debugger.reverse(max_frames=3.0)
    assert debugger.machine.frame == 9
    with pytest.raises(TypeError, match="a count of steps is a whole number"):
        debugger.step("frame", 0.5)
    with pytest.raises(ValueError, match="a frame, line or instruction, not '3'"):
        debugger.step(3)
    with pytest.raises(ValueError, match="max_frames cannot be -1"):
        debugger.reverse(max_frames=-1)
    with pytest.raises(TypeError, match="takes a machine"):
        c64.Debugger(debugger.program)


def test_a_pas_file_is_debugged_as_pascal(tmp_path):
    text = "program P;\nbegin\n  waitforraster(200);\n  Loop();\nend.\n"
    debugger = debugging_text(tmp_path, text, "main.pas")
    debugger.step("line")
    assert debugger.location.line == 4
