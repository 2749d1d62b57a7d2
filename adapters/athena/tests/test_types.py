"""Types in Hive's grammar, and the columns that projects see."""

import gzip
import json
from decimal import Decimal

import pytest
from dbt.adapters.athena._shared.families.trino.dialect import TRINO
from dbt.adapters.athena.column import AthenaColumn
from dbt.adapters.athena.glue_tables import Address, GlueTable
from dbt.adapters.athena.hive_grammar import read_type, write_type
from dbt.adapters.athena.iceberg_metadata import IcebergMetadata
from hypothesis import given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.sample

SCALARS = "integer bigint real double varchar varchar(3) varbinary decimal(10,2) timestamp(3)"
NAMES = st.sampled_from(["a", "string", "float", "struct", "timestamp", "two words", "a-b", "é"])
TYPES = st.recursive(
    st.sampled_from(SCALARS.split()).map(TRINO.parse_type),
    lambda inner: st.one_of(
        inner.map(lambda item: TRINO.nested_type("array", [("", item)])),
        st.tuples(inner, inner).map(lambda two: TRINO.nested_type("map", [("", t) for t in two])),
        st.dictionaries(NAMES, inner, min_size=1, max_size=3).map(
            lambda fields: TRINO.nested_type("row", list(fields.items()))
        ),
    ),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None)
@given(TYPES)
def test_a_type_reads_the_same_in_both_grammars(sql_type):
    assert read_type(write_type(sql_type), 3) == sql_type
    assert AthenaColumn.dialect.parse_type(sql_type.sql) == sql_type


@pytest.mark.parametrize(
    ("declared", "meant"),
    [
        ("ARRAY < INT >", "array(integer)"),
        ("array(map<string, float>)", "array(map(varchar, real))"),
        ("struct<`a,b`: binary, c:decimal(4, 1)>", 'row("a,b" varbinary, "c" decimal(4,1))'),
        ("row(float float, string int)", 'row("float" real, "string" integer)'),
    ],
)
def test_declared_types(declared, meant):
    assert AthenaColumn.dialect.parse_type(declared).sql == meant


@pytest.mark.parametrize(
    ("table_type", "listed", "data_type", "answers"),
    [
        ("hive", "string", "varchar", {"is_string"}),
        ("hive", "varchar(3)", "varchar(3)", set()),
        ("hive", "int", "int", set()),
        ("hive", "bigint", "bigint", {"is_integer", "is_number"}),
        ("hive", "float", "float", {"is_float", "is_number"}),
        ("hive", "decimal(10,2)", "decimal(10,2)", set()),
        ("hive", "binary", "varbinary", {"is_binary"}),
        ("hive", "timestamp", "timestamp", {"is_timestamp"}),
        ("hive", "array<array<string>>", "array(array(varchar))", {"is_array"}),
        ("hive", "map<string,int>", "map<string,int>", set()),
        ("iceberg", "timestamp", "timestamp(6)", {"is_timestamp", "is_iceberg"}),
    ],
)
def test_a_project_sees_the_columns_of_dbt_athena(table_type, listed, data_type, answers):
    table = {
        "Parameters": {"table_type": table_type},
        "StorageDescriptor": {"Columns": [{"Name": "c", "Type": listed}]},
    }
    [column] = GlueTable(Address(None, "s", "t"), table).glue_columns()
    assert (column.dtype, column.data_type, column.char_size) == (listed, data_type, None)
    assert {n for n in dir(column) if n.startswith("is_") and getattr(column, n)()} == answers


def test_iceberg_metadata_gives_the_current_schema_and_may_be_compressed():
    pairs = {"type": "map", "key": "uuid", "value": {"type": "list", "element": "decimal(9, 2)"}}
    fields = [{"name": "Pairs", "type": pairs}, {"name": "b", "type": "fixed[16]"}]
    current = {"schema-id": 1, "type": "struct", "fields": fields}
    schemas = [current, {"schema-id": 2, "type": "struct", "fields": []}]
    second = json.dumps({"current-schema-id": 1, "schemas": schemas}).encode()
    for file in (second, gzip.compress(second), json.dumps({"schema": current}).encode()):
        types = {name: kind.sql for name, kind in IcebergMetadata.parse(file).column_types.items()}
        assert types == {"pairs": "map(uuid, array(decimal(9,2)))", "b": "varbinary"}


