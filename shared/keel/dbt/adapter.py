"""What dbt asks of every adapter. The work of a node is its `Runner`'s and its `Engine`'s."""

import gc
import sys
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from multiprocessing.context import SpawnContext
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar, cast

from dbt.adapters.base import BaseRelation, available
from dbt.adapters.base.meta import available_property
from dbt.adapters.contracts.connection import AdapterResponse
from dbt.adapters.sql import SQLAdapter
from dbt_common.behavior_flags import Behavior, BehaviorFlag
from dbt_common.contracts.metadata import CatalogTable
from dbt_common.exceptions import DbtRuntimeError

from ..config.incremental import STRATEGIES
from ..config.names import misspelt_configs
from ..config.node import ModelSpec, Node
from ..plan.traits import Traits
from ..run.macros import Context
from ..run.scratch import shorten
from ..run.warehouse import Warehouse
from ..sources.seed_encodings import check_seed_encodings
from ..sql.dialect import Dialect
from ..sql.expressions import Expressions
from ..sql.keys import split_names
from .catalog import describe_table
from .column import KeelColumn
from .compat import relational_node, require_known_methods
from .connections import KeelConnectionManager, no_rows
from .event_times import event_times_of
from .packages import PackageMacros
from .relation import KeelRelation
from .signals import treat_sigterm_as_ctrl_c
from .unit_tests import fixture_literal

if TYPE_CHECKING:
    import agate

    from ..operations.operations import Operations
    from ..run.build import Build
    from ..run.engine import Engine
    from .macro_api import MacroApi
    from .nodes import Nodes

# dbt loads an adapter once, after its own modules and before the project. What exists by then lasts
# as long as the process, and scanning it for garbage would take a tenth of `dbt parse`.
gc.freeze()

_Method = TypeVar("_Method", bound=Callable[..., Any])

_INTERRUPTED = "Interrupted. Running statements were cancelled."


def for_macros(function: Callable[..., Any]) -> Any:
    """Offers a pure function to macros as a method of the adapter."""
    return available(staticmethod(function))


def listing_for_macros(method: _Method) -> _Method:
    """As `available.parse_list`, which hides the method's type."""
    return cast(_Method, available.parse_list(method))


