from dataclasses import replace
from multiprocessing.context import SpawnContext
from types import MappingProxyType
from typing import Any

from dbt.adapters.base import BaseRelation, available
from dbt.adapters.capability import Capability, CapabilityDict, CapabilitySupport, Support
from dbt.adapters.events.logging import AdapterLogger

from ._shared.config.node import ModelSpec, Node, options_of
from ._shared.dbt.adapter import for_macros, inert_while_parsing, listing_for_macros
from ._shared.dbt.compat import delegating
from ._shared.dbt.errors import ServerError
from ._shared.dbt.relation import KeelRelation
from ._shared.families.trino.adapter import TrinoSQLAdapter
from ._shared.families.trino.formats import TableFormat
from ._shared.run.build import Build
from ._shared.run.macros import Context
from ._shared.run.recovery import taking_turn
from .catalog import Catalog, is_s3_tables
from .column import AthenaColumn
from .connections import AthenaConnectionManager
from .contract import AthenaContract
from .engine import AthenaEngine
from .formats import FORMATS, HIVE
from .hive_grammar import backticked, write_type
from .hook_methods import HookMethods, response_as_json
from .macro_steps import create_table_sql
from .old_snapshots import migrate_snapshot
from .partition_batches import partition_batches
from .query_types import describe_query
from .relation import AthenaRelation, TableType
from .storage import TableStorage
from .table_buckets import storage_for
from .table_options import BUILT_IN_CATALOGS, OPTIONS, GlueCatalog, S3TablesCatalog, TableOptions

logger = AdapterLogger("Athena")

_CAPABILITIES = ("TableLastModifiedMetadata", "CatalogsV2")


