"""The 256 characters that the VIC draws with."""

from functools import lru_cache, partial

import numpy as np
import pygame
from pygame import Rect

from c64.debug import DebugError
from c64.ui import theme
from c64.ui.painter import Hotspot, Painter
from c64.ui.panels.panel import Panel

_CODES = 256
_COLOURS = (theme.BACKDROP, theme.TEXT, theme.PANEL)  # paper, ink, the lines between characters


class CharsetPanel(Panel):
    title = "Charset"

    def draw_contents(self, ui: Painter, header: Rect, body: Rect) -> None:
        display = self.debugger.machine.display
        ui.label(f"${display.charset_address:04x} ", header, theme.DIM, 1)
        area = body.inflate(-ui.gap, -ui.gap)
        across = max((32, 16, 64, 24, 26, 28), key=lambda count: _scale(area, count))
        pitch = 8 * max(1, _scale(area, across)) + 1
        sheet = _draw_sheet(bytes(display.charset), across, pitch)
        place = sheet.get_rect(center=area.center)
        with ui.clipped(body):
            ui.surface.blit(sheet, place)
        along, down = (ui.mouse[0] - place.x) // pitch, (ui.mouse[1] - place.y) // pitch
        if place.clip(body).collidepoint(ui.mouse) and (code := down * across + along) < _CODES:
            cell = Rect(place.x + along * pitch - 1, place.y + down * pitch - 1, pitch + 1, pitch + 1)
            ui.outline(cell, theme.YELLOW)
            address = display.charset_address + 8 * code
            uses = display.screen.count(code)
            hint = f"Code {code} (${code:02x}) at ${address:04x}, in {uses} cells{self._mask_of(code)}"
            ui.hot(Hotspot(cell, hint, partial(self.bench.show_memory, address)))

    def _mask_of(self, code: int) -> str:
        if not (table := self.debugger.mask_table):
            return ""
        try:
            return f", {table}[{code}] = {self.debugger.evaluate(f'{table}[{code}]')}"
        except DebugError:
            return ""


def _scale(area: Rect, across: int) -> int:
    return (min(area.width // across, area.height // -(-_CODES // across)) - 1) // 8


@lru_cache(2)
def _draw_sheet(charset: bytes, across: int, pitch: int) -> pygame.Surface:
    down, scale = -(-_CODES // across), (pitch - 1) // 8
    glyphs = np.unpackbits(np.frombuffer(charset, np.uint8)).reshape(_CODES, 8, 8)
    cells = np.full((down * across, pitch, pitch), 2, np.uint8)
    cells[:_CODES, :-1, :-1] = glyphs.repeat(scale, 1).repeat(scale, 2)
    pixels = cells.reshape(down, across, pitch, pitch).swapaxes(1, 2)
    sheet = pygame.image.frombuffer(pixels.tobytes(), (across * pitch, down * pitch), "P")
    sheet.set_palette(_COLOURS)
    return sheet.convert()
