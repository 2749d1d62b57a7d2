"""How an engine compares and matches values. Keys and snapshots rest on these."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..dbt.column import Columns, KeelColumn, by_name
from .keys import Key
from .rows import Rows
from .statements import DEST, SOURCE, keyed


class Expressions(ABC):
    @abstractmethod
    def null_safe_equals(
        self, left: str, right: str, column: KeelColumn | None, other: KeelColumn | None = None
    ) -> str:
        """NULL matches NULL, and text matches exactly. The sides' columns, if known, follow."""

    def equals(
        self, left: str, right: str, column: KeelColumn | None, other: KeelColumn | None
    ) -> str:
        """As `null_safe_equals`, where one side is never NULL, which can make a join cheaper."""
        return self.null_safe_equals(left, right, column, other)

    def sole_match(self, left: str, right: str, column: KeelColumn | None) -> str:
        """As `null_safe_equals`, in a join that compares nothing else of its two sides."""
        return self.null_safe_equals(left, right, column)

    def same_cells(self, left: str, right: str, column: KeelColumn, other: KeelColumn) -> str:
        """As `null_safe_equals`, for rows that are already joined."""
        return self.null_safe_equals(left, right, column, other)

    @abstractmethod
    def just_after(self, moment: str) -> str:
        """The smallest step later than a timestamp."""

    def identity(self, expression: str, column: KeelColumn | None) -> str:
        """Expressions to group by, so that groups agree with `null_safe_equals`."""
        return expression

    def rough_identity(self, expression: str, column: KeelColumn | None) -> str:
        """As `identity`, but perhaps quicker, because unequal values may rarely share a group."""
        return self.identity(expression, column)

    def stored_as(self, value: str, column: KeelColumn) -> str:
        """A user's expression in the column's type."""
        return column.dialect.cast(value, column.data_type)

    def unwritten(self, column: KeelColumn) -> str:
        """What a new row has in a column that the batch lacks."""
        return column.dialect.cast("null", column.data_type)

    def converted(self, rows: Rows, columns: Columns) -> Rows:
        """The rows, known to fit, in these columns. One that they lack is as `unwritten`."""
        sources = by_name(rows.columns)
        values = (
            self.converted_value(source, column)
            if (source := sources.get(column.name.lower()))
            else self.unwritten(column)
            for column in columns
        )
        items = (
            f"{value} as {column.quoted}" for value, column in zip(values, columns, strict=True)
        )
        alias = "" if rows.relation else " keel_rows"
        return Rows(f"select {', '.join(items)}\nfrom {rows}{alias}", columns)

    def converted_value(self, source: KeelColumn, into: KeelColumn) -> str:
        """Within one kind of type, a value compares as it would once it was stored."""
        is_alike = source.sql_type.kind is into.sql_type.kind
        return source.quoted if is_alike else into.dialect.cast(source.quoted, into.data_type)

    def is_among(self, value: str, literals: Sequence[str]) -> str:
        """As the engine's `accepted_values` test compares."""
        return " or ".join(f"({self.null_safe_equals(value, each, None)})" for each in literals)

    def key_identity(self, keys: Sequence[Key]) -> str:
        return ", ".join(self.identity(key.sql, key.column) for key in keys)

    def keys_match(self, keys: Sequence[Key], other: str, conditions: Sequence[str] = ()) -> str:
        """Between a row's own keys and those that `other` has under their aliases."""
        is_sole = len(keys) == 1
        tests = [self._match(key, key.sql, f"{other}.{key.alias}", is_sole) for key in keys]
        return _with_conditions(tests, conditions)

    def merge_match(
        self, keys: Sequence[Key], predicates: Sequence[str], old: str = DEST, new: str = SOURCE
    ) -> str:
        """Unlike the conditions of `keys_match`, a predicate may compare the two sides."""
        is_sole = len(keys) == 1 and not predicates
        tests = [self._match(key, f"{old}.{key.sql}", f"{new}.{key.sql}", is_sole) for key in keys]
        return _with_conditions(tests, predicates)

    def _match(self, key: Key, stored: str, arriving: str, is_sole: bool) -> str:
        """The range adds nothing to the meaning, but a scan can skip files by it."""
        equals = self.sole_match if is_sole else self.null_safe_equals
        equal = equals(stored, arriving, key.column)
        return f"{equal} and {key.in_batch.holds(stored)}" if key.in_batch else equal

    def distinct_keys(self, rows: Rows, keys: Sequence[Key]) -> str:
        """A subquery with each key once, and the column `keel_found`."""
        return (
            f"(select 1 as keel_found, {keyed(keys)} from {rows} keel_rows "
            f"group by {self.key_identity(keys)})"
        )

    def anti_join(
        self, stored: str, batch: Rows, keys: Sequence[Key], predicates: Sequence[str], where: str
    ) -> str:
        """FROM and WHERE for the stored rows that meet `where` and match no key of the batch."""
        return (
            f"{stored} left join {self.distinct_keys(batch, keys)} keel_batch\n"
            f"on {self.keys_match(keys, 'keel_batch', predicates)}\n"
            f"where keel_found is null and {where}"
        )


def _with_conditions(tests: Sequence[str], conditions: Sequence[str]) -> str:
    return " and ".join([*tests, *(f"({condition})" for condition in conditions)])
