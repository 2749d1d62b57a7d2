"""A table with more columns than one MERGE can take is written by another atomic method."""

from datetime import datetime

import pytest

pytestmark = [pytest.mark.formats, pytest.mark.slow]

DAY = datetime(2024, 1, 1, 12)
WINDOW = ("--event-time-start", "2024-01-01", "--event-time-end", "2024-01-02")


def wide(lab, width, *rows):
    """The rows, with columns up to the width. The last of them repeats `v`."""
    filler = ", ".join(f"id + {number} as c{number}" for number in range(width - 5))
    source = lab.select("id v happened region", *((*row, DAY, "n") for row in rows))
    return f"select id, v, happened, {filler}, v as last_one, region from ({source}) source"


@pytest.mark.parametrize(
    ("strategy", "width", "kept"),
    [
        ("delete+insert", 1000, True),
        ("merge", 300, True),
        ("microbatch", 300, False),
        ("truncate+insert", 300, False),
        ("insert_overwrite", 300, False),
    ],
)
def test_strategies(lab, strategy, width, kept):
    config = {
        "microbatch": {"event_time": "happened", "batch_size": "day", "begin": "2024-01-01"},
        "insert_overwrite": lab.engine.spellings["partition_by_region"],
    }.get(strategy, {"unique_key": "id"})
    for rows in ([(1, 1), (2, 1)], [(2, 2), (3, 2)]):
        lab.incremental("m", wide(lab, width, *rows), strategy, **config)
        lab.dbt("run", *WINDOW)
    assert lab.rows("m", "id, last_one") == [(1, 1)] * kept + [(2, 2), (3, 2)]
    assert lab.relations() == {"m": "table"}


@pytest.mark.parametrize("width", [500, 1000])
def test_a_snapshot_checks_every_column(lab, width):
    for last in (1, 2):
        sql = wide(lab, width, (1, 1), (2, 1)).replace(
            "v as last_one", f"least(id, {last}) as last_one"
        )
        lab.snapshot("s", sql)
        lab.dbt("snapshot")
    versions = lab.rows("s", "id, last_one, case when dbt_valid_to is null then 1 else 0 end")
    assert versions == [(1, 1, 1), (2, 1, 0), (2, 2, 1)]
