"""Trino cannot hash on IS NOT DISTINCT FROM. A join on that alone compares every pair of rows."""

import re
from unittest.mock import patch

import pytest
from dbt.adapters.trino.session import Session

ROW = "select 1 as id, cast('a' as varchar) as code, date '2024-01-01' as day, 1 as v"
KEYS = ["id", "code", "day"]


def joins_planned(lab):
    """The kinds of join in each statement of a build."""
    run, joins = Session.run, []

    def explained(session, sql):
        if re.search(r"^\s*(merge|create table)", sql, re.MULTILINE | re.IGNORECASE):
            [[plan]] = run(session, f"explain {sql}")[1]
            joins.extend(re.findall(r"(\w+Join)\[(criteria)?", plan))
        return run(session, sql)

    with patch.object(Session, "run", explained):
        lab.dbt("build")
    return joins


@pytest.mark.parametrize("kind", ["merge", "delete+insert", "snapshot"])
def test_keys_are_matched_by_hash_joins(lab, kind):
    lab.create_schema()
    lab.sql("create table {schema}.source as " + ROW)
    source = f"select * from {lab.name('source')}"
    if kind == "snapshot":
        lab.snapshot("m", source, unique_key=KEYS, hard_deletes="new_record")
    else:
        lab.incremental("m", source, kind, unique_key=KEYS)
    lab.dbt("build")
    lab.sql("update {schema}.source set v = 2")
    joins = joins_planned(lab)
    assert joins
    assert [kind for kind, criteria in joins if not criteria] == []
