"""Runs the command as it is, and after each turn of its window's loop writes what a test may wait for.

Usage: python -m tests.ui.watched STATE.json ARGUMENTS...
"""

import json
import sys
from pathlib import Path

from c64.cli import main
from c64.ui.window import Window
from tests.ui.harness import recording_text

VARIABLES = ("game_state", "player_x", "player_y", "blockx", "blocky")


def watch(path: Path, arguments: list[str]) -> int:
    tick, draft = Window.tick, path.with_suffix(".tmp")

    def reported_tick(window, frames=1):
        tick(window, frames)
        session, machine = window.session, window.session.debugger.machine
        state = {name: machine[name] for name in VARIABLES} | {
            "frame": machine.frame,
            "cycles": machine.cycles,
            "running": session.running,
            "held": str(machine.controls),
            "line": 0 if session.running else session.debugger.location.line,
            "size": window.display.surface.get_size(),
            "sprite": (machine.display.sprites[0].left, machine.display.sprites[0].top),
            "texts": [(text.words, text.rect.center) for text in texts],
        }
        draft.write_text(json.dumps(state))
        draft.replace(path)

    Window.tick = reported_tick
    with recording_text() as texts:
        return main(arguments)


if __name__ == "__main__":
    sys.exit(watch(Path(sys.argv[1]), sys.argv[2:]))
