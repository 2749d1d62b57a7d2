"""Creates tables: the model's own, copies of a live one, and scratch ones."""

from dbt_common.exceptions import DbtRuntimeError

from ._shared.dbt.column import Columns
from ._shared.dbt.errors import ServerError, tolerating
from ._shared.dbt.relation import KeelRelation
from ._shared.families.trino.engine import TrinoSQLEngine
from ._shared.lazy import lazy
from ._shared.run.receipt import Receipt
from ._shared.sql.rows import Rows
from ._shared.sql.statements import insert_sql
from .connectors import Connector
from .definition import Definition, Properties, read_definition
from .server import Server
from .table_options import TableOptions

#: How CREATE OR REPLACE fails where a Hive metastore refuses columns that have moved
#: (trinodb/trino#25339), or Iceberg misses one that partitioned the table (#29479).
_CANNOT_REPLACE = (
    "HIVE_METASTORE_ERROR",
    "ICEBERG_COMMIT_ERROR",
    "ICEBERG_INVALID_METADATA",
    "GENERIC_INTERNAL_ERROR",
)
_UNSTORABLE = ("TOO_PRECISE", "NOT_SUPPORTED", "COLUMN_TYPE_UNKNOWN", "DELTA_LAKE_INVALID_SCHEMA")


def _shape(columns: Columns) -> list[tuple[str, str]]:
    return [(column.name.lower(), column.sql_type.sql) for column in columns]


