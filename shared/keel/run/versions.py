"""A table's version, by which a rewrite notices the commit of a writer that takes no lock."""

from collections.abc import Callable, Hashable

from ..dbt.errors import ServerError
from ..dbt.retries import backoff, retry
from .receipt import Receipt
from .scratch import digest

#: It changes with every commit that changes the table's rows. A rename leaves it as it is.
Version = Hashable
_CONFLICT = "WRITE_CONFLICT"
_RETRIES = 2


class WriteConflict(ServerError):
    def __init__(self, table: object) -> None:
        super().__init__(
            f"Another writer was at work on {table} during its rewrite. To keep those rows, "
            "nothing was published. Run the model while no other tool writes to its table.",
            _CONFLICT,
        )


def fingerprint(version: Version) -> str:
    """The same in every process, which the order of a set is not."""
    return digest(
        repr(sorted(map(repr, version)) if isinstance(version, frozenset) else version), 32
    )


def retrying_conflicts(rewrite: Callable[[], Receipt]) -> Receipt:
    return retry(rewrite, [_CONFLICT], backoff(0.5, 2, _RETRIES))
