"""A frame's values come back from the warehouse unchanged, or the frame is refused."""

import math
import random
import struct
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

ROWS = 60
TEXTS = [
    "",
    " ",
    "null",
    "NULL",
    "\\N",
    "it's",
    'a "b"',
    "''",
    "\\",
    "\\%",
    "a\nb\r\t",
    "é😀 ",
    "?",
]
EPOCH = datetime(1970, 1, 1)


def integers(bits, low=None):
    low = -(2 ** (bits - 1)) if low is None else low
    high = low + 2**bits - 1
    return lambda r: r.choice([low, high, r.randint(low, high)])


def decimals(digits, scale):
    def draw(r):
        most = 10 ** r.choice([1, digits]) - 1
        return Decimal(f"{r.choice([most, 0, r.randint(-most, most)])}e-{scale}")

    return draw


def floats(code):
    def draw(r):
        [value] = struct.unpack(code, r.randbytes(struct.calcsize(code)))
        return value if math.isfinite(value) else 0.1

    return draw


def text(r):
    return "".join(r.choices(TEXTS, k=r.randint(1, 3)))


def moment(r):
    return EPOCH + timedelta(microseconds=r.randint(-(10**15), 4 * 10**15))


def some(draw):
    return lambda r: None if r.random() < 0.2 else draw(r)


def lists(draw):
    return lambda r: [some(draw)(r) for _ in range(r.randint(0, 3))]


#: Every kind of table holds these.
PLAIN = {
    "flag": (pa.bool_(), lambda r: r.random() < 0.5),
    "tiny": (pa.int8(), integers(8)),
    "big": (pa.int64(), integers(64)),
    "huge": (pa.uint64(), integers(64, 0)),
    "single": (pa.float32(), floats("f")),
    "float": (pa.float64(), floats("d")),
    "money": (pa.decimal128(12, 2), decimals(12, 2)),
    "fine": (pa.decimal128(38, 20), decimals(38, 20)),
    "Some text": (pa.string(), text),
    "category": (pa.dictionary(pa.int8(), pa.string()), lambda r: r.choice(TEXTS)),
    "long": (pa.large_string(), lambda r: text(r) * r.choice([1, 1, 1, 900])),
    "day": (pa.date32(), lambda r: r.choice([date(1600, 1, 1), date.max, moment(r).date()])),
    "milli": (pa.timestamp("ms"), lambda r: moment(r).replace(microsecond=123_000)),
}
#: Each of these is stored by some.
SPECIAL = {
    "microseconds": (pa.timestamp("ns"), moment),
    "zoned": (pa.timestamp("us", "Europe/Berlin"), lambda r: moment(r).replace(tzinfo=UTC)),
    "zoned_milli": (
        pa.timestamp("ms", "Europe/Berlin"),
        lambda r: moment(r).replace(microsecond=123_000, tzinfo=UTC),
    ),
    "clock": (pa.time64("us"), lambda r: r.choice([time.min, time.max, moment(r).time()])),
    "nan": (pa.float64(), lambda r: r.choice([math.nan, math.inf, -math.inf, 1.5])),
    "bytes": (pa.binary(), lambda r: r.randbytes(r.randint(0, 9))),
    "nested": (
        pa.struct(
            [
                ("numbers", pa.list_(pa.int64())),
                ("prices", pa.map_(pa.string(), pa.decimal128(20, 10))),
                ("words", pa.list_(pa.list_(pa.string()))),
                ("ratio", pa.float64()),
                ("flag", pa.bool_()),
                ("day", pa.date32()),
            ]
        ),
        lambda r: {
            "numbers": some(lists(integers(64)))(r),
            "prices": some(lambda r: [(text(r), some(decimals(20, 10))(r))])(r),
            "words": lists(lists(text))(r),
            "ratio": r.choice([None, math.nan, -math.inf, floats("d")(r)]),
            "flag": r.choice([None, True, False]),
            "day": moment(r).date(),
        },
    ),
}
#: What each engine, or one of its table formats, refuses of those.
REFUSED = {
    "oceanbase": {"nan", "nested"},
    "doris": {"zoned", "zoned_milli", "clock", "nan", "bytes", "nested"},
    "hive": {"microseconds", "zoned", "zoned_milli", "clock"},
    "delta_lake": {"zoned", "clock"},
}

