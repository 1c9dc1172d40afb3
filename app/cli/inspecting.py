"""`list`, `show`, `test`, `trace`, `simplify` and `verify`."""

from typing import TYPE_CHECKING, Annotated, Any

from ..words import columns, percent, plural, size_of, trained_success
from .flags import (
    NO_TASK_FLAGS,
    ChampionName,
    Json,
    Out,
    Seed,
    SequenceFile,
    TaskFiles,
    TaskFlags,
    flag,
    load_task_files,
    switch,
)
from .output import answer, equations, say, warn_if_compiling
from .training import forecast_summary

if TYPE_CHECKING:
    from memgp.engine import Trace

FAILS = 1
_MOST_VERIFIED_BY_LIST = 10


def list_champions(*, json: Json = False, task_file: TaskFiles = None) -> None:
    """List your champions and the bundled ones."""
    from memgp.champions import Library, verify
    from memgp.champions.champion import stored_verdict

    load_task_files(task_file)
    library = Library()
    entries = library.entries()
    opened = [(entry, entry.champion, stored_verdict(entry.champion)) for entry in entries if entry.champion]
    few = sum(verdict is None for *_, verdict in opened) <= _MOST_VERIFIED_BY_LIST
    rows: list[dict[str, Any]] = [
        {
            "name": entry.name,
            "task": str(champion.task),
            "method": champion.method,
            "nodes": champion.nodes,
            "success": trained_success(champion),
            "verdict": verdict or (verify(champion).status if few else None),
            "bundled": entry.bundled,
            "path": str(entry.path),
        }
        for entry, champion, verdict in opened
    ]
    table = [
        (
            r["name"],
            r["task"],
            r["method"],
            r["nodes"],
            "" if r["success"] is None else percent(r["success"]),
            r["verdict"] or "",
        )
        for r in rows
    ]
    problems = [entry.problem for entry in entries if entry.problem]
    answer(
        json,
        {"champions": rows, "problems": problems, "folder": str(library.folder)},
        *columns([("name", "task", "method", "size", "success", "verdict"), *table]),
        *(f"Does not open: {problem}" for problem in problems),
        f"Yours are in {library.folder}.",
    )


def show(
    champion: ChampionName,
    /,
    *,
    tree: Annotated[bool, switch("Draw each tree or neuron, or list the instructions.")] = False,
    json: Json = False,
    task_file: TaskFiles = None,
) -> None:
    """Show a champion's formulas."""
    from itertools import groupby

    from memgp import champions
    from memgp.champions.champion import champion_data, stored_verdict
    from memgp.tasks.task import is_built_in

    shown = TaskFlags(task_file=task_file).champion(champion)
    success, verdict = trained_success(shown), stored_verdict(shown)
    if not is_built_in(type(shown.task)):
        warn_if_compiling()
        verdict = champions.verify(shown).status
    facts = [
        f"{shown.name}: {shown.task}",
        size_of(shown),
        success is not None and f"success {percent(success)}",
        verdict,
    ]
    lines = [" · ".join(filter(None, facts)), *filter(None, [shown.record.get("note")]), *equations(shown.formulas())]  # type: ignore[arg-type]
    if tree or shown.method == "linear":
        program = shown.agent.compile(shown.task)
        live = program.live_registers()
        for part, group in groupby(
            zip(shown.agent.lines(shown.task), program.shown, strict=True), lambda pair: pair[0].part
        ):
            lines += [
                f"{part}:",
                *(f"  {line.text}{'' if register in live else '   (dead)'}" for line, register in group),
            ]
    data = champion_data(shown) | {
        "name": shown.name,
        "nodes": shown.nodes,
        "formulas": shown.formulas(),
        "verdict": verdict,
    }
    answer(json, data, *lines)


def test(
    champion: ChampionName,
    /,
    *,
    episodes: Annotated[int | None, flag("Default: 1,000, or fewer if they are very long.")] = None,
    seed: Seed = 0,
    json: Json = False,
    task: TaskFlags = NO_TASK_FLAGS,
) -> None:
    """Measure a champion's success on fresh episodes."""
    from memgp.champions.diagnosis import failure_groups

    tested = task.champion(champion)
    warn_if_compiling()
    success, count = tested.test(episodes, seed)
    scores, lines = forecast_summary(tested)
    if not lines:
        lines = [f"{tested.name}: success {percent(success)} on {plural(count, 'fresh episode')} of {tested.task}."]
        if success < 100 and not json and (groups := failure_groups(tested, looked := min(count, 200), seed)):
            lines.append(f"Failures among the first {looked}:")
            lines += columns([(len(group.episodes), group.cause, f"e.g. {group.example}") for group in groups], "  ")
    answer(json, {"success": success, "episodes": count, **scores}, *lines)


