"""Each change to a table's rows as one statement, after the checks that its model needs."""

from dataclasses import replace

from dbt_common.exceptions import DbtRuntimeError

from . import ddl
from ._shared.config.windows import Window
from ._shared.dbt.column import require_column
from ._shared.dbt.relation import KeelRelation
from ._shared.plan.changes import (
    CloseAndInsert,
    CustomSql,
    Replace,
    ReplaceAll,
    ReplaceByKey,
    ReplaceWindow,
    Upsert,
    Write,
)
from ._shared.plan.methods import Method
from ._shared.run import checks
from ._shared.run.receipt import Receipt
from ._shared.sql.keys import resolve_keys
from ._shared.sql.rows import Rows
from ._shared.sql.statements import (
    DEST,
    SOURCE,
    aliased,
    all_of,
    insert_query_sql,
    insert_sql,
    merge_sql,
    names,
    taken_from_batch,
)
from ._shared.sql.types import Kind
from .alterations import Alterations
from .expressions import EXPRESSIONS
from .refusals import refuse_copy_of_counter
from .relation import is_internal
from .show_create import partitions_in_window
from .table import Table
from .tables import Tables


class Writes:
    def __init__(self, tables: Tables, alterations: Alterations, table: Table) -> None:
        self._tables, self._alterations, self._table = tables, alterations, table
        self._engine, self._target = tables.engine, tables.engine.target

    def prepare(self, write: Write) -> None:
        """Gives the table another layout, if its own could not hold the batch's rows."""
        scheme, kind = self._table.partitioning, self._engine.build.node["config"]["materialized"]
        if kind == "partition" and scheme and not scheme.automatic:
            # A table from dbt-doris has partitions only for the values so far.
            table = self._alterations.live_table()
            automatic = replace(scheme, method="list", automatic=True, initial=())
            self._alterations.copy(table, replace(table, partitioning=automatic))
        was_checked = isinstance(write.change, Upsert) and write.batch.count is not None
        is_distinct = isinstance(write.change, CloseAndInsert) or (
            was_checked and self._table.is_unique_by(write.keys)
        )
        if self._table.picks_arbitrarily and not is_distinct:
            self._keep_every_row(write.batch)

    def _keep_every_row(self, batch: Rows) -> None:
        engine = self._engine
        if not self._tables.takes_repeated_keys:
            self._refuse_shared_keys(batch)
        elif checks.duplicate_key(engine, batch, resolve_keys(self._table.keys, batch.columns)):
            engine.macros.warn(
                f"Rows of the batch share a key, so {self._target} becomes a duplicate table, "
                "which later runs overwrite whole. To refuse such rows, use the merge strategy and "
                "--full-refresh."
            )
            table = self._alterations.live_table()
            self._alterations.copy(table, table.as_duplicate())

    def by(self, method: Method, write: Write) -> Receipt | None:
        change, run = write.change, self._engine.build.run_main
        append = insert_sql(self._target, write.columns, write.batch)
        match method:
            case Method.KEYED_MERGE:
                return run(self.merge_sql(write))
            case Method.KEYED_INSERT:
                return run(self._keyed_insert(write) or append)
            case Method.INSERT_IF_NEW:
                return None if self._replaces_rows(write) else run(append)
            case Method.OVERWRITE:
                return self._overwrite(write)
        return run(change.sql if isinstance(change, CustomSql) else append)

    def merge_sql(self, write: Write) -> str:
        match, assignments = self._checked_match(write), taken_from_batch(write.updated)
        return merge_sql(self._target, write.columns, write.batch, match, assignments)

    def replace_rows(self, rows: Rows) -> Receipt:
        if self._table.picks_arbitrarily:
            self._refuse_shared_keys(rows)
        refuse_copy_of_counter(self._target, self._table)
        engine = self._engine

        def create(copy: KeelRelation) -> Receipt:
            """INSERT OVERWRITE would drop whatever another writer commits while it runs."""
            self._alterations.create_like_live(copy)
            return engine.build.run_main(insert_query_sql(copy, rows.columns, rows.sql))

        return engine.replace_with_copy(create)

    def _refuse_shared_keys(self, rows: Rows) -> None:
        """Of the rows that share its key, a unique table would keep any one."""
        keys = resolve_keys(self._table.keys, self._table.columns)
        checks.refuse_duplicate_keys(self._engine, rows, keys)

    def _refuse_stored_keys(self, *added: str) -> None:
        """Refuses new rows that a unique table would put in the place of stored ones."""
        keys = ddl.name_list(self._table.keys)[1:-1]
        sources = self._target.render(), *(f"({query}) added" for query in added)
        self._refuse_shared_keys(
            Rows(" union all ".join(f"select {keys} from {s}" for s in sources), [])
        )

    def _checked_match(self, write: Write) -> str:
        """A stored row that fails a predicate is no match, so its key would be inserted again."""
        match = EXPRESSIONS.merge_match(write.keys, write.change.predicates)
        if write.change.predicates:
            stored = f"{self._target.render()} {DEST}"
            unmatched = f"from {write.batch} {SOURCE} left anti join {stored} on {match}"
            self._refuse_stored_keys(f"select {SOURCE}.* {unmatched}")
        return match

    def _keyed_insert(self, write: Write) -> str | None:
        """None if the batch can be inserted as it is."""
        columns, after = self._table.columns, self._engine.after(write)
        if isinstance(write.change, CloseAndInsert):
            self._refuse_stored_keys(*after.opened(write.change))
        elif not isinstance(write.change, Upsert):
            return None
        else:
            self._checked_match(write)
            if len(write.updated) + len(write.keys) == len(columns):
                return None
        return insert_query_sql(self._target, columns, after.changed())

    def _replaces_rows(self, write: Write) -> bool:
        conditions = write.change.conditions
        stored = aliased(self._target, conditions)
        if isinstance(write.change, ReplaceByKey):
            joined = (
                f"{stored} left semi {EXPRESSIONS.key_join(write.batch, write.keys, conditions)}"
            )
            return checks.has_row(self._engine, joined, "true")
        return checks.has_row(self._engine, stored, all_of(conditions))

    def _overwrite(self, write: Write) -> Receipt | None:
        options, is_ours = self._engine.options, is_internal(self._target)
        if isinstance(write.change, ReplaceAll):
            clause = "" if is_ours else None
        elif isinstance(write.change, ReplaceWindow):
            # By name, as PARTITION (*) would leave the old rows of a batch that is now empty.
            name = self._partition_of(write.change.window)
            clause = name and f"partition {ddl.name_list([name])}"
        elif options.overwrite_values:
            return self._replace_named_partition(write)
        else:
            named = options.overwrite_partitions
            clause = f"partition {ddl.name_list(named) if named else '(*)'}" if is_ours else ""
        if clause is None:
            return None
        columns = names(write.columns)
        return self._engine.build.run_main(
            f"insert overwrite table {self._target.render()} {clause} ({columns})\n"
            f"select {columns} from {write.batch}"
        )

    def _replace_named_partition(self, write: Write) -> Receipt:
        """The server's own static overwrite would leave the rows of a NULL partition."""
        inside = self._engine.options.in_named_partition(write.columns)
        if checks.has_row(self._engine, write.batch, f"not ({inside})"):
            raise DbtRuntimeError(
                f"The batch has rows outside `overwrite_partitions`. Filter the model by: {inside}"
            )
        write = replace(write, change=Replace(predicates=(inside,)))
        return self.by(Method.INSERT_IF_NEW, write) or self._engine.rewrite(write)

    def _partition_of(self, window: Window) -> str | None:
        """The name of the partition that holds exactly the window, if there is one."""
        engine, scheme = self._engine, self._table.partitioning
        start, end = window.start, window.end
        if not (scheme and scheme.method == "range" and len(scheme.columns) == 1):
            return None
        if window.includes_end or not (start and end):
            return None
        partitions = self._tables.cluster.rows_about("partitions", self._target)
        listed = engine.warehouse.query(
            f"select partition_name, partition_description from {partitions}"
        )
        overlapping = partitions_in_window(listed, start, end)
        configured, batch = engine.options.partitioning, engine.build.node.get("batch")
        if overlapping or scheme.automatic or not (batch and configured and configured.automatic):
            return next((name for name, is_exact in overlapping.items() if is_exact), None)

        # dbt-for-apache-doris made such a table by hand, one partition for each batch.
        name = f"dbt_mb_{batch['id']}"
        is_date = (
            require_column(self._table.columns, window.column, "event_time").sql_type.kind
            is Kind.DATE
        )
        shape = "%Y-%m-%d" if is_date else "%Y-%m-%d %H:%M:%S"
        bounds = f"[('{start.strftime(shape)}'), ('{end.strftime(shape)}'))"
        self._alterations.alter(self._target, [f"add partition `{name}` values {bounds}"])
        return name
