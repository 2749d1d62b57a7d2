"""Descriptions, versions and Lake Formation."""

from itertools import pairwise

import pytest

from keel_testing.engines import engine_for

pytestmark = pytest.mark.sample

ANN, BO, CY = (f"arn:aws:iam::123456789012:user/{name}" for name in ("ann", "bo", "cy"))


@pytest.mark.parametrize("table_type", ["hive", "iceberg"])
def test_descriptions_and_meta_never_overwrite_what_a_table_is(lab, service, table_type):
    docs = {"relation": True, "columns": True}
    lab.model(
        "m",
        "select 1 as id, 'n' as region",
        partitioned_by=["region"],
        table_type=table_type,
        persist_docs=docs,
    )
    meta = {"owner": {"team": "a"}, "table_type": "x", "metadata_location": "x"}
    columns = [{"name": "id", "description": "é" * 300}, {"name": "region", "description": "where"}]
    lab.describe("m", description="about", config={"meta": meta}, columns=columns)
    lab.dbt("run")
    assert lab.engine.comments(lab.schema, "m") == ("about", {"id": "é" * 300, "region": "where"})
    parameters = service.table()["Parameters"]
    assert (parameters["owner"], parameters["unique_id"]) == ('{"team": "a"}', "model.lab.m")
    assert lab.rows("m") == [(1, "n")]


def test_descriptions_do_not_undo_a_commit_that_comes_between(lab, monkeypatch):
    from dbt.adapters.athena import catalog

    describe, others = catalog.describe, ["insert into {schema}.m values 2"]

    def race(*arguments):
        describe(*arguments)
        if others:
            lab.sql(others.pop())

    monkeypatch.setattr(catalog, "describe", race)
    lab.model("m", "select 1 as id", table_type="iceberg", persist_docs={"relation": True})
    lab.describe("m", description="about")
    lab.dbt("run")
    assert (lab.rows("m"), lab.engine.comments(lab.schema, "m")[0]) == ([(1,), (2,)], "about")


def test_a_view_keeps_few_versions(lab):
    for value in range(4):
        lab.model("m", f"select {value} as id", "view", versions_to_keep=2)
        lab.dbt("run")
    versions = lab.engine.client("glue").get_table_versions(DatabaseName=lab.schema, TableName="m")
    assert len(versions["TableVersions"]) == 2


@pytest.mark.slow
def test_versions_do_not_pile_up_when_no_number_is_set(lab):
    glue, counts = lab.engine.client("glue"), []
    for value in range(4 + 11):
        lab.model("m", f"select {value} as id", "view")
        lab.dbt("run")
        versions = glue.get_table_versions(DatabaseName=lab.schema, TableName="m")
        counts.append(len(versions["TableVersions"]))
    assert [after for before, after in pairwise(counts) if after <= before] == [4]


@pytest.mark.parametrize("code", ["OperationTimeoutException", "ConcurrentModificationException"])
def test_a_call_that_glue_turns_away_for_the_moment_is_repeated(lab, service, code):
    operations = ("CreateDatabase", "CreateTable", "UpdateTable", "DeleteTable", "Batch.+tePart")
    for value in (1, 2):
        lab.incremental("m", f"select {value} as v, 'n' as region", partitioned_by=["region"])
        service.order(
            *({"kind": "refuse", "pattern": o, "reason": code, "times": 1} for o in operations)
        )
        assert lab.dbt("run").warnings == []
    assert (lab.rows("m"), lab.relations()) == ([(2, "n")], {"m": "table"})


def test_an_update_that_timed_out_but_took_effect_is_not_made_twice(lab, service):
    timeout = {"kind": "lose_reply", "reason": "OperationTimeoutException", "times": 1}
    for columns in ("1 as id", "2 as id, 3 as extra"):
        lab.incremental("m", f"select {columns}", "append", on_schema_change="append_new_columns")
        service.order(timeout | {"pattern": "UpdateTable"} | {"times": int("extra" in columns)})
        lab.dbt("run")
    assert lab.rows("m") == [(1, None), (2, 3)]


def test_a_rebuild_leaves_the_type_of_an_indexed_partition_key(lab, service):
    lab.create_schema()
    lab.sql(
        f"create external table {lab.schema}.m (v int) partitioned by (region varchar(2)) "
        f"stored as parquet location '{service.root}/m/first'"
    )
    index = {"IndexName": "by_region", "Keys": ["region"]}
    service.order(policy=["*"])
    keys = {"aws_access_key_id": lab.schema, "aws_secret_access_key": "local"}
    glue = engine_for(lab.engine.target | keys).client("glue")
    glue.create_partition_index(DatabaseName=lab.schema, TableName="m", PartitionIndex=index)
    for region, stored in (("n", "varchar(2)"), ("north", "string")):
        lab.model("m", f"select 1 as v, '{region}' as region", partitioned_by=["region"])
        lab.dbt("run")
        assert (lab.rows("m"), lab.columns("m")["region"]) == ([(1, region)], stored)


