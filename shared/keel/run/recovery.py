"""Puts right what a failed or killed build left."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..dbt.relation import KeelRelation
from .engine import Engine


@contextmanager
def taking_turn(engine: Engine[Any], wait: bool = True) -> Iterator[bool]:
    """Keeps other runs from the node's table. Gives false if one has it, and `wait` is false."""
    build, turns = engine.build, engine.warehouse.turns
    is_shared = turns.is_ours(engine.target)
    with turns.taking(engine.target, engine.locks, wait) as turn:
        if (
            turn
            and not is_shared
            and (turn.follows_another or build.from_other_runs or engine.has_appeared())
        ):
            build.refresh_cache()
        yield turn is not None


def recover(engine: Engine[Any]) -> None:
    """Runs before the node compiles, so that `is_incremental()` sees a whole table."""
    for leftover in engine.build.leftovers:
        engine.resume(leftover)
    for leftover in engine.build.leftovers:
        if is_only_copy(engine, leftover):
            _restore(engine, leftover)


def is_only_copy(engine: Engine[Any], leftover: KeelRelation) -> bool:
    return leftover.scratch_role == "old" and not engine.build.existing


def discard_leftovers(engine: Engine[Any]) -> None:
    for leftover in engine.build.leftovers:
        engine.discard(leftover)


def abandon(engine: Engine[Any]) -> None:
    """Follows a failure. Only the server knows which of the build's relations came to exist."""
    build = engine.build
    ours = {str(relation.identifier).lower() for relation in build.scratch}
    schemas = {home.schema: home for home in build.homes}.values()
    listed = [relation for home in schemas for relation in build.warehouse.beside_on_server(home)]
    names = [str(relation.identifier).lower() for relation in listed]
    for name, relation in zip(names, listed, strict=True):
        if name not in ours:
            continue
        if relation.scratch_role == "old" and str(build.target.identifier).lower() not in names:
            _restore(engine, relation)
        else:
            engine.discard(relation)


def _restore(engine: Engine[Any], old: KeelRelation) -> None:
    """Puts back the live relation, which a swap by two renames had set aside."""
    engine.macros.inform(f"Restoring {engine.target} from {old}.")
    engine.put_back(old)
