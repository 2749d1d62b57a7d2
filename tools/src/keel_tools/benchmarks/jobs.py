"""What is measured on each engine, and the targets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from keel_testing.lab import Lab

from . import floors, nights, projects, python_models

REAL = ("oceanbase", "trino")
_TIMED = (*REAL, "athena")
ALL = (*_TIMED, "doris")


@dataclass(frozen=True)
class Job:
    name: str
    write: Callable[[Lab], None]
    command: Sequence[str]
    engines: Sequence[str]
    #: Run once beforehand, so that the job is a rerun.
    setup: Sequence[str] = ("build",)
    #: Follows the setup, once.
    load: Callable[[Lab], None] | None = None
    #: What another tool does before each run.
    meanwhile: Callable[[Lab], None] | None = None
    floor: floors.Floor | None = None
    #: By engine: at least so many times as fast as the adapter that we replace.
    speedup: Mapping[str, float] = field(default_factory=dict)
    #: By engine: at most this much of what that adapter sends, and of what it reads.
    share_of_statements: Mapping[str, float] = field(default_factory=dict)
    share_of_reads: Mapping[str, float] = field(default_factory=dict)
    #: By engine, in its own unit.
    most_read: Mapping[str, int] = field(default_factory=dict)
    #: The engines on which that adapter runs it too.
    compared_on: Sequence[str] = ALL
    #: At most so many times as long as the floor.
    over_floor: float | None = None
    #: The same, for the time of its statements alone.
    statements_over_floor: float | None = None
    #: At most so many times as long as the job of that name.
    growth: tuple[str, float] | None = None
    #: Peak memory, at most so many megabytes above that of the job of that name.
    memory: tuple[str, float] | None = None
    #: At most so many seconds longer than the job of that name.
    delay: tuple[str, float] | None = None
    #: At most so many times as long as the floor and the job of that name together.
    over_floor_and: tuple[str, float] | None = None
    #: The most that the peaks of dbt and of a Python model's process may add up to.
    most_megabytes: float | None = None
    #: Tables in another schema of the catalog.
    unrelated_tables: int = 0


def _seed(name: str, rows: int, engines: Sequence[str], **details: object) -> Job:
    job = partial(Job, name, partial(projects.seed, rows=rows), ["seed"], engines, ["parse"])
    return job(**details)  # type: ignore[arg-type]


def _python(name: str, write: Callable[[Lab], None], **details: object) -> Job:
    job = partial(Job, name, write, ["run"], REAL, ["seed"], compared_on=[])
    return job(**details)  # type: ignore[arg-type]


_HUNDRED_MODELS = partial(projects.tables_and_views, each=50)
_REBUILD_FLOOR = partial(floors.rebuild, each=50)
_TESTED = partial(nights.tested_build, rows=100_000)
_SKIPPING = partial(nights.tested_build, rows=1_000_000, skip_unchanged=True)
_NIGHT = ("build", "--exclude", "tag:feed")
_NO_SLOWER = dict.fromkeys(REAL, 1.0)

JOBS = [
    *(
        Job(name, _HUNDRED_MODELS, command, ALL, ["parse"], speedup=dict.fromkeys(ALL, 1.0))
        for name, command in (("parse", ["parse"]), ("parse-cold", ["parse", "--no-partial-parse"]))
    ),
    _seed("seed-10k", 10_000, ["trino", "athena", "doris"], speedup={"trino": 30}),
    _seed(
        "seed-100k",
        100_000,
        REAL,
        floor=floors.seed,
        over_floor=2.5,
        speedup={"oceanbase": 30},
        compared_on=["oceanbase"],
    ),
    _seed(
        "seed-1m", 1_000_000, REAL, growth=("seed-100k", 12), memory=("parse", 300), compared_on=[]
    ),
    Job(
        "rebuild",
        _HUNDRED_MODELS,
        ["run"],
        ALL,
        floor=_REBUILD_FLOOR,
        speedup={"oceanbase": 1.5, "trino": 1.2, "athena": 4},
    ),
    Job(
        "increments",
        partial(projects.increments, count=40),
        ["run"],
        ALL,
        floor=partial(floors.increments, count=40),
        speedup={"oceanbase": 1.2, "trino": 1.8, "athena": 2.4},
    ),
    Job(
        "docs",
        _HUNDRED_MODELS,
        ["docs", "generate"],
        ALL,
        floor=floors.catalog,
        speedup={"oceanbase": 1, "trino": 3},
    ),
    *(
        Job(
            f"volume-{strategy}",
            partial(projects.million_rows, strategy=strategy),
            ["build", "--select", "m"],
            REAL,
            floor=partial(floors.million_rows, strategy=strategy),
            speedup=_NO_SLOWER,
        )
        for strategy in ("merge", "delete+insert", "snapshot")
    ),
    Job("tested", _TESTED, _NIGHT, ALL, speedup={"oceanbase": 1.1, "trino": 1.5, "athena": 3}),
    Job(
        "audited",
        partial(_TESTED, audit=True),
        _NIGHT,
        REAL,
        growth=("tested", 1.25),
        compared_on=[],
    ),
    Job(
        "skip-one-changed",
        _SKIPPING,
        _NIGHT,
        _TIMED,
        meanwhile=nights.change_one_feed,
        speedup={"oceanbase": 2.5, "trino": 3},
        share_of_statements={"athena": 1 / 3},
    ),
    Job(
        "skip-all",
        _SKIPPING,
        _NIGHT,
        _TIMED,
        speedup={"oceanbase": 5, "trino": 8},
        share_of_reads={"athena": 0},
    ),
    *(
        Job(
            f"recent-{millions}m",
            partial(nights.recent_keys, rows=millions * 1_000_000),
            ["run", "--select", "m"],
            engines,
            load=partial(nights.load_history, rows=millions * 1_000_000),
            speedup=dict(zip(REAL, targets, strict=True)),
            share_of_reads={"athena": 0.1},
            most_read={"trino": millions * 100_000},
        )
        for millions, engines, targets in ((3, _TIMED, (1.7, 1.1)), (10, REAL, (3, 2)))
    ),
    Job(
        "diff",
        partial(nights.two_versions, rows=1_000_000),
        ["run-operation", "diff_tables", "--args", "{relation: m, other: was, key: id}"],
        REAL,
        floor=floors.full_join,
        statements_over_floor=2,
        compared_on=[],
    ),
    _python("python-sql-twin", python_models.sql_twin),
    _python("python-pushdown", python_models.pushed_down, delay=("python-sql-twin", 1.5)),
    _python(
        "python-stream-1m",
        python_models.streamed,
        floor=python_models.bare_read,
        over_floor_and=("seed-1m", 1.5),
        most_megabytes=500,
    ),
    _python(
        "python-stream-10m",
        partial(python_models.streamed, copies=10),
        memory=("python-stream-1m", 25),
        most_megabytes=500,
    ),
    Job(
        "rebuild-1000",
        partial(projects.tables_and_views, each=500),
        ["run"],
        REAL,
        growth=("rebuild", 12),
        compared_on=[],
    ),
    *(
        Job(
            f"{name}-crowded",
            _HUNDRED_MODELS,
            command,
            REAL,
            floor=floor,
            growth=(name, 1.2),
            compared_on=[],
            unrelated_tables=2000,
        )
        for name, command, floor in (
            ("rebuild", ["run"], _REBUILD_FLOOR),
            ("docs", ["docs", "generate"], floors.catalog),
        )
    ),
]
