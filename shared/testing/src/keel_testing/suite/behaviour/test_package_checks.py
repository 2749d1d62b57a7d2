"""Our macros for dbt_expectations and audit_helper, in packages that hold only what ours call."""

from datetime import date
from decimal import Decimal

import pytest

from keel_testing.expressions import compare, select
from keel_testing.package_stand_ins import define, install, printed

pytestmark = pytest.mark.sample

EXPECTATIONS = define("trino__type_timestamp()", "timestamp(3)") + define(
    "trino__regexp_instr(text, pattern, start, occurrence, is_raw, flags)",
    "greatest(0, regexp_position({{ text }}, '{{ '(?' ~ flags ~ ')' if flags }}{{ pattern }}', "
    "{{ start }}, {{ occurrence }}))",
)
AUDIT_HELPER = (
    define("_ensure_all_pks_are_in_column_set(keys, others)", "{{ return(keys + others) }}")
    + define("_generate_null_safe_surrogate_key(keys)", "{{ dbt.hash(keys[0]) }}")
    + define(
        "_get_comparison_bounds(a, b, column)",
        "{{ return({'event_time': column, 'min_event_time': '2024-01-01', "
        "'max_event_time': modules.datetime.date(2024, 1, 2)}) }}",
    )
    + define("default__compare_column_values()", "{% do varargs %}select 'own' as n")
    + define("default__compare_column_values_verbose()", "{% do varargs %}select 'own' as n")
)


def test_macros_of_dbt_expectations(lab):
    def find(text, pattern, flags="", is_raw=False, start=1, occurrence=1):
        arguments = lab.engine.literal(text), pattern, start, occurrence, is_raw, flags
        return printed("dbt_expectations", "regexp_instr", *arguments)

    def quantile(column, share):
        return printed("dbt_expectations", "quantile", column, share, None)

    found = {
        find("dé中1", r"\d"): 4,
        find("d1", r"\d", is_raw=True): 2,
        find("1\\d", r"\\d", is_raw=True): 2,
        find("abc", "[A-Z]"): 0,
        find("abc", "[A-Z]", "i"): 1,
        find("abc", "[A-Z]", "ic"): 0,
        find("abc", "[A-Z]", "s-i"): 0,
        find("abc", "(?i)B"): 2,
        find("a\nb", "a.b"): 0,
        find("a\nb", "a.b", "s"): 1,
        find("a\nb", "^b"): 0,
        find("a\nb", "^b", "m"): 3,
        find("it's", "'s"): 3,
        find("it's", "''s"): 3,
        find("", "^$"): 1,
        find("", "a"): 0,
        find(None, "a"): None,
        find("aa-a-aaa", "a+", occurrence=3): 6,
        find("aa-a-aaa", "a+", occurrence=4): 0,
        find("aa-a-aaa", "a+", start=3): 4,
    }
    # Where a backslash escapes in a literal, people have had to double it.
    has_escapes = lab.engine.literal("\\") != "'\\'"
    found[find("d1", r"\\d")] = 2 if has_escapes else 0
    quantiles = {
        quantile("n", 0): 1,
        quantile("n", 0.5): 3,
        quantile("n", 0.75): 5.5,
        quantile("n", 1): 10,
        quantile("part", 0.5): 0.625,
        quantile("nullif(n, n)", 0.5): None,
    }
    install(lab, {"dbt_expectations": EXPECTATIONS})
    rows = (10, Decimal("0.5")), (1, Decimal("0.75")), (None, None), (4, None), (2, None)
    lab.model("found", select(found), "view")
    lab.model("quantiles", f"{select(quantiles)} from ({lab.select('n part', *rows)}) t", "view")
    moment = f"cast('2024-01-02' as {printed('dbt_expectations', 'type_timestamp')})"
    lab.model("moment", select([f"cast({moment} as date)"]), "view")
    lab.dbt("run")
    compare(lab, "found", found)
    compare(lab, "quantiles", quantiles)
    assert lab.rows("moment") == [(date(2024, 1, 2),)]
    if has_escapes:
        assert "`flags` has 'q'" in lab.fails("compile", "--inline", find("a", "a", "q"))


