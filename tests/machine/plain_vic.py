"""A slow and obvious model of one raster line of a steady picture, to check the real painter against."""

TEXT_TOP_LINE = 48  # before vertical scrolling


class PlainVic:
    def __init__(self, registers, bank, colours):
        self.r, self.bank, self.colours = registers, bank, colours

    def graphics(self, line, x):
        """The colour of the background layer at a sprite coordinate, and whether that is foreground."""
        r = self.r
        extended, bitmap, multicolour = r[0x11] & 0x40, r[0x11] & 0x20, r[0x16] & 0x10
        invalid = extended and (bitmap or multicolour)
        row, glyph_row = divmod(line - TEXT_TOP_LINE - (r[0x11] & 7), 8)
        column, pixel = divmod(x - 24 - (r[0x16] & 7), 8)
        if not 0 <= column < 40:
            return 0 if invalid else r[0x21], False
        code, colour, address = 0, 0, 0x3FFF
        if 0 <= row < 25:
            cell = row * 40 + column
            code, colour = self.bank[(r[0x18] >> 4) * 1024 + cell], self.colours[cell]
            base = (r[0x18] & 8) * 1024 + cell * 8 if bitmap else (r[0x18] & 14) * 1024 + code * 8
            address = base + glyph_row
        byte = self.bank[address & ~0x600 if extended else address]
        if multicolour and (bitmap or colour & 8):
            pair = byte >> (6 - pixel // 2 * 2) & 3
            inks = (code >> 4, code & 15, colour) if bitmap else (r[0x22], r[0x23], colour & 7)
            ink, is_set = (r[0x21], *inks)[pair], pair >= 2
        else:
            is_set = bool(byte << pixel & 0x80)
            inks = (code & 15, code >> 4) if bitmap else (r[0x21 + (code >> 6 if extended else 0)], colour)
            ink = inks[is_set]
        return 0 if invalid else ink, is_set

    def sprites(self, line):
        """By X coordinate, the number and colour of each sprite that is opaque there, foremost first."""
        r, found = self.r, {}
        for number in range(8):
            enabled, high, tall, wide, multicolour = (
                r[at] >> number & 1 for at in (0x15, 0x10, 0x17, 0x1D, 0x1C)
            )
            y, left = r[2 * number + 1], r[2 * number] + 256 * high
            rows = [(line - start) % 312 >> tall for start in (y + 1, y + 257)[: 1 + (y < 56)]]
            if not enabled or min(rows) >= 21 or left >= 504:
                continue
            address = self.bank[(r[0x18] >> 4) * 1024 + 1016 + number] * 64 + min(rows) * 3
            bits = int.from_bytes(self.bank[address : address + 3], "big")
            for offset in range(24 << wide):
                pixel = offset >> wide
                pair = bits >> (22 - pixel // 2 * 2) & 3 if multicolour else (bits >> (23 - pixel) & 1) * 2
                if pair:
                    colour = (r[0x25], r[0x27 + number], r[0x26])[pair - 1]
                    found.setdefault((left + offset) % 504, []).append((number, colour))
        return found

    def is_open(self, line):
        top, bottom = (51, 251) if self.r[0x11] & 8 else (55, 247)
        return top <= line < bottom and self.r[0x11] & 0x10

    def line(self, line):
        r, sprites = self.r, self.sprites(line)
        pixels = [r[0x20]] * 384
        for x in (range(24, 344) if r[0x16] & 8 else range(31, 335)) if self.is_open(line) else ():
            pixels[x + 8], is_set = self.graphics(line, x)
            for number, colour in sprites.get(x, [])[:1]:
                if not (is_set and r[0x1B] >> number & 1):
                    pixels[x + 8] = colour
        return pixels

    def collisions(self):
        with_sprites = with_background = 0
        for line in range(312):
            for x, here in self.sprites(line).items():
                bits = sum(1 << number for number, _ in here)
                with_sprites |= bits if len(here) > 1 else 0
                with_background |= bits if self.is_open(line) and self.graphics(line, x)[1] else 0
        return with_sprites, with_background
