"""The game in a real window on a virtual X screen, worked by real key presses and clicks."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

import c64
from c64.machine import PALETTE
from c64.recording import read_recording
from tests.paths import ROOT
from tests.ui.harness import build_once

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

WIDTH, HEIGHT = 1280, 720
PATIENCE_SECONDS = 60


@contextmanager
def process(command, **options):
    with subprocess.Popen(command, **options) as started:
        try:
            yield started
        finally:
            started.terminate()


class Desk:
    def __init__(self, folder, environment, game):
        self.folder, self.environment, self.game = folder, environment, game

    def do(self, *words):
        subprocess.run(
            ["xdotool", *map(str, words)], env=self.environment, check=True, timeout=PATIENCE_SECONDS
        )

    def until(self, condition):
        deadline, state = time.monotonic() + PATIENCE_SECONDS, None
        while time.monotonic() < deadline:
            assert self.game.poll() is None, "the window has closed"
            if (self.folder / "state.json").exists():
                state = SimpleNamespace(**json.loads((self.folder / "state.json").read_text()))
                state.words = " ".join(words for words, _ in state.texts)
                if condition(state):
                    return state
            time.sleep(0.01)
        raise AssertionError(f"gave up waiting, at {state}")

    def click(self, words, where=lambda x, y: True):
        def places(state):
            return [place for text, place in state.texts if text == words and where(*place)]

        self.do("mousemove", *places(self.until(places))[0], "click", 1)

    def screen(self):
        """What the X server shows, from the end of the file in which it keeps its screen."""
        data = (self.folder / "Xvfb_screen0").read_bytes()[-WIDTH * HEIGHT * 4 :]
        return np.frombuffer(data, np.uint8).reshape(HEIGHT, WIDTH, 4)[:, :, 2::-1]

    def start_game(self):
        self.until(lambda state: state.frame > 30)
        self.do("mousemove", 3, 3, "keydown", "space")
        self.until(lambda state: state.game_state == 1)
        self.do("keyup", "space")
        return self.until(lambda state: state.held == "none")

    def push(self, key, flag, frames=15):
        """Holds a key until a wall has been in the way so long. Returns the first and last state."""
        self.do("keydown", key)
        first = self.until(lambda state: state.held != "none" and getattr(state, flag) == 1)
        return first, self.until(lambda state: state.frame >= first.frame + frames)


@pytest.fixture
def desk(tmp_path):
    screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", str(tmp_path)]
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen]
    with process(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        environment = os.environ | {
            "DISPLAY": f":{int(xvfb.stdout.readline())}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_AUDIODRIVER": "dummy",
        }
        watched = [sys.executable, "-m", "tests.ui.watched", str(tmp_path / "state.json")]
        command = [*watched, "play", "--record", str(tmp_path / "played.txt")]
        with process(command, cwd=ROOT, env=environment) as game:
            yield Desk(tmp_path, environment, game)


def test_the_player_walks_and_is_stopped_on_all_four_sides(desk):
    state = desk.start_game()
    walks = (
        ("Right", "blockx", "player_x", 1), ("Down", "blocky", "player_y", 1),
        ("a", "blockx", "player_x", -1), ("w", "blocky", "player_y", -1),
    )  # fmt: skip
    for key, flag, axis, sign in walks:
        stopped, later = desk.push(key, flag)
        assert (getattr(stopped, axis) - getattr(state, axis)) * sign >= 8
        assert (later.player_x, later.player_y) == (stopped.player_x, stopped.player_y)
        desk.do("keyup", key)
        state = desk.until(lambda state: state.held == "none")

    desk.do("key", "F5")
    state = desk.until(lambda state: not state.running and "Paused" in state.words)
    machine = c64.Machine(build_once(ROOT / "game" / "main.ras"))
    shown = desk.screen()
    desk.do("key", "ctrl+q")
    assert desk.game.wait(PATIENCE_SECONDS) == 0

    # The recording leads a machine without a window to the very picture that was on the X screen.
    for frames, controls in read_recording(desk.folder / "played.txt"):
        machine.hold(controls)
        machine.run_frames(frames)
    assert (machine.frame, machine["player_x"]) == (state.frame, state.player_x)
    assert np.array_equal(shown[61:660:3, 161:1120:3], np.array(PALETTE)[machine.pixels[35:235, 32:352]])


def test_finding_out_why_the_player_stopped(desk):
    source = (ROOT / "game" / "collision.ras").read_text().split("\n")
    first, blocks = (
        next(number for number, line in enumerate(source, 1) if code in line)
        for code in ("tmp := player_x", "blockx := 1")
    )
    desk.start_game()
    desk.push("Right", "blockx")
    desk.do("key", "Tab", "keyup", "Right")
    paused = desk.until(lambda state: not state.running)

    desk.do("key", "F2", "key", "ctrl+shift+F6")
    desk.until(lambda state: state.frame == paused.frame - 10)

    desk.do("key", "ctrl+p")
    desk.until(lambda state: "Type part of" in state.words)
    desk.do("type", "PlayerBack")
    desk.do("key", "Return")
    desk.click(str(first), where=lambda x, y: 500 < x < 580)
    desk.until(lambda state: f"collision.ras:{first}" in state.words)
    desk.click("F5")
    state = desk.until(lambda state: state.line == first)
    assert state.frame == paused.frame - 10

    for _ in range(20):
        if state.blockx == 1 and state.line > blocks:
            break
        before = state
        desk.do("key", "F10")
        state = desk.until(lambda now, then=before.cycles: now.cycles > then)
    assert (before.line, before.blockx, state.blockx) == (blocks, 0, 1)
    assert "read cell" in state.words
    assert any("background_mask[" in words and "] = 1" in words for words, _ in state.texts)
