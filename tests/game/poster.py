"""Draws all the rooms side by side as docs/images/world.png: `python -m tests.game.poster`."""

import numpy as np

from c64.files import write_whole
from c64.machine import PALETTE, TEXT_LEFT, TEXT_TOP
from c64.png import encode_png
from tests.game.playing import new_game, visit
from tests.paths import ROOT


def picture_of(room: int) -> np.ndarray:
    machine = new_game()
    visit(machine, room, (10, 5), enemies=True)
    machine["safe_timer"] = 7  # the chef blinks out of sight
    machine.run_frames(2)
    return machine.pixels[TEXT_TOP + 16 : TEXT_TOP + 204, TEXT_LEFT - 2 : TEXT_LEFT + 322]


if __name__ == "__main__":
    world = np.block([[picture_of(row * 6 + column) for column in range(6)] for row in range(4)])
    write_whole(ROOT / "docs" / "images" / "world.png", encode_png(world, PALETTE))
