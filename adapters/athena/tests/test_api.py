"""Profiles, quotas, and how many calls a run makes."""

import json
import re
from pathlib import Path

import pytest
from dbt.adapters.athena import queries
from dbt.adapters.athena.aws import Aws

from keel_testing.engines import engine_for
from keel_testing.interruptions import pressing_ctrl_c

pytestmark = pytest.mark.sample

ADAPTER = Path(__file__).parents[1]
ROLE = "arn:aws:iam::123456789012:role/dbt"


def test_a_rerun_takes_few_queries_and_counts_all_their_bytes(lab, service):
    lab.model("hive", "select 1 as id, timestamp '2024-01-01 00:00:00.000' as t")
    lab.model("v", "select * from {{ ref('hive') }}", "view")
    lab.incremental(
        "merged", "select * from {{ ref('hive') }}", "merge", unique_key="id", table_type="iceberg"
    )
    lab.snapshot("history", "select * from {{ ref('hive') }}")
    lab.write("seeds/s.csv", "id\n1\n")
    lab.dbt("build")
    service.order()
    run = lab.dbt("build")
    queries = service.seen["queries"]
    counts = {
        name: sum(f'.lab.{name}"' in sql for sql in queries)
        for name in ("hive", "v", "merged", "s")
    }
    assert counts == {"hive": 1, "v": 1, "merged": 2, "s": 0}
    scanned = {
        result.node.name: result.adapter_response["data_scanned_in_bytes"] for result in run.result
    }
    assert scanned["history"] > 0 == scanned["s"]


def test_a_rebuilt_hive_table_and_view_take_just_these_calls(lab, service):
    lab.model("m", "select 1 as id")
    lab.model("v", "select 1 as id", "view")
    for _ in range(3):
        service.order()
        lab.dbt("run")
    calls = service.seen["calls"]
    del calls["athena.GetQueryExecution"]  # How often depends on the clock.
    assert calls == {
        "glue.GetDatabases": 1,
        "glue.GetTables": 1,
        "athena.StartQueryExecution": 2,
        "athena.GetQueryResults": 1,
        "glue.GetTable": 2,
        "glue.UpdateTable": 1,
        "glue.CreateTable": 1,  # The lock, which is also one of the entries deleted.
        "glue.DeleteTable": 2,
        "s3.ListObjectsV2": 1,
        "s3.DeleteObjects": 1,
    }


@pytest.mark.slow
def test_fifty_models_on_sixteen_threads_while_a_third_of_all_calls_are_throttled(lab, service):
    service.profile(work_group="primary", threads=16)
    for value in (1, 2):
        for number in range(50):
            kind = ("table", "view", "incremental")[number % 3]
            config = {"table_type": "iceberg"} if number % 5 == 0 else {}
            lab.model(f"m{number}", f"select {number} as id, {value} as v", kind, **config)
        service.order({"kind": "throttle", "rate": 1 / 3})
        assert lab.dbt("run").warnings == []
    everything = " union all ".join(f"select * from {{schema}}.m{number}" for number in range(50))
    assert sorted(lab.sql(everything)) == [
        (n, v) for n in range(50) for v in (1, 2) if v == 2 or n % 3 == 2
    ]
    assert (len(lab.relations()), service.strays()) == (50, [])


def test_a_lost_reply_to_a_start_writes_no_row_twice(lab, service):
    lab.incremental("m", "select 1 as id", "append", table_type="iceberg")
    lab.dbt("run")
    service.order({"kind": "lose_reply", "pattern": "StartQueryExecution", "rate": 0.9, "times": 3})
    lab.dbt("run")
    assert service.seen["calls"]["athena.StartQueryExecution"] == len(service.seen["queries"]) + 3
    service.order({"kind": "lose_reply", "pattern": "StartQueryExecution", "rate": 0.8, "times": 4})
    lab.dbt("run")
    assert lab.rows("m") == [(1,)] * 3


