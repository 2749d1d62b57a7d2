"""What the suite needs to know about an engine."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, Flag, auto
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

#: One output of a dbt profile.
Target = dict[str, Any]
Rows = list[tuple[Any, ...]]
Raises = type[BaseException] | tuple[type[BaseException], ...]
Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]


class Unavailable(Exception):
    """The local engine cannot run on this machine. The message says what to install."""


class GapKind(Enum):
    ENGINE_LACKS_IT = "the engine lacks it"
    NOT_BUILT = "not built"
    DOES_NOT_APPLY = "does not apply"
    DIFFERS_ON_PURPOSE = "differs on purpose"
    TEST_CATALOG_LACKS_IT = "this test catalog lacks it"


@dataclass(frozen=True)
class Gap:
    kind: GapKind
    reason: str
    #: How its tests fail. Any other exception is a fault.
    raises: Raises = AssertionError


def lacks(reason: str, raises: Raises = AssertionError) -> Gap:
    return Gap(GapKind.ENGINE_LACKS_IT, reason, raises)


def does_not_apply(reason: str, raises: Raises = AssertionError) -> Gap:
    return Gap(GapKind.DOES_NOT_APPLY, reason, raises)


def differs(reason: str, raises: Raises = AssertionError) -> Gap:
    return Gap(GapKind.DIFFERS_ON_PURPOSE, reason, raises)


def catalog_lacks(reason: str, raises: Raises = AssertionError) -> Gap:
    """The engine has it, in a catalog that is set up otherwise."""
    return Gap(GapKind.TEST_CATALOG_LACKS_IT, reason, raises)


class TypeCase(NamedTuple):
    """A value of one type, for dbt's tests of contracts and of unit tests."""

    sql: str
    #: Its type in a contract, and a word that the message about a mismatch must have.
    declared: str
    word: str
    #: As the YAML of a unit test gives it.
    fixture: str


class Window(Flag):
    """What readers may find after a kill, until the next run, where no step is atomic."""

    MISSING = auto()
    PARTLY_NEW = auto()
    #: The old rows, but the change is on record: the next run finishes it, even if it then fails.
    PENDING = auto()


