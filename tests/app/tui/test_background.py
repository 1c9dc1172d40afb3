"""Jobs, which run beside the keys."""

import asyncio

from textual.app import App
from textual.screen import Screen
from textual.widgets import Static

from memgp.app.tui.background import job


class Redrawing(Screen):
    """Its job goes on just when the closing app has taken its widget away."""

    def __init__(self):
        super().__init__()
        self.closing, self.tried = asyncio.Event(), asyncio.Event()

    def compose(self):
        yield Static()

    @job
    async def redraw(self):
        await self.closing.wait()
        self.tried.set()
        self.query_one(Static).update("done")

    async def on_unmount(self):
        self.closing.set()
        await asyncio.wait_for(self.tried.wait(), 10)


async def test_a_job_that_ends_while_the_app_closes_is_no_fault():
    app, screen = App(), Redrawing()
    async with app.run_test():
        await app.push_screen(screen)
        screen.redraw()
    assert screen.tried.is_set()
    assert app.return_code != 1
