"""Seeds, read back from the server. The reader's own tests try many more files."""

from datetime import date, datetime
from decimal import Decimal

import pytest

pytestmark = pytest.mark.formats

CLEAN_ROWS = [(1, "Ann", 1234.5), (2, "Bo", 0.25)]


def seed(lab, content, **config):
    lab.write("seeds/s.csv", content)
    lab.describe("s", "seeds", config=config)


def loaded(lab, content, **config):
    seed(lab, content, **config)
    lab.dbt("seed")
    return lab.rows("s")


@pytest.mark.feature("microseconds")
def test_numbers_and_instants_are_exact(lab):
    assert loaded(
        lab,
        "id,amount,moment,flag,day\n"
        "16777217,0.1,2024-01-01T00:00:00,false,\n"
        "9007199254740993,12345678901234.5678,2024-02-29T23:59:59.987654+02:00,TRUE,2024-02-29\n",
    ) == [
        (16777217, Decimal("0.1"), datetime(2024, 1, 1), False, None),
        (
            9007199254740993,
            Decimal("12345678901234.5678"),
            datetime(2024, 2, 29, 21, 59, 59, 987654),
            True,
            date(2024, 2, 29),
        ),
    ]


def test_fractions_are_doubles_so_that_arithmetic_keeps_its_digits(lab):
    seed(lab, "rate,whole,code,moment\n0.9,1.0,12E3,\n151.2,2.0,4E120,2024-01-01 10:00:00.123\n")
    lab.dbt("seed")
    assert lab.rows("s", "rate, 1 / rate, whole, code, moment") == [
        (0.9, 1 / 0.9, 1, "12E3", None),
        (151.2, 1 / 151.2, 2, "4E120", datetime(2024, 1, 1, 10, 0, 0, 123000)),
    ]
    assert lab.columns("s")["rate"] == "double"
    assert "int" in lab.columns("s")["whole"]


def test_a_number_that_the_engine_cannot_hold_is_refused(lab):
    seed(lab, f"n\n1\n{'9' * 90}\n")
    assert "line 3, column 'n'" in lab.fails("seed")


def test_leading_zeros_make_a_column_text(lab):
    assert loaded(lab, "zip\n00501\n10001\n") == [("00501",), ("10001",)]


@pytest.mark.sample
def test_text_stays_text(lab):
    cells = ["it's", 'say "hi"', "back\\slash\\", "%s %(x)s ?", "\\N", "{{ 1 }}", "a\nb", "c\r\nd"]
    cells += ["😀", "'); drop table s; --", " spaced ", "x" * 70_000]
    quoted = (cell.replace('"', '""') for cell in cells)
    body = "".join(f'{n},"{cell}"\n' for n, cell in enumerate(quoted))
    assert loaded(lab, "order,select`s\n" + body) == list(enumerate(cells))
    assert list(lab.columns("s")) == ["order", "select`s"]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff id , name ,amount,\r\n1,Ann,1234.50,\r\n\r\n2,Bo,0.25,\r\n",
        "id;name;amount\n1;Ann;1234,50\n2;Bo;0,25\n",
        "id\tname\tamount\n1\tAnn\t1234,50\n2\tBo\t0,25\n",
        "sep=;\nid;name;amount\n1;Ann;1234.50\n2;Bo;0.25\n",
        "Sales report\n\nid,name,amount\n1,Ann,1234.50\n2,Bo,0.25\n",
    ],
    ids=["untidy", "semicolons", "tabs", "sep line", "title"],
)
def test_a_file_as_people_save_it_equals_the_clean_one(lab, content):
    assert loaded(lab, content) == CLEAN_ROWS
    assert list(lab.columns("s")) == ["id", "name", "amount"]


