from collections.abc import Mapping
from multiprocessing.context import SpawnContext
from types import ModuleType
from typing import TYPE_CHECKING, Any

from dbt.adapters.base import ConstraintSupport
from dbt.adapters.base.meta import available_property
from dbt.adapters.capability import Capability, CapabilityDict, CapabilitySupport, Support
from dbt_common.contracts.constraints import ConstraintType

from . import ddl
from ._shared.config.node import ModelSpec, Node
from ._shared.dbt.adapter import inert_while_parsing
from ._shared.families.mysql.adapter import MySQLAdapter
from .cluster import Cluster
from .column import DorisColumn
from .connections import DorisConnectionManager
from .dialect import DORIS, DorisDialect
from .expressions import EXPRESSIONS
from .relation import DorisRelation
from .table_options import OPTIONS, TableOptions
from .traits import TRAITS

if TYPE_CHECKING:
    from ._shared.run.build import Build
    from .engine import DorisEngine


class DorisAdapter(MySQLAdapter):
    ConnectionManager = DorisConnectionManager
    Relation = DorisRelation
    Column = DorisColumn
    OPTIONS = OPTIONS
    TRAITS = TRAITS
    EXPRESSIONS = EXPRESSIONS
    CONSTRAINT_SUPPORT = dict.fromkeys(ConstraintType, ConstraintSupport.NOT_SUPPORTED) | {
        ConstraintType.not_null: ConstraintSupport.ENFORCED,
        ConstraintType.primary_key: ConstraintSupport.NOT_ENFORCED,
    }
    _capabilities = CapabilityDict(
        {Capability.MicrobatchConcurrency: CapabilitySupport(support=Support.Full)}
    )

    def __init__(self, config: Any, mp_context: SpawnContext) -> None:
        super().__init__(config, mp_context)
        self._cluster = Cluster(self.warehouse)

    def new_engine(self, build: "Build[TableOptions]") -> "DorisEngine":
        from .engine import DorisEngine

        return DorisEngine(build, self._cluster)

    def parse_spec(self, node: Node) -> ModelSpec[TableOptions]:
        return ModelSpec.parse(node, DORIS, TableOptions.parse(node))

    def pre_model_hook(self, config: Mapping[str, Any]) -> bool:
        """Counts the backends for a project's own materialization, as a `*_sql` macro may not."""
        from ._shared.run.materializations import MATERIALIZATIONS

        return config.get("materialized") not in MATERIALIZATIONS and self._cluster.is_small

    @available_property
    def dialect(self) -> DorisDialect:
        return DORIS

    @available_property
    def ddl(self) -> ModuleType:
        return ddl

    @inert_while_parsing
    def cluster(self) -> Cluster:
        return self._cluster

    def names_ignore_case(self) -> bool:
        return self._cluster.server.names_ignore_case

    def update_column_sql(
        self, dst_name: str, dst_column: str, clause: str, where_clause: str | None = None
    ) -> str:
        """For dbt's own test helpers. Only a unique table takes an UPDATE."""
        value = f"if({where_clause or 'true'}, {clause}, {dst_column}) as {dst_column}"
        return f"insert overwrite table {dst_name} select * replace ({value}) from {dst_name}"
