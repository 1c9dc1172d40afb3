"""Escape codes in users' text never reach the terminal."""

import json
import sys

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.segment import Segment

from memgp.app.cli.output import answer, progress_bar
from memgp.app.escapes import harmless_json
from memgp.app.tui.application import MemgpApp
from memgp.app.tui.segments import SAFE_SEGMENTS
from memgp.app.tui.widgets.dialogs import Choose, Reader

NOISY = "before \x1b]0;title\x1b\\ \x9b2J after"
TEXTS = st.text(st.sampled_from("a 漢\x00\x07\x1b\r\n\x7f\x85\x9b\udc80"))


def is_tame(text):
    return "after" in text and "\x1b]" not in text and "\x9b" not in text


@given(TEXTS)
def test_a_drawn_line_is_printable_and_keeps_its_width(text):
    (segment,) = SAFE_SEGMENTS.apply([Segment(text)], None)
    assert segment.text.isprintable()
    assert cell_len(segment.text) == cell_len(text)


@given(TEXTS)
def test_json_keeps_its_data(text):
    printed = harmless_json(json.dumps(text, ensure_ascii=False))
    assert json.loads(printed) == text
    assert printed.replace("\udc80", "").isprintable()


def test_answers_and_progress_bars(capsys, monkeypatch):
    for as_json in (True, False):
        answer(as_json, {"note": NOISY}, NOISY)
        assert is_tame(capsys.readouterr().out)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress_bar("runs", 2) as show:
        show(1, NOISY)
    assert is_tame(capsys.readouterr().err)


async def test_dialogs_notifications_and_farewells(capsys, monkeypatch):
    app = MemgpApp()

    def drawn():
        return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

    async with app.run_test(notifications=True) as pilot:
        for dialog in (Reader(NOISY, NOISY), Choose(NOISY, NOISY, [NOISY])):
            await app.push_screen(dialog)
            await pilot.pause()
            assert is_tame(drawn())
            await app.pop_screen()
        app.announce(NOISY)
        for _ in range(500):
            if "after" in drawn():
                break
            await pilot.pause(0.02)
        assert is_tame(drawn())
    monkeypatch.setattr(app, "run", lambda: None)
    app.run_to_end()
    assert is_tame(capsys.readouterr().out)
