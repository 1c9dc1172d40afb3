"""Make the README's recording, by pressing keys in the real app: python docs/record.py"""

import asyncio
import os
import tempfile
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from memgp.app.tui.application import MemgpApp
from memgp.champions import load

COLUMNS, ROWS = 110, 34
CELL_WIDTH, CELL_HEIGHT, CAPTION_HEIGHT = 9, 18, 34
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
PLAIN, BOLD = (ImageFont.truetype(FONTS / f"DejaVuSansMono{weight}.ttf", 15) for weight in ("", "-Bold"))
# The keys of a frame, its seconds, and its caption.
SCRIPT = [
    ([], 3.0, "memgp step brackets-slip    It should say whether brackets are balanced."),
    *[(["right"], 0.7, "→  Each step shows which rules fired, and what the stack holds.")] * 6,
    (["f"], 4.0, "f  The shortest failure: it calls a lone ] balanced."),
    (["home", "down", "down", "down"], 5.0, "↓  One rule at a time: rule 3 pops the empty stack, and does not notice."),
]


def picture(app, caption):
    image = Image.new("RGB", (COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT + CAPTION_HEIGHT), "white")
    pen = ImageDraw.Draw(image)
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        left, top = 0, row * CELL_HEIGHT
        for text, style, _ in strip:
            ink = (style.color or style.bgcolor).get_truecolor()
            paper = style.bgcolor.get_truecolor()
            if style.reverse:
                ink, paper = paper, ink
            pen.rectangle((left, top, left + cell_len(text) * CELL_WIDTH, top + CELL_HEIGHT - 1), paper)
            for character in text:
                pen.text((left, top), character, ink, BOLD if style.bold else PLAIN)
                left += cell_len(character) * CELL_WIDTH
    pen.text((CELL_WIDTH, ROWS * CELL_HEIGHT + 8), caption, "black", BOLD)
    return image


async def frames():
    app = MemgpApp(load("brackets-slip"))
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        for keys, _, caption in SCRIPT:
            await pilot.press(*keys)
            await pilot.pause(0.5)
            await app.workers.wait_for_complete()
            await pilot.pause()
            yield picture(app, caption)


async def main():
    first, *others = [frame async for frame in frames()]
    milliseconds = [round(1000 * seconds) for _, seconds, _ in SCRIPT]
    first.save(
        Path(__file__).with_name("failure.gif"), save_all=True, append_images=others, duration=milliseconds, loop=0
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MEMGP_HOME"] = home
        asyncio.run(main())
