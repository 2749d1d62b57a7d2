"""A lock made of the server's own list of recent queries, as Trino has no other shared state.

A run claims a table by a query whose text says so, and which reads the list. The server lists a
query before it runs, so of two claims at least one sees the other, and that one withdraws. Each
later step is another such query:

    -- keel lock <schema's digest><table's digest> <step> <run><token>

Reading the list costs ten times what announcing a step does. So where quick models follow each
other, a claim is called a survey. If that finds no other run's lock in the schema, the run's claims
of the next second read nothing. A rival that finds a survey waits out that second, and looks again.
"""

import secrets
import time
from collections import defaultdict
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field

from ._shared.dbt.errors import ServerError
from ._shared.dbt.relation import KeelRelation
from ._shared.dbt.retries import pause
from ._shared.dbt.side_connections import Record, SideConnections
from ._shared.families.trino.dialect import TRINO
from ._shared.locks.lock import EXPIRY_SECONDS, RENEWAL_SECONDS, Lock, LockUnavailable
from ._shared.locks.writers import by_a_build
from ._shared.run.scratch import digest
from .credentials import SOURCE

NO_LIST = ("PERMISSION_DENIED", "CATALOG_NOT_FOUND", "SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND")
_ENDINGS = frozenset({"withdraw", "release"})
SURVEY_SECONDS = 1.0


@dataclass
class Solitude:
    """What the locks of one run in one schema know of other runs. Times are by the wall clock."""

    run: str = field(default_factory=lambda: secrets.token_hex(4))
    #: When the latest look was sent, and the latest survey, if they found no other run's lock.
    looked_at: float = 0
    surveyed_at: float = 0
    #: A lock that is left to expire may have a statement that is still running.
    has_abandoned: bool = False

    def is_since(self, moment: float, seconds: float) -> bool:
        return 0 <= time.time() - moment < seconds and not self.has_abandoned


class QueryLogLock(Lock):
    def __init__(
        self, table: KeelRelation, connections: SideConnections, solitude: Solitude
    ) -> None:
        super().__init__(table)
        self._connections, self._solitude = connections, solitude
        schema = f"{table.database}.{table.schema}".lower()
        self._schema_heading = f"-- keel lock {digest(schema, 16)}"
        self._heading = self._schema_heading + digest(str(table.identifier).lower(), 16)
        self._is_waiting = False
        self._announced_at = 0.0
        #: The latest look at the list, until `has_orphans` has used it.
        self._listed: list[Record] | None = None

    def try_acquire(self) -> bool:
        if self._is_waiting and self._has_live_rival(self._look()):
            return False
        self.token, self._announced_at = self._solitude.run + secrets.token_hex(4), time.time()
        self._listed = self._claim()
        if self._has_live_rival(self._listed):
            self._is_waiting = True
            self._say("withdraw")
            return False
        self.was_taken_over = bool(self._rivals(self._listed, unless=_ENDINGS))
        return True

    def _claim(self) -> list[Record]:
        """Gives what the list has about this table."""
        solitude, surveyed_at = self._solitude, self._solitude.surveyed_at
        if solitude.is_since(surveyed_at, SURVEY_SECONDS):
            self._say("claim")
            if solitude.is_since(surveyed_at, SURVEY_SECONDS):
                return []
        is_survey, sent_at = solitude.is_since(solitude.looked_at, 2 * SURVEY_SECONDS), time.time()
        listed = self._look_around("survey" if is_survey else "claim")
        if all(row["token"] != self.token for row in listed):
            raise LockUnavailable("system.runtime.queries hides this user's own queries.")
        others = [row for row in listed if not (row["token"] or "").startswith(solitude.run)]
        surveys = [row["silence"] for row in others if row["verb"] == "survey"]
        if min(surveys, default=SURVEY_SECONDS) < SURVEY_SECONDS:
            pause(SURVEY_SECONDS)
            return self._look()
        ended = {row["token"] for row in others if row["verb"] in _ENDINGS}
        is_alone = all(row["token"] in ended for row in others)
        solitude.looked_at = sent_at if is_alone else 0
        if is_alone and is_survey:
            solitude.surveyed_at = sent_at
        return [row for row in listed if row["is_this_table"]]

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

    def abandon(self) -> None:
        self._solitude.has_abandoned = True

    def has_orphans(self) -> bool:
        """Unless it is killed, a dead client's statement goes on for five minutes."""
        listed, self._listed = self._look() if self._listed is None else self._listed, None
        orphans = [row for row in listed if not row["token"]]
        for query_id in (row["query_id"] for row in orphans if self.has_expired(row["silence"])):
            with suppress(ServerError):  # It may have just ended, or be another user's.
                self._connections.query(
                    f"call system.runtime.kill_query(query_id => {TRINO.string(query_id)}, "
                    "message => 'Its run of dbt has died, and another is starting.')"
                )
        return bool(orphans)

    def _has_live_rival(self, listed: list[Record]) -> bool:
        silences = self._rivals(listed, unless=_ENDINGS)
        return not all(map(self.has_expired, silences))

    def _rivals(self, listed: list[Record], unless: Set[str]) -> list[float]:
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
        return [row for row in self._look_around(verb) if row["is_this_table"]]

    def _look_around(self, verb: str | None) -> list[Record]:
        """Also the steps of other runs in the schema, and any statement whose client has died."""
        step = r"query, '^-- keel lock \w+ (\w+) (\w+)'"
        sql = f"""\
select * from (
  select query_id, regexp_extract({step}, 1) as verb, regexp_extract({step}, 2) as token,
    to_unixtime(now()) - to_unixtime(coalesce(last_heartbeat, created)) as silence,
    starts_with(query, '{self._heading}') or state not in ('FINISHED', 'FAILED')
      and regexp_like(query, {TRINO.string(by_a_build(self.table))}) as is_this_table
  from system.runtime.queries
  where source = '{SOURCE}' and (starts_with(query, '{self._schema_heading}')
    or state not in ('FINISHED', 'FAILED') and not starts_with(query, '-- keel lock'))
)
where is_this_table
  or coalesce(not starts_with(token, '{self._solitude.run}'), silence > {EXPIRY_SECONDS})"""
        try:
            return self._connections.query(
                f"{self._heading} {verb} {self.token}\n{sql}" if verb else sql
            )
        except ServerError as error:
            if error.cause in NO_LIST:
                raise LockUnavailable(f"cannot read system.runtime.queries. {error.msg}") from None
            raise
