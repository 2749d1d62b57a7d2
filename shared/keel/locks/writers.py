"""Patterns that pick a table's writers from a server's list of running statements.

Each means the same to Python and to Trino, and does not match its own text.
"""

import re

from ..dbt.relation import KeelRelation


def by_a_build(table: KeelRelation) -> str:
    """dbt always names the schema. It also creates tables, and writes scratch ones."""
    schema, name = _parts(table)
    verb = r"\b(?:into|table|update|delete\s+from)"
    return rf'(?i){verb}\s+{schema}{name}(?:__keel_\w+)?["`]?(?:\s|$)'


def by_any_tool(table: KeelRelation) -> str:
    """A bare name may be that of another schema's table, which errs on the safe side."""
    schema, name = _parts(table)
    verb = r"\b(?:into|overwrite\s+table|update|delete\s+from)"
    return rf'(?i){verb}\s+(?:{schema})?{name}["`]?(?:[\s(]|$)'


def _parts(table: KeelRelation) -> tuple[str, str]:
    path = table.database, table.schema, table.identifier
    catalog, schema, name = (f'["`]?{re.escape(str(part))}' for part in path)
    return rf'(?:{catalog}["`]?\.)?{schema}["`]?\.', name
