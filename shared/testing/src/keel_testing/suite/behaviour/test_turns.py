"""How a run tells a live rival from a dead one, and what a stopped run leaves for the next."""

import re
import signal
from datetime import datetime, timedelta, timezone
from importlib import import_module

import pytest

from keel_testing.interruptions import Stop, interrupting
from keel_testing.processes import DbtProcess
from keel_testing.waiting import eventually

ONLY_NEWER = "{% if is_incremental() %} where id > (select max(id) from {{ this }}){% endif %}"
#: Holds a run until the view `gate` exists.
GATE = "{{ wait_for_table('gate', 0.2, 600) if var('is_held', false) }}"
FAILS_ON_BAD_DAY = """
  {{ 'where missing' if model.batch and model.batch.id == env_var('BAD_DAY', '') }}"""
HELD = "--vars", "is_held: true"


@pytest.fixture
def impatient(lab, monkeypatch):
    """This process takes a holder for dead after 12 seconds, in which a live one renews."""
    lock = import_module(f"dbt.adapters.{lab.engine.profile_type}._shared.locks.lock")
    monkeypatch.setattr(lock, "EXPIRY_SECONDS", lock.RENEWAL_SECONDS + 2)


def open_gate(lab):
    lab.sql(f"create view {lab.name('gate')} as select 1 as id")


def debris(lab):
    return sorted(name for name in lab.relations() if "__keel_" in name)


def test_a_run_with_no_rival_pays_two_calls_for_each_table(lab):
    for name in ("m1", "m2"):
        lab.incremental(name, "select 1 as id")
    lab.model("v", "select 1 as id", "view")
    lab.dbt("run")
    with lab.engine.counting_lock_calls(lab.listeners) as calls:
        lab.dbt("run")
    assert len(calls) == 4, calls


@pytest.mark.sample
@pytest.mark.formats
def test_the_version_follows_every_write_and_no_rename(lab):
    lab.write(
        "macros/show.sql",
        """{% macro show() %}
          {% set table = api.Relation.create(target.database, target.schema, 'm', type='table') %}
          {% do log('version=' ~ [adapter.node(context, table).engine.version(table)], info=true) %}
        {% endmacro %}
        {% macro set_aside(is_written) %}
          {% set table = ref('m').incorporate(type='table') %}
          {% set aside = table.suffixed('__keel_old_00000000') %}
          {% set engine = adapter.node(context, table).engine %}
          {% set before = engine.version(table) %}
          {% do run_query('insert into ' ~ table ~ ' values (3)') if is_written %}
          {% do engine.set_aside(table, aside, before) %}
        {% endmacro %}""",
    )

    def version():
        output = lab.dbt("run-operation", "show").output
        return sorted(re.search("version=(.*)", output)[1].split())

    lab.incremental("m", "select 1 as id")
    lab.dbt("run")
    versions = [version()]
    lab.sql(f"insert into {lab.name('m')} values (2)")
    versions.append(version())
    lab.incremental("m", "select * from {{ this }} where id = 2", "truncate+insert")
    lab.dbt("run")
    versions.append(version())
    assert len(set(map(str, versions))) == 3, versions
    setting_aside = "run-operation", "set_aside", "--args"
    assert "Another writer was at work" in lab.invoke(*setting_aside, "is_written: true").output
    assert lab.rows("m") == [(2,), (3,)]
    lab.dbt(*setting_aside, "is_written: false")
    assert lab.relations() == {"m__keel_old_00000000": "table"}


def test_a_live_run_keeps_its_things_and_a_dead_one_blocks_nobody(lab, impatient):
    """The held run is past its write, and still has the table of its snapshot's changes."""
    lab.snapshot(
        "s", "select 1 as id, {{ 2 if var('is_held', false) else 1 }} as v", post_hook=GATE
    )
    lab.dbt("snapshot")
    clearing = "run-operation", "drop_leftovers", "--args", "dry_run: false"
    with DbtProcess(lab, "snapshot", *HELD) as held:
        eventually(lambda: "Waiting" in held.output, seconds=120)
        things = debris(lab)
        assert any("_tmp_" in name for name in things)
        assert "a run is building it" in lab.dbt(*clearing).output
        assert debris(lab) == things
    lab.dbt("snapshot")
    assert lab.rows("s", "v") == [(1,), (1,), (2,)]
    assert debris(lab) == []


@pytest.mark.formats
def test_a_first_build_never_replaces_what_another_run_has_built_since_dbt_looked(lab):
    lab.project(**{"on-run-start": GATE})
    lab.incremental("m", "select {{ 2 if var('is_held', false) else 1 }} as id")
    with DbtProcess(lab, "run", *HELD) as held:
        eventually(lambda: "Waiting" in held.output, seconds=120)
        lab.dbt("run")
        open_gate(lab)
        has_written = held.succeeds()
    assert lab.rows("m") == [(1,), *[(2,)] * has_written]


