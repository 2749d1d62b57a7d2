"""Trino's part in a build."""

import json
import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain, islice
from typing import ClassVar

from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError

from ._shared.dbt.column import Columns
from ._shared.dbt.errors import ServerError, tolerating
from ._shared.dbt.relation import KeelRelation
from ._shared.families.trino.column import TrinoColumn
from ._shared.families.trino.dialect import TRINO
from ._shared.families.trino.encodings import Encoding
from ._shared.families.trino.engine import TrinoSQLEngine
from ._shared.families.trino.partitioning import (
    in_partition,
    meaningful_partitions,
    partition_keys,
    printed_keys,
)
from ._shared.families.trino.rows import cast_cells, storable
from ._shared.lazy import lazy
from ._shared.locks.lock import Lock
from ._shared.locks.writers import by_any_tool
from ._shared.plan.changes import Replace, ReplaceWindow, Write
from ._shared.plan.methods import Method
from ._shared.plan.table_state import TableState
from ._shared.run.build import Build
from ._shared.run.receipt import Receipt
from ._shared.run.versions import Version, WriteConflict, retrying_conflicts
from ._shared.sources.bulk import BulkRows
from ._shared.sources.seeds import Seed
from ._shared.sql.keys import Key
from ._shared.sql.rows import Rows
from ._shared.sql.statements import insert_sql
from .connectors import UNKNOWN, Connector
from .definition import Definition, Properties, read_definition
from .json_batches import json_batches
from .maintenance import maintenance_sql
from .materialized_views import TrinoViews
from .metadata import column_comment_sql
from .query_log_lock import NO_LIST, QueryLogLock
from .server import Server
from .table_options import TableOptions
from .tables import Tables

logger = AdapterLogger("Trino")

_INSERT_BEHAVIOR = "insert_existing_partitions_behavior"
_FIRST_RELEASE_WITH_FUNCTIONS = 431


