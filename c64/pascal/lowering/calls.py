"""Lowers calls, and writes out the bodies of inline routines where they are called."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from c64.pascal import checked, ir
from c64.pascal.lowering.expressions import ExpressionLowering, Frame
from c64.pascal.lowering.values import is_fixed, is_variable
from c64.pascal.reporting import DEEPEST_NESTING, Problem
from c64.pascal.symbols import Parameter, Routine, Variable
from c64.pascal.types import Type


class CallLowering(ExpressionLowering):
    procedure: ir.Procedure  # that the code is going into
    output: list[ir.Statement]

    @abstractmethod
    def body(self, routine: Routine) -> None:
        """Emits the routine's statements, in the current frame."""

    @contextmanager
    def capturing(self) -> Iterator[list[ir.Statement]]:
        outer, self.output = self.output, []
        try:
            yield self.output
        finally:
            self.output = outer

    def temporary(self, kind: Type, value: ir.Value | None = None) -> ir.Memory:
        place = self.storage.temporary(kind, self.procedure, self.frame.token)
        if value is not None:
            self.output.append(ir.Store(place, value))
        return place

    def invoke(self, call: checked.Invoke) -> ir.Value:
        if not call.routine.inline:
            return self._call(call, call.type.width)
        with self.capturing() as statements:
            value = self._expand(call)
        assert value is not None
        return ir.Inlined(tuple(statements), value) if statements else value

    def perform(self, call: checked.Invoke) -> None:
        """A call whose value, if it has one, is not used."""
        if not call.routine.inline:
            self.output.append(self._call(call, 0))
        elif (value := self._expand(call)) is not None and not is_variable(value):
            self.temporary(call.type, value)

    def _values(self, call: checked.Invoke) -> list[ir.Value]:
        pairs = zip(call.arguments, call.routine.parameters, strict=True)
        return [self.stored(argument, parameter.type) for argument, parameter in pairs]

    def _call(self, call: checked.Invoke, width: int) -> ir.Call:
        places = [self._home(parameter.variable) for parameter in call.routine.parameters]
        arguments = tuple(zip(places, self._values(call), strict=True))
        return ir.Call(self.storage.link(call.routine), arguments, width)

    def _home(self, variable: Variable) -> ir.Place:
        if variable.register:
            return ir.Register(variable.register[1:])
        return ir.Memory(ir.Address(self.storage.use(variable)), variable.type.width)

    # ---- Inline routines

    def _expand(self, call: checked.Invoke) -> ir.Value | None:
        routine = call.routine
        self._refuse_recursion(call)
        frame = Frame(routine, call.token, caller=self.frame)
        self._bind(call, frame)
        outer, self.frame = self.frame, frame
        try:
            if routine.library:  # each use has its own, so an interrupt cannot disturb another's
                for local in routine.scope.symbols.values():
                    if isinstance(local, Variable) and local.role == "variable" and not local.data:
                        frame.bindings[local] = self.temporary(local.type)
            return self._inline_body(routine)
        finally:
            self.frame = outer

    def _refuse_recursion(self, call: checked.Invoke) -> None:
        frame: Frame | None = self.frame
        for _ in range(DEEPEST_NESTING):
            if frame is None:
                return
            if frame.routine is call.routine:
                raise Problem(call.token, f"'{call.token.text}' is inline, so it cannot call itself")
            frame = frame.caller
        raise Problem(call.token, f"inline calls are nested more than {DEEPEST_NESTING} deep")

    def _inline_body(self, routine: Routine) -> ir.Value | None:
        result = routine.result
        if result is None or not routine.effects.reads[result]:
            self.body(routine)
            return None if result is None else self.temporary(result.type, result_registers(result.type))
        if routine.library and (formula := _formula(routine)):
            return self.stored(formula, result.type)
        self.frame.bindings[result] = value = self.temporary(result.type)
        self.body(routine)
        return value

    def _bind(self, call: checked.Invoke, frame: Frame) -> None:
        """Evaluates the arguments, left to right and once each, before the body can change what they read."""
        routine, values = call.routine, self._values(call)
        disturbed = any(map(checked.has_call, call.arguments))
        late: list[ir.Store] = []
        for parameter, argument, value in zip(routine.parameters, call.arguments, values, strict=True):
            variable = parameter.variable
            must_be_fixed = parameter.purity == "pure_number" and (parameter.templated or routine.library)
            if must_be_fixed and not is_fixed(value):
                raise Problem(call.token, f"'{call.token.text}' needs a constant for '{variable.token.text}'")
            needs_home = variable.register or variable in routine.effects.named_in_assembly
            if needs_home or (variable.exposed and variable.owner is routine and not routine.library):
                is_steady = is_fixed(value) or (
                    len(values) == 1 or (variable.register and is_variable(value))
                )
                value = value if is_steady and not disturbed else self.temporary(parameter.type, value)
                late.append(ir.Store(self._home(variable), value))
            elif self._can_stand_in(routine, parameter, argument, value, disturbed):
                frame.bindings[variable] = value
            else:
                frame.bindings[variable] = self.temporary(parameter.type, value)
        self.output += sorted(late, key=lambda store: isinstance(store.place, ir.Register))

    def _can_stand_in(
        self,
        routine: Routine,
        parameter: Parameter,
        argument: checked.Expression,
        value: ir.Value,
        disturbed: bool,
    ) -> bool:
        effects, variable = routine.effects, parameter.variable
        if parameter.purity and is_variable(value):
            return True  # the user asks for the variable itself
        if effects.writes[variable]:
            return False
        if is_fixed(value) or (
            parameter.templated and isinstance(value, ir.Memory) and is_fixed(value.address)
        ):
            return True
        if disturbed:
            return False
        if routine.library and len(routine.body or ()) == 1 and effects.reads[variable] == 1:
            return not parameter.templated and isinstance(
                (routine.body or [])[0], checked.Assign | checked.Call
            )
        source = checked.root(argument)
        plain = value.value if isinstance(value, ir.Convert) and not parameter.templated else value
        if source is None or not is_variable(plain) or effects.writes[source]:
            return False
        if routine.library:
            return not any(other.variable.by_reference for other in routine.parameters)
        return not effects.escapes and source not in self.frame.bindings and not _writes_pure(routine)


def result_registers(kind: Type) -> ir.Register:
    """Where assembly leaves a function's result."""
    return ir.Register("ayx"[: kind.width])


def _writes_pure(routine: Routine) -> bool:
    return any(p.purity and routine.effects.writes[p.variable] for p in routine.parameters)


def _formula(routine: Routine) -> checked.Expression | None:
    """The value of a function whose whole body is `F := value`."""
    match routine.body:
        case [checked.Assign(target=checked.Named(variable=variable), value=value, operator=None)]:
            return value if variable is routine.result else None
    return None
