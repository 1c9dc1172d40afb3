"""The footer: every key that there is room for. A click presses the key."""

import re
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget

# These lead to all the others, so they keep their places at the end.
_ALWAYS_SHOWN = ("help", "quit")


class _Hint(NamedTuple):
    key: str
    sign: str
    label: str

    @property
    def width(self) -> int:
        return cell_len(f"{self.sign} {self.label} ")


def _label(binding: Binding) -> str:
    """Its label for the footer, or else the first clause of its meaning."""
    if binding.action == "command_palette":
        return "palette"
    if binding.show:
        return binding.description
    clause = re.split("[,;:]", binding.tooltip)[0]
    return re.sub(r"^(Go to|Go|Show) (the )?", "", clause).replace(" the ", " ").lower()


class KeyBar(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    KeyBar { dock: bottom; height: 1; color: $footer-foreground; background: $footer-background; text-wrap: nowrap; }
    """

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def _keys(self) -> list[Binding]:
        """One for each action that can be taken now, those with a label first. The screens' keys are in the top bar."""
        by_action: dict[str, Binding] = {}
        for _, binding, enabled, _ in self.screen.active_bindings.values():
            if enabled and (binding.show or binding.tooltip) and not binding.action.startswith("go("):
                by_action.setdefault(binding.action, binding)
        return sorted(by_action.values(), key=lambda binding: not binding.show)

    def _hints(self) -> list[_Hint]:
        hints = {
            binding.action: _Hint(binding.key, self.app.get_key_display(binding), _label(binding))
            for binding in self._keys()
        }
        last = [hints.pop(action) for action in _ALWAYS_SHOWN if action in hints]
        room = self.size.width + 1 - sum(hint.width for hint in last)
        shown = []
        for hint in hints.values():
            if hint.width <= room:
                shown.append(hint)
                room -= hint.width
        return shown + last

    def render(self) -> Content:
        return Content(" ").join(
            Content.assemble((hint.sign, "bold $footer-key-foreground"), f" {hint.label}") for hint in self._hints()
        )

    def on_click(self, event: events.Click) -> None:
        right = 0
        for hint in self._hints():
            right += hint.width
            if event.x < right:
                self.app.simulate_key(hint.key)
                return
