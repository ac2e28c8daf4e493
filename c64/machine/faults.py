"""Says in the program's own terms why it cannot go on."""

from c64.machine.board import Board
from c64.machine.errors import MachineError
from c64.program import Program

_STRAY_BRK = 0x12  # our KERNAL jams on this for a BRK outside the program, with six bytes on the stack


def _error(board: Board, program: Program, message: str) -> MachineError:
    span = program.span_at(board.cpu.pc)
    return MachineError(message, board.cpu.pc, span.location if span else None)


def jammed(board: Board, program: Program) -> MachineError:
    pc = board.cpu.pc
    in_rom = board.memory.rom_at[pc >> 12] is not None and pc >> 12 != 0xD
    if in_rom and board.peek(pc) == _STRAY_BRK:
        low, high = (board.ram[0x100 + (board.cpu.sp + depth & 0xFF)] for depth in (5, 6))
        address = (high * 256 + low - 2) & 0xFFFF
        cause = "a jump went astray, or the file is cut off"
        return MachineError(f"the program ran into empty memory at ${address:04X}; {cause}", address)
    if in_rom:
        rom = "KERNAL" if pc >= 0xE000 else "BASIC"
        message = (
            f"the program jumped to ${pc:04X}, a part of the {rom} ROM that is missing; "
            "use --roms FOLDER to run it with your own ROMs or open-roms"
        )
    else:
        message = f"the CPU jammed at ${pc:04X}: opcode ${board.peek(pc):02X} halts it"
    return _error(board, program, message)


def still_busy(board: Board, program: Program, cycles: int) -> MachineError:
    return _error(board, program, f"the program is still busy after {cycles} cycles, at ${board.cpu.pc:04X}")


def not_returned(board: Board, program: Program, address: int, cycles: int) -> MachineError:
    symbols = (
        each for each in program.symbols.values() if each.address == address and each.kind != "constant"
    )
    name = next((f"'{symbol.name}'" for symbol in symbols), f"the routine at ${address:04X}")
    if board.is_idle():
        return _error(board, program, f"{name} never returns: it loops at ${board.cpu.pc:04X}")
    return _error(board, program, f"{name} has not returned after {cycles} cycles")
