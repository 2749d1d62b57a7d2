"""time_interval, `merge_sql` and the ddl materialization."""

from datetime import date, datetime
from decimal import Decimal

import pytest

pytestmark = pytest.mark.formats


def window(start, end):
    return "--vars", f"{{start_date: {start}, end_date: {end}}}"


class TestTimeInterval:
    MOMENTS = (
        datetime(2024, 1, 1, 23, 59, 59),
        datetime(2024, 1, 2),
        datetime(2024, 1, 3),
        datetime(2024, 1, 3, 23, 59, 59),
        datetime(2024, 1, 4),
    )

    def define(self, lab, keys, version, **config):
        sql = lab.select("happened v", *((key, version) for key in keys))
        lab.incremental("m", sql, "time_interval", **{"incremental_key": "happened"} | config)

    @pytest.mark.parametrize(
        ("granularity", "start", "end", "versions"),
        [
            pytest.param(
                "date",
                "2024-01-02",
                "2024-01-03",
                [1, 2, 2, 2, 1],
                marks=pytest.mark.sample,
            ),
            ("timestamp", "2024-01-02", "2024-01-03", [1, 2, 2, 1, 1]),
            (None, "2024-01-02T02:00:00+02:00", "'2024-01-03 23:59:59'", [1, 2, 2, 2, 1]),
        ],
    )
    def test_replaces_the_window_with_both_ends(self, lab, granularity, start, end, versions):
        self.define(lab, self.MOMENTS, 1, time_granularity=granularity)
        lab.dbt("run")
        self.define(lab, self.MOMENTS, 2, time_granularity=granularity)
        for _ in range(2):
            lab.dbt("run", *window(start, end))
            assert lab.rows("m") == list(zip(self.MOMENTS, versions, strict=True))

    @pytest.mark.parametrize("stored_as", [lambda day: day, str], ids=["date", "text"])
    def test_a_day_that_the_batch_lacks_is_cleared(self, lab, stored_as):
        days = [stored_as(date(2024, 1, day)) for day in (1, 2, 3)]
        self.define(lab, days, 1)
        lab.dbt("run")
        self.define(lab, days[:2], 2)
        lab.dbt("run", "--empty", *window("2024-01-02", "2024-01-03"))
        assert lab.rows("m") == [(day, 1) for day in days]
        lab.dbt("run", *window("2024-01-02", "2024-01-03"))
        assert lab.rows("m") == [(days[0], 1), (days[1], 2)]

    def test_a_bad_window_changes_nothing(self, lab):
        self.define(lab, self.MOMENTS, 1)
        lab.dbt("run")
        self.define(lab, self.MOMENTS, 2, time_granularity="date")
        assert "needs the var `end_date`" in lab.fails("run", "--vars", "{start_date: 2024-01-02}")
        assert "reversed" in lab.fails("run", *window("2024-01-03", "2024-01-02"))
        assert "not a date" in lab.fails("run", *window("2024-01-02", "\"2024' or '1\""))
        assert "whole days" in lab.fails("run", *window("2024-01-02T10:00:00", "2024-01-03"))
        for key, problem in [("v", "a date or time column"), ("nope", "not among the columns")]:
            self.define(lab, self.MOMENTS, 2, incremental_key=key)
            assert problem in lab.fails("run", *window("2024-01-02", "2024-01-03"))
        assert lab.rows("m") == [(moment, 1) for moment in self.MOMENTS]


class TestMergeSql:
    def merge(self, lab, rows, **config):
        lab.incremental("m", lab.select("id a b c", *rows), "merge", unique_key="id", **config)

    @pytest.mark.sample
    def test_computes_matched_columns_from_the_rows_as_they_were(self, lab):
        config = {
            "merge_sql": {"a": "target.a + source.a", "B": "target.a -- the earlier total"},
            "merge_update_columns": ["a"],
        }
        for rows in [(None, 1, 0, 1), (1, 10, 0, 1)], [(None, 2, 7, 2), (2, 5, 7, 2)]:
            self.merge(lab, rows, **config)
            lab.dbt("run")
        assert lab.rows("m") == [(None, 3, 1, 1), (1, 10, 0, 1), (2, 5, 7, 2)]

    def test_a_computed_value_is_never_rounded_or_cut(self, lab):
        expressions = {
            "a": lab.exact("target.a + 0.25"),
            "b": "concat(target.b, source.b, 'target.')",
        }
        for _ in range(2):
            self.merge(lab, [(1, 1, "x", 0)], merge_sql=expressions)
            lab.dbt("run")
        assert lab.rows("m") == [(1, Decimal("1.25"), "xxtarget.", 0)]

    def test_a_row_outside_the_predicates_is_not_matched(self, lab):
        config = {"incremental_predicates": "DBT_INTERNAL_DEST.b < 5"}
        for _ in range(2):
            self.merge(lab, [(1, 1, 1, 0), (2, 1, 9, 0)], merge_sql={"a": "target.a + 1"}, **config)
            lab.dbt("run")
        assert lab.rows("m") == [(1, 2, 1, 0), (2, 1, 9, 0), (2, 1, 9, 0)]

    def test_a_bad_expression_changes_nothing(self, lab):
        self.merge(lab, [(1, 1, 1, 1)], merge_sql={"nope": "1"})
        assert "`merge_sql` names 'nope'" in lab.fails("run")
        self.merge(lab, [(1, 1, 1, 1)])
        lab.dbt("run")
        for expressions, problem in [
            ({"nope": "1"}, "`merge_sql` names 'nope'"),
            ({"a": "target.nope"}, "nope"),
            ({"id": "1"}, "a key"),
            ({"a": 1}, "`merge_sql.a` is 1"),
        ]:
            self.merge(lab, [(1, 2, 2, 2)], merge_sql=expressions)
            assert problem in lab.fails("run")
        lab.incremental("m", "select 1 as id", "append", merge_sql={"a": "1"})
        assert "needs incremental_strategy='merge'" in lab.fails("run")
        assert lab.rows("m") == [(1, 1, 1, 1)]
        assert lab.relations() == {"m": "table"}


class TestDdl:
    COLUMNS = (
        {"name": "id", "data_type": "bigint"},
        {"name": "order", "data_type": "varchar(20)"},
        {"name": "price", "data_type": "decimal(10,2)"},
        {"name": "sold_on", "data_type": "date"},
        {"name": "is_paid", "data_type": "boolean"},
    )

    @pytest.mark.sample
    def test_creates_an_empty_table_and_never_replaces_it(self, lab):
        lab.model("m", "select this query is never run", "ddl")
        lab.describe("m", columns=list(self.COLUMNS))
        lab.dbt("run")
        assert list(lab.columns("m")) == [column["name"] for column in self.COLUMNS]
        assert lab.rows("m") == []
        row = (2**40, "a", Decimal("1.25"), date(2024, 1, 2), True)
        lab.sql(f"insert into {lab.name('m')} values ({', '.join(map(lab.engine.literal, row))})")
        lab.describe("m", columns=[*self.COLUMNS, {"name": "extra", "data_type": "int"}])
        assert "no column 'extra'" in lab.dbt("run", "--full-refresh").warnings[0]
        assert lab.rows("m") == [row]
        assert lab.relations() == {"m": "table"}

    def test_needs_typed_columns(self, lab):
        lab.model("m", "", "ddl")
        assert "needs `columns`" in lab.fails("run")
        lab.describe("m", columns=[{"name": "id"}])
        assert "`data_type` for: id" in lab.fails("run")
        assert lab.relations() == {}
