"""What packages need of OceanBase alone. Each stand-in holds only what our macros call."""

import json

import pytest

from keel_testing.expressions import compare, select
from keel_testing.package_stand_ins import define, dispatched, install, printed

pytestmark = pytest.mark.sample

WORDS = "(select 'a' as word, 1 as n union all select 'A', 1 union all select 'a ', 1) words"
COUNT_GROUPS = (
    "{% do varargs %}(select count(*) from "
    "(select 1 as one from {{ model }} group by {{ groups | join(', ') }}) counted)"
)
GROUPING_TESTS = {
    "expression_is_true": "model, expression, condition, groups",
    "test_equal_expression": "model, expression, other, other_expression, groups, other_groups",
    "test_expect_column_values_to_be_within_n_stdevs": "model, column, groups",
    "test_expect_column_values_to_be_within_n_moving_stdevs": "model, column, day, groups",
    "test_expect_grouped_row_values_to_have_recent_data": "model, groups",
}
COMPARE_QUERIES = define(
    "default__compare_queries(a, b, key, summarize, limit)",
    """select *, true as in_a, false as in_b from (({{ a }}) except ({{ b }})) only_in_a""",
)


def test_dbt_expectations_groups_text_exactly(lab):
    def count_groups(name, column):
        known = {"model": WORDS, "groups": [column]}
        arguments = [known.get(parameter) for parameter in GROUPING_TESTS[name].split(", ")]
        return printed("dbt_expectations", name, *arguments, None)

    def is_most_common(word):
        rows = f"(select * from {WORDS} union all select 'A', 2) more_words"
        arguments = rows, "word", [word], 1, True, "decimal", None
        name = "test_expect_column_most_common_value_to_be_in_set"
        return f"not exists ({printed('dbt_expectations', name, *arguments)})"

    cases = {is_most_common("A"): True, is_most_common("a"): False}
    for name in GROUPING_TESTS:
        cases |= {count_groups(name, "word"): 3, count_groups(name, "n"): 1}
    for left, right in [("1", "'1'"), ("1", "1.0"), ("date '2024-01-02'", "'2024-01-02'")]:
        spellings = (f'{{{{ obmysql_spelling(["{side}"]) }}}}' for side in (left, right))
        cases[" = ".join(spellings)] = True
    cases[count_groups("expression_is_true", "unhex(concat('ff', hex(word)))")] = 3
    own = (define(f"default__{name}({of})", COUNT_GROUPS) for name, of in GROUPING_TESTS.items())
    install(lab, {"dbt_expectations": "".join(own)})
    lab.model("m", select(cases))
    lab.dbt("run")
    compare(lab, "m", cases)
    by_window = printed("dbt_expectations", "quantile", "n", 0.5, "word")
    assert "no window for `percentile_cont`" in lab.fails("compile", "--inline", by_window)


def test_dbt_expectations_tells_letter_case_apart_in_tests_that_it_does_not_dispatch(lab):
    others = "select * from {{ model }} where {{ column_name }} <> cast('a' as char)"
    names = "expect_column_values_to_be_in_set", "expect_column_values_to_be_increasing"
    tests = (f"{{% test {name}(model, column_name) %}}{others}{{% endtest %}}" for name in names)
    install(lab, {"dbt_expectations": "".join(tests)})
    lab.model("m", lab.select("n word", (1, "a"), (2, "A"), (3, "A")))
    exact, sorting = (f"dbt_expectations.{name}" for name in names)
    data_tests = [
        {exact: {"name": "exact"}},
        {exact: {"name": "filtered", "config": {"where": "word = 'a' and n < 3"}}},
        {sorting: {"name": "sorting"}},
    ]
    lab.describe("m", columns=[{"name": "word", "data_tests": data_tests}])
    failures = {result.node.name: result.failures for result in lab.invoke("build").result}
    assert failures == {"m": None, "exact": 2, "filtered": 1, "sorting": 0}