def test_another_accounts_catalog_is_named_in_each_call(lab, monkeypatch):
    call, named = Aws.call, []

    def with_a_partner(aws, action, *tolerated, **request):
        if action == "athena:GetDataCatalog":
            return {"DataCatalog": {"Type": "GLUE", "Parameters": {"catalog-id": "210987654321"}}}
        named.extend([request.get("CatalogId")] * action.startswith("glue:"))
        return call(aws, action, *tolerated, **request)

    monkeypatch.setattr(Aws, "call", with_a_partner)
    lab.write("seeds/s.csv", "id\n")
    lab.describe("s", "seeds", config={"database": "partner"})
    lab.dbt("seed")
    assert set(named) == {"210987654321"}


@pytest.mark.parametrize("sql", ["select 1 as id", "select missing"])
def test_a_hopeless_query_is_tried_once(lab, service, sql):
    lab.model("m", sql)
    service.order({"kind": "fail_query", "pattern": "1 as id", "reason": "Query timeout"})
    lab.fails("run")
    assert len(service.seen["queries"]) == 1


def test_trouble_with_old_files_is_a_warning(lab, service):
    lab.model("m", "select 1 as id")
    lab.dbt("run")
    lab.dbt("run")
    service.order({"kind": "fail_item", "pattern": "DeleteObjects"})
    assert "Could not delete the old files" in lab.dbt("run").warnings[0]


def test_an_assumed_role_is_renewed_during_a_query_and_not_before(lab, service):
    service.profile(
        assume_role_arn=ROLE, assume_role_duration_seconds=900, assume_role_external_id="ours"
    )
    lab.model("m", "select 1 as id", "view")
    assert "top-secret" not in lab.dbt("run").log + lab.dbt("debug").log
    assert service.seen["calls"]["sts.AssumeRole"] == 2
    service.order(latency=4, role_lifetime=3)
    lab.dbt("run")


def test_the_suite_signs_in_as_the_profile_does_and_keeps_to_its_own_folders(lab, service):
    keys = {"aws_access_key_id": lab.schema, "aws_secret_access_key": "local"}
    theirs = lab.engine.target | keys | {"assume_role_arn": ROLE, "s3_data_naming": "table"}
    lab.engine = engine_for(theirs)
    lab.create_schema()
    assert lab.relations() == {}
    calls = service.seen["calls"]
    assert {"sts.AssumeRole", "athena.StartQueryExecution", "glue.GetTables"} <= set(calls)
    lab.profile()
    lab.model("m", "select 1 as id")
    lab.dbt("run")
    assert service.location().startswith(f"{service.root}/")
    with pytest.raises(SystemExit, match="needs `s3_data_dir`"):
        engine_for(theirs | {"s3_data_dir": None})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"s3_data_naming": "uniq"}, "`s3_data_naming` is 'uniq'. It must be one of"),
        ({"s3_data_dir": "bucket/x"}, "It must be a location such as 's3://bucket/folder'"),
        ({"aws_secret_access_key": None}, "go together"),
        ({"assume_role_duration_seconds": 60}, "between 900 and 43200"),
        ({"aws_profile_name": "nobody"}, "(nobody) could not be found"),
        ({"work_group": "nothing"}, "WorkGroup nothing is not found"),
        (
            {"work_group": "managed", "s3_data_dir": None, "s3_staging_dir": None},
            "Set `s3_data_dir`",
        ),
        ({"database": "federated"}, "its type is LAMBDA"),
    ],
)
def test_a_bad_profile_gives_one_clear_message(lab, service, fields, message):
    service.profile(**fields)
    lab.model("m", "select 1 as id")
    assert lab.fails("run").count(message) == 1


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"table_type": "icebreg"}, "one of: 'hive', 'iceberg'"),
        ({"table_type": "iceberg", "format": "json"}, "one of: 'parquet', 'orc', 'avro'"),
        ({"table_properties": {"a) as --": 1}}, "under the name of a property"),
        ({"partitions_limit": 0}, "a positive whole number"),
        ({"materialized": "materialized_view"}, "Athena cannot create materialized views"),
        (
            {
                "materialized": "incremental",
                "incremental_strategy": "merge",
                "delete_condition": "true",
            },
            "need table_type='iceberg'",
        ),
    ],
)
def test_a_wrong_config_is_explained(lab, config, message):
    lab.model("m", "select 1 as id", **config)
    assert message in lab.fails("run")


