"""The ROM images: ours, made from the assembly here and assets/font.txt, or the user's own."""

from c64.firmware.images import Roms, kernal_labels, roms

__all__ = ["Roms", "kernal_labels", "roms"]
