{# The package names two columns `database` and `schema`. #}
{% macro default__quote_identifier(name) %}{{ return(adapter.quote(name)) }}{% endmacro %}
