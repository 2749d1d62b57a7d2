"""When to look at a running query. Each look is an API call, and Athena throttles them."""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial

_SHORTEST_PAUSE = 0.05
_REMEMBERED = 4


class Pace:
    """The first look comes when recent statements of the same kind had all ended."""

    def __init__(self, longest_pause: float) -> None:
        self._longest = longest_pause
        self._recent: dict[str, deque[float]] = defaultdict(partial(deque, maxlen=_REMEMBERED))
        #: A statement of a new kind is unlikely to end sooner than any other has.
        self._quickest: float | None = None

    def pauses(self, code: str) -> Iterator[float]:
        waited, wanted = 0.0, max(self._recent[_kind(code)].copy(), default=self._quickest or 0)
        while True:
            yield (pause := min(max(wanted, _SHORTEST_PAUSE), self._longest))
            waited += pause
            wanted = waited * 0.75

    def record(self, code: str, seconds: float) -> None:
        self._recent[_kind(code)].append(seconds)
        self._quickest = min(seconds, self._quickest or seconds)


def _kind(code: str) -> str:
    return " ".join(code.lower().split(None, 2)[:2])
