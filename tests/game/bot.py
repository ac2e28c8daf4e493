"""Plays Burger Run by joystick, and records game/walkthrough.txt.

    python -m tests.game.bot

The bot reads the game's variables but never changes one. When a stretch goes badly it returns to a
snapshot and tries again with other random choices, so only the good attempts are in the recording.
"""

import heapq
import random
from collections.abc import Callable, Iterator

import c64
from c64.files import write_whole
from c64.recording import JOYSTICK_BITS, Controls, format_recording
from tests.paths import ROOT

WALKTHROUGH = ROOT / "game" / "walkthrough.txt"

# A direction leaves the room that way, "fight" clears it, and a tile's name fetches that tile.
ROUTE = """
    west SKATES fight west fight BUN east east
    east fight north fight west fight KEY east south
    east fight east fight LETTUCE south fight TOMATO KEY BIG_HEART north west west
    south fight east HOT_SAUCE west west fight west fight west fight PATTY north east
    north fight west BIG_HEART east north fight west fight CHEESE east east fight BIG_BOTTLE south east
    east fight east north fight KEY west fight west fight TOP_BUN
"""
DIRECTIONS = {"west": (-1, 0), "east": (1, 0), "north": (0, -1), "south": (0, 1)}
WIDTH, HEIGHT = 20, 11
FREE, SOLID, DOORWAY, LOCKED, HAZARD, HIDDEN, LOOT = range(7)
FIRE = JOYSTICK_BITS["fire"]
MOST_FRAMES_A_STRETCH = 3000
MOST_ATTEMPTS = 60

Tile = tuple[int, int]


def stick(dx: int, dy: int) -> int:
    names = ["left"] * (dx < 0) + ["right"] * (dx > 0) + ["up"] * (dy < 0) + ["down"] * (dy > 0)
    return sum(JOYSTICK_BITS[name] for name in names)


def tile_at(x: int, y: int) -> Tile:
    """The tile under the middle of a sprite."""
    return (x - 12) // 16, (y - 54) // 16


def middle_of(tile: Tile) -> tuple[int, int]:
    return tile[0] * 16 + 20, tile[1] * 16 + 62


