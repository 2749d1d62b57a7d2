"""Our macros for Elementary, whose stand-in holds what ours call."""

from datetime import datetime

import pytest

from keel_testing.expressions import compare, select
from keel_testing.package_stand_ins import define, dispatched, install, printed

pytestmark = pytest.mark.sample

ELEMENTARY = "".join(
    define(signature, body)
    for signature, body in {
        "edr_cast_as_int(value)": "{{ dbt.cast(value, dbt.type_int()) }}",
        "edr_cast_as_timestamp(value)": "{{ dbt.cast(value, dbt.type_timestamp()) }}",
        "edr_timeadd()": "{{ adapter.dispatch('edr_timeadd', 'elementary')(*varargs) }}",
        "default__data_type_list(kind)": "{{ return(['own']) }}",
        "run_query(sql)": "{% do dbt.run_query(sql) %}",
        "edr_create_table_as(temporary, relation, sql, drop_first)": (
            "{% do adapter.drop_relation(relation) if drop_first %}"
            "{% do dbt.run_query(dbt.get_create_table_as_sql(temporary, relation, sql)) %}"
        ),
        "create_intermediate_relation(relation, rows, temporary)": "{{ return(rows) }}",
        "default__get_delete_and_insert_queries(table, new, old, key)": (
            "{{ return(['begin transaction; delete from %s where %s in (select * from %s); "
            "insert into %s select * from %s; commit' % (table, key, old, table, new)]) }}"
        ),
    }.items()
)
#: As the package's tests do, it writes while a test is compiled, outside that test's schema.
WRITES = """
{% set table = {} %}
{% for name, ids in {'diffed': [1, 2], 'replaced': [1], 'new_rows': [3], 'old_keys': [2]}.items() %}
  {% do table.update({name: ref('m').incorporate(path={'identifier': name}, type='table')}) %}
  {% for ids in [[0], ids] if execute %}
    {% do adapter.dispatch('create_or_replace', 'elementary')(
      false, table[name], 'select ' ~ ids | join(' as id union all select ') ~ ' as id') %}
  {% endfor %}
{% endfor %}
{% if execute %}
  {% for sql in adapter.dispatch('get_delete_and_insert_queries', 'elementary')(
    table.diffed, table.new_rows, table.old_keys, 'id') %}{% do run_query(sql) %}{% endfor %}
  {% do adapter.dispatch('replace_table_data', 'elementary')(table.replaced, table.new_rows) %}
{% endif %}
select 1 as n from {{ ref('m') }} where false
"""


def test_macros_of_elementary(lab):
    def edr(name, *arguments):
        return printed("elementary", name, *arguments)

    def at(text):
        return f"cast('{text}' as datetime(6))"

    def part(name, full_name):
        rows = lab.select("full_table_name", (full_name,))
        return f"(select {edr('full_name_split', name)} from ({rows}) t)"

    moment = at("2024-02-29 13:47:59")
    types = dispatched("elementary", "data_type_list", "timestamp")
    cases = {
        edr("edr_timeadd", "hour", -14, moment): datetime(2024, 2, 28, 23, 47, 59),
        edr("edr_time_trunc", "hour", moment): datetime(2024, 2, 29, 13),
        edr("edr_day_of_week_expression", moment): "Thursday",
        edr("edr_hour_of_week_expression", moment): "Thursday13",
        part("database_name", "A.B.C"): "A",
        part("database_name", "B.C"): "",
        part("schema_name", "B.C"): "B",
        part("table_name", "A.B.C"): "C",
        f"'{{{{ {types} | join(' ') }}}}'": "own datetime",
    }
    install(lab, {"elementary": ELEMENTARY})
    lab.model("m", select(cases), "view")
    end = "date_add(edr_bucket_start, interval 2 day)"
    bucket, first, last = {"period": "day", "count": 2}, at("2024-02-27"), at("2024-03-03")
    lab.model("buckets", edr("complete_buckets_cte", bucket, end, first, last), "view")
    columns = "adapter.dispatch('get_columns_from_information_schema', 'elementary')"
    lab.model("described", f"{{{{ {columns}(this.database, this.schema, ref('buckets').name) }}}}")
    lab.write("tests/writes.sql", WRITES)
    lab.dbt("build")

    compare(lab, "m", cases)
    starts = [datetime(2024, 2, 27), datetime(2024, 2, 29), datetime(2024, 3, 2)]
    assert lab.rows("buckets") == [tuple(starts[:2]), tuple(starts[1:])]
    described = lab.rows("described", "column_name, full_table_name")
    assert [name for name, _ in described] == ["EDR_BUCKET_END", "EDR_BUCKET_START"]
    assert described[0][1].endswith(f".{lab.schema}.buckets".upper())
    assert (lab.rows("diffed"), lab.rows("replaced")) == ([(1,), (3,)], [(3,)])
    assert "new_rows" not in lab.relations()
