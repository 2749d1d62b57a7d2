"""Where files go, and which of them are ever deleted."""

import re

import pytest
from dbt.adapters.athena import s3

pytestmark = pytest.mark.sample

TYPES = pytest.mark.parametrize("table_type", ["hive", "iceberg"])
UUID = "[0-9a-f-]{36}"


@pytest.mark.parametrize(
    ("naming", "place"),
    [
        ("unique", UUID),
        ("table", "m"),
        ("table_unique", f"m/{UUID}"),
        ("schema_table", r"keel_\w+/m"),
        (None, rf"keel_\w+/m/{UUID}"),
    ],
)
def test_each_naming_keeps_at_most_the_files_of_the_build_before(lab, service, naming, place):
    service.profile(s3_data_dir=service.root, s3_data_naming=naming)
    for value in (0, 1, 2):
        lab.model("m", f"select {value} as id")
        assert lab.dbt("run").warnings == []
    assert len(service.files()) == (2 if UUID in place else 1)
    assert re.fullmatch(f"{service.root}/{place}", service.location())
    assert (lab.rows("m"), service.strays()) == ([(2,)], [])


@TYPES
@pytest.mark.parametrize(
    "kind", ["incremental", pytest.param("snapshot", marks=pytest.mark.slow), "seed"]
)
def test_a_fixed_location_holds_the_table_after_every_build(lab, service, table_type, kind):
    place = f"{service.root}/it's fixed"
    config = {"table_type": table_type, "external_location": f"{place}/", "partitioned_by": ["v"]}
    for number, flags in ((1, []), (2, []), (3, ["--full-refresh"])):
        if kind == "seed":
            lab.write("seeds/m.csv", f"id,v\n{number},{number}\n")
            lab.describe("m", "seeds", config=config)
        elif kind == "snapshot":
            lab.snapshot("m", f"select 1 as id, {number} as v", **config)
        else:
            lab.incremental(
                "m", f"select {number} as id, 1 as v", "append", force_batch=True, **config
            )
        lab.dbt("build", *flags)
        assert service.location() == place
    expected = {"incremental": [(3, 1)], "seed": [(3, 3)], "snapshot": [(1, 1), (1, 2), (1, 3)]}
    assert lab.rows("m", "id, v") == expected[kind]
    assert service.files() == service.files(place)


def test_files_that_the_config_does_not_name_survive(lab, service):
    lab.create_schema()
    raw = f"{service.root}/raw"
    lab.sql(f"create table {{schema}}.m with (external_location = '{raw}/') as select 1 as id")
    before = service.files(raw)
    lab.model("m", "select 2 as id")
    [warning] = lab.dbt("run").warnings
    assert f"Left the files in {raw}" in warning
    assert (lab.rows("m"), service.files(raw)) == ([(2,)], before)


def test_files_that_another_table_uses_survive(lab, service):
    lab.model("m", "select 1 as id")
    lab.dbt("run")
    lab.sql(
        f"create external table {lab.schema}.m__ha (id int) stored as parquet "
        f"location '{service.location()}'"
    )
    lab.model("m", "select 2 as id")
    lab.dbt("run")
    assert "overlaps the location of" in lab.dbt("run").warnings[0]
    assert (lab.rows("m"), lab.rows("m__ha")) == ([(2,)], [(1,)])


@pytest.mark.parametrize("folder", ["shared", ""])
def test_models_may_not_share_a_fixed_location(lab, service, folder):
    service.profile(s3_data_dir=f"{service.root}/tables")
    lab.model("a", "select 1 as id", external_location=f"{service.root}/shared/a")
    lab.model(
        "b", "-- {{ ref('a') }}\nselect 2 as id", external_location=f"{service.root}/{folder}"
    )
    assert "would be emptied, but it overlaps" in lab.fails("run")
    assert (lab.rows("a"), lab.relations()) == ([(1,)], {"a": "table"})


@TYPES
def test_a_failed_build_leaves_no_file(lab, service, table_type):
    for divisor in (1, 0):
        lab.model(
            "m", f"select 1 / n as id from unnest(array[{divisor}]) t (n)", table_type=table_type
        )
        run = lab.invoke("run")
    assert "DIVISION_BY_ZERO" in run.output
    assert (lab.rows("m"), lab.relations(), service.strays()) == ([(1,)], {"m": "table"}, [])


def test_ha_keeps_the_files_of_the_versions_that_it_keeps(lab, service):
    places = []
    for value in range(4):
        lab.model("m", f"select {value} as id", ha=True, versions_to_keep=2)
        lab.dbt("run")
        places.append(service.location())
    assert [bool(service.files(place)) for place in places] == [False, False, True, True]
    service.profile(s3_data_naming="schema_table")
    lab.dbt("run")
    assert lab.rows("m") == [(3,)]


def test_a_table_may_change_its_type_and_its_partitioning(lab, service):
    steps = [{}, {"partitioned_by": ["id"]}, {"table_type": "iceberg"}, {"partitioned_by": ["v"]}]
    for number, config in enumerate(steps):
        lab.incremental("m", f"select {number} as id, 0 as v", "append", **config)
        lab.dbt("run", "--full-refresh")
        assert lab.rows("m", "id") == [(number,)]
    lab.incremental("m", "select 9 as id, 0 as v", "append", table_type="iceberg")
    lab.dbt("run")
    assert (lab.rows("m", "id"), lab.relations(), service.strays()) == (
        [(3,), (9,)],
        {"m": "table"},
        [],
    )


