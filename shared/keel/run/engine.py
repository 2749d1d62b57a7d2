"""The verbs that the runner asks of an engine. One `Engine` serves the build of one node."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic

from dbt.adapters.contracts.connection import AdapterResponse

from ..config.grants import Grants, GrantStep, plan_grants
from ..config.incremental import IncrementalConfig
from ..config.node import ModelSpec, TableOptionsT, options_of
from ..dbt.column import Columns
from ..dbt.relation import KeelRelation
from ..lazy import lazy
from ..locks.lock import Lock
from ..plan.after import AfterQuery
from ..plan.changes import Write
from ..plan.methods import Method
from ..plan.planner import Plan
from ..plan.table_state import TableState
from ..plan.traits import Traits
from ..sources.bulk import BulkRows
from ..sources.seeds import Seed
from ..sql.expressions import Expressions
from ..sql.keys import Key, resolve_keys
from ..sql.rows import Rows
from ..sql.types import SqlType
from .build import Build, Step
from .materialized_views import MaterializedViews
from .receipt import Receipt
from .versions import Version, WriteConflict, retrying_conflicts

_VIEW_QUERY = re.compile(r"\bas\s+(?=\(|select\b|with\b|values\b)", re.IGNORECASE)
_TEXT_PART = 4000


class Engine(ABC, Generic[TableOptionsT]):
    #: The name by which pip installs the adapter.
    DISTRIBUTION: ClassVar[str]
    expressions: ClassVar[Expressions]
    #: The causes for which a REVOKE may fail because there is nothing to revoke.
    NOT_GRANTED: ClassVar[tuple[int | str, ...]] = ()
    #: Whether the statement that creates a seed's table also fills it.
    SEEDS_IN_ONE_STATEMENT: ClassVar[bool] = False
    #: Options and properties that are refused without another, and that other one.
    OPTIONS_NEEDED: ClassVar[Mapping[str, str]] = {}

    def __init__(self, build: Build[TableOptionsT]) -> None:
        self.build, self.target = build, build.target
        self.warehouse, self.macros = build.warehouse, build.macros
        self._has_sent_header = False

    @property
    def spec(self) -> ModelSpec[TableOptionsT]:
        return self.build.spec

    @property
    def options(self) -> TableOptionsT:
        return self.build.spec.options

    @property
    @abstractmethod
    def traits(self) -> Traits:
        """Those of the node's own table, on an engine that has several formats."""

    # Begin.

    @abstractmethod
    def locks(self) -> Sequence[Lock]:
        """The means to keep other runs from the node's table, in order of fallback."""

    def has_appeared(self) -> bool:
        """Whether another run has built the table since dbt listed its schema.

        An engine need not look if a first build fails on finding its name taken.
        """
        return False

    def adopt_overrides(self) -> None:
        """Lets a project's macros shape the node's config, before that is read."""
        return

    def check_config(self) -> None:
        """Refuses a config that the node's table cannot honour, before anything is written."""
        return

    def remote_python(self) -> Callable[[], str] | None:
        """What runs a Python model on a cluster, and gives a query of its rows. None is here."""
        options_of(self.build.node).choice("submission_method", ("local",))
        return None

    def mention_idle(self, reason: str, *configs: str) -> None:
        node = self.build.node
        for name in filter(node["config"].get, configs):
            self.macros.warn(f"The config `{name}` of {node['name']} is ignored: {reason}.")

    def send_sql_header(self) -> None:
        """Runs `sql_header` once, so that every later statement of the node feels it."""
        if self.spec.sql_header and not self._has_sent_header:
            self._has_sent_header = True
            self.warehouse.execute(self.spec.sql_header)

    # Inspect.

    @lazy
    def state(self) -> TableState:
        return self.inspect(self.build.continued)

    @property
    def knows_state(self) -> bool:
        """Whether `state` can be had without a statement."""
        return "state" in vars(self)

    def forget_state(self) -> None:
        """Follows anything that may have changed the table's definition."""
        vars(self).pop("state", None)

    @abstractmethod
    def inspect(self, live: KeelRelation | None) -> TableState:
        """Reads the table that the node writes into, or with none, the config of the one to be."""

    @abstractmethod
    def version(self, table: KeelRelation) -> Version | None:
        """None for a kind of table that has no such signal."""

    def version_or_count(self, table: KeelRelation) -> Version:
        """The count at least shows that rows were added or removed."""
        if (version := self.version(table)) is not None:
            return version
        return int(self.warehouse.query(f"select count(*) from {table.render()}")[0][0])

    def signature(self, table: KeelRelation) -> Version | None:
        """It differs whenever reading the table could give another result. None if it might not."""
        version = self.version(table)
        columns = [(column.name, column.data_type) for column in self.columns_of(table)]
        return None if version is None else (version, tuple(columns))

    def view_sql(self, view: KeelRelation) -> str | None:
        [row] = self.warehouse.query(f"show create view {view}")
        statement = str(row[1] if len(row) > 1 else row[0])
        start = _VIEW_QUERY.search(self.warehouse.dialect.lexer.code_of(statement))
        return statement[start.end() :] if start else None

    def snapshot_id(self, table: KeelRelation) -> int | None:
        """What FOR VERSION AS OF takes to read the table as it is now, if it has time travel."""
        return None

    def scan(self, items: str, source: str) -> list[Any]:
        """A SELECT that reads whole tables, and for which a person is waiting."""
        return self.warehouse.query(f"select {items} from {source}")

    def estimate_rows(self, sql: str) -> int | None:
        """The optimiser's guess, where it gives one. The query is not run."""
        return None

    def estimate_stored_rows(self) -> int | None:
        """Those of the live table, without reading any."""
        return None

    def columns_of(self, relation: KeelRelation) -> Columns:
        columns: Columns = self.macros.call("get_columns_in_relation", relation)
        return columns

    def describe(self, sql: str) -> Rows:
        return Rows(sql, self.macros.call("get_column_schema_from_query", sql))

    def can_describe(self, sql: str) -> bool:
        """False for a query that cannot be a subquery, whose columns only running it will show."""
        return True

    # Plan.

    @property
    def keeps_existing_table(self) -> bool:
        """Whether a table model leaves a table that exists as it is."""
        return False

    @property
    def merges_by_rules(self) -> bool:
        """Whether a config of the engine's own makes a merge more than an upsert."""
        return False

    @property
    def must_stage_batch(self) -> bool:
        """A contract's checks and an audit read the rows, and the model should run only once."""
        return bool(self.spec.contract or self.build.gate) or not self.can_describe(
            self.build.query
        )

    def with_typed_window(self, config: IncrementalConfig, query: str) -> IncrementalConfig:
        """Gives a microbatch's window the type of the model's `event_time`."""
        if not (config.window and self.can_describe(query)):
            return config
        typed = self.warehouse.describe_expression(config.window.column, str(Rows(query, [])))
        return replace(config, window=replace(config.window, typed=typed))

    def check_plan(self, plan: Plan) -> None:
        """Refuses a change that the table cannot take, also on a first build."""
        return

    def resolve_keys(self, unique_key: str | Sequence[str], columns: Columns) -> list[Key]:
        return resolve_keys(unique_key, columns)

    # Stage and check.

    def as_stored(self, rows: Rows) -> Rows:
        """The rows with the types and values that a table would give back."""
        return rows

    def stage(self, sql: str) -> Rows:
        return self.stage_in(self.build.new_scratch("tmp"), sql)

    @abstractmethod
    def stage_in(self, relation: KeelRelation, sql: str) -> Rows:
        """Stores a query's result in a scratch table."""

    @abstractmethod
    def stage_bulk(self, rows: BulkRows) -> Rows:
        """Loads rows into a scratch table by the engine's bulk path, and gives them typed."""

    def can_load(self, sql_type: SqlType) -> bool:
        """Whether loaded values of this type would still be of its kind in the node's table."""
        stored, is_instant = self.traits.storable(sql_type), self.warehouse.dialect.is_instant
        is_kept = stored.kind is sql_type.kind and is_instant(stored) == is_instant(sql_type)
        return is_kept and all(self.can_load(part) for _, part in sql_type.parts)

    def create_scratch(self, sql: str) -> None:
        """Runs the DDL of a scratch relation."""
        self.warehouse.execute(sql)

    def staged(self, rows: Rows) -> Rows:
        """For rows that are read more than once."""
        return rows if rows.relation else self.stage(rows.sql)

    @abstractmethod
    def fits(self, value: str, source: SqlType, into: SqlType) -> str:
        """A condition: this value, which is not NULL, survives a move from one type to another."""

    def check_batch(self, batch: Rows, planned: Columns) -> None:
        """Refuses a batch that the table could not take even with the planned columns."""
        return

    def conform(self, write: Write) -> Rows:
        """The batch in the table's types. If it is not staged, it also checks its own rows."""
        return write.batch

    # Build a relation.

    def is_one_statement(self, distinct_keys: Sequence[Key]) -> bool:
        """Whether `create_table` takes one statement, checks included."""
        return False

    @abstractmethod
    def create_table(
        self, relation: KeelRelation, sql: str, distinct_keys: Sequence[Key]
    ) -> Receipt:
        """Builds a table of the query's rows that honours the contract and any keys."""

    def create_view(self, relation: KeelRelation, sql: str) -> Receipt:
        """Creates the view, or replaces one of that name."""
        return self.build.run_main(self.macros.sql("get_create_view_as_sql", relation, sql))

    def prepare_function(self, function: KeelRelation, definition: str) -> None:
        """Comes before the statement that creates a SQL function."""
        return

    @abstractmethod
    def replace_with_seed(self, seed: Seed) -> Receipt: ...

    @abstractmethod
    def materialized_views(self) -> MaterializedViews[Any]: ...

    # Publish.

    def replace(self, create: Callable[[KeelRelation], Receipt], one_statement: bool) -> Receipt:
        """Replaces the live relation with what `create` builds under the name that it is given."""
        build, method = self.build, self.replacement(one_statement)
        if method is Method.IN_PLACE and not build.gate:
            build.enter(Step.PUBLISH, method.value)
            return create(self.target)
        build.enter(Step.STAGE)
        staged = build.new_scratch("new" if method is Method.SWAP else "tmp", str(self.target.type))
        receipt = create(staged)
        rows = Rows.stored_in(staged, [])
        build.pass_gate(rows)
        build.enter(Step.PUBLISH, method.value)
        if method is Method.SWAP:
            self.swap(staged)
        elif staged.is_view:
            create(self.target)
        else:
            # A second write is the price of staying atomic.
            self.create_table(self.target, rows.sql, ())
        return receipt

    def replacement(self, one_statement: bool) -> Method:
        """A first build that had to be staged takes one rename, which is as atomic."""
        live = self.build.existing
        can = self.traits.builds_in_place(str(self.target.type), str(live.type) if live else None)
        is_in_place = one_statement and can and (live or not self.build.gate)
        return Method.IN_PLACE if is_in_place else Method.SWAP

    @property
    def swap_leaves_gap(self) -> bool:
        """Whether readers can find no table while the live one is swapped."""
        return self.build.existing is not None

    @property
    def can_keep_replaced(self) -> bool:
        """Whether a rebuild sets the live table aside whole, so that it could stay there."""
        return "table" not in self.traits.replaced_atomically

    def retire(self, replaced: KeelRelation) -> bool:
        """Drops what a swap has set aside. Returns false if it is kept as the previous version."""
        if self.build.keeper and self.build.keeper.take(replaced):
            return False
        self.discard(replaced)
        return True

    def replace_table(self, sql: str, distinct_keys: Sequence[Key] = ()) -> Receipt:
        return self.replace(
            lambda relation: self.create_table(relation, sql, distinct_keys),
            self.is_one_statement(distinct_keys),
        )

    def replace_with_copy(self, create: Callable[[KeelRelation], Receipt]) -> Receipt:
        """As `replace`, where `create` reads the live table. No other writer's commit is lost."""

        def attempt() -> Receipt:
            self.build.enter(Step.STAGE)
            read, staged = self.version_or_count(self.target), self.build.new_scratch("new")
            receipt = create(staged)
            self.build.enter(Step.PUBLISH, "a swap, if the table is as it was read")
            self.swap_if_unchanged(staged, read)
            return receipt

        return retrying_conflicts(attempt)

    def swap(self, staged: KeelRelation) -> None:
        """Makes the staged relation the live one. Readers see the old rows or the new."""
        self.swap_by_renames(staged)

    def swap_if_unchanged(self, staged: KeelRelation, read: Version) -> None:
        """Raises `WriteConflict`, with the live table in place, unless that is at this version."""
        self.swap_by_renames(staged, read)

    def swap_by_renames(self, staged: KeelRelation, read: Version | None = None) -> None:
        """If the run stops between the two renames, this run or the next puts the old one back."""
        live = self.build.existing
        old = live and self.build.new_scratch("old", str(live.type))
        if live and old:
            self.set_aside(live, old, read)
        self.give_live_name(staged)
        self.warehouse.added(self.target)
        if old:
            self.retire(old)

    def set_aside(self, live: KeelRelation, old: KeelRelation, read: Version | None) -> None:
        self.move(live, old)
        self.require_as_read(live, old, read)

    def require_as_read(self, live: KeelRelation, old: KeelRelation, read: Version | None) -> None:
        """No new statement can reach a table that was just set aside, so this leaves no gap."""
        self.build.forget(live)
        if read is not None and self.has_changed(old, read):
            self.put_back(old)
            raise WriteConflict(live)

    def put_back(self, old: KeelRelation) -> None:
        restored = self.target.incorporate(type=old.type)
        self.move(old, restored)
        self.build.forget(old)
        self.warehouse.added(restored)

    def has_changed(self, table: KeelRelation, read: Version) -> bool:
        """In this order, a statement that ends between the two looks shows in the second."""
        return self.is_being_written() or self.version_or_count(table) != read

    def is_being_written(self) -> bool:
        """Whether the server lists a running statement that writes rows under the live name."""
        return False

    def give_live_name(self, staged: KeelRelation) -> None:
        self.move(staged, self.target)
        self.build.forget(staged)

    @abstractmethod
    def alter(self, add: Columns, redefine: Columns, drop: Columns) -> None:
        """Changes columns of the live table."""

    def pruned(self, write: Write) -> Write:
        """The same write of a staged batch, with what lets the server skip stored rows."""
        return write

    def prepare_write(self, write: Write) -> Write:
        """The last look at a write, before its methods are chosen."""
        return write

    @abstractmethod
    def write(self, method: Method, write: Write, fallbacks: Sequence[Method]) -> Receipt | None:
        """Returns None, having written nothing, if one of the fallbacks must take over."""

    def ease_later_writes(self, write: Write) -> None:
        """Follows an increment, once the size of its batch is known."""
        return

    def statement_for(self, write: Write) -> str | None:
        """SQL that makes the change by itself, if that can be known without asking the server."""
        return None

    def after(self, write: Write, columns: Columns = (), stored: Rows | None = None) -> AfterQuery:
        """The table is yet to be given `columns`. `stored` stands in for its rows."""
        if columns and [*columns] != [*self.state.columns]:
            stored = stored or Rows.stored_in(self.target, self.state.columns)
            stored = self.expressions.converted(stored, columns)
        return AfterQuery(write, columns or self.state.columns, self.expressions, stored)

    def rows_after(self, write: Write, columns: Columns) -> Rows:
        """The table as it would be with these columns, after the write. This changes nothing."""
        return Rows(self.after(write, columns).whole(), columns)

    def rewrite(self, write: Write) -> Receipt:
        """The method of last resort: the table's rows become those of the after-query."""
        rows = Rows(self.after(write).whole(), self.state.columns)
        return self.replace_rows(rows).counting(None)

    def replace_rows(self, rows: Rows) -> Receipt:
        """Makes these the rows of the live table, which otherwise stays as it is."""
        return self.replace_with_copy(lambda table: self.create_table(table, rows.sql, ()))

    # Finish and recover.

    def current_grants(self, relation: KeelRelation) -> dict[str, list[str]]:
        grants: dict[str, list[str]] = {}
        for row in self.warehouse.query(self.macros.sql("get_show_grant_sql", relation)):
            grants.setdefault(row["privilege_type"], []).append(row["grantee"])
        return grants

    def plan_grants(self, wanted: Grants, current: Grants, restate: bool) -> list[GrantStep]:
        return plan_grants(wanted, current, self.warehouse.dialect.account, restate)

    def read_text(self) -> str:
        """What `write_text` has stored under the target's name."""
        rows = self.build.existing and self.warehouse.query(
            f"select part, content from {self.target}"
        )
        return "".join(content for _, content in sorted(map(tuple, rows or ())))

    def write_text(self, text: str) -> None:
        """In parts that any engine's `varchar` holds."""
        string, starts = self.warehouse.dialect.string, range(0, len(text), _TEXT_PART)
        parts = (
            f"select {n} as part, {string(text[n : n + _TEXT_PART])} as content" for n in starts
        )
        self.warehouse.execute(self.macros.sql("get_drop_sql", self.target))
        self.stage_in(self.target, " union all ".join(parts))

    def complete_response(self, response: AdapterResponse) -> AdapterResponse:
        """The node's result, with what is known only once all its statements have run."""
        return response

    @abstractmethod
    def maintenance_sql(self, table: KeelRelation, task: str) -> str | None:
        """For `compaction`, `snapshot expiry` or `statistics`, if the table has such a thing."""

    def move(self, relation: KeelRelation, destination: KeelRelation) -> None:
        """Gives a relation a name that is free. Its rows are under one of the two throughout."""
        self.macros.call("rename_relation", relation, destination)

    def resume(self, leftover: KeelRelation) -> None:
        """Finishes or undoes a change that an earlier run recorded on a scratch relation."""
        return

    def discard(self, scratch: KeelRelation) -> None:
        """Drops a scratch relation of the node, first finishing whatever it was kept for."""
        self.warehouse.execute(self.macros.sql("get_drop_sql", scratch))
        self.build.forget(scratch)
