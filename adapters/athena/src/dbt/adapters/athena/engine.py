"""Athena's part in a build."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from dbt.adapters.contracts.connection import AdapterResponse
from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError

from ._shared.config.incremental import IncrementalConfig
from ._shared.config.node import options_of
from ._shared.dbt.column import Columns, KeelColumn, find_column
from ._shared.dbt.errors import tolerating
from ._shared.dbt.relation import KeelRelation
from ._shared.families.trino.encodings import Encoding
from ._shared.families.trino.engine import TrinoSQLEngine
from ._shared.families.trino.formats import TableFormat
from ._shared.families.trino.partitioning import meaningful_partitions
from ._shared.families.trino.rows import as_storable, cast_cells, converted, storable
from ._shared.locks.lock import Lock
from ._shared.plan.changes import Append, CustomSql, Upsert, Write
from ._shared.plan.methods import Method
from ._shared.plan.planner import Plan
from ._shared.plan.table_state import TableState
from ._shared.run.build import Build
from ._shared.run.receipt import Receipt
from ._shared.run.versions import Version, WriteConflict
from ._shared.sources.bulk import BulkRows
from ._shared.sources.seeds import Seed
from ._shared.sql.keys import Key
from ._shared.sql.rows import Rows
from ._shared.sql.types import Kind
from .catalog import Catalog, is_s3_tables
from .column import AthenaColumn
from .connections import AthenaResponse
from .external_functions import declares_functions
from .formats import DECLARABLE, FORMATS, HIVE, ICEBERG, S3_TABLES
from .glue_lock import GlueLock
from .hive_writes import hand_over
from .iceberg_writes import commit, commit_in_parts
from .merge_rules import MERGE_OPTIONS, PLAIN, with_dbts_aliases
from .old_snapshots import has_old_shape
from .overrides import adopt_create_table_as
from .parquet import is_written_directly
from .relation import TableType, as_instant
from .reuse import read_text, signature_of, write_text
from .spark.models import SparkModel
from .spark.options import SPARK_OPTIONS
from .storage import TableStorage
from .table_options import TableOptions
from .tables import Tables

logger = AdapterLogger("Athena")

_NAME = re.compile(r'\w+|"[^"]+"')
#: Trino's names. engine-versions-reference-0003.md has the first, for a `uuid` in a Hive table.
_UNSTORABLE = ("NOT_SUPPORTED", "COLUMN_TYPE_UNKNOWN")


class AthenaEngine(TrinoSQLEngine[TableOptions]):
    DISTRIBUTION = "dbt-keel-athena"

    def __init__(self, build: Build[TableOptions], catalog: Catalog) -> None:
        super().__init__(build)
        self._catalog, self.tables = catalog, Tables(self, catalog)
        if schema := options_of(build.node).text("temp_schema"):
            # It may serve several schemas, so the name there includes the model's own.
            path = {"schema": schema, "identifier": f"{self.target.schema}__{self.target.name}"}
            build.scratch_owners = dict.fromkeys(("tmp", "bat"), self.target.incorporate(path=path))
        self._is_in_bucket = is_s3_tables(self.target.database)
        if self._is_in_bucket:
            build.scratch_owners["bat"] = catalog.in_plain_glue(self.target)

    @property
    def traits(self) -> TableFormat:
        return S3_TABLES if self._is_in_bucket else FORMATS[self.tables.options.table_type]

    @property
    def encoding(self) -> Encoding:
        return self.tables.options.encoding

    @property
    def _storage(self) -> TableStorage:
        return self.tables.storage

    @property
    def _is_hive(self) -> bool:
        return self.traits is HIVE

    # Begin.

    def locks(self) -> Sequence[Lock]:
        """A model in any other catalog is about to be refused."""
        if not self._catalog.is_in_glue(self.target):
            return []
        self._catalog.prepare_plain_glue(self.target)
        return [GlueLock(self.target, self._catalog)]

    def has_appeared(self) -> bool:
        is_unknown = not self.build.existing and self._catalog.is_in_glue(self.target)
        return is_unknown and self._catalog.entry(self.target) is not None

    def adopt_overrides(self) -> None:
        theirs = self.macros.override_of("create_table_as")
        if theirs and self.target.is_table and self.build.node["config"]["materialized"] != "ddl":
            adopt_create_table_as(self.build, self._catalog, theirs)

    def check_config(self) -> None:
        build = self.build
        if self.target.is_materialized_view:
            self.materialized_views()
        if self.target.is_view and self._is_in_bucket:
            raise DbtRuntimeError(
                f"S3 Tables holds no views, and {self.target} would be one. Give it another "
                "`database`, or make it a table. A clone takes `clone_as: table`."
            )
        if not self.target.is_table:
            return
        if self._is_in_bucket:
            self.mention_idle("S3 Tables keeps its own files", "external_location")
        self._storage.claim_fixed_location(build.leftovers)
        if (live := self.tables.continued) and live.is_projected and not build.is_preview:
            # The model may read its own table, which shows only what is in the standard folders.
            self._storage.settle()
        if build.node["resource_type"] == "snapshot" and has_old_shape(self.state.columns):
            raise DbtRuntimeError(
                f"{self.target} has the columns of a snapshot from before dbt-athena 1.5, and was "
                "left as it is. To back it up and convert it, run: dbt run-operation "
                f"migrate_snapshot --args '{{snapshot: {build.node['name']}}}'"
            )
        if self.options.temp_schema and not build.is_preview:
            self.macros.context["adapter"].create_schema(build.scratch_owners["tmp"])
        self.mention_idle("tables are dropped through Glue and S3", "native_drop")
        self.mention_idle("seeds are uploaded as Parquet", "seed_by_insert")
        if not self._is_hive:
            self.mention_idle(
                "Iceberg takes 'bucket(column, count)' in `partitioned_by`", "bucketed_by"
            )
            self.mention_idle("it is for Hive tables", "ha")

    def remote_python(self) -> Callable[[], str] | None:
        method = options_of(self.build.node).choice("submission_method", ("local", "athena_helper"))
        if method == "local" or not (method or self._catalog.profile.spark_work_group):
            self.mention_idle("it is for Athena's Spark", *SPARK_OPTIONS)
            return None
        local_options = "packages", "python_env", "python_executable"
        self.mention_idle("the model runs on Athena's Spark", *local_options)
        return SparkModel(self.tables).run

    def send_sql_header(self) -> None:
        name = self.build.node["name"]
        if self.spec.sql_header:
            logger.warning(f"The `sql_header` of {name} was skipped: Athena has no sessions.")

    # Inspect and plan.

    def forget_state(self) -> None:
        super().forget_state()
        vars(self.tables).pop("options", None)

    def inspect(self, live: KeelRelation | None) -> TableState:
        columns, options = self.columns_of(live) if live else [], self.tables.options
        node, is_partitioned = self.build.node, bool(options.partitioned_by)
        # A file written for a like table must read the same in the live one.
        entry = self.tables.continued
        file_format = entry.file_format if entry else options.file_format
        takes_files = file_format in ("parquet", "orc") and not options.bucketed_by
        is_batched = is_partitioned and options.force_batch and node["resource_type"] != "snapshot"
        # A rewrite of the table knows nothing of a merge's conditions and rules.
        merges = node["config"].get("incremental_strategy") in ("merge", "microbatch")
        has_rules = options.merge and merges and node["config"].get("unique_key")
        ruled_out = {
            Method.ADD_FILES: not takes_files,
            Method.IN_PARTS: not is_partitioned,
            Method.INSERT: is_batched,
            Method.MERGE: is_batched,
            Method.REWRITE: has_rules and not self._is_hive,
        }
        overwrites = self._is_hive and is_partitioned and self.options.partitioned_by
        return TableState(
            columns,
            tuple(meaningful_partitions(options.partitioned_by)),
            ruled_out=frozenset(method for method, is_out in ruled_out.items() if is_out),
            default_strategy="insert_overwrite" if overwrites else None,
        )

    def version(self, table: KeelRelation) -> Version:
        return self._storage.version(table)

    def signature(self, table: KeelRelation) -> Version | None:
        return signature_of(self._catalog, table)

    def view_sql(self, view: KeelRelation) -> str | None:
        entry = self._catalog.entry(view) if self._catalog.is_in_glue(view) else None
        return entry.view.get("originalSql") if entry else None

    def snapshot_id(self, table: KeelRelation) -> int | None:
        entry = self._storage.entry(table)
        metadata = (
            self._catalog.iceberg_metadata(entry) if entry.type is TableType.ICEBERG else None
        )
        return metadata.snapshot_id if metadata else None

    def estimate_stored_rows(self) -> int | None:
        entry = self.tables.continued
        metadata = entry and self._catalog.iceberg_metadata(entry)
        return metadata.stored_rows if metadata else None

    @property
    def merges_by_rules(self) -> bool:
        return self.options.merge is not None

    @property
    def must_stage_batch(self) -> bool:
        """A MERGE has no outermost query that could declare a function."""
        return super().must_stage_batch or declares_functions(self.build.query)

    def with_typed_window(self, config: IncrementalConfig, query: str) -> IncrementalConfig:
        """dbt-athena never reads the model's own `event_time`, so that may be text, or absent."""
        if not ((window := config.window) and _NAME.fullmatch(window.column)):
            return config
        column = find_column(self.state.columns, window.column)
        column = column or find_column(self.describe(query).columns, window.column)
        if column and column.is_string():
            return replace(config, window=replace(window, as_time=as_instant(window.column)))
        if column or self.state.default_strategy != "insert_overwrite":
            return config
        self.macros.warn(
            f"{self.target} has no column `{window.column}`, its `event_time`, so each batch "
            "overwrites whole partitions. One that is wider than a batch loses the other rows."
        )
        return replace(config, strategy="insert_overwrite", window=None)

    def check_plan(self, plan: Plan) -> None:
        if plan.strategy == "insert_overwrite" and isinstance(plan.change, Append):
            self.macros.warn(
                f"{self.target} has no partitions to overwrite, so each batch is appended. Set "
                "`partitioned_by`, or use truncate+insert to replace all rows."
            )
        if plan.strategy == "merge" and self.options.merge and self._is_hive:
            raise DbtRuntimeError(
                "The conditions and rules of a merge need table_type='iceberg', and "
                f"{self.target} is a Hive table."
            )
        if not isinstance(plan.change, Upsert | CustomSql):
            self.mention_idle("it is for a merge with a `unique_key`", *MERGE_OPTIONS)

    # Stage.

    def as_stored(self, rows: Rows) -> Rows:
        if self.build.continued and not self._is_hive:
            rows = converted(rows, [self._as_continued(column) for column in rows.columns])
        return super().as_stored(rows)

    def _as_continued(self, column: KeelColumn) -> KeelColumn:
        """ALTER TABLE cannot add a `uuid`, a `time` or a zone, so those stay text or in UTC."""
        plain = DECLARABLE.storable(column.sql_type)
        # Our bookkeeping is never stored.
        if plain == self.traits.storable(column.sql_type) or column.name.startswith("keel_"):
            return column
        stored = find_column(self.state.columns, column.quoted)
        is_special = stored and DECLARABLE.storable(stored.sql_type) != stored.sql_type
        return column if is_special else column.with_type(plain.sql)

    def store_scratch(self, relation: KeelRelation, sql: str) -> int | None:
        receipt = self.tables.try_create(relation, self.tables.options.for_scratch(), sql, ())
        return receipt.rows if receipt else None

    # Build a relation.

    def create_table(
        self, relation: KeelRelation, sql: str, distinct_keys: Sequence[Key]
    ) -> Receipt:
        """A Hive table is first tried as the model has it, which takes one query.

        Athena refuses the types and the order of columns that it cannot store, and only then is
        the query described and converted.
        """
        options = self.tables.options
        is_plain = not (self.spec.contract or options.force_batch or self.encoding.may_alter_values)
        if is_plain and self._is_hive and self.build.node["config"].get("materialized") == "table":
            tolerated = (
                *_UNSTORABLE,
                "HIVE_COLUMN_ORDER_MISMATCH",
                "HIVE_TOO_MANY_OPEN_PARTITIONS",
            )
            if receipt := self.tables.try_create(relation, options, sql, tolerated):
                return receipt
        return self.tables.create(relation, self.checked_rows(sql, distinct_keys))

    def create_view(self, relation: KeelRelation, sql: str) -> Receipt:
        receipt = self._create_view(relation, sql)
        if self.build.existing:
            self._prune_versions(relation, default=4)
        return receipt

    def _create_view(self, relation: KeelRelation, sql: str) -> Receipt:
        """A view takes no bare NULL and no time zone.

        It takes microseconds only straight from an Iceberg column, so they are given up last.
        """
        with tolerating(_UNSTORABLE):
            return super().create_view(relation, sql)
        rows = self.describe(sql)
        columns = [
            c
            if c.sql_type.kind is Kind.TIMESTAMP and not c.sql_type.zoned
            else as_storable(c, HIVE)
            for c in rows.columns
        ]
        with tolerating(_UNSTORABLE):
            return super().create_view(relation, converted(rows, columns).sql)
        return super().create_view(relation, storable(rows, HIVE).sql)

    def replace_with_seed(self, seed: Seed) -> Receipt:
        storage = self._storage

        def create(table: KeelRelation) -> Receipt:
            if self.options.is_plain_parquet and is_written_directly(seed):
                storage.upload(table, seed, as_text=False, is_only_copy=not self.build.existing)
                return Receipt()
            return self.tables.create(table, self.stage_bulk(seed))

        return self.replace(create, one_statement=False)

    def stage_bulk(self, rows: BulkRows) -> Rows:
        text = self.build.new_scratch("bat" if self._is_in_bucket else "tmp")
        self._storage.upload(text, rows, as_text=True)
        return cast_cells(rows, "cell_%d", str(text), AthenaColumn)

    def materialized_views(self) -> NoReturn:
        raise DbtRuntimeError(
            "Athena cannot create materialized views. Use a table or an incremental model."
        )

    # Publish.

    @property
    def _live_type(self) -> TableType | None:
        entry = self._catalog.known_entry(self.target)
        return entry.type if entry else None

    @property
    def swap_leaves_gap(self) -> bool:
        repoints = self._live_type is TableType.TABLE and self.target.is_table and self._is_hive
        return super().swap_leaves_gap and not repoints

    @property
    def can_keep_replaced(self) -> bool:
        """A Hive table's entry is given the new files, and so is never set aside."""
        return self._live_type is TableType.ICEBERG and not self._storage.places.fixed

    def swap_if_unchanged(self, staged: KeelRelation, read: Version) -> None:
        self.swap(staged, read)

    def swap(self, staged: KeelRelation, read: Version | None = None) -> None:
        """A table with a fixed location is published from beside it, and only then moved there."""
        is_hive = self._is_hive
        if self.build.existing and not is_hive:
            # Nobody should find the new rows without their tags.
            self._catalog.govern(staged, self.options.governance, filters=False)
        self._swap(staged, read)
        if not (staged.is_table and self._storage.is_beside_fixed_location()):
            return
        if is_hive:
            self._storage.settle()
        else:
            # Iceberg's files name each other by their full paths, so they cannot be copied.
            copy, published = self.build.new_scratch("new"), self.version(self.target)
            rows = Rows.stored_in(self.target, self.columns_of(self.target))
            self.tables.create(copy, rows, self._storage.emptied_fixed_location)
            # The rows are published, so after a conflict they stay where they are.
            with suppress(WriteConflict):
                self._swap(copy, published)

    def _swap(self, staged: KeelRelation, read: Version | None) -> None:
        """One Hive table takes another's entry in Glue. Anything else takes two moves."""
        files = read if isinstance(read, frozenset) else None
        if self.build.existing and self._storage.repoint(staged, files):
            self.build.forget(staged)
        elif self.build.existing or self._is_hive:
            self.swap_by_renames(staged, read)
        else:
            # Lake Formation may refuse a RENAME, which a first build can do without.
            self._storage.register(staged)
            self.build.forget(staged)
            self.warehouse.added(self.target)

    def alter_in_place(self, add: Columns, redefine: Columns, drop: Columns) -> bool:
        """A Hive table can only gain columns. Iceberg's DDL alters nested types field by field."""
        if self._is_hive:
            self._storage.add_columns(add)
            return True
        if any(column.sql_type.parts for column in redefine):
            return False
        for column in redefine:
            self.macros.call(
                "athena__alter_column_type", self.target, column.name, column.data_type
            )
        self.macros.call("athena__alter_relation_add_remove_columns", self.target, add, drop)
        return True

    def sql_for(self, write: Write) -> str:
        if isinstance(write.change, Upsert):
            return (self.options.merge or PLAIN).merge_sql(write, self.expressions)
        return super().sql_for(write)

    def write(self, method: Method, write: Write, fallbacks: Sequence[Method]) -> Receipt | None:
        if method in (Method.ADD_FILES, Method.REPOINT):
            return hand_over(self.tables, write)
        means = commit_in_parts if method is Method.IN_PARTS else commit
        receipt = means(self.tables, write, fallbacks)
        if receipt and not self._is_hive:
            self._prune_versions(self.target, default=1)
        return receipt

    def _prune_versions(self, relation: KeelRelation, default: int) -> None:
        if not (address := self._catalog.address(relation)).table_bucket:
            self._catalog.glue.prune_versions(address, self.options.versions_to_keep, default)

    def rows_after(self, write: Write, columns: Columns) -> Rows:
        if not isinstance(write.change, Upsert):
            return super().rows_after(write, columns)
        clauses = (self.options.merge or PLAIN).clauses(write, self.expressions)
        return Rows(self.after(write, columns).merged(*clauses), columns)

    def rewrite(self, write: Write) -> Receipt:
        if isinstance(change := write.change, Upsert):
            change = replace(change, predicates=with_dbts_aliases(change.predicates))
        return super().rewrite(replace(write, change=change))

    def replace_rows(self, rows: Rows) -> Receipt:
        return self.replace_with_copy(lambda table: self.tables.create(table, rows))

    # Finish and recover.

    def govern(self, relation: KeelRelation) -> None:
        self._catalog.govern(relation, self.options.governance)

    def read_text(self) -> str:
        return read_text(self._catalog, self._catalog.in_plain_glue(self.target))

    def write_text(self, text: str) -> None:
        write_text(self._catalog, self._catalog.in_plain_glue(self.target), text)

    def complete_response(self, response: AdapterResponse) -> AdapterResponse:
        scanned = self.warehouse.connections.get_thread_connection().handle.bytes_scanned
        return AthenaResponse(**{**vars(response), "data_scanned_in_bytes": scanned})

    def maintenance_sql(self, table: KeelRelation, task: str) -> str | None:
        """As in optimize-statement.md and vacuum-statement.md. Statistics are Glue's work."""
        is_home = str(table.database).lower() == self._catalog.profile.database.lower()
        name = table.include(database=not is_home)
        statements = {
            "compaction": f"optimize {name} rewrite data using bin_pack",
            "snapshot expiry": f"vacuum {name}",
        }
        return statements.get(task) if self._catalog.format_of(table) is ICEBERG else None

    def move(self, relation: KeelRelation, destination: KeelRelation) -> None:
        self._storage.move(relation, destination)

    def resume(self, leftover: KeelRelation) -> None:
        if not self._storage.recover(leftover):
            self.build.refresh_cache()

    def discard(self, scratch: KeelRelation) -> None:
        self._storage.discard(scratch)
        self.build.forget(scratch)
