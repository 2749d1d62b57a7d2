"""dbt's cross-database macros give what they give under dbt-athena."""

import pytest

from keel_testing.engines.trino_macros import ANSWERS
from keel_testing.expressions import compare, macro, select

pytestmark = pytest.mark.sample


def test_the_answers_of_dbt_athena(lab):
    clock = [f"typeof({macro('current_timestamp')})", "typeof({{ end_of_time() }})"]
    cases = ANSWERS | dict.fromkeys(clock, "timestamp(3)")
    lab.model("m", select(cases), table_type="hive")
    lab.model("precise", select(clock), table_type="iceberg")
    lab.dbt("run")
    compare(lab, "m", cases)
    assert lab.rows("precise") == [("timestamp(6)", "timestamp(3)")]


def test_a_unit_test_can_override_a_variable(lab):
    lab.model("m", "select {{ var('n', 1) }} as n", "view")
    test = {"name": "t", "model": "m", "given": [], "expect": {"rows": [{"n": 2}]}}
    lab.write("models/tests.yml", {"unit_tests": [test | {"overrides": {"vars": {"n": 2}}}]})
    assert [result.status for result in lab.dbt("build").result] == ["pass", "success"]
