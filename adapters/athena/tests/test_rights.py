"""What works under the IAM policy that dbt-athena documents, and what a further right is for."""

import json
import re
import shutil
from pathlib import Path

import pytest

from keel_testing.engines.athena.service.iam import DBT_ATHENAS_POLICY

pytestmark = pytest.mark.sample

ROOT = Path(__file__).parents[3]
TYPES = pytest.mark.parametrize("table_type", ["hive", "iceberg"])
LOCK = "m__keel_lck_00000000"


@pytest.mark.slow
@TYPES
def test_the_example_needs_no_further_right(lab, service, table_type):
    shutil.copytree(ROOT / "examples/shop", lab.root, dirs_exist_ok=True)
    service.profile(table_type=table_type, work_group="primary")
    service.order(policy=DBT_ATHENAS_POLICY)
    for day in ("2025-03-01", "2025-03-02"):
        variables = json.dumps(dict.fromkeys(("today", "start_date", "end_date"), day))
        run = lab.dbt("build", "--profile", "lab", "--vars", variables)
        assert "not authorized" not in run.output
    assert lab.dbt("docs", "generate", "--profile", "lab", "--vars", variables).result.nodes


@TYPES
def test_the_strategies_need_no_further_right(lab, service, table_type):
    expected = {
        "append": [(1, 1), (2, 1), (2, 2)],
        "insert_overwrite": [(1, 1), (2, 2)],
        "microbatch": [(1, 1), (2, 2)],
        "merge": [(1, 1), (2, 2)],
        "delete+insert": [(1, 1), (2, 2)],
        "truncate+insert": [(2, 2)],
    }
    service.profile(table_type=table_type)
    service.order(policy=DBT_ATHENAS_POLICY)
    for value in (1, 2):
        sql = f"select id, {value} as v, date '2024-01-01' as day, id as part "
        sql += f"from unnest(sequence({value}, 2)) t (id)"
        for number, strategy in enumerate(expected):
            config = {"event_time": "day", "batch_size": "day", "begin": "2024-01-01"}
            config |= {"unique_key": "id"} if strategy != "insert_overwrite" else {}
            lab.incremental(f"m{number}", sql, strategy, partitioned_by=["part"], **config)
        run = lab.dbt("run", "--event-time-start", "2024-01-01", "--event-time-end", "2024-01-02")
    assert "not authorized" not in run.output
    assert [lab.rows(f"m{n}", "id, v") for n in range(len(expected))] == list(expected.values())


def test_with_the_right_to_do_so_the_partitions_of_a_batch_are_read_by_value(lab, service):
    for value, regions in ((1, "ns"), (2, "sw")):
        rows = lab.select("v region", *((value, region) for region in regions))
        lab.incremental("m", rows, partitioned_by=["region"])
        service.order(policy=[*DBT_ATHENAS_POLICY, "glue:BatchGetPartition"])
        lab.dbt("run")
    assert service.seen["calls"]["glue.BatchGetPartition"]
    assert (lab.rows("m"), service.strays()) == ([(1, "n"), (2, "s"), (2, "w")], [])


def test_versions_that_may_not_be_deleted_fail_no_node(lab, service):
    service.order(policy=[a for a in DBT_ATHENAS_POLICY if a != "glue:BatchDeleteTableVersion"])
    for value in (1, 2):
        sql = f"select {value} as id"
        lab.incremental("appended", sql, "append", table_type="iceberg", versions_to_keep=1)
        lab.model("viewed", sql, "view", versions_to_keep=1)
        lab.model("kept", sql, ha=True, versions_to_keep=1)
        run = lab.dbt("run")
    warned = re.findall(r"versions of \w+\.(\w+): glue:BatchDeleteTableV", " ".join(run.warnings))
    assert sorted(warned) == ["appended", "kept", "viewed"]
    assert lab.rows("appended") == [(1,), (2,)]
    assert lab.rows("viewed") == lab.rows("kept") == [(2,)]


def test_a_dead_runs_query_that_cannot_be_seen_is_not_overtaken(lab, service, monkeypatch):
    monkeypatch.setattr("dbt.adapters.athena._shared.locks.lock.EXPIRY_SECONDS", -5)
    lab.incremental("m", "select 1 as id", "append", table_type="iceberg")
    lab.create_schema()
    parameters = {"keel_lock_1": "dead", "keel_lock_work_group": "primary"}
    lock = {"Name": LOCK, "Parameters": parameters, "TableType": "EXTERNAL_TABLE"}
    lab.engine.client("glue").create_table(DatabaseName=lab.schema, TableInput=lock)
    service.order(policy=DBT_ATHENAS_POLICY)
    output = lab.fails("run")
    assert "athena:ListQueryExecutions and athena:BatchGetQueryExecution" in output
    assert (lab.relations(), service.table(LOCK)["Parameters"]) == ({LOCK: "table"}, parameters)

    monkeypatch.setattr("dbt.adapters.athena.glue_lock._LONGEST_QUERY_HOURS", -1)
    lab.dbt("run")
    assert (lab.rows("m"), lab.relations()) == ([(1,)], {"m": "table"})


def test_the_documented_policy_covers_kms_and_the_place_beside_a_fixed_location():
    policy = (ROOT / "adapters/athena/README.md").read_text().partition("## IAM policy")[2]
    for needed in ("kms:Decrypt", "kms:GenerateDataKey", "<location>__keel"):
        assert needed in policy.partition("\n## ")[0]
