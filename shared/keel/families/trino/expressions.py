from collections.abc import Sequence

from ...dbt.column import KeelColumn
from ...sql.expressions import Expressions
from ...sql.types import Kind
from .casts import convert, null_safe_parts


class TrinoExpressions(Expressions):
    def null_safe_equals(
        self, left: str, right: str, column: KeelColumn | None, other: KeelColumn | None = None
    ) -> str:
        """COALESCE keeps the planner from making a dynamic filter of the comparison.

        Where such a filter's column has nothing but NULLs, Trino empties the join's other filters
        too, and so loses matches (trinodb/trino#26257).
        """
        types = column.sql_type if column else None, other.sql_type if other else None
        hashed, exact = null_safe_parts(left, types[0], right, types[1])
        return f"{hashed} and coalesce({exact}, false)"

    def sole_match(self, left: str, right: str, column: KeelColumn | None) -> str:
        """With no other filter to spoil, the dynamic filter is safe, and spares the join rows."""
        return " and ".join(null_safe_parts(left, column.sql_type if column else None, right, None))

    def equals(
        self, left: str, right: str, column: KeelColumn | None, other: KeelColumn | None
    ) -> str:
        """`=` is false for NaN, and unknown for a nested value that holds a NULL."""
        kinds = {side and side.sql_type.kind for side in (column, other)}
        if kinds in ({Kind.INTEGER}, {Kind.TEXT}):
            return f"{left} = {right}"
        return super().equals(left, right, column, other)

    def same_cells(self, left: str, right: str, column: KeelColumn, other: KeelColumn) -> str:
        _, exact = null_safe_parts(left, column.sql_type, right, other.sql_type)
        return exact

    def rough_identity(self, expression: str, column: KeelColumn | None) -> str:
        if column and column.sql_type.name == "varchar":
            return f"from_big_endian_64(xxhash64(to_utf8({expression})))"
        return expression

    def converted_value(self, source: KeelColumn, into: KeelColumn) -> str:
        return convert(source.quoted, source.sql_type, into.sql_type)

    def is_among(self, value: str, literals: Sequence[str]) -> str:
        return f"{value} in ({', '.join(literals)})"

    def just_after(self, moment: str) -> str:
        """A millisecond, which every table format can store."""
        return f"date_add('millisecond', 1, coalesce({moment}, cast(null as timestamp(3))))"

    def stored_as(self, value: str, column: KeelColumn) -> str:
        """A time is put in the session's zone, as a bare cast would drop its offset."""
        if column.sql_type.kind is Kind.TIMESTAMP and value != "null":
            zoned = f"cast({value} as timestamp({column.sql_type.scale}) with time zone)"
            value = f"at_timezone({zoned}, current_timezone())"
        return super().stored_as(value, column)
