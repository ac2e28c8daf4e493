import c64

COUNTING = """program P;
var n, total, flag : byte; table : array[8] of byte = (1, 2, 3, 4, 5, 6, 7, 8);
begin
    for n := 0 to 8 do
        total := total + table[n];
    for n := 0 to 3 do inc(total);
    flag := total - total;
    while (flag = 0) do begin end;
    Loop();
end.
"""


def lines_begun(machine, most=40):
    starts = {span.start: span.location.line for span in machine.program.spans if span.begins_line}
    lines = [starts[machine.cpu.pc]]
    while (
        len(lines) < most and machine.run(machine.cycles + 999, stops=frozenset(starts)).reason == "address"
    ):
        lines.append(starts[machine.cpu.pc])
    return lines


def test_lines_begin_at_each_turn_of_a_loop_unless_it_only_waits(build):
    assert lines_begun(c64.Machine(build(COUNTING))) == [4, *[5, 4] * 8, 6, 6, 6, 6, 7, 8]


def test_a_loop_counter_held_in_a_register_can_be_changed(build):
    machine = c64.Machine(build(COUNTING))
    lines_begun(machine, 4)
    assert machine.program.mirrors[machine.cpu.pc].x == machine.program.symbols["n"].address
    machine["n"] = 6
    machine.run_frames(1)
    assert machine["total"] == 1 + 7 + 8 + 3


def test_a_waiting_loop_sees_a_change_from_outside(build):
    machine = c64.Machine(build(COUNTING))
    machine.run_frames(1)
    machine["flag"] = 1
    assert machine.run_until_idle(max_cycles=1000) < 1000


def test_no_initial_value_is_assumed(build):
    machine = c64.Machine(build("program P; var n : byte = 3; m : byte; begin m := n + 1; end."))
    machine["n"] = 10
    machine.run_until_idle()
    assert machine["m"] == 11


def test_locals_are_named_by_their_procedure_and_alone_if_that_is_clear(build):
    symbols = build(
        "program P; procedure A(n : byte); var only : byte; begin only := n; end;"
        "procedure B(n : byte); begin end; begin A(1); B(2); end."
    ).symbols
    assert symbols["A.n"].address != symbols["B.n"].address
    assert symbols["only"].address == symbols["A.only"].address
    assert "n" not in symbols


def test_a_breakpoint_stays_on_a_line_that_calls_an_inline_procedure(build):
    machine = c64.Machine(
        build(
            "program P; var n : byte;\nprocedure Bump() inline; begin\ninc(n);\nend;\n"
            "begin n := 5;\nBump();\nBump();\nn := 0;\nend."
        )
    )
    debugger = c64.Debugger(machine)
    debugger.break_at("main.ras:7")
    assert debugger.resume(max_frames=1)
    assert (machine["n"], debugger.location.line) == (6, 3)