def test_contracts_and_seeds_take_hives_spellings(lab):
    types = {
        "a": "array<int>",
        "m": "map<string,int>",
        "s": "struct<x:int,y:array<string>>",
        "f": "float",
    }
    sql = (
        "select array[1] as a, map(array[varchar 'k'], array[2]) as m, "
        "cast(row(3, array['y']) as row(x int, y array(varchar))) as s, real '1.5' as f"
    )
    columns = [{"name": name, "data_type": kind} for name, kind in types.items()]
    for name in ("hive", "iceberg"):
        lab.model(name, sql, table_type=name)
        lab.describe(name, config={"contract": {"enforced": True}}, columns=columns)
    lab.write("seeds/seeded.csv", 'a,m,s,f\n[1],"{""k"": 2}","{""x"": 3, ""y"": [""y""]}",1.5\n')
    lab.describe("seeded", "seeds", config={"column_types": types})
    lab.dbt("build")
    for name in ("hive", "iceberg", "seeded"):
        assert lab.columns(name) == types
        assert lab.rows(name, "a[1], m['k'], s.x, s.y[1], f") == [(1, 2, 3, "y", 1.5)]


def test_a_contract_leaves_the_querys_order_and_sizes(lab):
    declared = {"n": "bigint", "amount": "decimal", "code": "varchar(2)"}
    columns = [{"name": name, "data_type": kind} for name, kind in declared.items()]
    sql = "select cast('abc' as varchar) as code, decimal '1.25' as amount, null as n"
    lab.incremental("m", sql, "append", on_schema_change="fail")
    lab.describe("m", config={"contract": {"enforced": True}}, columns=columns)
    lab.dbt("run")
    lab.dbt("run")
    stored = [("code", "string"), ("amount", "decimal(3,2)"), ("n", "bigint")]
    assert list(lab.columns("m").items()) == stored
    assert lab.rows("m") == [("abc", Decimal("1.25"), None)] * 2


def test_hive_text_keeps_its_length_except_in_a_partition_and_until_it_is_outgrown(lab):
    lab.profile(table_type="hive")

    def run(word):
        sql = f"select '{word}' as word, 'n' as region"
        lab.incremental("m", sql, "append", partitioned_by=["region"])
        lab.dbt("run")
        return lab.columns("m")

    assert run("abc") == run("de") == {"word": "varchar(3)", "region": "string"}
    assert run("longer") == {"word": "string", "region": "string"}
    assert lab.rows("m", "word") == [("abc",), ("de",), ("longer",)]
    [table] = lab.dbt("docs", "generate").result.nodes.values()
    assert (table.metadata.type, table.columns["word"].type) == ("BASE TABLE", "varchar")


@pytest.mark.parametrize("table_type", ["hive", "iceberg"])
def test_contracts_and_unit_tests_take_booleans_zones_arrays_and_json(lab, table_type):
    moment = "2013-11-03 00:00:00 -07:00"
    cases = {
        "flag": ("true", "boolean", True),
        "zoned": (f"timestamp '{moment}'", "timestamp with time zone", moment),
        "words": ("array['a', 'b']", "array(varchar)", "array['a', 'b']"),
        "document": ("""json '{"a": 1}'""", "json", '{"a": 1}'),
    }
    sql = "select " + ", ".join(f"{case[0]} as {name}" for name, case in cases.items())
    lab.model("m", sql, table_type=table_type)

    def declare(**wrong):
        columns = [{"name": n, "data_type": wrong.get(n, case[1])} for n, case in cases.items()]
        lab.describe("m", config={"contract": {"enforced": True}}, columns=columns)

    expected = {"rows": [{name: case[2] for name, case in cases.items()}]}
    unit_test = {"name": "u", "model": "m", "given": [], "expect": expected}
    lab.write("models/unit.yml", {"unit_tests": [unit_test]})
    declare()
    assert [result.status for result in lab.dbt("build").result] == ["pass", "success"]
    declare(**dict.fromkeys(cases, "date"))
    assert lab.fails("run").count("data type mismatch") >= len(cases)
