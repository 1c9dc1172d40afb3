import os
import pty
import select
import subprocess
import termios

import psutil
from helpers import COMMAND, wait_for

from memgp.app.tui.preferences import TrainChoices, remember


def read_until(terminal, text):
    seen = bytearray()

    def has_come():
        while select.select([terminal], [], [], 0)[0]:
            seen.extend(os.read(terminal, 65536))
        return text.encode() in seen

    wait_for(has_come)


def test_a_closed_terminal_ends_the_app_and_keeps_its_run(home):
    """No SIGHUP comes here, as under `make run`."""
    remember(home, train=TrainChoices("recall", settings={"stop": False, "generations": "1000000"}))
    terminal, screen = pty.openpty()
    termios.tcsetwinsize(screen, (24, 80))
    app = subprocess.Popen(COMMAND, stdin=screen, stdout=screen, stderr=screen, start_new_session=True)
    os.close(screen)
    try:
        read_until(terminal, "Choose a task")
        os.write(terminal, b"s")
        wait_for(psutil.Process(app.pid).children)
        workers = psutil.Process(app.pid).children()
        read_until(terminal, "Best so far")  # before the first generation there is nothing to keep
        os.close(terminal)
        assert app.wait(60) == 0
    finally:
        app.kill()
    assert workers
    assert not any(worker.is_running() for worker in workers)
    assert len(list(home.glob("*.json"))) == 1