@delegating("_hook_methods", HookMethods)
class AthenaAdapter(TrinoSQLAdapter):
    ConnectionManager = AthenaConnectionManager
    Relation = AthenaRelation
    Column = AthenaColumn
    OPTIONS = OPTIONS
    MISTAKEN_OPTIONS = MappingProxyType({"partition_by": "partitioned_by"})
    TRAITS = HIVE
    BUILT_IN_CATALOGS = BUILT_IN_CATALOGS
    CATALOG_INTEGRATIONS = (GlueCatalog, S3TablesCatalog)
    _capabilities = CapabilityDict(
        {c: CapabilitySupport(support=Support.Full) for c in Capability if c.name in _CAPABILITIES}
    )

    hive_type = for_macros(write_type)
    create_table_sql = inert_while_parsing(staticmethod(create_table_sql))
    partition_batches = inert_while_parsing(staticmethod(partition_batches))

    def __init__(self, config: Any, mp_context: SpawnContext) -> None:
        super().__init__(config, mp_context)
        self._catalog = Catalog(self.warehouse)
        self._hook_methods = HookMethods(self._catalog)

    def new_engine(self, build: Build[TableOptions]) -> AthenaEngine:
        return AthenaEngine(build, self._catalog)

    def parse_spec(self, node: Node) -> ModelSpec[TableOptions]:
        entry = self.catalog_entry(node.get("config") or {})
        if isinstance(entry, S3TablesCatalog) and not is_s3_tables(node.get("database")):
            options_of(node).fail(
                f"The catalog {entry.name} is in S3 Tables, so its `catalog_database` or the "
                "model's `database` must be 's3tablescatalog/<bucket>'."
            )
        options = TableOptions.parse(node, entry, self.table_type_of(node))
        spec = ModelSpec.parse(node, self.dialect, options)
        return replace(spec, contract=spec.contract and AthenaContract(spec.contract.columns))

    @available
    def table_type_of(self, node: Node) -> str:
        options = options_of(node)
        if is_s3_tables(node.get("database")):
            return options.choice("table_type", ("iceberg",)) or "iceberg"
        if catalog := self.catalog_entry(node.get("config") or {}):
            default = "iceberg" if str(catalog.table_format).lower() == "iceberg" else "hive"
        else:
            name = options.text("catalog_name") or ""
            default = BUILT_IN_CATALOGS.get(name) or self.config.credentials.table_type
        return options.choice("table_type", FORMATS) or default

    def prepare_for(self, node: Any) -> None:
        self.connections.get_thread_connection().handle.catalog = node.database
        super().prepare_for(node)

    # Glue answers what other engines are asked in SQL.

    @available.parse_none
    def format_of(self, relation: BaseRelation) -> TableFormat:
        return self._catalog.format_of(relation)

    @inert_while_parsing
    def storage_of(self, relation: BaseRelation) -> TableStorage:
        return storage_for(self._catalog, relation)

    @listing_for_macros
    def list_schemas(self, database: str) -> list[str]:
        return self._catalog.glue.databases(self._catalog.address(self.Relation.create(database)))

    @available.parse(lambda *_, **__: False)
    def check_schema_exists(self, database: str, schema: str) -> bool:
        return schema.lower() in self.list_schemas(database)

    @available.parse_none
    def create_glue_database(self, relation: KeelRelation) -> None:
        self._catalog.glue.create_database(self._catalog.address(relation))
        self._hook_methods.add_lf_tags_to_database(relation)

    @listing_for_macros
    def list_relations_without_caching(self, schema_relation: BaseRelation) -> list[BaseRelation]:
        return [
            self.Relation.create(
                schema_relation.database,
                schema_relation.schema,
                entry.address.name,
                "view" if entry.type is TableType.VIEW else "table",  # type: ignore[arg-type]
                detailed_table_type=entry.parameters.get("table_type", ""),
            )
            for entry in self._catalog.tables(schema_relation)
        ]

    @available.parse_list
    def glue_columns(self, relation: BaseRelation, node: Any) -> list[Any] | None:
        """Exact for a build or a unit test, and otherwise in Glue's spelling.

        None if only a query can tell.
        """
        if not self._catalog.is_in_glue(relation):
            return None
        if not (entry := self._catalog.entry(relation)):
            return []
        in_unit_test = str(self.connections.get_thread_connection().name).startswith("unit_test.")
        if in_unit_test or (node and node.get("unique_id") in self.nodes.work.running):
            return self._catalog.exact_columns(entry)
        return list(entry.glue_columns())

    @available.parse_none
    def glue_catalog(self, database: str, schemas: set[str]) -> Any:
        return self._catalog.documented(database, schemas)

    @available.parse_list
    def get_column_schema_from_query(self, sql: str) -> list[Any]:
        # A model's query usually has the columns of its table.
        models = [e for key, e in self.nodes.work.running.items() if key.startswith("model.")]
        live = self._catalog.known_entry(models[0].target) if models else None
        likely = [(column.name, column.sql_type.name) for column in live.columns()] if live else []
        columns = describe_query(self.connections, sql, likely)
        return [self.Column.from_description(*column) for column in columns]

    def calculate_freshness_from_metadata(
        self, source: BaseRelation, macro_resolver: Any = None
    ) -> Any:
        """Filters deny `$snapshots`, but not `$history` (the current guide's querying-iceberg)."""
        try:
            return super().calculate_freshness_from_metadata(source, macro_resolver)
        except ServerError as error:
            entry = self._catalog.entry(source) if self._catalog.is_in_glue(source) else None
            is_governed = entry and entry.raw.get("IsRegisteredWithLakeFormation")
            if not (entry and is_governed and entry.type is TableType.ICEBERG):
                raise
            logger.warning(
                f"The freshness of {source} is the time of its last commit, which may be a "
                f"compaction. Its snapshots could not be read: {error.msg}"
            )
        history = source.incorporate(path={"identifier": f"{source.identifier}$history"})
        [(changed, now)] = self.warehouse.query(
            f"select max(made_current_at), now() from {history.quote(identifier=True).render()}"
        )
        age = (now - changed).total_seconds()
        return None, {"max_loaded_at": changed, "snapshotted_at": now, "age": age}

    # For the macros of dbt-athena that projects call.

    @available.parse(lambda *_, **__: "")
    def build_table(self, context: Context, relation: KeelRelation, sql: str) -> str:
        engine = self.nodes.start(context, context["model"], relation.incorporate(type="table"))
        return response_as_json(engine.complete_response(engine.replace_table(sql).as_result("OK")))

    @available.parse_none
    def migrate_snapshot(self, context: Context, name: str, dry_run: bool) -> None:
        for node in context["graph"]["nodes"].values():
            if (node["resource_type"], node["name"]) == ("snapshot", name):
                target = self.warehouse.relation(
                    node["database"], node["schema"], node["alias"], kind="table"
                )
                engine = self.nodes.start(context, node, target)
                assert isinstance(engine, AthenaEngine)
                with taking_turn(engine):
                    migrate_snapshot(engine.tables, dry_run)
                return
        self.fail(f"There is no snapshot named '{name}'.")

    @available
    def quote_seed_column(
        self, column: str, quote_config: bool | None, quote_character: str | None = None
    ) -> str:
        quoted = super().quote_seed_column(column, quote_config)
        return backticked(column) if quote_character == "`" and quoted != column else quoted

    # Macros pass the names that these give to `format_value_for_partition` and `ddl_data_type`.

    @classmethod
    def convert_text_type(cls, agate_table: Any, col_idx: int) -> str:
        return "string"

    @classmethod
    def convert_number_type(cls, agate_table: Any, col_idx: int) -> str:
        numbers = agate_table.columns[col_idx].values_without_nulls()
        return "integer" if all(n == n.to_integral_value() for n in numbers) else "double"

    @classmethod
    def convert_datetime_type(cls, agate_table: Any, col_idx: int) -> str:
        return "timestamp"
