"""Joins on IS NOT DISTINCT FROM, which Trino can neither hash on nor safely filter by."""

import re
from unittest.mock import patch

import pytest
from dbt.adapters.trino.session import Session

ROW = "select 1 as id, cast('a' as varchar) as code, date '2024-01-01' as day, 1 as v"
KEYS = ["id", "code", "day"]
SAME_ID = "DBT_INTERNAL_DEST.id = DBT_INTERNAL_SOURCE.id"


def build_from_source(lab, rows, kind, **config):
    """Stores the rows as the table `source`, and builds `m` from it."""
    lab.create_schema()
    lab.sql("create table {schema}.source as " + rows)
    source = f"select * from {lab.name('source')}"
    if kind == "snapshot":
        lab.snapshot("m", source, **config)
    else:
        lab.incremental("m", source, kind, **config)
    lab.dbt("build")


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
    deletes = {"hard_deletes": "new_record"} if kind == "snapshot" else {}
    build_from_source(lab, ROW, kind, unique_key=KEYS, **deletes)
    lab.sql("update {schema}.source set v = 2")
    joins = joins_planned(lab)
    assert joins
    assert [kind for kind, criteria in joins if not criteria] == []


@pytest.mark.parametrize(
    ("kind", "config"),
    [
        *((kind, {"unique_key": ["id", "day"]}) for kind in ("merge", "delete+insert", "snapshot")),
        *((kind, {"unique_key": "day"}) for kind in ("merge", "delete+insert", "snapshot")),
        ("merge", {"unique_key": "day", "incremental_predicates": [SAME_ID]}),
    ],
)
def test_a_key_column_of_nothing_but_nulls_finds_its_match(lab, kind, config):
    """The plan is one with a dynamic filter on the table, whose scan is made to wait for it."""
    wait = f"{lab.engine.target['database']}.dynamic_filtering_wait_timeout"
    lab.profile(session_properties={wait: "20s", "join_distribution_type": "PARTITIONED"})
    rows = (
        "select id, if(id > 1, date_add('day', id, date '2024-01-01')) as day, 1 as v "
        "from unnest(sequence(1, 5000)) as t (id)"
    )
    build_from_source(lab, rows, kind, **config)
    lab.sql("drop table {schema}.source")
    lab.sql("create table {schema}.source as select 1 as id, cast(null as date) as day, 2 as v")
    lab.dbt("build")
    current = " where dbt_valid_to is null" * (kind == "snapshot")
    counts = lab.sql(f"select count(*), count_if(v = 2) from {lab.name('m')}{current}")
    assert counts == [(5000, 1)]
