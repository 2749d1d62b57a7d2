"""dbt's cross-database macros at their edges, built as tables, where engines are strictest."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from keel_testing.expressions import check, macro

pytestmark = pytest.mark.sample

MOMENT = "timestamp '2024-05-15 13:47:59.987654'"  # a Wednesday


def test_dates(lab):
    def between(first, second, part):
        return macro("datediff", f"timestamp '{first}'", f"timestamp '{second}'", part)

    check(
        lab,
        {
            macro("date_trunc", "quarter", MOMENT): datetime(2024, 4, 1),
            macro("date_trunc", "week", MOMENT): datetime(2024, 5, 13),
            macro("date_trunc", "second", MOMENT): datetime(2024, 5, 15, 13, 47, 59),
            macro(
                "dateadd", "millisecond", "1 + 1", "timestamp '2024-05-15 13:47:59.987'"
            ): datetime(2024, 5, 15, 13, 47, 59, 989000),
            macro("dateadd", "month", -3, "date '2024-05-31'"): date(2024, 2, 29),
            macro("last_day", MOMENT, "quarter"): date(2024, 6, 30),
            macro("date", 2024, 2, 29): date(2024, 2, 29),
            between("2024-01-01 00:00:00", "2024-01-01 23:59:59.999", "day"): 0,
            between("2024-01-01 10:00:00", "2024-01-01 11:30:00", "hour"): 1,
            between("2024-01-08 00:00:00", "2024-01-01 00:00:00", "week"): -1,
            between("2020-01-01 00:00:00", "2021-03-01 00:00:00", "month") + " * 2": 28,
        },
    )


def test_text(lab):
    awkward = "it's \\"
    check(
        lab,
        {
            macro("split_part", "'a--b--c'", "'--'", -1): "c",
            macro("split_part", "'abc'", "','", 1): "abc",
            macro("split_part", "'ID=1&id=2'", "'id='", 2): "2",
            macro("split_part", "'a  b c'", "' '", 3): "b",
            macro("cast", "'abc'", "string"): "abc",
            macro("position", "'A'", "'baA'"): 3,
            macro("concat", ["'a'", "'b'"]): "ab",
            macro("hash", "'a'"): "0cc175b9c0f1b6a831c399e269772661",
            macro("cast", lab.exact("12.5"), "varchar(20)"): "12.5",
            f"'{macro('escape_single_quotes', awkward)}'": awkward,
            "{{ dbt.cast(\"'True'\", dbt.type_boolean()) }}": True,
        },
    )


def test_safe_cast_gives_null_for_what_it_cannot_read(lab):
    check(
        lab,
        {
            macro("safe_cast", "'12'", "integer"): 12,
            macro("safe_cast", "'12abc'", "integer"): None,
            macro("safe_cast", "''", "bigint"): None,
            macro("safe_cast", "'99999999999999999999'", "bigint"): None,
            macro("safe_cast", "'1.25'", "decimal(5,2)"): Decimal("1.25"),
            macro("safe_cast", "'123456'", "decimal(5,2)"): None,
            macro("safe_cast", "'x'", "double"): None,
            macro("safe_cast", "'2024-02-29'", "date"): date(2024, 2, 29),
            macro("safe_cast", "'2023-02-29'", "date"): None,
            macro("safe_cast", "'0000-00-00'", "date"): None,
            macro("safe_cast", "'maybe'", "boolean"): None,
            macro("safe_cast", "null", "boolean"): None,
            macro("safe_cast", "'1.25'", "numeric(5,2)"): Decimal("1.25"),
            macro("safe_cast", "'1234.5'", "float"): 1234.5,
        },
    )


def test_aggregates(lab):
    a, b = "a" * 1000, "b,b" * 400
    rows = lab.select("n word", (1, a), (2, b), (3, "c"), (4, None))
    check(
        lab,
        {
            macro("listagg", "word", "','", "order by n"): f"{a},{b},c",
            macro("listagg", "word", "','", "order by n", 2): f"{a},{b}",
            macro("bool_or", "n > 3"): True,
            macro("bool_or", "n > 4"): False,
        },
        f"from ({rows}) words",
    )
