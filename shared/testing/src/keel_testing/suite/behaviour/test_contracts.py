from datetime import date, datetime
from decimal import Decimal

import pytest

pytestmark = pytest.mark.formats


def contract(lab, **types):
    columns = [{"name": name, "data_type": kind} for name, kind in types.items()]
    lab.describe("m", config={"contract": {"enforced": True}}, columns=columns)


@pytest.mark.parametrize("kind", ["table", "view", "incremental"])
def test_common_types(lab, kind):
    contract(
        lab,
        id="integer",
        code="varchar(20)",
        note="text",
        free="string",
        moment="timestamp",
        flag="boolean",
        day="date",
        amount="numeric(10, 2)",
    )
    row = (1, "a", "b", "c", datetime(2024, 1, 1, 12), True, date(2024, 1, 1), Decimal("1.5"))
    sql = lab.select("id code note free moment flag day amount", row)
    lab.model("m", sql, kind, unique_key="id", on_schema_change="fail")
    lab.dbt("run")
    lab.dbt("run")
    assert lab.rows("m") == [row]


@pytest.mark.sample
@pytest.mark.parametrize("strategy", ["append", "delete+insert"])
def test_a_batch_of_a_wider_type_is_stored_in_the_tables_own(lab, strategy):
    contract(lab, id="integer", amount="numeric(10, 2)")
    config = {"unique_key": "id", "on_schema_change": "fail"}
    types = []
    for id_, digits in ((1, 10), (2, 30)):
        sql = f"select {id_} as id, cast(1.5 as decimal({digits}, 2)) as amount"
        lab.incremental("m", sql, strategy, **config)
        lab.dbt("run")
        types.append(lab.columns("m"))
    assert types[1] == types[0]
    assert lab.rows("m") == [(1, Decimal("1.5")), (2, Decimal("1.5"))]


@pytest.mark.feature("declared_sizes")
@pytest.mark.parametrize("kind", ["table", "incremental"])
def test_a_column_has_its_declared_size(lab, kind):
    contract(lab, amount="numeric(10, 2)")
    lab.model("m", lab.select("amount", (Decimal("1.5"),)), kind, on_schema_change="fail")
    lab.dbt("run")
    assert lab.columns("m")["amount"].replace(" ", "") == "decimal(10,2)"


@pytest.mark.feature("declared_sizes")
@pytest.mark.parametrize("kind", ["table", "incremental"])
@pytest.mark.parametrize(
    ("declared", "good", "bad"),
    [("decimal(3,1)", "1.5000", "1.2345"), ("varchar(3)", "'abc'", "'abc  '")],
)
def test_a_value_is_never_cut_or_rounded_to_fit(lab, kind, declared, good, bad):
    contract(lab, c=declared)
    lab.model("m", lab.exact(f"select {good} as c"), kind, on_schema_change="fail")
    lab.dbt("run")
    before = lab.rows("m")
    lab.model("m", lab.exact(f"select {bad} as c"), kind, on_schema_change="fail")
    assert "Column 'c'" in lab.fails("run")
    assert lab.rows("m") == before
    assert lab.relations() == {"m": "table"}
