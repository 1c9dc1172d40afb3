"""`list`, `show`, `test`, `simplify`, `rename` and `verify`."""

from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

from memgp.tasks import InputError
from memgp.tasks.task import lexicon_of

from ..success_words import accuracy_text
from ..summary import summary_of
from ..symbol_words import spelled
from ..words import columns, percent, plural, size_of, trained_success
from .examples import NO_DATA_FLAGS, DataFlags
from .flags import ChampionName, Json, Out, Seed, TaskFiles, flag, load_task_files, switch
from .output import answer, program, warn_if_compiling
from .returns import test_summary
from .task_flags import NO_TASK_FLAGS, TaskFlags

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.champions.library import Entry

FAILS = 1
_MOST_VERIFIED_BY_LIST = 10
_MOST_EPISODES_DIAGNOSED = 200


def list_champions(*, json: Json = False, task_file: TaskFiles = None) -> None:
    from memgp.champions import Library

    load_task_files(task_file)
    library = Library()
    entries = library.entries()
    rows = _listed(entries)
    problems = [entry.problem for entry in entries if entry.problem]
    answer(
        json,
        {"champions": rows, "problems": problems, "folder": str(library.folder)},
        *columns([("name", "task", "method", "memory", "size", "success", "verdict"), *map(_cells, rows)]),
        *(f"Does not open: {problem}" for problem in problems),
        f"Yours are in {library.folder}.",
    )


def _listed(entries: "list[Entry]") -> list[dict[str, Any]]:
    """The facts of each champion that opens. Those with no verdict are verified, if they are few."""
    from memgp.champions import verify
    from memgp.champions.champion import stored_verdict
    from memgp.tasks.environments.base import BrokenEnvironment

    opened = [(entry, entry.champion, stored_verdict(entry.champion)) for entry in entries if entry.champion]
    few_unverified = sum(verdict is None for _, _, verdict in opened) <= _MOST_VERIFIED_BY_LIST
    rows = []
    for entry, champion, verdict in opened:
        if verdict is None and few_unverified and not entry.lacks_task:
            with suppress(BrokenEnvironment):  # a list must not need every champion's environment
                verdict = verify(champion).status
        rows.append(
            {
                "name": entry.name,
                "task": str(champion.task),
                "method": champion.method,
                "nodes": champion.nodes,
                "memories": champion.memories,
                **_known_scores(champion),
                "verdict": verdict,
                "bundled": entry.bundled,
                "path": str(entry.path),
            }
        )
    return rows


def _known_scores(champion: "Champion") -> dict[str, Any]:
    """`success`, and in an environment `mean_return` and `return_std`. Each is None unless the file holds it."""
    from memgp.champions.champion import changed_since_scored
    from memgp.champions.success import stored_success

    tested = stored_success(champion)
    trained = {} if changed_since_scored(champion) else champion.record.get("training", {})
    known = tested.to_data() if tested else trained | {"success": trained_success(champion)}
    keys = ("success", "mean_return", "return_std") if champion.task.wants == "reward" else ("success",)
    return {key: known.get(key) for key in keys} | ({"rmse": known["rmse"]} if "rmse" in known else {})


def _scores_text(scores: dict[str, Any], label: str = "") -> str:
    from memgp.champions.returns import return_text

    if "mean_return" in scores:
        return return_text(scores) or ""
    if "rmse" in scores:
        return f"rmse {float(scores['rmse']):.4g}"
    return "" if scores["success"] is None else label + percent(scores["success"])


def _cells(row: dict[str, Any]) -> list[object]:
    return [
        row["name"],
        row["task"],
        row["method"],
        ",".join(row["memories"]),
        row["nodes"],
        _scores_text(row),
        row["verdict"] or "",
    ]


def show(
    champion: ChampionName,
    /,
    *,
    tree: Annotated[bool, switch("Draw each tree or neuron, or list the instructions.")] = False,
    rules: Annotated[bool, switch("Read a team that chose its memory as a program of rules.")] = False,
    front: Annotated[bool, switch("List the best program of each size that its search found.")] = False,
    json: Json = False,
    task_file: TaskFiles = None,
) -> None:
    from memgp import champions
    from memgp.champions.champion import champion_data, stored_verdict
    from memgp.tasks.task import is_built_in

    from .front import front_lines

    shown = TaskFlags(task_file=task_file).champion(champion)
    verdict = stored_verdict(shown)
    if not is_built_in(type(shown.task)) and not shown.task.why_no_episodes:
        warn_if_compiling(champion=shown)
        verdict = champions.verify(shown).status
    shown = shown.as_rules() if rules else shown
    lines = [*_heading(shown, verdict), *program(shown)]
    if tree or shown.agent.lists_lines:
        lines += _listing(shown)
    if front:
        lines += front_lines(shown, champion) or ["It has no front. Only a search for rules keeps one."]
    data = champion_data(shown) | {
        "name": shown.name,
        "nodes": shown.nodes,
        "memories": shown.memories,
        "formulas": shown.formulas(),
        "verdict": verdict,
    }
    answer(json, data, *lines)


def _heading(champion: "Champion", verdict: str | None) -> list[str]:
    facts = [f"{champion.name}: {champion.task}", size_of(champion)]
    if scores := _scores_text(_known_scores(champion), "success "):
        facts.append(scores)
    if verdict:
        facts.append(verdict)
    lines = [" · ".join(facts)]
    if note := champion.record.get("note"):
        lines.append(note)
    if reason := champion.task.why_no_episodes:
        lines.append(f"No verdict: {reason}")
    return lines


