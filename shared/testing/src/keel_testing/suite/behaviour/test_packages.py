"""Our macros for dbt_utils and dbt_date, reached through stand-ins that only dispatch to them."""

import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from keel_testing.expressions import compare, macro, select
from keel_testing.package_stand_ins import (
    SIGNATURES,
    SUPPLIED,
    define,
    install_stand_ins,
    own_version,
)

pytestmark = pytest.mark.sample


@pytest.fixture(autouse=True)
def stand_ins(lab):
    install_stand_ins(lab)


@pytest.fixture
def supplied(engine):
    return SUPPLIED[engine.name]


def utils(name, *arguments):
    return macro(name, *arguments, package="dbt_utils")


def dates(name, *arguments):
    return macro(name, *arguments, package="dbt_date")


def among(supplied, cases):
    """The cases that call one of the adapter's macros."""
    return {sql: v for sql, v in cases.items() if re.search(r"dbt_\w+\.(\w+)", sql)[1] in supplied}


def compile_each(lab, templates):
    return (
        lab.dbt("compile", "--inline", ";".join(templates)).result[0].node.compiled_code.split(";")
    )


def test_the_packages_own_macro_runs_unless_it_fails(lab, supplied):
    calls = {}
    for package, signatures in SIGNATURES.items():
        for signature in signatures:
            name, _, parameters = signature.partition("(")
            required = [p for p in parameters.split(",") if not {"=", "*"} & set(p)]
            if name not in (*supplied, "slugify"):
                calls[name] = macro(name, *["x"] * len(required), package=package)
    ran = [sql.split()[0] for sql in compile_each(lab, calls.values())]
    assert ran == [own_version(lab.engine.name, name) for name in calls]
    assert {"safe_divide", "width_bucket", "week_start", "get_base_dates"} < set(calls)


def test_the_project_comes_first_and_can_opt_out(lab):
    calls = [
        utils("pivot", "c", []),
        utils("deduplicate", "r", "a", "b"),
        dates("date", 2024, 1, 2),
    ]
    lab.write("macros/mine.sql", define("default__pivot()", "{% do varargs %}mine"))
    pivot, deduplicate, day = compile_each(lab, calls)
    assert (pivot, day) == ("mine", "2024-01-02")
    assert "row_number" in deduplicate

    lab.project(dispatch=[{"macro_namespace": "dbt_utils", "search_order": ["lab", "dbt_utils"]}])
    assert compile_each(lab, calls) == ["mine", "default__deduplicate r a b", day]


