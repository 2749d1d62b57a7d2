import json
import re
import sys
import uuid
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any
from unittest.mock import ANY, patch

from ..base import Rows, Target
from ..trino.install import OLDEST
from ..trino_sql import TrinoSQLEngine
from .fixture_rewrites import rewrites
from .gaps import GAPS, WINDOWS
from .server import run_service

_HIVE_STATEMENT = re.compile(r"\s*(create schema|drop table|alter table)", re.IGNORECASE)
_LOCK = re.compile("__keel_lck_")


class Athena(TrinoSQLEngine):
    name = "athena"
    title = "Athena"
    profile_type = "athena"
    peer = "dbt-athena==1.11.1"
    local_description = (
        f"a local stand-in for Athena (moto, with Trino {OLDEST.number} running the SQL)"
    )
    # dbt's own tests update and delete rows.
    main_format = "iceberg"
    other_formats = ("hive",)
    read_unit = "bytes"
    gap_tables = GAPS
    window_tables = WINDOWS

    def __init__(self, target: Target) -> None:
        """Only the default naming keeps the suite's files in folders named after its schemas."""
        if not target.get("s3_data_dir"):
            sys.exit("The suite needs `s3_data_dir` in the profile.")
        super().__init__({k: v for k, v in target.items() if k != "s3_data_naming"})

    @classmethod
    def install(cls) -> None:
        OLDEST.install()

    @classmethod
    def serve(cls, folder: Path) -> AbstractContextManager[dict[str, Target]]:
        return run_service(folder)

    @classmethod
    def environment(cls, target: Target) -> Mapping[str, str]:
        return {
            "AWS_ENDPOINT_URL": target["endpoint_url"],
            "AWS_DEFAULT_REGION": target["region_name"],
        }

    @property
    def variant(self) -> str:
        return str(self.login.table_type)

    @property
    def maintenance(self) -> Container[str]:
        return ("compaction", "snapshot expiry") if self.variant == "iceberg" else ()

    @property
    def spellings(self) -> Mapping[str, Any]:
        return {
            **super().spellings,
            "numeric": "decimal(38,6)",
            "partition_by_region": {"partitioned_by": ["region"]},
            # Columns have Glue's spelling, in which `float` has single precision.
            "float": "double",
            "now": ("cast(current_timestamp as timestamp(3))", "timestamp"),
            "utc_now": (super().spellings["utc_now"][0], "timestamp"),
            "owner": ANY,  # The service chooses it.
        }

    def client(self, service: str) -> Any:
        return self.login.aws.client(service)

    @cached_property
    def _catalog(self) -> dict[str, str]:
        """What each call to Glue needs in order to reach a table bucket."""
        database = self.login.database
        return {"CatalogId": f"{self.login.aws.account}:{database}"} if "/" in database else {}

    @property
    def _work_group(self) -> str:
        return self.login.work_group or "primary"

    @cached_property
    def _connection(self) -> Any:
        import boto3
        import pyathena

        return pyathena.connect(
            session=boto3.Session(botocore_session=self.login.aws.session),
            region_name=self.login.region_name,
            endpoint_url=self.login.endpoint_url,
            s3_staging_dir=self.login.s3_staging_dir,
            work_group=self._work_group,
            catalog_name=self.login.database,
            poll_interval=0.03 if self.login.endpoint_url else 0.5,
        )

    def query(self, sql: str) -> Rows:
        """Through PyAthena, which is known to work on the real service."""
        from pyathena.converter import DefaultTypeConverter
        from pyathena.cursor import Cursor

        if _HIVE_STATEMENT.match(sql):
            sql = sql.replace('"', "`")
        elif self._catalog:  # The stand-in's Trino knows a namespace only by its whole path.
            sql = re.sub(r'(?<![."\w])"?keel_\w+"?\.', rf'"{self.login.database}".\g<0>', sql)
        sql = re.sub(
            r"^(create table \S+) as ", lambda m: f"{m[1]} {self.table_properties()} as ", sql
        )
        cursor = self._connection.cursor(Cursor, converter=DefaultTypeConverter())
        return [tuple(row) for row in cursor.execute(sql).fetchall()]

    def table_properties(self) -> str:
        if self._catalog:
            return "with (format = 'PARQUET')"
        place = self.string(self._folder(f"keel_suite/{uuid.uuid4()}"))
        if self.variant == "hive":
            return f"with (external_location = {place})"
        return f"with (table_type = 'ICEBERG', is_external = false, location = {place})"

    def reporting_writes(self, before: Callable[[str], None]) -> AbstractContextManager[object]:
        def report(operation: str, call: str) -> None:
            if not (_LOCK.search(call) or re.match("(Batch)?Get|List|Head|StartQuery", operation)):
                before(call)

        return _watching_calls(report)

    @contextmanager
    def counting_lock_calls(self, listeners: list[Callable[[str], object]]) -> Iterator[list[str]]:
        calls: list[str] = []
        with _watching_calls(lambda _, call: calls.extend(filter(_LOCK.search, [call]))):
            yield calls

    def port(self, sql: str) -> str:
        for pattern, replacement in rewrites(self.table_properties):
            sql = re.sub(pattern, replacement, sql, flags=re.IGNORECASE)
        return sql

    def literal(self, value: object) -> str:
        """A bare 1.5 is a double."""
        return f"decimal '{value}'" if isinstance(value, Decimal) else super().literal(value)

    def table(self, schema: str, name: str) -> Any:
        return self.client("glue").get_table(DatabaseName=schema, Name=name, **self._catalog)[
            "Table"
        ]

    def relations(self, schema: str) -> dict[str, str]:
        tables = (
            self.client("glue")
            .get_paginator("get_tables")
            .paginate(DatabaseName=schema, **self._catalog)
        )
        return {
            t["Name"]: "view" if t["TableType"] == "VIRTUAL_VIEW" else "table"
            for t in tables.search("TableList")
        }

    def columns(self, schema: str, name: str) -> dict[str, str]:
        return {column["Name"]: column["Type"] for column in _columns(self.table(schema, name))}

    def comments(self, schema: str, name: str) -> tuple[str, dict[str, str]]:
        """A text of several lines is kept whole in a parameter, as a comment takes only one."""

        def whole(item: Any, field: str) -> str:
            return str(item.get("Parameters", {}).get("keel_description") or item.get(field, ""))

        table = self.table(schema, name)
        return whole(table, "Description"), {
            c["Name"]: whole(c, "Comment") for c in _columns(table)
        }

    def grantees(self, schema: str, name: str) -> set[tuple[str, str]]:
        return set()

    def drop_schemas(self, prefix: str) -> None:
        glue = self.client("glue")
        for name in list(
            glue.get_paginator("get_databases")
            .paginate(**self._catalog)
            .search("DatabaseList[].Name")
        ):
            if name.startswith(prefix.lower()):
                glue.delete_database(Name=name, **self._catalog)
                self.delete_files(self._folder(name))

    def _folder(self, name: str) -> str:
        return f"{self.login.s3_data_dir.rstrip('/')}/{name}/"

    def files(self, location: str) -> list[str]:
        bucket, _, prefix = location.removeprefix("s3://").partition("/")
        pages = (
            self.client("s3")
            .get_paginator("list_objects_v2")
            .paginate(Bucket=bucket, Prefix=prefix)
        )
        return [f"s3://{bucket}/{key}" for key in pages.search("Contents[].Key") if key]

    def stray_files(self, schema: str) -> list[str]:
        """A table may also keep the files that it last replaced."""
        used = []
        for name in self.relations(schema):
            table = self.table(schema, name)
            used += json.loads(table["Parameters"].get("keel_replaced_1", "[]"))
            if table.get("PartitionKeys"):
                partitions = self.client("glue").get_paginator("get_partitions")
                pages = partitions.paginate(DatabaseName=schema, TableName=name)
                used += pages.search("Partitions[].StorageDescriptor.Location")
            else:
                used.append(table["StorageDescriptor"].get("Location"))
        folders = tuple(f"{place.rstrip('/')}/" for place in used if place)
        files = self.files(self._folder(schema))
        return [file for file in files if not file.startswith(folders)]

    def delete_files(self, location: str) -> None:
        bucket, files = location.split("/")[2], self.files(location)
        for start in range(0, len(files), 1000):
            keys = [{"Key": file.split("/", 3)[3]} for file in files[start : start + 1000]]
            self.client("s3").delete_objects(Bucket=bucket, Delete={"Objects": keys})

    def sessions(self, schema: str) -> list[str]:
        return [query["Query"] for query in self._running_in(schema)]

    def end_statements(self, schema: str) -> None:
        for query in self._running_in(schema):
            self.client("athena").stop_query_execution(QueryExecutionId=query["QueryExecutionId"])

    def read_since(self, schema: str, moment: datetime) -> int:
        figures = (query.get("Statistics", {}) for query in self._queries_in(schema, moment))
        return sum(of_query.get("DataScannedInBytes", 0) for of_query in figures)

    def _running_in(self, schema: str) -> list[Any]:
        since = self.client("glue").get_database(Name=schema)["Database"]["CreateTime"]
        queries = self._queries_in(schema, since)
        return [query for query in queries if query["Status"]["State"] in ("QUEUED", "RUNNING")]

    def _queries_in(self, schema: str, since: datetime) -> Iterator[Any]:
        recent = takewhile(lambda q: q["Status"]["SubmissionDateTime"] >= since, self._history())
        return (query for query in recent if schema in query["Query"])

    def _history(self) -> Iterator[Any]:
        """The workgroup's queries, newest first."""
        athena = self.client("athena")
        pages = athena.get_paginator("list_query_executions").paginate(WorkGroup=self._work_group)
        for ids in filter(None, (page["QueryExecutionIds"] for page in pages)):
            queries = athena.batch_get_query_execution(QueryExecutionIds=ids)["QueryExecutions"]
            yield from sorted(queries, key=lambda query: ids.index(query["QueryExecutionId"]))

    def refresh_sql(self, schema: str, name: str) -> str:
        raise NotImplementedError("Athena creates no materialized views")

    def watch(self, access_key: str, **order: Any) -> Any:
        """What the local service has seen of the key. An order resets that, and sets faults."""
        import requests

        url = f"{self.target['endpoint_url']}/{access_key}"
        reply = (
            requests.post(url, json={"faults": [], **order}, timeout=60)
            if order
            else requests.get(url, timeout=60)
        )
        return reply.json()


def _columns(table: Any) -> list[Any]:
    listed = [*table["StorageDescriptor"]["Columns"], *table.get("PartitionKeys", [])]
    return [c for c in listed if c.get("Parameters", {}).get("iceberg.field.current") != "false"]


def _watching_calls(watch: Callable[[str, str], None]) -> AbstractContextManager[object]:
    """`watch` gets the operation, and the whole call as text."""
    from botocore.client import BaseClient

    call = BaseClient._make_api_call

    def watched(client: Any, operation: str, request: Any) -> Any:
        watch(operation, f"{operation} {request}")
        return call(client, operation, request)

    return patch.object(BaseClient, "_make_api_call", watched)
