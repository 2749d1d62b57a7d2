{% macro keel_first_versions_sql(snapshot, strategy, source, time_type) %}
  select
    snapshot_query.*,
    {{ strategy.scd_id }} as {{ adapter.quote(snapshot.scd_id) }},
    {{ strategy.updated_at }} as {{ adapter.quote(snapshot.updated_at) }},
    {{ strategy.updated_at }} as {{ adapter.quote(snapshot.valid_from) }},
    {% set no_time = 'nullif(' ~ strategy.updated_at ~ ', ' ~ strategy.updated_at ~ ')' -%}
    {% if not snapshot.valid_to_current -%}
      {{ no_time }}
    {%- elif not time_type or time_type.is_temporal -%}
      coalesce({{ no_time }}, {{ keel_end_of_time(snapshot) }})
    {%- else -%}
      {{ snapshot.valid_to_current }}
    {%- endif %} as {{ adapter.quote(snapshot.valid_to) }}
    {%- if snapshot.marks_deletions %}, 'False' as {{ adapter.quote(snapshot.is_deleted) }}{% endif %}
  from {{ source }} snapshot_query
{% endmacro %}


{# `dbt_valid_to_current` as a time, which users also write as a bare string. #}
{% macro keel_end_of_time(snapshot) -%}
  {%- set marker = snapshot.valid_to_current | trim -%}
  {{ adapter.dialect.as_timestamp(marker) if modules.re.fullmatch("'[^']*'", marker) else marker }}
{%- endmacro %}


{#
  A session in another time zone stores the same `dbt_valid_to_current` up to 26 hours away, so a time
  that near to it marks a current version too. No real version ends there.
#}
{% macro keel_is_current_version(snapshot) -%}
  {%- set valid_to = 'history.' ~ adapter.quote(snapshot.valid_to) -%}
  ({{ valid_to }} is null
  {%- if snapshot.valid_to_current and snapshot.valid_to_type.is_temporal %} or abs({{ dbt.datediff(
    adapter.dialect.cast(valid_to, 'date'), adapter.dialect.cast(keel_end_of_time(snapshot), 'date'), 'day') }}) <= 2
  {%- elif snapshot.valid_to_current %} or {{ valid_to }} = {{ snapshot.valid_to_current }}
  {%- endif %})
{%- endmacro %}


{#
  One row for each key that arrived, changed or left, from a single reading of the source:

    the source's columns  NULL if the key left
    the meta columns      of the version to open. Its valid_to holds the time to close the last one at
    keel_key_<n>          the stored key, to find the version to close. dbt_scd_id is never trusted
                          for that: other adapters have written the same one on every row
    keel_closes           1 if there is a version to close
    keel_copy             counts the rows of this key from 1. It is NULL for the first if the key left

  To rank each key's versions would take as long as the rest. Unless `is_exact`, a count above 1
  may therefore also mean that a key has several current versions, or that two keys hash alike.
#}
{% macro keel_snapshot_changes_sql(change, target, strategy, source, time_type, bundles, source_keys, keys, tracks_deletes, is_exact) %}
  {%- set snapshot, is_current, expressions = change.snapshot, change.is_current, adapter.expressions -%}
  {%- set valid_from, valid_to = adapter.quote(snapshot.valid_from), adapter.quote(snapshot.valid_to) -%}
  {%- set was_marked = "coalesce(snapshotted_data." ~ adapter.quote(snapshot.is_deleted) ~ ", 'False') = 'True'"
    if snapshot.marks_deletions else 'false' -%}
  {#- A version never opens before the last one did, whatever the source's times or the clock say. -#}
  {%- set as_the_source_says = 'keel_copy is not null and (keel_open is null or keel_updated_at > keel_since'
    ~ ' or (keel_since is null and keel_updated_at is not null))' -%}
  {%- set naive_clock = adapter.dialect.as_timestamp(snapshot_get_time()) -%}
  {%- if not time_type or time_type.is_temporal -%}
    {%- set clock = snapshot_get_time() if not time_type or time_type.zoned else naive_clock -%}
    {%- set now = 'greatest(' ~ clock ~ ', coalesce(' ~ expressions.just_after('keel_since') ~ ', ' ~ clock ~ '))' -%}
    {%- set otherwise = now -%}
  {%- else -%}
    {#- The clock cannot stand in for a counter or for text. A NULL here fails the snapshot. -#}
    {%- set clock = adapter.dialect.cast(naive_clock, adapter.dialect.text_type(none).sql) -%}
    {%- set now = 'greatest(' ~ clock ~ ', coalesce(keel_since, ' ~ clock ~ '))' if time_type.kind == 'text' else 'null' -%}
    {%- set otherwise = 'case when keel_copy is null or keel_open = 0 or keel_was_deleted = 1 then ' ~ now
      ~ ' when keel_updated_at = keel_since then keel_since end' -%}
  {%- endif -%}
  {%- set opens_at = 'case when ' ~ as_the_source_says ~ ' then keel_updated_at else ' ~ otherwise ~ ' end' -%}
  {%- set identity = expressions.identity if is_exact else expressions.rough_identity -%}
  {%- set aliases = keys | map(attribute='alias') | list %}

  with source_data as (
    select
      snapshot_query.*,
      {% for key in source_keys %}{{ key.sql }} as {{ key.alias }}, {% endfor %}{% for bundle in bundles %}{{ bundle }}, {% endfor %}
      {{ strategy.updated_at }} as keel_updated_at,
      1 as keel_arrives
    from {{ source }} snapshot_query
  ),

  versions as (
    select
      history.*,
      {% for key in keys %}{{ key.sql }} as {{ key.alias }}, {% endfor %}{% for bundle in bundles %}{{ bundle }}, {% endfor %}
      case when {{ is_current }} then 1 else 0 end as keel_open,
      case when {{ is_current }} then {{ valid_from }} else {{ valid_to }} end as keel_since,
      {% if is_exact %}row_number() over (
        partition by {{ expressions.key_identity(keys) }}
        order by case when {{ is_current }} then 0 else 1 end, {{ valid_from }} desc
      ){% else %}1{% endif %} as keel_age
    from {{ target }} history
    {#- Only under `invalidate` can a key's last version be a closed one. #}
    {% if snapshot.hard_deletes != 'invalidate' %}where {{ is_current }}{% endif %}
  ),

  snapshotted_data as (select * from versions where keel_age = 1),

  joined as (
    select
      {% for column in source.columns %}source_data.{{ column.quoted }}, {% endfor %}
      {% for key in keys %}snapshotted_data.{{ key.alias }}, {% endfor %}
      keel_updated_at, keel_arrives, keel_open, keel_since,
      case when {{ was_marked }} then 1 else 0 end as keel_was_deleted,
      case
        when keel_arrives is null then case when keel_open = 1 and not ({{ was_marked }}) then 1 else 0 end
        when coalesce(keel_open, 0) = 0 or {{ was_marked }} or ({{ strategy.row_changed }}) then 1 else 0
      end as keel_differs,
      {#- Unlike a count, this needs no sort. #}
      row_number() over (partition by
        {% for key in source_keys %}{{ identity('source_data.' ~ key.alias, key.column) }}{{ ', ' if not loop.last }}{% endfor %}
        {%- for key in keys if tracks_deletes %}, {{ identity('snapshotted_data.' ~ key.alias, key.column) }}{% endfor %}
      ) as keel_place
    from source_data
    {{ 'full' if tracks_deletes else 'left' }} join snapshotted_data
      on {% for key in keys -%}
        {{ expressions.null_safe_equals('snapshotted_data.' ~ key.alias, 'source_data.' ~ key.alias, key.column, source_keys[loop.index0].column) }}{{ ' and ' if not loop.last }}
      {%- endfor %}
  ),

  changed as (
    select joined.*, case when keel_arrives = 1 or keel_place > 1 then keel_place end as keel_copy
    from joined
    where keel_differs = 1 or keel_place > 1
  )

  select
    {{ source.columns | map(attribute='quoted') | join(', ') }},
    case
      when {{ as_the_source_says }} then {{ strategy.scd_id }}
      else {{ snapshot_hash_arguments(aliases + [now if otherwise == now else clock]) }}
    end as {{ adapter.quote(snapshot.scd_id) }},
    case when keel_copy is null then {{ now }} else keel_updated_at end as {{ adapter.quote(snapshot.updated_at) }},
    {{ opens_at }} as {{ valid_from }},
    {{ opens_at }} as {{ valid_to }},
    {%- if snapshot.marks_deletions %}
    case when keel_copy is null then 'True' else 'False' end as {{ adapter.quote(snapshot.is_deleted) }},
    {%- endif %}
    {{ aliases | join(', ') }},
    coalesce(keel_open, 0) as keel_closes,
    keel_copy
  from changed snapshot_query
{% endmacro %}