class Bot:
    def __init__(self, machine: c64.Machine) -> None:
        self.machine = machine
        self.held: list[int] = []
        self.chance = random.Random(0)
        self.tiles: dict[Tile, int] = {}
        self.mask: list[int] = []
        self.spikes, self.crate = machine["TILE_SPIKES"], machine["TILE_CRATE"]
        self.pools = machine["TILE_POOL"], machine["TILE_BANK"]

    def hold(self, bits: int, frames: int = 1) -> None:
        self.machine.hold(Controls(port2=bits))
        self.machine.run_frames(frames)
        self.held += [bits] * frames

    def play(self) -> str:
        """From the title to the ending; gives the text of the recording."""
        text = "# Burger Run, from the title to the ending. Made by: python -m tests.game.bot\n"
        self.hold(0, 75)
        self.hold(FIRE, 5)
        self.hold(0, 30)
        for goal in ROUTE.split():
            self._achieve(goal)
            if goal in DIRECTIONS:
                title = self.machine.read(self.machine["room_data"] + 224, 32).rstrip(b"\0")
                text += self._take_recording() + f"\n# {''.join(chr(c + 64 * (c < 32)) for c in title)}\n"
        self.hold(0, 150)
        return text + self._take_recording()

    def _take_recording(self) -> str:
        held, self.held = self.held, []
        return format_recording((1, Controls(port2=bits)) for bits in held)

    def _achieve(self, goal: str) -> None:
        snapshot, length, health = self.machine.snapshot(), len(self.held), self.machine["health"]
        for attempt in range(MOST_ATTEMPTS):
            self.chance.seed(attempt)
            if self.attempt(goal, least_health=max(1, health - attempt // 3)):
                return
            self.machine.restore(snapshot)
            del self.held[length:]
        raise RuntimeError(f"the bot cannot do '{goal}' in room {self.machine['room']}")

    def attempt(self, goal: str, least_health: int = 1) -> bool:
        moves = (
            self._fight() if goal == "fight" else self._leave(goal) if goal.islower() else self._fetch(goal)
        )
        self._look()
        for frame, bits in enumerate(moves):
            self.hold(bits)
            if self.machine["health"] < least_health or frame > MOST_FRAMES_A_STRETCH:
                return False
            self._look()
        return True

    def _look(self) -> None:
        screen = self.machine.read(0x0400 + 80, 880)
        self.tiles = {(x, y): screen[y * 80 + x * 2] // 4 for y in range(HEIGHT) for x in range(WIDTH)}
        self.mask = self.machine["background_mask"][::4]
        self.position = self.machine["player_x"], self.machine["player_y"]
        actors = zip(*(self.machine[f"actor_{name}"] for name in ("kind", "x", "y")), strict=True)
        shootable = range(self.machine["PEA"], self.machine["BARON_PART"] + 1)
        self.enemies = [(x, y) for kind, x, y in actors if kind in shootable]

    def _leave(self, direction: str) -> Iterator[int]:
        dx, dy = DIRECTIONS[direction]
        room = self.machine["room"]

        def is_exit(tile: Tile) -> bool:
            return (tile[0] + dx, tile[1] + dy) not in self.tiles

        while self.machine["room"] == room:
            yield stick(dx, dy) if is_exit(tile_at(*self.position)) else self._shoot() or self._walk(is_exit)
        yield from [0] * self.machine["DARK_FRAMES"]

    def _fetch(self, name: str) -> Iterator[int]:
        wanted = self.machine[f"TILE_{name}"]
        yield from [0] * (HEIGHT + 1)  # for the bars to open
        while wanted in self.tiles.values() and self.machine["game_state"] == 1:
            yield self._shoot() or self._walk(lambda tile: self.tiles[tile] == wanted)

    def _fight(self) -> Iterator[int]:
        while self.machine["enemies_left"]:
            if self.chance.random() < 0.01:
                yield from [stick(self.chance.randint(-1, 1), self.chance.randint(-1, 1))] * 6
            targets = [tile_at(*enemy) for enemy in self.enemies]
            yield self._shoot() or self._walk(lambda tile, targets=targets: self._covers(tile, targets))

    def _covers(self, tile: Tile, targets: list[Tile]) -> bool:
        """Whether this is a good place to shoot from."""
        if self.mask[self.tiles[tile]] not in (FREE, LOOT) or self.tiles[tile] == self.spikes:
            return False
        offsets = [(x - tile[0], y - tile[1]) for x, y in targets]
        if any(max(abs(dx), abs(dy)) < 2 for dx, dy in offsets):
            return False
        return any(
            (dx == 0 or dy == 0) and abs(dx + dy) < 7 and self._in_sight(middle_of(tile), dx * 16, dy * 16)
            for dx, dy in offsets
        )

    def _in_sight(self, start: tuple[int, int], dx: int, dy: int) -> bool:
        steps = max(abs(dx), abs(dy)) // 4 + 1
        path = (tile_at(start[0] + dx * n // steps, start[1] + dy * n // steps) for n in range(steps))
        tiles = (self.tiles.get(tile, self.crate) for tile in path)
        return all(tile in self.pools or self.mask[tile] not in (SOLID, LOCKED, HIDDEN) for tile in tiles)

    def _can_shoot(self) -> bool:
        return not self.machine["reload_timer"] and self.machine["ammo"] and not self.machine["was_firing"]

    def _shoot(self) -> int:
        for x, y in self.enemies if self._can_shoot() else []:
            dx, dy = x - self.position[0], y - self.position[1]
            aim = (dx, 0) if abs(dy) < 10 else (0, dy) if abs(dx) < 10 else (dx, dy)
            lined_up = 0 in aim or abs(abs(dx) - abs(dy)) < 8
            if lined_up and abs(dx) + abs(dy) < 110 and self._in_sight(self.position, *aim):
                return stick(*aim) | FIRE
        return 0

    def _walk(self, is_goal: Callable[[Tile], bool]) -> int:
        tile = self._next_tile(is_goal)
        dx, dy = (there - here for there, here in zip(middle_of(tile), self.position, strict=True))
        if self.tiles.get(tile) == self.crate and min(abs(dx), abs(dy)) < 4 and self._can_shoot():
            return (stick(dx, 0) if abs(dx) > abs(dy) else stick(0, dy)) | FIRE
        if self.tiles.get(tile) == self.spikes and self.tiles[tile_at(*self.position)] != self.spikes:
            spikes_are_down = 0 < self.machine["frame_count"] % 128 < 60
            if not spikes_are_down:
                return 0
        return stick(dx if abs(dx) > 2 else 0, dy if abs(dy) > 2 else 0)

    def _next_tile(self, is_goal: Callable[[Tile], bool]) -> Tile:
        """The first step of the cheapest way to a goal, by Dijkstra's method."""
        start = tile_at(*self.position)
        danger = [tile_at(*enemy) for enemy in self.enemies]
        queue, seen = [(0, start, start)], {start}
        while queue and start in self.tiles:
            cost, tile, first = heapq.heappop(queue)
            if is_goal(tile):
                return first
            for dx, dy in DIRECTIONS.values():
                near = tile[0] + dx, tile[1] + dy
                kind = self.tiles.get(near)
                if near in seen or kind is None or (self.mask[kind] == SOLID and kind != self.crate):
                    continue
                seen.add(near)
                price = 4 if kind in (self.spikes, self.crate) else 60 if self.mask[kind] == HAZARD else 1
                price += sum(8 for x, y in danger if abs(x - near[0]) < 2 and abs(y - near[1]) < 2)
                heapq.heappush(queue, (cost + price, near, near if tile == start else first))
        return start


if __name__ == "__main__":
    bot = Bot(c64.Machine(c64.build(ROOT / "game" / "main.ras")))
    write_whole(WALKTHROUGH, bot.play().encode())
    print(f"{WALKTHROUGH}: {bot.machine.frame} frames, game_state={bot.machine['game_state']}")
