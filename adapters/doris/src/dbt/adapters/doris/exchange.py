"""Swaps a rewritten table in by one statement, and back if the old one took a commit meanwhile.

Between the two, the scratch name holds one table or the other. Its token is made of both their
versions, so whoever comes to drop it can tell whether it has rows that the other lacks.
"""

from dbt_common.exceptions import DbtRuntimeError

from ._shared.dbt.relation import KeelRelation
from ._shared.run.engine import Engine
from ._shared.run.scratch import digest
from ._shared.run.versions import Version, WriteConflict
from .ddl import replace_sql
from .table_options import TableOptions

EXCHANGED = "swp"


def exchange(engine: Engine[TableOptions], staged: KeelRelation, read: Version) -> None:
    build, live = engine.build, engine.target
    if engine.version(live) != read:
        raise WriteConflict(live)
    other = build.new_scratch(EXCHANGED, token=_mark(read) + _mark(engine.version(staged)))
    engine.move(staged, other)
    build.forget(staged)
    engine.warehouse.execute(replace_sql(live, other, keeps_both=True))
    if engine.has_changed(other, read):
        engine.warehouse.execute(replace_sql(live, other, keeps_both=True))
        engine.discard(other)
        raise WriteConflict(live)
    # Without FORCE, this is refused while a commit is not yet visible (InternalCatalog.java).
    engine.warehouse.execute(engine.macros.sql("get_drop_sql", other))
    build.forget(other)


def require_no_commit_in(engine: Engine[TableOptions], other: KeelRelation) -> None:
    token = other.scratch_token
    if _mark(engine.version(other)) not in (token[:4], token[4:]):
        raise DbtRuntimeError(
            f"Another writer committed to {engine.target} just as it was being swapped, and those "
            f"rows are now in {other}. Copy them over, and then drop that table."
        )


def _mark(version: Version) -> str:
    return digest(repr(version))[:4]
