"""A Python model is one more source of rows, and every promise holds for it."""

import os
import signal
import subprocess
import sys
from datetime import date
from importlib import import_module
from pathlib import Path

import pytest

from keel_testing.interruptions import pressing_ctrl_c
from keel_testing.processes import DbtProcess
from keel_testing.waiting import eventually

MERGE = {"incremental_strategy": "merge", "unique_key": "id"}
ONE_ROW = "import pyarrow\nreturn pyarrow.table(dict(id=[1]))"


def feed(lab, *rows, **config):
    lab.model("feed", lab.select("id v", *rows), **config)


@pytest.mark.sample
@pytest.mark.formats
def test_expressions_and_frames_make_tables_and_increments(lab):
    feed(lab, (1, "a"), (2, "b"))
    lab.python("pushed", "t = dbt.ref('feed')\nreturn t.filter(t.id > 1).mutate(n=t.id * 10)")
    lab.python(
        "merged",
        """
        rows = dbt.ref("feed")
        if dbt.is_incremental:
            rows = rows.filter(rows.id >= session.table(dbt.this).id.max().execute())
        print("{fetching} from", dbt.this.identifier)
        return rows.to_pandas()""",
        "incremental",
        **MERGE,
    )
    first = lab.dbt("run")
    assert lab.rows("pushed") == [(2, "b", 20)]
    assert "merged: {fetching} from merged" in first.output
    assert "* 10" in (lab.root / "target/run/lab/models/pushed.py").read_text()

    feed(lab, (1, "ignored"), (2, "changed"), (3, "c"))
    lab.dbt("run", "--exclude", "pushed")
    assert lab.rows("merged") == [(1, "a"), (2, "changed"), (3, "c")]
    assert lab.debris() == []


@pytest.mark.shared_logic
def test_an_expression_fetches_no_row_and_imports_no_frame_library(lab):
    feed(lab, (1, "a"))
    lab.python(
        "m",
        """
        import atexit, sys
        atexit.register(lambda: print("imported", {"pandas", "pyarrow"} & set(sys.modules)))
        return dbt.ref("feed").group_by("v").agg(n=lambda t: t.id.sum())""",
    )
    run = lab.dbt("run")
    assert lab.rows("m") == [("a", 1)]
    assert "imported set()" in run.output
    for statement in (sql.lower() for sql in run.statements if "SUM(" in sql):
        assert any(word in statement for word in ("create ", "insert ", "limit 0")), statement


@pytest.mark.shared_logic
def test_each_kind_of_result_is_stored(lab):
    feed(lab, (1, "a"), (2, "b"))
    lab.model("passing", "select * from {{ ref('feed') }}", "ephemeral")
    bodies = {
        "polars": "return dbt.ref('passing').to_polars().lazy()",
        "indexed": "return dbt.ref('feed').to_pandas().groupby('id').max()",
        "generated": """
            import pyarrow
            def batches():
                yield pyarrow.table(dict(id=pyarrow.array([], "int8"), v=pyarrow.nulls(0)))
                for batch in dbt.ref("feed").to_pyarrow_batches(chunk_size=1):
                    assert dbt.ref("feed").count().execute() == 2
                    yield batch.to_pandas()[["v", "id"]]
            return batches()""",
        "joined": """
            import ibis
            mine = ibis.memtable(dict(id=[1, 2, 3], v=["a", "b", "c"]))
            table = session.sql(f"select id from {dbt.this.schema}.feed;")
            dbt.ref("feed")
            return mine.semi_join(table, "id").alias("both").sql("select * from `both`")""",
    }
    for name, body in bodies.items():
        lab.python(name, body.replace("`both`", lab.engine.quote("both").replace('"', '\\"')))
    lab.dbt("run")
    assert {name: lab.rows(name) for name in bodies} == dict.fromkeys(bodies, lab.rows("feed"))
    assert lab.debris() == []


FAILURES = {
    "raises": (
        "def inner():\n    return 1 / 0\nreturn inner()",
        ["ZeroDivisionError: division by zero", "models/raises.py, line 6, in inner", "1 / 0"],
    ),
    "imports": (
        "import absent_package\nreturn 1",
        ["No module named 'absent_package'", "line 5", "`python_executable`"],
    ),
    "wrong_type": ("return 'select 1'", ["The model returned str. It must return an Ibis table"]),
    "killed": (
        "import os\nprint('last words')\nos.kill(os.getpid(), 9)\nreturn 1",
        ["killed by signal 9", "last words"],
    ),
    "breaks_off": (
        """import pyarrow
def batches():
    yield pyarrow.table(dict(id=[5]))
    raise SystemExit(0)
return batches()""",
        ["SystemExit", "line 8, in batches"],
    ),
    "writes": (
        "session.sql(f'delete from {dbt.this}')\nreturn 1",
        ["one query that only reads", "line 5"],
    ),
    "bad_query": (
        "return session.sql(f'select absent_column from {dbt.this}')",
        ["absent_column", "models/bad_query.py, line 5"],
    ),
}


