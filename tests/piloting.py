"""Driving the app as a user does, and reading its screen."""

import asyncio
import os
import time
from contextlib import asynccontextmanager

from textual import events

from memgp.app.tui.application import MemgpApp
from memgp.champions import Library, load

SIZES = [(80, 24), (120, 40)]


async def until_the_app_rests(min_sleep=0, max_sleep=1):
    """Textual's pilot waits for the whole process to rest, which takes a second a key while a thread is at work."""
    deadline = time.monotonic() + max_sleep
    while time.monotonic() < deadline:
        used = time.thread_time()
        await asyncio.sleep(0.004)
        if time.thread_time() - used < 0.0005:
            return


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def keys_are_done(self):
        return not (self.app.is_running and self.app.type_ahead.is_holding)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.until(self.keys_are_done)
            await self.pilot.pause(0)

    async def burst(self, *keys):
        """As a terminal delivers keys that were typed while the app was busy."""
        for key in keys:
            character = key if len(key) == 1 else {"slash": "/", "question_mark": "?"}.get(key)
            self.app.post_message(events.Key(key, character))
        await self.pilot.pause(0)
        await self.until(self.keys_are_done)

    async def click(self, text):
        row, line = next((row, line) for row, line in enumerate(self.screen().splitlines()) if text in line)
        await self.pilot.click(offset=(line.index(text), row))

    async def until(self, condition):
        deadline = time.monotonic() + int(os.environ.get("PATIENCE", 90))
        pause = 0.01
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            await asyncio.sleep(pause)
            pause = min(pause * 1.3, 0.15)  # reading the screen takes time from the work that is awaited

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen() for text in texts))

    async def fill(self, **values):
        fields = {field.key: field for field in self.app.screen.query("Field") if field.parent.display}
        for name, value in values.items():
            fields[name].control.value = value
        await self.pilot.pause(0)

    async def answer(self, key, **values):
        await self.press(key)
        await self.sees("escape: cancel")
        await self.fill(**values)
        await self.press("enter")


@asynccontextmanager
async def running(champion=None, size=SIZES[0], at_step=1, **options):
    stored = load(champion) if champion else None
    app = MemgpApp(stored, viewed_as=stored.with_options(**options) if options else None)
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.sees(f"step {at_step}/" if champion else "Settings")
        yield user


def own_names():
    return [entry.name for entry in Library().entries() if not entry.bundled]
