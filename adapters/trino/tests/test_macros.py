"""dbt's cross-database macros give what they give under dbt-trino."""

from datetime import date

import pytest

from keel_testing.engines.trino_macros import ANSWERS
from keel_testing.expressions import check, macro, select
from keel_testing.package_stand_ins import install_stand_ins

pytestmark = pytest.mark.sample


def test_the_answers_of_dbt_trino_in_a_session_outside_utc(lab):
    spine = macro("date_spine", "day", "timestamp '2024-02-28 10:00'", "date '2024-03-01'")
    own = {
        f"(select {macro('any_value', 'n')} from (values 2, 1, 3) numbers (n))": 1,
        f"(select max(date_day) from ({spine}))": date(2024, 2, 29),
        f"timezone_hour({macro('current_timestamp')})": 9,
    }
    lab.profile(timezone="Asia/Tokyo")
    check(lab, ANSWERS | own)


def test_a_union_has_its_first_types_unless_they_would_lose_data(lab):
    # Each column's two types, and the union's.
    types = [
        ("integer", "bigint", "integer"),
        ("decimal(10,4)", "decimal(18,1)", "decimal(10,4)"),
        ("varchar(5)", "integer", "varchar(5)"),
        ("integer", "decimal(3,2)", "decimal(12,2)"),
        ("decimal(3,2)", "double", "double"),
        ("varchar", "varchar(300)", "varchar"),
        ("varchar(300)", "varchar", "varchar"),
        ("date", "timestamp(3)", "timestamp(3)"),
        ("timestamp(3)", "timestamp(3) with time zone", "timestamp(3) with time zone"),
    ]
    install_stand_ins(lab)
    for side, name in enumerate("ab"):
        lab.model(name, select(f"cast(null as {row[side]})" for row in types), "view")
    lab.model("m", "{{ dbt_utils.union_relations([ref('a'), ref('b')], source=none) }}", "view")
    lab.dbt("run")
    assert list(lab.columns("m").values()) == [united for *_, united in types]


def test_fractions_of_a_second_reach_dbt_date_as_exact_nanoseconds(lab):
    install_stand_ins(lab)
    call = macro("from_unixtimestamp", "1700000000123", "milliseconds", package="dbt_date")
    called = lab.dbt("compile", "--inline", call).result[0].node.compiled_code.split()
    assert (called[0], called[-1]) == ("trino__from_unixtimestamp", "nanoseconds")
    assert lab.sql(f"select {' '.join(called[1:-1])}") == [(1700000000123000000,)]
