"""Nothing is lost or doubled when a second run, or another tool, writes the same table."""

from contextlib import ExitStack
from importlib import import_module

import pytest

from keel_testing.changes import audited
from keel_testing.overlap_sweep import Case, OverlapSweep
from keel_testing.processes import DbtProcess

WINDOW = "--event-time-start", "2024-01-01", "--event-time-end", "2024-12-31"
#: It is read while the model compiles, which is as early as a run can read its table.
ONLY_NEWER = """{% if is_incremental() and execute %}
  where id > {{ run_query('select max(id) from ' ~ this)[0][0] }}{% endif %}"""
#: The CASE keeps the column nullable, as the other writer gives it no value.
WIDENING = (
    "case when id > 0 then cast({{ '1.5 as decimal(4, 1)' if var('feed', 'old') == 'old' else "
    "'1.125 as decimal(8, 3)' }}) end as amount, happened, region"
)
#: The partition is then wider than the window, and must keep its other rows.
IN_ONE_REGION = "happened, 's' as region"
ID = {"unique_key": "id"}


def model(kind="incremental", columns="happened, region", where="", is_partitioned=False, **config):
    def define(lab, name, source):
        layout = lab.engine.spellings["partition_by_region"] if is_partitioned else {}
        sql = f"select id, v, {columns} from {source} feed {where}"
        lab.model(name, sql, kind, **layout, **config)

    return define


def strategy(name, **config):
    return model(incremental_strategy=name, **config)


def microbatch(**config):
    """The old rows are a plain table's, as no batch of the sweep would store them all."""

    def define(lab, name, source):
        batches = {"event_time": "happened", "batch_size": "year", "begin": "2024-01-01"}
        strategy("microbatch", **batches, **config)(lab, name, source)
        file = lab.root / f"models/{name}.sql"
        kind = "'incremental' if var('feed', none) else 'table'"
        file.write_text(file.read_text().replace("'incremental'", f"({kind})"))

    return define


def snapshot(lab, name, source):
    lab.snapshot(name, f"select * from {source} feed")


def python(lab, name, source):
    """It reads its own table as well. Python has no `var`, so the feed comes by way of `meta`."""
    body = f"""
        {"dbt.ref('a_first')" * ("a_first" in source)}
        feed = session.table("feed_" + dbt.config.meta_get("feed"))
        if dbt.is_incremental:
            feed = feed.filter(feed.id > session.table(dbt.this).id.max().execute())
        return feed.to_pyarrow()"""
    lab.python(name, body, "incremental", incremental_strategy="append")
    lab.describe(name, config={"meta": {"feed": "{{ var('feed', 'old') }}"}})


def replacing(is_replaced):
    return lambda rows, batch: [*(row for row in rows if not is_replaced(row, batch)), *batch]


def appending_newer(rows, batch):
    return [*rows, *(new for new in batch if all(new.id > row.id for row in rows))]


def concatenating(rows, batch):
    stored = {row.id: row.v for row in rows}
    return BY_KEY(rows, [new._replace(v=stored.get(new.id, "") + new.v) for new in batch])


BY_KEY = replacing(lambda row, batch: row.id in {new.id for new in batch})
BY_REGION = replacing(lambda row, batch: row.region in {new.region for new in batch})
BY_WINDOW = replacing(lambda row, batch: row.happened.year == 2024)
WHOLE = replacing(lambda row, batch: True)
CONCATENATED = {"v": "concat(target.v, source.v)"}
CASES = {
    "table": Case(model("table"), WHOLE),
    "first increment": Case(strategy("merge", **ID), BY_KEY, has_old_rows=False),
    "append": Case(strategy("append", where=ONLY_NEWER), appending_newer),
    "merge": Case(strategy("merge", merge_sql=CONCATENATED, **ID), concatenating),
    "delete+insert": Case(strategy("delete+insert", **ID), BY_KEY),
    "insert_overwrite": Case(strategy("insert_overwrite", is_partitioned=True), BY_REGION),
    "truncate+insert": Case(strategy("truncate+insert"), WHOLE),
    "time_interval": Case(strategy("time_interval", incremental_key="happened"), BY_WINDOW),
    "microbatch": Case(
        microbatch(is_partitioned=True, columns=IN_ONE_REGION), BY_WINDOW, flags=WINDOW
    ),
    "audited table": Case(audited(model("table")), WHOLE),
    "audited merge": Case(audited(strategy("merge", **ID)), BY_KEY),
    "python": Case(python, appending_newer),
    "snapshot": Case(snapshot, BY_KEY, where="dbt_valid_to is null"),
    "rewrite": Case(strategy("append", columns=WIDENING, where=ONLY_NEWER), appending_newer),
}


