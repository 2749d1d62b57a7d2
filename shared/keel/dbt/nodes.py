"""The life of a node, from the moment dbt opens its connection until it has been cleaned up."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from dbt.adapters.base import BaseAdapter, BaseRelation
from dbt.adapters.contracts.connection import AdapterResponse
from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError

from ..config.node import ModelSpec, Node, options_of
from ..operations.operations import Operations
from ..run.build import Build
from ..run.copies import copying
from ..run.engine import Engine
from ..run.macros import Context, Macros
from ..run.materializations import MATERIALIZATIONS
from ..run.materializations.rebuilt import Copy
from ..run.progress import reporting_progress
from ..run.recovery import abandon, recover, taking_turn
from ..run.refreshes import watching_refresh
from ..run.reuse.records import save_records
from ..run.runner import Runner, save_transcript
from ..run.strategy_macros import PHRASE, publish_sql
from ..run.warehouse import Warehouse
from .connections import no_rows
from .macro_api import MacroApi
from .relation import KeelRelation

logger = AdapterLogger("Keel")

_TABLES = ("table", "incremental", "snapshot", "seed")


@dataclass
class NodeWork:
    """What a thread has set up for the node that it is running."""

    #: By the node's id, that of our own materialization.
    running: dict[str, Engine[Any]] = field(default_factory=dict)
    #: By context and relation, those that serve somebody else's macros.
    serving: dict[tuple[int, str], Engine[Any]] = field(default_factory=dict)
    displaced: list[Engine[Any]] = field(default_factory=list)
    temporary: list[BaseRelation] = field(default_factory=list)
    #: What lasts until the node has been cleaned up, such as its turn.
    held: ExitStack = field(default_factory=ExitStack)
    #: Columns, by the name of a table that was not made.
    unit_test_columns: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def engines(self) -> list[Engine[Any]]:
        return [*self.displaced, *self.running.values(), *self.serving.values()]


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.work = NodeWork()


class Nodes:
    def __init__(
        self,
        adapter: BaseAdapter,
        warehouse: Warehouse,
        parse_spec: Callable[[Node], ModelSpec[Any]],
        new_engine: Callable[[Build[Any]], Engine[Any]],
    ) -> None:
        self._adapter, self._warehouse = adapter, warehouse
        self._connections = warehouse.connections
        self._parse_spec, self._new_engine = parse_spec, new_engine
        self._thread = _ThreadState()
        self._overrides: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
        #: For work that begins before dbt has made a node's context, or that has no node.
        self._bare_context: Any = partial(adapter.execute_macro, "keel_context")

    @property
    def work(self) -> NodeWork:
        return self._thread.work

    @contextmanager
    def working_on(self, name: str) -> Iterator[None]:
        """Reports the thread's progress, and drops its scratch relations however it ends."""
        progress = partial(self._connections.progress, self._connections.get_thread_identifier())
        outer, self._thread.work = self.work, NodeWork()
        with reporting_progress(name, progress), self.work.held:
            try:
                yield
            finally:
                self._clean_up(self.work)
                self._thread.work = outer

    def begin(self, node: Any, target: KeelRelation) -> None:
        """Takes the table's turn and recovers it, so that `is_incremental()` reads the truth."""
        engine = self._engine_for(self._bare_context, node.to_dict(), target)
        build, kind, held = engine.build, node.config.materialized, self.work.held
        is_batch, live = self._warehouse.turns.is_ours(engine.target), build.existing
        # One statement replaces a view, and the table of a test's failures is dbt's to build.
        is_trivial = kind == "test" or (kind == "view" and (not live or live.is_view))
        if is_trivial and not build.from_other_runs:
            return
        held.enter_context(taking_turn(engine))
        recover(engine)
        if node.config.get("incremental_strategy") == "microbatch" and not is_batch:
            held.enter_context(watching_refresh(engine, node))

    def _clean_up(self, work: NodeWork) -> None:
        for engine in work.engines:
            save_transcript(engine)
        unfinished = [engine for engine in work.engines if engine.build.scratch]
        self._connections.resume()
        if not unfinished and not work.temporary:
            return
        try:
            self._connections.rollback_if_open()
            for relation in list(work.temporary):
                self._adapter.drop_relation(relation)
            for engine in unfinished:
                abandon(engine)
        except DbtRuntimeError as error:
            logger.debug(f"Left scratch relations for the next run to clear: {error}")

    def start(self, context: Context, node: Node, target: KeelRelation) -> Engine[Any]:
        """Begins a build of our own, which is cleaned up when the node ends."""
        engine = self._engine_for(lambda: context, node, target)
        engine.build.is_ours = True
        work = self.work
        # An operation in a hook may start a build of the very node that is running.
        work.displaced += filter(None, [work.running.get(node["unique_id"])])
        work.running[node["unique_id"]] = engine
        return engine

    def _engine_for(
        self, context: Callable[[], Context], node: Node, target: KeelRelation
    ) -> Engine[Any]:
        # A package's own macros come first in its nodes' contexts, and so count as overrides.
        scope = f"{node.get('resource_type')} {node.get('package_name')}"
        macros = Macros(context, self._adapter.type(), self._overrides[scope])
        return self._new_engine(Build(node, target, self._warehouse, macros, self._parse_spec))

    def plain_engine(self, table: KeelRelation) -> Engine[Any]:
        node: Node = {
            "name": table.name,
            "alias": table.name,
            "unique_id": str(table),
            "config": {},
        }
        return self._engine_for(self._bare_context, node, table)

    def save_records(self) -> None:
        save_records(self._warehouse)

    # What macros ask for.

    def materialize(self, name: str, context: Context) -> dict[str, Any]:
        kind, node = MATERIALIZATIONS[name], context["model"]
        engine = self.start(context, node, context["this"].incorporate(type=kind.relation_kind))
        return Runner(engine).run(kind)

    def clone_by_copy(self, context: Context, source: KeelRelation) -> dict[str, Any] | None:
        """None where `clone_as` leaves the node to dbt, which makes a view."""
        node, target = context["model"], context["this"].incorporate(type="table")
        is_copied = options_of(node).choice("clone_as", ("view", "table")) == "table"
        if not (is_copied and node["config"]["materialized"] in _TABLES):
            return None
        engine = self.start(context, node, target)
        if engine.build.existing and not context["flags"].FULL_REFRESH:
            return None
        copy = copying(engine, self.start, f"select * from {source}", keeps_previous=False)
        result = Runner(copy).run(Copy)
        context["store_result"](
            "main", copy.macros.call("load_result", "main")["response"], no_rows()
        )
        return result

    def api(self, context: Context, target: KeelRelation | None = None) -> MacroApi:
        """The context's node, or with a `target`, that node's work on another relation."""
        node, work = context["model"], self.work
        running = work.running.get(node["unique_id"])
        if running and (target is None or target.render() == running.target.render()):
            return MacroApi(running)
        home = self._adapter.config.credentials
        target = (
            target or context.get("this") or self._warehouse.relation(home.database, home.schema)
        )
        if (key := (id(context), target.render())) not in work.serving:
            table = target.incorporate(type=target.type or "table")
            work.serving[key] = self._engine_for(lambda: context, node, table)
        return MacroApi(work.serving[key])

    def operations(self, context: Context) -> Operations:
        return Operations(self.api(context).engine, self.start)

    def publish_promised(self, sql: str) -> AdapterResponse | None:
        """Somebody else's materialization may run what one of our strategy macros gave."""
        for engine in self.work.engines if PHRASE in sql else ():
            for text, (_, write) in engine.build.promised_writes.items():
                if text in sql:
                    return publish_sql(engine, sql, write).as_result("OK")
        return None
