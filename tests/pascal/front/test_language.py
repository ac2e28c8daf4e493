"""Small programs, and the values that they must leave."""

import re

import pytest

import c64
from tests.paths import SHARED, needs_shared

NUMBERS = """b : byte = 200; c : byte = 100; w : integer = 1000; big : integer = 40000; l : long = 100000;
s : signed byte = -7; t : signed integer = -300; yes : boolean = true; const WIDE : integer = 2;
rb : byte; rw : integer; rl : long; rt : signed integer;"""


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("rb := (b + c) / 2", 22),
        ("rw := (b + c) / 2", 150),
        ("rb := (b + 300) / 4", 125),
        ("rb := (b + c) / WIDE", 150),
        ("rb := 200 * 2 / 4", 100),
        ("rw := c - b", 65436),
        ("rw := w + s", 993),
        ("rw := -1", 65535),
        ("rw := byte(b + c)", 44),
        ("rw := byte(s)", 249),
        ("rt := integer(s) / 2", -3),
        ("rb := integer(b + c) / 2", 150),
        ("rb := hi(b * c)", 78),
        ("rb := hi(513) * 16 + lo(513)", 33),
        ("rb := bankbyte(l)", 1),
        ("rl := l * 3 + w", 301000),
        ("rl := w * w", 1000000),
        ("rl := l >> 4 << 1", 12500),
        ("rt := s / 2", -3),
        ("rt := s mod 4", -3),
        ("rt := t / 7", -42),
        ("rt := t >> 1", -150),
        ("rt := big / s", -5714),
        ("rt := -7 / 2", -3),
        ("rb := s / b", 0),
        ("rb := b / (c - 100)", 255),
        ("rb := mod(big + 7, 10)", 7),
        ("rw := mod16(big, 300)", 100),
        ("rb := c & 7 + 8", 12),
        ("rb := 1 + 3 shl 1", 7),
        ("rb := c xor 1 | 2 ^ 4", 99),
        ("rb := not b", 55),
        ("rw := not b", 65335),
        ("rb := not 128", 127),
        ("rb := not yes", 0),
        ("rb := not (b = c)", 1),
        ("rb := b + c > 250", 0),
        ("rb := s < c", 1),
        ("rb := s < b", 1),
        ("rb := s < 200", 1),
        ("rb := t < big", 1),
        ("rb := s = 249", 1),
        ("rb := big + s > 39000", 1),
        ("rb := b = 1 and c = 1 or c = 100", 1),
        ("rb := b and 1", 1),
        ("rb := (b > 3) & (c < 6)", 0),
        ("rb := 5; rb <<= 2; rb += 1; rb *= 2; rb -= 2; rb /= 4; rb |= 64; rb &= 127; rb >>= 1", 37),
        ("rb := 'A' + %11 + $0A + 0x01", 79),
        ("RB := C", 100),
        ("rw := sizeof(l) + sizeof(integer) * 10", 24),
    ],
)
def test_expression(pascal, statement, expected):
    assert pascal.run(NUMBERS, statement)[statement[:2].lower()] == expected


@pytest.mark.parametrize(
    ("statements", "rounds", "counter"),
    [
        ("for i := 0 to 5 do inc(n)", 5, 5),
        ("fori i := 0 to 5 do inc(n)", 6, 6),
        ("for i := 0 to 0 do inc(n)", 256, 0),
        ("fori i := 0 to 255 do inc(n)", 256, 0),
        ("fori i := 20 to 0 step -2 do inc(n)", 11, 254),
        ("last := 3; for i := 0 to last do begin last := 8; inc(n) end", 8, 8),
        ("last := 3; fori i := 0 to 9 step last do inc(n)", 4, 12),
        ("for i := 0 to 9 do begin if i = 4 then break; inc(n) end", 4, 4),
        ("for i := 0 to 9 do begin if i > 2 then continue; inc(n) end", 3, 9),
        ("for i := 1 to 5 unroll do n += i", 10, 5),
        ("fori i := 1 to 9 unroll do begin if i = 2 then continue; if n > 5 then break; n += i end", 8, 5),
        ('for i := 0 to 3 unroll do asm("\nlda i\nbeq skip\ninc n\nskip:")', 2, 3),
        ("while i < 3 do begin inc(i); inc(n, 2) end", 6, 3),
        ("while i > 0 do inc(n)", 0, 0),
        ("repeat inc(i); if i = 1 then continue; inc(n) until i = 4", 3, 4),
        ("inc(n); return; inc(n)", 1, 0),
    ],
)
def test_loop(pascal, statements, rounds, counter):
    machine = pascal.run("i, last : byte; n : integer;", statements)
    assert (machine["n"], machine["i"]) == (rounds, counter)


