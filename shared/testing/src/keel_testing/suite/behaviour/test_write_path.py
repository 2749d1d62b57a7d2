"""Macros that give SQL send none, and a live table changes only in the steps that say so."""

import re
from datetime import date
from pathlib import Path

import pytest
from dbt.adapters.factory import get_include_paths

from keel_testing.interruptions import interrupting

DAY = date(2024, 1, 1)
WINDOW = (
    *("--event-time-start", "2024-01-01", "--event-time-end", "2024-01-02"),
    *("--vars", "{start_date: 2024-01-01, end_date: 2024-01-01}"),
)
#: By the end of a macro's name, its arguments.
ARGUMENTS = {
    r"get_incremental_\w+_sql": "arguments",
    r"get_(delete_insert_)?merge_sql": "this, batch, 'id', columns, ['true']",
    "keel_strategy_sql": "'merge', arguments",
    "get_(grant|revoke)_sql": "this, 'select', ['someone']",
    "get_show_(grant|indexes)_sql|scalar_function_sql": "this",
    "get_create_index_sql": "this, {'columns': ['id']}",
    "get_drop_index_sql": "this, 'an_index'",
    "get_create_materialized_view_as_sql": "this, 'select 1 as id'",
    "get_empty_subquery_sql": "'select 1 as id'",
    "get_tables_by_pattern_sql": "'a%', 'b%'",
    "get_limit_sql": "'select 1 as id', 1",
    "formatted_scalar_function_args_sql": "",
    "keel_first_versions_sql": "snapshot, strategy, source, none",
    "keel_snapshot_changes_sql": "change, this, strategy, source, none, [], [], [], false",
}
#: dbt defines the first three to run the SQL that they are given. The last only refuses.
NOT_TEXT = (
    "obmysql__collect_freshness_custom_sql",
    "default__function_execute_build_sql",
    "default__validate_sql",
    "default__scalar_function_sql",
)
RENDERING = """
{% macro render_all() %}
  {% set columns = [api.Column.from_description('id', 'int')] %}
  {% set batch = this.incorporate(path={'identifier': 'batch'}) %}
  {% set arguments = {'target_relation': this, 'temp_relation': batch, 'unique_key': 'id',
    'dest_columns': columns, 'incremental_predicates': []} %}
  {% set snapshot = {'scd_id': 'a', 'updated_at': 'b', 'valid_from': 'c', 'valid_to': 'd'} %}
  {% set strategy, source = {'updated_at': 'b'}, {'columns': columns} %}
  {% set change = {'snapshot': snapshot} %}
  {% do model.update(arguments=[], returns={'data_type': 'int'}) %}
  {% do log('rendering', info=true) %}
  CALLS
  {% do log('rendered', info=true) %}
{% endmacro %}
"""


def test_rendering_a_sql_macro_sends_nothing(lab):
    def call(name):
        [arguments] = [given for end, given in ARGUMENTS.items() if re.search(f"({end})$", name)]
        return f"{{% do dbt.{name}({arguments}) %}}"

    lab.model("first", "select 1 as id")
    lab.dbt("run")
    ours = Path(get_include_paths(lab.engine.profile_type)[0])
    family = "trino" if lab.engine.quote("a") == '"a"' else "mysql"
    folders = ours / "macros", ours / "_shared/core", ours / "_shared" / family
    text = "".join(path.read_text() for folder in folders for path in folder.rglob("*.sql"))
    names = set(re.findall(r"macro (\w+_sql)\(", text)) - {*NOT_TEXT}
    assert len(names) > 12
    lab.write("macros/m.sql", RENDERING.replace("CALLS", "\n".join(map(call, sorted(names)))))
    config = {"event_time": "happened", "batch_size": "day", "begin": "2024-01-01"}
    hook = "{% do render_all() if execute %}"
    lab.incremental(
        "m", lab.select("id happened", (1, DAY)), "microbatch", post_hook=hook, **config
    )
    with interrupting(lab.engine, {}) as steps:
        counts = []
        lab.listeners.append(
            lambda line: line.startswith("render") and counts.append(len(steps["m"]))
        )
        lab.dbt("run", "--select", "m", *WINDOW)
    before, after = counts
    assert 0 < before == after


