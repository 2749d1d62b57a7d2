{# Checks of staged rows. They run before the live relation is touched. #}

{# One scan that returns the fits which some row breaks. #}
{% macro keel_broken_fits(relation, fits) %}
  {% set sql %}
    select
    {%- for fit in fits %}
      {%- set value = fit.column.quoted %}
      max(case
        {%- if fit.into is none %} when {{ value }} is null then 1 else 0
        {%- else %} when {{ value }} is null or {{ keel_fits(value, fit.column.sql_type, fit.into) }} then 0 else 1
        {%- endif %} end) as fit_{{ loop.index }}{{ ',' if not loop.last }}
    {%- endfor %}
    from {{ relation.render() }}
  {% endset %}
  {% set broken = [] %}
  {% for verdict in run_query(sql).rows[0] %}
    {% do broken.append(fits[loop.index0]) if verdict %}
  {% endfor %}
  {{ return(broken) }}
{% endmacro %}


{% macro keel_refuse_duplicate_keys(relation, keys) %}
  {% do keel_refuse_keys_of(relation, keys, 'group by ' ~ keel_key_identity(keys) ~ ' having count(*) > 1') %}
{% endmacro %}


{# `clauses` picks the rows whose keys are duplicates. #}
{% macro keel_refuse_keys_of(relation, keys, clauses) %}
  {% set names = keys | map(attribute='sql') | join(', ') %}
  {% for row in run_query('select ' ~ names ~ ' from ' ~ relation.render() ~ ' ' ~ clauses ~ ' limit 1').rows %}
    {% do adapter.fail(keel_duplicates_message() % (names, row.values() | join(', '))) %}
  {% endfor %}
{% endmacro %}


{% macro keel_duplicates_message() -%}
  Duplicate keys: several rows have %s = %s. `unique_key` must identify one row. Nothing was written.
{%- endmacro %}


{% macro keel_key_identity(keys) -%}
  {% for key in keys %}{{ keel_identity(key.sql, key.column) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{# Holds a query's column names and kinds of type to the contract, and returns its columns. #}
{% macro keel_check_contract(contract, sql) %}
  {% set columns = get_column_schema_from_query(sql) %}
  {% set mismatch = contract.mismatch(columns) %}
  {% do exceptions.raise_contract_error(*mismatch) if mismatch %}
  {{ return(columns) }}
{% endmacro %}


{% macro default__get_assert_columns_equivalent(sql) %}
  {% do adapter.send_sql_header(model) %}
  {% do keel_check_contract(adapter.node_config(model).contract, sql) %}
{% endmacro %}