class Engine(ABC):
    """Reads the server through the bare driver, so that no test takes the adapter's word."""

    name: ClassVar[str]
    title: ClassVar[str]
    profile_type: ClassVar[str]
    #: The adapter that ours replaces, as a requirement.
    peer: ClassVar[str]
    #: What the local engine is, for the demo to say.
    local_description: ClassVar[str]
    #: Whether even its sample has the whole suite, with what is the same on all engines.
    is_reference: ClassVar[bool] = False
    #: The output of the local profile that the whole suite runs on, if not the first.
    main_format: ClassVar[str | None] = None
    #: Further outputs, whose tables the tests marked `formats` cover.
    other_formats: ClassVar[Sequence[str]] = ()
    #: Whether a lock and a write both end with their connection, so that nothing has to expire.
    has_session_locks: ClassVar[bool] = False
    #: What `read_since` counts.
    read_unit: ClassVar[str] = "rows"
    fixture_rewrites: ClassVar[Sequence[Rewrite]]
    #: By variant, the main one first: tests that must fail, by feature, class or `Class::test`.
    gap_tables: ClassVar[Mapping[str, Mapping[str, Gap]]]
    #: By variant: the changes of the crash sweep that have a window.
    window_tables: ClassVar[Mapping[str, Mapping[str, Window]]] = {}

    def __init__(self, target: Target) -> None:
        self.target = target

    @cached_property
    def login(self) -> Any:
        """The target as the adapter reads it, so that the suite signs in just as dbt does."""
        from dbt.adapters.factory import load_plugin

        return load_plugin(self.profile_type).from_dict(self.target)

    @classmethod
    def install(cls) -> None:
        """Fetches what the local engine needs beyond Python packages, or raises Unavailable."""
        return

    @classmethod
    @abstractmethod
    def serve(cls, folder: Path) -> AbstractContextManager[dict[str, Target]]:
        """Runs a local engine on loopback, with its data in the folder. Gives its outputs."""

    @classmethod
    def environment(cls, target: Target) -> Mapping[str, str]:
        """What a client needs besides the local profile."""
        return {}

    @property
    def variant(self) -> str:
        """The target's table format, on an engine that has several."""
        return next(iter(self.gap_tables))

    @property
    def release(self) -> str:
        """As the server gives it, for a bug report."""
        return f"{self.variant} tables"

    @property
    def type_cases(self) -> Sequence[TypeCase]:
        """The engine's types beyond numbers, text, dates and plain timestamps."""
        return ()

    def is_free_of(self, gap: str) -> bool:
        """Whether the target has what the local catalog lacks."""
        return False

    def windows_in(self, change: str) -> set[Window]:
        """An audit, a kept version and Python add none."""
        change = re.sub("^(audited|kept|python) ", "", change)
        declared = self.window_tables.get(self.variant, {}).get(change, Window(0))
        return {window for window in Window if window in declared}

    def expected_sql(self, name: str) -> str:
        """For the tests of dbt's own that compare a statement word for word."""
        return (
            Path(inspect.getfile(type(self)))
            .with_name("expected")
            .joinpath(f"{name}.sql")
            .read_text()
        )

    @property
    @abstractmethod
    def spellings(self) -> Mapping[str, Any]:
        """The engine's words for the types and clauses that portable tests name."""

    @property
    @abstractmethod
    def maintenance(self) -> Container[str]:
        """Which of `compaction`, `snapshot expiry` and `statistics` a statement can run."""

    @abstractmethod
    def query(self, sql: str) -> Rows: ...

    @abstractmethod
    def quote(self, name: str) -> str: ...

    @abstractmethod
    def relations(self, schema: str) -> dict[str, str]:
        """Names, with `table`, `view` or `materialized_view`."""

    @abstractmethod
    def columns(self, schema: str, name: str) -> dict[str, str]:
        """Names and types, in order."""

    @abstractmethod
    def comments(self, schema: str, name: str) -> tuple[str, dict[str, str]]:
        """Of the table, and of its columns."""

    @abstractmethod
    def grantees(self, schema: str, name: str) -> set[tuple[str, str]]:
        """Pairs of user and lower-case privilege."""

    @abstractmethod
    def drop_schemas(self, prefix: str) -> None: ...

    @abstractmethod
    def temporary_user(self, name: str) -> AbstractContextManager[None]: ...

    @abstractmethod
    def sessions(self, schema: str) -> list[str]:
        """For each connection that works in the schema, the statement that it is running."""

    @abstractmethod
    def refresh_sql(self, schema: str, name: str) -> str:
        """Refreshes a materialized view."""

    def read_since(self, schema: str, moment: datetime) -> int | None:
        """How much the statements that name the schema have read, if the server tells."""
        return None

    def stray_files(self, schema: str) -> list[str]:
        """Files that belong to no table, on an engine where the adapter looks after them."""
        return []

    def reporting_writes(self, before: Callable[[str], None]) -> AbstractContextManager[object]:
        """Calls `before` ahead of each write that an adapter makes by other means than SQL."""
        return nullcontext()

    @contextmanager
    def counting_lock_calls(self, listeners: list[Callable[[str], object]]) -> Iterator[list[str]]:
        """Gives the statements or calls that locks make, as they come."""
        calls: list[str] = []
        is_lock = re.compile(r"On a side connection: .*(lock|_lck_)").search
        listeners.append(lambda line: calls.extend(filter(is_lock, [line])))
        yield calls

    def end_statements(self, schema: str) -> None:
        """Ends those of `sessions`, on an engine where the adapter only waits for an orphan."""
        return

    def port(self, sql: str) -> str:
        """A fixture of dbt's own tests, written for Postgres, in this engine's words."""
        for pattern, replacement in self.fixture_rewrites:
            sql = re.sub(pattern, replacement, sql, flags=re.IGNORECASE)
        return sql

    def string(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def literal(self, value: object) -> str:
        match value:
            case None:
                return "null"
            case bool():
                return str(value).lower()
            case int() | Decimal():
                return str(value)
            case datetime():
                return f"timestamp '{value}'"
            case date():
                return f"date '{value}'"
        return self.string(str(value))
