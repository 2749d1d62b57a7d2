"""The switch test and the upgrade test. Each adapter subclasses them, to run on its local engine.

They are no part of `./dev check`, as they would hand a real login to other people's code.
"""

from typing import ClassVar

import pytest

from ..engines import Engine, engine_for
from ..lab import Lab
from ..profiles import read_target
from .comparison import differences, stale, subject_of, unlisted
from .differences import patterns_for
from .driver.members import NO_ARGUMENTS
from .routes import Routes
from .settings import Settings, outputs_of
from .upgrade import FORMAT_VERSIONS, check_upgrade


class SwitchTests:
    engine_name: ClassVar[str]

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """The slow tests run on every table format."""
        outputs = outputs_of(self.engine_name)
        is_slow = metafunc.definition.get_closest_marker("slow")
        metafunc.parametrize("output", outputs if is_slow else outputs[:1])

    @pytest.fixture
    def engine(self, output: str) -> Engine:
        target = read_target(output=output)
        assert target, "There is no local profile: use ./dev test."
        return engine_for(target)

    @pytest.mark.sample
    def test_a_slice_of_the_project_gives_the_same_answers(self, lab: Lab, output: str) -> None:
        _check_switch(lab, output, is_whole=False)

    @pytest.mark.slow
    def test_the_whole_project_gives_the_same_answers(self, lab: Lab, output: str) -> None:
        _check_switch(lab, output, is_whole=True)

    @pytest.mark.slow
    @pytest.mark.parametrize("commit", FORMAT_VERSIONS)
    def test_tables_of_an_earlier_release_go_on(
        self, lab: Lab, commit: str, pytestconfig: pytest.Config
    ) -> None:
        check_upgrade(lab, commit, pytestconfig)


def _check_switch(lab: Lab, output: str, is_whole: bool) -> None:
    settings = Settings.read(lab.engine.name, output)
    routes = Routes(lab, settings, is_whole).observe()
    old = routes["old"]
    assert [key for key, value in old.facts.items() if value == NO_ARGUMENTS] == []
    failures = {node: why for node, why in old.failures.items() if node not in settings.left_out}
    assert failures == {}, "The old adapter cannot build these: list them under `left_out`."
    assert settings.left_out.keys() & old.built.keys() == set(), "These need not be left out."

    lines, patterns = differences(routes), patterns_for(lab.engine.name, output)
    expected = [p for p in patterns if is_whole or subject_of(p) in {s for s, _ in old.facts}]
    problems = [f"Not in differences.yml: {line}" for line in unlisted(lines, patterns)]
    problems += [f"No longer differs: {pattern}" for pattern in stale(lines, expected)]
    assert not problems, "\n".join(problems)
