"""Names, places and changes of kind."""

from itertools import pairwise

import pytest

AWKWARD = 'it\'s a \\ "quote"; -- 100% %s 😀\nsecond line\\'


@pytest.mark.formats
def test_every_change_of_kind(lab):
    kinds = [
        "view",
        "table",
        "view",
        "incremental",
        "view",
        "view",
        "table",
        "incremental",
        "table",
    ]
    for number, kind in enumerate(kinds):
        lab.model("m", f"select {number} as id", kind, incremental_strategy="truncate+insert")
        lab.dbt("run")
        assert lab.rows("m") == [(number,)]
        assert lab.relations() == {"m": "view" if kind == "view" else "table"}


@pytest.mark.feature("materialized_views")
def test_a_materialized_view_can_become_an_incremental_model_or_a_seed(lab):
    lab.model("base", "select 1 as id")
    lab.model("m", "select * from {{ ref('base') }}", "materialized_view")
    lab.model("other", "select * from {{ ref('base') }}", "materialized_view")
    lab.dbt("run")
    lab.incremental("m", "select 2 as id")
    (lab.root / "models/other.sql").unlink()
    lab.write("seeds/other.csv", "id\n3\n")
    lab.dbt("build")
    assert (lab.rows("m"), lab.rows("other")) == ([(2,)], [(3,)])
    assert set(lab.relations().values()) == {"table"}


@pytest.mark.sample
@pytest.mark.formats
def test_a_failed_change_of_kind_keeps_the_old_relation(lab):
    lab.model("m", "select 1 as id")
    lab.dbt("run")
    for old, new in pairwise(["table", "view", "incremental"]):
        lab.model("m", "select 1 as id", old)
        lab.dbt("run")
        lab.model("m", "select missing from nowhere", new)
        lab.fails("run")
        assert lab.rows("m") == [(1,)]
        assert lab.relations() == {"m": old}


@pytest.mark.formats
def test_names_at_the_limit_and_in_mixed_case(lab):
    twins = ["a" * 63 + "x", "a" * 63 + "y"]
    names = [*twins, "MixedInc", "order"]
    for value in (1, 2):
        for name in names:
            lab.incremental(name, f"select {value} as id", unique_key="id")
        lab.model("b" * 64, f"select {value} as id")
        lab.dbt("run")
    assert all(lab.rows(name) == [(1,), (2,)] for name in names)
    assert lab.rows("b" * 64) == [(2,)]
    assert len(lab.relations()) == 5


@pytest.mark.formats
@pytest.mark.feature("hyphens_in_names")
def test_a_name_with_a_hyphen(lab):
    for value in (1, 2):
        lab.incremental("with-hyphen", f"select {value} as id", unique_key="id")
        lab.dbt("run")
    assert (lab.rows("with-hyphen"), len(lab.relations())) == ([(1,), (2,)], 1)


def test_a_custom_schema(lab):
    lab.incremental("m", "select 1 as id", schema="mart")
    lab.model("reader", "select * from {{ ref('m') }}")
    lab.dbt("run")
    lab.dbt("run")
    assert lab.engine.relations(f"{lab.schema}_mart") == {"m": "table"}
    assert lab.rows("reader") == [(1,), (1,)]
    assert set(lab.dbt("docs", "generate").result.nodes) == {"model.lab.m", "model.lab.reader"}


def test_only_our_own_leftovers_of_this_model_are_dropped(lab):
    lab.create_schema()
    foreign = ["m__dbt_backup", "m__dbt_tmp", "m__keel_notes", "other__keel_new_0123abcd"]
    for name in [*foreign, "m__keel_new_0123abcd"]:
        lab.sql(f"create table {{schema}}.{name} as select 1 as id")
    lab.model("m", "select missing from nowhere")
    assert "m__dbt_backup` does, and may hold" in lab.fails("run").replace('"', "`")
    assert set(lab.relations()) == set(foreign)


@pytest.mark.usefixtures("artifacts")
def test_a_clone_onto_itself_keeps_the_table(lab):
    lab.model("m", "select 1 as id")
    lab.dbt("run")
    state = (lab.root / "target").rename(lab.root / "state")
    lab.dbt("clone", "--state", str(state), "--full-refresh")
    assert lab.relations() == {"m": "table"}
    assert lab.rows("m") == [(1,)]


class TestDescriptions:
    DOCS = {"relation": True, "columns": True}  # noqa: RUF012

    def describe(self, lab, text):
        text = "{% raw %}" + text + "{% endraw %}"
        lab.describe("m", description=text, columns=[{"name": "id", "description": text}])

    def test_are_stored_unchanged_and_reach_the_catalog(self, lab):
        lab.incremental("m", "select 1 as id, 2 as plain", persist_docs=self.DOCS)
        for text in ("first", AWKWARD):
            self.describe(lab, text)
            lab.dbt("run")
            assert lab.engine.comments(lab.schema, "m") == (text, {"id": text, "plain": ""})
        table = lab.dbt("docs", "generate").result.nodes["model.lab.m"]
        assert (table.metadata.comment, table.columns["id"].comment) == (AWKWARD, AWKWARD)

    def test_never_stop_a_view(self, lab):
        lab.model("m", "select 1 as id", "view", persist_docs=self.DOCS)
        self.describe(lab, "text")
        warnings = lab.dbt("run").warnings
        assert len(warnings) == ("view_comments" in lab.engine.gap_tables[lab.engine.variant])
        assert lab.rows("m") == [(1,)]


@pytest.mark.feature("grants")
@pytest.mark.parametrize("kind", ["table", "view", "incremental"])
def test_grants_follow_the_config(lab, users, kind):
    one, two, _ = users
    for grants, expected in [
        ({"select": [one, two]}, {(one, "select"), (two, "select")}),
        ({"select": [two], "insert": two}, {(two, "select"), (two, "insert")}),
        ({"select": []}, set()),
    ]:
        lab.model("m", "select 1 as id", kind, grants=grants)
        lab.dbt("run")
        assert lab.engine.grantees(lab.schema, "m") == expected
