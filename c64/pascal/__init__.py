"""The TRSE Pascal compiler: a front end that ends in `ir`, and a back end that starts from it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from c64.program import Program


def compile_pascal(
    path: str | Path, include: Iterable[str | Path] = (), defines: Mapping[str, object] | None = None
) -> Program:
    """Raises BuildError."""
    # Imported here so that the debugger and the source view can have the parser without the rest.
    from c64.pascal.backend import generate
    from c64.pascal.frontend import analyse, room_for_trees

    with room_for_trees():
        return generate(analyse(path, include, defines))
