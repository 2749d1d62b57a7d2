"""Keeps the server from changing the values in a union of literal rows.

It folds `select 1 union all select 2 union all select 0.25` into one table of values, to which it
often gives the first rows' type: 0.25 becomes 0, with no warning. No setting of a session turns
that off, but a branch that has a WHERE clause is never folded.
"""

import re

_NAMES_AND_COMMENTS = r"`[^`]*`|(?P<comment>(?:--(?=\s)|\#)[^\n]*|/\*.*?\*/)"
#: By whether a backslash escapes.
_NOT_CODE = {
    True: re.compile(rf"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|{_NAMES_AND_COMMENTS}""", re.DOTALL),
    False: re.compile(rf"""'[^']*'|"[^"]*"|{_NAMES_AND_COMMENTS}""", re.DOTALL),
}
_CLAUSE = (
    "select|from|where|group|having|window|order|limit|fetch|into|for|lock|"
    "union|except|intersect|minus"
)
#: Innermost parentheses that are neither a call nor a query. To the server, `(0.25)` is a literal.
_GROUPING = re.compile(
    r"(?P<before>(?:\b(?:select|distinct|distinctrow|all)|[^\w\s])\s*)"
    r"(?P<group>\((?![^()]*\bselect\b)[^()]*\))",
    re.IGNORECASE,
)
#: A select list with no call in it and no clause after it, just before a UNION.
_BARE_BRANCH = re.compile(
    rf"\bselect\b(?:(?!\b(?:{_CLAUSE})\b)[^();])+(?P<dual>\bfrom\s+dual\b)?(?=[\s)]*\bunion\b)",
    re.IGNORECASE,
)


def unfoldable(sql: str, backslash_escapes: bool) -> str:
    """The statement with `where true` on each such branch. Quoted text is left as it is."""
    if "union" not in sql.lower():
        return sql
    parts, done = [], 0
    for branch in _BARE_BRANCH.finditer(_outline(sql, backslash_escapes)):
        end = branch.start() + len(branch[0].rstrip())
        parts += [sql[done:end], " where true " if branch["dual"] else " from dual where true "]
        done = end
    return "".join([*parts, sql[done:]])


def _outline(sql: str, backslash_escapes: bool) -> str:
    """Text of the same length, with comments blanked, and quoted text and groupings as `'`."""
    outline = _NOT_CODE[backslash_escapes].sub(
        lambda found: (" " if found["comment"] else "'") * len(found[0]), sql
    )
    while True:
        outline, groupings = _GROUPING.subn(
            lambda found: found["before"] + "'" * len(found["group"]), outline
        )
        if not groupings:
            return outline