class Inert:
    """Stands in for an object that works on the server, where dbt only renders a macro."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self

    def __iter__(self) -> Any:
        return iter(())

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return ""


def inert_while_parsing(method: _Method) -> _Method:
    return cast(_Method, available.parse(lambda *_, **__: Inert())(method))


class KeelAdapter(SQLAdapter):
    Column: type[KeelColumn]
    Relation: type[KeelRelation]
    connections: KeelConnectionManager
    _flags: list[BehaviorFlag]
    #: Of the plainest kind of table, on an engine that has several.
    TRAITS: ClassVar[Traits]
    EXPRESSIONS: ClassVar[Expressions]
    #: The names of the engine's own configs, and other engines' that are mistaken for them.
    OPTIONS: ClassVar[Collection[str]]
    MISTAKEN_OPTIONS: ClassVar[Mapping[str, str]] = {}

    def __init__(self, config: Any, mp_context: SpawnContext) -> None:
        require_known_methods()
        super().__init__(config, mp_context)
        misspelt = partial(misspelt_configs, own=self.OPTIONS, mistaken=self.MISTAKEN_OPTIONS)
        self.warehouse = Warehouse(
            self,
            lambda: self.dialect,
            self.TRAITS,
            misspelt,
            lambda table: self.nodes.plain_engine(table),
        )
        self._package_macros: PackageMacros | None = None
        # `dbt debug` passes a profile with no project.
        if hasattr(config, "seed_paths"):
            check_seed_encodings(config, self.TRAITS)
            self._package_macros = PackageMacros(config)

    @cached_property
    def nodes(self) -> "Nodes":
        """The write path is imported on first use, so that `dbt parse` does not wait for it."""
        from .nodes import Nodes

        nodes = Nodes(self, self.warehouse, self.parse_spec, self.new_engine)
        # From Python 3.12, several threads can be here at once. All must get the same object.
        return cast(Nodes, vars(self).setdefault("nodes", nodes))

    @available_property
    def behavior(self) -> Behavior:
        """Made on first use, as dbt reads the source of the whole call stack for each flag."""
        return self._flags_in_effect

    @behavior.setter  # type: ignore[no-redef]
    def behavior(self, flags: list[BehaviorFlag]) -> None:
        self._flags = flags

    @cached_property
    def _flags_in_effect(self) -> Behavior:
        return Behavior([*self._flags, *self._behavior_flags], getattr(self.config, "flags", {}))

    def set_macro_resolver(self, macro_resolver: Any) -> None:
        if self._package_macros:
            self._package_macros.require_loaded(macro_resolver)
        super().set_macro_resolver(macro_resolver)

    # What an engine supplies.

    @abstractmethod
    def parse_spec(self, node: Node) -> ModelSpec[Any]: ...

    @abstractmethod
    def new_engine(self, build: "Build[Any]") -> "Engine[Any]": ...

    def names_ignore_case(self) -> bool:
        return True

    def list_functions(self, schema: BaseRelation) -> list[str]:
        return []

    # What macros may use.

    @available_property
    def dialect(self) -> Dialect:
        return self.Column.dialect

    @available_property
    def expressions(self) -> Expressions:
        return self.EXPRESSIONS

    @available
    @classmethod
    def quote(cls, identifier: str) -> str:
        return cls.Column.dialect.quote(str(identifier))

    @available.parse_none
    def materialize(self, name: str, context: Context) -> dict[str, Any]:
        return self.nodes.materialize(name, context)

    @available.parse_none
    def clone_by_copy(self, context: Context, source: KeelRelation) -> dict[str, Any] | None:
        return self.nodes.clone_by_copy(context, source)

    @inert_while_parsing
    def node(self, context: Context, target: KeelRelation | None = None) -> "MacroApi":
        return self.nodes.api(context, target)

    @inert_while_parsing
    def operations(self, context: Context) -> "Operations | Inert":
        """dbt also renders hooks when it compiles or documents a project."""
        if self.warehouse.command.name in ("compile", "generate", "show"):
            return Inert()
        return self.nodes.operations(context)

    @available.parse_none
    def end_hook(self) -> None:
        if not any(engine.build.holds_transaction for engine in self.nodes.work.engines):
            self.commit_if_has_connection()

    @available.parse_none
    def drop_at_end(self, relation: BaseRelation) -> None:
        """Gives an ordinary table the lifetime of a temporary one."""
        self.nodes.work.temporary.append(relation.incorporate(type="table"))

    @available.parse_none
    def try_query(self, sql: str, tolerated: Collection[int | str] = ()) -> list[Any] | None:
        return self.warehouse.try_query(sql, tolerated)

    @available
    def fail(self, message: str) -> NoReturn:
        """An error about the data, without the macro stack that a compiler error prints."""
        raise DbtRuntimeError(message)

    @available
    def suffixed_name(self, name: str, suffix: str) -> str:
        return shorten(name, self.TRAITS.max_relation_name - len(suffix)) + suffix

    @available
    def fixture_literal(self, value: Any, column: str, data_type: str, expected: bool) -> str:
        sql_type = self.dialect.parse_type(data_type)
        return fixture_literal(value, column, sql_type, expected, self.dialect)

    split_names = for_macros(split_names)

    @available.parse(lambda *_, **__: ("", no_rows()))
    def execute(
        self, sql: str, auto_begin: bool = False, fetch: bool = False, limit: int | None = None
    ) -> "tuple[AdapterResponse, agate.Table]":
        """A project's own statement may change any table, so the versions read so far are void."""
        if self.warehouse.reuse.signatures and not (
            "__keel_" in sql or self.dialect.only_reads(sql)
        ):
            self.warehouse.reuse.signatures = {}
        if response := self.nodes.publish_promised(sql):
            return response, no_rows()
        return self.connections.execute(sql, auto_begin, fetch, limit)

    # The life of a node.

    @contextmanager
    def connection_named(
        self, name: str, query_header_context: Any = None, should_release_connection: bool = True
    ) -> Iterator[None]:
        """Commits a node's open work if it succeeds, and drops its scratch relations either way."""
        treat_sigterm_as_ctrl_c(True)
        node = relational_node(name, query_header_context)
        with (
            super().connection_named(name, query_header_context, should_release_connection),
            event_times_of(self, self.warehouse),
            self.nodes.working_on(name),
        ):
            try:
                if node:
                    self.prepare_for(node)
                yield
                self.commit_if_has_connection()
            except KeyboardInterrupt:
                # After an error in a hook or a node, dbt would carry on with the next.
                if name == "master" or node:
                    raise
                raise DbtRuntimeError(_INTERRUPTED) from None

    def prepare_for(self, node: Any) -> None:
        """Runs before dbt compiles the node, and so before it has a context."""
        limit = self.TRAITS.max_relation_name
        if node.resource_type == "test" and len(node.alias) > limit:
            # A test's name is a sentence, which may be too long for the table of its failures.
            node.alias = shorten(node.alias, limit)
            node.relation_name = self.Relation.create_from(self.config, node).render()
        if not node.is_ephemeral_model and self.warehouse.command.writes:
            self.nodes.begin(node, self.Relation.create_from(self.config, node))

    def cleanup_connections(self) -> None:
        if self.warehouse.reuse.unsaved and not self.connections.was_cancelled:
            with self.connection_named("build records"):
                self.nodes.save_records()
        super().cleanup_connections()
        treat_sigterm_as_ctrl_c(False)
        # dbt calls this while Ctrl-C unwinds, and prints a traceback for any error but its own.
        if isinstance(sys.exc_info()[1], KeyboardInterrupt):
            raise DbtRuntimeError(_INTERRUPTED)

    # Relations.

    @listing_for_macros
    def list_schemas(self, database: str) -> list[str]:
        return super().list_schemas(database)

    @listing_for_macros
    def list_relations_without_caching(self, schema_relation: BaseRelation) -> list[BaseRelation]:
        """With the functions, if the project has any: `--defer` asks whether they exist."""
        relations = list(super().list_relations_without_caching(schema_relation))
        folders = getattr(self.config, "function_paths", ())
        if any(Path(self.config.project_root, folder).is_dir() for folder in folders):
            home = schema_relation.without_identifier()
            # A table may have the same name, and then it is the one that counts.
            for name in set(self.list_functions(home)) - {r.identifier for r in relations}:
                relations.append(home.incorporate(path={"identifier": name}, type="function"))
        return relations

    def get_catalog_for_single_relation(self, relation: BaseRelation) -> CatalogTable | None:
        place = str(relation.database), str(relation.schema)
        home = relation.information_schema_only()
        return describe_table(self._get_one_catalog(home, {place[1]}, frozenset({place})), relation)

    def _make_match(
        self, relations_list: list[BaseRelation], database: str, schema: str, identifier: str
    ) -> list[BaseRelation]:
        """Matches letter case as the server does. The list is already that of one schema."""
        alike = [r for r in relations_list if str(r.identifier).lower() == identifier.lower()]
        exact = [r for r in alike if r.identifier == identifier]
        return exact or (alike if alike and self.names_ignore_case() else [])

    # dbt's own macros ask for these.

    @classmethod
    def convert_text_type(cls, agate_table: Any, col_idx: int) -> str:
        return cls.Column.dialect.parse_type("text").sql

    @classmethod
    def convert_number_type(cls, agate_table: Any, col_idx: int) -> str:
        import agate

        dialect = cls.Column.dialect
        has_fractions = agate_table.aggregate(agate.MaxPrecision(col_idx))
        return dialect.parse_type("double" if has_fractions else dialect.integer_types[0]).sql

    @classmethod
    def convert_datetime_type(cls, agate_table: Any, col_idx: int) -> str:
        dialect = cls.Column.dialect
        return dialect.parse_type(f"timestamp({dialect.default_second_digits})").sql

    def valid_incremental_strategies(self) -> list[str]:
        return list(STRATEGIES)
