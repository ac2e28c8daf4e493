"""The tutorial's two procedures and the sliding around them, as they are compiled in the game."""

from functools import cache
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

import c64
from tests.game.playing import SCREEN, probe_cell, program

situations = given(
    x=st.integers(20, 323),
    y=st.integers(46, 229),
    switches=st.tuples(*[st.booleans()] * 4),
    seed=st.integers(0, 2**32),
)


@cache
def stopped_game() -> c64.Machine:
    return c64.Machine(program())


def arrange(x, y, switches, seed):
    """A random screen and mask; gives the machine, and a test for a solid cell beside the player's."""
    machine, chance = stopped_game(), Random(seed)
    screen, mask = chance.randbytes(1000), chance.choices([0, 1, 1, 2, 3, 255], k=256)
    column, row = (x - 12) // 8, (y - 38) // 8
    mask[screen[row * 40 + column]] = 0
    machine.write(SCREEN, screen)
    machine.write(program().symbols["background_mask"].address, bytes(mask))
    machine["player_x"], machine["player_y"] = x, y
    machine.joystick(**dict(zip(("left", "right", "up", "down"), switches, strict=True)))
    return machine, screen, lambda dx, dy: mask[screen[(row + dy) * 40 + column + dx]] == 1


def sprite_position(machine):
    registers = machine.read(0xD000, 17)
    return registers[0] + 256 * (registers[16] & 1), registers[1]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@situations
def test_the_two_procedures_follow_the_tutorial(x, y, switches, seed):
    machine, screen, solid = arrange(x, y, switches, seed)
    left, right, up, down = switches
    dx, dy = right - left, down - up
    blockx, blocky = solid(dx, dy) and (left or right), solid(dx, dy) and (up or down)
    column, row = (x - 12) // 8, (y - 38) // 8
    expected = {
        "i": column,
        "j": row,
        "map_player_direction": (dx + 40 * dy) % 256,
        "k": screen[(row + dy) * 40 + column + dx],
        "blockx": blockx,
        "blocky": blocky,
        "player_x": x if blockx else x + dx,
        "player_y": y if blocky else y + dy,
    }
    machine.call("MovePlayerSprite")
    assert {name: machine[name] for name in expected} == expected
    assert sprite_position(machine) == (expected["player_x"], expected["player_y"])


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@situations
def test_sliding_moves_along_each_free_axis_and_never_into_a_wall(x, y, switches, seed):
    machine, _, solid = arrange(x, y, switches, seed)
    dx, dy = switches[1] - switches[0], switches[3] - switches[2]
    step_x, step_y = dx * (not solid(dx, 0)), dy * (not solid(0, dy))
    if step_x and step_y and solid(dx, dy):
        step_y = 0
    machine.call("MovePlayerSliding")
    assert (machine["player_x"], machine["player_y"]) == sprite_position(machine) == (x + step_x, y + step_y)
    column, row = probe_cell(machine)
    assert not solid(column - (x - 12) // 8, row - (y - 38) // 8)