@pytest.mark.parametrize("ending", ["else r[i] := 9;", "else r[i] := 9; end;"])
def test_case_with_lists_and_ranges(pascal, ending):
    statements = f"for i := 0 to 7 do begin case i + 1 of 1: r[i] := 1; 2, 3: r[i] := 2; 5..6: ; {ending} end"
    assert pascal.run("i : byte; r : array[7] of byte;", statements)["r"] == [1, 2, 2, 9, 0, 0, 9]


PROGRAMS = {
    "indexes wrap as bytes unless they are wider": (
        "d : byte = -40; w : integer = 260; p : pointer; t : array[300] of byte; a, b : byte;",
        "t[1] := 5; t[260] := 6; p := #t; a := p[d + 41]; b := p[w]",
        {"a": 5, "b": 6},
    ),
    "a long array of integers": (
        't : array[200] of integer = buildtable("i * 3"); i : byte = 199; p : ^integer; a, b : integer;',
        "a := t[i]; p := #t; b := p[i - 1] + p^",
        {"a": 597, "b": 594},
    ),
    "addresses": (
        "const R : address = $C000; v : byte at $C002; p : pointer; a : byte; w : integer;",
        "R := 1; R[1] := 2; v := 4; p := R + 1; ^$C003 := 8; a := R + p^ + p[1] + R[3]; w := #v",
        {"a": 15, "w": 0xC002},
    ),
    "constants that hold a variable's address": (
        "t : array[4] of byte; const THIRD : address = #t + 3 - 1; const SECOND : address = THIRD - 1;",
        'THIRD := 3; SECOND := THIRD - 1; asm("inc SECOND")',
        {"t": [0, 3, 3, 0]},
    ),
    "names at one address follow each other": (
        "a, b : integer at $C000; w : integer;",
        "w := #b",
        {"w": 0xC002},
    ),
    "a pointer walks on to the neighbours": (
        "a, b, c : byte; d : byte = 1; i : byte;",
        "for i := 0 to 9 do begin inc(b); inc(c) end; fill(#a, 7, 3)",
        {"a": 7, "b": 7, "c": 7, "d": 1},
    ),
    "an index with a call is worked out once": (
        "t : array[4] of byte; n : byte; function Next() : byte; begin inc(n); Next := n end;",
        "t[Next()] += 5; inc(t[Next()])",
        {"t": [0, 5, 1, 0], "n": 2},
    ),
    "records": (
        """P = record x : byte; y : integer = 7; end; one, two : P; many : array[3] of P = ((1, 2), (3, 400));
        i : byte = 1; a : integer;""",
        "one.x := 5; two := one; many[2] := many[i]; many[i].y += 1; a := many[2].y + many[i].y + sizeof(P)",
        {"two": {"x": 5, "y": 7}, "a": 804, "many[0].y": 2, "many[2].x": 3},
    ),
    "records that a pointer walks through": (
        "P = record x, y : byte; next : ^P; end; many : array[3] of P; p : ^P; a : byte;",
        "many[0].next := #many[2]; many[2].y := 9; p := #many; a := p.next.y + p[2].y + p^.next^.y",
        {"a": 27},
    ),
    "records with arrays": (
        "P = record t : array[3] of integer; end; many : array[50] of P; i : byte = 49; a : integer;",
        "many[i].t[2] := 300; many[1] := many[i]; a := many[1].t[i - 47]",
        {"a": 300},
    ),
    "classes": (
        """Point = class x : byte;
            procedure Move(by : byte); begin this.x += by; this.Clamp() end;
            procedure Clamp(); begin if x > 9 then x := 9 end;
            function Twice() : integer; begin Point::Twice := this.x * 200 end;
        end;
        Ship = class hull : byte; at : Point; end;
        fleet : array[4] of Ship; p : pointer of Ship; a : integer;""",
        "fleet[2].at.Move(4); p := #fleet[2]; p.at.Move(7); Point_Move(#fleet[0].at, 1); a := p.at.Twice()",
        {"a": 1800, "fleet[0].at.x": 1},
    ),
    "locals are static and can be used from outside": (
        "a : byte; procedure Count(); var n : byte = 5; begin inc(n) end;",
        "Count(); Count; a := n",
        {"a": 7},
    ),
    "recursion": (
        "a : integer; function Fib(n : byte stack) : integer;"
        "begin if n < 2 then Fib := n else Fib := Fib(n - 1) + Fib(n - 2) end;",
        "a := Fib(14)",
        {"a": 377},
    ),
    "forward declarations": (
        """a : byte; function Odd(n : byte) : boolean; forward;
        function Even(n : byte) : boolean; begin Even := n = 0 or Odd(n - 1) end;
        function Odd(n : byte) : boolean; begin Odd := n <> 0 and Even(n - 1) end;""",
        "a := Odd(7) * 2 + Even(7)",
        {"a": 2},
    ),
    "global, var and register parameters": (
        """g, a, b : byte; w : integer; t : array[2] of byte;
        procedure Twice(g : global byte; var into : byte); begin into := g * 2 end;
        procedure Take(_x, _a : byte); begin a := _a + 1; b := _x end;
        procedure Wide(_xy : integer); begin w := _xy end;""",
        "Twice(4, t[1]); Take(g, t[1]); Wide(1234)",
        {"g": 4, "t": [0, 8], "a": 9, "b": 4, "w": 1234},
    ),
    "inline arguments are evaluated once, before the body": (
        """n, a, b, c : byte; function Next() : byte; begin inc(n); Next := n end;
        function Sum(x, y : byte) : byte inline; begin if x = 0 then returnvalue(99); Sum := x + x + y end;
        procedure Spoil(x : byte) inline; begin c := 0; c := c + x; x := 0 end;
        procedure Clear(x : byte) inline; begin c := 0; c := c + x end;""",
        "a := Sum(Next(), Next()); b := Sum(Sum(n, 1), Sum(n, Next())) + Sum(0, 0);"
        "c := 3; Spoil(c); Clear(c)",
        {"a": 4, "b": 116, "c": 3},
    ),
    "an inline routine's register parameter outlasts a statement": (
        "a, b : byte; procedure P(_a : byte) inline; begin a := _a + 1; b := _a end;",
        "P(a + 4)",
        {"a": 5, "b": 4},
    ),
    "overloads by purity, with templates": (
        """a, b, c, v : byte;
        procedure Put(to_ : integer pure_number; n : byte pure_number) inline;
        begin asm("\n lda #[n]+1\n bne {label0}\n{label0} sta [to_]") end;
        procedure Put(to_ : integer pure_number; n : byte pure_variable) inline;
        begin asm("\n lda [n]\n asl a\n sta [to_]") end;
        procedure Put(to_ : pointer; n : byte); begin to_^ := n end;""",
        "v := 10; Put(#a, 8); Put(#a, 9); Put(#b, v); Put(#c, v + 1)",
        {"a": 10, "b": 20, "c": 11},
    ),
    "a constant passed on to a routine that wants a pointer variable": (
        "t : array[2] of byte; procedure Wipe(p : pointer) inline; begin fill(p, 3, 2) end;",
        "Wipe(#t)",
        {"t": [3, 3]},
    ),
    "assembly knows Pascal's names, even those of registers and instructions": (
        """x, a, inx : byte; t : array[] of byte = (5, 6, 7); const K : byte = 2;
        procedure Helper(); var own : byte; begin asm("\nshared: sta own\n rts") end;""",
        'x := 1; asm("\n ldx x\n lda t,x ; x, a\n sta a\n lda #K\n jsr shared\n'
        ' lda localVariable_Helper_own\n sta inx")',
        {"a": 6, "inx": 2},
    ),
    "assembly knows the fields of records": (
        "R = record y, x : byte; end; many : array[3] of R; one : R; __start : byte;",
        'many[1].x := 4; asm("\n ldx #1\n lda many_R_x,x\n sta one_R_x\n sta __start")',
        {"one.x": 4, "__start": 4},
    ),
    "arrays of arrays": (
        "m : array[2] of array[3] of byte = ((1, 2, 3), (4, 5, 6)); i : byte = 1; a : byte;",
        "a := m[i][2] * 10 + m[0, i]",
        {"a": 62},
    ),
    "two procedures may use one label": (
        'n : byte; procedure A(); begin asm("\n jmp on\non inc n") end;'
        "procedure B(); assembler; asm\n jmp on\non: inc n\nend;",
        "A(); B()",
        {"n": 2},
    ),
    "values left in registers": (
        """a, b : byte; w : integer;
        function F() : integer; begin asm("\n lda #1\n ldy #2") end;
        procedure P(_x : byte); begin asm("txa") end;
        procedure Q(); begin returnvalue(6) end;""",
        "w := F(); a := P(5); b := Q()",
        {"w": 513, "a": 5, "b": 6},
    ),
    "procedure pointers": (
        "n : byte; procedure A(); begin n += 1 end; procedure B(); begin n += 10 end;"
        "t : array[] of pointer = (#A, #B); p : pointer;",
        "p := #A; call(p); call(t[1])",
        {"n": 11},
    ),
    "strings": (
        """s : string = "AB"; c : cstring = ("a@", 7); list : array[] of string = ("X", ("Y", 90));
        p : pointer; a, b, n : byte; copy : string; after : byte = 5;""",
        's := "LONGER"; copy := list[1]; p := "Q"; a := p[0]; b := c[0] + c[1] + c[2]; n := length(c)',
        {"s[5]": 82, "copy[1]": 90, "a": 81, "b": 8, "n": 3, "after": 5},
    ),
    "tables": (
        """const K : byte = 3; a : array[4] of byte = buildtable("i % 2 ? -i : Math.floor(K / 2) + (i << 4)");
        b : array[] of byte = buildtable2d(2, 2, "i + 10 * j"); c : array[4] of byte = buildsinetable(100);
        d : array[] of byte = (lo($1234), hi($1234), "A");""",
        "",
        {"a": [1, 255, 33, 253], "b": [0, 1, 10, 11], "c": [50, 100, 50, 0], "d": [0x34, 0x12, 65]},
    ),
    "parts of addresses as initial values": (
        "t : array[300] of byte; parts : array[] of byte = (hi(#t + 299), lo(#t + 299)); ok : boolean;",
        "ok := createinteger(parts[0], parts[1]) = #t[299]",
        {"ok": 1},
    ),
    "the user's names hide the predefined ones": (
        "max, sine, red : byte; a : byte; procedure Wait(); begin a += 100 end;",
        "max := 3; sine := 4; red := 5; a := max(max, sine) + red + WHITE; Wait()",
        {"a": 110},
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(pascal, name):
    declarations, statements, expected = PROGRAMS[name]
    machine = pascal.run(declarations, statements)
    assert {name: machine[name] for name in expected} == expected


def test_a_block_places_its_declarations(pascal):
    declarations = (
        '@startblock $3000 "Mine"\nv : array[2] of byte; procedure P(); begin end;\n@endblock\nw : byte;'
    )
    symbols = pascal.build(declarations, "P()").symbols
    assert {symbols[name].address >> 8 for name in ("v", "P")} == {0x30}
    assert symbols["w"].address < 0x3000


def test_a_block_that_is_left_open_holds_the_main_program(pascal):
    machine = pascal.run('a : byte;\n@startblock $3000 "Main"', "a := 3")
    assert (machine["a"], machine.cpu.pc >> 8) == (3, 0x30)


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("language/*.ras")), ids=lambda path: path.stem)
def test_reference_program(path):
    machine = c64.Machine(c64.build(path))
    machine.run_until_idle()
    expected = {
        name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", path.read_text().split("\n")[0])
    }
    assert expected
    assert {name: machine[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "declaration", "statement"),
    [
        ("RED", "p : string = @TEXT;", ""),
        ("1984", "p : string = @TEXT;", ""),
        ("HI", "p : pointer;", "p := @TEXT;"),
        ("SCORE", "p : pointer; score : byte;", "p := @TEXT;"),
    ],
)
def test_a_define_stays_text_though_it_spells_a_name(pascal, text, declaration, statement):
    machine = pascal.run(f'@define TEXT "{text}"\n{declaration} second : byte;', statement + "second := p[1]")
    assert machine["second"] == ord(text[1])


def test_a_method_that_calls_itself_keeps_its_object(pascal):
    declarations = """Node = class value : byte; next : ^Node;
        function Sum() : byte; begin Sum := value; if next <> nil then Sum := next.Sum() + value end; end;
        first, second, third : Node; total : byte;"""
    statements = """first.value := 1; second.value := 2; third.value := 4;
        first.next := #second; second.next := #third; total := first.Sum()"""
    assert pascal.run(declarations, statements)["total"] == 7


def test_a_local_variable_can_be_on_the_stack(pascal):
    declarations = """total : byte; function Sum(n : byte) : byte; var held : byte stack;
        begin held := n; if n = 0 then Sum := 0 else Sum := Sum(n - 1) + held end;"""
    assert pascal.run(declarations, "total := Sum(3)")["total"] == 6
    assert "only a procedure's own" in pascal.errors("n : byte stack;")[0].message
