import random

import pytest

import c64
from tests.pascal.random_programs import tree
from tests.pascal.random_programs.compare import differences, program_and_results, run_compiled
from tests.pascal.random_programs.interpreter import Interpreter


@pytest.mark.parametrize("first", range(0, 120, 20))
def test_compiled_programs_agree_with_the_reference(first, tmp_path):
    for seed in range(first, first + 20):
        program, cells = program_and_results(seed)
        assert differences(program, cells, run_compiled(program, tmp_path)) == [], f"seed {seed}"


def test_the_comparison_notices_a_wrong_value(tmp_path):
    program, cells = program_and_results(0)
    cells["v0", None, ""] ^= 1
    assert len(differences(program, cells, run_compiled(program, tmp_path))) == 1


@pytest.mark.parametrize("seed", range(30))
def test_variables_changed_between_statements_count_from_the_next(seed, build):
    program, _ = program_and_results(seed)
    built = build(str(program))
    machine, interpreter, pick = c64.Machine(built), Interpreter(program), random.Random(seed)
    line = str(program).count("\n") - tree.block([*program.body, "Loop()"]).count("\n") + 1
    for statement in program.body:
        starts = [span.start for span in built.spans if span.location.line == line]
        if starts and machine.cpu.pc != starts[0]:
            machine.run(machine.cycles + 10**7, stops=frozenset(starts[:1]))
        for name, (type_, _) in program.scalars.items():
            if starts and pick.random() < 0.5:
                machine[name] = interpreter.cells[name, None, ""] = pick.randrange(128**type_.width)
        interpreter.statements_run = -100_000  # the changes may send it a longer way
        interpreter.run([statement])
        line += str(statement).count("\n") + 1
    machine.run_until_idle(max_cycles=10**8)
    assert differences(program, interpreter.cells, machine) == []
