"""Refuses a config, a plan or a batch that a Doris table cannot take, before any write."""

from typing import NoReturn

from dbt_common.exceptions import DbtRuntimeError

from ._shared.dbt.column import Columns, KeelColumn, find_column, missing_from
from ._shared.plan.changes import Append, ReplacePartitions, ReplaceWindow, ReplaceWindowAndKeys
from ._shared.plan.planner import Plan
from ._shared.run import checks
from ._shared.run.engine import Engine
from ._shared.sql.rows import Rows
from .dialect import MAX_VARCHAR
from .relation import is_internal
from .table import Table
from .table_options import TableOptions


def check_config(engine: Engine[TableOptions]) -> None:
    target, options = engine.target, engine.options
    has_layout = options.model or options.distributed_by or options.indexes
    # CreateTableInfo.java and CreateViewInfo.java refuse each of these there.
    if not is_internal(target) and (not target.is_table or engine.spec.contract or has_layout):
        raise DbtRuntimeError(
            f"{target} is in an external catalog, which has no views, contracts, keys, "
            "distribution or indexes. Build a plain table there, or build this in the "
            "internal catalog."
        )


def check_plan(engine: Engine[TableOptions], plan: Plan, live: Table | None) -> None:
    target, options = engine.target, engine.options
    has_window = isinstance(plan.change, ReplaceWindow | ReplaceWindowAndKeys)
    if has_window and not is_internal(target):
        raise DbtRuntimeError(
            f"{plan.strategy} needs a table in the internal catalog. In {target.database}, "
            "use delete+insert."
        )
    if isinstance(plan.change, ReplacePartitions):
        if options.overwrite_values if is_internal(target) else options.overwrite_partitions:
            raise DbtRuntimeError(
                "`overwrite_partitions` is a list of names in the internal catalog, and in any "
                f"other a dictionary from columns to values. {target} is in {target.database}."
            )
        if engine.spec.audit and not (is_internal(target) or options.overwrite_values):
            raise DbtRuntimeError(
                f"`audit` cannot know which rows an overwrite replaces in {target.database}, "
                "whose partitions Doris does not show. Set `overwrite_partitions`."
            )
        if options.overwrite_values and not live:
            options.in_named_partition(engine.describe(engine.build.query).columns)
    adds_rows = has_window or isinstance(plan.change, Append)
    if adds_rows and live and live.model not in ("duplicate", options.model):
        raise DbtRuntimeError(
            f"{target} is a {live.model} table, so it would merge the rows that this strategy adds "
            f"into those it has. Rebuild it with --full-refresh, or set `table_model` to "
            f"'{live.model}' if that is meant."
        )


def check_batch(engine: Engine[TableOptions], table: Table, batch: Rows, planned: Columns) -> None:
    drops = engine.build.node["config"].get("on_schema_change") == "sync_all_columns"
    if drops or (table.model != "duplicate" and engine.build.node["resource_type"] == "model"):
        for column in missing_from(planned, table.indispensable_columns):
            raise DbtRuntimeError(
                f"Column '{column.name}' places the rows of {engine.target}, and is no longer "
                "in the model. Rebuild with --full-refresh."
            )
    # The plan widens text to STRING, but a placing column stops at the longest varchar.
    for column in table.placing_columns:
        wanted = find_column(planned, column.name)
        is_widened = column.is_string() and wanted and wanted.data_type != column.data_type
        if is_widened and checks.has_row(engine, batch, f"length({column.quoted}) > {MAX_VARCHAR}"):
            refuse_long_key(column)


def refuse_copy_of_counter(target: object, table: Table) -> None:
    """A copy would count from the start again, and an overwrite would drop another tool's rows."""
    for column in (column for column in table.columns if "auto_increment" in column.extra):
        raise DbtRuntimeError(
            f"This write must rewrite {target}, which cannot be done safely, as '{column.name}' is "
            "an auto-increment column. Use `append`, or `merge` on a unique table's own key. "
            "Nothing was written."
        )


def refuse_long_key(column: KeelColumn) -> NoReturn:
    raise DbtRuntimeError(
        f"Column '{column.name}' places the table's rows, so its values must be shorter than "
        f"{MAX_VARCHAR} bytes, and one is not. Use a hash of it. Nothing was written."
    )


def refuse_merged_rows(table: Table) -> NoReturn:
    raise DbtRuntimeError(
        f"Duplicate keys: several rows have the same {', '.join(table.keys)}, and a unique table "
        "would keep only one of them. Nothing was written."
    )
