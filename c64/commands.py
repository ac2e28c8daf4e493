"""One function a command, which returns its exit status. Each imports what it needs, to start quickly."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import c64
from c64.diagnostics import BuildError, Diagnostic, Location
from c64.files import write_whole
from c64.program import Program
from c64.recording import Controls, read_recording

if TYPE_CHECKING:
    from c64.debug import Debugger
    from c64.machine import Machine

DEFAULT_FRAMES = 50


def play(options: Namespace) -> int:
    recording = _recording(options)
    program = _program(options)
    _check_output(options.record, program, options.input)
    with _window(), _running(program):
        from c64.ui import open_window

        return open_window(_debugger(program, options), recording=recording, record_to=options.record)


def debug(options: Namespace) -> int:
    recording = _recording(options)
    program = _program(options)
    if options.script is not None:
        from c64.debug import run_script

        with _running(program):
            debugger = _debugger(program, options)
            if recording:
                debugger.load_recording(recording)
            run_script(debugger, options.script, sys.stdout)
        return 0
    with _window(), _running(program):
        from c64.ui import open_window

        return open_window(_debugger(program, options), view="debug", recording=recording)


def build(options: Namespace) -> int:
    from c64.building import write_outputs

    program = _program(options)
    written = write_outputs(program, Path(options.output))
    if os.path.isfile(written[0]) and not _is_standard_output(written[0]):
        first, size = program.load_address, len(program.prg)
        others = f"; also {' and '.join(map(str, written[1:]))}" if written[1:] else ""
        print(f"{written[0]}: {size} bytes, ${first:04x}-${first + size - 3:04x}{others}")
    return 0


def run(options: Namespace) -> int:
    recording = _recording(options)
    program = _program(options)
    _check_output(options.screenshot, program, options.input)
    frames = options.frames
    if frames is None:
        frames = DEFAULT_FRAMES if options.input is None else sum(count for count, _ in recording)
    with _running(program):
        machine = (
            _debugger(program, options).machine
            if _is_snapshot(options.program)
            else c64.Machine(program, options.roms)
        )
        for name in options.print:
            _value(machine, program, name)  # a misspelt name should not cost a long run
        for count, controls in [*recording, (frames, Controls())]:
            if frames:
                machine.hold(controls)
                machine.run_frames(min(count, frames))
                frames -= min(count, frames)
    for name in options.print:
        for part, text in _printed(name, _value(machine, program, name)):
            print(f"{part}={text}")
    if options.screenshot is not None:
        from c64.machine import PALETTE
        from c64.png import encode_png

        write_whole(options.screenshot, encode_png(machine.pixels, PALETTE))
    return 0


def lesson(options: Namespace) -> int:
    from c64 import lessons

    with _as_usage_error(options):
        chosen = None if options.name is None else lessons.find_lesson(options.name)
        offset = None if options.offset is None else lessons.parse_offset(options.offset)
    if chosen is not None and not chosen.needs_window:
        print(lessons.z80_report(offset, options.source and Path(options.source)).rstrip("\n"))
        return 0
    if offset is not None or options.source is not None:
        options.usage_error("--offset and --source belong to the z80 lesson")
    if chosen is None:
        print(lessons.listing().rstrip("\n"))
        return 0
    print(chosen.introduction().rstrip("\n"), flush=True)
    source = Namespace(program=chosen.path, include=[], defines=[], roms=None)
    program = _program(source)
    with _window(), _running(program):
        from c64.ui import open_window

        return open_window(
            _debugger(program, source),
            view="debug",
            running=True,
            overlay=True,
            procedure=chosen.procedure,
            title=chosen.name,
        )


def new(options: Namespace) -> int:
    from c64.lessons import find_lesson, new_project

    with _as_usage_error(options):
        chosen = None if options.lesson is None else find_lesson(options.lesson)
    print(new_project(options.folder, chosen).rstrip("\n"))
    return 0


def selftest(options: Namespace) -> int:
    import subprocess
    from importlib.util import find_spec

    checkout = Path(__file__).resolve().parent.parent
    if not (checkout / "tests" / "paths.py").is_file():
        raise _failure("an installed bump64 has no tests; use 'python3 run.py selftest' in a checkout")
    if find_spec("pytest") is None:
        raise _failure("the tests need pytest; 'python3 run.py selftest' installs it")
    return subprocess.call([sys.executable, "-m", "pytest", *options.pytest_arguments], cwd=checkout)


def _failure(message: str) -> BuildError:
    return BuildError.at(Location("bump64"), message)


def _recording(options: Namespace) -> list[tuple[int, Controls]]:
    if options.input is None:
        return []
    recording = read_recording(options.input)
    if not recording:
        message = "this input file holds no frames; a line looks like '30 right+fire'"
        print(Diagnostic(Location(options.input), message, severity="warning"), file=sys.stderr)
    return recording


def _program(options: Namespace) -> Program:
    for folder in options.include:
        if not os.path.isdir(folder):
            raise BuildError.at(Location(folder), "-I names a folder, and there is no such folder")
    if _is_snapshot(options.program):
        from c64.debug import read_snapshot

        return read_snapshot(options.program).program
    program = c64.build(options.program, options.include, dict(options.defines))
    for warning in program.warnings:
        print(warning, file=sys.stderr)
    return program


def _debugger(program: Program, options: Namespace) -> "Debugger":
    machine = c64.Machine(program, options.roms)
    if not _is_snapshot(options.program):
        return c64.Debugger(
            machine, lambda: c64.build(options.program, options.include, dict(options.defines))
        )
    debugger = c64.Debugger(machine)
    debugger.load_snapshot(options.program)
    return debugger


def _is_snapshot(path: str | Path | None) -> bool:
    return path is not None and Path(path).suffix.lower() == ".snap"


def _check_output(path: str | None, program: Program, recording: str | None) -> None:
    """Says now what would go wrong after the run, and keeps a slip of the keyboard from costing a source."""
    from c64.building import is_input

    if path is None:
        return
    if is_input(program, path):
        reason = "the program is built from it"
    elif os.path.isdir(path):
        reason = "it is a folder"
    elif not os.path.isdir(os.path.dirname(path) or "."):
        reason = "its folder does not exist"
    elif recording and os.path.exists(path) and os.path.samefile(path, recording):
        reason = "it is the input file"
    else:
        return
    raise BuildError.at(Location(path), f"cannot write this file: {reason}")


def _is_standard_output(path: Path) -> bool:
    return path.parts[:2] in (("/", "dev"), ("/", "proc"))


@contextmanager
def _running(program: Program) -> Iterator[None]:
    """Reports a fault of the machine like any other: at the line that caused it."""
    try:
        yield
    except c64.MachineError as error:
        location = error.location or Location(program.path)
        lines = program.sources.get(location.file, "").split("\n")
        quoted = lines[location.line - 1] if 0 < location.line <= len(lines) else None
        raise BuildError.at(location, str(error), quoted) from None


@contextmanager
def _as_usage_error(options: Namespace) -> Iterator[None]:
    try:
        yield
    except (LookupError, ValueError) as error:
        options.usage_error(error.args[0])


@contextmanager
def _window() -> Iterator[None]:
    from c64.ui import NoDisplay

    try:
        yield
    except NoDisplay as error:
        raise _failure(str(error)) from None


def _value(machine: "Machine", program: Program, name: str) -> object:
    try:
        if not name.startswith("$"):
            return machine[name]
        if not re.fullmatch(r"\$[0-9a-fA-F]{1,4}", name):
            raise ValueError("an address goes from $0000 to $ffff")
        return machine.read(int(name[1:], 16), 1)[0]
    except (LookupError, ValueError) as error:
        raise BuildError.at(Location(program.path), f"cannot print '{name}': {error}") from None


def _printed(name: str, value: object) -> Iterator[tuple[str, str]]:
    """A number, or an array's numbers, to a line; a record gets a line for each field."""
    if isinstance(value, dict):
        for field, item in value.items():
            yield from _printed(f"{name}.{field}", item)
    elif not isinstance(value, list | bytes):
        yield name, str(value)
    elif all(isinstance(item, int) for item in value):
        yield name, ",".join(map(str, value))
    else:
        for index, item in enumerate(value):
            yield from _printed(f"{name}[{index}]", item)