@pytest.mark.shared_logic
def test_each_failure_gives_one_clear_message_and_leaves_the_table(lab):
    for name in FAILURES:
        lab.model(name, "select 1 as id")
    lab.dbt("run")
    for name, (body, _) in FAILURES.items():
        (lab.root / f"models/{name}.sql").unlink()
        lab.python(name, body)
        file = lab.root / f"models/{name}.py"
        file.write_text("\n\n" + file.read_text())
    run = lab.invoke("run")
    assert "Traceback" not in run.output
    assert "Unhandled" not in run.output
    for name, (_, phrases) in FAILURES.items():
        assert all(phrase in run.messages[name] for phrase in phrases), run.messages[name]
        assert "worker" not in run.messages[name]
        assert lab.rows(name) == [(1,)]
    assert lab.debris() == []

    lab.python("raises", "return (")
    assert "raises.py" in lab.fails("run")
    assert lab.rows("raises") == [(1,)]


@pytest.mark.shared_logic
def test_the_model_sees_only_the_variables_that_it_names(lab, monkeypatch):
    for name in ("WAREHOUSE_LOGIN", "DBT_ENV_SECRET_KEY", "PRICES_API_KEY"):
        monkeypatch.setenv(name, "marked")
    lab.write("helpers.py", "import os\nseen = [k for k, v in os.environ.items() if v == 'marked']")
    lab.write("bin/python", f'#!/bin/sh\necho wrapped\nexec {sys.executable} "$@"')
    (lab.root / "bin/python").chmod(0o755)
    body = "import helpers, pyarrow\nreturn pyarrow.table(dict(name=helpers.seen))"
    lab.python("m", body, python_env=["PRICES_API_KEY"], python_executable="bin/python")
    assert "m: wrapped" in lab.dbt("run").output
    assert lab.rows("m") == [("PRICES_API_KEY",)]


@pytest.mark.shared_logic
def test_a_wrong_environment_is_named_before_any_hook(lab, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", lab.root / "bare"], check=True)
    hook = f"create view {lab.name('hooked')} as select 1 as id"
    lab.python("bare", ONE_ROW, python_executable="bare/bin/python")
    lab.python("absent", ONE_ROW, python_executable="absent/python", pre_hook=hook)
    lab.python("remote", ONE_ROW, submission_method="cluster", pre_hook=hook)
    messages, line = lab.invoke("run").messages, f"pip install 'dbt-keel-{lab.engine.name}[python]'"
    assert line in messages["bare"]
    assert "there is no such program" in messages["absent"]
    assert "`submission_method` is 'cluster'" in messages["remote"]

    module = import_module(f"dbt.adapters.{lab.engine.profile_type}._shared.run.python_models")
    monkeypatch.setattr(module, "find_spec", lambda name: None)
    lab.python("m", ONE_ROW, pre_hook=hook)
    assert line in lab.fails("run", "--select", "m")
    assert lab.relations() == {}


@pytest.mark.shared_logic
def test_empty_sample_and_microbatch_filter_the_inputs(lab):
    rows = (1, date(2024, 1, 1)), (2, date(2024, 1, 2))
    lab.model("feed", lab.select("id happened", *rows), event_time="happened")
    lab.python("m", "return (rows for rows in dbt.ref('feed').to_pandas_batches())")
    batches = {"event_time": "happened", "batch_size": "day", "begin": "2024-01-01"}
    lab.python(
        "daily",
        "return dbt.ref('feed')",
        "incremental",
        incremental_strategy="microbatch",
        **batches,
    )
    window = "--event-time-start", "2024-01-01", "--event-time-end", "2024-01-03"
    lab.dbt("run", "--exclude", "m", *window)
    assert lab.rows("daily") == list(rows)
    lab.dbt("run", "--select", "m", "--sample", "{start: '2024-01-02', end: '2024-01-03'}")
    assert lab.rows("m") == [rows[1]]
    columns = lab.columns("m")
    lab.dbt("run", "--select", "m", "--empty")
    assert (lab.rows("m"), lab.columns("m")) == ([], columns)


@pytest.mark.slow
def test_contracts_audits_and_keys_hold_a_frame_back(lab):
    def define(**returned):
        for name, ids in returned.items():
            body = f"import pandas\nreturn pandas.DataFrame(dict(id={ids}))"
            lab.python(name, body, "incremental" if name == "keyed" else "table", **configs[name])

    configs = {
        "keyed": MERGE,
        "audited": {"audit": True},
        "typed": {"python_contract": True},
    }
    lab.describe("audited", columns=[{"name": "id", "data_tests": ["unique"]}])
    lab.describe("typed", columns=[{"name": "id", "data_type": "varchar(3)"}])
    define(keyed=[1], audited=[1], typed=["abc"])
    lab.dbt("run")
    define(keyed=[2, 2], audited=[2, 2], typed=[1])
    run = lab.invoke("run")
    assert "Duplicate keys" in run.messages["keyed"]
    assert "unique_audited_id" in run.messages["audited"]
    assert "enforced contract that failed" in run.messages["typed"]
    assert [lab.rows(name) for name in configs] == [[(1,)], [(1,)], [("abc",)]]
    assert lab.debris() == []


@pytest.mark.slow
def test_it_is_never_skipped_nor_run_by_a_plan_and_can_be_rolled_back(lab):
    body = """
        import pathlib, pyarrow
        with pathlib.Path("runs").open("a") as runs:
            runs.write("x")
            count = runs.tell()
        return pyarrow.table(dict(id=[count]))"""
    lab.python("m", body, skip_unchanged=True, keep_previous=True)
    lab.model("below", "select * from {{ ref('m') }}")

    def planned():
        return [node["action"] for node in lab.operation("plan_run")["nodes"]]

    assert planned() == ["create", "may fail"]
    lab.dbt("run")
    assert planned() == ["rebuild", "rebuild"]
    lab.dbt("run", "--select", "m")
    assert lab.rows("m") == [(2,)]
    lab.operation("rollback_table", relation="m")
    assert lab.rows("m") == [(1,)]
    assert (lab.root / "runs").read_text() == "xx"


@pytest.mark.slow
def test_an_increment_may_yield_nothing_and_pre_hooks_come_first(lab):
    feed(lab, (1, "a"))
    body = """
        rows = dbt.ref("feed").to_pyarrow()
        return iter([rows] * (len(rows) < 3))"""
    hook = f"insert into {lab.name('feed')} select max(id) + 1, 'a' from {lab.name('feed')}"
    lab.python("m", body, "incremental", pre_hook=hook, **MERGE)
    lab.dbt("run")
    lab.dbt("run", "--select", "m")
    assert lab.rows("m") == [(1, "a"), (2, "a")]
    lab.sql(f"delete from {lab.name('feed')} where id > 1")
    lab.sql(f"delete from {lab.name('m')} where id > 1")
    lab.dbt("run", "--select", "m")
    assert lab.rows("m") == [(1, "a"), (2, "a")]
    assert "Yield an empty one" in lab.fails("run", "--select", "m", "--full-refresh")
    assert lab.debris() == []


def is_alive(pid_file: Path) -> bool:
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid_file.read_text()], capture_output=True)
    return state.stdout.strip()[:1] not in (b"", b"Z")


