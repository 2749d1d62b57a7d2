"""Table options, indexes and constraints, read back from the server."""

import re

import pymysql
import pytest
from dbt.adapters.obmysql.relation import OceanBaseRelation

pytestmark = pytest.mark.sample

BOTH_STORES = ["all columns", "each column"]
INDEX = {
    "columns": ["id"],
    "algorithm": "BTREE",
    "unique": True,
    "options": ["GLOBAL"],
    "name": "idx",
    "column_groups": BOTH_STORES,
}


def ddl(lab, name="m"):
    return lab.sql(f"show create table {lab.name(name)}")[0][1]


def contract(lab, columns, constraints=(), name="m"):
    config = {"contract": {"enforced": True}}
    lab.describe(name, config=config, columns=columns, constraints=list(constraints))


@pytest.mark.parametrize("kind", ["table", "incremental", "snapshot", "seed"])
def test_column_groups_indexes_and_partitions(lab, kind):
    config = {
        "column_groups": ["each column"],
        "indexes": [INDEX, {"columns": ["a_rather_long_column_name", "id"]}],
        "partition_by": "hash(id) partitions 2",
        "table_options": ["pctfree = 20"],
    }
    name, sql = "m" * 50, "select 1 as id, 2 as a_rather_long_column_name"
    if kind == "snapshot":
        lab.snapshot(name, sql, **config)
    elif kind == "seed":
        lab.write(f"seeds/{name}.csv", "id,a_rather_long_column_name\n1,2\n")
        lab.describe(name, "seeds", config=config)
    else:
        lab.model(name, sql, kind, unique_key="id", **config)
    for _ in range(2):
        lab.dbt("build")
        definition = ddl(lab, name)
        assert re.search(
            r"UNIQUE KEY `idx` \(`id`\).* GLOBAL\s+WITH COLUMN GROUP\(all columns, each", definition
        )
        assert re.search(r"KEY `keel_idx_\w+` \(`a_rather_long_column_name`, `id`\)", definition)
        assert "PCTFREE = 20" in definition
        assert "partition by hash(id)" in definition
        assert definition.endswith("WITH COLUMN GROUP(each column)")


def test_a_named_column_group_is_passed_through(lab):
    """The local kernel refuses these, so only the SQL can be checked."""
    lab.model("m", "select 1 as a, 2 as b", column_groups=["all columns", "r_name(a, b)"])
    run = lab.invoke("run")
    assert any("with column group(all columns, r_name(a, b))" in sql for sql in run.statements)
    assert run.success or "[1235]" in run.output


def test_an_index_that_cannot_be_built_leaves_the_old_table(lab):
    lab.model("m", "select 1 as id", indexes=[INDEX])
    lab.dbt("run")
    lab.model("m", "select 2 as id union all select 2", indexes=[INDEX])
    lab.fails("run")
    assert lab.rows("m") == [(1,)]
    assert lab.relations() == {"m": "table"}


@pytest.mark.parametrize("level", ["column", "model"])
def test_constraints_are_enforced_and_keep_their_names_through_rebuilds(lab, level):
    constraints = {
        "id": {"type": "primary_key"},
        "code": {"type": "unique", "name": "one_code"},
        "amount": {"type": "check", "name": "positive", "expression": "amount > 0"},
        "note": {"type": "not_null"},
    }
    types = {"id": "int", "code": "varchar", "amount": "int", "note": "text"}
    contract(
        lab,
        [
            {
                "name": name,
                "data_type": kind,
                "constraints": [constraints[name]] * (level == "column"),
            }
            for name, kind in types.items()
        ],
        [c | {"columns": [name]} for name, c in constraints.items() if level == "model"],
    )
    lab.model(
        "m", "select 'n' as note, 1 as id, 'a' as code, 1 as amount", column_groups=BOTH_STORES
    )
    for _ in range(3):
        lab.dbt("run")
    assert re.findall(r"(?:CONSTRAINT|UNIQUE KEY) `(\w+)`", ddl(lab)) == ["one_code", "positive"]
    for row in ("1, 'b', 1, 'n'", "2, 'a', 1, 'n'", "2, 'b', 0, 'n'", "2, 'b', 1, null"):
        with pytest.raises(pymysql.Error, match=r"Duplicate entry|check constraint|cannot be null"):
            lab.sql(f"insert into {{schema}}.m values ({row})")
    lab.sql("insert into {schema}.m values (2, 'b', 1, 'n')")


def test_insert_overwrite_finds_range_partitions_and_refuses_hashed_ones(lab):
    ranges = (
        "range(id) (partition low values less than (10), partition high values less than maxvalue)"
    )
    for rows in ([(1,), (11,)], [(2,)]):
        lab.incremental("m", lab.select("id", *rows), "insert_overwrite", partition_by=ranges)
        lab.dbt("run")
    assert lab.rows("m") == [(2,), (11,)]
    lab.incremental("m", "select 1 as id", "insert_overwrite", partition_by="hash(id) partitions 2")
    assert "needs range or list partitions" in lab.fails("run", "--full-refresh")


