"""What the adapters on Trino's SQL share."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from dbt.adapters.base import BaseRelation, ConstraintSupport, available
from dbt.adapters.sql import SQLAdapter
from dbt_common.contracts.constraints import ConstraintType

from ...dbt.adapter import KeelAdapter, for_macros
from . import syntax
from .catalogs import CatalogEntry
from .column import TrinoColumn
from .expressions import TrinoExpressions
from .formats import TableFormat


class TrinoSQLAdapter(KeelAdapter):
    Column = TrinoColumn
    EXPRESSIONS = TrinoExpressions()
    CONSTRAINT_SUPPORT = {  # noqa: RUF012
        **dict.fromkeys(ConstraintType, ConstraintSupport.NOT_SUPPORTED),
        ConstraintType.not_null: ConstraintSupport.ENFORCED,
    }

    #: Values of `catalog_name` that need no entry in catalogs.yml.
    BUILT_IN_CATALOGS: ClassVar[Collection[str]] = ()

    has_own_limit = for_macros(syntax.has_own_limit)
    split_statements = for_macros(syntax.split_statements)

    @available.parse_none
    @abstractmethod
    def format_of(self, relation: BaseRelation) -> TableFormat:
        """For a table that no node's config describes."""

    def catalog_entry(self, config: Mapping[str, Any]) -> CatalogEntry | None:
        name = config.get("catalog_name")
        if not name or name in self.BUILT_IN_CATALOGS:
            return None
        entry: CatalogEntry = self.get_catalog_integration(name)
        return entry

    @available
    def build_catalog_relation(self, config: Any) -> Any:
        """dbt reads `catalog_database` from this."""
        return self.catalog_entry(config.config or {})

    @available.parse_none
    def register_unit_test_columns(self, relation: BaseRelation, columns: list[Any]) -> str:
        """A unit test asks for a table only to read its columns, so it gets no SQL to make one."""
        self.nodes.work.unit_test_columns[relation.render()] = columns
        return ""

    @available.parse_list
    def get_columns_in_relation(self, relation: BaseRelation) -> list[Any]:
        unit_test_columns = self.nodes.work.unit_test_columns.get(relation.render())
        return unit_test_columns or list(SQLAdapter.get_columns_in_relation(self, relation))

    @available.parse_none
    def drop_relation(self, relation: BaseRelation) -> None:
        if not self.nodes.work.unit_test_columns.pop(relation.render(), None):
            SQLAdapter.drop_relation(self, relation)

    def run_sql_for_tests(self, sql: str, fetch: str | None, conn: Any) -> Any:
        rows = self.connections.add_query(sql, auto_begin=False)[1].fetchall()
        return {"all": rows, "one": rows[0] if rows else None}.get(fetch or "")

    @classmethod
    def date_function(cls) -> str:
        return "current_timestamp"

    def timestamp_add_sql(self, add_to: str, number: int = 1, interval: str = "hour") -> str:
        return f"date_add('{interval}', {number}, {add_to})"
