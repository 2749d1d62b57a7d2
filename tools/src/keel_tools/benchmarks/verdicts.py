"""Puts a job's figures into words, and holds them to its targets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from keel_testing.engines import Engine

from .contenders import Cost
from .jobs import Job


@dataclass(frozen=True)
class Result:
    ours: Cost
    #: Text says why it has no figure.
    theirs: Cost | str | None
    floor: Cost | None


def describe(job: Job, engine: Engine, results: Mapping[str, Result]) -> Iterator[str]:
    result = results[job.name]
    # A simulator's speed says nothing about the server's. Parsing needs neither.
    is_timed = engine.name != "doris" or job.command[0] == "parse"
    yield job.name
    for label, cost in (("ours", result.ours), ("theirs", result.theirs), ("floor", result.floor)):
        if isinstance(cost, Cost):
            yield f"  {label:7}{_figures(cost, is_timed, engine.read_unit)}"
        elif cost:
            yield f"  {label:7}{cost[:200]}"
    for finding, is_met in _targets(job, engine.name, results):
        yield f"  {'met' if is_met else 'MISSED':7}{finding}"


def _figures(cost: Cost, is_timed: bool, read_unit: str) -> str:
    parts = [
        f"{cost.seconds:7.2f} s" if is_timed else "",
        f"{cost.statements:5.0f} statements",
        f"{cost.aws_calls:5.0f} AWS calls" if cost.aws_calls else "",
        f"{cost.cpu_seconds:6.2f} s of CPU" if cost.cpu_seconds else "",
        f"{cost.megabytes:4.0f} MB" if cost.megabytes else "",
        f"{cost.read:,.0f} {read_unit} read" if cost.read else "",
    ]
    return "  ".join(filter(None, parts))


def _targets(job: Job, engine: str, results: Mapping[str, Result]) -> Iterator[tuple[str, bool]]:
    ours, theirs, floor = vars(results[job.name]).values()
    if isinstance(theirs, Cost):
        if wanted := job.speedup.get(engine):
            ratio = theirs.seconds / ours.seconds
            yield f"{ratio:.2f} times as fast; at least {wanted:g}", ratio >= wanted
        if engine == "athena" and wanted and theirs.aws_calls:
            share = ours.aws_calls / theirs.aws_calls
            yield f"{share:.2f} of their AWS calls; at most 0.5", share <= 0.5
        if (limit := job.share_of_statements.get(engine)) and theirs.statements:
            share = ours.statements / theirs.statements
            yield f"{share:.2f} of their statements; at most {limit:.2f}", share <= limit
        if (limit := job.share_of_reads.get(engine)) is not None and theirs.read:
            share = ours.read / theirs.read
            yield f"{share:.3f} of what they read; at most {limit:g}", share <= limit
        if engine == "doris" and theirs.statements:
            yield "no more statements than theirs", ours.statements <= theirs.statements
    if most := job.most_read.get(engine):
        yield f"{ours.read:,.0f} read; at most {most:,}", 0 < ours.read <= most
    if floor and job.over_floor:
        ratio = ours.seconds / floor.seconds
        yield f"{ratio:.2f} times the floor; at most {job.over_floor:g}", ratio <= job.over_floor
    if floor and (limit := job.statements_over_floor):
        ratio = ours.server_seconds / floor.seconds
        yield f"its statements take {ratio:.2f} times the floor; at most {limit:g}", ratio <= limit
    if job.growth and job.growth[0] in results:
        name, limit = job.growth
        ratio = ours.seconds / results[name].ours.seconds
        yield f"{ratio:.2f} times as long as {name}; at most {limit:g}", ratio <= limit
    if job.memory and job.memory[0] in results:
        name, limit = job.memory
        more = _megabytes(job, ours) - _megabytes(job, results[name].ours)
        yield f"{more:.0f} MB more than {name}; at most {limit:g}", more <= limit
    if job.delay and job.delay[0] in results:
        name, limit = job.delay
        more = ours.seconds - results[name].ours.seconds
        yield f"{more:.2f} s longer than {name}; at most {limit:g}", more <= limit
    if floor and job.over_floor_and and job.over_floor_and[0] in results:
        name, limit = job.over_floor_and
        ratio = ours.seconds / (floor.seconds + results[name].ours.seconds)
        yield f"{ratio:.2f} times the floor and {name} together; at most {limit:g}", ratio <= limit
    if limit := job.most_megabytes:
        both = _megabytes(job, ours)
        yield f"{both:.0f} MB with the model's process; at most {limit:g}", both <= limit


def _megabytes(job: Job, cost: Cost) -> float:
    return cost.megabytes + (cost.child_megabytes if job.most_megabytes else 0)