@pytest.mark.slow
@pytest.mark.formats
@pytest.mark.parametrize("name", CASES)
def test_another_writer_at_any_step_loses_nothing(lab, name, record_property):
    sweep = OverlapSweep(lab, CASES[name])
    stops = sweep.against_a_bare_connection() if CASES[name].has_old_rows else 0
    record_property("stop_points", stops + sweep.against_another_run())


def test_a_sample_of_overlapping_runs(lab):
    assert OverlapSweep(lab, CASES["append"]).against_another_run()


@pytest.mark.sample
@pytest.mark.formats
def test_a_sample_of_commits_by_another_tool(lab):
    assert OverlapSweep(lab, CASES["delete+insert"]).against_a_bare_connection()


def test_the_sweep_catches_a_rewrite_that_checks_no_version(lab):
    lab.write(
        "macros/unsafe.sql",
        """{% materialization unsafe, default %}
        {% set table = this.incorporate(type='table') %}
        {% if load_cached_relation(this) %}
          {% set copy = make_temp_relation(table) %}
          {% set both = 'select * from ' ~ this ~ ' union all ' ~ sql %}
          {% do run_query(create_table_as(true, copy, both)) %}
          {% do drop_relation(table) %}
          {% set sql = 'select * from ' ~ copy %}
        {% endif %}
        {% call statement('main') %} {{ create_table_as(false, table, sql) }} {% endcall %}
        {{ return({'relations': [table]}) }}
        {% endmaterialization %}""",
    )
    case = Case(model("unsafe"), lambda rows, batch: [*rows, *batch])
    with pytest.raises(AssertionError, match="no order gives"):
        OverlapSweep(lab, case).against_a_bare_connection()


@pytest.mark.slow
def test_the_sweep_catches_a_run_that_takes_no_lock(lab, monkeypatch):
    turns = import_module(f"dbt.adapters.{lab.engine.profile_type}._shared.locks.turns")
    monkeypatch.setattr(turns.Turns, "_take", lambda *_: turns.Turn())
    with pytest.raises(AssertionError, match="no order gives"):
        OverlapSweep(lab, CASES["append"]).against_another_run()


#: dbt starts once in each process, and then runs the model again and again.
REPEATING = """
import sys
from dbt.cli.main import dbtRunner
parsed = dbtRunner().invoke(["parse", *sys.argv[2:]]).result
sys.exit(not all([dbtRunner(parsed).invoke(sys.argv[1:]).success for _ in range(50)]))
"""


@pytest.mark.slow
@pytest.mark.formats
def test_four_processes_make_two_hundred_increments(lab):
    """Each run reads the counter, and both raises it and adds a row of its new value."""
    counting = """
        {% set n = run_query('select max(n) from ' ~ this)[0][0] + 1
          if is_incremental() and execute else 0 %}
        select -1 as id, {{ n }} as n union all select {{ n }}, {{ n }}"""
    lab.incremental("m", counting, "delete+insert", **ID)
    lab.dbt("run")
    with ExitStack() as stack:
        runs = [stack.enter_context(DbtProcess(lab, "run", script=REPEATING)) for _ in range(4)]
        assert all(run.succeeds(3600) for run in runs), "".join(run.output for run in runs)
    assert any("Waiting for another run" in run.output for run in runs)
    assert lab.rows("m") == [(-1, 200), *((n, n) for n in range(201))]
    assert lab.relations() == {"m": "table"}