class TrinoEngine(TrinoSQLEngine[TableOptions]):
    DISTRIBUTION = "dbt-keel-trino"
    SEEDS_IN_ONE_STATEMENT = True
    OPTIONS_NEEDED: ClassVar = dict.fromkeys(("bucket_count", "sorted_by"), "bucketed_by")

    def __init__(self, build: Build[TableOptions], server: Server) -> None:
        super().__init__(build)
        self._server, self._catalog = server, str(build.target.database)
        self.tables = Tables(self, server)

    @property
    def traits(self) -> Connector:
        return self.tables.connector

    def locks(self) -> Sequence[Lock]:
        solitude = self._server.solitude_in(f"{self._catalog}.{self.target.schema}")
        return [QueryLogLock(self.target, self.warehouse.connections.aside, solitude)]

    def check_config(self) -> None:
        """Only NO_SECURITY is certain: a catalog whose security is the system's may take grants."""
        try:
            if self.spec.grants:
                self.warehouse.execute(f"show roles in {TRINO.quote(self._catalog)}")
        except ServerError as error:
            if error.cause == "NO_SECURITY":
                raise DbtRuntimeError(
                    f"`grants` is set, but the catalog {self._catalog} ({self.traits.name}) does "
                    "not manage privileges. Grant them in the server's access control instead. "
                    "Nothing was built."
                ) from None

    # Inspect and plan.

    @lazy
    def _definition(self) -> Definition:
        return read_definition(self.warehouse, self.target)

    def forget_state(self) -> None:
        super().forget_state()
        vars(self).pop("_definition", None)

    def _properties(self, is_needed: bool) -> Properties:
        """Those of the table that the node writes into, if they are worth a statement."""
        is_read = is_needed and self.build.continued
        return self._definition.properties if is_read else self.options.properties

    def inspect(self, live: KeelRelation | None) -> TableState:
        traits, config = self.traits, self.build.node["config"]
        partitioning, default = None, None
        if self.build.replaces_partitions or traits.has_partition_folders:
            fields = self._properties(True).strings(traits.partition_property)
            partitioning = tuple(meaningful_partitions(fields))
        # Projects from dbt-trino replace partitions by an append in a session that overwrites.
        is_open = config.get("unique_key") and not config.get("incremental_strategy")
        if is_open and traits.has_partition_folders and config["materialized"] == "incremental":
            behavior = self._server.session_property(self._catalog, _INSERT_BEHAVIOR)
            default = "append" if str(behavior).upper() == "OVERWRITE" else None
        columns = self.columns_of(live) if live else []
        return TableState(columns, partitioning, default_strategy=default)

    def version(self, table: KeelRelation) -> Version | None:
        if not self.traits.version:
            return None
        sql, suffix = self.traits.version
        source = table.suffixed(suffix).quote(identifier=True).render()
        # Iceberg has `$refs` only in newer releases.
        rows = self.warehouse.try_query(sql.format(source), ["TABLE_NOT_FOUND"])
        return None if rows is None else tuple(map(tuple, rows))

    def signature(self, table: KeelRelation) -> Version | None:
        """The table may be in any catalog. The join gives its columns with no second statement."""
        connector = self._server.connector(str(table.database))
        if not (query := connector.signature or connector.version):
            return None
        source = table.suffixed(query[1]).quote(identifier=True).render()
        _, cursor = self.warehouse.connections.add_select_query(
            f"select * from ({query[0].format(source)}) "
            f"left join (select * from {table} limit 0) on true"
        )
        return repr((cursor.fetchall(), cursor.description))

    def snapshot_id(self, table: KeelRelation) -> int | None:
        rows = self.version(table) if self.traits.time_travels else None
        return int(rows[0][0]) if isinstance(rows, tuple) and rows else None

    def estimate_rows(self, sql: str) -> int | None:
        [(plan,)] = self.warehouse.query(f"explain (type io, format json)\n{sql}")
        rows = float(json.loads(plan)["estimate"]["outputRowCount"])
        return round(rows) if math.isfinite(rows) else None

    def estimate_stored_rows(self) -> int | None:
        """The optimiser would read all of Iceberg's manifests, where a summary has the total.

        A catalog may refuse any query that has no filter on a partition.
        """
        with tolerating(["QUERY_REJECTED", "PERMISSION_DENIED"]):
            if not self.traits.has_commit_summaries:
                return self.estimate_rows(f"select 1 from {self.target}")
            total = "max_by(element_at(summary, 'total-records'), committed_at)"
            return int(self.warehouse.query(f"select {total} from {self._snapshots}")[0][0] or 0)
        return None

    @property
    def _snapshots(self) -> str:
        return self.target.suffixed("$snapshots").quote(identifier=True).render()

    @lazy
    def encoding(self) -> Encoding:
        connector = self.traits
        properties = self._properties(bool(connector.null_folders))
        file_format = "".join(properties.strings("format"))
        if connector.has_file_formats and not file_format:
            file_format = self._server.default_file_format(self._catalog)
        folders = properties.strings(connector.partition_property) if connector.null_folders else []
        escapes = properties.only("textfile_field_separator_escape", "csv_escape")
        return Encoding(
            file_format=file_format.lower(),
            folder_columns=[name.lower() for name in folders],
            null_folders=connector.null_folders,
            separator="".join(properties.strings("textfile_field_separator")) or Encoding.separator,
            null_text=next(iter(properties.strings("null_format")), Encoding.null_text),
            has_escape=bool(escapes.values),
        )

    @property
    def keeps_existing_table(self) -> bool:
        return self.options.on_table_exists == "skip"

    @property
    def must_stage_batch(self) -> bool:
        return self.options.stages_batches or super().must_stage_batch

    # Build a relation.

    def store_scratch(self, relation: KeelRelation, sql: str) -> int | None:
        return self.tables.create_scratch(relation, sql)

    def is_one_statement(self, distinct_keys: Sequence[Key]) -> bool:
        """NOT NULL takes CREATE and INSERT. In one statement it is checked, but not declared."""
        contract, options = self.spec.contract, self.options
        is_strict = contract and any(column.required for column in contract.columns)
        must_stay = options.properties.location or options.on_table_exists == "replace"
        return bool(must_stay or not (is_strict and self.traits.enforces_not_null))

    def replacement(self, one_statement: bool) -> Method:
        """A project's own `create_table_as` may not replace a table, and may take two steps."""
        is_theirs = self.target.is_table and self.macros.override_of("create_table_as")
        may_stay = not is_theirs or self.options.wants_replace or self.options.properties.location
        return super().replacement(one_statement and bool(may_stay))

    @property
    def can_keep_replaced(self) -> bool:
        return super().can_keep_replaced and not self.options.properties.location

    def create_table(
        self, relation: KeelRelation, sql: str, distinct_keys: Sequence[Key]
    ) -> Receipt:
        if not (self.spec.contract or distinct_keys):
            if not self.can_describe(sql):
                return self.build.run_main(self.tables.model_sql(relation, sql))
            may_try = self.tables.replaces(relation) and not self.encoding.may_alter_values
            if may_try and (receipt := self.tables.try_replace(sql)):
                return receipt
        return self.tables.create(relation, self.checked_rows(sql, distinct_keys))

    def create_view(self, relation: KeelRelation, sql: str) -> Receipt:
        """A bare NULL needs a type."""
        with tolerating(["COLUMN_TYPE_UNKNOWN"]):
            return super().create_view(relation, sql)
        return super().create_view(relation, storable(self.describe(sql), UNKNOWN).sql)

    def replace_with_seed(self, seed: Seed) -> Receipt:
        """A seed that fits one statement is built by it. A larger one is collected first."""
        rows = self._unpacked(seed, may_inline=True)
        return self.replace(lambda table: self.tables.create(table, rows), one_statement=True)

    def stage_bulk(self, rows: BulkRows) -> Rows:
        return self._unpacked(rows, may_inline=False)

    def _unpacked(self, rows: BulkRows, may_inline: bool) -> Rows:
        queries = (f"select cast({batch} as varchar) as batch" for batch in json_batches(rows))
        batches, second = next(queries), list(islice(queries, 1))
        if second or not may_inline:
            table = self.build.new_scratch("tmp")
            with self._inserts_that("APPEND"):
                self.store_scratch(table, batches)
                for query in chain(second, queries):
                    self.warehouse.execute(f"insert into {table} {query}")
            batches = f"select * from {table}"
        cells = "unnest(cast(json_parse(batch) as array(array(varchar)))) seed (cells)"
        return cast_cells(rows, "cells[%d]", f"({batches})\ncross join {cells}", TrinoColumn)

    def prepare_function(self, function: KeelRelation, definition: str) -> None:
        if (release := self._server.release) < _FIRST_RELEASE_WITH_FUNCTIONS:
            raise DbtRuntimeError(
                f"Stored functions need Trino {_FIRST_RELEASE_WITH_FUNCTIONS} or later, and this "
                f"server is {release}."
            )

    def materialized_views(self) -> TrinoViews:
        return TrinoViews(self, self.tables)

    # Publish.

    def is_being_written(self) -> bool:
        running = self.warehouse.try_query(
            "select 1 from system.runtime.queries where state not in ('FINISHED', 'FAILED') "
            f"and regexp_like(query, {TRINO.string(by_any_tool(self.target))})",
            NO_LIST,
        )
        return bool(running)

    def set_aside(self, live: KeelRelation, old: KeelRelation, read: Version | None) -> None:
        if self._rename(live, old):
            return self.require_as_read(live, old, read)
        self.warehouse.execute(self.tables.copy_sql(live, old))
        if read is not None and self.has_changed(live, read):
            self.discard(old)  # It may lack the new rows.
            raise WriteConflict(live)
        self.warehouse.execute(self.macros.sql("get_drop_sql", live))
        return self.build.forget(live)

    def give_live_name(self, staged: KeelRelation) -> None:
        if not (staged.is_table and self.options.properties.location):
            return super().give_live_name(staged)
        # A rename would leave the files where they were staged.
        self.warehouse.execute(f"{self.tables.create_sql(self.target)} as select * from {staged}")
        return self.discard(staged)

    def move(self, relation: KeelRelation, destination: KeelRelation) -> None:
        if not self._rename(relation, destination):
            self.warehouse.execute(self.tables.copy_sql(relation, destination))
            self.warehouse.execute(self.macros.sql("get_drop_sql", relation))

    def _rename(self, relation: KeelRelation, destination: KeelRelation) -> bool:
        """Whether a rename works depends on the metastore. A refused one changes nothing."""
        with tolerating(["NOT_SUPPORTED", "HIVE_METASTORE_ERROR"]):
            super().move(relation, destination)
            return True
        return False

    def alter_in_place(self, add: Columns, redefine: Columns, drop: Columns) -> bool:
        clauses = [
            *(f"alter column {c.quoted} set data type {c.data_type}" for c in redefine),
            *(f"add column {column.quoted} {column.data_type}" for column in add),
            *(f"drop column {column.quoted}" for column in drop),
        ]
        # A Hive metastore refuses a change that gives a position another type.
        refusals = ["NOT_SUPPORTED", "HIVE_METASTORE_ERROR", "ICEBERG_COMMIT_ERROR"]
        return all(
            self.warehouse.attempt(f"alter table {self.target} {clause}", refusals)
            for clause in clauses
        )

    def write(self, method: Method, write: Write, fallbacks: Sequence[Method]) -> Receipt | None:
        if method is Method.OVERWRITE:
            return self._overwrite(write)
        refusals = self.traits.merge_refusals if fallbacks else ()
        receipt = self.build.try_main(self.sql_for(write), refusals)
        if receipt and isinstance(write.change, Replace) and write.batch.count is None:
            # The MERGE has counted the rows that it deleted too.
            return receipt.counting(
                self._added_by(receipt) if self.traits.has_commit_summaries else None
            )
        return receipt

    def _added_by(self, receipt: Receipt) -> int | None:
        """From Iceberg's summary of the commit. The rows are published, so this may not fail."""
        query_id = TRINO.string(str(receipt.response.query_id))
        try:
            commits = self.warehouse.query(
                f"select element_at(summary, 'added-records') from {self._snapshots} "
                f"where element_at(summary, 'trino_query_id') = {query_id}"
            )
        except ServerError as error:
            logger.debug(f"Could not count the rows that were added: {error}")
            return None
        return sum(int(added or 0) for (added,) in commits)

    def _overwrite(self, write: Write) -> Receipt:
        """For a window of whole partitions, the batch's are replaced and then the rest dropped."""
        batch, emptied = write.batch, []
        keys = partition_keys(self.state.partitioning or (), write.columns)
        if isinstance(write.change, ReplaceWindow):
            batch, partitions = self.staged(batch), f"select {printed_keys(keys)} from"
            emptied = self.warehouse.query(
                f"{partitions} {self.target} where {write.change.window} "
                f"except {partitions} {batch}"
            )
        with self._inserts_that("OVERWRITE"):
            receipt = self.build.run_main(insert_sql(self.target, write.columns, batch))
        for values in emptied:
            self.warehouse.execute(f"delete from {self.target} where {in_partition(keys, values)}")
        return receipt

    def _inserts_that(self, behavior: str) -> AbstractContextManager[None]:
        setting = {f"{self._catalog.lower()}.{_INSERT_BEHAVIOR}": behavior}
        return self._server.with_session_properties(
            setting if self.traits.has_partition_folders else {}
        )

    def replace_rows(self, rows: Rows) -> Receipt:
        like, grants = self._definition, {}
        with tolerating(["NOT_SUPPORTED"]):  # The catalog may have no grants.
            grants = self.current_grants(self.target)

        def create(table: KeelRelation, rows: Rows = rows) -> Receipt:
            receipt = self.tables.create(table, rows, like)
            for column in (column for column in rows.columns if column.comment):
                self.warehouse.execute(column_comment_sql(table, column, column.comment))
            if grants and table.scratch_role == "new":
                self.macros.call("apply_grants", table, grants, should_revoke=True)
            return receipt

        if self.options.properties.location and "table" in self.traits.replaced_atomically:
            return retrying_conflicts(lambda: self._refill(rows, create))
        return self.replace_with_copy(create)

    def _refill(self, rows: Rows, create: Callable[[KeelRelation, Rows], Receipt]) -> Receipt:
        """Only CREATE OR REPLACE keeps a table at its fixed location, and that takes no condition.

        So it replaces the table under another name, where no other writer can reach it.
        """
        live, read = self.target, self.version_or_count(self.target)
        staged = replace(self.stage(rows.sql), columns=rows.columns)
        old = self.build.new_scratch("old")
        if self._rename(live, old):
            self.require_as_read(live, old, read)
            receipt = create(old, staged)
            self.put_back(old)
            return receipt
        self.build.forget(old)
        if self.has_changed(live, read):
            raise WriteConflict(live)
        return create(live, staged)

    def maintenance_sql(self, table: KeelRelation, task: str) -> str | None:
        return maintenance_sql(self._server.connector(str(table.database)).name, table, task)
