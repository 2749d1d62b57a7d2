"""What an engine supplies: a lock on one table's name, which outlives no holder for long."""

import secrets
from abc import ABC, abstractmethod

from ..dbt.relation import KeelRelation

RENEWAL_SECONDS = 10.0
#: A holder that has been silent for this long is taken for dead.
EXPIRY_SECONDS = 30.0


class LockUnavailable(Exception):
    """The server lacks this kind of lock, or denies it to the user."""


class Lock(ABC):
    """One thread at a time calls it, though not always the same one."""

    def __init__(self, table: KeelRelation) -> None:
        self.table = table
        #: Tells this holder from any other.
        self.token = secrets.token_hex(8)
        #: Whether it was taken from a holder that had died.
        self.was_taken_over = False

    @abstractmethod
    def try_acquire(self) -> bool:
        """Returns false if a live run holds it."""

    @abstractmethod
    def renew(self) -> bool:
        """Shows that the holder is alive. Returns false if another run has taken over."""

    @abstractmethod
    def release(self) -> None: ...

    def abandon(self) -> None:
        """Leaves it to expire, so that the next holder looks for orphans."""
        return

    def has_orphans(self) -> bool:
        """Whether a statement of an earlier holder is still writing, and so may yet commit."""
        return False

    @staticmethod
    def has_expired(silent_seconds: float) -> bool:
        return silent_seconds > EXPIRY_SECONDS
