from contextlib import AbstractContextManager
from pathlib import Path
from types import MappingProxyType

from ..base import Rows, Target, TypeCase
from ..mysql import MySQLEngine
from .fixture_rewrites import REWRITES
from .gaps import GAPS
from .server import run_kernel

_KINDS = {"BASE TABLE": "table", "VIEW": "view", "UNKNOWN": "materialized_view"}
_JSON = """'{"bar": "baz", "balance": 7.77, "active": false}'"""


class OceanBase(MySQLEngine):
    name = "oceanbase"
    title = "OceanBase"
    profile_type = "obmysql"
    peer = "dbt-oceanbase==1.0.1"
    local_description = "a real OceanBase 4.3.5 kernel (seekdb), on one node"
    is_reference = True
    has_session_locks = True
    session_settings = ("ob_query_timeout = 600000000",)
    gap_tables = MappingProxyType({"oceanbase": GAPS})
    maintenance = ("compaction", "statistics")
    fixture_rewrites = REWRITES
    # A boolean is an integer, and no type keeps a zone.
    type_cases = (TypeCase(f"cast({_JSON} as json)", "json", "json", _JSON),)
    spellings = MappingProxyType(
        {
            "int": "int",
            "cast_int": "bigint",
            "cast_text": "varchar({})",
            "timestamp": "datetime(6)",
            "slow_query": "select sleep(300) as slept",
            "set_session_value": "set @keel_value = 7",
            "session_value": "cast(@keel_value as signed)",
            "partition_by_region": {
                "partition_by": "list columns(region) (partition north values in ('n'), "
                "partition south values in ('s'), partition west values in ('w'))"
            },
            "overwrite_north_and_west": {"overwrite_partitions": ["north", "west"]},
            "seeded": {
                "integer": "int",
                "text": "text",
                "timestamp": "timestamp",
            },
            "now": ("now()", "datetime"),
            "utc_now": ("utc_timestamp(6)", "datetime(6)"),
            "small_view_change": (
                "indexes=[{'columns': ['id'], 'name': 'by_id'}]",
                "show index from {}",
                "by_id",
            ),
            "not_null_error": "cannot be null",
            "unknown_grantee_error": "[1045]",
            "unknown_privilege_error": "error in your SQL syntax",
        }
    )

    @classmethod
    def serve(cls, folder: Path) -> AbstractContextManager[dict[str, Target]]:
        return run_kernel(folder)

    def query(self, sql: str) -> Rows:
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall())

    def relations(self, schema: str) -> dict[str, str]:
        listed = self.query(f"show full tables from {self.quote(schema)}")
        return {name: _KINDS[kind] for name, kind in listed if not name.startswith("mlog$_")}

    def columns(self, schema: str, name: str) -> dict[str, str]:
        listed = self.query(f"show columns from {self.quote(schema)}.{self.quote(name)}")
        return {row[0]: row[1] for row in listed}

    def drop_schemas(self, prefix: str) -> None:
        for (schema,) in self.query("show databases"):
            if schema.startswith(prefix.lower()):
                self.query(f"drop database {self.quote(schema)}")

    def sessions(self, schema: str) -> list[str]:
        listing = (
            f"select info from information_schema.processlist where db = {self.string(schema)}"
        )
        return [statement or "" for (statement,) in self.query(listing)]

    def refresh_sql(self, schema: str, name: str) -> str:
        return f"call dbms_mview.refresh('{schema}.{name}')"
