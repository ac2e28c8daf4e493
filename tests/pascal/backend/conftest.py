import pytest

import c64


@pytest.fixture
def build(tmp_path):
    def build(source):
        path = tmp_path / "main.ras"
        path.write_text(source, encoding="utf-8")
        return c64.build(path)

    return build


@pytest.fixture
def run(build):
    def run(source):
        machine = c64.Machine(build(source))
        machine.run_until_idle(max_cycles=10**7)
        return machine

    return run
