"""A lock made of the server's own list of recent queries, as Trino has no other shared state.

A run claims a table by a query whose text says so, and which reads the list. The server lists a
query before it runs, so of two claims at least one sees the other, and that one withdraws. Each
later step is another such query:

    -- keel lock <table's digest> <claim | withdraw | renew | release> <token>
"""

import secrets
import time
from collections import defaultdict
from contextlib import suppress

from ._shared.dbt.errors import ServerError
from ._shared.dbt.relation import KeelRelation
from ._shared.dbt.side_connections import Record, SideConnections
from ._shared.families.trino.dialect import TRINO
from ._shared.locks.lock import RENEWAL_SECONDS, Lock, LockUnavailable
from ._shared.locks.writers import by_a_build
from ._shared.run.scratch import digest
from .credentials import SOURCE

NO_LIST = ("PERMISSION_DENIED", "CATALOG_NOT_FOUND", "SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND")


class QueryLogLock(Lock):
    def __init__(self, table: KeelRelation, connections: SideConnections) -> None:
        super().__init__(table)
        self._connections = connections
        path = f"{table.database}.{table.schema}.{table.identifier}".lower()
        self._heading = f"-- keel lock {digest(path, 32)}"
        self._is_waiting = False
        self._announced_at = 0.0
        #: The latest look at the list, until `has_orphans` has used it.
        self._listed: list[Record] | None = None

    def try_acquire(self) -> bool:
        if self._is_waiting and self._has_live_rival(self._look()):
            return False
        self.token, self._announced_at = secrets.token_hex(8), time.time()
        self._listed = self._look("claim")
        if all(row["token"] != self.token for row in self._listed):
            raise LockUnavailable("system.runtime.queries hides this user's own queries.")
        if self._has_live_rival(self._listed):
            self._is_waiting = True
            self._say("withdraw")
            return False
        self.was_taken_over = bool(self._rivals(self._listed, unless={"withdraw", "release"}))
        return True

    def renew(self) -> bool:
        """Nobody can have taken over until this run had missed two renewals."""
        now = time.time()
        silence = now - self._announced_at
        if silence <= 2 * RENEWAL_SECONDS:
            self._say("renew")
        elif self._may_be_lost(self._look("renew"), silence):
            self._say("withdraw")
            return False
        self._announced_at = now
        return True

    def _may_be_lost(self, listed: list[Record], silence: float) -> bool:
        """The server forgets the oldest queries first, so ours would go before a successor's."""
        is_forgotten = sum(row["token"] == self.token for row in listed) < 2
        rivals = self._rivals(listed, unless={"withdraw"})
        has_successor = any(theirs < silence - 2 * RENEWAL_SECONDS for theirs in rivals)
        return has_successor or (is_forgotten and self.has_expired(silence))

    def release(self) -> None:
        self._say("release")

    def has_orphans(self) -> bool:
        """Unless it is killed, a dead client's statement goes on for five minutes."""
        listed, self._listed = self._listed or self._look(), None
        orphans = [row for row in listed if not row["token"]]
        for query_id in (row["query_id"] for row in orphans if self.has_expired(row["silence"])):
            with suppress(ServerError):  # It may have just ended, or be another user's.
                self._connections.query(
                    f"call system.runtime.kill_query(query_id => {TRINO.string(query_id)}, "
                    "message => 'Its run of dbt has died, and another is starting.')"
                )
        return bool(orphans)

    def _has_live_rival(self, listed: list[Record]) -> bool:
        silences = self._rivals(listed, unless={"withdraw", "release"})
        return not all(map(self.has_expired, silences))

    def _rivals(self, listed: list[Record], unless: set[str]) -> list[float]:
        """For each other token that has said none of these, the seconds since its last sign."""
        said = defaultdict(list)
        for row in listed:
            if row["token"] not in (None, self.token):
                said[row["token"]].append(row)
        return [
            min(row["silence"] for row in rows)
            for rows in said.values()
            if not unless & {row["verb"] for row in rows}
        ]

    def _say(self, verb: str) -> None:
        """The server lists a PREPARE too, and has nothing to plan or schedule for it."""
        self._connections.query(f"{self._heading} {verb} {self.token}\nprepare keel from values 1")

    def _look(self, verb: str | None = None) -> list[Record]:
        """The steps of this lock, and the statements of any run that are writing its table."""
        step = f"query, '^{self._heading} (\\w+) (\\w+)'"
        writes = TRINO.string(by_a_build(self.table))
        sql = f"""\
select query_id, regexp_extract({step}, 1) as verb, regexp_extract({step}, 2) as token,
  to_unixtime(now()) - to_unixtime(coalesce(last_heartbeat, created)) as silence
from system.runtime.queries
where source = '{SOURCE}' and (starts_with(query, '{self._heading}')
  or state not in ('FINISHED', 'FAILED') and regexp_like(query, {writes}))"""
        try:
            return self._connections.query(
                f"{self._heading} {verb} {self.token}\n{sql}" if verb else sql
            )
        except ServerError as error:
            if error.cause in NO_LIST:
                raise LockUnavailable(f"cannot read system.runtime.queries. {error.msg}") from None
            raise
