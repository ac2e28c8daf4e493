"""What the VIC is set to show at one moment, in the terms a person or a debugger would use."""

from dataclasses import dataclass, field

import numpy as np

from c64.machine.vic import registers as reg
from c64.machine.vic.background import Background
from c64.machine.vic.chip import Vic
from c64.machine.vic.frame import FIRST_VISIBLE_LINE, HEIGHT, SPRITE_LEFT, TEXT_LEFT, TEXT_TOP, Band, Shape
from c64.machine.vic.graphics import Bytes, bit_pairs
from c64.machine.vic.painter import Mask, foreground_mask
from c64.machine.vic.sprites import Run

CLEAR = 255
_MODES = {
    0: "text",
    reg.MULTICOLOUR: "multicolour text",
    reg.EXTENDED: "extended colour text",
    reg.BITMAP: "bitmap",
    reg.BITMAP | reg.MULTICOLOUR: "multicolour bitmap",
}


@dataclass(frozen=True, slots=True)
class Sprite:
    """`x` and `y` are the registers; `left`, `top`, `width` and `height` are in the picture."""

    number: int
    enabled: bool
    x: int
    y: int
    left: int
    top: int
    width: int
    height: int
    colour: int
    multicolour: bool
    shared_colours: tuple[int, int]
    expand_x: bool
    expand_y: bool
    behind: bool
    pointer: int
    address: int
    data: bytes = field(repr=False)

    def pixels(self) -> Bytes:
        """Colour numbers, with 255 where the sprite is clear."""
        shape = Shape(self.data, self.multicolour, self.expand_x, 0, 2 - self.expand_y, self.height)
        colours = (CLEAR, self.shared_colours[0], self.colour, self.shared_colours[1])
        return np.array(colours, np.uint8).take(bit_pairs(shape))


@dataclass(frozen=True, slots=True)
class Display:
    mode: str
    enabled: bool
    bank: int  # its first address
    screen_address: int
    charset_address: int
    bitmap_address: int
    border: int
    backgrounds: tuple[int, ...]
    scroll_x: int
    scroll_y: int
    columns: int
    rows: int
    left: int  # where cell (0, 0) is in the picture
    top: int
    sprites: tuple[Sprite, ...] = field(repr=False)
    screen: bytes = field(repr=False)
    colours: bytes = field(repr=False)
    charset: bytes = field(repr=False)
    _whole_frame: Band = field(repr=False)

    def foreground(self) -> Mask:
        """The pixels of the picture that sprites collide with, if the whole frame were shown this way."""
        return foreground_mask(self._whole_frame)[FIRST_VISIBLE_LINE:].copy()


def _describe_sprite(vic: Vic, number: int) -> Sprite:
    values, address = vic.values, vic.sprites.shape_address(number)
    strip = vic.sprites.strip(number, Run(0, 21, 0, 2), 0, 21)
    expand_y = bool(values[reg.EXPAND_Y] >> number & 1)
    return Sprite(
        number=number,
        enabled=bool(values[reg.SPRITES_ENABLED] >> number & 1),
        x=vic.registers.sprite_x(number),
        y=values[2 * number + 1],
        left=strip.x + SPRITE_LEFT,
        top=values[2 * number + 1] + 1 - FIRST_VISIBLE_LINE,
        width=24 << strip.shape.expand_x,
        height=21 << expand_y,
        colour=strip.colours[1],
        multicolour=strip.shape.multicolour,
        shared_colours=(strip.colours[0], strip.colours[2]),
        expand_x=strip.shape.expand_x,
        expand_y=expand_y,
        behind=strip.behind,
        pointer=(address - vic.registers.bank) // 64,
        address=address,
        data=vic.memory.fetch(address, 63),
    )


def describe(vic: Vic) -> Display:
    registers, memory = vic.registers, vic.memory
    control_1, control_2 = vic.values[reg.CONTROL_1], vic.values[reg.CONTROL_2]
    background = Background(registers, memory)
    background.close(FIRST_VISIBLE_LINE + HEIGHT)
    return Display(
        mode=_MODES.get(background.bands[0].mode, "invalid"),
        enabled=bool(control_1 & reg.DISPLAY_ON),
        bank=registers.bank,
        screen_address=registers.screen_address,
        charset_address=registers.charset_address,
        bitmap_address=registers.bitmap_address,
        border=vic.values[reg.BORDER],
        backgrounds=tuple(vic.values[reg.BACKGROUND : reg.SHARED_COLOURS]),
        scroll_x=control_2 & 7,
        scroll_y=control_1 & 7,
        columns=40 if control_2 & reg.COLUMNS_40 else 38,
        rows=25 if control_1 & reg.ROWS_25 else 24,
        left=TEXT_LEFT + (control_2 & 7),
        top=TEXT_TOP - 3 + (control_1 & 7),
        sprites=tuple(_describe_sprite(vic, number) for number in range(8)),
        screen=memory.fetch(registers.screen_address, 1000),
        colours=bytes(memory.colours[:1000]),
        charset=memory.fetch(registers.charset_address, 0x800),
        _whole_frame=background.bands[0],
    )
