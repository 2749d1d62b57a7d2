"""The strategies, and what it means for two keys to match."""

import re

import pytest

pytestmark = pytest.mark.formats

KEYED = [None, "delete+insert", "merge"]


def load(lab, columns, *batches, strategy=None, **config):
    for batch in batches:
        lab.incremental("m", lab.select(columns, *batch), strategy, **config)
        run = lab.dbt("run")
    return run


@pytest.mark.parametrize("strategy", [None, "append", "default", "merge", "delete+insert"])
def test_without_a_key_the_batch_is_added(lab, strategy):
    load(lab, "id", [(1,)], [(1,), (2,)], strategy=strategy)
    assert lab.rows("m") == [(1,), (1,), (2,)]


@pytest.mark.parametrize("strategy", ["append", "default"])
def test_append_ignores_the_key(lab, strategy):
    load(lab, "id", [(1,)], [(1,)], strategy=strategy, unique_key="id")
    assert lab.rows("m") == [(1,), (1,)]


@pytest.mark.parametrize("strategy", KEYED)
@pytest.mark.sample
def test_keys_match_exactly_and_null_matches_null(lab, strategy):
    first = [(None, 1), ("ab", 1), ("e", 1), ("same", 1), ("x", 1), ("😀", 1)]
    second = [(None, 2), ("AB", 2), ("é", 2), ("same", 2), ("x ", 2), ("😎", 2)]
    load(lab, "k v", first, second, strategy=strategy, unique_key="k")
    assert set(lab.rows("m")) == {*second, ("ab", 1), ("e", 1), ("x", 1), ("😀", 1)}
    assert len(lab.rows("m")) == 10
    assert lab.relations() == {"m": "table"}


@pytest.mark.parametrize(
    "strategy",
    [
        "append",
        pytest.param("merge", marks=pytest.mark.feature("merge_counts_the_batch")),
        pytest.param("delete+insert", marks=pytest.mark.feature("replacing_counts_the_batch")),
    ],
)
def test_the_row_count_is_that_of_the_batch(lab, strategy):
    batches = [(1, 1), (2, 1)], [(2, 2), (3, 2), (4, 2)]
    run = load(lab, "id v", *batches, strategy=strategy, unique_key="id")
    assert run.result[0].adapter_response["rows_affected"] == 3


@pytest.mark.parametrize("strategy", ["delete+insert", "merge"])
@pytest.mark.parametrize("key", [["a", "b"], "a, b"])
def test_a_key_of_several_columns(lab, strategy, key):
    first, second = [(1, None, 1), (1, 2, 1), (2, 2, 1)], [(1, None, 9), (2, 2, 9), (2, 1, 9)]
    load(lab, "a b v", first, second, strategy=strategy, unique_key=key)
    assert lab.rows("m") == [(1, None, 9), (1, 2, 1), (2, 1, 9), (2, 2, 9)]


def test_delete_insert_takes_an_expression_and_repeated_keys(lab):
    first, second = [("a", 1), ("A", 2), ("b", 3)], [("a", 4), ("a", 5)]
    load(lab, "k v", first, second, strategy="delete+insert", unique_key="lower(k)")
    assert lab.rows("m") == [("a", 4), ("a", 5), ("b", 3)]


@pytest.mark.feature("commas_in_names")
@pytest.mark.parametrize("strategy", ["delete+insert", "merge"])
def test_a_keyed_batch_may_outgrow_a_column_with_an_awkward_name(lab, strategy):
    name = lab.engine.quote("a, b")
    for sql in (
        f"select 1 as id, 1 as {name} union all select 2, 2",
        f"select 2 as id, 3000000000 as {name}",
    ):
        lab.incremental("m", sql, strategy, unique_key="id")
        lab.dbt("run")
    assert lab.rows("m") == [(1, 1), (2, 3000000000)]


def test_columns_are_matched_by_name(lab):
    load(lab, "a b", [(1, 2)])
    load(lab, "B a", [(4, 3)])
    assert lab.rows("m") == [(1, 2), (3, 4)]


@pytest.mark.parametrize("on_first_run", [True, False])
def test_merge_refuses_duplicate_keys(lab, on_first_run):
    if not on_first_run:
        load(lab, "id v", [(1, 1)], strategy="merge", unique_key="id")
    lab.incremental("m", lab.select("id v", (7, 1), (7, 2)), "merge", unique_key="id")
    assert re.search(r"Duplicate keys: several rows have \W?id\W? = 7\.", lab.fails("run"))
    assert lab.relations() == ({} if on_first_run else {"m": "table"})
    assert on_first_run or lab.rows("m") == [(1, 1)]


@pytest.mark.parametrize(
    "config", [{"merge_update_columns": ["a", "absent"]}, {"merge_exclude_columns": "B, absent"}]
)
def test_merge_updates_only_the_chosen_columns(lab, config):
    batches = [(1, 1, 1)], [(1, 2, 2), (2, 2, 2)]
    load(lab, "id a b", *batches, strategy="merge", unique_key="id", **config)
    assert lab.rows("m") == [(1, 2, 1), (2, 2, 2)]


