"""Reads the dictionary. Any filter but equality on one schema makes the server list them all."""

from collections.abc import Iterable, Iterator
from typing import Any

from ._shared.dbt.catalog import catalog_table, table_type
from ._shared.dbt.column import KeelColumn
from ._shared.dbt.relation import KeelRelation
from ._shared.families.trino.column import TrinoColumn
from ._shared.families.trino.dialect import TRINO
from ._shared.run.warehouse import Warehouse


def folded(name: object) -> str:
    """A name as a string. The server folds names to lower case, even quoted ones."""
    return TRINO.string(TRINO.unquote(str(name)).lower())


def column_comment_sql(relation: KeelRelation, column: KeelColumn, comment: str) -> str:
    text = TRINO.string(comment) if comment else "null"
    return f"comment on column {relation.render()}.{column.quoted} is {text}"


class Metadata:
    """Macros reach this as `adapter.metadata()`."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    def dictionary(self, catalog: str | None) -> str:
        name = catalog or self._warehouse.project.credentials.database
        return f"{TRINO.quote(TRINO.unquote(name))}.information_schema"

    def rows_about(self, view: str, relation: KeelRelation) -> str:
        """FROM and WHERE for a relation's rows, or a schema's, in a view of the dictionary."""
        dictionary = self.dictionary(relation.database)
        sql = f"{dictionary}.{view} where table_schema = {folded(relation.schema)}"
        return (
            f"{sql} and table_name = {folded(relation.identifier)}" if relation.identifier else sql
        )

    def relations(self, schema: KeelRelation) -> list[Any]:
        """The dictionary calls a materialized view a table."""
        catalog = schema.database or self._warehouse.project.credentials.database
        return self._warehouse.query(f"""\
select table_catalog, table_name, table_schema, case
  when name is not null then 'materialized_view' when table_type = 'VIEW' then 'view' else 'table'
end as kind
from {self.dictionary(catalog)}.tables
left join (
  select name from system.metadata.materialized_views
  where catalog_name = {folded(catalog)} and schema_name = {folded(schema.schema)}
) on name = table_name
where table_schema = {folded(schema.schema)}""")

    def columns(self, relation: KeelRelation) -> list[KeelColumn]:
        fields = "ordinal_position, column_name, data_type, is_nullable, comment"
        rows = self._warehouse.query(f"select {fields} from {self.rows_about('columns', relation)}")
        # ORDER BY would add a stage to the query, and half to its cost.
        rows.sort(key=lambda row: row["ordinal_position"])
        types = [row["data_type"] for row in rows]
        if "row(" in "".join(types):
            # The dictionary leaves the names of fields unquoted.
            described = self._warehouse.result_columns(f"select * from {relation.render()} limit 0")
            types = [column.data_type for column in described]
        return [
            TrinoColumn.from_description(name, kind, nullable=null == "YES", comment=comment or "")
            for (_, name, _, null, comment), kind in zip(rows, types, strict=True)
        ]

    def catalog(self, catalog: str, schemas: Iterable[str]) -> Any:
        places = (self._warehouse.relation(catalog, schema) for schema in schemas)
        return catalog_table([row for place in places for row in self._catalog_rows(place)])

    def _catalog_rows(self, schema: KeelRelation) -> Iterator[tuple[Any, ...]]:
        kinds = {row["table_name"]: row["kind"] for row in self.relations(schema)}
        comments = dict(
            self._warehouse.query(
                "select table_name, comment from system.metadata.table_comments where "
                f"catalog_name = {folded(schema.database)} "
                f"and schema_name = {folded(schema.schema)}"
            )
        )
        home = str(schema.database).lower(), str(schema.schema).lower()
        for name, *column in self._warehouse.query(
            "select table_name, column_name, ordinal_position, data_type, comment "
            f"from {self.rows_about('columns', schema)} order by table_name, ordinal_position"
        ):
            if name in kinds:
                yield (*home, name, table_type(kinds[name]), comments.get(name), None, *column)
