"""The arguments that directives take, and the bytes that texts become."""

from c64.asm.expressions import LineError
from c64.asm.syntax import Argument, Directive

FIXED_DATA = {"byte": 1, "word": 2, "screen": 1, "petscii": 1}  # bytes an item

# Directive: (what its arguments are, t for a text and n for a number; how many it needs; its usage).
_ARGUMENTS = {
    "org": ("nt", 1, 'org ADDRESS[, "block name"]'),
    "fill": ("nn", 1, ".fill COUNT[, VALUE]"),
    "reserve": ("n", 1, ".reserve COUNT"),
    "align": ("nn", 1, ".align MULTIPLE[, VALUE]"),
    "incbin": ("tnn", 1, 'incbin "FILE"[, SKIP[, LENGTH]]'),
    "include": ("t", 1, '.include "FILE"'),
    "error": ("t", 1, '.error "MESSAGE"'),
    "relax": ("", 0, ".relax"),
    "if": ("n", 1, ".if CONDITION"),
    "ifdef": ("n", 1, ".ifdef NAME"),
    "ifndef": ("n", 1, ".ifndef NAME"),
}

_PETSCII = (
    {chr(code): code for code in range(0x20, 0x41)}
    | {chr(ord("a") + letter): 0x41 + letter for letter in range(26)}
    | {chr(ord("A") + letter): 0xC1 + letter for letter in range(26)}
    | {"[": 0x5B, "£": 0x5C, "]": 0x5D, "^": 0x5E, "↑": 0x5E, "←": 0x5F, "_": 0xA4, "|": 0xDD}
)
_SCREEN_CODE_OF_GROUP = {0x20: 0x20, 0x40: 0x00, 0xA0: 0x60, 0xC0: 0x40}
_SCREEN = {char: _SCREEN_CODE_OF_GROUP[code & 0xE0] | code & 0x1F for char, code in _PETSCII.items()}
_LATIN_1 = {chr(code): code for code in range(256)}


def check_arguments(directive: Directive) -> None:
    arguments = directive.arguments
    if directive.name in FIXED_DATA and not arguments:
        raise LineError("expected a value", directive.token + 1)
    if directive.name not in _ARGUMENTS:
        return
    kinds, needed, usage = _ARGUMENTS[directive.name]
    if not needed <= len(arguments) <= len(kinds):
        raise LineError(f"write this as: {usage}", directive.token)
    for kind, argument in zip(kinds, arguments, strict=False):
        if kind == "n" and isinstance(argument.value, str) and len(argument.value) == 1:
            argument.value = ord(argument.value)
        if isinstance(argument.value, str) != (kind == "t"):
            raise LineError(f"write this as: {usage}", argument.token)


def encode_text(directive: str, text: Argument) -> bytes:
    table = {"screen": _SCREEN, "petscii": _PETSCII}.get(directive, _LATIN_1)
    try:
        return bytes(table[char] for char in str(text.value))
    except KeyError as error:
        raise LineError(f"the C64 has no character {error}", text.token) from None
