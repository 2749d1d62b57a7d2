"""What the server can do. Each question is asked once a run."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ._shared.families.trino.dialect import TRINO
from ._shared.run.warehouse import Warehouse
from .connectors import CONNECTORS, UNKNOWN, Connector, find_connector, release_number
from .query_log_lock import Solitude


class Server:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._answers: dict[str, list[Any]] = {}
        self._asking = threading.Lock()
        self._solitudes: dict[str, Solitude] = {}

    def solitude_in(self, schema: str) -> Solitude:
        return self._solitudes.setdefault(schema.lower(), Solitude())

    @property
    def release(self) -> int:
        return release_number(self._catalogs()[0]["version"])

    def connector(self, catalog: str, table_type: str | None = None) -> Connector:
        """The profile's `connectors` come before the server's own word."""
        chosen = self._warehouse.project.credentials.connectors
        named = {name.lower(): connector.lower() for name, connector in chosen.items()}

        def hive_precision() -> str:
            return self.session_property(catalog, "timestamp_precision") or "milliseconds"

        name = named.get(catalog.lower()) or self._about(catalog, "connector_name") or UNKNOWN.name
        return find_connector(name, table_type, hive_precision)

    def has_one_format(self, catalog: str) -> bool:
        return (self._about(catalog, "connector_name") or UNKNOWN.name) in CONNECTORS

    def default_file_format(self, catalog: str) -> str:
        return self._about(catalog, "file_format")

    def session_property(self, catalog: str, setting: str) -> str | None:
        """As a hook or the profile has set it, or else the catalog's default."""
        name = f"{catalog.lower()}.{setting}"
        if chosen := self._session.properties.get(name):
            return str(chosen)
        found = self._ask_once(f"show session like {TRINO.string(name)}")
        return str(found[0]["Default"]) if found else None

    @contextmanager
    def with_session_properties(self, values: Mapping[str, str]) -> Iterator[None]:
        """Afterwards, puts back what a hook or the profile had set."""
        session = self._session
        before, session.properties = session.properties, {**session.properties, **values}
        try:
            yield
        finally:
            session.properties = before

    @property
    def _session(self) -> Any:
        return self._warehouse.connections.get_thread_connection().handle.state

    def _about(self, catalog: str, field: str) -> str:
        """Empty if the server does not say, as old ones do not for a connector."""
        rows = (row for row in self._catalogs() if row["catalog_name"] == catalog.lower())
        return next((str(row.get(field) or "") for row in rows), "")

    def _catalogs(self) -> list[Any]:
        return self._ask_once(
            "select version() as version, * from system.metadata.catalogs left join ("
            "select catalog_name, default_value as file_format from "
            "system.metadata.table_properties where property_name = 'format') using (catalog_name)"
        )

    def _ask_once(self, sql: str) -> list[Any]:
        with self._asking:
            if sql not in self._answers:
                self._answers[sql] = self._warehouse.query(sql)
            return self._answers[sql]
