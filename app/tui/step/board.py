"""The stepper's panels, and how they share the room. It is shared out once for an episode, so nothing jumps."""

from textual.app import ComposeResult
from textual.geometry import Size
from textual.widget import Widget

from memgp.champions import Champion
from memgp.engine import Trace
from memgp.engine.memories.choosable import MAX_MEMORIES
from memgp.engine.runtime.agent import number
from memgp.engine.search.method import method_of
from memgp.tasks.teacher import ACTIONS

from ..widgets.boxes import Across, Down
from ..widgets.listing import Listing
from .log import StepLog
from .memory import ENTRY_WITHOUT_ITEM, MemoryPanel, StatePanel, own_panels, shared_panel
from .panels import Panel
from .pictures import Picture, picture_of
from .registers import RegistersPanel, registers_width
from .session import Session
from .source import SourcePanel, source_rows
from .timeline import Timeline, tracks
from .why import WhyPanel, rows_needed

NODES, WHY, PICTURE = "nodes", "why", "picture"
# From this width on, the nodes have room beside the picture, and a rival's rules beside the champion's.
_WIDE = 110
_LEAST_PANEL, _LEAST_LOG, _ROOM_FOR_A_MISTAKE = 4, 5, 18
_LEAST_WHY_OF_RULES = 3
# The height of the reasons is what they need on so many steps spread over the episode, and on its first mistakes.
_STEPS_MEASURED, _MISTAKES_MEASURED = 8, 2
# Beside its items, a memory's panel has a heading and what has just left it.
_ROWS_BESIDE_ITEMS = 2


