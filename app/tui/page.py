"""What the five screens share: the bar of screens, the footer, and one table of keys for help and palette."""

from collections.abc import Iterator
from typing import ClassVar, cast

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Label

from .widgets.footer import KeyBar
from .workspace import Workspace

PAGES = ("train", "champions", "inspect", "step", "studies")


def key(keys: str, action: str, meaning: str, footer: str = "", display: str | None = None) -> Binding:
    """`meaning` is for the help and the palette. The footer shows keys with a `footer` label first."""
    return Binding(keys, action, footer or meaning, show=bool(footer), key_display=display, tooltip=meaning)


def _size_class(size: int, breakpoints: list[tuple[int, str]] | None) -> str:
    """The class of the largest breakpoint that the size reaches."""
    return max((start, name) for start, name in breakpoints or () if start <= size)[1]


class _Tab(Label):
    async def on_click(self) -> None:
        await self.app.run_action(f"go({self.name!r})")


class Page(Screen[None]):
    PAGE: ClassVar[str]
    HELP: ClassVar[str] = ""
    _styled_for = ""
    _has_told = False
    DEFAULT_CSS = """
    Page #pages { height: 1; background: $panel; }
    Page #pages Label { padding: 0 1; }
    Page #pages #brand { text-style: bold; color: $text-accent; }
    Page #pages _Tab:hover { background: $boost; }
    Page #pages .current { text-style: bold reverse; }
    Page .empty { height: 1fr; content-align: center middle; text-align: center; color: $text-muted; }
    Page .panel {
        border-top: solid $primary; border-title-color: $text-primary; border-title-style: bold; padding: 0 1;
    }
    Page.-tall .panel { border: round $primary; }
    Page .headline { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    @property
    def memgp(self) -> Workspace:
        return cast(Workspace, self.app)

    def compose(self) -> ComposeResult:
        # Styling every widget anew is much of a page's start, so the size is known before there are any.
        app, self._styled_for = self.app, self.app.theme
        self.add_class(_size_class(app.size.width, app.HORIZONTAL_BREAKPOINTS))
        self.add_class(_size_class(app.size.height, app.VERTICAL_BREAKPOINTS))
        with Horizontal(id="pages"):
            yield Label("memgp", id="brand")
            for number, page in enumerate(PAGES, 1):
                tab = _Tab(f"{number} {page.capitalize()}", name=page)
                yield tab.set_class(page == self.PAGE, "current")
        yield from self.body()
        yield KeyBar()

    @on(events.ScreenResume)
    def _restyle_only_for_a_new_theme(self, event: events.ScreenResume) -> None:
        event.refresh_styles, self._styled_for = self._styled_for != self.app.theme, self.app.theme

    def body(self) -> ComposeResult:
        raise NotImplementedError

    @classmethod
    def key_bindings(cls) -> Iterator[Binding]:
        return (binding for binding in cls.BINDINGS if isinstance(binding, Binding) and binding.tooltip)

    def tell(self, message: str, seconds: float = 3) -> None:
        self.app.clear_notifications()
        self.notify(message, markup=False, timeout=seconds)
        self._has_told = True

    def take_back_what_was_told(self) -> None:
        if self._has_told:
            self._has_told = False
            self.app.clear_notifications()
