"""Doris's part in a build."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from . import ddl, refusals
from ._shared.config.grants import Grants, GrantStep
from ._shared.dbt.column import Columns, KeelColumn, by_name, missing_from
from ._shared.dbt.relation import KeelRelation
from ._shared.families.mysql.engine import MySQLEngine
from ._shared.lazy import lazy
from ._shared.locks.lock import Lock
from ._shared.locks.writers import by_any_tool
from ._shared.plan.changes import (
    Append,
    CloseAndInsert,
    Upsert,
    Write,
)
from ._shared.plan.methods import Method
from ._shared.plan.planner import Plan, methods_for
from ._shared.plan.table_state import TableState
from ._shared.plan.traits import Traits
from ._shared.run import checks
from ._shared.run.build import Build
from ._shared.run.receipt import Receipt
from ._shared.run.scratch import digest
from ._shared.run.versions import Version
from ._shared.sources.bulk import BulkRows
from ._shared.sources.seeds import Seed
from ._shared.sql.keys import Key
from ._shared.sql.rows import Rows
from ._shared.sql.statements import insert_sql
from ._shared.sql.types import Kind, SqlType
from .alterations import Alterations
from .cluster import Cluster
from .connections import ANY_OTHER_ERROR
from .descriptions import Descriptions
from .dialect import DORIS
from .exchange import EXCHANGED, exchange, require_no_commit_in
from .expressions import EXPRESSIONS, survives
from .grants import plan_role_aware_grants, role_grants
from .planning import declared
from .rehearsal import Rehearsal
from .relation import INTERNAL, is_internal
from .table import Table
from .table_options import TableOptions
from .tables import Tables
from .traits import TRAITS
from .views import DorisViews
from .writes import Writes


class DorisEngine(MySQLEngine[TableOptions]):
    DISTRIBUTION = "dbt-keel-doris"
    expressions = EXPRESSIONS
    # What a user seems to hold may be its role's, and is then not there to revoke.
    NOT_GRANTED = ("not granted",)
    OPTIONS_NEEDED: ClassVar = {
        "partition_by_init": "partition_by",
        "distribution_type": "distributed_by",
        "table_model": "unique_key",
    }

    def __init__(self, build: Build[TableOptions], cluster: Cluster) -> None:
        super().__init__(build)
        self._cluster, self._is_internal = cluster, is_internal(build.target)
        self.tables = Tables(self, cluster)
        self.alterations, self.views = Alterations(self.tables), DorisViews(self.tables)
        self.descriptions = Descriptions(self.tables, self.alterations)

    @property
    def traits(self) -> Traits:
        return TRAITS

    def locks(self) -> Sequence[Lock]:
        """An external catalog has no views, so its locks are in the profile's own database."""
        if self._is_internal:
            return [self.view_lock(self.target)]
        path = self.target.database, self.target.schema, self.target.identifier
        schema = self.warehouse.project.credentials.schema
        name = f"external_{digest(str(path))}"
        return [self.view_lock(self.warehouse.relation(INTERNAL, schema, name))]

    def check_config(self) -> None:
        self.plan_grants(self.spec.grants, {}, restate=False)
        refusals.check_config(self)
        if self.spec.contract and self.target.is_table:
            self.warehouse.warn_of_unenforced_constraints(self.build.node)
        if self._is_internal and not self.target.is_view:
            _ = self._cluster.is_small  # Asked now, as a `*_sql` macro that needs it may not ask.

    # Inspect and plan.

    @lazy
    def _table(self) -> Table:
        return self._cluster.table(self.target)

    @property
    def _writes(self) -> Writes:
        return Writes(self.tables, self.alterations, self._table)

    def forget_state(self) -> None:
        super().forget_state()
        vars(self).pop("_table", None)

    def inspect(self, live: KeelRelation | None) -> TableState:
        scheme = (self._table if live else self.options).partitioning
        # The server does not show how a table of an external catalog is partitioned.
        partitioning = (scheme.columns if scheme else ()) if self._is_internal else None
        if not live:
            return TableState(partitioning=partitioning)
        table = self._table
        ruled_out = {
            Method.KEYED_MERGE: not (table.merges_on_write and self._cluster.server.has_merge),
            Method.INSERT_IF_NEW: table.picks_arbitrarily,
        }
        return TableState(
            table.columns,
            partitioning,
            upsert_key=frozenset(key.lower() for key in table.keys if table.model == "unique"),
            ruled_out=frozenset(method for method, is_out in ruled_out.items() if is_out),
        )

    def version(self, table: KeelRelation) -> Version | None:
        """A load raises its partitions' versions, and an overwrite gives them new ids.

        A partition at version 1 has had no load. The server adds such dynamic ones by itself.
        The columns are those of PartitionsProcDir.java.
        """
        if not is_internal(table):
            return None
        partitions = self.warehouse.query(f"show partitions from {table.render()}")
        versions = ((int(p["PartitionId"]), int(p["VisibleVersion"])) for p in partitions)
        return tuple(sorted(pair for pair in versions if pair[1] > 1))

    def describe(self, sql: str) -> Rows:
        """The wire protocol cannot tell a boolean or an array from other types, but a view can.

        A plan creates nothing, so it takes such a column to be as the live table has it.
        """
        if self._is_internal and not self.build.is_preview:
            return Rows(sql, self.tables.describe(sql))
        columns = self.warehouse.result_columns(self.macros.sql("get_empty_subquery_sql", sql))
        live = self.build.is_preview and self.build.existing
        stored = self.columns_of(live) if live else []
        blurred = by_name([c for c in stored if c.sql_type.kind in (Kind.BOOLEAN, Kind.OTHER)])
        return Rows(sql, [blurred.get(column.name.lower(), column) for column in columns])

    def check_plan(self, plan: Plan) -> None:
        refusals.check_plan(self, plan, self._table if self.build.continued else None)

    # Stage and check.

    def stage_in(self, relation: KeelRelation, sql: str) -> Rows:
        if self._is_internal:
            return self.tables.stage(relation, sql)
        return self.staged_by(relation, self.tables.create_and_fill(relation, sql, temporary=True))

    def survives(self, value: str, source: SqlType, into: SqlType) -> str:
        return survives(value, source, into, self.safe_cast)

    def check_batch(self, batch: Rows, planned: Columns) -> None:
        refusals.check_batch(self, self._table, batch, planned)

    def conform(self, write: Write) -> Rows:
        """In a union or a join, the server would take stored values into the batch's type."""
        arriving = by_name(write.batch.columns)
        if all(_mixes_safely(c, arriving[c.name.lower()]) for c in write.columns):
            return write.batch
        if isinstance(write.change, CloseAndInsert):
            bookkeeping = missing_from(write.columns, write.batch.columns)
            return EXPRESSIONS.converted(write.batch, [*write.columns, *bookkeeping])
        # Keys that differed may be equal once converted, so these rows count as unchecked.
        return replace(
            self.stage(EXPRESSIONS.converted(write.batch, write.columns).sql), count=None
        )

    # Build a relation.

    def create_table(
        self, relation: KeelRelation, sql: str, distinct_keys: Sequence[Key]
    ) -> Receipt:
        options = self.options
        override = self.macros.override_of("create_table_as", "get_create_table_as_sql")
        keeps_every_row = options.model == "duplicate" or not (options.model or options.key)
        if is_internal(relation) and not (override and keeps_every_row):
            if override:
                self.macros.warn(
                    f"The macro `{override}` is ignored for {self.build.node['name']}, whose "
                    "config asks for a unique or aggregate table. It builds duplicate tables only."
                )
            return self.tables.create(relation, sql, distinct_keys)
        query = self.macros.sql("doris__table_colume_type", sql)
        receipt = self.build.run_main(
            self.macros.sql("get_create_table_as_sql", False, relation, query)
        )
        checks.refuse_duplicate_keys(self, Rows.stored_in(relation, []), distinct_keys)
        return receipt

    def seed_table_sql(self, relation: KeelRelation, seed: Seed) -> str:
        return ddl.create_table(relation, self.tables.design(relation, declared(seed.columns)))

    def scratch_table_sql(self, relation: KeelRelation, rows: BulkRows) -> str:
        table = self.tables.design(relation, declared(rows.columns), scratch=True)
        return ddl.create_table(relation, table)

    def can_load(self, sql_type: SqlType) -> bool:
        return sql_type.kind not in (Kind.TIME, Kind.BINARY) and super().can_load(sql_type)

    def load(self, relation: KeelRelation, rows: BulkRows) -> None:
        from .stream_load import try_stream_load

        if not try_stream_load(self.warehouse.project.credentials, relation, rows):
            super().load(relation, rows)

    def complete_table(self, relation: KeelRelation, row_count: int | None) -> None:
        """With no key and no placing column, a table keeps every row whole."""
        if self.options.places_rows:
            table = self._cluster.table(relation)
            if self.tables.has_merged_rows(relation, table, row_count):
                refusals.refuse_merged_rows(table)

    def materialized_views(self) -> DorisViews:
        return self.views

    # Publish.

    def swap(self, staged: KeelRelation) -> None:
        """Like replaces like in one statement."""
        live, keeps_both = self.build.existing, bool(self.build.keeper)
        if not live or self.swap_leaves_gap:
            return super().swap(staged)
        self.warehouse.execute(ddl.replace_sql(live, staged, keeps_both))
        if keeps_both:
            self.retire(staged)
        else:
            self.build.forget(staged)
        return None

    @property
    def swap_leaves_gap(self) -> bool:
        live = self.build.existing
        return bool(live and not (live.type == self.target.type and self._is_internal))

    def swap_if_unchanged(self, staged: KeelRelation, read: Version) -> None:
        if self._is_internal:
            return exchange(self, staged, read)
        return super().swap_if_unchanged(staged, read)

    def is_being_written(self) -> bool:
        writes = re.compile(by_any_tool(self.target))
        return any(writes.search(row["Info"] or "") for row in self.connections.processes())

    def give_live_name(self, staged: KeelRelation) -> None:
        if staged.is_view:
            # It cannot be renamed, but it has shown that the query is valid.
            self.create_view(self.target, self.build.query)
        else:
            super().give_live_name(staged)

    def move(self, relation: KeelRelation, destination: KeelRelation) -> None:
        """A view holds no rows, so a broken one, which cannot be defined again, just goes."""
        if relation.is_view:
            self.views.move(relation, destination, tolerated=["missing", ANY_OTHER_ERROR])
        else:
            super().move(relation, destination)

    def alter(self, add: Columns, redefine: Columns, drop: Columns) -> None:
        if add or redefine:
            self.alterations.change_columns(add, redefine)
        self.alterations.add_and_drop(self.target, [], drop)

    def prepare_write(self, write: Write) -> Write:
        self._writes.prepare(write)
        return write

    def statement_for(self, write: Write) -> str | None:
        """Any other change takes a look at the table's rows first."""
        change = write.change
        if isinstance(change, Append):
            return insert_sql(write.target, write.columns, write.batch)
        is_plain_merge = isinstance(change, Upsert) and not change.predicates and self.knows_state
        if is_plain_merge and methods_for(change, self.state, TRAITS)[0] is Method.KEYED_MERGE:
            return self._writes.merge_sql(write)
        return None

    def write(self, method: Method, write: Write, fallbacks: Sequence[Method]) -> Receipt | None:
        return self._writes.by(method, write)

    def rows_after(self, write: Write, columns: Columns) -> Rows:
        return Rehearsal(self, self._table, columns).rows_after(write)

    def replace_rows(self, rows: Rows) -> Receipt:
        if not self._is_internal:
            return super().replace_rows(rows)
        return self._writes.replace_rows(rows)

    # Finish.

    def current_grants(self, relation: KeelRelation) -> dict[str, list[str]]:
        grants = super().current_grants(relation)
        roles = self.warehouse.try_query("show roles", ["denied"])
        if roles is None:
            self.macros.warn(
                f"Grants on {relation} can be added but not revoked: this user may not list those "
                "of others. Give it GRANT_PRIV on *.*.*."
            )
        for privilege, role in role_grants(roles or [], relation):
            grants.setdefault(privilege, []).append(role)
        return grants

    def plan_grants(self, wanted: Grants, current: Grants, restate: bool) -> list[GrantStep]:
        return plan_role_aware_grants(wanted, current, DORIS.account, restate)

    def discard(self, scratch: KeelRelation) -> None:
        if scratch.scratch_role == EXCHANGED:
            require_no_commit_in(self, scratch)
        super().discard(scratch)

    def maintenance_sql(self, table: KeelRelation, task: str) -> str | None:
        """The backends compact by themselves."""
        return f"analyze table {table} with sync" if task == "statistics" else None


def _mixes_safely(stored: KeelColumn, arriving: KeelColumn) -> bool:
    old, new = stored.sql_type, arriving.sql_type
    return old.holds(new) or (
        old.kind is new.kind and old.kind in (Kind.TEXT, Kind.INTEGER, Kind.TIMESTAMP)
    )
