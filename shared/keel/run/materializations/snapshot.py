from dataclasses import replace
from typing import Any

from dbt_common.exceptions import DbtRuntimeError

from ...config.node import options_of
from ...config.snapshot import SnapshotConfig
from ...dbt.column import find_column
from ...plan.changes import CloseAndInsert
from ...plan.checked_columns import CheckedColumns
from ...plan.planner import is_worth_pruning, methods_for
from ...plan.preview import Preview
from ...sql.keys import Key, split_names
from ...sql.reads import Unpredictable, relations_read
from ...sql.rows import Rows
from ...sql.types import SqlType
from .. import checks
from ..build import Step
from ..engine import Engine
from ..publishing import bind, evolve_schema, pass_gate, plan_columns, publish
from ..receipt import Receipt
from .base import Materialization, Outcome


class Snapshot(Materialization):
    """The queries are the templates of snapshot_queries.sql."""

    def __init__(self, engine: Engine[Any]) -> None:
        super().__init__(engine)
        self._config = SnapshotConfig.parse(self.build.node, self.macros.context)
        self.build.keeps_rows = True

    def run(self) -> Outcome:
        engine, macros, node = self.engine, self.macros, self.build.node
        has_history, stored = bool(self.build.continued), engine.state.columns
        config = self._config.over_history(stored) if has_history else self._config
        source = engine.as_stored(engine.describe(self.query_of_new_rows()))
        checked = self.build.checked_columns = CheckedColumns(
            source.columns, stored, engine.expressions, engine.traits.max_compared_columns
        )
        strategy = macros.call("strategy_dispatch", config.strategy)(
            node, "snapshotted_data", "source_data", node["config"], has_history
        )
        time_type = self._type_of(strategy["updated_at"], source)
        source_keys = engine.resolve_keys(strategy["unique_key"], source.columns)
        config.check_source(source.columns, time_type)
        if not has_history:
            sql = macros.sql("keel_first_versions_sql", config, strategy, source, time_type)
            return Outcome("CREATE TABLE", engine.replace_table(sql, source_keys))

        change = CloseAndInsert(
            unique_key=tuple(split_names(strategy["unique_key"])),
            snapshot=config,
            is_current=macros.sql("keel_is_current_version", config),
        )
        command = engine.warehouse.command
        # Under --empty and --sample, a missing row does not mean a deleted row.
        sees_every_row = not (command.is_empty_run or command.is_sampled)
        # The exact query is slower. It is needed under `invalidate`, or if a key turns up twice.
        for is_exact in (True,) if config.hard_deletes == "invalidate" else (False, True):
            self.build.enter(Step.STAGE)
            changes = engine.stage(
                macros.sql(
                    "keel_snapshot_changes_sql",
                    *(change, engine.target, strategy, source, time_type, checked.bundles),
                    source_keys=source_keys,
                    keys=engine.resolve_keys(change.unique_key, stored),
                    tracks_deletes=config.hard_deletes != "ignore" and sees_every_row,
                    is_exact=is_exact,
                )
            )
            self.build.enter(Step.CHECK)
            if not (repeated := self._first_key(changes, source_keys, "keel_copy > 1")):
                break
        else:
            raise DbtRuntimeError(checks.DUPLICATE_KEYS % repeated)
        if time_type and not time_type.is_temporal:
            self._refuse_falling_times(changes, source_keys)
        receipt = self._write(change, changes, len(source.columns) + len(config.meta_columns))
        if macros.override_of("post_snapshot"):
            macros.call("post_snapshot", changes.relation)
        return Outcome("SNAPSHOT", receipt.counting(changes.count))

    def preview(self) -> Preview:
        engine, source = self.engine, self.described()
        keys = engine.resolve_keys(self.build.node["config"]["unique_key"], source)
        if not self.build.continued:
            column, time = engine.warehouse.column, engine.warehouse.dialect.timestamp_type().sql
            is_text = self._config.scd_id, self._config.is_deleted
            meta = [column(n, "text" if n in is_text else time) for n in self._config.meta_columns]
            return self.preview_rebuild([*source, *meta], engine.is_one_statement(keys))
        config = self._config.over_history(engine.state.columns)
        change = CloseAndInsert(snapshot=config, is_current="")
        methods = methods_for(change, engine.state, engine.traits)
        return self.preview_write("snapshot", methods, "append_new_columns", source)

    def repeatable_work(self) -> None:
        options, strategy = options_of(self.build.node), self._config.strategy
        is_built_in = strategy in ("check", "timestamp")
        if not is_built_in or self.macros.override_of(
            f"snapshot_{strategy}_strategy", "post_snapshot"
        ):
            raise Unpredictable("the project's own macros have a hand in it")
        for expression in (*options.names_in("unique_key"), *options.texts("updated_at")):
            relations_read(f"select {expression}", self.engine.warehouse.dialect)

    def _type_of(self, updated_at: str, source: Rows) -> SqlType | None:
        """None if versions take the time of the run."""
        if updated_at == self.macros.call("snapshot_get_time"):
            return None
        sql = f"select {updated_at} as keel_updated_at from {source} snapshot_query"
        column = find_column(source.columns, updated_at) or self.engine.describe(sql).columns[0]
        return column.sql_type

    def _first_key(self, changes: Rows, keys: list[Key], condition: str) -> tuple[str, str] | None:
        where = f"where {condition}"
        return checks.first_key(self.engine, changes, keys, where) if changes.count else None

    def _refuse_falling_times(self, changes: Rows, keys: list[Key]) -> None:
        valid_from = self.engine.warehouse.dialect.quote(self._config.valid_from)
        if key := self._first_key(changes, keys, f"keel_closes = 1 and {valid_from} is null"):
            raise DbtRuntimeError(
                f"The row with {key[0]} = {key[1]} has changed, but its `updated_at` is NULL or "
                "lower than its last version's. Make `updated_at` rise with each change, or make "
                "it a timestamp. Nothing was written."
            )

    def _write(self, change: CloseAndInsert, changes: Rows, width: int) -> Receipt:
        """The first `width` columns are a version's. The rest are the query's bookkeeping."""
        engine, versions = self.engine, replace(changes, columns=changes.columns[:width])
        planned = plan_columns(engine, "append_new_columns", versions)
        if changes.count or planned.add or planned.alter:
            pass_gate(engine, change, changes, planned)
        columns = evolve_schema(engine, planned).write
        if not changes.count:
            return Receipt()
        write = bind(engine, change, changes, columns)
        write = replace(write, batch=engine.conform(write))
        methods = methods_for(change, engine.state, engine.traits)
        if is_worth_pruning(change, methods, engine.traits, engine.estimate_stored_rows):
            write = engine.pruned(write)
        return publish(engine, write)