class Board(Across):
    """The memories have the right column. The left has the sequence, any rules, the reasons, and what else fits.

    Sizes are set here and not by `height: auto`, so that a step lays nothing out again.
    """

    def __init__(self) -> None:
        super().__init__()
        # The panel that has all the room, if one has.
        self.zoomed: str | None = None
        self._session: Session | None = None
        self._timeline, self._why = Timeline("Sequence"), WhyPanel("Why")
        self._sources = [SourcePanel(side) for side in (0, 1)]
        self._picture, self._side_picture, self._log = Picture(""), Picture(""), StepLog("Steps")
        self._memories = [[MemoryPanel(side) for _ in range(MAX_MEMORIES)] for side in (0, 1)]
        self._states = [StatePanel(side) for side in (0, 1)]
        self._registers = [RegistersPanel(side) for side in (0, 1)]
        self._listing, self._side_listing = Listing("nodes"), Listing("side-nodes")
        self._listing.can_focus = self._side_listing.can_focus = False
        self._listed: dict[Listing, Champion] = {}
        self._notes: dict[Listing, tuple[list[str], int | None, str]] = {}
        self._listing_sizes: dict[Listing, Size] = {}
        self._source_row = Across(*self._sources, id="sources")
        self._scene = Down(self._picture, self._log, id="scene")
        self._below = Across(self._scene, self._listing, id="below")
        self._left = Down(self._timeline, self._source_row, self._why, self._below, id="left")
        sides = [
            panel for side in (0, 1) for panel in (self._registers[side], *self._memories[side], self._states[side])
        ]
        self._right = Down(*sides, self._side_listing, self._side_picture, id="right")
        self._panels: list[Panel] = [
            self._timeline,
            *self._sources,
            self._why,
            self._picture,
            self._side_picture,
            self._log,
            *sides,
        ]
        # What the room was last shared out for.
        self._arranged_for: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        yield self._left
        yield self._right

    def on_resize(self) -> None:
        self._arranged_for = ()
        if self._session and self._session.is_traced:
            self.show(self._session)

    def clear(self) -> None:
        self._session = None
        for panel in self._panels:
            panel.clear()

    @property
    def _frame(self) -> int:
        """The rows that a panel's border takes. Its border and padding take twice as many columns."""
        return self._why.gutter.height

    def show(self, session: Session) -> None:
        self._session = session
        follows_nodes = session.line is not None and not session.run.rules
        if self._arranged_for != (situation := (tuple(session.runs), self.zoomed, follows_nodes, self._frame)):
            self._arranged_for = situation
            right_width, spare_rows = self._arrange_right(session)
            self._arrange_left(session, self.size.width - right_width, follows_nodes)
            self._arrange_side(spare_rows, follows_nodes)
        for panel in self._panels:
            if self._is_seen(panel):
                panel.show(session)
            else:
                panel.clear()
        for listing in filter(self._is_seen, (self._listing, self._side_listing)):
            self._show_nodes(listing, session)
            self.call_after_refresh(self._follow_nodes, listing)

    def _is_seen(self, widget: Widget) -> bool:
        return all(node.display for node in widget.ancestors_with_self[:4])

    def _arrange_right(self, session: Session) -> tuple[int, int]:
        """Gives its width, and the rows that the memories leave blank at their fullest. The nodes may take those."""
        traces = [run.trace for run in session.runs]
        rows_left, containers = self.size.height, dict[Panel, int]()
        for side in (0, 1):
            trace = traces[side] if side < len(traces) else None
            rows_left -= self._arrange_states(side, trace, len(traces))
            own = own_panels(trace) if trace else []
            for at, panel in enumerate(self._memories[side]):
                panel.display = at < len(own)
                if trace and at < len(own):
                    panel.memory = own[at]
                    most_items = 0 if trace.layout.memories[own[at]].single else max(trace.histories[own[at]].sizes)
                    containers[panel] = max(most_items + _ROWS_BESIDE_ITEMS, 2) + self._frame
        rows_left -= sum(containers.values())
        self._side_listing.display = not session.run.rules and rows_left >= _LEAST_PANEL + self._frame
        for container, rows in containers.items():
            is_small = rows <= self.size.height // (len(containers) + len(traces))
            container.styles.height = rows if rows_left >= _LEAST_PANEL + self._frame or is_small else "1fr"
        width = self._width_of_right(session, has_containers=bool(containers))
        self._right.styles.width, self._right.display = width, self.zoomed is None
        return (0 if self.zoomed else width), rows_left

    def _arrange_states(self, side: int, trace: Trace | None, sides: int) -> int:
        """Gives the rows that they take."""
        registers, states = self._registers[side], self._states[side]
        registers.display = bool(trace and trace.layout.is_of_rules)
        states.display = bool(trace and not registers.display and (shared_panel(trace) or not own_panels(trace)))
        if not trace or not (registers.display or states.display):
            return 0
        count, most = len(shared_panel(trace)), max(2, self.size.height // sides // 2 - self._frame)
        rows = 2 * count if 2 * count <= most else min(count, most)
        registers.styles.height = states.styles.height = max(1, rows) + self._frame
        return max(1, rows) + self._frame

    def _width_of_right(self, session: Session, has_containers: bool) -> int:
        of_items = ENTRY_WITHOUT_ITEM + session.run.item_width
        if session.run.rules:
            needed = (
                max(registers_width(session.trace), max(of_items, ENTRY_WITHOUT_ITEM + 6) * has_containers)
                + 2 * self._frame
            )
            wanted = max(needed, self.size.width // 4)
        else:
            wanted = max(of_items + 2 * self._frame, 28, self.size.width // 5 + 10)
        return min(wanted, self.size.width * 2 // 5)

    def _arrange_side(self, spare_rows: int, follows_nodes: bool) -> None:
        """When the left has no room for the picture, it goes below the memories, unless the nodes are in use."""
        crowded_out = not self._below.display
        has_room = spare_rows >= _LEAST_PANEL + self._frame and not self.zoomed and not follows_nodes
        self._side_picture.display = crowded_out and has_room
        self._side_listing.display &= not self._side_picture.display
        self._why.hides_picture = crowded_out and not has_room
        if not self._side_picture.display and not self._side_listing.display and spare_rows > 0:
            [panel for panel in self._right.children if panel.display][-1].styles.height = "1fr"
        if self._side_picture.display:
            self._side_picture.styles.height = spare_rows

    def _arrange_left(self, session: Session, width: int, follows_nodes: bool) -> None:
        self._timeline.most_inputs = max(3, self.size.height // 7)
        timeline_height = 1 + len(tracks(session, self._timeline.most_inputs)) + self._frame
        self._timeline.styles.height = timeline_height
        self._timeline.display = self.zoomed is None
        self._why.display = self.zoomed in (None, WHY)
        wide, has_rules = self.size.width >= _WIDE, bool(session.run.rules)
        nodes_elsewhere = has_rules or self._side_listing.display
        follows_nodes = follows_nodes and not nodes_elsewhere
        room = self.size.height - (0 if self.zoomed else timeline_height)
        room -= self._arrange_sources(session, width, room)
        if self.zoomed:
            below = 0 if self.zoomed == WHY else room
        else:
            below = room - self._height_of_why(session, width, room, follows_nodes)
        self._why.styles.height = max(1, room - below)
        self._below.display = below > 0
        if self.zoomed:
            self._listing.display, self._scene.display = self.zoomed == NODES, self.zoomed == PICTURE
        else:
            self._listing.display = follows_nodes or (wide and not nodes_elsewhere)
            self._scene.display = wide or not follows_nodes
        self._listing.styles.width = max(32, width // 3) if self._scene.display else "1fr"
        picture_height = self._height_of_picture(session) + self._frame
        self._log.display = below - picture_height >= _LEAST_LOG + self._frame and not self.zoomed
        self._picture.styles.height = picture_height if self._log.display else "1fr"

    def _arrange_sources(self, session: Session, width: int, room: int) -> int:
        """Gives the rows that the rules take: all that they need, but for a few lines of reasons."""
        runs = session.runs if session.run.rules and self.zoomed in (None, NODES) else []
        runs = [run for run in runs if run.rules][: 2 if self.size.width >= _WIDE or self.zoomed else 1]
        for side, panel in enumerate(self._sources):
            panel.display = side < len(runs)
        self._source_row.display = bool(runs)
        if not runs:
            return 0
        needed = max(len(source_rows(run, width // len(runs) - 2 * self._frame)) for run in runs) + self._frame
        least_why = _LEAST_WHY_OF_RULES + 2 * bool(session.trace.mistakes) + self._frame
        height = room if self.zoomed else max(min(needed, room - least_why), min(needed, _LEAST_PANEL))
        self._source_row.styles.height = height
        return height

    def _height_of_picture(self, session: Session) -> int:
        """What it takes at the start, the middle or the end of the episode, given a third of the board."""
        draw, last = picture_of(session.trace)[1], len(session.trace) - 1
        pictures = (draw(step, self.size.width // 2, self.size.height // 3) for step in (0, last // 2, last))
        return max(len(list(rows)) for rows in pictures)

    def _height_of_why(self, session: Session, width: int, room: int, follows_nodes: bool) -> int:
        """The reasons for a mistake may take all of a small screen, unless the nodes are being followed."""
        trace, inner_width = session.trace, width - 2 * self._frame
        line, session.line = session.line, None
        most = room // 2 if follows_nodes else max(room - max(_LEAST_PANEL + self._frame, room // 3), room // 2)
        mistakes = trace.mistakes[:_MISTAKES_MEASURED]
        for step in () if follows_nodes else mistakes:
            allowed = max(1, min(room, _ROOM_FOR_A_MISTAKE) - self._frame)
            most = max(most, rows_needed(session, step, inner_width, allowed, whole=False) + self._frame)
        steps = [*range(0, len(trace), 1 + len(trace) // _STEPS_MEASURED), len(trace) - 1, *mistakes]
        needed = max(rows_needed(session, step, inner_width, max(1, most - self._frame), whole=True) for step in steps)
        session.line = line
        height = min(most, max(needed, _LEAST_WHY_OF_RULES * bool(session.run.rules)) + self._frame)
        return room if room - height < _LEAST_PANEL + self._frame - 1 else height

    def _show_nodes(self, listing: Listing, session: Session) -> None:
        champion, trace, step = session.champion, session.trace, session.step
        if self._listed.get(listing) is not champion:
            self._listed[listing] = champion
            self._notes.pop(listing, None)
            listing.show(champion)
            listing.border_title = method_of(champion.agent).listing_title
        winner = ACTIONS[trace.actions[step]] if trace.layout.bid_list else ""
        notes = [number(value) for value in trace.line_values(step)], session.line, winner
        if self._notes.get(listing) != notes:
            self._notes[listing] = notes
            listing.annotate(*notes)

    def _follow_nodes(self, listing: Listing) -> None:
        """A listing scrolls when its mark moves, and must do so again once it has a new size."""
        if self._session and self._session.is_traced and self._listing_sizes.get(listing) != listing.size:
            self._listing_sizes[listing] = listing.size
            self._notes.pop(listing, None)
            listing.annotate([])
            self._show_nodes(listing, self._session)
