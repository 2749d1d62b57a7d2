from collections.abc import Mapping
from dataclasses import dataclass
from multiprocessing.context import SpawnContext
from typing import TYPE_CHECKING, Any

from dbt.adapters.base import BaseRelation, available
from dbt.adapters.capability import Capability, CapabilityDict, CapabilitySupport, Support
from dbt.adapters.contracts.relation import ComponentName, RelationType
from dbt.adapters.events.logging import AdapterLogger

from ._shared.config.node import ModelSpec, Node
from ._shared.config.options import Options
from ._shared.dbt.adapter import for_macros, inert_while_parsing
from ._shared.dbt.errors import tolerating
from ._shared.dbt.relation import KeelRelation
from ._shared.families.trino.adapter import TrinoSQLAdapter
from .connections import TrinoConnectionManager
from .connectors import UNKNOWN, Connector
from .metadata import Metadata, column_comment_sql, folded
from .routing import Routing
from .server import Server
from .table_options import OPTIONS, TableOptions, TrinoCatalog

if TYPE_CHECKING:
    from ._shared.run.build import Build
    from .engine import TrinoEngine

logger = AdapterLogger("Trino")

_ALL_KINDS = frozenset({RelationType.Table, RelationType.View, RelationType.MaterializedView})


@dataclass(frozen=True, eq=False, repr=False)
class TrinoRelation(KeelRelation):
    # A subquery needs no alias, which leaves room for the model's own after a filtered ref().
    require_alias: bool = False
    renameable_relations: frozenset[RelationType] = _ALL_KINDS
    replaceable_relations: frozenset[RelationType] = frozenset({RelationType.View})

    def _is_exactish_match(self, field: ComponentName, value: str) -> bool:
        """The server folds every name to lower case."""
        return self.path.get_lowered_part(field) == value.lower()


class TrinoAdapter(TrinoSQLAdapter):
    ConnectionManager = TrinoConnectionManager
    Relation = TrinoRelation
    OPTIONS = OPTIONS
    TRAITS = UNKNOWN
    CATALOG_INTEGRATIONS = (TrinoCatalog,)
    BUILT_IN_CATALOGS = ("trino_default",)
    _capabilities = CapabilityDict(
        {Capability.TableLastModifiedMetadata: CapabilitySupport(support=Support.Full)}
    )

    folded = for_macros(folded)
    column_comment_sql = for_macros(column_comment_sql)

    def __init__(self, config: Any, mp_context: SpawnContext) -> None:
        super().__init__(config, mp_context)
        self._server = Server(self.warehouse)
        if config.credentials.starburst_url:
            logger.warning(
                "The `starburst_*` fields are ignored: descriptions are stored as comments only."
            )

    def new_engine(self, build: "Build[TableOptions]") -> "TrinoEngine":
        from .engine import TrinoEngine

        return TrinoEngine(build, self._server)

    def parse_spec(self, node: Node) -> ModelSpec[TableOptions]:
        options = TableOptions.parse(node, self.catalog_entry(node.get("config") or {}))
        return ModelSpec.parse(node, self.dialect, options)

    def pre_model_hook(self, config: Mapping[str, Any]) -> None:
        connection = self.connections.get_thread_connection()
        values = {name: config.get(name) for name in Routing.__annotations__}
        routing = Routing.parse(Options(values, f"'{connection.name}'"))
        connection.handle.reset(connection.credentials.routing.under(routing))

    def create_schema(self, relation: BaseRelation) -> None:
        """IF NOT EXISTS can lose a race, and a Hive metastore then deletes the winner's folder.

        Two catalogs may share a metastore, so threads take turns by the schema's name alone.
        """
        turn = self.warehouse.exclusively(f"schema {relation.schema}".lower())
        with turn, tolerating(["ALREADY_EXISTS", "SCHEMA_ALREADY_EXISTS"]):
            super().create_schema(relation)

    @inert_while_parsing
    def metadata(self) -> Metadata:
        return Metadata(self.warehouse)

    @available.parse_list
    def get_column_schema_from_query(self, sql: str) -> list[Any]:
        _, cursor = self.connections.add_select_query(sql)
        return [self.Column.from_description(*column) for column in cursor.description]

    @available.parse_none
    def format_of(self, relation: BaseRelation) -> Connector:
        return self._server.connector(str(relation.database))

    def list_functions(self, schema: BaseRelation) -> list[str]:
        tolerated = ["SCHEMA_NOT_FOUND", "SYNTAX_ERROR"]
        listed = self.warehouse.try_query(f"show functions from {schema}", tolerated)
        return [row[0] for row in listed or ()]
