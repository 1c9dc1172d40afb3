"""The app on champions of a file of examples."""

import re
from pathlib import Path

from helpers import rules_champion
from piloting import running

from memgp.tasks import read_examples


def save_champion(text, header, rows):
    Path("data.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    task = read_examples("data.csv", group="run", column=header.split(",")[-1])
    rules_champion(task, text).save("rules.json")
    return "rules.json"


async def test_an_output_that_is_written_as_a_code_is_named_before_and_after_each_step():
    rows = [[f"r{index // 10}", "A", ("yes", "no")[index % 2]] for index in range(200)]
    champion = save_champion("output = 1 - output", "run,letter,response", rows)
    async with running(champion, (120, 40)) as user:
        await user.press("3")
        await user.until(lambda: re.search(r"no +no +A +'yes' +'no'", user.screen()))


async def test_a_wrong_row_is_listed_and_opens_in_the_stepper():
    rows = [[f"r{index // 10}", "AB"[index % 2], ("yes", "no")[index % 2]] for index in range(200)]
    rows[34][2] = "no"
    champion = save_champion("output = 'yes' if letter == 'A' else 'no'", "run,letter,response", rows)
    async with running(champion, (120, 40), at_step=5) as user:
        await user.press("home", "3")
        await user.sees("Original: 7 nodes")
        await user.until(lambda: re.search(r"no +no +B +'yes' +'no'", user.screen()))
        await user.press("v")
        await user.sees("wrong row", "✗ 36")
        await user.press("enter")
        await user.sees("step 5/10", "where no was wanted")


async def test_real_answers_are_plotted_against_the_wanted_ones():
    rows = [[f"r{index // 10}", index % 37 / 8, index % 37 / 16] for index in range(200)]
    async with running(save_champion("output = 0.5 * level", "run,level,half", rows), (120, 40)) as user:
        await user.press("end")
        await user.sees("step 10/10", "Answers against the wanted ones", "●●")
