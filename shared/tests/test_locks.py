"""Turns and leases, over a lock that is only a list of calls."""

import re

import pytest
from dbt_common.exceptions import DbtRuntimeError
from hypothesis import given
from hypothesis import strategies as st

from keel.dbt.relation import KeelRelation
from keel.families.mysql.lexer import LEXERS
from keel.locks import lease
from keel.locks.lock import Lock, LockUnavailable
from keel.locks.turns import Turns
from keel.locks.writers import by_a_build, by_any_tool

TABLE = KeelRelation.create("lake", "shop", "orders")


class Scripted(Lock):
    """Each list has the answers to give, and then the last one again."""

    def __init__(self, acquires=(True,), renews=(True,), orphans=(False,)):
        super().__init__(TABLE)
        self.calls = []
        self._answers = {"acquire": [*acquires], "renew": [*renews], "orphans": [*orphans]}

    def _answer(self, call):
        self.calls.append(call)
        answers = self._answers[call]
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if isinstance(answer, Exception):
            raise answer
        return answer

    def try_acquire(self):
        return self._answer("acquire")

    def renew(self):
        return self._answer("renew")

    def has_orphans(self):
        return self._answer("orphans")

    def release(self):
        self.calls.append("release")

    def abandon(self):
        self.calls.append("abandon")


def taking(*locks, turns=None, wait=True):
    return (turns or Turns()).taking(TABLE, lambda: locks, wait)


def test_batches_share_their_models_turn():
    turns, lock = Turns(), Scripted()
    with taking(lock, turns=turns) as outer:
        with taking(lock, turns=turns) as inner:
            assert inner is outer
        assert "release" not in lock.calls
    assert lock.calls == ["acquire", "orphans", "release"]
    assert not outer.follows_another


@pytest.mark.parametrize("script", [{"acquires": [False, True]}, {"orphans": [True, False]}])
def test_a_run_that_had_to_wait_knows_it(script):
    with taking(Scripted(**script)) as turn:
        assert turn.follows_another


def test_a_lock_is_left_to_expire_while_a_statement_may_be_running():
    unsure, busy = Scripted(), Scripted(orphans=[True])
    with taking(unsure):
        lease.suspect_orphan()
    with taking(busy, wait=False) as turn:
        assert turn is None
    assert unsure.calls == busy.calls == ["acquire", "orphans", "abandon"]


def test_a_stale_lease_is_renewed_before_a_write_and_a_lost_one_is_never_released(monkeypatch):
    lock = Scripted(renews=[True, False])
    with taking(lock):
        lease.confirm_lease()
        assert "renew" not in lock.calls
        monkeypatch.setattr(lease.time, "time", iter(range(10**10, 10**11, 1000)).__next__)
        lease.confirm_lease()
        with pytest.raises(DbtRuntimeError, match="has lost its lock"):
            lease.confirm_lease()
        monkeypatch.undo()
    assert lock.calls[2:] == ["renew", "renew", "abandon"]


def test_a_kind_of_lock_that_the_server_lacks_is_tried_once():
    class Lacking(Scripted):
        pass

    turns, first, second = Turns(), Lacking(acquires=[LockUnavailable("no")]), Scripted()
    for _ in range(2):
        with taking(first, second, turns=turns) as turn:
            assert turn.lease.lock is second
    assert first.calls == ["acquire"]


@pytest.mark.parametrize(
    ("sql", "writes"),
    [
        ('/* dbt */ INSERT INTO "lake"."shop"."orders" (id) values (1)', True),
        ("merge into lake.shop.orders\nusing batch", True),
        ("insert overwrite table `shop`.`orders` partition (*) select 1", True),
        ('create table "lake"."shop"."orders__keel_tmp_0123abcd" as select 1', True),
        ('delete from "shop"."orders"', True),
        ('create table "lake"."shop"."daily" as select * from "lake"."shop"."orders"', False),
        ('insert into "lake"."shop"."orders_2" values (1)', False),
        ('insert into "other"."shop"."orders" values (1)', False),
        (by_a_build(Scripted().table), False),
    ],
)
def test_which_statements_may_be_orphans(sql, writes):
    assert bool(re.search(by_a_build(Scripted().table), sql)) is writes


@pytest.mark.parametrize(
    ("sql", "writes"),
    [
        ("INSERT INTO orders(id) values (1)", True),
        ('merge into "lake"."shop"."orders" t using batch', True),
        ("insert overwrite table `shop`.`orders` select 1", True),
        ("update shop.orders set id = 1", True),
        ("insert into shop.orders__keel_tmp_0123abcd select 1", False),
        ("insert into daily select * from orders", False),
        ("insert into archive.orders values (1)", False),
        ("show create table orders", False),
        (by_any_tool(Scripted().table), False),
    ],
)
def test_which_statements_hold_up_a_rewrite(sql, writes):
    assert bool(re.search(by_any_tool(Scripted().table), sql)) is writes


@given(st.lists(st.text("ab;'\\\n-#/* "), max_size=4), st.booleans())
def test_a_text_is_split_only_between_statements(values, backslash_escapes):
    escaped = [value.replace("\\", "\\\\") if backslash_escapes else value for value in values]
    statements = ["select '" + value.replace("'", "''") + "' /* ; */;" for value in escaped]
    assert LEXERS[backslash_escapes].split_at_semicolons("".join(statements)) == [*statements, ""]