def test_a_config_without_effect_is_named(lab):
    idle = {"bucketed_by": ["id"], "ha": True, "native_drop": True, "delete_condition": "true"}
    lab.incremental("m", "select 1 as id", "append", table_type="iceberg", bucket_count=2, **idle)
    warned = re.findall(r"config `(\w+)` of m is ignored", " ".join(lab.dbt("run").warnings))
    assert (sorted(warned), lab.rows("m")) == (sorted(idle), [(1,)])


def test_an_appended_query_comment_ends_each_statement_that_takes_one(lab, service):
    lab.project(**{"query-comment": {"comment": "one\ntwo", "append": True}})
    lab.model("v", "select 1 as id -- last", "view")
    lab.model("m", "select 1 as id", table_type="iceberg", post_hook="delete from {{ this }};")
    lab.dbt("run")
    lab.dbt("run")  # Only a rebuild sends ALTER TABLE.
    endings = {sql.split()[0]: sql.splitlines()[-2:] for sql in service.seen["queries"]}
    assert endings["create"] == ["-- one", "-- two"]
    assert endings["delete"] == ["/* one", "two */"]
    assert "two" not in endings["alter"][-1]
    assert lab.relations() == {"m": "table", "v": "view"}


def test_a_slow_query_reports_its_state(lab, service, monkeypatch):
    monkeypatch.setattr("dbt.adapters.athena._shared.run.progress.INTERVAL_SECONDS", 0.1)
    service.order(latency=1)
    lab.model("m", "select 1 as id", "view")
    assert re.search(r"query \S+ is \w+, and has scanned \d+ bytes", lab.dbt("run").output)


def test_the_documented_policy_allows_the_calls_that_the_code_makes_and_no_other():
    source = "".join(file.read_text() for file in (ADAPTER / "src").rglob("*.py"))
    calls = set(re.findall(r'"((?:athena|glue|s3|s3tables|sts|lakeformation):[A-Z]\w+)"', source))
    by_another_name = {
        "s3:ListObjectsV2": {"s3:ListBucket"},
        "sts:GetCallerIdentity": set(),  # It needs no right.
        "s3:DeleteObjects": {"s3:DeleteObject"},
        "s3:HeadObject": {"s3:GetObject"},
        "s3:CopyObject": {"s3:GetObject", "s3:PutObject"},
        "s3:UploadPartCopy": {"s3:GetObject", "s3:PutObject"},
        "s3:CreateMultipartUpload": {"s3:PutObject"},
        "s3:CompleteMultipartUpload": {"s3:PutObject"},
    }
    needed = {action for call in calls for action in by_another_name.get(call, {call})}
    [policy] = re.findall(r"```json\n(.*?)```", (ADAPTER / "README.md").read_text(), re.DOTALL)
    statements = [
        s for s in json.loads(policy)["Statement"] if s["Sid"] != "AthenaUsesOnYourBehalf"
    ]
    assert {action for statement in statements for action in statement["Action"]} == needed


def test_ctrl_c_ends_a_call_that_is_being_throttled(lab, service):
    lab.model("m", "select 1 as id")
    service.order({"kind": "throttle", "pattern": "StartQueryExecution"})

    def is_throttled():
        return service.seen["calls"].get("athena.StartQueryExecution", 0) > 2

    with pressing_ctrl_c(lab, ["run"], once=is_throttled):
        pass
    assert lab.relations() == {}


@pytest.mark.parametrize(
    ("text", "instant"),
    [
        ("2024-01-01 12:00:00 +09:00", "2024-01-01T12:00:00+09:00"),
        ("2024-01-01 12:00:00.123456789 UTC", "2024-01-01T12:00:00.123456+00:00"),
        ("2024-11-03 01:30:00.000 America/New_York", "2024-11-03T01:30:00-04:00"),
    ],
)
def test_a_zoned_time_in_a_result_keeps_its_offset(text, instant):
    assert queries._reader("timestamp with time zone")(text).isoformat() == instant
