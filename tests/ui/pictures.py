"""Makes the pictures of the window in docs/images by playing the game.

Run: python -m tests.ui.pictures [FOLDER]
"""

import sys
from pathlib import Path

import numpy as np
import pygame

from c64.building import game_path
from c64.machine import PALETTE
from c64.png import encode_png
from tests.paths import ROOT
from tests.ui.harness import User, user_of

FOLDER = ROOT / "docs" / "images"


def start_game(user: User) -> None:
    user.wait(30)
    user.hold("space", 5)
    user.wait(30)


def walk_through(user: User, folder: Path) -> None:
    """The steps of docs/debugger.md, in its order."""
    start_game(user)
    user.hold("right", 130)
    user.press("F2")
    user.hold("right", 20)
    user.photograph(folder / "debugger-wall.png", pygame.Rect(140, 40, 1000, 680))

    user.press("Tab", "Ctrl+Shift+F6", "Ctrl+P")
    user.enter("PlayerBack")
    source = user.panel("Source")
    user.click(user.beside(user.find("tmp := player_x", "Source"), "Source")[0].rect)
    user.press("F5")
    user.send(pygame.WINDOWLEAVE)
    user.wait()
    user.photograph(folder / "debugger-break.png", source.union(user.panel("Breaks")))

    while "blockx := 1" not in current_line(user):
        user.press("F10")
    user.click(user.find("Profile", "Tabs"))
    user.send(pygame.WINDOWLEAVE)
    user.wait()
    user.photograph(folder / "debugger.png")

    user.press("F10")
    user.wheel(user.panel("Screen").move(110, -20).center, 2)
    user.send(pygame.WINDOWLEAVE)
    user.wait()
    user.photograph(folder / "debugger-reason.png", user.panel("Screen").union(user.panel("Tabs")))


def current_line(user: User) -> str:
    here = user.debugger.location
    return user.debugger.code.source(here.file)[here.line - 1]


def game(user: User, folder: Path) -> None:
    start_game(user)
    pixels = user.machine.pixels[19:251, 16:368]
    (folder / "game.png").write_bytes(encode_png(np.kron(pixels, np.ones((2, 2), np.uint8)), PALETTE))


def make_pictures(folder: Path) -> None:
    for scene in (walk_through, game):
        with user_of(game_path()) as user:
            scene(user, folder)


if __name__ == "__main__":
    make_pictures(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
