"""The reference: what docs/language.md says that a program does."""

import operator
from collections import defaultdict

from tests.pascal.random_programs import tree

_WRAPPING = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_WRAPPING |= {"&": operator.and_, "|": operator.or_, "xor": operator.xor}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MOST_STATEMENTS = 1500


class TooLongError(Exception):
    pass


def wrap(number, width, signed=False):
    number %= 256**width
    return number - 256**width if signed and number >= 256**width // 2 else number


def kind(node):
    """An expression's own width, and whether it is signed; None for a constant, which has no say in that."""
    match node:
        case tree.Number(value):
            return 1 if -128 <= value < 256 else 2 if -32768 <= value < 65536 else 3, None
        case tree.Place(type=type_) | tree.Call(tree.Routine(result=type_)):
            return type_.width, type_.signed
        case tree.Unary("lo" | "hi") | tree.Truth():
            return 1, False
        case tree.Unary(cast, operand) if cast in tree.CASTS:
            width, signed = kind(operand)
            return tree.CASTS[cast], signed and width < tree.CASTS[cast]
        case tree.Unary(_, operand) | tree.Binary("<<" | ">>", operand):
            return kind(operand)
    sides = kind(node.left), kind(node.right)
    width = max(width for width, _ in sides)
    if node.operator in ("/", "mod"):
        return width, any(signed for _, signed in sides)
    return width, max(side for side in sides if side[1] is not None)[1]


class Interpreter:
    def __init__(self, program):
        self.program = program
        self.cells = defaultdict(int)  # by (name, index, member), as unsigned numbers
        self.pointing = dict.fromkeys(program.pointers, 0)
        self.statements_run = 0
        for name, (type_, value) in program.scalars.items():
            self.cells[name, None, ""] = wrap(value, type_.width)
        for name, (type_, _, values) in program.arrays.items():
            for index, value in enumerate(values):
                self.cells[name, index, ""] = wrap(value, type_.width)

    def cell(self, place):
        index = None if place.index is None else self.value(place.index)
        if place.name in self.pointing:
            return self.program.pointers[place.name], self.pointing[place.name] + index, ""
        return place.name, index, place.member

    def value(self, node, target_width=1):
        return self.at_width(node, max(kind(node)[0], target_width))

    def at_width(self, node, width):
        match node:
            case tree.Number(value):
                result = value
            case tree.Place(type=type_):
                result = wrap(self.cells[self.cell(node)], type_.width, type_.signed)
            case tree.Call(routine):
                result = wrap(self.call(node), routine.result.width, routine.result.signed)
            case tree.Unary("lo", operand):
                result = self.value(operand) % 256
            case tree.Unary("hi", operand):
                result = self.value(operand, 2) // 256 % 256
            case tree.Unary(cast, operand) if cast in tree.CASTS:
                result = wrap(self.value(operand, tree.CASTS[cast]), *kind(node))
            case tree.Truth(condition):
                result = int(self.holds(condition))
            case tree.Unary(sign, operand):
                result = -self.at_width(operand, width) - (sign == "not")
            case tree.Binary("<<", left, right):
                result = self.at_width(left, width) << min(self.value(right), 24)
            case tree.Binary(">>", left, right):
                result = wrap(self.at_width(left, width), width, kind(left)[1]) >> min(self.value(right), 24)
            case tree.Binary("/" | "mod" as sign):
                left, right = self.numbers(node, width)
                quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1) if right else -1
                result = quotient if sign == "/" else left - quotient * right
            case tree.Binary(sign, left, right):
                result = _WRAPPING[sign](self.at_width(left, width), self.at_width(right, width))
        return wrap(result, width)

    def numbers(self, node, width):
        """The two sides of an operation for which the signs matter."""
        sides = node.left, node.right
        patterns = [self.at_width(side, width) for side in sides]
        if not any(kind(side)[1] for side in sides):
            return patterns
        return [
            side.value
            if isinstance(side, tree.Number) and width < 3
            else wrap(pattern, width, kind(side)[1] or width == 3)
            for side, pattern in zip(sides, patterns, strict=True)
        ]

    def holds(self, node):
        match node:
            case tree.Unary("not", operand):
                return not self.holds(operand)
            case tree.Binary("and", left, right):
                return self.holds(left) and self.holds(right)
            case tree.Binary("or", left, right):
                return self.holds(left) or self.holds(right)
        width = max(kind(node.left)[0], kind(node.right)[0])
        if node.operator in _ORDERS:
            return _ORDERS[node.operator](*self.numbers(node, width))
        return (self.at_width(node.left, width) == self.at_width(node.right, width)) == (node.operator == "=")

    def store(self, place, number):
        self.cells[self.cell(place)] = wrap(number, place.type.width)

    def call(self, call):
        routine = call.routine
        places = routine.parameters
        values = [
            self.value(given, place.type.width) for place, given in zip(places, call.arguments, strict=True)
        ]
        before = [self.cells[self.cell(place)] for place in places]
        for place, value in zip(places, values, strict=True):
            self.store(place, value)
        self.run(routine.body)
        result = routine.result and self.value(routine.value, routine.result.width)
        for place, value in zip(places, before, strict=True):
            if routine.stacked:
                self.store(place, value)
        return result

    def run(self, statements):
        """Returns "break" or "continue" if one of them ended it."""
        for statement in statements:
            self.statements_run += 1
            if self.statements_run > _MOST_STATEMENTS:
                raise TooLongError
            if leaving := self.execute(statement):
                return leaving
        return None

    def execute(self, statement):
        match statement:
            case tree.Assign(place, value):
                self.store(place, self.value(value, place.type.width))
            case tree.Count(name, place):
                cell = self.cell(place)
                self.cells[cell] = wrap(self.cells[cell] + (1 if name == "inc" else -1), place.type.width)
            case tree.Point(pointer, _, entries):
                self.pointing[pointer] = self.value(entries, 2)
            case tree.Call():
                self.call(statement)
            case tree.If(condition, then, otherwise):
                return self.run(then if self.holds(condition) else otherwise)
            case tree.Case(selector, arms, otherwise):
                chosen = self.value(selector)
                return self.run(next((body for values, body in arms if chosen in values), otherwise))
            case tree.While(condition, body):
                while self.holds(condition) and self.run(body) != "break":
                    pass
            case tree.For(counter, start, end, step, inclusive, body):
                self.store(counter, start)
                while self.run(body) != "break":
                    self.store(counter, self.value(counter) + step)
                    if self.value(counter) == wrap(end + step * inclusive, counter.type.width):
                        break
            case tree.Leave(word):
                return word
        return None
