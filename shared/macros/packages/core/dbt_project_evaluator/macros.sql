{# Replaces dbt's. The package sorts the values in a CTE, whose order the engine need not keep. #}
{% macro listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  {%- set is_packages = model.package_name == 'dbt_project_evaluator' -%}
  {%- set order = 'order by ' ~ measure if is_packages and not order_by_clause else order_by_clause -%}
  {{ return(adapter.dispatch('listagg', 'dbt')(measure, delimiter_text, order, limit_num)) }}
{%- endmacro %}
