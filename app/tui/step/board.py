"""The stepper's panels, and how they share the room."""

from textual.app import ComposeResult
from textual.geometry import Size
from textual.widget import Widget

from memgp.champions import Champion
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
from .session import Session
from .timeline import Timeline, tracks
from .why import WhyPanel

NODES, WHY, PICTURE = "nodes", "why", "picture"
# From this width on, the nodes have room beside the picture.
_WIDE = 110
_LEAST_PANEL, _LEAST_LOG, _ROOM_FOR_A_MISTAKE, _MOST_SIDE_PICTURE = 4, 5, 18, 8


class Board(Across):
    """The memories have the right column. The left has the sequence, the reasons, and what else there is room for.

    Sizes are set here and not by `height: auto`, so that a step lays nothing out again unless a size changes.
    """

    def __init__(self) -> None:
        super().__init__()
        # The panel that has all the room, if one has.
        self.zoomed: str | None = None
        self._session: Session | None = None
        self._timeline, self._why = Timeline("Sequence"), WhyPanel("Why")
        self._picture, self._side_picture, self._log = Picture(""), Picture(""), StepLog("Steps")
        self._memories = [[MemoryPanel(side) for _ in range(MAX_MEMORIES)] for side in (0, 1)]
        self._states = [StatePanel(side) for side in (0, 1)]
        self._listing, self._side_listing = Listing("nodes"), Listing("side-nodes")
        self._listing.can_focus = self._side_listing.can_focus = False
        self._listed: dict[Listing, Champion] = {}
        self._notes: dict[Listing, tuple[list[str], int | None, str]] = {}
        self._listing_sizes: dict[Listing, Size] = {}
        self._scene = Down(self._picture, self._log, id="scene")
        self._below = Across(self._scene, self._listing, id="below")
        self._left = Down(self._timeline, self._why, self._below, id="left")
        sides = [panel for side in (0, 1) for panel in (*self._memories[side], self._states[side])]
        self._right = Down(*sides, self._side_listing, self._side_picture, id="right")
        self._panels: list[Panel] = [self._timeline, self._why, self._picture, self._side_picture, self._log, *sides]
        # The height of the reasons only grows from step to step, so that what lies below them does not jump.
        self._why_height: tuple[object, int] = None, 0
        self._picture_height: tuple[object, int] = None, 0

    def compose(self) -> ComposeResult:
        yield self._left
        yield self._right

    def on_resize(self) -> None:
        self._why_height = self._picture_height = None, 0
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
        right_width, spare_rows = self._arrange_right(session)
        self._arrange_left(session, self.size.width - right_width, nodes_elsewhere=self._side_listing.display)
        self._arrange_side_picture(spare_rows)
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
        """Gives its width, and the rows that the memories leave blank. The nodes take what single values leave."""
        rows_left, all_single = self.size.height, True
        for side in (0, 1):
            trace = session.runs[side].trace if side < len(session.runs) else None
            own, shared = (own_panels(trace), shared_panel(trace)) if trace else ([], [])
            for at, panel in enumerate(self._memories[side]):
                panel.display = at < len(own)
                if trace and at < len(own):
                    panel.memory, single = own[at], trace.layout.memories[own[at]].single
                    panel.styles.height = 2 + self._frame if single else "1fr"
                    rows_left -= 2 + self._frame
                    if not single:
                        rows_left -= trace.histories[own[at]].sizes[session.step]
                        all_single = False
            self._states[side].display = bool(trace and (shared or not own))
            if self._states[side].display:
                most = max(2, self.size.height // len(session.runs) // 2 - self._frame)
                rows = 2 * len(shared) if 2 * len(shared) <= most else min(len(shared), most)
                self._states[side].styles.height = max(1, rows) + self._frame
                rows_left -= rows + self._frame
        self._side_listing.display = all_single and rows_left >= _LEAST_PANEL
        wanted = ENTRY_WITHOUT_ITEM + 2 * self._frame + session.run.item_width
        width = min(max(wanted, 28, self.size.width // 5 + 10), self.size.width * 2 // 5)
        self._right.styles.width = width
        self._right.display = self.zoomed is None
        return (0 if self.zoomed else width), rows_left

    def _arrange_side_picture(self, spare_rows: int) -> None:
        """When the reasons leave the picture no room, it goes below the memories, if that hides none of their items."""
        crowded_out = not self._below.display
        has_room = spare_rows >= _LEAST_PANEL + self._frame and not self.zoomed
        self._side_picture.display = crowded_out and has_room
        self._why.hides_picture = crowded_out and not has_room
        if self._side_picture.display:
            self._side_picture.styles.height = min(spare_rows, _MOST_SIDE_PICTURE + self._frame)

    def _arrange_left(self, session: Session, width: int, nodes_elsewhere: bool) -> None:
        self._timeline.most_inputs = max(3, self.size.height // 7)
        timeline_height = 1 + len(tracks(session, self._timeline.most_inputs)) + self._frame
        self._timeline.styles.height = timeline_height
        self._timeline.display = self.zoomed is None
        self._why.display = self.zoomed in (None, WHY)
        wide = self.size.width >= _WIDE
        follows_nodes = session.line is not None and not nodes_elsewhere
        room = self.size.height - (0 if self.zoomed else timeline_height)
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

    def _height_of_picture(self, session: Session) -> int:
        """What it takes at the start, the middle or the end of the episode, given a third of the board."""
        if self._picture_height[0] is not session.runs:
            draw, last = picture_of(session.trace)[1], len(session.trace) - 1
            pictures = (draw(step, self.size.width // 2, self.size.height // 3) for step in (0, last // 2, last))
            self._picture_height = session.runs, max(len(list(rows)) for rows in pictures)
        return self._picture_height[1]

    def _height_of_why(self, session: Session, width: int, room: int, follows_nodes: bool) -> int:
        """The reasons for a mistake may take all of a small screen, unless the nodes are being followed."""
        wrong, inner_width = bool(session.trace.wrong[session.step]), width - 2 * self._frame
        if follows_nodes:
            most = room // 2
        else:
            most = max(room - max(_LEAST_PANEL + self._frame, room // 3), room // 2)
            if wrong:
                allowed = min(room, _ROOM_FOR_A_MISTAKE) - self._frame
                most = max(most, self._why.rows_of_decision(session, inner_width, allowed) + self._frame)
        needed = self._why.rows_needed(session, inner_width, max(1, most - self._frame)) + self._frame
        so_far = self._why_height[1] if self._why_height[0] is session.runs else 0
        if not wrong:
            self._why_height = session.runs, max(so_far, needed)
        height = min(most, max(so_far, needed))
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
