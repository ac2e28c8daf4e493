"""The command line: what may be typed, and how each kind of failure ends. `commands` does the work."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from difflib import get_close_matches

from c64 import __version__, commands
from c64.diagnostics import BuildError

_SUMMARIES = {
    "play": "play a program in a window (the default)",
    "debug": "open a program in the debugger, or run a script of debugger commands",
    "build": "make a .prg, with its assembly and its labels",
    "run": "run a program without a window",
    "lesson": "list the lessons, or open one",
    "new": "start a project of your own",
    "selftest": "run bump64's own tests, in a checkout; further arguments go to pytest",
}
_EXAMPLES = """examples:
  bump64                                  play the game
  bump64 debug main.ras                   step through a program, forwards and backwards
  bump64 run main.ras --print score       run 50 frames and print a variable
  bump64 COMMAND --help                   the options of a command"""
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0 done, 1 the user's program or file is at fault, 2 wrong usage."""
    # numpy would start a thread for each core, which slows start-up; we do no linear algebra.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        status: int = getattr(commands, options.command)(options)
        sys.stdout.flush()
        return status
    except SystemExit as request:  # argparse's way out, after --help or wrong usage
        return int(request.code or 0)
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("bump64: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    """Raises SystemExit after printing help, the version, or what is wrong."""
    parser, parsers = _parsers()
    words = list(arguments)
    first = words[0] if words else ""
    if first == "selftest":
        return argparse.Namespace(command=first, pytest_arguments=words[1:])
    if first == "help":
        words = [*words[1:2], "--help"]
    elif first not in (*_SUMMARIES, "-h", "--help", "--version"):
        if _NAME.fullmatch(first) and not any(map(os.path.exists, (first, f"{first}.ras"))):
            close = get_close_matches(first.lower(), _SUMMARIES, n=1)
            hint = f"did you mean '{close[0]}'?" if close else f"use one of: {', '.join(_SUMMARIES)}"
            parser.error(f"unknown command '{first}'; {hint}")
        words.insert(0, "play")
    options, strangers = parser.parse_known_args(_with_offset_attached(words))
    options.usage_error = parsers[options.command].error
    if strangers:
        options.usage_error(f"unrecognized arguments: {' '.join(strangers)}")
    return options


def _with_offset_attached(words: list[str]) -> list[str]:
    """argparse would take the -5,3 of `--offset -5,3` for an option."""
    if "--offset" not in words[:-1]:
        return words
    at = words.index("--offset")
    return [*words[:at], f"--offset={words[at + 1]}", *words[at + 2 :]]


def _parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="bump64",
        description="A Pascal compiler, a C64, and a debugger that runs backwards.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"bump64 {__version__}")
    choices = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands", required=True)
    parsers = {
        name: choices.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, summary in _SUMMARIES.items()
    }
    for name in ("play", "debug", "build", "run"):
        _add_program(parsers[name])
    for name in ("play", "debug", "run"):
        add = parsers[name].add_argument
        add("--input", metavar="FILE", help="play this recording of the joystick and keys")
        add("--roms", metavar="FOLDER", help="use the kernal, basic and chargen files in this folder")

    add = parsers["play"].add_argument
    add("--record", metavar="FILE", help="save what you press, as an input file")
    add = parsers["debug"].add_argument
    add("--script", metavar="FILE", help="open no window: obey these commands and print the answers")
    add = parsers["build"].add_argument
    add("-o", "--output", metavar="OUT.prg", required=True, help="also writes OUT.asm and OUT.sym")
    add = parsers["run"].add_argument
    add("--frames", metavar="N", type=_frames, help="how long to run (default: the whole input, or 50)")
    add("--screenshot", metavar="OUT.png", help="save the last frame")
    add("--print", metavar="NAME", action="append", default=[], help="print a variable at the end")
    add = parsers["lesson"].add_argument
    add("name", metavar="NAME", nargs="?", help="left out: list the lessons")
    add("--offset", metavar="DX,DY", help="the z80 lesson: how far apart the two sprites are")
    add("--source", metavar="FILE", help="the z80 lesson: run your own copy of its code")
    add = parsers["new"].add_argument
    add("--lesson", metavar="NAME", help="start from a copy of this lesson")
    add("folder", metavar="FOLDER", help="a new or empty folder; its program is FOLDER/main.ras")
    return parser, parsers


def _add_program(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("program", metavar="PROGRAM", nargs="?", help="a .ras, .asm, .prg or .snap file (default: the game)")
    add("-I", dest="include", metavar="FOLDER", action="append", default=[],
        help="look here too for units and included files")  # fmt: skip
    add("-D", dest="defines", metavar="NAME[=VALUE]", action="append", default=[], type=_define,
        help="define a name; its value is 1 unless given")  # fmt: skip


def _define(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not _NAME.fullmatch(name.strip()):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME or NAME=VALUE")
    return name.strip(), value if equals else "1"


def _frames(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 to 999999999")
    return int(text)