@pytest.mark.parametrize("group", ["enforced", "managed"])
def test_a_workgroup_does_not_decide_where_a_table_ends_up(lab, service, group):
    service.profile(work_group=group)
    place = f"{service.root}/fixed"
    lab.model("fixed", "select 1 as id", external_location=place)
    for region in "ns":
        lab.incremental("m", f"select 1 as id, '{region}' as region", partitioned_by=["region"])
        service.order()
        assert lab.dbt("run").warnings == []
    assert service.seen["calls"]["athena.GetWorkGroup"] == 1
    assert (lab.rows("m"), lab.rows("fixed")) == ([(1, "n"), (1, "s")], [(1,)])
    assert (service.location("fixed"), len(service.files()), service.strays()) == (place, 3, [])


def test_scratch_tables_have_their_own_schema_and_folder(lab, service):
    temporary = f"{lab.schema}_scratch"
    service.profile(s3_tmp_table_dir=f"{service.root}/scratch")
    for value in (1, 2):
        lab.incremental("m", f"select {value} as id", unique_key="id", temp_schema=temporary)
        lab.dbt("run")
    lab.sql(f"create table {temporary}.{lab.schema}__m__keel_tmp_0123abcd as select 1 as id")
    lab.sql(f"create table {temporary}.other__m__keel_tmp_0123abcd as select 1 as id")
    staging = [
        sql for sql in lab.dbt("run").statements if f'table "awsdatacatalog"."{temporary}"' in sql
    ]
    assert f"{service.root}/scratch/" in staging[0]
    assert list(lab.engine.relations(temporary)) == ["other__m__keel_tmp_0123abcd"]
    assert (lab.rows("m"), service.strays()) == ([(1,), (2,)], [])


def test_temp_schema_is_all_that_a_hive_batch_is_staged_in(lab, service):
    temporary = f"{lab.schema}_scratch"
    config = {"partitioned_by": ["region"], "temp_schema": temporary, "force_batch": True}
    for value in (1, 2):
        lab.incremental("m", f"select {value} as v, 'n' as region", **config)
        run = lab.dbt("run")
    assert set(re.findall(r'create table "\w+"\."(\w+)"', " ".join(run.statements))) == {temporary}
    assert (lab.rows("m"), lab.engine.relations(temporary), service.strays()) == (
        [(2, "n")],
        {},
        [],
    )


def test_an_overwrite_that_was_cut_short_is_finished_from_temp_schema(lab, service):
    temporary = f"{lab.schema}_scratch"
    fault = {"kind": "fail_item", "pattern": "BatchUpdatePartition"}
    rows = "select {} as v, region from unnest(array['n', 's']) t (region)"
    for value, faults in ((1, []), (2, [fault]), ("missing", [])):
        config = {"partitioned_by": ["region"], "temp_schema": temporary}
        lab.incremental("m", rows.format(value), **config)
        service.order(*faults)
        assert lab.invoke("run").success == (value == 1)
        assert len(lab.engine.relations(temporary)) == len(faults)
    assert (lab.rows("m"), service.strays()) == ([(2, "n"), (2, "s")], [])


def test_formats_buckets_and_properties(lab, service):
    lab.model(
        "text",
        "select 'a' as a, 'b' as b",
        format="textfile",
        field_delimiter="'",
        write_compression="gzip",
    )
    properties = {"vacuum_min_snapshots_to_keep": "2"}
    lab.model(
        "orc", "select 1 as id", table_type="iceberg", format="orc", table_properties=properties
    )
    for value in (1, 2):
        lab.incremental("m", f"select {value} as id", "append", bucketed_by=["id"], bucket_count=2)
        lab.dbt("run")
    assert (lab.rows("text"), lab.rows("m")) == ([("a", "b")], [(1,), (2,)])
    assert service.table("text")["Parameters"]["classification"] == "textfile"
    assert service.files(service.location("text"))[0].endswith(".gz")
    assert any(file.endswith(".orc") for file in service.files(service.location("orc")))
    assert service.table()["StorageDescriptor"]["NumberOfBuckets"] == 2


def test_catalogs_yml_gives_the_type_and_the_place(lab, service):
    athena = {"external_volume": f"{service.root}/volume", "file_format": "orc"}
    catalog = {
        "name": "lake",
        "type": "glue",
        "table_format": "iceberg",
        "config": {"athena": athena},
    }
    lab.write("catalogs.yml", {"catalogs": [catalog]})
    lab.project(flags={"use_catalogs_v2": True})
    lab.model("m", "select 1 as id", catalog_name="lake")
    lab.model("built_in", "select 1 as id", catalog_name="glue")
    lab.dbt("run")
    assert {service.table(name)["Parameters"]["table_type"] for name in ("m", "built_in")} == {
        "ICEBERG"
    }
    assert any(file.endswith(".orc") for file in service.files(f"{service.root}/volume"))


def test_a_file_too_large_for_one_call_is_copied_in_parts(lab, service, monkeypatch):
    least_part = 5 * 2**20
    monkeypatch.setattr(s3, "_MAX_COPY_BYTES", least_part)
    files, content = s3.S3(lab.engine.login.aws), bytes(range(251)) * (least_part // 250)
    files.put(f"{service.root}/from/file", content)
    files.copy(f"{service.root}/from", f"{service.root}/to")
    copy = files.get(f"{service.root}/to/file")
    files.delete(service.root)
    assert len(copy) > least_part
    assert copy == content