@pytest.mark.parametrize(
    ("strategy", "predicates"),
    [
        ("delete+insert", "v < 5 or v > 100"),
        ("delete+insert", ["DBT_INTERNAL_DEST.v < 5", "id > 0"]),
        ("merge", "DBT_INTERNAL_DEST.v < 5"),
    ],
)
def test_predicates_limit_the_rows_that_can_match(lab, strategy, predicates):
    batches = [(1, 1), (2, 7)], [(1, 8), (2, 9)]
    load(
        lab, "id v", *batches, strategy=strategy, unique_key="id", incremental_predicates=predicates
    )
    assert lab.rows("m") == [(1, 8), (2, 7), (2, 9)]


def test_a_blank_key_is_no_key(lab):
    for strategy in KEYED:
        lab.incremental(f"m{KEYED.index(strategy)}", "select 1 as id", strategy, unique_key="")
    for _ in range(2):
        lab.dbt("run")
    assert [lab.rows(name) for name in lab.relations()] == [[(1,), (1,)]] * 3


def test_a_key_that_a_later_run_would_refuse_is_refused_on_the_first(lab):
    lab.incremental("absent", "select 1 as id", "delete+insert", unique_key="di")
    lab.incremental("computed", "select 1 as id", "merge", unique_key="id + 1")
    output = lab.fails("run")
    assert "`unique_key` names 'di', which is not among the columns" in output
    assert "The merge strategy takes column names" in output
    assert lab.relations() == {}


@pytest.mark.parametrize("strategy", ["delete+insert", "merge"])
def test_a_predicate_may_read_the_batch_by_dbts_name_for_it(lab, strategy):
    recent = f"DBT_INTERNAL_DEST.v >= (select min(v) from {lab.name('m__dbt_tmp')})"
    batches = [(1, 1), (2, 7)], [(1, 5), (2, 9)]
    load(lab, "id v", *batches, strategy=strategy, unique_key="id", incremental_predicates=recent)
    assert lab.rows("m") == [(1, 1), (1, 5), (2, 9)]


def test_truncate_insert_replaces_all_rows(lab):
    load(lab, "id", [(1,), (2,)], [(3,)], strategy="truncate+insert")
    assert lab.rows("m") == [(3,)]
    lab.dbt("run", "--empty")
    assert lab.rows("m") == [(3,)]


def test_a_custom_strategy(lab):
    lab.write(
        "macros/odd.sql",
        """{% macro get_incremental_odd_only_sql(arg_dict) %}
        {% set names = get_quoted_csv(arg_dict['dest_columns'] | map(attribute='name')) %}
        insert into {{ arg_dict['target_relation'] }} ({{ names }})
        select {{ names }} from {{ arg_dict['temp_relation'] }} where mod(id, 2) = 1
        {% endmacro %}""",
    )
    load(lab, "id", [(0,)], [(1,), (2,), (3,)], strategy="odd_only")
    assert lab.rows("m") == [(0,), (1,), (3,)]


@pytest.mark.feature("partitions")
class TestInsertOverwrite:
    FIRST = (("n", 1), ("n", 2), ("s", 3), ("w", 4))

    @pytest.fixture
    def partitioned(self, engine):
        return {"strategy": "insert_overwrite", **engine.spellings["partition_by_region"]}

    @pytest.mark.sample
    def test_replaces_the_touched_partitions(self, lab, partitioned):
        load(lab, "region v", self.FIRST, [("n", 9), ("w", 8)], **partitioned)
        assert lab.rows("m", "region, v") == [("n", 9), ("s", 3), ("w", 8)]
        assert lab.relations() == {"m": "table"}

    def test_an_empty_batch_changes_nothing(self, lab, partitioned):
        load(lab, "region v", self.FIRST, **partitioned)
        lab.incremental("m", "select * from {{ this }} where false", **partitioned)
        lab.dbt("run")
        assert lab.rows("m", "region, v") == list(self.FIRST)

    @pytest.mark.feature("named_partitions")
    def test_replaces_the_named_partitions_and_refuses_rows_of_others(self, lab, partitioned):
        config = partitioned | lab.engine.spellings["overwrite_north_and_west"]
        load(lab, "region v", self.FIRST, [("n", 9)], **config)
        assert lab.rows("m", "region, v") == [("n", 9), ("s", 3)]
        lab.incremental("m", lab.select("region v", ("s", 0)), **config)
        lab.fails("run")
        assert lab.rows("m", "region, v") == [("n", 9), ("s", 3)]

    def test_never_wipes_an_unpartitioned_table(self, lab):
        lab.incremental("m", "select 2 as id", "insert_overwrite")
        assert "truncate+insert" in lab.fails("run")
        load(lab, "id", [(1,)])
        lab.incremental("m", "select 2 as id", "insert_overwrite")
        assert "truncate+insert" in lab.fails("run")
        assert lab.rows("m") == [(1,)]
