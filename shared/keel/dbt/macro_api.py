"""What macros can ask of Python about a node. They reach it as `adapter.node(context)`."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..config.grants import Grants
from ..config.incremental import IncrementalConfig
from ..config.node import Node, options_of
from ..config.windows import Window
from ..plan.checked_columns import CheckedColumns
from ..run import checks, finishing
from ..run.data_tests import run_data_test
from ..run.engine import Engine
from ..run.strategy_macros import strategy_sql
from ..sql.keys import split_names
from ..sql.rows import Rows
from .column import Columns, KeelColumn
from .relation import KeelRelation


class MacroApi:
    def __init__(self, engine: Engine[Any]) -> None:
        self.engine, self.build = engine, engine.build

    def strategy_sql(
        self,
        strategy: str,
        source: KeelRelation | Rows,
        columns: Columns,
        unique_key: str | Sequence[str] | None = None,
        predicates: str | Sequence[str] | None = None,
    ) -> str:
        node = self.build.node
        window = self.build.window
        if not window and node.get("batch"):
            window = Window.of_batch(options_of(node), node["batch"])
        conditions = [predicates] if isinstance(predicates, str) else predicates or ()
        keys = tuple(split_names(unique_key))
        config = IncrementalConfig(strategy, keys, tuple(conditions), window)
        batch = source if isinstance(source, Rows) else Rows.stored_in(source, columns)
        return strategy_sql(self.engine, config, batch, columns)

    def changed_row(self, check_cols: Any, old: str, new: str, has_history: bool) -> str:
        """The condition of the `check` strategy."""
        engine = self.engine
        checked = self.build.checked_columns or CheckedColumns(
            engine.describe(self.build.node["compiled_code"]).columns,
            engine.columns_of(engine.target) if has_history else [],
            engine.expressions,
        )
        excluded = options_of(self.build.node).texts("check_exclude_cols")
        return checked.differences(check_cols, excluded, old, new)

    def run_data_test(self) -> Any:
        return run_data_test(self.engine)

    def check_contract(self, sql: str) -> None:
        self.engine.send_sql_header()
        if contract := self.engine.spec.contract:
            checks.describe_under_contract(self.engine, contract, sql)

    def apply_grants(self, relation: KeelRelation, wanted: Grants, should_revoke: bool) -> None:
        finishing.apply_grants(self.engine, relation, wanted, should_revoke)

    def persist_docs(
        self, relation: KeelRelation, node: Node, for_relation: bool, for_columns: bool
    ) -> None:
        finishing.persist_docs(self.engine, relation, node, for_relation, for_columns)

    def stale_comments(
        self, relation: KeelRelation, documented: Mapping[str, Any]
    ) -> list[tuple[KeelColumn, str]]:
        return finishing.stale_comments(self.engine, relation, documented)
