"""The server, left alone, changes values in a union of literal rows."""

from datetime import date, datetime, time
from decimal import Decimal
from random import Random

import pytest
from dbt.adapters.obmysql.literal_unions import unfoldable

GUARD = " from dual where true "
NUMBERS = [None, 7, -3, 3_000_000_000, Decimal("-0.25"), Decimal("1234567890.123456")]
MOMENTS = [None, date(2024, 1, 1), datetime(2024, 1, 1, 1, 2, 3, 500_000)]
TEXTS = ["select 1 union select 2", "it's -- \\", "/* `", '" #', "\n"]


@pytest.mark.parametrize("kind", ["table", "incremental"])
def test_every_literal_comes_through_unchanged(lab, kind):
    draw, expected = Random(0), {}
    for number in range(8):
        rows = [
            (place, draw.choice(NUMBERS), draw.choice(MOMENTS), draw.choice(TEXTS))
            for place in range(draw.randrange(2, 8))
        ]
        rows.append((9, NUMBERS[-1], MOMENTS[-1], ""))
        lab.model(f"m{number}", lab.select("place amount moment note", *rows), kind)
        expected[f"m{number}"] = [
            (place, amount, datetime.combine(at, time()) if type(at) is date else at, note)
            for place, amount, at, note in rows
        ]
    lab.dbt("run")
    assert {name: lab.rows(name) for name in expected} == expected


def test_a_view_and_a_query_do_too(lab):
    values = [None, None, 7, 2**64 - 1]
    query = lab.select("n", *((value,) for value in values))
    lab.model("m", query, "view")
    lab.dbt("run")
    assert lab.rows("m") == [(value,) for value in values]
    shown = lab.dbt("show", "--inline", query).result[0].agate_table
    assert [row[0] for row in shown] == values


def test_so_does_a_literal_in_parentheses(lab):
    values = [None, None, 7, 2**64 - 1]
    query = " union all ".join(f"select (({lab.engine.literal(value)})) as n" for value in values)
    shown = lab.dbt("show", "--inline", query).result[0].agate_table
    assert [row[0] for row in shown] == values


@pytest.mark.parametrize(
    "marked",
    [
        "select 1@ union select 2@\nUNION ALL select 3",
        "(select'a''b' as `from`@) union (select 2)",
        "select 1@ -- select 2 union\nunion select 3 # select 4 union",
        "select (1)@ union (select((2)), -(3) as a@) union all ((select 4@)) union select (5)",
        "select (f(1)) union select (1), g (2) union select (select 1@) union select 1",
        "select 1--2@ /* from */ union select 3",
        "select 'a\\' select 1 union ', \"select 1 union\"",
        "select a from t union select 1 where a union select f(1) union select 1",
        "(select 1 limit 1) union (select 1 order by 1) union select 1",
        "select 1; select reunion, selected, `union` from t",
    ],
)
def test_only_a_bare_branch_is_guarded(marked):
    assert unfoldable(marked.replace("@", ""), True) == marked.replace("@", GUARD)


def test_dual_and_a_backslash_that_does_not_escape():
    assert "dual where true  union" in unfoldable("select 1 from dual union select 2", True)
    sql = "select '\\'@ union select 'select 1 union'"
    assert unfoldable(sql.replace("@", ""), False) == sql.replace("@", GUARD)