def test_audit_helper_compares_queries_exactly_or_says_that_it_cannot(lab):
    def differences(a_query):
        b_query = "select 'a' as other_name, 1.0 as n"
        return printed("audit_helper", "compare_queries", a_query, b_query, "word", False, 5)

    install(lab, {"audit_helper": COMPARE_QUERIES})
    lab.model("exact", differences(f"select * from {WORDS}"), "view")
    outside = f"with outside as (select * from {WORDS}) select * from "
    lab.model("blurred", f"{outside} ({differences('select * from outside')}) compared", "view")
    lab.model("a", "select 1 as id, cast(1 as decimal(5,2)) as price, 1 as old_one")
    lab.model("b", "select cast(1 as decimal(6,2)) as PRICE, 1 as id")
    paired = "adapter.dispatch('compare_relation_columns', 'audit_helper')(ref('a'), ref('b'))"
    lab.model("paired", f"{{{{ {paired} }}}}", "view")
    [warning] = lab.dbt("run").warnings

    assert lab.rows("exact") == [("A", 1, True, False), ("a ", 1, True, False)]
    assert "compares their text by the collation" in warning
    assert lab.rows("blurred") == []
    places = "a_ordinal_position, b_ordinal_position"
    assert lab.rows(
        "paired", f"column_name, {places}, has_data_type_match, in_a_only, in_both"
    ) == [
        ("id", 1, 2, True, False, True),
        ("old_one", 3, None, False, True, False),
        ("price", 2, 1, False, False, True),
    ]


def test_dbt_project_evaluator_follows_paths_and_keeps_its_own_get_column_values(lab):
    walk = """with recursive direct_relationships as (select * from {{ ref('edges') }}),
    all_relationships (id, path) as (
      select id, {{ dbt.array_construct(['resource_name']) }} from direct_relationships where id = 1
      union all select direct_relationships.id,
        {{ dbt.array_append('all_relationships.path', 'direct_relationships.resource_name') }}
      from direct_relationships join all_relationships on all_relationships.id = parent
    )"""
    own = define("default__recursive_dag()", walk)
    own += define("default__get_column_values(node_type)", "'own {{ node_type }}'")
    install(lab, {"dbt_project_evaluator": own, "dbt_utils": ""})
    edges = lab.select("id parent name", (1, None, "a"), (2, 1, "longer"))
    lab.model("edges", f"select *, cast(name as char(65535)) as resource_name from ({edges}) e")
    values = dispatched("dbt_project_evaluator", "get_column_values")[:-1] + "node_type='nodes')"
    ctes = printed("dbt_project_evaluator", "recursive_dag")
    lab.model("paths", f"{ctes} select path, {{{{ {values} }}}} as own from all_relationships")
    lab.dbt("run")
    found = sorted((json.loads(path), own) for path, own in lab.rows("paths"))
    assert found == [(["a"], "own nodes"), (["a", "longer"], "own nodes")]


def test_elementarys_empty_tables_take_null_and_long_text(lab):
    own = define("default__dummy_values()", "{{ return({'int': 1, 'boolean': 'True'}) }}")
    own += define("get_config_var(name)", "70000")
    own += define(
        "escape_reserved_keywords(name)",
        "{{ return(adapter.dispatch('escape_keywords', 'elementary')(name) "
        "if adapter.dispatch('is_reserved_keywords', 'elementary')(name) else name) }}",
    )
    install(lab, {"elementary": own})
    dummy = dispatched("elementary", "dummy_values")
    text, long_text, flag = (
        printed("elementary", f"edr_type_{name}") for name in ("string", "long_string", "bool")
    )
    lab.model(
        "m",
        f"""select {printed("elementary", "escape_select", ["name", "sql", "flag", "at"])} from (
          select cast('{{{{ {dummy}.string }}}}' as {text}) as name,
            cast('{{{{ {dummy}.long_string }}}}' as {long_text}) as `sql`,
            cast({{{{ {dummy}.boolean }}}} as {flag}) as flag,
            cast('{{{{ {dummy}.timestamp }}}}' as datetime(6)) as at
        ) dummy where 1 = 0""",
    )
    lab.dbt("run")
    rows = "(null, null, null, null), ('a', repeat('x', 70000), true, '2024-01-02')"
    lab.sql(f"insert into {lab.name('m')} values {rows}")
    assert lab.rows("m", "name, length(`sql`), flag") == [(None, None, None), ("a", 70000, 1)]
