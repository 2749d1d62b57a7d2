"""Everything in the shared suite that is expected to fail on Trino, by connector."""

from itertools import permutations

from ..base import Window, catalog_lacks, does_not_apply, lacks

_EVERYWHERE = {
    "grants": catalog_lacks(
        "only a catalog with SQL-standard security manages privileges", (AssertionError, KeyError)
    ),
    "TestCurrentTimestampNaive::test_current_timestamp_type": does_not_apply(
        "current_timestamp has a zone"
    ),
    "TestEscapeSingleQuotesBackslash": does_not_apply("a backslash escapes nothing"),
    "altering_materialized_views": lacks(
        "most of a definition cannot be altered, so any change rebuilds"
    ),
    "TestPersistDocsQuotedDescriptionNotAppliedOnMismatch": lacks("quoted names fold too"),
    "elementary": does_not_apply("the package has macros of its own for the engine"),
    "named_partitions": does_not_apply("partitions have no names"),
}
_NO_FUNCTIONS = {"sql_functions": catalog_lacks("this connector stores none; a Hive catalog does")}
_ON_METASTORE = {"hyphens_in_names": catalog_lacks("a Hive metastore refuses such a name")}
WIDE_PARTITIONS = "test_strategies[insert_overwrite-300-False]"
GAPS = {
    "iceberg": _EVERYWHERE | _NO_FUNCTIONS | _ON_METASTORE,
    "delta_lake": _EVERYWHERE
    | _NO_FUNCTIONS
    | {
        "test_another_writer_at_any_step_loses_nothing[rewrite]": catalog_lacks(
            "the local metastore cannot rename, so a commit just before the drop goes unseen"
        )
    },
    "hive": _EVERYWHERE
    | _ON_METASTORE
    | {
        "microseconds": catalog_lacks(
            "timestamps have milliseconds unless the catalog is set otherwise"
        ),
        WIDE_PARTITIONS: catalog_lacks(
            "a Hive metastore lists a partition's columns with statistics in 4,000 characters"
        ),
        "commas_in_names": lacks("a column's name cannot have a comma"),
        "instants": lacks("a column cannot keep a time zone"),
    },
}

_KINDS = [f"{old} to {new}" for old, new in permutations(("table", "view", "materialized view"), 2)]
_SWAPPED = [*_KINDS, "table", "seed", "schema change"]
_REWRITTEN = [
    "delete+insert",
    "merge",
    "truncate+insert",
    "time_interval",
    "microbatch",
    "snapshot",
]
WINDOWS = {
    "iceberg": dict.fromkeys([*_KINDS, "materialized view"], Window.MISSING),
    "delta_lake": dict.fromkeys(_SWAPPED, Window.MISSING),
    "hive": dict.fromkeys(_SWAPPED + _REWRITTEN, Window.MISSING),
}