def trace(
    champion: ChampionName,
    /,
    *,
    seed: Seed = 0,
    sequence: SequenceFile = None,
    csv: Annotated[bool, switch("Print CSV.")] = False,
    json: Json = False,
    task: TaskFlags = NO_TASK_FLAGS,
) -> None:
    """Print every step of one episode."""
    from memgp.champions.exchange.traces import trace_csv, trace_data
    from memgp.tasks import InputError
    from memgp.tasks.reading.sequence import read_sequence

    if csv and json:
        raise InputError("give --csv or --json, not both.")
    traced = task.champion(champion)
    episode = read_sequence(traced.task, sequence) if sequence else None
    warn_if_compiling()
    steps = traced.trace(episode, seed)
    if json:
        answer(json, trace_data(steps))
    elif csv:
        say(trace_csv(steps).removesuffix("\n"))
    else:
        say(*_trace_lines(steps))


def _trace_lines(trace: "Trace") -> list[str]:
    from memgp.champions.exchange.traces import trace_data
    from memgp.champions.verifier.cause import cause_at
    from memgp.engine.runtime.agent import number

    data, task = trace_data(trace), trace.task
    rows = [["step", *data["input_names"], *data["bid_names"], "did", "wanted", "", "list" * task.uses_list]]
    for step in data["steps"]:
        values = ["-" if value is None else number(value) for value in (*step["inputs"], *step["bids"])]
        given, wanted = (
            "" if value is None else task.show_item(value) for value in (step["answer"], step["expected_answer"])
        )
        if task.answer == "head_sign":  # no item, though it stands where the other tasks show one
            given, wanted = (f"(says {given})", f"(says {wanted})") if wanted else ("", "")
        did = f"{step['action'] or ''} {given}".strip()
        wanted = f"{step['expected'] if task.judges_actions else ''} {wanted}".strip()
        memory, room = step["memory"], 3 if task.name == "copy" else 8
        items = " ".join(map(task.show_item, memory[:room])) + f" (+{len(memory) - room})" * (len(memory) > room)
        rows.append([step["step"] + 1, *values, did, wanted, "✗" * step["mistake"], items])
    if not trace.mistakes:
        return [*columns(rows), "No mistakes."]
    first = trace.mistakes[0]
    return [
        *columns(rows),
        f"{plural(len(trace.mistakes), 'mistake')}. The first is at step {first + 1}: {cause_at(trace, first).text}.",
    ]


def simplify(
    champion: ChampionName,
    /,
    *,
    exact: Annotated[bool, switch("Only algebra and dead code: prune nothing for the task's sake.")] = False,
    seconds: Annotated[float, flag("Time limit of the search. Default: 20.")] = 20.0,
    out: Out = None,
    json: Json = False,
    task_file: TaskFiles = None,
) -> None:
    """Save a smaller champion that does the same. The original is kept."""
    from memgp import champions
    from memgp.champions.library import locate
    from memgp.champions.policy import policy

    from .saving import check_destination, save

    original = TaskFlags(task_file=task_file).champion(champion)
    check_destination(out, locate(champion))
    warn_if_compiling()
    result = champions.simplify(original, exact=exact, seconds=seconds)
    path, rules = save(result.champion, out), [str(rule) for rule in policy(result.champion)]
    data = {key: getattr(result, key) for key in ("nodes_before", "nodes_after", "proven", "guarantee", "formulas")}
    answer(
        json,
        data | {"verdict": result.verdict.status, "policy": rules, "path": str(path)},
        f"{original.name}: {result.nodes_before} → {size_of(result.champion)}.",
        *equations(result.formulas),
        *(["Policy:", *(f"  {rule}" for rule in rules)] if rules else []),
        f"{result.guarantee} Verdict: {result.verdict.status}.",
        f"Saved {path}.",
    )


def verify(champion: ChampionName, /, *, json: Json = False, task: TaskFlags = NO_TASK_FLAGS) -> int:
    """Prove a champion right at every depth or length, or find where it first fails (exit status 1)."""
    from memgp import champions

    verified = task.champion(champion)
    warn_if_compiling()
    verdict = champions.verify(verified)
    data: dict[str, Any] = {"verdict": verdict.status, "message": verdict.message}
    lines = [f"{verified.name}: {verdict.status}. {verdict.message}"]
    if found := verdict.counterexample:
        data["counterexample"] = {
            verified.task.size_option or "length": found.size,
            **{key: getattr(found, key) for key in ("step", "kind", "cause", "shortest")},
            "inputs": found.episode.inputs.tolist(),
        }
        lines.append("To see that step, give `memgp step` the same arguments, and press c.")
    if verified.task.noise_bound:
        data["noise_intervals"] = [vars(interval) for interval in verdict.noise_intervals]
    answer(json, data, *lines)
    return FAILS if found else 0
