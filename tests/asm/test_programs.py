"""Assembly files and .prg files as Programs."""

import pytest

from c64.asm import basic_line, build_assembly, format_labels, load_prg
from c64.diagnostics import BuildError

SOURCE = """\
pointer = $fb
LIVES = 3
start:  jsr draw
        jmp *
        .include "Parts\\DRAW.asm"
score:  .word 1000
table:  incbin "bytes.bin", 1, 20
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "draw.asm").write_text("draw:   lda #LIVES+EXTRA\n.next   sta (pointer),y\n  rts\n")
    (tmp_path / "bytes.bin").write_bytes(bytes(range(30)))
    (tmp_path / "main.asm").write_text(SOURCE)
    return build_assembly(tmp_path / "main.asm", defines={"EXTRA": "2"})


def test_symbols_get_kinds_and_types_from_their_use(project):
    found = {name: (s.kind, s.type and s.type.kind, s.size) for name, s in project.symbols.items()}
    assert found == {
        "EXTRA": ("constant", None, 0),
        "LIVES": ("constant", None, 0),
        "pointer": ("variable", "pointer", 2),
        "start": ("procedure", None, 6),
        "draw": ("procedure", None, 5),
        "draw.next": ("label", None, 0),
        "score": ("variable", "integer", 2),
        "table": ("variable", "array", 20),
    }


def test_the_source_map_follows_includes(project):
    location = project.span_at(project.symbols["draw.next"].address + 1).location
    assert (location.file[-8:], location.line, location.procedure) == ("draw.asm", 2, "draw")
    assert project.start == project.first_statement == 0x080D
    assert len(project.inputs) == 3


def test_the_written_assembly_stands_alone(project, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("out") / "out.asm"
    elsewhere.write_text(project.assembly)
    assert build_assembly(elsewhere).prg == project.prg


def test_labels_go_to_a_file_and_come_back(project, tmp_path):
    (tmp_path / "out.prg").write_bytes(project.prg)
    (tmp_path / "out.sym").write_text(format_labels(project.symbols))
    loaded = load_prg(tmp_path / "out.prg")
    assert loaded.symbols["draw_next"].address == project.symbols["draw.next"].address
    assert "LIVES" not in loaded.symbols


def test_an_include_cycle_is_refused(tmp_path):
    (tmp_path / "a.asm").write_text('.include "b.asm"')
    (tmp_path / "b.asm").write_text('nop\n.include "a.asm"')
    with pytest.raises(BuildError, match=r"b\.asm:2:10: error: 'a\.asm' includes itself"):
        build_assembly(tmp_path / "a.asm")


def prg_with(statements):
    return b"\x01\x08\xff\x08\x0a\x00" + statements + b"\0\0\0" + bytes(100)


@pytest.mark.parametrize(
    ("prg", "start"),
    [
        (b"\x01\x08" + basic_line(2061) + b"\x60", 2061),
        (prg_with(b"\x9e (2064)"), 2064),
        (prg_with(b"\x9e20 64 HELLO"), 2064),
        (prg_with(b'\x99"\x9e9999":\x9e2070:\x8f\x9e1'), 2070),
        (prg_with(b"\x9e\xc2(43)\xaa256\xac\xc2(44)\xaa26"), 2075),
        (b"\x00\xc0\x60", 0xC000),
    ],
)
def test_where_a_prg_starts(prg, start, tmp_path):
    (tmp_path / "a.prg").write_bytes(prg)
    assert load_prg(tmp_path / "a.prg").start == start


@pytest.mark.parametrize(
    ("prg", "message"),
    [
        (b"", "cut off"),
        (b"\x01\x08\x0b\x08\x0a\x00\x9e20", "cut off"),
        (b"\x01\x08" + basic_line(2061), "cut off"),
        (prg_with(b'\x99"HI"'), "without a SYS line"),
        (prg_with(b"\x9e70000"), "not an address"),
        (b"\xff\xff\x01\x02", "past the end of memory"),
        (b"PSID\0\x02" + bytes(200), "a SID tune"),
    ],
)
def test_a_prg_that_cannot_start(prg, message, tmp_path):
    (tmp_path / "a.prg").write_bytes(prg)
    with pytest.raises(BuildError, match=message):
        load_prg(tmp_path / "a.prg")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.lbl", "al 00080D .go\r\n"),
        ("a.vs", "al C:80d .go"),
        ("A.SYM", ".label go=$80d"),
        ("a.sym", "go = $080d"),
    ],
)
def test_label_files_of_other_tools(name, text, tmp_path):
    (tmp_path / "a.prg").write_bytes(prg_with(b"\x9e2061"))
    (tmp_path / name).write_text(text)
    assert load_prg(tmp_path / "a.prg").symbols["go"].address == 0x080D
