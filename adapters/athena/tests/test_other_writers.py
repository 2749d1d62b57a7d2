"""Another tool adds files to a Hive table while its own are being moved or repointed."""

import pytest

from keel_testing.interruptions import each_stop
from keel_testing.overlap_sweep import Case, OverlapSweep

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("partitioned_by", [None, ["region"]])
def test_a_move_to_a_fixed_location_takes_along_files_that_arrive(lab, service, partitioned_by):
    def define(lab, name, source):
        config = {"external_location": f"{service.root}/{name}", "partitioned_by": partitioned_by}
        lab.incremental(name, f"select * from {source} feed", "merge", unique_key="id", **config)

    def by_key(rows, batch):
        return [*(row for row in rows if row.id not in {new.id for new in batch}), *batch]

    assert OverlapSweep(lab, Case(define, by_key)).against_a_bare_connection()


def test_a_rewrite_that_was_cut_short_never_drops_a_later_row(lab):
    def define(value):
        rows = lab.select("id v region", (1, value, "n"), (2, value, "s"))
        lab.incremental("m", rows, "merge", unique_key="id", partitioned_by=["region"])

    def start_over():
        lab.engine.drop_schemas(lab.schema)
        define(1)
        lab.dbt("run")
        define(2)

    refusals = 0
    for step in each_stop(lab, "m", start_over, kill=True):
        lab.sql("insert into {schema}.m values (3, 3, 's'), (4, 4, 'w')")
        run = lab.invoke("run")
        assert run.success or "another tool has added since" in run.output, step
        assert lab.rows("m", "id") == [(1,), (2,), (3,), (4,)], step
        refusals += not run.success
    assert refusals
