"""Makes a random well-typed program that ends, and whose indexes stay inside their arrays."""

import random
from dataclasses import replace

from tests.pascal.random_programs import tree
from tests.pascal.random_programs.tree import BYTE, INTEGER, Binary, Number, Place

_OPERATORS = ["+", "+", "+", "-", "-", "*", "*", "/", "mod", "&", "|", "xor", "<<", ">>"]
_RELATIONS = ["=", "<>", "<", "<=", ">", ">="]
_EDGES = [0, 1, 2, 3, 5, 7, 8, 10, 16, 40, 100, 127, 128, 254, 255]
_WIDE_EDGES = [256, 257, 512, 1000, 32767, 32768, 65280, 65535]
_LONG_EDGES = [65536, 100000, 0x7FFFFF]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.program = tree.Program()
        # Few types and few variables in a program, so that its statements have much to do with each other.
        self.types = [
            BYTE,
            *self.random.sample([*tree.SCALARS, BYTE, INTEGER, INTEGER], self.random.randint(1, 4)),
        ]
        self.writable, self.read_only = [], []
        self.loop_depth = 0
        self.may_call = True

    def generate(self):
        program, pick = self.program, self.random
        self.writable = [self.scalar(f"v{n}", pick.choice(self.types)) for n in range(pick.randint(3, 7))]
        for name, length in (("small", 8), ("other", pick.choice([16, 256, 600]))):
            type_ = pick.choice([t for t in self.types if length < 600 or t.width < 3])
            values = [self.number_of(type_) for _ in range(length)] if length <= 16 else []
            program.arrays[name] = type_, length, values
        program.pointers = {"ptr": "small", "far": "other"}
        program.members = {f"m{n}": pick.choice(self.types) for n in range(pick.randint(1, 3))}
        for number in range(pick.randint(0, 3)):
            program.routines.append(self.recursive(number) if pick.random() < 0.2 else self.routine(number))
        aimed = [self.point(pointer, Number(0)) for pointer in program.pointers]
        program.body = aimed + self.statements(pick.randint(5, 12), 2)
        return program

    def scalar(self, name, type_):
        self.program.scalars[name] = type_, self.number_of(type_)
        return Place(name, type_)

    def number_of(self, type_):
        limit = 256**type_.width
        number = self.random.choice(
            [self.random.randrange(limit), self.edge(type_.width), limit - 1, limit // 2]
        )
        return number - limit if type_.signed and number >= limit // 2 else number

    def edge(self, width):
        return self.random.choice(_EDGES + _WIDE_EDGES * (width > 1) + _LONG_EDGES * (width > 2))

    def number(self):
        type_ = self.random.choice(self.types)
        if type_.signed and self.random.random() < 0.4:
            return Number(-self.random.choice(_EDGES[1:13]))
        return Number(self.edge(type_.width) if self.random.random() < 0.7 else self.random.randrange(256))

    def routine(self, number):
        pick = self.random
        parameters = [Place(f"p{number}_{n}", pick.choice(self.types)) for n in range(pick.randint(0, 3))]
        routine = tree.Routine(f"R{number}", parameters, pick.choice([None, *self.types, *self.types]))
        routine.inline = pick.random() < 0.25
        outside = self.writable, self.read_only
        if routine.inline:  # storing to its parameter would change the argument
            self.read_only = self.read_only + parameters
        else:
            self.writable = self.writable + parameters
        routine.body = self.statements(pick.randint(0, 3), 1)
        routine.value = routine.result and self.expression(2)
        self.writable, self.read_only = outside
        return routine

    def recursive(self, number):
        depth, carried = Place(f"depth{number}", BYTE), Place(f"p{number}", self.random.choice(self.types))
        routine = tree.Routine(f"R{number}", [depth, carried], self.random.choice(self.types), stacked=True)
        self.read_only += routine.parameters
        again = tree.Call(routine, (Binary("-", depth, Number(1)), self.expression(1)))
        sides = self.random.sample([again, self.expression(1)], 2)
        step = tree.Assign(self.place(0), Binary(self.random.choice("+-*"), *sides))
        routine.body = [tree.If(Binary(">", depth, Number(0)), [step], [])]
        routine.value = Binary("+", carried, self.expression(1))
        del self.read_only[-2:]
        return routine

    def call(self, routine, depth):
        arguments = [self.expression(depth - 1) for _ in routine.parameters]
        if routine.stacked:
            arguments[0] = Number(self.random.randint(0, 3))
        return tree.Call(routine, tuple(arguments))

    def index(self, length, depth):
        """Always below `length`."""
        pick = self.random
        counters = [place for place in self.read_only if place.name.startswith("up")]
        if counters and length >= 8 and pick.random() < 0.6:  # these stay within 1..5
            counter = pick.choice(counters)
            return pick.choice([counter, counter, Binary(pick.choice("+-"), counter, Number(1))])
        if depth <= 0 or pick.random() < 0.3:
            return Number(pick.randrange(length))
        bytes_ = [place for place in self.writable if place.type == BYTE]
        if length >= 256 and bytes_ and pick.random() < 0.5:
            byte = pick.choice(bytes_)
            return pick.choice([byte, Binary(pick.choice("+-"), byte, Number(pick.choice([1, 2, 41])))])
        return Binary("&", self.variable_expression(depth - 1), Number(2 ** (length.bit_length() - 1) - 1))

    def place(self, depth):
        program, pick = self.program, self.random
        chance = pick.random()
        if chance < 0.6:
            return pick.choice(self.writable)
        if chance < 0.78:
            name = pick.choice(list(program.arrays))
            type_, length, _ = program.arrays[name]
            return Place(name, type_, self.index(length, depth))
        if chance < 0.88:
            name = pick.choice(list(program.pointers))
            type_, length, _ = program.arrays[program.pointers[name]]
            # A call in the index could move the pointer, and the language does not say which comes first.
            may_call, self.may_call = self.may_call, False
            index = self.index(length // 2, depth)
            self.may_call = may_call
            return Place(name, type_, index)
        member, type_ = pick.choice(list(program.members.items()))
        if chance < 0.92:
            return Place(program.RECORD, type_, None, member)
        return Place(program.RECORDS, type_, self.index(program.RECORD_COUNT, depth), member)

    def expression(self, depth):
        return self.number() if self.random.random() < 0.25 else self.variable_expression(depth)

    def variable_expression(self, depth):
        pick = self.random
        chance = pick.random()
        functions = [routine for routine in self.program.routines if routine.result and self.may_call]
        if depth <= 0 or chance < 0.25:
            return (
                pick.choice(self.read_only) if self.read_only and pick.random() < 0.2 else self.place(depth)
            )
        if chance < 0.35 and functions:
            return self.call(pick.choice(functions), depth)
        if chance < 0.45:
            operator = pick.choice(["-", "not", "lo", "hi", *tree.CASTS])
            return tree.Unary(operator, self.variable_expression(depth - 1))
        if chance < 0.47:
            return Binary("+", tree.Truth(self.condition(depth - 1)), self.variable_expression(depth - 1))
        operator, left = pick.choice(_OPERATORS), self.variable_expression(depth - 1)
        if operator in ("<<", ">>"):
            masked = Binary("&", self.variable_expression(depth - 2), Number(pick.choice([7, 15, 31, 259])))
            return Binary(operator, left, Number(pick.randint(0, 17)) if pick.random() < 0.75 else masked)
        right = self.number() if pick.random() < 0.35 else self.expression(depth - 1)
        return Binary(operator, *((right, left) if pick.random() < 0.25 else (left, right)))

    def condition(self, depth):
        pick = self.random
        chance = pick.random()
        if depth > 0 and chance < 0.3:
            return Binary(pick.choice(["and", "or"]), self.condition(depth - 1), self.condition(depth - 1))
        if depth > 0 and chance < 0.36:
            return tree.Unary("not", self.condition(depth - 1))
        sides = [self.variable_expression(pick.randint(0, 2)), self.expression(pick.randint(0, 1))]
        return Binary(pick.choice(_RELATIONS), *(sides[::-1] if pick.random() < 0.2 else sides))

    def point(self, pointer, entries):
        array = self.program.pointers[pointer]
        return tree.Point(pointer, array, entries, (1, 2, 4)[self.program.arrays[array][0].width - 1])

    def statements(self, count, depth):
        return [statement for _ in range(count) for statement in self.statement(depth)]

    def statement(self, depth):
        program, pick = self.program, self.random
        chance = pick.random() * (1 if depth > 0 else 0.68)
        if chance < 0.38:
            return [tree.Assign(self.place(2), self.expression(pick.randint(0, 3)))]
        if chance < 0.5:
            place = self.place(1)
            return [tree.Assign(place, Binary(pick.choice(_OPERATORS[:-2]), place, self.expression(1)))]
        if chance < 0.57:
            may_call, self.may_call = self.may_call, False
            place, self.may_call = self.place(1), may_call
            return [tree.Count(pick.choice(["inc", "dec"]), place)]
        if chance < 0.6:
            pointer = pick.choice(list(program.pointers))
            return [self.point(pointer, self.index(program.arrays[program.pointers[pointer]][1] // 2, 0))]
        if chance < 0.65:
            procedures = [routine for routine in program.routines if not routine.result]
            return [self.call(pick.choice(procedures), 2)] if procedures else []
        if chance < 0.68:
            leave = tree.Leave(pick.choice(["break", "continue"]))
            return [tree.If(self.condition(0), [leave], [])] if self.loop_depth else []
        if chance < 0.83:
            return [tree.If(self.condition(2), self.body(depth), self.body(depth) * (pick.random() < 0.5))]
        if chance < 0.86:
            values = pick.sample(range(4), 3)
            arms = [(values[:2], self.body(depth)), (values[2:], self.body(depth))]
            return [tree.Case(Binary("&", self.variable_expression(1), Number(3)), arms, self.body(depth))]
        return self.loop(depth)

    def body(self, depth):
        return self.statements(self.random.randint(1, 3), depth - 1)

    def loop(self, depth):
        pick = self.random
        style = pick.choice(["up", "up", "any", "while"])
        counter = self.scalar(f"{style}{len(self.program.scalars)}", pick.choice([BYTE, BYTE, INTEGER]))
        self.read_only.append(counter)
        self.loop_depth += 1
        body = self.body(depth)
        self.loop_depth -= 1
        self.read_only.pop()
        turns, inclusive = pick.randint(1, 5), pick.random() < 0.3
        if style == "while":
            condition = Binary(">", counter, Number(0))
            condition = pick.choice([condition, Binary("and", condition, self.condition(0))])
            return [
                tree.Assign(counter, Number(turns)),
                tree.While(condition, [tree.Count("dec", counter), *body]),
            ]
        loop = tree.For(counter, 1, 1 + turns - inclusive, 1, inclusive, body)
        if style == "any":
            start, step = pick.choice([0, 3, 127, 253, 255]), pick.choice([1, 2, -1, -3])
            end = (start + step * (turns - inclusive)) % 256**counter.type.width
            loop = replace(loop, start=start, end=end, step=step)
        return [loop]
