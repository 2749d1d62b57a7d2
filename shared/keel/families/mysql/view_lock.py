"""A lock on a server that has none: a view, which only one run can create.

The view gives its holder's token and the time of its last sign of life.
"""

import re
import time

from pymysql.constants import ER

from ...dbt.errors import ServerError, tolerating
from ...dbt.relation import KeelRelation
from ...dbt.retries import pause
from ...dbt.side_connections import Record
from ...locks.lock import RENEWAL_SECONDS, Lock, LockUnavailable
from ...locks.writers import by_a_build
from .connections import MySQLConnectionManager

_TAKEN = ("exists", ER.TABLE_EXISTS_ERROR)
_MISSING = ("missing", ER.NO_SUCH_TABLE)
_NO_PLACE = ("missing", "denied", ER.BAD_DB_ERROR, ER.TABLEACCESS_DENIED_ERROR)
#: ALTER VIEW has no condition, so two runs can both replace a dead holder's token. Each then waits
#: for longer than that takes, and looks whose has stayed. This is Fischer's protocol.
_SETTLING_SECONDS = 2.0


class ViewLock(Lock):
    def __init__(
        self, table: KeelRelation, view: KeelRelation, connections: MySQLConnectionManager
    ) -> None:
        super().__init__(table)
        self._view, self._connections = view, connections

    def try_acquire(self) -> bool:
        try:
            self._write("create")
            return True
        except ServerError as error:
            if error.cause in _NO_PLACE:
                raise LockUnavailable(f"cannot create the view {self._view}. {error.msg}") from None
            if error.cause not in _TAKEN:
                raise
        started, held = time.monotonic(), self._read()
        if not (held and self.has_expired(self._connections.server_time() - held["renewed_at"])):
            return False
        with tolerating(_MISSING):
            self._write("alter")
        # After a slower ALTER, a rival may have begun to write, until a renewal stops it.
        is_prompt = time.monotonic() - started < _SETTLING_SECONDS
        pause(_SETTLING_SECONDS if is_prompt else 2 * RENEWAL_SECONDS)
        self.was_taken_over = True
        return self.renew()

    def renew(self) -> bool:
        held = self._read()
        if is_ours := bool(held and held["holder"] == self.token):
            self._write("alter")
        return is_ours

    def release(self) -> None:
        self._connections.aside.query(f"drop view if exists {self._view}")

    def has_orphans(self) -> bool:
        running = self._connections.processes() if self.was_taken_over else []
        return any(re.search(by_a_build(self.table), row["Info"] or "") for row in running)

    def _write(self, verb: str) -> None:
        now = int(self._connections.server_time())
        self._connections.aside.query(
            f"{verb} view {self._view} as select '{self.token}' as holder, {now} as renewed_at"
        )

    def _read(self) -> Record | None:
        with tolerating(_MISSING):
            return self._connections.aside.query(f"select * from {self._view}")[0]
        return None
