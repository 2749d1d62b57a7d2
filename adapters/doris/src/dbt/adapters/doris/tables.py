"""Creates tables with exact columns, and then fills them.

CREATE TABLE ... AS cannot order a key nor take NOT NULL or an index, and on older releases it cuts
text to the length that it chose. So it fills only a plain table, on a release that would refuse.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from . import ddl, planning
from ._shared.dbt.column import Columns, find_column
from ._shared.dbt.errors import ServerError
from ._shared.dbt.relation import KeelRelation
from ._shared.run import checks
from ._shared.run.engine import Engine
from ._shared.run.receipt import Receipt
from ._shared.run.warehouse import Causes
from ._shared.sql.keys import Key, resolve_keys
from ._shared.sql.rows import Rows
from ._shared.sql.statements import insert_query_sql
from .cluster import Cluster
from .column import DorisColumn
from .connections import ANY_OTHER_ERROR
from .dialect import MAX_VARCHAR
from .expressions import EXPRESSIONS
from .refusals import refuse_long_key, refuse_merged_rows
from .relation import is_internal
from .table import Table
from .table_options import TableOptions


class Tables:
    """Macros reach this as `engine.tables`."""

    def __init__(self, engine: Engine[TableOptions], cluster: Cluster) -> None:
        self.engine, self.cluster = engine, cluster
        self._build, self._warehouse = engine.build, engine.warehouse

    def design(
        self, relation: KeelRelation, columns: Sequence[DorisColumn] = (), scratch: bool = False
    ) -> Table:
        options = self.engine.options
        if not is_internal(relation):
            table = planning.plan_external_table(options, columns)
            return replace(table, partitioning=None) if scratch else table
        if scratch:
            return planning.plan_scratch_table(options, columns, self.cluster.is_small)
        if relation.is_materialized_view:
            table = planning.plan_materialized_view(options, self.cluster.is_small)
        else:
            table = planning.plan_table(options, self.documented(columns), self.cluster.is_small)
        return replace(table, comment=self.engine.spec.comment)

    def properties(self, defaults: Mapping[str, object]) -> dict[str, str]:
        """For a CREATE TABLE that a project writes itself."""
        values = {name: str(value) for name, value in defaults.items()} | dict(
            self.engine.options.properties
        )
        return planning.replicated(
            values, is_internal(self._build.target) and self.cluster.is_small
        )

    def documented(self, columns: Sequence[DorisColumn]) -> list[DorisColumn]:
        """With the descriptions that `persist_docs` asks for."""
        descriptions = {
            column.name: docs["description"]
            for name, docs in self.documented_columns.items()
            if (column := find_column(columns, name))
            and (column.name == name or not docs.get("quote"))
        }
        return [replace(c, comment=descriptions.get(c.name, c.comment)) for c in columns]

    @property
    def documented_columns(self) -> Mapping[str, Mapping[str, str]]:
        node = self._build.node
        wanted = (node.get("config", {}).get("persist_docs") or {}).get("columns")
        return node.get("columns", {}) if wanted else {}

    @property
    def takes_repeated_keys(self) -> bool:
        """With no strategy given, a table is unique only to be faster. Its rows may share a key."""
        config = self._build.node["config"]
        is_chosen = self.engine.options.model or config.get("incremental_strategy")
        return config["materialized"] == "incremental" and not is_chosen

    @property
    def _names_columns(self) -> bool:
        options = self.engine.options
        return bool(options.places_rows or options.indexes or self.documented_columns)

    def _try_one_statement(self, relation: KeelRelation, sql: str) -> Receipt | None:
        """Only for a table that gets no later rows, as a column may keep its source's NOT NULL.

        Text that is too long fails it, also inside a nested type (vtablet_block_convertor.cpp).
        """
        is_plain = not (self.engine.spec.contract or self._names_columns)
        is_final = self._build.node["config"]["materialized"] == "table"
        if not (is_plain and is_final) or self.cluster.server.cuts_text:
            return None
        table = self.design(relation)
        try:
            return self._build.run_main(f"{ddl.create_table(relation, table)} as\n{sql}")
        except ServerError as error:
            # Where the query's types are not the trouble, a second try would fail alike.
            if error.cause != "bad rows" and (
                error.cause != ANY_OTHER_ERROR
                or self._of_empty_table(relation, sql, table, [ANY_OTHER_ERROR])
            ):
                raise
        return None

    def create(self, relation: KeelRelation, sql: str, distinct_keys: Sequence[Key]) -> Receipt:
        if receipt := self._try_one_statement(relation, sql):
            return receipt
        if contract := self.engine.spec.contract:
            rows = self._within_contract(sql)
            declared = cast("Sequence[DorisColumn]", contract.declared(rows.columns))
            table = self._create(relation, self.design(relation, declared))
        else:
            table, rows = self._create_for(relation, sql)
        table, receipt = self._fill(relation, table, rows, may_uncap=not contract)
        if self.has_merged_rows(relation, table, receipt.rows, must_keep_all=bool(distinct_keys)):
            if self.takes_repeated_keys:
                self._drop(relation)
                return self._fill(relation, self._create(relation, table.as_duplicate()), rows)[1]
            keys = distinct_keys or resolve_keys(table.keys, rows.columns)
            checks.refuse_duplicate_keys(self.engine, rows, keys)
            refuse_merged_rows(table)
        if not table.is_unique_by(distinct_keys):
            checks.refuse_duplicate_keys(self.engine, Rows.stored_in(relation, []), distinct_keys)
        return receipt

    def stage(self, relation: KeelRelation, sql: str, columns: Sequence[DorisColumn] = ()) -> Rows:
        rows = Rows(sql, columns)
        if columns:
            table = self._create(relation, self.design(relation, columns, scratch=True))
        else:
            table, rows = self._create_for(relation, sql, scratch=True)
        table, receipt = self._fill(relation, table, rows, may_uncap=True)
        return Rows.stored_in(relation, table.columns, receipt.rows)

    def _create(self, relation: KeelRelation, table: Table) -> Table:
        self._warehouse.execute(ddl.create_table(relation, table))
        return table

    def _create_for(
        self, relation: KeelRelation, sql: str, scratch: bool = False
    ) -> tuple[Table, Rows]:
        """Only CREATE TABLE ... AS tells a stored column's length from a guess.

        Its table stays if it is the one that is wanted. It refuses TIME, and a bitmap that is
        computed (CreateTableCommand.java).
        """
        is_known = scratch or not self._names_columns
        wanted = self.design(relation, scratch=scratch) if is_known else None
        found = self._of_empty_table(relation, sql, wanted, [ANY_OTHER_ERROR])
        columns = planning.as_created(found) or planning.storable(self._of_view(sql))
        table = self.design(relation, columns, scratch)
        if not (wanted and _shape(found) == _shape(columns)):
            if found:
                self._drop(relation)
            self._create(relation, table)
        return table, Rows(sql, columns)

    def describe(self, sql: str) -> list[DorisColumn]:
        """A view may fail where the query would not, as after an emoji (BaseViewInfo.java)."""
        if columns := self._of_view(sql, [ANY_OTHER_ERROR]):
            return columns
        empty = self._build.new_scratch("tmp")
        columns = self._of_empty_table(empty, sql)
        self.engine.discard(empty)
        return columns

    def _of_view(self, sql: str, tolerated: Causes = ()) -> list[DorisColumn]:
        view = self._build.new_scratch("tmp", "view")
        columns = self._describe_as(view, f"create view {view} as\n{sql}", tolerated)
        self.engine.discard(view)
        return columns

    def _of_empty_table(
        self, relation: KeelRelation, sql: str, table: Table | None = None, tolerated: Causes = ()
    ) -> list[DorisColumn]:
        """Leaves the table, which by default has the cheapest layout."""
        table = table or replace(self.design(relation, scratch=True), buckets="1")
        no_rows = self._build.macros.sql("get_empty_subquery_sql", sql)
        create = f"{ddl.create_table(relation, table)} as\n{no_rows}"
        return self._describe_as(relation, create, tolerated)

    def _describe_as(
        self, relation: KeelRelation, create: str, tolerated: Causes = ()
    ) -> list[DorisColumn]:
        """There are no columns if the statement fails for a tolerated cause."""
        return self.cluster.columns(relation) if self._warehouse.attempt(create, tolerated) else []

    def _within_contract(self, sql: str) -> Rows:
        """Older releases store NULL for an integer out of range, so doubtful rows are staged."""
        engine, contract = self.engine, self.engine.spec.contract
        assert contract
        columns = planning.storable(checks.describe_under_contract(engine, contract, sql).columns)
        types = {column.name.lower(): column.sql_type for column in columns}
        if all(
            not c.required and c.sql_type.holds(types[c.name.lower()]) for c in contract.columns
        ):
            return Rows(sql, columns)
        staged = self.stage(self._build.new_scratch("tmp"), sql, columns)
        return EXPRESSIONS.converted(
            staged, checks.enforce_contract(engine, contract, staged).columns
        )

    def _fill(
        self, relation: KeelRelation, table: Table, rows: Rows, may_uncap: bool = False
    ) -> tuple[Table, Receipt]:
        """Also returns the table's definition, which has `string` where a value needed that."""
        capped = table.capped_columns if may_uncap else []
        insert = insert_query_sql(relation, rows.columns, rows.sql)
        if relation.scratch_role != "tmp":
            self._build.note_main(insert)
        response = self._warehouse.attempt(insert, ["bad rows"] if capped else [])
        if response and not (capped and self._may_have_cut(relation, capped)):
            return table, Receipt.of(response)
        self._drop(relation)
        return self._fill(relation, self._create(relation, table.uncapped()), rows)

    def _may_have_cut(self, relation: KeelRelation, columns: Columns) -> bool:
        """A cut falls between characters, so it can leave three bytes unused."""
        is_full = " or ".join(f"length({column.quoted}) >= {MAX_VARCHAR - 3}" for column in columns)
        return self.cluster.server.cuts_text and checks.has_row(self.engine, relation, is_full)

    def _drop(self, relation: KeelRelation) -> None:
        self._warehouse.execute(self._build.macros.sql("drop_table", relation))

    def has_merged_rows(
        self, relation: KeelRelation, table: Table, count: int | None, must_keep_all: bool = False
    ) -> bool:
        """Whether a new table merged rows that share a key. Fails if a key may have been cut."""
        texts = [column for column in table.placing_columns if column.char_size == MAX_VARCHAR]
        counts = table.picks_arbitrarily or (table.model == "unique" and must_keep_all)
        if not (texts or counts):
            return False
        lengths = "".join(f", max(length({c.quoted})) as longest_{n}" for n, c in enumerate(texts))
        [(kept, *longest)] = self._warehouse.query(
            f"select count(*) as kept{lengths} from {relation}"
        )
        for column, length in zip(texts, longest, strict=True):
            if (length or 0) >= MAX_VARCHAR:
                refuse_long_key(column)
        return counts and kept != count

    # For the materializations of dbt and of projects.

    def checked_query(self, sql: str) -> str:
        """The query, checked against any contract and in its types."""
        if not (contract := self.engine.spec.contract):
            return sql
        described = checks.describe_under_contract(self.engine, contract, sql)
        rows = Rows(sql, planning.storable(described.columns))
        return EXPRESSIONS.converted(
            rows, checks.enforce_contract(self.engine, contract, rows).columns
        ).sql

    def create_and_fill(self, relation: KeelRelation, sql: str, temporary: bool) -> str:
        if not is_internal(relation):
            return (
                f"{ddl.create_table(relation, self.design(relation, scratch=temporary))} as\n{sql}"
            )
        rows = Rows(sql, planning.storable(self.describe(sql)))
        columns = rows.columns
        if (contract := self.engine.spec.contract) and not temporary:
            checks.require_declared_columns(self.engine, contract, columns)
            columns = checks.enforce_contract(self.engine, contract, rows).columns
        table = self.design(relation, cast("Sequence[DorisColumn]", columns), scratch=temporary)
        return (
            f"{ddl.create_table(relation, table)};\n{insert_query_sql(relation, rows.columns, sql)}"
        )


def _shape(columns: Columns) -> list[tuple[str, bool]]:
    return [(column.data_type, column.nullable) for column in columns]
