"""The app on tasks with rewards."""

from pathlib import Path

from helpers import SAMPLES, written_champion
from piloting import own_names, running

from memgp.champions import load
from memgp.champions.returns import worst_episode
from memgp.tasks import TMaze


def always_north():
    champion = written_champion(TMaze(corridor="4-9"), {"output": "1 - junction"})
    champion.save("north.json")
    return champion


async def test_the_worst_episode_shows_where_the_maze_was_lost():
    index, episode = worst_episode(always_north())
    async with running("north.json") as user:
        await user.press("f")
        await user.sees("An environment gives rewards")
        await user.press("W")
        await user.sees(f"episode {index + 1} ", f"step {len(episode)}/", "It chose north and got -1", "✗ lost")
        await user.press("left")
        await user.sees("It chose east and got 0", "return 0", "▶")
        await user.press("3", "v")
        await user.sees("the worst first: -1 to 1")
        await user.press("enter")
        await user.sees(f"episode {index + 1} ", "step 1/", "junction ")
        await user.app.open(load("thesis-4.1"))
        await user.sees("Original: 12 nodes")


async def test_an_edit_plays_the_episode_again_and_a_rival_only_watches():
    async with running("t-maze-register", corridor=3) as user:
        await user.answer("e", output="0")
        await user.sees("step 1/9", "north into the wall")
        await user.press("end", "u")
        await user.sees("step 4/4", "✓ won")
        user.app.session.compare(written_champion(TMaze(), {"output": "1"}))
        await user.press("home", "d")
        await user.sees("step 4/4", "written chose east")


async def test_an_environment_is_trained_by_its_id():
    async with running(size=(120, 40)) as user:
        await user.fill(task="gym:ID")
        await user.sees("The task: gym:CartPole-v1", "The target is 475", "action  reward")
        await user.fill(id="CartPol-v1")
        await user.sees("Did you mean")
        await user.fill(id="CartPole-v1", target="15", generations="1", population="10")
        await user.press("s")
        await user.sees("Saved as", "return by generation", "Return ", " steps")
    (name,) = own_names()
    assert load(name).task.target == 15


async def test_a_champion_whose_environment_is_missing_says_so():
    text = (SAMPLES / "champion-2-cart-pole.json").read_text()
    Path("gone.json").write_text(text.replace("CartPole-v1", "Gone-v0"))
    async with running() as user:
        await user.app.open(load("gone.json"), "step")
        await user.sees(" gone ", "✗ unknown environment 'Gone-v0'")
        await user.press("3")
        await user.sees("✗ unknown environment 'Gone-v0'", "= register <")


async def test_an_environment_with_no_picture_of_its_own_shows_its_course():
    async with running(str(SAMPLES / "champion-2-cart-pole.json"), (120, 40)) as user:
        await user.press("right", "p")
        await user.sees("So far", "return")
