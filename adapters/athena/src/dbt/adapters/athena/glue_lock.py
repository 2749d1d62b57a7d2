"""A lock that is an entry in Glue. CreateTable and UpdateTable are both conditional writes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from email.utils import parsedate_to_datetime

from dbt_common.exceptions import DbtRuntimeError

from ._shared.dbt.errors import ServerError, tolerating
from ._shared.dbt.relation import KeelRelation
from ._shared.locks.lock import Lock, LockUnavailable
from ._shared.locks.writers import by_a_build
from ._shared.run.scratch import lock_name
from .aws import DENIED
from .catalog import Catalog
from .glue_tables import GlueTable, Json

#: The parameters of the entry: its holder's token, and the workgroup where its queries run.
_HOLDER, _WORK_GROUP = "keel_lock_1", "keel_lock_work_group"
_LOST_RACE = ("ConcurrentModificationException", "EntityNotFoundException")
#: No account can raise the timeout of a query further (the guide's service-limits page).
_LONGEST_QUERY_HOURS = 4


class GlueLock(Lock):
    def __init__(self, table: KeelRelation, catalog: Catalog) -> None:
        super().__init__(table)
        self._aws, self._glue = catalog.profile.aws, catalog.glue
        self._work_group = catalog.profile.work_group or "primary"
        address = catalog.address(catalog.in_plain_glue(table))
        limit = catalog.warehouse.limits.max_relation_name
        self._address = replace(address, name=lock_name(address.name, limit))
        #: The entry as a dead holder left it, if a query of that run may still be under way.
        self._abandoned: GlueTable | None = None

    @property
    def _definition(self) -> Json:
        return {
            "TableType": "EXTERNAL_TABLE",
            "Description": f"A run of dbt is building {self.table.identifier}.",
            "Parameters": {_HOLDER: self.token, _WORK_GROUP: self._work_group},
            "StorageDescriptor": {"Columns": [{"Name": "keel_lock", "Type": "string"}]},
        }

    def try_acquire(self) -> bool:
        try:
            with tolerating(["AlreadyExistsException"]):
                self._glue.create(self._address, self._definition)
                return True
        except ServerError as error:
            if error.cause == DENIED:
                raise LockUnavailable(error.msg) from None
            raise
        entry, now = self._read()
        if not entry or self._is_ours(entry):  # The reply to our own call may have been lost.
            return bool(entry)
        silence = (now - (entry.raw.get("UpdateTime") or entry.raw["CreateTime"])).total_seconds()
        if not self.has_expired(silence):
            return False
        # The look comes first, so that a run which may not look leaves the time of death as it is.
        has_orphans = silence < _LONGEST_QUERY_HOURS * 3600 and self._is_writing(entry)
        if not self._write(entry):
            return False
        self.was_taken_over, self._abandoned = True, entry if has_orphans else None
        return True

    def renew(self) -> bool:
        entry, _ = self._read()
        return bool(entry and self._is_ours(entry) and self._write(entry))

    def release(self) -> None:
        self._glue.delete(self._address)

    def has_orphans(self) -> bool:
        return bool(self._abandoned and self._is_writing(self._abandoned))

    def _is_writing(self, abandoned: GlueTable) -> bool:
        """Athena runs a query to its end, whether or not anybody waits for it."""
        with tolerating([DENIED]):
            return any(
                query["Status"]["State"] in ("QUEUED", "RUNNING")
                and re.search(by_a_build(self.table), query["Query"])
                for query in self._queries_since(abandoned)
            )
        raise DbtRuntimeError(
            f"A run died while building {self.table}, and its query may yet commit. To wait for "
            "that, dbt needs athena:ListQueryExecutions and athena:BatchGetQueryExecution. Grant "
            f"them, or drop {self._address} once no such query is running. Otherwise the model "
            f"can be built {_LONGEST_QUERY_HOURS} hours after that run. Nothing was changed."
        )

    def _queries_since(self, abandoned: GlueTable) -> Iterator[Json]:
        """Athena lists the newest first. Glue has whole seconds, which errs towards more."""
        group, since = abandoned.parameters[_WORK_GROUP], abandoned.raw["CreateTime"]
        for page in self._aws.pages("athena:ListQueryExecutions", WorkGroup=group):
            if not (ids := page["QueryExecutionIds"]):
                continue
            batch = self._aws.call("athena:BatchGetQueryExecution", QueryExecutionIds=ids)
            yield from batch["QueryExecutions"]
            if any(q["Status"]["SubmissionDateTime"] < since for q in batch["QueryExecutions"]):
                return

    def _read(self) -> tuple[GlueTable | None, datetime]:
        """With the time by Glue's own clock."""
        reply = self._aws.call("glue:GetTable", _LOST_RACE, **self._address.request("Name"))
        if not reply:
            return None, datetime.min
        now = parsedate_to_datetime(reply["ResponseMetadata"]["HTTPHeaders"]["date"])
        return GlueTable(self._address, reply["Table"]), now

    def _is_ours(self, entry: GlueTable) -> bool:
        return entry.parameters.get(_HOLDER) == self.token

    def _write(self, entry: GlueTable) -> bool:
        with tolerating(_LOST_RACE):
            self._glue.update(entry, self._definition)
            return True
        current, _ = self._read()  # botocore may have repeated a call that had worked.
        return bool(current and self._is_ours(current))
