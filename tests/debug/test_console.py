"""The commands of the console and of scripts."""

import io
import random

import pytest

import c64
from c64.debug import Console, run_script
from c64.debug.console import COMMANDS
from tests.debug.sessions import debugging, line_of, place
from tests.paths import ROOT


def test_from_a_wall_back_to_its_reason():
    say = Console(debugging("walker.ras")).execute
    assert say("frame 30 right").startswith("frame 30, raster 0: walker.ras:")
    assert say("print player_x") == say("player_x") == "player_x = 268"
    assert say("back frame 5").startswith("frame 25,")
    assert say("back 2 frames").startswith("frame 23,")
    assert say("break Collide if ticks > 0").startswith("breakpoint 1 at Collide (walker.ras:")
    assert say("c").startswith("stopped by breakpoint 1")
    assert say("stack").split()[:3:2] == ["Collide", "Move"]
    assert say(f"until {line_of('walker.ras', 'blocked')}").endswith("blockx := 1; // blocked")
    assert say("why").endswith("read cell (33, 7): code 3, background_mask[3] = 1")
    assert say("cell 33 7").endswith("background_mask[3] = 1")
    assert say("who player_x").startswith(f"{place('walker.ras', 'walk')} changed player_x from 267 to 268")
    assert say("delete all").startswith("deleted breakpoint 1")
    assert say("set player_y := player_y + 1  // a remark") == "player_y = 101"
    assert say("$0400 := 5") == "$0400 = 5"
    assert say("mem $0400 2") == "$0400  05 20"


def test_a_moved_breakpoint_says_so():
    probe = line_of("walker.ras", "probe")
    answer = Console(debugging("walker.ras")).execute(f"b {probe - 1}")
    assert answer == f"breakpoint 1 at walker.ras:{probe} (line {probe - 1} has no code)"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("brek Move", "did you mean 'break'"),
        ("break", "usage: break PLACE"),
        ("break Move if", "a condition must follow"),
        ("frame 3 rihgt", "did you mean 'right'"),
        ("step sideways", "not 'sideways'"),
        ("delete 4", "no breakpoint or watch 4"),
        ("goto x", "whole number"),
        ("load nowhere.txt", "no such file"),
        ("cell 40 0", "no cell"),
    ],
)
def test_mistakes_are_explained(line, message):
    assert message in Console(debugging("walker.ras")).execute(line)


@pytest.mark.parametrize("name", ["walker.ras", "counter.asm", "bare.prg"])
def test_no_line_raises(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    console, chance = Console(debugging(name, 1)), random.Random(1)
    words = [
        "",
        "",
        "1",
        "-2",
        "0",
        "$0810",
        "$ffff",
        "Move",
        "bump",
        "x",
        "code",
        "if",
        ":=",
        "[",
        "é",
        "all",
        "^1",
    ]
    for command in COMMANDS:
        for _ in range(8):
            line = " ".join([command.names[0], *chance.choices(words, k=chance.randrange(1, 3))])
            if command.names[0] not in ("continue", "until") or "1" in line.split():
                assert isinstance(console.execute(line), str)


def test_completion():
    console = Console(debugging("walker.ras"))
    assert console.complete("wa") == ["watch"]
    assert console.complete("print 1 + player_") == ["print 1 + player_x", "print 1 + player_y"]


def test_files_are_saved_and_loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    say = Console(debugging("walker.ras", 4, left=True)).execute
    assert say("save walk.txt") == "saved 4 frames of input as walk.txt"
    say("save here.snap")
    assert say("load walk.txt").endswith("until frame 8")
    say("frame 4")
    assert say("load here.snap").startswith("loaded here.snap\nframe 4,")


def test_a_script_stops_at_its_first_mistake(tmp_path):
    (tmp_path / "look.txt").write_text("# a remark\n\nprint #SID  # another\n  print nothing\nprint 2\n")
    out = io.StringIO()
    with pytest.raises(c64.BuildError, match=r"look\.txt:4:3: error: the program has no 'nothing'"):
        run_script(debugging("walker.ras"), tmp_path / "look.txt", out)
    assert out.getvalue() == "> print #SID\n#SID = $d400\n> print nothing\n"


def test_the_manual_has_every_command():
    manual = (ROOT / "docs" / "debugger-console.md").read_text()
    assert [command.names[0] for command in COMMANDS if f"| `{command.names[0]}" not in manual] == []


def test_assembly_that_has_returned():
    say = Console(debugging("counter.asm", 6)).execute
    assert say("where") == "frame 6, raster 0: the program has ended"
    assert say("print count, wait, max(count, 3)") == "count = 200\nwait = $0821\nmax(count, 3) = 200"
    assert ".byte $c8" in say("dis wait")
    assert "is a value" in say("watch count + 1")
    assert say("back").endswith("rts")
