import inspect
from dataclasses import fields

import pytest

from memgp.app.cli.commands import cli
from memgp.app.cli.setting_flags import SettingFlags
from memgp.app.cli.task_flags import TaskFlags, shared_help, task_flags
from memgp.app.cli.training import train
from memgp.app.options import named_tasks
from memgp.engine import Settings
from memgp.tasks import Copy, Recall, Task, option
from memgp.tasks.options import Option, Span


def parsed(line):
    """The task and the settings of a `train` command."""
    _, bound, _ = cli.parse_args(["train", *line.split()], exit_on_error=False)
    bound.apply_defaults()
    task = bound.arguments["options"].task(bound.args[0])
    return task, bound.arguments["search_flags"].settings(task)


@pytest.mark.parametrize(
    ("line", "task", "settings"),
    [
        ("recall", Recall(), Settings()),
        ("recall --left -1 --corridor 2-3 --fitness OUTCOME", Recall(left=-1, corridor="2-3", fitness="outcome"), None),
        ("recall --no-modified --reverse", Recall(reverse=True), None),
        ("copy --full-vector --bits 3 --option length=5", Copy(full_vector=True, bits=3, length=5), None),
        ("copy --no-stop --ops mul --seed 3", Copy(), Settings(stop=False, ops="mul", seed=3)),
        ("copy --no-stop=false --generations 7", Copy(), Settings(generations=7)),
    ],
)
def test_flags_give_the_task_and_the_settings(line, task, settings):
    assert parsed(line) == (task, settings or Settings())


@pytest.mark.parametrize("name", ["--config", "--neat-config"])
def test_a_config_is_read_and_its_fault_names_the_file(memgp, tmp_path, name):
    (tmp_path / "mine.ini").write_text("[NEAT]\npop_size = many\n")
    assert parsed(f"recall {name} mine.ini")[1].neat_config == "[NEAT]\npop_size = many\n"
    ran = memgp("train", "recall", "--method", "neat", name, "mine.ini")
    assert ran.status == 2
    assert ran.err.splitlines()[-1].startswith("memgp: mine.ini: ")


def test_every_declared_option_has_a_flag_of_its_own(memgp):
    names = [field.name for flags in (SettingFlags, TaskFlags) for field in fields(flags)]
    names += inspect.signature(train).parameters
    assert len(names) == len(set(names))
    text = memgp("train", "--help").out
    for rules in [Settings.rules(), *(kind.rules() for kind in named_tasks())]:
        for name in rules:
            dashed = "set" if name == "tuning" else name.replace("_", "-")
            assert f"--{dashed} " in text or f"--no-{dashed} " in text
    assert "--values" not in text


def test_an_option_that_is_given_both_ways_is_named_once(memgp):
    ran = memgp("test", "copy-example", "--length", "5", "--option", "length=7")
    assert "length 7" in ran.out and ran.err.count("length is given twice") == 1


def test_a_new_option_gets_a_flag():
    class Wider(Task):
        name = "wider"
        width: int = option(3, "Lanes", 1, 9)

    assert task_flags([Wider])["width"].__metadata__[0].help == "Lanes (wider: 3)."


def test_the_help_of_a_flag_that_many_tasks_share_stays_short():
    rules = {f"string-{at}": Option(Span(41, 500), "Symbols") for at in range(15)}
    rules |= {f"other-{at}": Option(at, "Pairs") for at in range(5)}
    assert shared_help(rules) == (
        "Symbols (string-0 and 14 more: 41-500). Pairs (other-0: 0). Pairs (other-1: 1). Also for 3 other tasks."
    )
