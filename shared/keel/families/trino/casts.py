"""Moves values between types. A plain CAST rounds, cuts, and pairs a row's fields by place."""

from ...sql.types import Kind, SqlType
from .dialect import TRINO, TrinoDialect
from .syntax import split_list

_VARCHAR = TRINO.parse_type("varchar")
_EXACT = TRINO.parse_type("decimal(38,18)")
_PRECISE = TRINO.parse_type("timestamp(12)")
_NUMBER = r"^-?(0|[1-9][0-9]{0,19})([.][0-9]{1,18})?\z"
_MOMENT = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:]{5,8}([.][0-9]{1,12})?)?\z"
_ZEROS = {
    Kind.BOOLEAN: "false",
    Kind.INTEGER: "0",
    Kind.DECIMAL: "0",
    Kind.TEXT: "''",
    Kind.BINARY: "x''",
    Kind.DATE: "date '1970-01-01'",
    Kind.TIMESTAMP: "date '1970-01-01'",
    Kind.TIME: "time '00:00'",
}


def convert(value: str, source: SqlType, into: SqlType) -> str:
    """The value in another type, given that it `fits`."""
    if source.sql == into.sql:
        return value
    if source.parts and source.is_like(into):
        return _convert_nested(value, source, into)
    if source.kind is Kind.UNTYPED:
        value = "null"
    elif into.kind is Kind.TEXT:
        value = as_text(value, source)
    elif source.kind is Kind.TEXT:
        value = _parsed(value, into)[0]
    elif not source.is_like(into):
        value = "null"  # No other value fits.
    elif source.zoned and not into.zoned and into.is_temporal:
        # CAST would keep the value's own wall clock, and so change the instant.
        value = f"at_timezone({value}, current_timezone())"
    return f"cast({value} as {into})"


def fits(value: str, source: SqlType, into: SqlType) -> str:
    """A condition: the value, which is not NULL, survives `convert`."""
    if into.holds(source):
        return "true"
    if source.parts and source.is_like(into):
        return _nested_fits(value, source, into)
    if into.kind is Kind.TEXT:
        text = as_text(value, source)
        conditions = [f"length({text}) <= {into.length}"] if into.length is not None else []
        conditions += [f"{text} not like '% '"] if into.padded else []
        return f"({' and '.join(conditions) or 'true'})"
    if source.kind is Kind.TEXT and into.kind is not Kind.UNTYPED and not into.parts:
        parsed, parsed_type, shape = _parsed(value, into)
        checks = [f"regexp_like({value}, '{shape}')"] if shape else []
        checks += [f"try({parsed}) is not null", fits(f"try({parsed})", parsed_type, into)]
        return f"({' and '.join(checks)})"
    if not source.is_like(into):
        return "false"
    return f"(try(cast({convert(value, source, into)} as {source})) is not distinct from {value})"


def checked(
    value: str,
    source: SqlType,
    into: SqlType,
    column: str,
    required: bool,
    dialect: TrinoDialect = TRINO,
) -> str:
    """`convert`, failing the statement for a value that would not survive."""
    refusals = []
    if required:
        refusals.append((f"{value} is null", f"Column '{column}' cannot be null."))
    if not into.holds(source) and (condition := fits(value, source, into)) != "(true)":
        problem = (
            f"Column '{column}' ({source}) has values that the table's {into} would round, cut "
            "or refuse. Cast them in the model."
        )
        refusals.append((f"{value} is not null and not coalesce({condition}, false)", problem))
    return dialect.refusing(refusals, convert(value, source, into))


def as_text(value: str, source: SqlType) -> str:
    if source.kind is Kind.BINARY:
        return f"to_hex({value})"
    if source.name in ("json", "array", "map", "row"):
        return f"json_format(cast({convert(value, source, _as_in_json(source))} as json))"
    return value if source.kind is Kind.TEXT and not source.padded else f"cast({value} as varchar)"


def _as_in_json(sql_type: SqlType) -> SqlType:
    """The type with text in the place of each member that the server cannot cast to JSON."""
    if sql_type.parts:
        parts = tuple((name, _as_in_json(part)) for name, part in sql_type.parts)
        return sql_type if parts == sql_type.parts else TRINO.nested_type(sql_type.name, parts)
    is_special = sql_type.kind in (Kind.BINARY, Kind.TIME) or sql_type.name == "uuid"
    return _VARCHAR if is_special or sql_type.zoned else sql_type


