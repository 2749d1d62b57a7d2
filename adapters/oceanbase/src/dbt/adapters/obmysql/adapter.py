from functools import cached_property
from typing import TYPE_CHECKING, Any

from dbt.adapters.base import BaseRelation, ConstraintSupport, available
from dbt.adapters.capability import Capability, CapabilityDict, CapabilitySupport, Support
from dbt_common.contracts.constraints import ConstraintType

from ._shared.config.node import ModelSpec, Node, options_of
from ._shared.dbt.adapter import for_macros
from ._shared.families.mysql.adapter import MySQLAdapter
from .column import OceanBaseColumn
from .connections import OceanBaseConnectionManager
from .expressions import OceanBaseExpressions
from .metadata import read_catalog
from .relation import OceanBaseRelation
from .table_options import OPTIONS, Index, TableOptions, parse_index, read_indexes
from .traits import TRAITS

if TYPE_CHECKING:
    from ._shared.run.build import Build
    from .engine import OceanBaseEngine

_NO_SUCH_TABLE = 1146
_FULL = CapabilitySupport(support=Support.Full)


class ObMySQLAdapter(MySQLAdapter):
    """dbt derives the module's name from this class's, so it follows the profile's `type`."""

    ConnectionManager = OceanBaseConnectionManager
    Relation = OceanBaseRelation
    Column = OceanBaseColumn
    OPTIONS = OPTIONS
    TRAITS = TRAITS
    EXPRESSIONS = OceanBaseExpressions()
    CONSTRAINT_SUPPORT = dict.fromkeys(ConstraintType, ConstraintSupport.ENFORCED)
    _capabilities = CapabilityDict(
        {Capability.MicrobatchConcurrency: _FULL, Capability.TableLastModifiedMetadata: _FULL}
    )

    translate_cast_type = for_macros(OceanBaseColumn.translate_cast_type)
    parse_index = for_macros(parse_index)

    def new_engine(self, build: "Build[TableOptions]") -> "OceanBaseEngine":
        from .engine import OceanBaseEngine

        return OceanBaseEngine(build)

    def parse_spec(self, node: Node) -> ModelSpec[TableOptions]:
        database, schema = node.get("database"), node.get("schema")
        if database not in (None, schema, self.config.credentials.database):
            options_of(node).fail(
                f"its database is '{database}' and its schema '{schema}', but OceanBase has only "
                "one such level. Choose the place with `schema` alone."
            )
        return ModelSpec.parse(node, self.Column.dialect, TableOptions.parse(node))

    @available.parse_list
    def list_indexes(self, relation: OceanBaseRelation) -> list[Index]:
        return read_indexes(self.warehouse.query(f"show index from {relation.render()}"))

    @available.parse_none
    def kind_by_definition(self, schema: str, name: str) -> str:
        """Another thread may have dropped the relation since it was listed."""
        show = f"show create table {self.quote(schema)}.{self.quote(name)}"
        found = self.warehouse.try_query(show, [_NO_SUCH_TABLE])
        is_materialized = found and found[0][1].upper().startswith("CREATE MATERIALIZED VIEW")
        return "materialized_view" if is_materialized else "external"

    @available.parse_none
    def read_catalog(self, schemas: set[str]) -> Any:
        return read_catalog(self.warehouse, schemas)

    def list_functions(self, schema: BaseRelation) -> list[str]:
        listed = self.warehouse.query(
            "select routine_name from information_schema.routines where routine_type = 'FUNCTION' "
            f"and routine_schema = {self.dialect.string(str(schema.schema))}"
        )
        return [row[0] for row in listed]

    def names_ignore_case(self) -> bool:
        return self._lower_case_table_names != 0

    @cached_property
    def _lower_case_table_names(self) -> int:
        return int(self.warehouse.query("select @@lower_case_table_names")[0][0])
