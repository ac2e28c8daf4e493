import pytest

from tests.lessons import costs


def test_the_table_in_the_docs_is_what_is_measured():
    pytest.importorskip("z80")
    [written] = costs.TABLE.findall(costs.PAGE.read_text(encoding="utf-8"))
    assert written == costs.table(), "run `python -m tests.lessons.costs` to rewrite the table"
