import pytest

import c64


class Pascal:
    """Builds and runs small programs in a temporary folder."""

    def __init__(self, folder):
        self.folder = folder

    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def source(self, declarations, statements):
        """The declarations are on line 2; if they take one line, the statements are on line 4."""
        return self.save("main.ras", f"program Test; var\n{declarations}\nbegin\n{statements}\nend.\n")

    def build(self, declarations, statements="", **options):
        return c64.build(self.source(declarations, statements), **options)

    def start(self, declarations, statements="", **options):
        return c64.Machine(self.build(declarations, statements, **options))

    def run(self, declarations, statements="", **options):
        machine = self.start(declarations, statements, **options)
        machine.run_until_idle(max_cycles=20_000_000)
        return machine

    def errors(self, declarations, statements="", **options):
        with pytest.raises(c64.BuildError) as failure:
            self.build(declarations, statements, **options)
        return failure.value.diagnostics

    def warnings(self, declarations, statements=""):
        return [warning.message for warning in self.build(declarations, statements).warnings]


@pytest.fixture
def pascal(tmp_path):
    return Pascal(tmp_path)
