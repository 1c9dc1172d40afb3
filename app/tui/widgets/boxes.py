"""Containers that only arrange their children.

Textual draws every line of every container under a change, although the children cover it. These draw nothing, and
the screen shows through any gap.
"""

from textual.containers import Horizontal, Vertical
from textual.geometry import Region
from textual.strip import Strip


class Across(Horizontal):
    def render_lines(self, crop: Region) -> list[Strip]:
        return []


class Down(Vertical):
    def render_lines(self, crop: Region) -> list[Strip]:
        return []
