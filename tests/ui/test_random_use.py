"""Whatever is pressed, clicked or typed, the window stays up."""

import random

import pygame
import pytest

from c64.ui.commands import COMMANDS
from tests.ui.harness import User, user_of

KEYS = [
    *COMMANDS,
    "Esc",
    "Esc",
    "Enter",
    "Ctrl+F",
    "up",
    "down",
    "left",
    "backspace",
    "delete",
    "home",
    "space",
]
ANSWERS = [
    "", " ", "0", "-1", "70000", "$d020", "player_x", "Look", "room.ras:9999", "shape[",
    "1 / 0", "\u0301é😀", "a" * 600,
    "help", "back 3", "frame 2 left", "mask shape", "delete 1",
    "no/such/file", ".", "~", "greeting", "break Move",
]  # fmt: skip


def use_at_random(user: User, seed: int, actions: int) -> None:
    chance = random.Random(seed)
    user.debugger.progress = lambda what, fraction: False  # an endless search is cancelled
    user.wait(20)
    user.press("Tab")

    def place():
        spots = user.window.mouse.hotspots
        if spots and chance.random() < 0.8:
            return chance.choice(spots).rect.center
        return chance.randrange(-20, 1300), chance.randrange(-20, 740)

    doings = (
        lambda: user.press(chance.choice(KEYS)),
        lambda: user.press(chance.choice(KEYS)),
        lambda: user.click(place()),
        lambda: user.click(place(), pygame.BUTTON_RIGHT),
        lambda: user.click(chance.choice(user.texts).rect) if user.texts else user.press("Tab"),
        lambda: user.drag(place(), place()),
        lambda: user.wheel(place(), chance.choice((-40, -1, 1, 3, 40))),
        lambda: user.enter(chance.choice(ANSWERS)),
        lambda: user.session.debugging or user.press("Esc", "Tab"),
    )
    for _ in range(actions):
        chance.choice(doings)()


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with user_of() as user:
        use_at_random(user, seed, 80)
        assert user.window.is_open
        if user.session.input.typing:
            user.press("Esc", "F3")
        user.press("Ctrl+Q")
        assert not user.window.is_open