def test_macros_of_dbt_utils(lab, supplied):
    def view(name, sql):
        if among(supplied, {sql: None}):
            lab.model(name, sql, "view")

    rows = (1, "a", None), (2, "a", None), (3, "A", True), (4, " ", False), (5, "", False)
    lab.model("words", lab.select("n word flag", *rows))
    lab.model("words_wide", lab.select("WORD n more", ("x" * 400, Decimal("1.5"), 7)), "view")
    lab.model("words_left_out", "select 1 as n", "view")
    paths = {
        utils("get_url_path", "'https://a.com/é/b?x=1'"): "é/b",
        utils("get_url_path", "'https://a.com'"): None,
    }
    view("paths", select(paths))
    view("deduplicated", "{{ dbt_utils.deduplicate(ref('words'), 'word, flag', 'n desc') }}")
    view(
        "deduplicated_cte",
        "with cte as (select * from {{ ref('words') }} union all select * from {{ ref('words') }}) "
        + utils("deduplicate", "cte", "word, flag", "coalesce(n, 0) DESC, word"),
    )
    lab.write("seeds/facts.csv", "n,word,flag,size\n1,a,true,7\n2,b,,8\n")
    view("unpivoted", "{{ dbt_utils.unpivot(ref('facts'), exclude=['n'], remove=['WORD']) }}")
    view(
        "pivoted",
        """select
        {{ dbt_utils.pivot('word', ['a'], prefix='is_') }},
        {{ dbt_utils.pivot('word', ["it's"], false) }} as with_quote,
        {{ dbt_utils.pivot('word', ['a'], cmp='!=', prefix='not_') }},
        {{ dbt_utils.pivot('n', [2], cmp='>', prefix='above_') }},
        {{ dbt_utils.pivot("'01'", [1], false) }} as as_text,
        {{ dbt_utils.pivot('flag', [true], prefix='flag_') }},
        {{ dbt_utils.pivot("date '2024-02-29'", [dbt_date.date(2024, 2, 29)], false) }} as on_day
        from {{ ref('words') }}""",
    )
    view(
        "nullchecked",
        "select {{ dbt_utils.nullcheck(adapter.get_columns_in_relation(ref('words'))) }} "
        "from {{ ref('words') }}",
    )
    view(
        "united",
        "{{ dbt_utils.union_relations([ref('words'), ref('words_wide')], exclude=['FLAG']) }}",
    )
    values = {
        "ref('words'), 'word', 'max(n)', where='n < 5'": "a|A| ",
        "ref('words'), 'word', 'count(*) desc', 1": "a",
        "this.incorporate(path={'identifier': 'absent'}), 'word', '1', default=['z']": "z",
    }
    view(
        "listed",
        select(f"'{{{{ dbt_utils.get_column_values({v}) | join('|') }}}}'" for v in values),
    )
    view("series", utils("generate_series", 3))
    view("spine", utils("date_spine", "day", "date '2024-02-28'", "date '2024-03-01'"))
    lab.dbt("build")

    if "get_url_path" in supplied:
        compare(lab, "paths", paths)
    if "get_column_values" in supplied:
        compare(lab, "listed", values)
    if "nullcheck" in supplied:
        assert lab.rows("nullchecked") == [(n, word or None, flag) for n, word, flag in rows]
    if "unpivot" in supplied:
        unpivoted = [(1, "flag", "true"), (1, "size", "7"), (2, "flag", None), (2, "size", "8")]
        assert lab.rows("unpivoted") == unpivoted
    assert lab.rows("deduplicated") == lab.rows("deduplicated_cte") == list(rows[1:])
    assert lab.rows("pivoted") == [(2, 0, 3, 3, 0, 1, 5)]
    assert list(lab.columns("united")) == ["source", "n", "word", "more"]
    assert lab.rows("united", "n, word, more")[:2] == [(1, "a", None), (1.5, "x" * 400, 7)]
    assert [("wide" in source) for (source,) in lab.rows("united", "source")].count(True) == 1
    assert lab.rows("series") == [(1,), (2,), (3,)]
    assert lab.rows("spine") == [(date(2024, 2, 28),), (date(2024, 2, 29),)]

    for decoy in ("wordsmith", "words__keel_new_0123abcd"):
        lab.sql(f"create view {lab.name(decoy)} as select 1 as n")
    searches = (
        utils("get_tables_by_pattern_sql", lab.schema.upper(), pattern, "%LEFT%")
        for pattern in ("WORDS%", r"words\_%")
    )
    found = [[row[1:] for row in sorted(lab.sql(sql))] for sql in compile_each(lab, searches)]
    assert found == [
        [("words", "table"), ("words_wide", "view"), ("wordsmith", "view")],
        [("words_wide", "view")],
    ]


