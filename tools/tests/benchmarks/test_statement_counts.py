"""What a rerun of each kind of node sends. One statement more is a regression, with no timing."""

from keel_tools.statements import statements_of_reruns

ENGINES = ("oceanbase", "trino", "athena", "doris")
#: On Iceberg where there is a choice. Athena's include its writes to Glue and S3.
#: Those on a side connection come on top: a lock's two, and a look at Doris's running statements.
#: Eight of Doris's guard each of its two rewrites.
COUNTS = {
    "view": (1, 1, 1, 1),
    "table": (6, 1, 6, 2),
    "seed": (7, 1, 9, 2),
    "append": (7, 3, 2, 7),
    "merge": (8, 4, 2, 8),
    "delete+insert": (8, 5, 2, 16),
    "truncate+insert": (8, 4, 2, 7),
    "snapshot": (9, 8, 8, 19),
    "ddl": (1, 1, 0, 2),
}


def test_a_rerun_sends_just_these_statements(lab):
    sent = {kind: len(steps) for kind, steps in statements_of_reruns(lab).items()}
    column = ENGINES.index(lab.engine.name)
    assert sent == {kind: counts[column] for kind, counts in COUNTS.items()}, str(sent)
