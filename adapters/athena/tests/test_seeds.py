"""Seeds that are written as Parquet, with no query."""

import math

import pytest

pytestmark = pytest.mark.sample


def test_a_seed_keeps_a_declared_length_and_takes_infinity(lab):
    lab.write("seeds/s.csv", "name,ratio\nAnn,0.5\nBo,inf\n")
    lab.describe(
        "s", "seeds", config={"column_types": {"name": "varchar(20)"}, "table_type": "hive"}
    )
    lab.dbt("seed")
    assert lab.columns("s") == {"name": "varchar(20)", "ratio": "double"}
    assert lab.rows("s") == [("Ann", 0.5), ("Bo", math.inf)]
