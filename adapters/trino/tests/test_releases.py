"""Faults of releases that cannot run here. The server's words are those of its bug reports."""

import pytest
from dbt.adapters.trino._shared.dbt.errors import ServerError
from dbt.adapters.trino.server import Server
from dbt.adapters.trino.session import Session

pytestmark = pytest.mark.sample


def failing(monkeypatch, words, name, message, after_running=False):
    """Fails the statements that have these words. Returns them, as they come."""
    run, failed = Session.run, []

    def run_or_fail(session, sql):
        if words not in sql:
            return run(session, sql)
        if after_running:
            run(session, sql)
        failed.append(sql)
        raise ServerError(f"[{name}] {message}", name)

    monkeypatch.setattr(Session, "run", run_or_fail)
    return failed


def merge(lab):
    for rows in ([(1, "a"), (2, "b")], [(2, "c"), (3, "d")]):
        lab.incremental("m", lab.select("id v", *rows), "merge", unique_key="id")
        run = lab.dbt("run")
    assert lab.rows("m") == [(1, "a"), (2, "c"), (3, "d")]
    return run


def test_477_is_sent_no_merge(lab, monkeypatch):
    monkeypatch.setattr(Server, "release", 477)
    assert not [sql for sql in merge(lab).statements if "merge into" in sql]


def test_from_478_a_false_report_of_several_matches_is_got_round(lab, monkeypatch):
    monkeypatch.setattr(Server, "release", 481)
    message = "One MERGE target table row matched more than one source row"
    failed = failing(monkeypatch, "merge into", "MERGE_TARGET_ROW_MULTIPLE_MATCHES", message)
    merge(lab)
    assert len(failed) == 1
    lab.incremental("m", lab.select("id v", (2, "x"), (2, "y")), "merge", unique_key="id")
    assert "Duplicate keys" in lab.fails("run")


@pytest.mark.parametrize("name", ["GENERIC_INTERNAL_ERROR", "ICEBERG_COMMIT_ERROR"])
def test_a_table_that_cannot_be_replaced_is_swapped_whatever_the_words(lab, monkeypatch, name):
    lab.model("m", "select 1 as id, 2 as day", properties={"partitioning": ["day"]})
    lab.dbt("run")
    message = "Cannot find source column for partition field: 1000: day: identity(2)"
    failed = failing(monkeypatch, "create or replace table", name, message)
    lab.model("m", "select 2 as id")
    lab.dbt("run")
    assert (lab.rows("m"), lab.relations(), len(failed)) == ([(2,)], {"m": "table"}, 1)


def test_a_replacement_that_failed_after_its_commit_is_not_made_again(lab, monkeypatch):
    lab.model("m", "select 1 as id")
    lab.dbt("run")
    failing(
        monkeypatch, "create or replace table", "ICEBERG_COMMIT_ERROR", "Failed to commit", True
    )
    lab.model("m", "select id + 1 as id, 0 as added from {{ this }}")
    assert "Failed to commit" in lab.fails("run")
    assert lab.rows("m") == [(2, 0)]