def test_generic_tests_of_dbt_utils(lab, supplied):
    day = date(2024, 2, 28)
    columns = "n word low high amount day"
    rows = [
        (1, "a", 0, 5, Decimal("1.000001"), day),
        (2, "a", 5, 7, None, day + timedelta(1)),
        (4, "A", 6, 6, None, day + timedelta(3)),
        (5, " ", 8, 9, Decimal("2.000001"), date(2999, 1, 1)),
    ]
    changed = [(1, "A", 0, 5, Decimal("1.000002"), day), *rows[1:]]
    lab.model("m", lab.select(columns, *rows))
    lab.model("changed", lab.select(columns, *changed), "view")
    lab.model("more", lab.select("word", *[("a",)] * 5), "view")
    changed, more, word = {"to": "ref('changed')"}, {"to": "ref('more')"}, {"column_name": "word"}
    ranges, by_word = {"low": "low", "high": "high"}, {"by": ["word"]}
    recent = {"field": "day", "datepart": "day", "interval": 1}
    # Each test, its arguments, and the failures that it must count.
    cases = [
        ("at_least_one", {"column_name": "amount"}, 0),
        ("at_least_one", {"column_name": "nullif(n, n)"}, 1),
        ("at_least_one", {"column_name": "amount"} | by_word, 1),
        ("cardinality_equality", word | changed | {"field": "word"}, 4),
        ("equal_rowcount", changed, 0),
        ("equal_rowcount", changed | by_word, 2),
        ("equal_rowcount", more | by_word, 5),
        ("equality", {"to": "ref('m')"}, 0),
        ("equality", changed | {"exclude": ["AMOUNT"]}, 2),
        ("equality", changed | {"compare": ["n", "word", "N"]}, 2),
        ("equality", more | {"compare": ["word"]}, 4),
        ("equality", changed | {"compare": ["n", "lower(word)"]}, 0),
        ("equality", changed | {"exclude": ["word"], "precision": 5}, 0),
        ("equality", changed | {"compare": ["amount"], "precision": 6}, 2),
        ("fewer_rows_than", more, 0),
        ("fewer_rows_than", changed, 1),
        ("fewer_rows_than", more | by_word, 2),
        ("mutually_exclusive_ranges", ranges, 2),
        ("mutually_exclusive_ranges", ranges | {"by": "word", "points": True}, 0),
        ("mutually_exclusive_ranges", ranges | {"by": "word", "gaps": "required"}, 2),
        ("not_accepted_values", word | {"values": ["a", "A", ""]}, 2),
        ("not_accepted_values", {"column_name": "n", "values": [3, 4], "quote": False}, 1),
        ("not_constant", word | {"by": ["lower(word)"]}, 1),
        ("not_constant", {"column_name": "n"} | by_word, 2),
        ("not_empty_string", word, 1),
        ("not_empty_string", word | {"trim": False}, 0),
        ("not_null_proportion", {"column_name": "amount", "at_least": 0.5, "at_most": 0.5}, 0),
        ("not_null_proportion", {"column_name": "nullif(n, 1)", "at_least": 0.6} | by_word, 1),
        ("recency", recent, 0),
        ("recency", recent | by_word | {"whole_days": True}, 2),
        ("relationships_where", word | more | {"field": "word", "of_child": "n < 5"}, 1),
        (
            "relationships_where",
            changed | {"column_name": "n", "field": "cast(n as decimal(5,2))"},
            0,
        ),
        ("sequential_values", {"column_name": "n"}, 1),
        ("sequential_values", {"column_name": "day", "datepart": "day"}, 2),
        ("sequential_values", {"column_name": "n"} | by_word, 0),
        ("unique_combination_of_columns", {"columns": ["word"]}, 1),
        ("unique_combination_of_columns", {"columns": ["word", "amount"], "quote": True}, 0),
    ]
    lab.project(flags={"require_generic_test_arguments_property": False})
    cases = [case for case in cases if f"test_{case[0]}" in supplied]
    tests = {f"{name}_{number}": (name, *case) for number, (name, *case) in enumerate(cases)}
    lab.describe(
        "m",
        data_tests=[
            {f"dbt_utils.{name}": {"name": label} | arguments}
            for label, (name, arguments, _) in tests.items()
        ],
    )
    run = lab.invoke("build")
    assert run.result, run.output
    counted = {r.node.name: r.failures for r in run.result if r.node.name in tests}
    assert counted == {label: failures for label, (*_, failures) in tests.items()}, run.output