@pytest.mark.sample
@pytest.mark.formats
def test_only_alter_and_publish_change_a_live_table(lab):
    configs = {
        "append": {},
        "merge": {"unique_key": "id"},
        "delete+insert": {"unique_key": "id"},
        "insert_overwrite": lab.engine.spellings["partition_by_region"],
        "truncate+insert": {},
        "time_interval": {"incremental_key": "happened"},
        "microbatch": {"event_time": "happened", "batch_size": "day", "begin": "2024-01-01"},
    }

    def define(columns, *row):
        sql = lab.select(columns, row)
        for name, config in configs.items():
            lab.incremental(
                name.replace("+", "_"), sql, name, on_schema_change="append_new_columns", **config
            )
        lab.model("rebuilt", sql)
        lab.snapshot("history", sql)

    def contents(name):
        return [sorted(map(str, row)) for row in lab.sql(f"select * from {lab.name(name)}")]

    steps, changed_in = {}, {}

    def watch(line):
        if found := re.search(r"Step (\w+) of \S*?(\w+)\W?(:|$)", line):
            name, now = found[2], sorted(contents(found[2]))
            step, then = steps.get(name, (None, now))
            changed_in.setdefault(name, set()).update([step] * (then != now))
            steps[name] = found[1], now

    define("id v happened region", 1, "a", DAY, "n")
    lab.dbt("build", *WINDOW)
    define("id v added happened region", 1, "b", 7, DAY, "n")
    lab.listeners.append(watch)
    lab.dbt("build", *WINDOW, "--threads", "1")
    assert changed_in == dict.fromkeys(steps, frozenset({"alter", "publish"})) | {
        "rebuilt": {"publish"}
    }
    assert len(steps) == len(configs) + 2
    assert steps == {name: ("finish", sorted(contents(name))) for name in steps}


@pytest.mark.sample
@pytest.mark.formats
def test_a_project_can_build_on_a_strategy_macro_whatever_its_method(lab):
    lab.write(
        "macros/m.sql",
        """
        {% macro get_incremental_framed_sql(arguments) %}
          insert into {{ ref('notes').render() }} select 1;
          {{ get_incremental_delete_insert_sql(arguments) }};
          insert into {{ ref('notes').render() }} select 2
        {% endmacro %}

        {% materialization own, default %}
          {% set table = this.incorporate(type='table') %}
          {% if load_cached_relation(this) %}
            {% set batch = make_temp_relation(table) %}
            {% do run_query(get_create_table_as_sql(true, batch, sql)) %}
            {% set columns = adapter.get_columns_in_relation(table) %}
            {% set sql = get_merge_sql(table, batch, 'id', columns) %}
          {% else %}
            {% set sql = get_create_table_as_sql(false, table, sql) %}
          {% endif %}
          {% call statement('main') %}{{ sql }}{% endcall %}
          {% do adapter.commit() %}
          {{ return({'relations': [table]}) }}
        {% endmaterialization %}""".replace(
            "ref('notes')", "this.incorporate(path={'identifier': 'notes'})"
        ),
    )
    lab.model("notes", "select 0 as id")
    lab.dbt("run")
    for rows in ([(1, "a"), (2, "a")], [(2, "b"), (3, "b")]):
        lab.incremental("framed", lab.select("id v", *rows), "framed", unique_key="id")
        lab.model("owned", lab.select("id v", *rows), "own")
        lab.dbt("run", "--exclude", "notes")
    assert lab.rows("framed") == lab.rows("owned") == [(1, "a"), (2, "b"), (3, "b")]
    assert lab.rows("notes") == [(0,), (1,), (2,)]
    assert lab.relations().keys() == {"notes", "framed", "owned"}
