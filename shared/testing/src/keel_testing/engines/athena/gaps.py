"""Everything in the shared suite that is expected to fail on Athena, by table type."""

from dbt_common.exceptions import DbtDatabaseError

from ..base import Gap, GapKind, Window, differs, does_not_apply, lacks

#: By dbt, or by the service where a test sends the statement itself.
_REFUSED = (AssertionError, DbtDatabaseError)
_UNCOUNTED = Gap(
    GapKind.NOT_BUILT, "the table is written again, and the batch is not counted apart", KeyError
)
_EVERYWHERE = {
    "grants": lacks("there is no GRANT; Lake Formation has configs of its own", _REFUSED),
    "materialized_views": lacks("Athena cannot create them", _REFUSED),
    "session_settings": lacks("there are no sessions", KeyError),
    "elementary": does_not_apply("the package has macros of its own for the engine"),
    "named_partitions": does_not_apply("partitions have no names", KeyError),
    "altering_materialized_views": lacks("Athena cannot create them"),
    "sql_functions": lacks("functions run in Lambda, and none is stored"),
    "TestCurrentTimestampAware::test_current_timestamp_type": differs(
        "as in dbt-athena, dbt's current_timestamp has no zone, which Hive tables and views refuse"
    ),
    "declared_sizes": differs(
        "as in dbt-athena, a contract sets no column's size, so the value is stored whole"
    ),
    "TestColumnTypes": differs(
        "as in dbt-athena, a column goes by Glue's spelling, and `int` is not one of dbt's integers"
    ),
    "test_a_snapshot_checks_every_column[1000]": lacks(
        "Trino 434, which runs the stand-in's SQL, cannot compile a join of so many columns"
    ),
    "TestEscapeSingleQuotesBackslash": does_not_apply("a backslash escapes nothing"),
    "TestPersistDocsQuotedDescriptionNotAppliedOnMismatch": lacks("quoted names fold too"),
}
GAPS = {
    "iceberg": _EVERYWHERE
    | {"keyed_windows": differs("as in dbt-athena, a microbatch with a key is a merge")},
    "hive": _EVERYWHERE
    | {
        "microseconds": lacks("Hive's timestamps have milliseconds"),
        "commas_in_names": lacks("a column's name cannot have a comma"),
        "replacing_counts_the_batch": _UNCOUNTED,
        "merge_counts_the_batch": _UNCOUNTED,
        "TestInsertOverwrite::test_never_wipes_an_unpartitioned_table": differs(
            "it appends with a warning, as dbt-athena's users expect"
        ),
    },
}

_KINDS = ["view to table", "table to view"]
WINDOWS = {
    "iceberg": dict.fromkeys([*_KINDS, "table", "seed"], Window.MISSING),
    "hive": dict.fromkeys(_KINDS, Window.MISSING)
    | dict.fromkeys(["ddl", "first increment"], Window.PENDING)
    | {"insert_overwrite": Window.PARTLY_NEW | Window.PENDING},
}
