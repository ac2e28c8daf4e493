"""Variables by name and type. Those that the code in sight uses come first."""

from collections.abc import Iterator
from functools import partial

from pygame import Rect

from c64.debug import Variable
from c64.diagnostics import Location
from c64.ui import theme
from c64.ui.icons import Shape
from c64.ui.painter import Hotspot, Painter, cut_left, cut_right
from c64.ui.panels.panel import Panel, draw_notice, point_icon
from c64.ui.panels.source import names_in
from c64.ui.widgets import LineEdit, Scroller
from c64.ui.workbench import Workbench

Row = str | tuple[Variable, int]  # a heading, or a variable and how deep it lies in an array or record


class VariablesPanel(Panel):
    title = "Variables"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._scroller = Scroller()
        self._filter = LineEdit(lambda _: bench.give_focus(None), placeholder="Find (Ctrl+F)")
        self._expanded: set[str] = set()
        self._topic: tuple[int, Location | None] | None = None
        self._procedure, self._used = "", dict[str, int]()  # the names in it, lower case, with their order
        self._listed = ("", "")

    def focus(self) -> None:
        self.bench.give_focus(self._filter)
        self._filter.select_all()

    def draw_contents(self, ui: Painter, header: Rect, body: Rect) -> None:
        box = cut_right(header, 22 * ui.column).inflate(0, -ui.gap)
        ui.hot(Hotspot(box, "Show only the names that contain this", self.focus))
        self._filter.draw(ui, box, self.bench.focus is self._filter)
        self._find_topic()
        if self._listed != (listed := (self._procedure, self._filter.text)):
            self._listed, self._scroller.top = listed, 0
        rows = list(self._rows())
        if not rows:
            draw_notice(
                ui,
                body,
                "No variable has that name." if self._filter.text else "This program names no variables.",
            )
        for index, place in self._scroller.rows(ui, body, len(rows)):
            row = rows[index]
            if isinstance(row, str):
                ui.label(row, place.inflate(-2 * ui.column, 0), theme.FAINT, 0, ui.small)
            else:
                self._draw_variable(ui, place, *row)

    def _find_topic(self) -> None:
        """The procedure that the source panel was last sent to, and the names in its lines."""
        program, shown = self.debugger.program, self.session.shown
        if self._topic == (topic := (self.debugger.revision, shown)):
            return
        self._topic, self._procedure, self._used = topic, "", {}
        spans = [span.location for span in program.spans if shown and span.location.file == shown.file]
        after = [place for place in spans if shown and place.line >= shown.line]
        if shown and after and (procedure := min(after, key=lambda place: place.line).procedure):
            lines = [place.line for place in spans if place.procedure == procedure]
            text = "\n".join(self.debugger.code.source(shown.file)[min(lines) - 1 : max(lines)])
            self._procedure = procedure
            self._used = {name: index for index, name in enumerate(names_in(text.lower()))}

    def _rows(self) -> Iterator[Row]:
        wanted = self._filter.text.strip().lower()
        used, others = [], []
        for variable in self.debugger.variables():
            if wanted in variable.name.lower():
                if _own_name(variable) in self._used and variable.owner in (None, self._procedure):
                    used.append(variable)
                elif wanted or not variable.library:
                    others.append(variable)
        used.sort(key=lambda variable: self._used[_own_name(variable)])
        for heading, group in ((f"Used in {self._procedure}", used), ("Others", others)):
            if used and group:
                yield heading
            for variable in group:
                yield from self._with_members(variable, 0)

    def _with_members(self, variable: Variable, depth: int) -> Iterator[Row]:
        yield variable, depth
        if variable.name in self._expanded and variable.expandable:
            for member in self.debugger.members(variable):
                yield from self._with_members(member, depth + 1)

    def _draw_variable(self, ui: Painter, row: Rect, variable: Variable, depth: int) -> None:
        columns = row.width // ui.column
        hovered = row.collidepoint(ui.mouse)
        self._draw_watch(ui, cut_left(row, 3 * ui.column), variable, hovered)
        address = cut_right(row, 6 * ui.column)
        ui.link(
            Hotspot(address, "Show it in the memory panel", partial(self.bench.show_memory, variable.address))
        )
        ui.label(f"${variable.address:04x}", address, theme.FAINT, 0.5, ui.small)
        ui.label(variable.type, cut_right(row, min(19, columns // 4) * ui.column), theme.FAINT, 0, ui.small)
        cut_right(row, ui.column)

        name = cut_left(row, min(34, columns * 3 // 8) * ui.column)
        cut_left(name, 2 * depth * ui.column)
        toggle = partial(self._expanded.symmetric_difference_update, {variable.name})
        label = variable.label if depth or variable.owner == self._procedure else variable.name
        ui.link(
            Hotspot(
                name,
                f"Who wrote {variable.name}? Click to go there",
                partial(self.session.who_wrote, variable.name),
            )
        )
        ui.label(label, name.inflate(-ui.gap, 0))
        if variable.expandable:
            ui.link(
                Hotspot(row.copy(), f"{variable.name} : {variable.type} · Click to open or close it", toggle)
            )
            shape: Shape = "down" if variable.name in self._expanded else "right"
            ui.icon(shape, cut_left(row, 2 * ui.column).center, theme.FAINT)
        else:
            change = partial(self.bench.ask_value, variable.name, variable.value.partition(" ")[0])
            ui.link(Hotspot(row, f"Change {variable.name}", change))
        value = row.inflate(-ui.gap, 0)
        if variable.changed:
            ui.fill(
                Rect(
                    row.x, row.y + 1, min(row.width, len(variable.value) * ui.column + ui.gap), row.height - 2
                ),
                theme.CURRENT,
                3,
            )
        ui.label(variable.value, value, theme.YELLOW if variable.changed else theme.ORANGE)

    def _draw_watch(self, ui: Painter, gutter: Rect, variable: Variable, hovered: bool) -> None:
        debugger = self.debugger
        watch = next((watch for watch in debugger.watches if watch.target == variable.name), None)
        click = partial(debugger.remove, watch) if watch else partial(debugger.watch, variable.name)
        ui.hot(
            Hotspot(
                gutter, "Remove the watch" if watch else f"Watch {variable.name}: stop when it changes", click
            )
        )
        if watch or hovered:
            shape, tint = point_icon(watch) if watch else ("ring", theme.FAINT)
            ui.icon(shape, gutter.center, tint)


def _own_name(variable: Variable) -> str:
    return variable.name.rpartition(".")[2].lower()
