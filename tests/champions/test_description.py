"""A champion of a user's task, away from the file or the program that defined the task."""

import json
import runpy
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import SAMPLES, assert_it_acts_as_in, champion_of, written_champion
from hypothesis import given
from hypothesis import strategies as st

from memgp.champions import Library, Training, export, load, simplify, verify
from memgp.champions.champion import champion_text, parse_champion, stored_verdict, with_verdict
from memgp.engine import Settings
from memgp.tasks import InputError, Recall, Step, Task, load_task_file, parse_sequence, registry

FOLDER = SAMPLES / "089e93d"
TASK_FILE = FOLDER / "own_tasks.py"
OWN = pytest.mark.parametrize("path", sorted(FOLDER.glob("champion-own-*.json")), ids=lambda path: path.stem)


def without_its_task(path):
    """The champion with its task, and the same as a process that lacks the task opens it."""
    load_task_file(TASK_FILE)
    champion = load(path)
    champion.save(path.name)
    registry._users_tasks.clear()
    return champion, load(path.name)


@OWN
def test_it_is_exported_run_and_saved_as_with_its_task(path):
    champion, alone = without_its_task(path)
    for format in ("python", "latex", "dot"):
        assert export(alone, format) == export(champion, format)
    assert (alone.formulas(), alone.memories) == (champion.formulas(), champion.memories)
    assert_it_acts_as_in(champion.trace(), alone.policy())
    assert champion_text(alone) == champion_text(champion)


@OWN
def test_it_claims_nothing_and_names_the_file_for_what_needs_episodes(path):
    _, alone = without_its_task(path)
    assert stored_verdict(with_verdict(alone, "proven")) is None
    for use in (alone.test, alone.trace, lambda: verify(alone), lambda: simplify(alone)):
        with pytest.raises(InputError, match=r"--task-file own_tasks\.py"):
            use()


def test_the_commands_need_no_task_file(memgp):
    champion, alone = without_its_task(FOLDER / "champion-own-answers.json")
    Library().add(alone, "mine")
    shown = memgp("show", "mine", "--json").json
    assert (shown["formulas"], shown["verdict"]) == (champion.formulas(), None)
    assert "--task-file own_tasks.py" in memgp("show", "mine").out
    assert "class Agent" in memgp("export", "mine").out
    listed = memgp("list", "--json").json
    assert (listed["champions"][0]["task"], listed["problems"]) == ("opener, cards 1-6", [])
    for command in (["step"], ["test", "--option", "cards=9"]):
        assert "--task-file own_tasks.py" in memgp(command[0], "mine", *command[1:]).err


def test_a_library_notices_that_the_task_was_loaded():
    library = Library()
    library.add(without_its_task(FOLDER / "champion-own-answers.json")[1])
    assert library.entries()[0].lacks_task
    load_task_file(TASK_FILE)
    assert library.entries()[0].champion.test().success == 100


def test_a_description_never_loads_the_file_that_it_names():
    without_its_task(FOLDER / "champion-own-answers.json")
    Path("own_tasks.py").write_text("open('ran', 'w')")
    assert load("champion-own-answers.json").task.why_no_episodes
    assert not Path("ran").exists()


@given(
    st.sampled_from(["inputs", "feedback", "answer", "classes", "answers_per_step", "tolerance", "title", "file"]),
    st.none() | st.integers() | st.floats() | st.text(max_size=3) | st.lists(st.sampled_from(["a", "head", "1"])),
)
def test_a_damaged_description_gives_a_message_or_a_champion_that_runs(key, value):
    task = {"name": "not-loaded"}
    data = {"format": 1, "method": "trees", "task": task, "trees": {"output": "ARG0"}}
    with suppress(InputError):
        champion = parse_champion(json.dumps(data | {"task_description": {"inputs": ["x"], key: value}}), "damaged")
        assert "class Agent" in export(champion)
        assert champion.policy().act([1] * len(champion.task.inputs)) == 1


def repeater(task_name, class_name="Repeater", answer=1, inputs=("x",)):
    def steps(self, rng):
        yield Step([1] * len(inputs), answer=answer)

    members = {"name": task_name, "inputs": inputs, "classes": 3, "steps": steps, "__module__": __name__}
    return type(class_name, (Task,), members)


