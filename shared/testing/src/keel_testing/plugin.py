"""The pytest plugin: picks the server, applies the engine's gaps, and provides the fixtures."""

import gc
import os
import secrets
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

from . import NO_TELEMETRY, OFFLINE_ENVIRONMENT
from .bug_report import BugReport
from .engines import Engine, Target, engine_for, gaps_on
from .engines.shared_gaps import gaps_of_installed_dbt
from .features import features_of
from .host import PROFILE
from .lab import Lab, open_lab
from .profiles import profiles_folder, read_target
from .report import Report
from .scheduling import SuiteScheduling

pytest_plugins = ["dbt.tests.fixtures.project"]

_ENGINE = pytest.StashKey[Engine | None]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--all", action="store_true", help="add the slow tests to the core tier")
    parser.addoption("--sample", action="store_true", help="only a sample of the core tier")
    parser.addoption("--profile", default=PROFILE, help="the dbt profile of the server to test")
    parser.addoption("--target", help="its output, if not the default one")
    parser.addoption("--no-server", action="store_true", help="only tests that need no engine")
    parser.addoption("--smoke", action="store_true", help="only the short check, with a report")
    parser.addoption("--features", action="store_true", help="end with a table of features")
    parser.addoption(
        "--formats-only", action="store_true", help="only tests that depend on the table format"
    )


def pytest_configure(config: pytest.Config) -> None:
    os.environ.update(OFFLINE_ENVIRONMENT if config.option.profile == PROFILE else NO_TELEMETRY)
    # Writing manifest.json is most of what a small invocation costs. Tests that read it ask for it.
    os.environ["DBT_WRITE_JSON"] = "false"
    # Each invocation of dbt makes a large graph of objects, which the default would scan often.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    config.addinivalue_line("markers", "slow: runs only with --all")
    config.addinivalue_line("markers", "smoke: cheap, and safe on a real server")
    config.addinivalue_line("markers", "shared_logic: in the core tier of the reference engine")
    config.addinivalue_line("markers", "sample: in the sample of the core tier")
    config.addinivalue_line("markers", "formats: runs on each of an engine's table formats")
    config.addinivalue_line("markers", "atomic(change): left out where that change has a window")
    config.addinivalue_line("markers", "feature(name): needs something that an engine may lack")
    target = read_target(config.option.profile, config.option.target)
    config.stash[_ENGINE] = engine_for(target) if target else None
    config.pluginmanager.register(Report(), "keel-report")
    if config.option.smoke and (tested := config.stash[_ENGINE]):
        config.pluginmanager.register(BugReport(tested), "keel-bug-report")
    if config.option.profile != PROFILE and not target:
        raise pytest.UsageError(f"No profile '{config.option.profile}' in {profiles_folder()}.")
    # Registered last, so that its fixtures win over those of dbt's plugin.
    config.pluginmanager.register(_UpstreamFixtures(), "keel-upstream-fixtures")


def pytest_xdist_make_scheduler(config: pytest.Config, log: object) -> SuiteScheduling:
    return SuiteScheduling(config, log)


def _is_wanted(item: pytest.Item, option: Namespace, tested: Engine | None) -> bool:
    """The tiers of docs/suite.md."""
    marks = {mark.name for mark in item.iter_markers()}
    needs_server = "engine" in getattr(item, "fixturenames", ())
    if (option.no_server and needs_server) or (option.formats_only and "formats" not in marks):
        return False
    if option.smoke:
        is_its_own = tested and {"suite", tested.name} & set(item.path.parts[-3:])
        return bool(is_its_own and "smoke" in marks)
    if tested and any(tested.windows_in(*mark.args) for mark in item.iter_markers("atomic")):
        return False
    if option.all or "slow" in marks:
        return bool(option.all)
    is_reference = tested is not None and tested.is_reference
    is_sampled = option.sample and (not is_reference or "adapters" in item.path.parts[-4:])
    if is_sampled or option.formats_only:
        return not needs_server or bool(marks & {"sample", "smoke"})
    # Whoever checks a server of their own has time for dbt's tests.
    if not tested or is_reference or option.profile != PROFILE:
        return True
    return "formats" in marks or not ("shared_logic" in marks or "upstream" in item.path.parts[-2:])


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    tested = config.stash[_ENGINE]
    unwanted = [item for item in items if not _is_wanted(item, config.option, tested)]
    config.hook.pytest_deselected(items=unwanted)
    items[:] = [item for item in items if _is_wanted(item, config.option, tested)]
    gaps = gaps_on(type(tested), tested.variant) | gaps_of_installed_dbt() if tested else {}
    for item in items:
        if "suite" not in item.path.parts[-3:]:
            continue
        in_file = item.nodeid.partition("::")[2]
        features = features_of(item.path, list(item.iter_markers()))
        item.user_properties.append(("feature", features[0]))
        for key in (in_file, in_file.partition("::")[0], *features):
            if (gap := gaps.get(key)) and tested and not tested.is_free_of(key):
                reason = f"{gap.kind.value}: {gap.reason}"
                item.add_marker(pytest.mark.xfail(reason=reason, raises=gap.raises, strict=True))
                break


@pytest.fixture(scope="session")
def engine(pytestconfig: pytest.Config) -> Engine:
    tested = pytestconfig.stash[_ENGINE]
    if tested is None:
        pytest.fail(
            f"No profile '{pytestconfig.option.profile}' in {profiles_folder()}. "
            "Use ./dev test, or ./dev check for your own server.",
            pytrace=False,
        )
    return tested


@pytest.fixture
def lab(engine: Engine, tmp_path: Path) -> Iterator[Lab]:
    with open_lab(engine, tmp_path) as opened:
        yield opened


@pytest.fixture(scope="class")
def artifacts() -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DBT_WRITE_JSON")
        yield


@pytest.fixture(scope="session")
def users(engine: Engine) -> Iterator[list[str]]:
    """Three accounts with no rights, whose password is their name."""
    names = [f"keel_{secrets.token_hex(8)}" for _ in range(3)]
    with ExitStack() as stack:
        for name in names:
            stack.enter_context(engine.temporary_user(name))
        yield names


class _UpstreamFixtures:
    @pytest.fixture(scope="class")
    def dbt_profile_target(self, engine: Engine) -> Target:
        return dict(engine.target)

    @pytest.fixture(scope="class")
    def unique_schema(self, engine: Engine) -> Iterator[str]:
        """Short, to leave room for suffixes; and schemas with a suffix are dropped as well."""
        schema = f"keel_{secrets.token_hex(5)}"
        yield schema
        engine.drop_schemas(schema)

    @pytest.fixture(scope="class")
    def logs_dir(self, tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
        folder = str(tmp_path_factory.mktemp("logs"))
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DBT_LOG_PATH", folder)
            yield folder