@pytest.mark.parametrize("scope", ["", "CASCADED ", "LOCAL "])
def test_view_columns_and_check_option(lab, scope):
    lab.model("base", "select 1 as id")
    sql = "select id from {{ ref('base') }} where id > 0 -- positive"
    lab.model("m", sql, "view", columns=["renamed"], check_option=f"WITH {scope}CHECK OPTION")
    lab.dbt("run")
    assert list(lab.columns("m")) == ["renamed"]
    assert ("LOCAL" in ddl(lab)) == (scope == "LOCAL ")
    with pytest.raises(pymysql.Error, match="CHECK OPTION failed"):
        lab.sql("insert into {schema}.m values (-1)")


def test_snapshot_alias_and_target(lab):
    place = f"{lab.schema}_history"
    lab.snapshot("s", "select 1 as id", alias="kept", target_database=place, target_schema=place)
    for _ in range(2):
        lab.dbt("snapshot")
    assert lab.engine.relations(place) == {"kept": "table"}
    assert list(lab.dbt("docs", "generate").result.nodes) == ["snapshot.lab.s"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"column_groups": ["each colum"]}, "It must be a list of 'all columns', 'each column'"),
        ({"indexes": [{"colums": ["id"]}]}, "`indexes[0].colums` is unknown. Valid keys: columns"),
        ({"indexes": [{"columns": ["id"], "algorithm": "btre"}]}, "one of: 'btree', 'hash'"),
        ({"indexes": [{"columns": ["id"], "unique": "no"}]}, "It must be true or false"),
        ({"check_option": "with check"}, "one of: 'with check option'"),
        ({"refresh_mode": "refresh fsat"}, "`refresh_mode` is 'refresh fsat'"),
        ({"partition_by": "id"}, "such as 'hash(id) partitions 8'"),
        ({"database": "analytics"}, "its database is 'analytics' and its schema 'keel_"),
        ({"alias": "x" * 65}, "its name has 65 characters, and the engine allows 64"),
    ],
)
def test_a_wrong_config_is_explained(lab, config, message):
    lab.model("m", "select 1 as id", **config)
    output = lab.fails("run")
    assert "Invalid config for model 'm'" in output
    assert message in output


def test_an_overlong_description_is_cut_with_a_warning(lab):
    lab.model("m", "select 1 as id", persist_docs={"columns": True})
    lab.describe("m", columns=[{"name": "id", "description": "é" * 1024}])
    lab.dbt("run")
    lab.model("m", "select 2 as id", persist_docs={"columns": True})
    lab.describe("m", columns=[{"name": "id", "description": "é" * 1025}])
    [warning] = lab.dbt("run").warnings
    assert "has 1025 characters, and the engine allows 1024" in warning
    assert lab.rows("m") == [(2,)]
    assert lab.engine.comments(lab.schema, "m")[1] == {"id": "é" * 1024}


def test_indexes_keep_the_old_adapters_names_and_macros(lab):
    by_id = {"columns": ["id"]}
    hooks = [
        "{{ get_create_index_sql(this, {'columns': ['n']}) }}",
        "{{ get_create_index_sql(this, {'columns': ['n'], 'name': 'gone'}) }}",
        "{% for index in adapter.list_indexes(this) if index.name == 'gone' and not index.unique %}"
        "{{ get_drop_index_sql(this, index.name) }}{% endfor %}",
        "select count(*) from {{ this.information_schema('columns') }} where false",
    ]
    lab.model("t", "select 1 as id, 2 as n", indexes=[by_id, by_id | {"unique": True}])
    lab.incremental("m", "select 1 as id, 2 as n", indexes=[by_id], post_hook=hooks)
    for _ in range(2):
        lab.dbt("run")
    names = {t: sorted(row[2] for row in lab.sql(f"show index from {lab.name(t)}")) for t in "tm"}
    assert names["m"] == ["dbt_idx_m_id", "dbt_idx_m_n"]
    assert names["t"][0] == "dbt_idx_t__dbt_tmp_id"
    assert names["t"][1].startswith("keel_idx_")


def test_a_relation_renders_its_database_and_never_its_schema():
    table = OceanBaseRelation.create(schema="shop", identifier="t")
    assert str(table) == str(table.include(schema=False)) == "`shop`.`t`"
    assert str(table.include(database=False)) == "`t`"
    assert str(table.without_identifier()) == "`shop`"


def test_a_rename_never_drops_the_table_that_has_the_name(lab):
    lab.create_schema()
    lab.sql("create table {schema}.taken as select 2 as id")
    rename = "adapter.rename_relation(this, this.incorporate(path={'identifier': 'taken'}))"
    lab.model("m", "select 1 as id", post_hook=f"{{% do {rename} if execute %}}")
    lab.fails("run")
    assert (lab.rows("m"), lab.rows("taken")) == ([(1,)], [(2,)])
