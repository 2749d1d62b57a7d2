"""Releases, in a scratch repository."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.version import Version

from keel_tools.shipping import changelog
from keel_tools.shipping.project import Project
from keel_tools.shipping.release import cut
from keel_tools.shipping.scratch import commit, scratch_repository
from keel_tools.shipping.tools import Refused, git

#: Of a release of Doris, with the fragments that `template` adds.
CHANGED_FILES = [
    "M\tadapters/doris/CHANGELOG.md",
    "D\tadapters/doris/changes/+own.added.md",
    "M\tadapters/doris/src/dbt/adapters/doris/__version__.py",
]


def note(root, path, text):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(f"{text}\n")


@pytest.fixture(scope="module")
def template(pytestconfig, tmp_path_factory):
    """As if nothing had been released, whatever has."""
    root = scratch_repository(pytestconfig.rootpath, tmp_path_factory.mktemp("template"))
    for folder in (*root.glob("adapters/*/changes"), root / "shared/changes"):
        shutil.rmtree(folder)
    for project in Project.all(root):
        project.version_file.write_text('version = "0.5.0"\n')
        note(
            project.folder, "CHANGELOG.md", "# Changelog\n\n<!-- towncrier release notes start -->"
        )
    note(root, "adapters/doris/changes/+own.added.md", "Only Doris.")
    note(root, "shared/changes/+all.fixed.md", "Every engine.")
    note(root, "shared/changes/mysql/+family.fixed.md", "The MySQL family.")
    note(root, "shared/changes/trino/+family.fixed.md", "The Trino family.")
    commit(root)
    return root


@pytest.fixture
def root(template, tmp_path):
    return Path(shutil.copytree(template, tmp_path / "clone"))


@pytest.fixture
def doris(root):
    return Project(root, "doris")


def state(root):
    return git(root, "show-ref", "--head"), git(root, "status", "--porcelain", "--ignored")


def passing(project, wheel):
    pass


def not_reached(project, wheel):
    pytest.fail("it should have been refused sooner")


def assert_only_doris_was_released(root, before):
    assert git(root, "diff", "--name-status", before, "HEAD").splitlines() == CHANGED_FILES
    assert git(root, "rev-parse", "HEAD^") == before
    assert git(root, "tag") == git(root, "tag", "--points-at", "HEAD") == "doris-v0.10.0"
    assert git(root, "status", "--porcelain") == ""
    assert Project(root, "doris").version == Version("0.10.0")
    assert (
        "### Added\n\n- Only Doris.\n\n### Fixed\n\n- Every engine.\n- The MySQL family.\n"
        in (root / "adapters/doris/CHANGELOG.md").read_text()
    )


def test_it_changes_one_engine_and_only_after_the_trial(root, doris):
    before, head, tried = state(root), git(root, "rev-parse", "HEAD"), []
    cut(doris, "0.10.0", lambda _, wheel: tried.append((wheel.name, state(root))))
    assert tried == [("dbt_keel_doris-0.10.0-py3-none-any.whl", before)]
    assert_only_doris_was_released(root, head)


def test_a_shared_fragment_reaches_each_engine_that_ships_it_once(root):
    def released(engine, version):
        project = Project(root, engine)
        section = changelog.write(project, Version(version))
        commit(root)
        git(root, "tag", project.tag(version))
        return [line[2:] for line in section.splitlines() if line.startswith("- ")]

    def waiting():
        return git(root / "shared/changes", "ls-files").split()

    assert released("trino", "1.0.0") == ["Every engine.", "The Trino family."]
    note(root, "shared/changes/trino/+later.fixed.md", "Later.")
    commit(root)
    assert released("trino", "1.0.1") == ["Later."]
    assert released("athena", "1.0.0") == ["Every engine.", "Later.", "The Trino family."]
    assert waiting() == ["+all.fixed.md", "mysql/+family.fixed.md"]


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("0.5.0", "does not rise above 0.5.0"),
        ("0.5.0rc1", "does not rise above 0.5.0"),
        *((text, "not a version such as") for text in ("v1.0.0", "1.0", "1.0.0.dev1", "1.00.0")),
    ],
)
def test_it_refuses_a_version(template, version, message):
    with pytest.raises(Refused, match=message):
        cut(Project(template, "doris"), version, not_reached)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tag doris-v2.0.0", "does not rise above 2.0.0"),
        ("switch --detach", "HEAD is detached"),
        ("rm README.md", "uncommitted changes:\nD  README.md"),
    ],
)
def test_it_refuses_the_state_of_the_repository(root, doris, command, message):
    git(root, *command.split())
    with pytest.raises(Refused, match=message):
        cut(doris, "1.0.0", not_reached)


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("adapters/doris/changes/+a.fxied.md", "A.", "Invalid news fragment name"),
        ("shared/changes/doris/+a.fixed.md", "A.", "names no family: mysql, trino"),
        ("adapters/trino/CHANGELOG.md", "\n## 0.5.0 (2026-01-01)", "trino-v0.5.0 is missing"),
        ("adapters/doris/src/dbt/__init__.py", "", "should not hold dbt/__init__.py"),
    ],
)
def test_it_refuses_a_file(root, doris, path, text, message):
    note(root, path, text)
    commit(root)
    before = state(root)
    with pytest.raises(Refused, match=message):
        cut(doris, "1.0.0", not_reached)
    assert state(root) == before


def test_a_dry_run_changes_nothing(root, doris, capsys):
    before = state(root)
    cut(doris, "1.0.0", passing, dry_run=True)
    assert state(root) == before
    assert "- Only Doris." in capsys.readouterr().out


def test_a_tag_that_fails_takes_the_commit_back(root, doris):
    git(root, "config", "tag.gpgSign", "true")
    git(root, "config", "gpg.format", "openpgp")
    git(root, "config", "gpg.program", "false")
    before = state(root)
    with pytest.raises(Refused, match="git tag"):
        cut(doris, "1.0.0", passing)
    assert state(root) == before


def test_an_edit_made_during_the_trial_stops_it_and_is_kept(root, doris):
    with pytest.raises(Refused, match="uncommitted changes"):
        cut(doris, "1.0.0", lambda *_: note(root, "README.md", "Edited."))
    assert (root / "README.md").read_text() == "Edited.\n"
    assert git(root, "tag") == ""


@pytest.mark.slow
def test_the_command_releases_only_a_wheel_that_builds_the_example(root):
    def release():
        command = [sys.executable, "-m", "keel_tools.dev", root, "release", "doris", "0.10.0"]
        return subprocess.run(command, capture_output=True, text=True)

    # The development environment still has these macros, so only the wheel can show the fault.
    git(root, "rm", "adapters/doris/src/dbt/include/doris/macros/relations.sql")
    commit(root)
    before, done = state(root), release()
    assert done.returncode == 1
    assert "Not released. examples/shop did not build" in done.stderr
    assert state(root) == before

    git(root, "revert", "--no-edit", "HEAD")
    head, done = git(root, "rev-parse", "HEAD"), release()
    assert done.returncode == 0, done.stdout + done.stderr
    assert "doris=0.10.0" in done.stdout
    assert_only_doris_was_released(root, head)