def has_unnamed_fields(sql_type: SqlType) -> bool:
    """Whether the type is or holds that of a bare `row(2, 'y')`."""
    if sql_type.name == "row" and not sql_type.parts:
        return True
    return any(has_unnamed_fields(part) for _, part in sql_type.parts)


def name_fields(source: SqlType, like: SqlType) -> SqlType:
    """The type with each unnamed field named by its place in the other, as INSERT pairs them."""
    if source.name != like.name or not like.parts:
        return source
    if source.parts:
        pairs = source.paired_parts(like)
    else:
        members = [TRINO.parse_type(item) for item in split_list(source.sql[len("row(") : -1])]
        if len(members) != len(like.parts):
            return source
        pairs = [(name, m, part) for (name, part), m in zip(like.parts, members, strict=True)]
    named = [(name, name_fields(part, other) if other else part) for name, part, other in pairs]
    return TRINO.nested_type(source.name, named)


def hash_key(value: str, sql_type: SqlType | None) -> str:
    """Equal for values that are not distinct, and never NULL: only `=` makes a join hash."""
    if sql_type is None:
        return f"coalesce(try_cast({value} as varchar), '')"
    if sql_type.kind is Kind.FLOAT:
        return f"if(is_finite({value}), {value}, 0)"
    if sql_type.kind in _ZEROS:
        return f"coalesce({value}, {_ZEROS[sql_type.kind]})"
    return f"coalesce({as_text(value, sql_type)}, '')" if sql_type.name == "uuid" else "0"


def null_safe_parts(
    left: str, left_type: SqlType | None, right: str, right_type: SqlType | None
) -> tuple[str, str]:
    """A condition that a join can hash on, and the exact one, by which NULL matches NULL."""
    sql_type, other = left_type, right_type or left_type
    if left_type and other and not _comparable(left_type, other):
        nested = left_type.is_like(other) and TRINO.common_type(left_type, other)
        sql_type = nested or _VARCHAR
        left, right = convert(left, left_type, sql_type), convert(right, other, sql_type)
    hashed = f"{hash_key(left, sql_type)} = {hash_key(right, sql_type)}"
    return hashed, f"{left} is not distinct from {right}"


def _comparable(left: SqlType, right: SqlType) -> bool:
    if left.sql == right.sql or Kind.UNTYPED in (left.kind, right.kind):
        return True
    booleans = {left.kind, right.kind} > {Kind.BOOLEAN}
    return left.is_like(right) and not left.parts and not booleans


def _parsed(text: str, into: SqlType) -> tuple[str, SqlType, str | None]:
    """Text read without loss: the value, its type, and the shape that the text must have."""
    if into.is_number and into.kind is not Kind.BOOLEAN:
        return f"cast({text} as {_EXACT})", _EXACT, _NUMBER
    if into.is_temporal:
        return f"cast(replace({text}, 'T', ' ') as {_PRECISE})", _PRECISE, _MOMENT
    if into.parts:
        return "null", into, None
    if into.kind is Kind.TIME:
        return f"cast({text} as time(12))", TRINO.parse_type("time(12)"), r"^[0-9:.]+\z"
    return f"json_parse({text})" if into.name == "json" else f"cast({text} as {into})", into, None


def _convert_nested(value: str, source: SqlType, into: SqlType) -> str:
    pairs = into.paired_parts(source)
    if into.name == "row":
        fields = (
            convert(f"{value}.{TRINO.quote(name)}", had, part) if had else "null"
            for name, part, had in pairs
        )
        return f"if({value} is not null, cast(row({', '.join(fields)}) as {into}))"
    first, *second = (
        convert(item, had or part, part) for item, (_, part, had) in zip("kv", pairs, strict=False)
    )
    if into.name == "array":
        return f"transform({value}, k -> {first})"
    return f"transform_values(transform_keys({value}, (k, v) -> {first}), (k, v) -> {second[0]})"


def _nested_fits(value: str, source: SqlType, into: SqlType) -> str:
    def survives(item: str, part: SqlType, place: SqlType | None) -> str:
        return f"({item} is null or {fits(item, part, place) if place else 'false'})"

    pairs = source.paired_parts(into)
    if source.name == "row":
        checks = [survives(f"{value}.{TRINO.quote(n)}", part, place) for n, part, place in pairs]
    else:
        lists = (
            [value] if source.name == "array" else [f"map_keys({value})", f"map_values({value})"]
        )
        checks = [
            f"all_match({items}, k -> {survives('k', part, place)})"
            for items, (_, part, place) in zip(lists, pairs, strict=True)
        ]
    return f"({' and '.join(checks)})"
