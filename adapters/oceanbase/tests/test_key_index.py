"""A large keyed table gets an index, which its increments then use."""

import pytest

pytestmark = pytest.mark.sample


def test_only_a_large_table_is_indexed_and_its_key_can_still_widen(lab):
    def run(name, rows, code="concat('k', id)"):
        lab.incremental(name, f"select {code} as code, id from ({rows}) t", unique_key="code")
        return lab.dbt("run", "--select", name)

    def indexes(name):
        return [(row[2], row[4]) for row in lab.sql(f"show index from {lab.name(name)}")]

    def numbers(count):
        return f"select row_number() over () as id from table(generator({count}))"

    for name, count in (("small", 1000), ("large", 200_000)):
        run(name, numbers(count))
        run(name, numbers(100))
    assert (indexes("small"), indexes("large")) == ([], [("keel_unique_key", "code")])

    plans = []

    def explain(line):
        if "delete from" in line and line.startswith("On model"):
            statement = line[line.index("delete from") :].split(";")[0]
            plans.append("\n".join(row[0] for row in lab.engine.query(f"explain {statement}")))

    lab.listeners.append(explain)
    run("large", numbers(100))
    assert "keel_unique_key" in plans[0], plans[0]
    run("large", numbers(1), code="concat(repeat('x', 70000), id)")
    assert (indexes("large"), lab.sql("select count(*) from {schema}.large")) == ([], [(200_001,)])
