"""Seeds and unit-test fixtures of the types that only Trino has."""

import math
from datetime import UTC, datetime

import pytest
from dbt.adapters.trino._shared.families.trino.cells import read_cell
from dbt.adapters.trino._shared.families.trino.dialect import TRINO
from dbt.adapters.trino._shared.sql.intervals import read_interval
from dbt.adapters.trino._shared.sql.typed_values import cell_fits

pytestmark = pytest.mark.sample

MONTHS, DAYS = "interval year to month", "interval day to second"
ZONED = "timestamp(3) with time zone"


@pytest.mark.output("memory")
def test_cells_mean_what_their_literals_mean(lab):
    cells = {
        "months": (MONTHS, "'3' MONTH"),
        "days": (DAYS, "'2' DAY"),
        "clock": ("time(3) with time zone", "01:02:03.456 -08:00"),
        "named": (ZONED, "2001-08-22 03:04:05.321 America/Los_Angeles"),
        "shifted": (ZONED, "2024-06-01 09:00:00 +02:00"),
        "in_session": (ZONED, "2024-06-01 09:00:00"),
        "nanos": ("timestamp(9)", "2024-06-01T09:00:00.123456789"),
        "ratio": ("double", "NaN"),
    }
    types = {name: kind for name, (kind, _) in cells.items()}
    row = ",".join(cell for _, cell in cells.values())
    lab.write("seeds/s.csv", f"{','.join(cells)},plain\n{row},2024-06-01T09:00:00Z\n")
    bare = {"clock": "time with time zone", "shifted": "timestamp with time zone"}
    lab.describe("s", "seeds", config={"column_types": types | bare})
    lab.profile(timezone="Asia/Tokyo")
    lab.dbt("seed")
    assert lab.columns("s") == types | {"plain": "timestamp(3)"}
    [texts] = lab.rows("s", ", ".join(f"cast({name} as varchar)" for name in [*cells, "plain"]))
    assert texts == (
        "0-3",
        "2 00:00:00.000",
        "01:02:03.456-08:00",
        "2001-08-22 03:04:05.321 America/Los_Angeles",
        "2024-06-01 09:00:00.000 +02:00",
        "2024-06-01 09:00:00.000 Asia/Tokyo",
        "2024-06-01 09:00:00.123456789",
        "NaN",
        "2024-06-01 09:00:00.000",
    )


def test_an_interval_is_what_the_server_makes_of_its_literal(engine):
    literals = {
        MONTHS: ["'3' year", "-'1-2' year to month", "'-14' month", "'2' year to month"],
        DAYS: ["'1 2:03:04.5' day to second", "-'-90' minute", "'3:04' hour to minute"],
    }
    checks = []
    for spelling, texts in literals.items():
        kind = TRINO.parse_type(spelling)
        cells = {text: read_cell(f"'{read_interval(text, kind)}'", kind) for text in texts}
        checks += [f"{cell} = interval {text}" for text, cell in cells.items()]
    assert engine.query(f"select {', '.join(checks)}") == [(True,) * len(checks)]


@pytest.mark.parametrize("text", ["'3' month", "'1.5' day", "'0.0001' second", "'1' day or 1", "3"])
def test_a_cell_that_is_no_such_interval_is_refused(text):
    assert not cell_fits(text, TRINO.parse_type(DAYS))


@pytest.mark.formats
def test_zones_in_seeds_and_fixtures_in_a_session_outside_utc(lab):
    lab.profile(timezone="Asia/Tokyo")
    lab.write("seeds/s.csv", "at,ratio\n2024-06-01 09:00:00 Europe/Paris,0.5\n,inf\n")
    lab.describe("s", "seeds", config={"column_types": {"at": ZONED}})
    lab.model("source", f"select cast(null as {ZONED}) as at, localtimestamp as plain", "view")
    lab.model("m", "select hour(at) as h, hour(plain) as p from {{ ref('source') }}", "view")
    zones = [" +02:00", " Europe/Paris", "Z", ""]
    given = [dict.fromkeys(("at", "plain"), f"2024-06-01 09:00:00{zone}") for zone in zones]
    test = {"name": "u", "model": "m", "given": [{"input": "ref('source')", "rows": given}]}
    test["expect"] = {"rows": [{"h": 9, "p": 9}] * len(zones)}
    lab.write("models/unit.yml", {"unit_tests": [test]})
    lab.dbt("build")
    [empty, (moment, _)] = lab.rows("s")
    assert empty == (None, math.inf)
    assert moment.replace(tzinfo=moment.tzinfo or UTC) == datetime(2024, 6, 1, 7, tzinfo=UTC)
