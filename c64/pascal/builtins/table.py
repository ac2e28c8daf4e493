"""Every built-in, by its name in lower case."""

BUILTINS: dict[str, object] = {}
