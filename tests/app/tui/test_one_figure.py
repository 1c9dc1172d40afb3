"""A champion's success is the same wherever it is shown."""

import re

from piloting import running

from memgp.champions import load

NAME = "classification-lost-tie"


async def test_every_screen_and_command_shows_the_same_success(memgp):
    champion = load(NAME)
    success, episodes = champion.test()
    # Its run measured another figure, on the episodes of its own seed.
    assert champion.record["training"]["success"] != success
    figure = f"{success}% of {episodes:,} episodes"

    for command in (["show", NAME], ["test", NAME], ["list"]):
        line = next(line for line in memgp(*command).out.splitlines() if line.startswith(NAME))
        assert re.findall(r"[\d.]+%", line) == [f"{success}%"]

    async with running(NAME, (200, 55)) as user:
        await user.sees(f"{success}%")
        await user.press("3")
        await user.sees(figure)
        await user.press("v", "v")
        await user.sees(f"depth, 4: {figure}")
        await user.press("v")
        await user.sees(f"{round(episodes - episodes * success / 100)} of {episodes:,} episodes fail")
        await user.press("2", "slash", *"lost-tie", "enter")
        await user.sees(figure)
        assert set(re.findall(r"[\d.]+%", user.screen())) == {f"{success}%"}