class Tables:
    """Macros reach this as `engine.tables`."""

    def __init__(self, engine: TrinoSQLEngine[TableOptions], server: Server) -> None:
        self._engine, self._server, self._build = engine, server, engine.build
        self._catalog = str(engine.target.database)
        #: Why the live table could not be replaced, once that has been tried.
        self._refusal: ServerError | None = None

    @lazy
    def connector(self) -> Connector:
        options = self._engine.options
        connector = self._server.connector(self._catalog, options.properties.table_type)
        return connector.on_server(self._server.release, options.wants_replace)

    @property
    def properties(self) -> Properties:
        """The configured ones. A connector for one format has no `type` to set."""
        properties = self._engine.options.properties
        is_typed = properties.table_type and not self._server.has_one_format(self._catalog)
        return properties if is_typed else properties.without("type")

    def scratch_location(self, relation: KeelRelation) -> str | None:
        """Beside a configured location, as the schema may have none, if DROP will clear it."""
        location, name = self._engine.options.properties.location, str(relation.identifier)
        if not (location and self.connector.owns_locations):
            return None
        return location + name[name.rindex("__keel_") :]

    def create_sql(
        self, relation: KeelRelation, like: Definition | None = None, columns: str = ""
    ) -> str:
        """With the config's properties, or those of a definition."""
        properties = like.properties.at(self.properties.location) if like else self.properties
        if relation.scratch_role and not self.replaces(relation):
            properties = properties.at(self.scratch_location(relation))
        verb = "create or replace" if self.replaces(relation) else "create"
        comment = f"comment {like.comment}" if like and like.comment else ""
        parts = verb, "table", relation.render(), columns, comment, str(properties)
        return " ".join(filter(None, parts))

    def replaces(self, relation: KeelRelation) -> bool:
        """Whether it is the live table, under its own name or set aside."""
        is_live = relation.identifier == self._build.target.identifier and self._build.existing
        return bool(is_live) or relation.scratch_role == "old"

    def model_sql(self, relation: KeelRelation, sql: str) -> str:
        """As with dbt-trino, an override gets a fourth argument only if it is to replace."""
        if self._engine.options.wants_replace and not relation.scratch_role:
            return self._build.macros.sql("create_table_as", False, relation, sql, "replace")
        return self._build.macros.sql("get_create_table_as_sql", False, relation, sql)

    def create_scratch(self, relation: KeelRelation, sql: str) -> int | None:
        """Parquet gives every value back as it was, which the catalog's default format may not."""
        parquet = {"format": "'PARQUET'"} if self.connector.has_file_formats else {}
        properties = Properties({**self.properties.only("type").values, **parquet})
        create = f"create table {relation} {properties.at(self.scratch_location(relation))} as"
        return self._build.warehouse.execute(f"{create}\n{sql}").rows_affected

    def try_replace(self, sql: str) -> Receipt | None:
        """Most reruns take one statement, with no look at the query's types.

        The server refuses the types that the connector lacks, and the WHERE those that it would
        round. Either leaves the table alone.
        """
        if not (rounded := self.connector.rounded_types):
            return None
        # A typed NULL, since a filter cannot build a row of over 64 fields (trinodb/trino#30279).
        row = "if(false, (select * from keel_model limit 0))"
        is_rounded = f"regexp_like(typeof({row}), '{rounded}')"
        guarded = (
            f"with keel_model as (\n{sql}\n)\nselect * from keel_model\n"
            f"where if({is_rounded}, fail('keel: too precise'), true)"
        )
        with tolerating(_UNSTORABLE):
            return self._replace(self.model_sql(self._build.target, guarded))
        return None

    def _replace(self, statement: str) -> Receipt | None:
        try:
            return None if self._refusal else self._build.run_main(statement)
        except ServerError as error:
            if error.cause not in _CANNOT_REPLACE:
                raise
            self._refusal = error
            return None

    def create(self, relation: KeelRelation, rows: Rows, like: Definition | None = None) -> Receipt:
        engine, build = self._engine, self._build
        properties = like.properties if like else self.properties
        rows = engine.ready_to_store(rows, properties.strings("partitioned_by"))
        if relation.scratch_role == "new":
            self.refuse_occupied_location(like)
        is_strict = self.connector.enforces_not_null and not all(c.nullable for c in rows.columns)
        if (
            relation.scratch_role
            and not self.replaces(relation)
            and is_strict
            and (like or not build.macros.override_of("create_table_as"))
        ):
            # CREATE TABLE ... AS cannot declare NOT NULL.
            columns = (
                f"{c.quoted} {c.data_type}{' not null' * (not c.nullable)}" for c in rows.columns
            )
            build.warehouse.execute(self.create_sql(relation, like, f"({', '.join(columns)})"))
            return build.run_main(insert_sql(relation, rows.columns, rows))
        if like or build.node["resource_type"] == "seed":
            sql = f"{self.create_sql(relation, like)} as\n{rows.sql}"
        else:
            sql = self.model_sql(relation, rows.sql)
        if receipt := self._replace(sql) if self.replaces(relation) else build.run_main(sql):
            return receipt
        # With the same columns the cause is another, or the commit went through after all.
        # A table that was set aside has a fixed location, which no other can take.
        is_alike = _shape(rows.columns) == _shape(engine.columns_of(relation))
        if self._refusal and (is_alike or relation.scratch_role):
            raise self._refusal
        return engine.replace(lambda new: self.create(new, rows, like), one_statement=False)

    def refuse_occupied_location(self, like: Definition | None = None) -> None:
        live, location = self._build.existing, self._engine.options.properties.location
        if not ((like or location) and live) or live.is_view:
            return
        stored = (like or read_definition(self._build.warehouse, live)).properties
        if (location and location == stored.location) or (
            like and stored.strings("external_location")
        ):
            raise DbtRuntimeError(
                f"{live} must be rebuilt, but the {self.connector.name} connector cannot replace "
                f"it at its fixed location, {stored.location}. Leave the location to the schema, "
                "or give each build a new one. Nothing was changed."
            )

    def copy_sql(self, relation: KeelRelation, destination: KeelRelation) -> str:
        """For a metastore that cannot rename."""
        definition = read_definition(self._build.warehouse, relation)
        if relation.is_view:
            return f"create view {destination}{definition.body}"
        comment = f" comment {definition.comment}" if definition.comment else ""
        properties = definition.properties.at(None).without("storage_schema")
        if not relation.is_materialized_view:
            return f"create table {destination}{comment} {properties} as select * from {relation}"
        grace = f" grace period {definition.grace_period}" if definition.grace_period else ""
        refresh = self._build.macros.sql("refresh_materialized_view", destination)
        return (
            f"create materialized view {destination}{grace}{comment} {properties}"
            f"{definition.query};\n{refresh}"
        )
