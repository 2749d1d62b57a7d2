"""Everything in the shared suite that is expected to fail on Doris, and its windows."""

from itertools import permutations

from ..base import Gap, GapKind, Window, differs, does_not_apply, lacks

_ELEMENT_TYPES = does_not_apply(
    "it expects an array of literals to have the element type of a declared empty one"
)
GAPS = {
    "metadata_freshness": Gap(
        GapKind.NOT_BUILT, "a table's update time is not read", AttributeError
    ),
    "sql_functions": lacks("SQL can only give an expression an alias, with no return type"),
    "TestDescriptions::test_are_stored_unchanged_and_reach_the_catalog": lacks(
        "from 4.0, ALTER TABLE cannot store a comment that has both kinds of quote"
    ),
    "TestArrayAppend::test_expected_actual": _ELEMENT_TYPES,
    "TestArrayConcat::test_expected_actual": _ELEMENT_TYPES,
    "TestDateDiff": differs("dbt's own SQL counts whole units here, and that answer stands"),
    "TestCastBoolToText": differs("a boolean prints as 1 or 0, and that answer stands"),
    "TestCurrentTimestampAware::test_current_timestamp_type": does_not_apply(
        "current_timestamp has no zone"
    ),
}

_KINDS = ("table", "view", "materialized view")
WINDOWS = {f"{old} to {new}": Window.MISSING for old, new in permutations(_KINDS, 2)}