def test_macros_of_audit_helper(lab):
    def audit(name, *arguments):
        return printed("audit_helper", name, *arguments)

    first, late = date(2024, 1, 1), date(2024, 1, 3)
    in_both = [(1, "same", first), (2, None, first)]
    a_rows = [*in_both, (3, "case", late), (4, "space", late), (5, None, late), (6, "gone", late)]
    b_rows = [*in_both, (3, "CASE", late), (4, "space ", late), (5, "new", late)]
    a, b = (lab.select("id word dated", *rows) for rows in (a_rows, b_rows))
    repeated = [(1, "x"), (1, "X"), (1, "y")]
    forwards, backwards = (lab.select("id word", *repeated[::step]) for step in (1, -1))
    twice = lab.select("id word", *repeated, repeated[0])
    columns = ["id", "word"]

    def is_identical(left, right, event_time=None):
        return f"({audit('quick_are_queries_identical', left, right, columns, event_time)})"

    def sets(left, right):
        parts = ("a_intersect_b", "a_except_b", "b_except_a")
        ctes = audit("_generate_set_results", left, right, ["id"], ["id", "word as said"], None)
        return f"with {ctes} " + " union all ".join(
            f"select '{part}' as part, id, said, dbt_audit_pk_row_num from {part}" for part in parts
        )

    identical = {
        is_identical(forwards, backwards): True,
        is_identical(forwards, twice): False,
        is_identical(a, b): False,
        is_identical(a, b, "dated"): True,
    }
    models = {
        "identical": select(identical),
        "changed": sets(a, b),
        "reordered": sets(forwards, backwards),
        "differing": audit("compare_which_query_columns_differ", a, b, ["id"], ["word"], None),
        "early": audit("compare_which_query_columns_differ", a, b, ["id"], ["word"], "dated"),
        "summary": audit("compare_column_values", a, b, "id", "word", False, "it's", "b"),
        "detail": audit("compare_column_values_verbose", a, b, "id", "word"),
    }
    install(lab, {"audit_helper": AUDIT_HELPER})
    for name, sql in models.items():
        lab.model(name, sql, "view")
    lab.dbt("run")

    compare(lab, "identical", identical)
    assert lab.rows("changed", "part, id, said") == [
        *(("a_except_b", *row[:2]) for row in a_rows[2:]),
        *(("a_intersect_b", *row[:2]) for row in in_both),
        *(("b_except_a", *row[:2]) for row in b_rows[2:]),
    ]
    assert lab.rows("reordered", "part, dbt_audit_pk_row_num") == [
        ("a_intersect_b", number) for number in (1, 2, 3)
    ]
    assert lab.rows("differing") == [("id", False), ("word", True)]
    assert lab.rows("early") == [("id", False), ("word", False)]
    if lab.engine.name == "doris":
        assert lab.rows("summary") == lab.rows("detail") == [("own",)]
        return
    sixth = Decimal("16.67")
    assert lab.rows("summary") == [
        ("word", "both are null", 1, sixth),
        ("word", "missing from b", 1, sixth),
        ("word", "perfect match", 1, sixth),
        ("word", "value is null in it's only", 1, sixth),
        ("word", "\u200dvalues do not match", 2, Decimal("33.33")),
    ]
    flags = "perfect_match, null_in_a, null_in_b, missing_from_a, missing_from_b"
    assert lab.rows("detail", f"primary_key, {flags}, conflicting_values") == [
        (1, 1, 0, 0, 0, 0, 0),
        (2, 1, 1, 1, 0, 0, 0),
        (3, 0, 0, 0, 0, 0, 1),
        (4, 0, 0, 0, 0, 0, 1),
        (5, 0, 1, 0, 0, 0, 1),
        (6, 0, 0, 0, 0, 1, 0),
    ]
