"""What each connector can do, by the server's version."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from ._shared.families.trino.formats import (
    HIVE_MAX_VARCHAR,
    PRUNES_FROM_ROWS,
    TableFormat,
    methods_by,
)
from ._shared.families.trino.merges import TOO_WIDE
from ._shared.plan.changes import ReplacePartitions, ReplaceWindow
from ._shared.plan.methods import Method, without

_KINDS = frozenset({"table", "view", "materialized_view"})
_VIEWS = frozenset({"view"})
_TEXT = dict.fromkeys(("varchar", "json"), "varchar")
_FINER_THAN_MICROSECONDS = r"time(stamp)?\(([789]|1\d)\)"
#: A rename may move a table's files, which changes their folder and on S3 their time.
_FILES_DIGEST = (
    "select to_hex(checksum(file)) from (select (regexp_extract(\"$path\", '[^/]*$'), "
    '"$file_size", count(*)) as file from {} group by "$path", "$file_size")'
)
_FILES_IN_PLACE = (
    "select to_hex(checksum(file)) from "
    '(select distinct ("$path", "$file_size", "$file_modified_time") as file from {})'
)
#: What a statement has left for data, under the server's default limit of a million characters.
MAX_DATA_CHARACTERS = 900_000


@dataclass(frozen=True)
class Connector(TableFormat):
    #: The first release in which it can CREATE OR REPLACE a table, and the first that is safe.
    replaces_from: tuple[int, int] | None = None
    #: Matches the types that CREATE TABLE ... AS would round without a word.
    rounded_types: str | None = None
    #: DROP TABLE deletes the files even of a table that was given its location.
    owns_locations: bool = False
    #: Whether the `format` property chooses among file formats.
    has_file_formats: bool = False
    #: The values of a partition column that are read back from a folder's name as NULL.
    null_folders: tuple[str, ...] = ()
    #: Whether the table's `$snapshots` says how many rows it has, and how many a statement added.
    has_commit_summaries: bool = False
    counts_by_staging: bool = True
    #: A query for the table's version, and the suffix of the table that it reads as `{}`.
    version: tuple[str, str] | None = None

    #: As `version`, where that could miss another tool's change.
    signature: tuple[str, str] | None = None
    #: The first release in which FOR VERSION AS OF takes the first value of that version.
    time_travels_from: int | None = None
    time_travels: bool = False
    #: The first release in which a MERGE was measured to skip files by the keys of a small batch.
    filters_dynamically_from: int | None = None
    #: The causes for which a sound MERGE may be refused, so that a rewrite must take over.
    merge_refusals: tuple[str, ...] = TOO_WIDE

    def on_server(self, version: int, wants_replace: bool | None) -> "Connector":
        """`wants_replace` is None unless the model has said."""
        can, is_safe = (version >= first for first in self.replaces_from or (0, 10**6))
        replaces = is_safe if wants_replace is None else wants_replace and can
        # The MERGE of 477 can write a row twice (trinodb/trino#26786, #26968). From 478 it can
        # report several matches where there is one (#29604, #30639).
        merges = version >= 393 and version != 477
        # Staging a batch for its range of keys is then worth its time only in a far larger table.
        factor = 10 if version >= (self.filters_dynamically_from or 10**6) else 1
        return replace(
            self,
            prunes_from_rows=self.prunes_from_rows and self.prunes_from_rows * factor,
            methods=self.methods if merges else without(Method.MERGE, self.methods),
            merge_refusals=TOO_WIDE + ("MERGE_TARGET_ROW_MULTIPLE_MATCHES",) * (version >= 478),
            time_travels=version >= (self.time_travels_from or 10**6),
            widens_columns=self.widens_columns and version >= 405,
            replaced_atomically=_VIEWS | {"table"} if replaces else _VIEWS,
        )


UNKNOWN = Connector(
    name="unknown",
    # The file metastore's, which is the tightest.
    max_relation_name=128,
    max_column_name=767,
    max_relation_comment=MAX_DATA_CHARACTERS,
    max_column_comment=MAX_DATA_CHARACTERS,
    max_columns=4096,
    max_seed_row_bytes=MAX_DATA_CHARACTERS,
    commentable=_KINDS,
    commentable_columns=_KINDS,
    # A new materialized view has no rows until it is refreshed.
    created_atomically=frozenset({"table", "view"}),
    replaced_atomically=_VIEWS,
    methods=methods_by(Method.REWRITE),
)
_NEVER = (10**6, 10**6)
CONNECTORS = {
    "iceberg": replace(
        UNKNOWN,
        name="iceberg",
        methods=methods_by(Method.MERGE, Method.REWRITE),
        prunes_from_rows=PRUNES_FROM_ROWS,
        enforces_not_null=True,
        drops_columns=True,
        widens_columns=True,
        partition_property="partitioning",
        substitutes=_TEXT
        | {"char": "varchar", "tinyint": "integer", "smallint": "integer", "time": "time(6)"},
        timestamp=lambda: "timestamp(6)",
        zoned_timestamp="timestamp(6) with time zone",
        replaces_from=(431, 431),
        rounded_types=_FINER_THAN_MICROSECONDS,
        owns_locations=True,
        has_file_formats=True,
        has_commit_summaries=True,
        counts_by_staging=False,
        last_write=("max(if(operation <> 'replace', committed_at))", "$snapshots"),
        # After a rollback, the newest snapshot is not the current one.
        version=("select snapshot_id from {} where name = 'main'", "$refs"),
        time_travels_from=385,
        filters_dynamically_from=476,
    ),
    "delta_lake": replace(
        UNKNOWN,
        name="delta_lake",
        methods=methods_by(Method.MERGE, Method.REWRITE),
        prunes_from_rows=PRUNES_FROM_ROWS,
        enforces_not_null=True,
        drops_columns=True,
        partition_property="partitioned_by",
        substitutes=_TEXT | dict.fromkeys(("char", "time", "uuid"), "varchar"),
        timestamp=lambda: "timestamp(6)",
        zoned_timestamp="timestamp(3) with time zone",
        null_folders=("", "__HIVE_DEFAULT_PARTITION__"),
        # Until 480, replacing a table with another definition could corrupt it.
        replaces_from=(445, 480),
        rounded_types=rf"{_FINER_THAN_MICROSECONDS}|\([456]\) with time zone",
        last_write=("max(if(operation <> 'OPTIMIZE', \"timestamp\"))", "$history"),
        # A table that is made again counts from 0 again.
        version=('select max(version), to_iso8601(max("timestamp")) from {}', "$history"),
        time_travels_from=445,
    ),
    "hive": replace(
        UNKNOWN,
        name="hive",
        partition_property="partitioned_by",
        has_partition_folders=True,
        methods={
            **UNKNOWN.methods,
            ReplacePartitions: (Method.OVERWRITE,),
            ReplaceWindow: (Method.OVERWRITE, Method.REWRITE),
        },
        max_varchar=HIVE_MAX_VARCHAR,
        has_file_formats=True,
        null_folders=("", "__HIVE_DEFAULT_PARTITION__", r"\N"),
        substitutes=_TEXT | dict.fromkeys(("time", "uuid"), "varchar"),
        replaces_from=_NEVER,
        last_write=('max("$file_modified_time")', ""),
        version=(_FILES_DIGEST, ""),
        signature=(_FILES_IN_PLACE, ""),
    ),
    "memory": replace(UNKNOWN, name="memory", replaces_from=_NEVER),
    "unknown": UNKNOWN,
}
_HIVE_TIMESTAMPS = {"milliseconds": 3, "microseconds": 6, "nanoseconds": 9}


def find_connector(
    name: str, table_type: str | None, hive_precision: Callable[[], str]
) -> Connector:
    """One for several formats, such as Lakehouse, tells them apart by the `type` property."""
    by_type = {"delta": "delta_lake"}.get(table_type or "", table_type or "")
    known = CONNECTORS.get(name.replace("-", "_")) or CONNECTORS.get(by_type)
    if known is CONNECTORS["hive"]:
        return replace(
            known, timestamp=lambda: f"timestamp({_HIVE_TIMESTAMPS[hive_precision().lower()]})"
        )
    return known or replace(UNKNOWN, name=name)


def release_number(version: str) -> int:
    """Vendors add to it, as in `435-e.5`. One that has none is taken to be recent."""
    number = re.match(r"\d{3,}", version)
    return int(number[0]) if number else 479