@pytest.mark.slow
@pytest.mark.parametrize("key", [signal.SIGINT, signal.SIGKILL])
def test_the_model_and_what_it_started_end_with_dbt(lab, key):
    lab.python("m", ONE_ROW)
    lab.dbt("run")
    lab.python(
        "m",
        """
        import os, pathlib, subprocess, time
        pathlib.Path("model").write_text(str(os.getpid()))
        pathlib.Path("started").write_text(str(subprocess.Popen(["sleep", "300"]).pid))
        pathlib.Path("ready").touch()
        return time.sleep(300)""",
    )
    if key == signal.SIGINT:
        with pressing_ctrl_c(lab, ["run"], once=(lab.root / "ready").exists):
            pass
    else:
        with DbtProcess(lab, "run") as dbt:
            eventually((lab.root / "ready").exists, seconds=120)
            os.kill(dbt.pid, key)
    eventually(lambda: not (is_alive(lab.root / "model") or is_alive(lab.root / "started")))
    assert lab.rows("m") == [(1,)]


@pytest.mark.slow
@pytest.mark.feature("sessions")
def test_ctrl_c_cancels_a_fetch(lab):
    slow = f"{lab.engine.spellings['slow_query']} /* {lab.schema} */"
    lab.python("m", f"table = session.sql({slow!r})\nprint('described')\nreturn table.to_pyarrow()")
    log = lab.root / "logs" / "dbt.log"

    def is_running():
        is_described = log.exists() and "m: described" in log.read_text()
        return is_described and any("slept" in sql for sql in lab.engine.sessions(lab.schema))

    with pressing_ctrl_c(lab, ["run"], once=is_running):
        eventually(lambda: not is_running())
    assert lab.relations() == {}


@pytest.mark.slow
def test_a_model_that_dies_during_a_fetch_leaves_the_connection_fit_for_the_next(lab):
    lab.python("numbers", "import pyarrow\nreturn pyarrow.table(dict(n=range(500)))")
    body = """
        import os, sys
        numbers = dbt.ref("numbers")
        numbers.limit(1).to_pyarrow()
        sys.modules["keel_worker.fetching"].Fetch.add = lambda *_: os.kill(os.getpid(), 9)
        return numbers.cross_join(numbers.select(m="n")).to_pyarrow()"""
    lab.python("dying", body)
    lab.python("later", "return dbt.ref('numbers').order_by('n').limit(1).to_pyarrow()")
    assert "killed by signal 9" in lab.invoke("run", "--threads", "1").messages["dying"]
    assert lab.rows("later") == [(0,)]
    assert set(lab.relations()) == {"numbers", "later"}