@pytest.mark.slow
@pytest.mark.feature("leases")
def test_a_run_that_was_paused_past_its_lease_writes_nothing(lab):
    assert not lab.engine.has_session_locks
    rows = "select * from (select 1 as id {{ 'union all select 2' if is_incremental() }}) feed"
    newer = "{% if is_incremental() %} where id > 1{% endif %}"
    lab.incremental("m", rows + newer, "append", pre_hook=GATE)
    lab.dbt("run")
    with DbtProcess(lab, "run", *HELD) as paused:
        eventually(lambda: "Waiting" in paused.output, seconds=120)
        paused.send_signal(signal.SIGSTOP)
        lab.dbt("run")
        open_gate(lab)
        paused.send_signal(signal.SIGCONT)
        assert not paused.succeeds()
    assert "has lost its lock" in paused.output
    assert lab.rows("m") == [(1,), (2,)]


@pytest.mark.slow
@pytest.mark.feature("sessions")
def test_a_killed_runs_statement_cannot_commit_behind_the_next_run(lab, impatient):
    slowly = f"cross join ({lab.engine.spellings['slow_query']}) slow"
    lab.incremental(
        "m",
        "select id from (select 1 as id {{ 'union all select 2' if is_incremental() }}) feed "
        f"{{% if var('is_held', false) %}}{slowly} where slept is not null and id > 1"
        f"{{% else %}}{ONLY_NEWER}{{% endif %}}",
        "append",
    )
    lab.dbt("run")

    def orphans():
        # OceanBase lists a CREATE TABLE AS by the INSERT inside it, which starts with a hint.
        writes = re.compile(r"(insert( /\*.*\*/)? into|create table).*slept", re.S)
        return [sql for sql in lab.engine.sessions(lab.schema) if writes.search(sql)]

    with DbtProcess(lab, "run", *HELD):
        eventually(lambda: any("limit 0" not in sql for sql in orphans()), seconds=120)
    beside_orphan = []

    def watch(line):
        if "Waiting for a statement" in line:
            lab.engine.end_statements(lab.schema)
        elif "Step plan" in line:
            beside_orphan.extend(sql for sql in orphans() if not lab.engine.has_session_locks)

    lab.listeners.append(watch)
    lab.dbt("run")
    assert beside_orphan == []
    assert lab.rows("m") == [(1,), (2,)]


class TestStoppedRefresh:
    @pytest.fixture
    def days(self, lab):
        today = datetime.now(timezone.utc).date()
        days = [today - timedelta(days=n) for n in (4, 3, 2, 1, 0)]
        lab.model("feed", lab.select("happened", *zip(days)), event_time="happened")
        batches = {"event_time": "happened", "batch_size": "day", "begin": str(days[0])}
        lab.incremental(
            "m",
            "select * from {{ ref('feed') }}" + FAILS_ON_BAD_DAY,
            "microbatch",
            concurrent_batches=False,
            post_hook=lab.engine.spellings.get("set_session_value"),
            **batches,
        )
        lab.dbt("run")
        assert debris(lab) == []
        return [(day,) for day in days]

    def kill_after_first_batch(self, lab):
        stops = {}

        def kill(line):
            if "Batch 2 of" in line:
                stops["m"] = Stop(0, kill=True)

        lab.listeners.append(kill)
        with interrupting(lab.engine, stops):
            assert not lab.invoke("run", "--full-refresh", "--select", "m").success
        lab.listeners.clear()

    def test_a_plain_run_names_the_command_that_fills_the_gap(self, lab, days):
        self.kill_after_first_batch(lab)
        assert lab.rows("m") == days[:1]
        lab.dbt("run-operation", "drop_leftovers", "--args", "dry_run: false")
        assert "dbt run --full-refresh --select m" in lab.fails("run", "--select", "m")
        lab.dbt("run", "--full-refresh", "--select", "m")
        assert lab.rows("m") == days
        assert debris(lab) == []

    def test_a_retry_keeps_the_batches_that_were_done(self, lab, days, monkeypatch):
        monkeypatch.setenv("BAD_DAY", f"{days[2][0]:%Y%m%d}")
        assert not lab.invoke("run", "--full-refresh", "--select", "m", "--write-json").success
        monkeypatch.delenv("BAD_DAY")
        lab.dbt("retry")
        assert lab.rows("m") == days
        assert debris(lab) == []
