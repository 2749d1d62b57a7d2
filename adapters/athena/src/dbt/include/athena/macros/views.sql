{% macro athena__create_view_as(relation, sql) -%}
  create or replace view {{ relation.render() }} as
  {{ sql }}
{%- endmacro %}


{#
  A view takes no bare NULL and no time zone. It takes microseconds only straight from an Iceberg
  column, so they are given up last, and then checked.
#}
{% macro athena__keel_create_view(build, relation, sql) %}
  {% set refusals = ['NOT_SUPPORTED', 'COLUMN_TYPE_UNKNOWN'] %}
  {% if not keel_run_main(build, get_create_view_as_sql(relation, sql), tolerated=refusals) %}
    {% set rows, columns = keel_describe(sql), [] %}
    {% for column in rows.columns %}
      {% set stays = column.sql_type.kind == 'timestamp' and not column.sql_type.zoned %}
      {% do columns.append(column if stays else column.with_type(adapter.traits.storable(column.sql_type).sql)) %}
    {% endfor %}
    {% if not keel_run_main(build, get_create_view_as_sql(relation, keel_converted(rows, columns).sql), tolerated=refusals) %}
      {% do keel_run_main(build, get_create_view_as_sql(relation, keel_storable(adapter.traits, rows).sql)) %}
    {% endif %}
  {% endif %}
  {% do adapter.prune_view_versions(relation, build.config.layout.versions_to_keep) if build.existing %}
{% endmacro %}
