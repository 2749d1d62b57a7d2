"""Claims that read nothing, in the second after a run has found itself alone in a schema."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
import trino
from dbt.adapters.trino import query_log_lock
from dbt.adapters.trino._shared.dbt.side_connections import SideConnections
from dbt.adapters.trino.adapter import TrinoRelation
from dbt.adapters.trino.credentials import SOURCE
from dbt.adapters.trino.query_log_lock import QueryLogLock, Solitude

from keel_testing.waiting import eventually

pytestmark = pytest.mark.sample


class Run(SideConnections):
    def __init__(self, lab):
        login = lab.engine.login
        place = login.host, login.port, login.user
        super().__init__(lambda: trino.dbapi.connect(*place, source=SOURCE), nullcontext)
        self._schema, self._solitude, self.looks = lab.schema, Solitude(), 0

    def query(self, sql):
        records = super().query(sql)
        self.looks += "runtime.queries" in sql
        return records

    def lock(self, name):
        return QueryLogLock(TrinoRelation.create("lake", self._schema, name), self, self._solitude)

    def build(self, *names):
        for lock in map(self.lock, names):
            assert lock.try_acquire()
            assert not lock.has_orphans()
            lock.release()


@pytest.fixture(autouse=True)
def _long_surveys(monkeypatch):
    """So that a busy machine cannot outlast one between two statements."""
    monkeypatch.setattr(query_log_lock, "SURVEY_SECONDS", 5)


def test_a_lone_run_reads_the_list_twice_for_many_tables(lab):
    run = Run(lab)
    run.build(*"abcdef")
    assert run.looks == 2


def test_a_rival_yields_to_a_claim_that_could_not_see_it(lab):
    first, second = Run(lab), Run(lab)
    first.build("a", "b")
    with ThreadPoolExecutor(1) as pool:
        rival = pool.submit(second.lock("c").try_acquire)
        eventually(lambda: second.looks)
        assert (first.lock("c").try_acquire(), first.looks) == (True, 2)
        assert not rival.result()


def test_a_run_reads_the_list_each_time_while_another_holds_any_lock(lab):
    first, second = Run(lab), Run(lab)
    assert second.lock("z").try_acquire()
    first.build(*"abc")
    assert (first.looks, first.lock("z").try_acquire()) == (3, False)


def test_a_survey_counts_for_nothing_once_it_is_old(lab, monkeypatch):
    first, second = Run(lab), Run(lab)
    first.build("a", "b")
    monkeypatch.setattr(query_log_lock, "SURVEY_SECONDS", 0.2)
    time.sleep(0.2)
    assert second.lock("c").try_acquire()
    assert not first.lock("c").try_acquire()
