"""With a key, one full join sums up the rows that differ, and picks the keys of the samples.

The join also shows a repeated key: a row then has two partners, or two rows with no partner share a
key. Such a join could be endless, so it is cut off past the most rows that unique keys can give.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from dbt_common.exceptions import DbtRuntimeError

from ...dbt.column import by_name
from ...run.engine import Engine
from ...sql.keys import Key
from ...sql.statements import keyed
from ...sql.types import Kind
from .result import MOST_SAMPLES, Change, Diff, Sample
from .sides import Pair, Side

#: The join's names for the new side and the old.
_ALIASES = ("keel_new", "keel_old")
_IS_ALONE = "keel_in_new is null or keel_in_old is null"
#: A function of Trino's takes 127.
_MOST_ARGUMENTS = 100


def _concatenated(texts: Sequence[str]) -> str:
    if len(texts) > _MOST_ARGUMENTS:
        middle = len(texts) // 2
        texts = [_concatenated(texts[:middle]), _concatenated(texts[middle:])]
    return f"concat({', '.join(texts)})"


class KeyedComparison:
    def __init__(
        self,
        engine: Engine[Any],
        sides: Sequence[Side],
        pairs: Sequence[Pair],
        key: Sequence[str],
        tolerance: float,
    ) -> None:
        self._query, self._dialect = engine.scan, engine.warehouse.dialect
        self._sql, self._sides, self._names = engine.expressions, sides, key
        self._keys = [engine.resolve_keys(key, side.rows.columns) for side in sides]
        in_key = by_name([key.column for key in self._keys[0] if key.column])
        self._pairs = [pair for pair in pairs if pair.name.lower() not in in_key]
        self._tolerance = tolerance
        self._flags = [f"{pair.alias}_differs" for pair in self._pairs]
        has_changed = f"{' + '.join(['0', *self._flags])} > 0"
        self._kinds = ["keel_in_old is null", "keel_in_new is null", has_changed]
        self._differing = " or ".join(self._kinds)

    def run(self, outline: Diff) -> Diff:
        (_, rows, nulls), (_, other_rows, other_nulls) = self._count()
        match = self._match(pairs_nulls=bool(nulls and other_nulls))
        flagged = [f"{flag} = 1" for flag in self._flags]
        counted = ["keel_in_new = 1", "keel_in_old = 1", *self._kinds, *flagged]
        counts = [f"sum(case when {condition} then keel_rows end)" for condition in counted]
        counts.append(f"max(case when {_IS_ALONE} then keel_rows end)")
        picks = [(end, kind) for kind in self._kinds for end in ("min", "max")]
        picks += [("min", condition) for condition in flagged]
        labels = [f"{end}(case when {c} then keel_{end} end)" for end, c in picks[:MOST_SAMPLES]]
        items = ", ".join(f"{item} as keel_fact_{n}" for n, item in enumerate(counts + labels))
        [facts] = self._query(items, self._patterns(match, most_rows=rows + other_rows))
        in_new, in_old, added, removed, changed, *cells, most_alone = (
            int(count or 0) for count in facts[: len(counts)]
        )
        if (in_new, in_old) != (rows, other_rows) or most_alone > 1:
            self._refuse_repeated_key()
        found = []
        if added or removed or changed:
            picked = self._joined(match, {label for label in facts[len(counts) :] if label})
            # Trino would compile a filter as one method, which a wide table makes too long.
            first = self._query(
                f"keel_pairs.*, case when {self._differing} then 1 else 0 end as keel_differs",
                f"{picked} order by keel_differs desc limit {MOST_SAMPLES}",
            )
            found = [row for row in first if row["keel_differs"]]
        return replace(
            outline,
            key=self._names,
            rows=rows,
            other_rows=other_rows,
            added=added,
            removed=removed,
            changed=changed,
            changes_by_column={p.name: n for p, n in zip(self._pairs, cells, strict=True) if n},
            samples=sorted(map(self._sample, found), key=lambda s: (s.difference, str(s.key))),
        )

    def _count(self) -> list[Any]:
        """For each side, its number, its rows, and those of them with a NULL in the key."""
        summaries = []
        for n, (side, keys) in enumerate(zip(self._sides, self._keys, strict=True)):
            has_null = " or ".join(f"({key.sql}) is null" for key in keys)
            nulls = f"count(case when {has_null} then 1 end) as keel_nulls"
            summaries.append(side.select([f"{n} as keel_side", "count(*) as keel_rows", nulls]))
        return self._of_both(summaries)

    def _match(self, pairs_nulls: bool) -> str:
        new, old = _ALIASES
        equals = self._sql.null_safe_equals if pairs_nulls else self._sql.equals
        return " and ".join(
            equals(f"{new}.{a.alias}", f"{old}.{b.alias}", a.column, b.column)
            for a, b in zip(*self._keys, strict=True)
        )

    def _of_both(self, summaries: Sequence[str]) -> list[Any]:
        return self._query("*", f"({' union all '.join(summaries)}) keel_sides order by keel_side")

    def _patterns(self, match: str, most_rows: int) -> str:
        """The pairs, counted by which cells differ. Rows with no partner are counted by key.

        Most pairs are equal, and pass through as nothing but NULLs, which cost the least to group.
        """
        marks, differing = ["keel_in_new", "keel_in_old", *self._flags], self._differing
        digits = [f"case when {mark} = 1 then '1' else '0' end" for mark in marks]
        values = {"keel_pattern": _concatenated(digits), "keel_label": "keel_label"}
        items = [f"case when {differing} then {sql} end as {name}" for name, sql in values.items()]
        groups = ["keel_pattern"]
        for keys, when in zip(self._keys, ("now", "before"), strict=True):
            for key in keys:
                name = f"{key.alias}_{when}"
                items.append(f"case when {_IS_ALONE} then {name} end as {name}")
                groups.append(self._sql.identity(name, key.column))
        pairs = f"select {', '.join(items)} from {self._joined(match)} limit {most_rows + 1}"
        equal = "11".ljust(len(marks), "0")
        columns = [
            *(
                f"case when substr(coalesce(keel_pattern, '{equal}'), {place}, 1) = '1' then 1 "
                f"{'else 0 ' * (mark in self._flags)}end as {mark}"
                for place, mark in enumerate(marks, start=1)
            ),
            "count(*) as keel_rows, min(keel_label) as keel_min, max(keel_label) as keel_max",
        ]
        return (
            f"(select {', '.join(columns)}\nfrom ({pairs}) keel_bounded\n"
            f"group by {', '.join(groups)}) keel_patterns"
        )

    def _refuse_repeated_key(self) -> NoReturn:
        summaries = []
        for n, (side, keys) in enumerate(zip(self._sides, self._keys, strict=True)):
            groups = side.select([f"{self._label(keys)} as keel_label"])
            groups += f" group by {self._sql.key_identity(keys)} having count(*) > 1"
            summaries.append(
                f"select {n} as keel_side, min(keel_label) as keel_label from ({groups}) keel_keys"
            )
        for side, (_, label) in zip(self._sides, self._of_both(summaries), strict=True):
            if label is not None:
                which = f"the key {label.removesuffix(', ')}" if label else "the same key"
                raise DbtRuntimeError(
                    f"Several rows of {side.name} have {which}. Pass a `key` that identifies a "
                    "row, or `key: []` to compare the rows with no key."
                )
        raise DbtRuntimeError(
            "A table changed while it was compared, or a key matches several that differ in type."
        )

    def _label(self, keys: Sequence[Key], side: str | None = None) -> str:
        """A key as text. It is empty if a type on either side has no cast to text."""
        columns = [key.column for both in self._keys for key in both]
        if any(not c or c.sql_type.kind in (Kind.BINARY, Kind.OTHER) for c in columns):
            return "''"
        values = (f"{side}.{key.alias}" if side else key.sql for key in keys)
        texts = (f"coalesce({self._dialect.cast(v, 'text')}, 'NULL'), ', '" for v in values)
        return f"concat({', '.join(texts)})"

    def _has_label(self, keys: Sequence[Key], labels: Collection[str]) -> str:
        """A leading integer is also compared as one, by which a scan can skip rows."""
        ordered, leading = sorted(labels), [both[0].column for both in self._keys]
        among = f"{self._label(keys)} in ({', '.join(map(self._dialect.string, ordered))})"
        numbers = [label.partition(",")[0] for label in ordered]
        is_integer = all(column and column.sql_type.kind is Kind.INTEGER for column in leading)
        if is_integer and all(re.fullmatch("-?[0-9]+", number) for number in numbers):
            return f"{keys[0].sql} in ({', '.join(numbers)}) and {among}"
        return among

    def _joined(self, match: str, labels: Collection[str] | None = None) -> str:
        """The pairs of rows, with a flag for each cell that differs.

        The samples come with their cells, and are picked by these labels if there are any.
        """
        new, old = _ALIASES
        sources = [
            side.select(
                ["1 as keel_found", keyed(keys), *(pair.item(n) for pair in self._pairs)],
                only=self._has_label(keys, labels) if labels else "true",
            )
            for n, (side, keys) in enumerate(zip(self._sides, self._keys, strict=True))
        ]
        own, other = map(self._label, self._keys, _ALIASES)
        carried = [key.alias for key in self._keys[0]]
        if labels is not None:
            carried += [pair.alias for pair in self._pairs]
        items = [
            f"{new}.keel_found as keel_in_new, {old}.keel_found as keel_in_old",
            f"case when {new}.keel_found = 1 then {own} else {other} end as keel_label",
            *(f"{new}.{name} as {name}_now, {old}.{name} as {name}_before" for name in carried),
            *(f"{self._differs(pair)} as {pair.alias}_differs" for pair in self._pairs),
        ]
        return (
            f"(select {', '.join(items)}\nfrom ({sources[0]}) {new}\n"
            f"full join ({sources[1]}) {old} on {match}) keel_pairs"
        )

    def _differs(self, pair: Pair) -> str:
        now, before = (f"{side}.{pair.alias}" for side in _ALIASES)
        excuses = [f"{side}.keel_found is null" for side in _ALIASES]
        excuses.append(f"({self._sql.same_cells(now, before, *pair.columns)})")
        if self._tolerance and pair.columns[0].sql_type.is_number:
            # An unsigned number has no negative difference.
            distance = f"greatest({now}, {before}) - least({now}, {before})"
            excuses.append(f"{distance} <= {self._tolerance!r}")
        return f"case when {' or '.join(excuses)} then 0 else 1 end"

    def _sample(self, row: Any) -> Sample:
        when = "now" if row["keel_in_new"] else "before"
        aliases = (key.alias for key in self._keys[0])
        key = {name: row[f"{a}_{when}"] for name, a in zip(self._names, aliases, strict=True)}
        if row["keel_in_new"] and row["keel_in_old"]:
            changes = {
                pair.name: Change(row[f"{pair.alias}_before"], row[f"{pair.alias}_now"])
                for pair in self._pairs
                if row[f"{pair.alias}_differs"]
            }
            return Sample("changed", key, changes)
        values = {pair.name: row[f"{pair.alias}_{when}"] for pair in self._pairs}
        return Sample("added" if row["keel_in_new"] else "removed", key, values)