def _listing(champion: "Champion") -> list[str]:
    if champion.agent.text is not None:
        return champion.agent.graph(champion.task).trees_as_text()
    compiled = champion.agent.compile(champion.task)
    live = compiled.live_registers()
    with_registers = zip(champion.agent.lines(champion.task), compiled.shown, strict=True)
    lines = []
    for part, group in groupby(with_registers, lambda pair: pair[0].part):
        lines.append(f"{part}:")
        for line, register in group:
            lines.append(f"  {line.text}" if register in live else f"  {line.text}   (dead)")
    return lines


def test(
    champion: ChampionName,
    /,
    *,
    episodes: Annotated[
        int | None, flag("Default: 1,000, or fewer if very long. In an environment, 100 to 10,000.")
    ] = None,
    seed: Seed = 0,
    json: Json = False,
    examples: DataFlags = NO_DATA_FLAGS,
    task: TaskFlags = NO_TASK_FLAGS,
) -> None:
    from .lengths import task_text

    tested = examples.applied_to(task.champion(champion))
    warn_if_compiling(champion=tested)
    if tested.task.wants == "reward":
        data, lines = test_summary(tested, episodes, seed)
        answer(json, data, *lines)
        return
    success, count = score = tested.test(episodes, seed)
    scores, lines = summary_of(tested)
    if not lines:
        counted = plural(count, "fresh episode")
        lines = [f"{tested.name}: success {percent(success)} on {counted} of {task_text(tested.task)}."]
        if accuracy := accuracy_text(tested, score):
            lines.append(accuracy)
        if success < 100 and not json:
            lines += _failures(tested, min(count, _MOST_EPISODES_DIAGNOSED), seed)
    answer(json, {**score.to_data(), **scores}, *lines)


def _failures(champion: "Champion", count: int, seed: int) -> list[str]:
    from memgp.champions.diagnosis import failure_groups

    rows = [
        (len(group.episodes), group.cause, f"e.g. {group.example}") for group in failure_groups(champion, count, seed)
    ]
    return [f"Failures among the first {count}:", *columns(rows, "  ")] if rows else []


def simplify(
    champion: ChampionName,
    /,
    *,
    exact: Annotated[bool, switch("Only algebra and dead code: prune nothing for the task's sake.")] = False,
    seconds: Annotated[float, flag("Time limit of the search. Default: 20.")] = 20.0,
    out: Out = None,
    json: Json = False,
    task_file: TaskFiles = None,
    examples: DataFlags = NO_DATA_FLAGS,
) -> None:
    from memgp import champions
    from memgp.champions.library import locate
    from memgp.champions.rules import rules as rules_of

    from .saving import check_destination, save

    original = examples.applied_to(TaskFlags(task_file=task_file).champion(champion))
    check_destination(out, locate(champion), examples.data)
    warn_if_compiling(champion=original)
    result = champions.simplify(original, exact=exact, seconds=seconds)
    path = save(result.champion, out)
    rules = [str(rule) for rule in rules_of(result.champion)]
    policy_lines = ["Policy:", *(f"  {rule}" for rule in rules)] if rules else []
    if result.champion.agent.text is not None:
        rules = [line.text for line in result.champion.agent.lines(result.champion.task)]
    data = {key: getattr(result, key) for key in ("nodes_before", "nodes_after", "proven", "guarantee", "formulas")}
    answer(
        json,
        data
        | {"verdict": result.verdict.status, "memories": result.champion.memories, "policy": rules, "path": str(path)},
        f"{original.name}: {result.nodes_before} → {size_of(result.champion)}.",
        *program(result.champion, result.formulas),
        *policy_lines,
        f"{result.guarantee} Verdict: {result.verdict.status}.",
        f"Saved {path}.",
    )


def rename(
    champion: ChampionName,
    /,
    *names: Annotated[str, flag("Such as register2=total.", metavar="OLD=NEW")],
    out: Out = None,
    json: Json = False,
    task_file: TaskFiles = None,
) -> None:
    from memgp.champions.library import locate

    from .saving import check_destination, save

    if not names or not all("=" in pair for pair in names):
        raise InputError("give each memory as OLD=NEW, such as register2=total.")
    new_names = dict(pair.split("=", 1) for pair in names)
    if len(new_names) < len(names):
        raise InputError("a memory is named twice. Give each one new name.")
    original = TaskFlags(task_file=task_file).champion(champion)
    check_destination(out, locate(champion))
    renamed = replace(original.renamed(**new_names), name=f"{original.name}-renamed")
    path = save(renamed, out)
    answer(json, {"path": str(path), "formulas": renamed.formulas()}, *program(renamed), f"Saved {path}.")


def verify(champion: ChampionName, /, *, json: Json = False, task: TaskFlags = NO_TASK_FLAGS) -> int:
    from memgp import champions

    verified = task.champion(champion)
    warn_if_compiling(champion=verified)
    verdict = champions.verify(verified)
    data: dict[str, Any] = {"verdict": verdict.status, "message": verdict.message}
    lines = [f"{verified.name}: {verdict.status}. {verdict.message}"]
    if found := verdict.counterexample:
        unit = verified.task.size_option or "length"
        data["counterexample"] = {
            unit: None if verified.task.size_option and found.episode.size_counts_steps else found.size,
            "steps": len(found.episode),
            **{key: getattr(found, key) for key in ("step", "kind", "cause", "shortest")},
            "inputs": found.episode.inputs.tolist(),
        }
        if (lexicon := lexicon_of(verified.task)).has_names:
            data["counterexample"]["named_inputs"] = list(map(lexicon.named, found.episode.inputs.tolist()))
            lines.append(f"Up to that step it read: {spelled(verified.task, found.episode, found.step)}")
        lines.append("To see that step, give `memgp step` the same arguments, and press c.")
    if verified.task.noise_bound:
        data["noise_intervals"] = [vars(interval) for interval in verdict.noise_intervals]
    answer(json, data, *lines)
    return FAILS if found else 0
