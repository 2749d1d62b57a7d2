"""Reads the cluster and its dictionary. Macros reach this as `adapter.cluster()`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

from ._shared.dbt.catalog import catalog_table, table_type
from ._shared.dbt.relation import KeelRelation
from ._shared.run.warehouse import Warehouse
from .column import DorisColumn
from .dialect import DORIS
from .relation import is_internal
from .server import Server
from .show_create import read_table
from .table import Rollup, Table

_DEFAULT_REPLICAS = 3


class Cluster:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    @property
    def server(self) -> Server:
        return Server.of(self._warehouse.connections.get_thread_connection().handle.variables)

    @cached_property
    def is_small(self) -> bool:
        """Backends that are down count, so that an outage never lowers a table's replication."""
        backends = self._warehouse.try_query("show backends", ["denied"])
        return backends is not None and len(backends) < _DEFAULT_REPLICAS

    def rows_about(self, view: str, relation: KeelRelation) -> str:
        """FROM and WHERE for a relation's rows, or a schema's, in a view of the dictionary."""
        catalog = "" if is_internal(relation) else f"{DORIS.quote(str(relation.database))}."
        schema, name = DORIS.string(str(relation.schema)), relation.identifier
        sql = f"{catalog}information_schema.{view} where table_schema = {schema}"
        return f"{sql} and table_name = {DORIS.string(name)}" if name else sql

    def relations(self, schema: KeelRelation) -> list[tuple[Any, ...]]:
        """Only mv_infos() tells a materialized view from a table. An unfamiliar type is a table."""
        place = schema.without_identifier().quote(database=True, schema=True)
        sql = f"show full tables from {place}"
        if is_internal(schema):
            # MetadataGenerator.java. For a missing database it gives the usual error.
            database = DORIS.plain_string(str(place.schema))
            tables = self.rows_about("tables", cast(KeelRelation, place))
            sql = (
                f"select table_name, table_type from {tables} "
                f"union all select Name, 'MV' from mv_infos('database' = {database})"
            )
        listed = self._warehouse.try_query(sql, ["missing"]) or []
        kinds = {row[0]: "view" if row[1] in ("VIEW", "SYSTEM VIEW") else "table" for row in listed}
        kinds |= {row[0]: "materialized_view" for row in listed if row[1] == "MV"}
        return [(place.database, name, place.schema, kind) for name, kind in kinds.items()]

    def columns(self, relation: KeelRelation) -> list[DorisColumn]:
        """Without their descriptions, which take a second statement."""
        described = self._warehouse.try_query(f"desc {relation.render()}", ["missing"])
        return [DorisColumn.from_describe(row) for row in described or ()]

    def listed_columns(self, relation: KeelRelation) -> list[DorisColumn]:
        columns = self.columns(relation)
        rows = self.rows_about("columns", relation)
        sql = f"select column_name, column_type, column_comment from {rows}"
        listed = {name: rest for name, *rest in self._warehouse.query(sql)} if columns else {}
        return [c.as_listed(*listed[c.name]) if c.name in listed else c for c in columns]

    def comment(self, relation: KeelRelation) -> str:
        rows = self._warehouse.query(
            f"select table_comment from {self.rows_about('tables', relation)}"
        )
        return str(rows[0][0] or "") if rows else ""

    def table(self, relation: KeelRelation, with_comments: bool = False) -> Table:
        columns = self.listed_columns(relation) if with_comments else self.columns(relation)
        show = f"show create table {relation.render()}"
        table = read_table(
            self._warehouse.query(show)[0][1] if is_internal(relation) else None, columns
        )
        return replace(table, comment=self.comment(relation)) if with_comments else table

    def rollups(self, table: KeelRelation) -> list[Rollup]:
        """The table comes first. Only an index's first row is named (DescribeCommand.java)."""
        indexes: list[list[Any]] = []
        for row in self._warehouse.query(f"desc {table.render()} all"):
            if row["IndexName"]:
                indexes.append([])
            if row["Visible"] == "true":
                indexes[-1].append(row)
        return [
            Rollup(
                rows[0]["IndexName"],
                columns=[row["Field"] for row in rows],
                keys=[row["Field"] for row in rows if row["Key"] == "true"],
                is_view=any(row["DefineExpr"] or row["WhereClause"] for row in rows),
            )
            for rows in indexes[1:]
        ]

    def catalog(self, catalog: str, schemas: Iterable[str]) -> Any:
        places = (self._warehouse.relation(catalog, schema) for schema in schemas)
        return catalog_table([row for place in places for row in self._catalog_rows(place)])

    def _catalog_rows(self, schema: KeelRelation) -> Iterator[tuple[Any, ...]]:
        kinds = {relation.identifier: relation.type for relation in self._warehouse.beside(schema)}
        for name, about, column, position, spelling, comment in self._warehouse.query(f"""\
select t.table_name, table_comment, column_name, ordinal_position, column_type, column_comment
from (select table_name, table_comment from {self.rows_about("tables", schema)}) t
join (
  select table_name, column_name, ordinal_position, column_type, column_comment
  from {self.rows_about("columns", schema)}
) c on c.table_name = t.table_name
order by t.table_name, ordinal_position"""):
            kind = table_type(kinds.get(name, "table"))
            table = schema.database, schema.schema, name, kind, about or None
            spelling = "boolean" if spelling == "tinyint(1)" else DORIS.parse_type(spelling).sql
            yield (*table, None, column, position, spelling, comment or None)
