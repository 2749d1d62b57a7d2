"""Shares the tests out among pytest's workers."""

from xdist.scheduler import LoadScopeScheduling


class SuiteScheduling(LoadScopeScheduling):  # type: ignore[misc]
    """Keeps a class or a module together, for its fixtures. Tests of behaviour share none."""

    def _split_scope(self, nodeid: str) -> str:
        return nodeid if "/behaviour/" in nodeid else str(super()._split_scope(nodeid))
