"""Reads files as people save them, and writes files whole or not at all."""

import codecs
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from c64.diagnostics import BuildError, Location

LARGEST_FILE = 4 * 1024 * 1024

# What a web page or word processor puts in place of plain characters. One for one, so columns hold.
_PLAIN = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff", " ")
    | dict.fromkeys("\u2018\u2019\u201a\u201b", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f", '"')
    | dict.fromkeys("\u2011\u2013\u2212", "-")
)
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOS_END_OF_FILE = "\x1a"


def read_bytes(path: str | Path, at: Location | None = None, *, limit: int = LARGEST_FILE) -> bytes:
    """The file's contents. A failure is reported `at` the place that named the file, if there is one."""
    try:
        mode = os.stat(path).st_mode
        data = None
        if stat.S_ISREG(mode):
            with open(path, "rb") as file:
                data = file.read(limit + 1)
        elif stat.S_ISFIFO(mode) and at is None and os.name == "posix":
            data = _read_pipe(path, limit + 1) or None
        if data is None:
            reason = "it is a folder" if stat.S_ISDIR(mode) else "it is not an ordinary file"
        elif len(data) > limit:
            reason = f"it is larger than {limit // 2**20} MB"
        else:
            return data
    except FileNotFoundError:
        reason = "there is no such file"
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
    except ValueError:
        reason = "that is not a valid file name"
    raise _unreadable(path, at, reason)


def _read_pipe(path: str | Path, size: int) -> bytes:
    """For `--input /dev/stdin` and the like. An ordinary open would wait for ever if it had no writer."""
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        os.set_blocking(pipe.fileno(), True)
        return pipe.read(size)


def read_text(path: str | Path, at: Location | None = None) -> str:
    """The file's text, whatever its encoding, with "\\n" for line ends and plain spaces and quotes."""
    text = _decode(read_bytes(path, at)).rstrip(_DOS_END_OF_FILE + "\0")
    if "\0" in text:
        raise _unreadable(path, at, "it is not a text file")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else text.lstrip("\ufeff").translate(_PLAIN)


def _unreadable(path: str | Path, at: Location | None, reason: str) -> BuildError:
    if at is None:
        return BuildError.at(Location(str(path)), f"cannot read this file: {reason}")
    return BuildError.at(at, f"cannot read '{path}': {reason}")


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    # UTF-16 without a mark: mostly ASCII, so every other byte is zero.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 4 and min(even, odd) <= len(data) // 64:
        return data.decode("utf-16-le" if odd > even else "utf-16-be", errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def find_file(name: str, folders: Iterable[Path]) -> Path | None:
    """The file `name` in the first folder that has it, forgiving backslashes and letter case."""
    relative = Path(name.replace("\\", "/"))
    for folder in folders:
        with suppress(OSError, ValueError):
            found = folder / relative
            if not found.exists():
                found = _in_any_case(folder, relative)
            if found.exists() and not found.is_dir():
                return found
    return None


def _in_any_case(folder: Path, relative: Path) -> Path:
    for part in relative.parts:
        if not (folder / part).exists():
            part = next((n for n in sorted(os.listdir(folder)) if n.casefold() == part.casefold()), part)
        folder /= part
    return folder


def write_whole(path: str | Path, data: bytes) -> None:
    """Writes all of `data`, or leaves the file as it was and raises BuildError."""
    try:
        if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
            # A device or pipe, such as /dev/stdout, must be written to and not replaced.
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
        return
    except FileNotFoundError:
        reason = "its folder does not exist"
    except OSError as error:
        reason = "it is a folder" if os.path.isdir(path) else (error.strerror or str(error)).lower()
    except ValueError:
        reason = "that is not a valid file name"
    raise BuildError.at(Location(str(path)), f"cannot write this file: {reason}")


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".bump64-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def data_folder(name: Literal["game", "assets", "docs"]) -> Path:
    """Where that folder is: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "data" / name
    return installed if installed.is_dir() else package.parent / name
