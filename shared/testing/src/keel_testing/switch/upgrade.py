"""The upgrade test: an earlier release builds a project, and today's adapter goes on with it."""

from decimal import Decimal
from typing import Any

import pytest

from ..lab import Lab
from ..peers import released_dbt, run_peer

#: The last commit to store tables in each format that we must go on with, and what marks it.
FORMAT_VERSIONS = {
    "dd25b50": "a seed's fractions are decimals, and sessions run in UTC",
}
#: The local Athena has no `fail()`. The release calls it only on bad rows, and is given none.
_EDITS = {
    ("dd25b50", "athena"): [
        (path, " fail(", " nullif(null, ")
        for path in ("shared/base/trino/casts.py", "shared/macros/trino/rows.sql")
    ]
}

_DAYS = (
    [(1, "0.9", 1), (2, "151.2", 1), (3, "0.07", 1)],
    [(1, "0.9", 1), (2, "151.35", 2), (3, "0.07", 1)],
    [(1, "0.9", 1), (2, "151.35", 2), (3, "0.08", 3), (4, "1.1", 3)],
)
_RATES = "select * from {{ ref('rates') }}"
_NEW_RATES = (
    _RATES + "{% if is_incremental() %} where id > (select max(id) from {{ this }}){% endif %}"
)


def check_upgrade(lab: Lab, commit: str, config: pytest.Config) -> None:
    edits = _EDITS.get((commit, lab.engine.name), [])
    released = released_dbt(config.rootpath, commit, lab.engine.name, edits)
    snapshots = _write_project(lab)
    for day in _DAYS[:2]:
        _write_seed(lab, day)
        run_peer(released, lab, "build")
    kept = ["appended", "replaced", "merged", *snapshots]
    before = {name: (lab.columns(name), lab.rows(name)) for name in kept}
    assert lab.columns("rates")["rate"].startswith("decimal")

    lab.dbt("build")
    assert lab.columns("rates")["rate"] == "double"
    assert {name: (lab.columns(name), lab.rows(name)) for name in kept} == before

    _write_seed(lab, _DAYS[2])
    lab.dbt("build")
    assert {name: lab.columns(name) for name in kept} == {n: before[n][0] for n in kept}
    latest = [(id_, Decimal(rate)) for id_, rate, _ in _DAYS[2]]
    assert lab.rows("replaced", "id, rate") == lab.rows("merged", "id, rate") == latest
    first = [(id_, Decimal(rate)) for id_, rate, _ in _DAYS[0]]
    assert lab.rows("appended", "id, rate") == [*first, latest[3]]
    versions = sorted([*((*row, True) for row in latest), *((*row, False) for row in first[1:])])
    for name in snapshots:
        is_current = "year(dbt_valid_to) = 9999" if "marked" in name else "dbt_valid_to is null"
        assert lab.rows(name, f"id, rate, {is_current}") == versions, name


def _write_project(lab: Lab) -> list[str]:
    """Gives the names of the snapshots."""
    lab.incremental("appended", _NEW_RATES, "append")
    lab.incremental("replaced", _RATES, "delete+insert", unique_key="id", on_schema_change="fail")
    lab.incremental("merged", _RATES, "merge", unique_key="id", on_schema_change="sync_all_columns")
    by_time = {"strategy": "timestamp", "updated_at": "changed"}
    marked = {"dbt_valid_to_current": "timestamp '9999-01-01 00:00:00'"}
    snapshots: dict[str, dict[str, Any]] = {
        "timed": by_time,
        "checked": {},
        "timed_and_marked": by_time | marked,
        "checked_and_marked": marked,
    }
    for name, config in snapshots.items():
        lab.snapshot(name, _RATES, **config)
    return list(snapshots)


def _write_seed(lab: Lab, rows: list[tuple[int, str, int]]) -> None:
    lines = "".join(f"{id_},{rate},2024-01-0{day} 20:00:00\n" for id_, rate, day in rows)
    lab.write("seeds/rates.csv", f"id,rate,changed\n{lines}")