def test_rows_without_values_are_loaded_and_titles_are_logged(lab):
    lab.write("seeds/gaps.csv", "a,b\n1,x\n,\n")
    lab.write("seeds/agents.csv", "user_agent\ncurl/8.0\n\nA (x; y)\nB (z; y)\n")
    lab.write("seeds/titled.csv", "Sales report\n\nid,name\n1,Ann\n")
    assert "titled.csv, line 1: skipped as a title: 'Sales report'" in lab.dbt("seed").output
    assert lab.rows("gaps") == [(None, None), (1, "x")]
    assert lab.rows("agents") == [(None,), ("A (x; y)",), ("B (z; y)",), ("curl/8.0",)]


def test_inferred_sizes_bind_no_fixture(lab):
    wide = "0.123456789012345678"
    seed(lab, f"rate,whole,big,exact,moment\n0.9,1,1,{wide},2024-01-01 10:00:00\n")
    lab.model("m", "select s.*, cast(moment as date) as day from {{ ref('s') }} s", "view")
    row = {"rate": 9.51, "whole": 2.5, "big": 2**40, "exact": 12.5}
    row |= {"moment": "2079-10-27T23:59:59.9999"}
    expected = {"pass": row | {"day": "2079-10-27"}, "fail": row | {"whole": 3}}
    tests = [
        {"name": outcome, "model": "m", "expect": {"rows": [result]}}
        | {"given": [{"input": "ref('s')", "rows": [row]}]}
        for outcome, result in expected.items()
    ]
    lab.dbt("build")
    lab.write("models/unit.yml", {"unit_tests": tests})
    results = {r.node.name: str(r.status) for r in lab.invoke("test").result}
    assert results == {"pass": "pass", "fail": "fail"}


def test_local_dates_are_dates_when_declared_and_otherwise_text_with_a_warning(lab):
    content = "a,b,c\n15.03.2024,2024/03/15,15 Mar 2024\n"
    seed(lab, content, column_types={"a": "date", "b": "date"})
    [warning] = lab.dbt("seed").warnings
    assert "column 'c'" in warning
    assert "column_types" in warning
    assert lab.rows("s") == [(date(2024, 3, 15), date(2024, 3, 15), "15 Mar 2024")]


@pytest.mark.parametrize(
    ("content", "types", "message"),
    [
        (b"id,name\n1,Ren\xe9\n", {}, "line 2, column 'name': this is not UTF-8"),
        ("", {}, "line 1: the file is empty"),
        ("id,name\n1,a,b\n", {}, "line 2, column 3: too many cells"),
        ("id,ID\n1,2\n", {}, "line 1, column 'id': the header has a duplicate"),
        ("name\nabc\nabcd\n", {"name": "varchar(3)"}, "line 3, column 'name': 'abcd' does not fit"),
        ("day\n01/02/2024\n", {"day": "date"}, "line 2, column 'day': '01/02/2024' is ambiguous"),
        ("Title\na,b\nc,d\n", {}, "line 1: this is either the header"),
        ("id,blob\n1," + "x" * 40_000_000, {}, "line 2: the row is larger than the limit of"),
    ],
    ids=["latin-1", "empty", "long row", "twin header", "misfit", "ambiguous", "title", "huge"],
)
def test_a_bad_file_is_explained_and_the_old_rows_stay(lab, content, types, message):
    loaded(lab, "id\n1\n")
    seed(lab, content, column_types=types)
    assert f"seeds/s.csv, {message}" in lab.fails("seed")
    assert lab.rows("s") == [(1,)]
    assert lab.relations() == {"s": "table"}


def test_changed_columns_need_no_full_refresh(lab):
    loaded(lab, "id\n1\n")
    assert loaded(lab, "name,id\nAnn,x\n") == [("Ann", "x")]


def test_a_large_seed_takes_few_statements_and_logs_little(lab):
    rows = 30_000
    seed(lab, "id,name\n" + "".join(f"{n},name {n}\n" for n in range(rows)))
    run = lab.dbt("seed", "--show")
    assert lab.sql("select count(distinct id), max(name) from {schema}.s") == [(rows, "name 9999")]
    assert run.messages == {"s": f"INSERT {rows}"}
    assert len(run.statements) < 30
    assert [sql for sql in run.statements if len(sql) >= 1000] == []