def test_calendar_of_dbt_date(lab, supplied):
    # Years that start on each day of the week, with the days around their start.
    days = [date(year, 1, 1) + timedelta(n) for year in range(2017, 2028) for n in (-2, 0, 2, 6)]
    meanings = {
        dates("date_part", "dayofweek", "d"): lambda day: day.isoweekday() % 7,
        dates("date_part", "day_of_week", "d"): date.isoweekday,
        dates("date_part", "dayofyear", "d"): lambda day: day.timetuple().tm_yday,
        dates("date_part", "week", "d"): lambda day: day.isocalendar().week,
        dates("date_part", "month", "d"): lambda day: day.month,
        dates("day_name", "d", True): "{:%a}".format,
        dates("day_name", "d", False): "{:%A}".format,
        dates("month_name", "d", True): "{:%b}".format,
        dates("month_name", "d", False): "{:%B}".format,
        dates("iso_week_start", "d"): lambda day: day - timedelta(day.weekday()),
    }
    # The package's own `week_start` and `week_end` are these two.
    meanings = among(supplied, meanings) | {
        f"cast({macro('date_trunc', 'week', 'd')} as date)": lambda d: d - timedelta(d.weekday()),
        macro("last_day", "d", "week"): lambda day: day + timedelta(6 - day.weekday()),
    }
    lab.write("seeds/days.csv", "\n".join(map(str, ["d", *days])))
    lab.model("calendar", select(["d", *meanings]) + " from {{ ref('days') }}")
    lab.dbt("build")
    assert lab.rows("calendar") == [(day, *(of(day) for of in meanings.values())) for day in days]


def test_clock_of_dbt_date(lab, supplied):
    def convert(moment, target, source="UTC"):
        return dates("convert_timezone", f"timestamp '{moment}'", target, source)

    def from_unix(epochs, unit):
        return dates("from_unixtimestamp", lab.exact(epochs), unit)

    west, late = "America/Los_Angeles", datetime(2040, 1, 1, 0, 0, 0, 250000)
    cases = {
        convert("2024-03-10 09:59:59.5", west): datetime(2024, 3, 10, 1, 59, 59, 500000),
        convert("2024-03-10 10:00:00", west): datetime(2024, 3, 10, 3),
        convert("2024-11-03 00:59:59", "UTC", west): datetime(2024, 11, 3, 7, 59, 59),
        convert("2024-11-03 02:00:00", "Asia/Kolkata", west): datetime(2024, 11, 3, 15, 30),
        convert("2024-01-01 00:00:00", "-03:30", "+08:00"): datetime(2023, 12, 31, 12, 30),
        dates("date_part", "epoch", f"timestamp '{late}'"): 2208988800.25,
        dates("date_part", "epoch", "date '1969-12-31'"): -86400,
        from_unix("2208988800.25", "seconds"): late,
        from_unix("2208988800250", "milliseconds"): late,
        from_unix("2208988800250000000", "nanoseconds"): late,
        from_unix("-86400500000", "microseconds"): datetime(1969, 12, 30, 23, 59, 59, 500000),
        "{{ dbt_date.date(2024, 2, 29).day }}": 29,
    }
    cases = among(supplied, cases)
    # No result may depend on the session's zone. Profiles spell the field in one of two ways.
    lab.profile(time_zone="-03:00", timezone="America/Sao_Paulo")
    lab.model("moments", select(cases))
    if "now" in supplied:
        lab.model("present", select([dates("now", "Asia/Tokyo")]))
    lab.dbt("run")
    compare(lab, "moments", cases)
    if "now" in supplied:
        [(present,)] = lab.rows("present")
        in_tokyo = datetime.now(ZoneInfo("Asia/Tokyo")).replace(tzinfo=None)
        assert abs(present - in_tokyo) < timedelta(minutes=10)
