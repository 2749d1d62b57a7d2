"""What is sent with each statement, and how often."""

import pytest
import requests

pytestmark = pytest.mark.sample


@pytest.fixture
def posts(monkeypatch):
    """The text and headers of each statement that dbt submits."""
    send, seen = requests.Session.send, []

    def record(session, request, **options):
        if request.method == "POST" and request.headers["X-Trino-Source"] != "keel-suite":
            seen.append((request.body.decode(), request.headers, options["timeout"]))
        return send(session, request, **options)

    monkeypatch.setattr(requests.Session, "send", record)
    return seen


def test_a_models_tags_headers_and_properties_reach_no_other(lab, posts):
    lab.profile(
        client_tags=["all"],
        http_headers={"X-Team": "data", "X-Both": "profile"},
        session_properties={"query_max_run_time": "5d", "iceberg.statistics_enabled": False},
        request_timeout_seconds=77,
    )
    own = {"X-Both": "model", "X-Own": "yes"}
    properties = {"query_priority": 2}
    lab.model(
        "a", "select 1 as id", client_tags=["big"], http_headers=own, session_properties=properties
    )
    lab.model("b", "select * from {{ ref('a') }}")
    lab.dbt("run", "--threads", "1")

    def sent(model):
        names = ("X-Trino-Client-Tags", "X-Team", "X-Both", "X-Own", "X-Trino-Session")
        return {tuple(map(h.get, names)) for sql, h, _ in posts if f"model.lab.{model}" in sql}

    session = "query_max_run_time=5d,iceberg.statistics_enabled=false"
    assert sent("a") == {("big", "data", "model", "yes", f"{session},query_priority=2")}
    assert sent("b") == {("all", "data", "profile", None, session)}
    assert {timeout for *_, timeout in posts} == {77}


def test_the_time_zone_is_the_machines_unless_the_profile_names_one(lab, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Asia/Tokyo")
    for zone in (None, "Europe/Paris"):
        lab.profile(timezone=zone)
        [result] = lab.dbt("show", "--inline", "select current_timezone() as zone").result
        assert result.agate_table[0][0] == (zone or "Asia/Tokyo")


def test_a_lost_reply_to_a_submission_writes_no_row_twice(lab, monkeypatch):
    lab.incremental("m", "select 1 as id")
    lab.dbt("run")
    send, lost = requests.Session.send, []

    def lose_the_first(session, request, **options):
        response = send(session, request, **options)
        if b"insert into" in (request.body or b"") and not lost:
            lost.append(response)
            raise requests.ConnectionError("lost")
        return response

    monkeypatch.setattr(requests.Session, "send", lose_the_first)
    lab.dbt("run")
    assert lost[0].json()["stats"]["state"] == "QUEUED"
    assert lab.rows("m") == [(1,), (1,)]


def test_a_statement_that_goes_out_of_reach_is_not_sent_again(lab, monkeypatch, posts):
    lab.incremental("m", "select 1 as id")
    lab.dbt("run")
    send = requests.Session.send

    def fail_polls(session, request, **options):
        if request.method == "GET" and "insert into" in posts[-1][0]:
            raise requests.ConnectionError("gone")
        return send(session, request, **options)

    monkeypatch.setattr(requests.Session, "send", fail_polls)
    assert "may or may not have taken effect" in lab.fails("run")
    assert sum("insert into" in sql for sql, *_ in posts) == 1


def test_a_rerun_takes_few_statements_and_reports_the_main_one(lab):
    lab.model("t", "select 1 as id")
    lab.model("v", "select 1 as id", "view")
    lab.incremental("i", "select 1 as id", unique_key="id")
    lab.write("seeds/s.csv", "id\n1\n")
    lab.dbt("build")
    run = lab.dbt("build")
    own = [sql for sql in run.statements if "system.metadata.catalogs" not in sql]
    counts = {name: sum(f'.lab.{name}"' in sql for sql in own) for name in "tvis"}
    assert counts == {"t": 1, "v": 1, "i": 5, "s": 1}
    [response] = [r.adapter_response for r in run.result if r.node.name == "i"]
    assert response["query_id"]
    assert "merge into" in response["query"]


def test_macros_may_bind_values(lab):
    lab.write(
        "macros/bound.sql",
        """{% macro bound() %}
        {% set _, cursor = adapter.add_query('select ?, ? + 1, ?', bindings=["it's", 2, none]) %}
        {% do log(cursor.fetchall(), info=true) %}
        {% endmacro %}""",
    )
    assert """[["it's", 3, None]]""" in lab.dbt("run-operation", "bound").output


def test_show_keeps_the_order_of_a_query_without_a_limit(lab):
    query = "with n (x) as (values 1, 3, 2) select x from n order by x desc; -- limit 1"
    [result] = lab.dbt("show", "--inline", query, "--limit", "2").result
    assert [row[0] for row in result.agate_table] == [3, 2]