LOAD = "import pyarrow\nreturn pyarrow.ipc.open_stream('{}.arrows').read_all()"
SAVE = """
    import pyarrow
    rows = dbt.ref("{0}").order_by("id").to_pyarrow()
    with pyarrow.ipc.new_stream("{0}.back", rows.schema) as file:
        file.write(rows)
    return rows.select(["id"])"""


def generated(columns, rows=ROWS):
    r = random.Random(20)
    arrays = {
        name: pa.array([some(draw)(r) for _ in range(rows)], kind)
        for name, (kind, draw) in columns.items()
    }
    return pa.table({"id": pa.array(range(rows), pa.int32()), **arrays})


def define(lab, name, table):
    with pa.ipc.new_stream(lab.root / f"{name}.arrows", table.schema) as file:
        file.write(table)
    lab.python(name, LOAD.format(name))


def comparable(value):
    if isinstance(value, dict):
        return comparable(list(value.items()))
    if isinstance(value, list | tuple):
        return [comparable(member) for member in value]
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC)
    return "NaN!" if value != value else value


def assert_fetched_unchanged(lab, name, table):
    fetched = pa.ipc.open_stream(lab.root / f"{name}.back").read_all()
    for column, was, now in zip(table.column_names, table.columns, fetched.columns, strict=True):
        assert comparable(now.to_pylist()) == comparable(was.to_pylist()), column


@pytest.mark.formats
def test_random_values_survive_a_load_a_trip_through_pandas_and_a_fetch(lab):
    define(lab, "loaded", table := generated(PLAIN))
    lab.python("copied", "return dbt.ref('loaded').to_pandas()")
    lab.python("saved", SAVE.format("copied"))
    lab.dbt("run")
    assert_fetched_unchanged(lab, "copied", table)
    # The bare driver is the witness that a fetch does not merely undo what a load did.
    names = ["id", "big", "huge", "float", "money", "fine", "Some text", "day", "milli"]
    stored = lab.rows("loaded", ", ".join(map(lab.engine.quote, names)))
    assert stored == [tuple(row.values()) for row in table.select(names).to_pylist()]


@pytest.mark.slow
@pytest.mark.formats
def test_special_values_survive_or_are_refused(lab):
    tables = {name: generated({name: column}) for name, column in SPECIAL.items()}
    for name, table in tables.items():
        define(lab, name, table)
        lab.python(f"{name}_copy", f"return dbt.ref('{name}').to_pandas()")
        lab.python(f"{name}_saved", SAVE.format(f"{name}_copy"))
    messages = lab.invoke("run").messages
    refused = REFUSED.get(lab.engine.name) or REFUSED.get(lab.engine.variant, set())
    for name, table in tables.items():
        if name in refused:
            assert f"olumn '{name}'" in messages[name], messages[name]
            assert name not in lab.relations()
        elif (lab.engine.name, name) == ("athena", "nested"):
            assert "cannot be fetched exactly" in messages["nested_copy"]
            assert lab.rows(name, "id, nested.day") == [
                (row["id"], row["nested"] and row["nested"]["day"]) for row in table.to_pylist()
            ]
        else:
            assert f"{name}_saved" in lab.relations(), messages
            assert_fetched_unchanged(lab, f"{name}_copy", table)
    assert lab.debris() == []


@pytest.mark.slow
@pytest.mark.formats
def test_an_empty_frame_keeps_its_types_and_a_large_one_its_rows(lab):
    define(lab, "one", generated(PLAIN | {"long": (pa.string(), text)}, rows=1))
    lab.python("none", "return dbt.ref('one').limit(0).to_pandas()")
    lab.python("same", "return dbt.ref('one').to_pyarrow()")
    numbers = "import pandas\nreturn pandas.DataFrame(dict(n=range(90_000), nothing=None))"
    lab.python("large", numbers)
    lab.python("streamed", "return dbt.ref('large').select('n').to_pyarrow_batches()")
    run = lab.dbt("run")
    assert (lab.rows("none"), lab.columns("none")) == ([], lab.columns("same"))
    assert lab.rows("streamed", "count(distinct n), sum(n)") == [(90_000, sum(range(90_000)))]
    assert lab.rows("large", "count(nothing)") == [(0,)]
    assert len(run.log) < 300_000, "the rows are in the log"
