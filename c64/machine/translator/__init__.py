"""Translates hot 6502 code into Python functions."""

from c64.machine.board import Board


class Translator:
    def __init__(self, board: Board) -> None:
        self.board = board

    def select(self, stops: frozenset[int]) -> dict[int, object]:
        return {}

    def warm(self, pc: int) -> bool:
        return False

    def run(self) -> bool:
        return False

    def before_load(self, ram: bytes) -> None:
        pass

    def clear(self) -> None:
        pass
