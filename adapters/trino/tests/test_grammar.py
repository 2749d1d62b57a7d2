"""The lexer, types and casts. Where the server can judge, it does."""

from decimal import Decimal

import pytest
from dbt.adapters.trino._shared.families.trino import casts
from dbt.adapters.trino._shared.families.trino.dialect import TRINO
from dbt.adapters.trino._shared.families.trino.syntax import can_be_subquery, split_statements
from dbt.adapters.trino._shared.sql.values import fits
from dbt.adapters.trino.connectors import CONNECTORS, find_connector, release_number
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
on_the_server = settings(seeded, max_examples=8, suppress_health_check=list(HealthCheck))
parse = TRINO.parse_type

AWKWARD = st.text(st.sampled_from("'\"\\;-/*$,()\n a😀"))
NAMES = AWKWARD.filter(str.strip)
SPELLINGS = "boolean tinyint bigint real double decimal(5,2) varchar varchar(3) date timestamp uuid"
SCALARS = st.sampled_from(SPELLINGS.split()).map(parse)
TYPES = st.recursive(
    SCALARS,
    lambda inner: (
        inner.map(lambda part: TRINO.nested_type("array", [("", part)]))
        | st.dictionaries(NAMES, inner, min_size=1, max_size=3).map(
            lambda fields: TRINO.nested_type("row", list(fields.items()))
        )
    ),
    max_leaves=5,
)


@seeded
@given(st.lists(st.tuples(AWKWARD, NAMES), min_size=1, max_size=4))
def test_only_a_bare_semicolon_ends_a_statement(parts):
    statements = [
        f"select {TRINO.string(text)} /* ; ' */ as {TRINO.quote(name)} -- ; \"\n"
        for text, name in parts
    ]
    assert split_statements(";".join(statements) + "; -- the end") == statements


def test_a_functions_block_is_one_statement():
    block = (
        "create function f() returns int begin declare n int; case n when 1 then set n = case "
        "when true then 2 end; end case; while false do set n = 1; end while; return n; end"
    )
    assert split_statements(f"select 1 as begin;{block};select 2") == [
        "select 1 as begin",
        block,
        "select 2",
    ]
    assert not can_be_subquery("-- a\nWITH FUNCTION f() returns int return 1 select f()")
    assert can_be_subquery("with session as (select 1) select * from session")


@on_the_server
@given(st.lists(AWKWARD, min_size=20, max_size=20))
def test_text_reads_back_unchanged(engine, texts):
    assert engine.query(f"select {', '.join(map(TRINO.string, texts))}") == [tuple(texts)]


@seeded
@given(TYPES)
def test_a_types_own_spelling_reads_back_the_same(sql_type):
    assert parse(sql_type.sql) == sql_type


@seeded
@given(TYPES, TYPES)
def test_a_common_type_holds_what_is_stored(stored, incoming):
    common = TRINO.common_type(stored, incoming)
    assert common is None or common.holds(stored)


@on_the_server
@given(st.lists(st.tuples(TYPES, TYPES), min_size=8, max_size=8))
def test_the_server_takes_every_conversion_and_comparison(engine, pairs):
    values = [f"cast(null as {source}) as c{n}" for n, (source, _) in enumerate(pairs)]
    values += [f"cast(null as {into}) as d{n}" for n, (_, into) in enumerate(pairs)]
    checks = [
        f"{casts.checked(f'c{n}', source, into, 'c', False)} is null"
        for n, (source, into) in enumerate(pairs)
    ]
    checks += [
        " and ".join(casts.null_safe_parts(f"c{n}", a, f"d{n}", b))
        for n, (a, b) in enumerate(pairs)
        if not a.parts and not b.parts
    ]
    [verdicts] = engine.query(f"select {', '.join(checks)} from (select {', '.join(values)})")
    assert all(verdicts)


@on_the_server
@given(
    st.lists(
        st.tuples(
            st.integers(-(10**6), 10**6).map(lambda n: Decimal(n) / 1000)
            | st.integers(-300, 300).map(Decimal),
            st.sampled_from(["tinyint", "integer", "decimal(3,1)", "decimal(6,3)", "double"]).map(
                parse
            ),
        ),
        min_size=12,
        max_size=12,
    )
)
def test_the_server_and_the_seed_reader_agree_on_what_fits(engine, cases):
    source = parse("decimal(20,5)")
    checks = [casts.fits(f"cast({number:f} as {source})", source, into) for number, into in cases]
    checks += [casts.fits(f"'{number:f}'", parse("varchar"), into) for number, into in cases]
    assert engine.query(f"select {', '.join(checks)}") == [tuple(fits(*case) for case in cases) * 2]


def has_merge(connector):
    return any(method.name == "MERGE" for usable in connector.methods.values() for method in usable)


@pytest.mark.parametrize(
    ("name", "version", "asked", "merges", "replaces"),
    [
        ("iceberg", "362", None, False, False),
        ("iceberg", "430", True, True, False),
        ("iceberg", "435-e.5", None, True, True),
        ("iceberg", "434-dirty", False, True, False),
        ("delta_lake", "445", None, True, False),
        ("delta_lake", "445", True, True, True),
        ("delta_lake", "480", None, True, True),
        ("hive", "480", True, False, False),
        ("unknown", "480", None, False, False),
        ("unknown", "480", True, False, True),
    ],
)
def test_newer_sql_is_gated_by_release(name, version, asked, merges, replaces):
    connector = CONNECTORS[name].on_server(release_number(version), asked)
    assert (has_merge(connector), "table" in connector.replaced_atomically) == (merges, replaces)


def test_a_connector_of_several_formats_goes_by_the_tables_type():
    assert find_connector("lakehouse", "delta", str) is CONNECTORS["delta_lake"]
    assert not has_merge(find_connector("lakehouse", None, str))