def test_a_class_that_the_program_defined_is_found_by_load_and_by_resume():
    task = repeater("in-the-program")()
    training = Training(task, Settings(population=8, generations=1, stop=False), checkpoint="run.json")
    list(training)
    training.champion().save("c.json")
    assert load("c.json").task == Training.resume("run.json", generations=2).task == task
    data = json.loads(Path("c.json").read_text())
    del data["task_description"]
    assert parse_champion(json.dumps(data), "older").task == task


def test_a_class_that_was_defined_again_counts_as_it_is_now():
    written_champion(repeater("in-a-notebook")(), {"output": "x"}).save("c.json")
    repeater("in-a-notebook", answer=2)
    assert load("c.json").test().success == 0


def test_two_classes_of_one_name_are_told_apart_or_refused():
    first, _ = repeater("namesake", "One"), repeater("namesake", "Other", answer=2)
    data = json.loads(champion_text(written_champion(first(), {"output": "x"})))
    assert parse_champion(json.dumps(data), "described").task == first()
    del data["task_description"]
    with pytest.raises(InputError, match=r"One and .*Other are all named namesake"):
        parse_champion(json.dumps(data), "older")


def test_an_own_task_is_not_taken_for_a_built_in_one_of_its_name():
    Path("mine.py").write_text(TASK_FILE.read_text().replace('"thirds"', '"parity-check"'))
    written_champion(load_task_file("mine.py")[2](), {"output": "symbol"}).save("c.json")
    registry._users_tasks.clear()
    assert load("c.json").task.class_count == 3


def test_a_subclass_with_a_built_in_name_opens_as_that_task():
    class Twisted(Recall):
        pass

    champion_of(Twisted(), push="1").save("c.json")
    assert load("c.json").task == Recall()


@OWN
def test_typed_rows_are_traced_with_or_without_the_task(path):
    champion, alone = without_its_task(path)
    rows = champion.trace().episode.inputs.tolist()
    with_task, without = (each.trace(parse_sequence(each.task, json.dumps(rows))) for each in (champion, alone))
    assert_it_acts_as_in(without, champion.policy())
    assert [moment.inputs for moment in with_task] == [moment.inputs for moment in without]
    for trace in [without] if champion.task.name == "thirds" else [with_task, without]:
        assert {(moment.expected, moment.expected_answer, moment.mistake) for moment in trace} == {(None, None, False)}


@pytest.mark.parametrize(
    ("sample", "rows", "last_row"), [("answers", "2,0\n1,0\n0,1", "3 0 1"), ("list", "3\n1\n-1", "3 -1")]
)
def test_the_trace_command_shows_typed_rows_and_judges_nothing(memgp, sample, rows, last_row):
    Path("rows.csv").write_text(rows)
    command = ("trace", FOLDER / f"champion-own-{sample}.json", "--task-file", TASK_FILE, "--sequence", "rows.csv")
    *_, last, closing = memgp(*command).out.splitlines()
    assert " ".join(last.split()).startswith(last_row)
    assert closing.startswith("Nothing is judged")
    steps = memgp(*command, "--json").json["steps"]
    assert [step["expected"] for step in steps] == [None] * 3
    assert steps[-1]["answer"] == (2 if sample == "answers" else 1)


@pytest.mark.parametrize(
    "names", [("\u00b5", "\u03bc"), ("\uff49\uff46", "y"), ("x", "\uff4d\uff4f\uff44"), ("\u210c", "H")], ids=ascii
)
def test_exported_python_runs_when_a_name_normalises_to_another(names):
    champion = written_champion(repeater("spelt", inputs=names)(), {"output": "mod(sub(ARG0, ARG1), 5.0)"})
    Path("agent.py").write_text(export(champion), encoding="utf-8")
    assert runpy.run_path("agent.py")["Agent"]().act([4, 2]) == champion.policy().act([4, 2]) == 2


@pytest.mark.parametrize(
    ("inputs", "header", "row"),
    [(("n", "N"), "N,n", [2, 1]), (("a", "b"), "B,note,A", [3, 1]), (("step", "b"), "step,step,b", [2, 3])],
)
def test_a_header_finds_each_input_its_own_column(inputs, header, row):
    text = f"{header}\n{','.join('123'[: header.count(',') + 1])}"
    assert parse_sequence(repeater("headed", inputs=inputs)(), text).inputs.tolist() == [row]


def test_a_header_that_names_an_input_twice_is_refused():
    with pytest.raises(InputError, match="line 1: the header has 2 columns named x"):
        parse_sequence(repeater("headed")(), "x,x\n1,2")
