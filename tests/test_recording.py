import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c64.diagnostics import BuildError
from c64.recording import KEY_NAMES, Controls, format_recording, parse_recording

KEYS = st.frozensets(st.sampled_from([name for row in KEY_NAMES for name in row]), max_size=3)
CONTROLS = st.builds(Controls, st.integers(0, 31), st.integers(0, 31), KEYS)


def test_a_typed_recording():
    text = "# start\n30 right+down\n\n 1\tFire + port1:up  # both\n20 none\n2 key:a+key:+\n0 up"
    assert parse_recording(text, "in.txt") == [
        (30, Controls(port2=10)),
        (1, Controls(port1=1, port2=16)),
        (20, Controls()),
        (2, Controls(keys=frozenset({"A", "PLUS"}))),
    ]


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 3), CONTROLS)))
def test_what_is_written_reads_back_frame_for_frame(runs):
    def frames(runs):
        return [held for count, held in runs for _ in range(count)]

    assert frames(parse_recording(format_recording(runs), "in.txt")) == frames(runs)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("5 up+rigth", "in.txt:2:6: error: unknown control 'rigth'; did you mean 'right'"),
        ("5 space", "did you mean 'key:SPACE'"),
        ("5 key:SPCE", "did you mean 'SPACE'"),
        ("5 port3:up", "unknown device 'port3'"),
        ("right 5", "in.txt:2:1: error: a line starts with a whole number"),
        ("-5 up", "whole number"),
        ("5", "say what is held"),
        ("9" * 5000 + " up", "at most 9 digits"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_pointed_at(line, message):
    with pytest.raises(BuildError, match=message):
        parse_recording(f"1 up\n{line}\n", "in.txt")


def test_another_kind_of_file_gets_one_message():
    with pytest.raises(BuildError, match="does not look like an input file") as error:
        parse_recording("program Oops;\nbegin\nend.\n", "main.ras")
    assert len(error.value.diagnostics) == 1