def test_the_record_of_a_change_to_many_long_partitions_fits_a_parameter(lab, service):
    lab.model("m", "select 1 as v, 'n' as region", partitioned_by=["region"])
    lab.dbt("run")
    storage, glue = service.table()["StorageDescriptor"], lab.engine.client("glue")
    # JSON takes six characters for each of these.
    folders = [f"{service.root}/m/{'é' * 400}/region={number}" for number in range(230)]
    for first in range(0, len(folders), 100):
        partitions = [
            {"Values": [f.partition("=")[2]], "StorageDescriptor": storage | {"Location": f}}
            for f in folders[first : first + 100]
        ]
        glue.batch_create_partition(
            DatabaseName=lab.schema, TableName="m", PartitionInputList=partitions
        )
    lab.dbt("run")
    assert (lab.rows("m"), list(service.partitions())) == ([(1, "n")], ["n"])


class TestLakeFormation:
    @pytest.fixture(autouse=True)
    def _tags(self, lab, service):
        self.client = lab.engine.client("lakeformation")
        for key in ("zone", "tier", "pii"):
            self.client.create_lf_tag(TagKey=key, TagValues=["a", "b"])
        service.profile(lf_tags_database={"zone": "a"})

    def tags(self, lab):
        reply = self.client.get_resource_lf_tags(
            Resource={"Table": {"DatabaseName": lab.schema, "Name": "m"}}
        )
        columns = {column["Name"]: column["LFTags"] for column in reply["LFTagsOnColumns"]}
        return {
            name: {t["TagKey"]: t["TagValues"][0] for t in tags} for name, tags in columns.items()
        }

    def changes(self, service):
        return [
            call
            for call in service.seen["calls"]
            if call.startswith("lakeformation")
            and not call.split(".")[1].startswith(("Get", "List"))
        ]

    @pytest.mark.parametrize("table_type", ["hive", "iceberg"])
    def test_tags_follow_the_config(self, lab, service, table_type):
        def run(**tags):
            config = {"lf_tags_config": {"enabled": True, **tags}, "table_type": table_type}
            lab.incremental("m", "select 1 as id, 2 as secret", **config)
            service.order()
            return lab.invoke("run")

        first = {"tags": {"tier": "a"}, "tags_columns": {"pii": {"a": ["secret"]}}}
        run(**first)
        inherited = {"zone": "a", "tier": "a"}
        assert self.tags(lab) == {"id": inherited, "secret": inherited | {"pii": "a"}}
        assert run(**first).success
        assert self.changes(service) == []
        assert run(tags_columns={"pii": {"b": ["id"]}}).success
        assert self.tags(lab) == {"id": {"zone": "a", "pii": "b"}, "secret": {"zone": "a"}}
        assert "Tag or tag value does not exist" in run(tags={"tier": "c"}).output

    def test_tags_in_any_letter_case_stay(self, lab, service):
        config = {"enabled": True, "tags": {"PII": "A"}, "tags_columns": {"Zone": {"B": ["ID"]}}}
        hook = "{% do adapter.add_lf_tags(this, {'enabled': true, 'tags': {'tier': 'b'} }) %}"
        lab.incremental("m", "select 1 as id", post_hook=hook)
        lab.dbt("run")
        lab.incremental("m", "select 1 as id", lf_tags_config=config | {"inherited_tags": ["TIER"]})
        for _ in range(2):
            service.order()
            lab.dbt("run")
            assert self.tags(lab) == {"id": {"zone": "b", "tier": "b", "pii": "a"}}
        assert self.changes(service) == []

    def test_a_hook_can_apply_tags_and_filters(self, lab):
        filters = {"enabled": True, "filters": {"f": {"row_filter": "id = 1"}}}
        hooks = [
            "{% do adapter.add_lf_tags(this, {'enabled': true, 'tags': {'tier': 'b'} }) %}",
            f"{{% do adapter.apply_lf_grants(this, {{'data_cell_filters': {filters} }}) %}}",
        ]
        lab.model("m", "select 1 as id", post_hook=hooks)
        lab.dbt("run")
        listed = self.client.list_data_cells_filter(Table={"DatabaseName": lab.schema, "Name": "m"})
        assert [found["Name"] for found in listed["DataCellsFilters"]] == ["f"]
        assert self.tags(lab) == {"id": {"zone": "a", "tier": "b"}}

    def test_filters_and_their_grants_follow_the_config(self, lab, service):
        def run(**filters):
            lab.model(
                "m",
                "select 1 as id",
                lf_grants={"data_cell_filters": {"enabled": True, "filters": filters}},
            )
            service.order()
            return lab.invoke("run")

        def holders(name):
            named = {
                "TableCatalogId": "1",
                "DatabaseName": lab.schema,
                "TableName": "m",
                "Name": name,
            }
            granted = self.client.list_permissions(Resource={"DataCellsFilter": named})
            return [
                grant["Principal"]["DataLakePrincipalIdentifier"]
                for grant in granted["PrincipalResourcePermissions"]
            ]

        many = {name: {"row_filter": "id = 1", "principals": [ANN, BO, CY]} for name in "abc"}
        run(**many)
        assert run(**many).success
        assert self.changes(service) == []
        assert run(a={"row_filter": "id = 2", "column_names": ["id"], "principals": [CY]}).success
        [left] = self.client.list_data_cells_filter(
            Table={"DatabaseName": lab.schema, "Name": "m"}
        )["DataCellsFilters"]
        assert (left["RowFilter"], left["ColumnNames"], holders("a")) == (
            {"FilterExpression": "id = 2"},
            ["id"],
            [CY],
        )
        assert "Invalid principal" in run(a={"row_filter": "id = 2", "principals": ["ann"]}).output
