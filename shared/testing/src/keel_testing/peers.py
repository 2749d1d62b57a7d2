"""Runs another adapter in an environment of its own, since it has our module names.

It is either one that we replace, or an earlier release of ours.
"""

import fcntl
import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from . import cache_folder
from .lab import Lab

#: As in the repository's overrides.txt.
_WITHOUT_V2_PARSER = 'dbt-core-experimental-parser; sys_platform == "never"\n'
#: A file of the repository, some text in it, and what takes its place.
Edit = tuple[str, str, str]


def peer_dbt(requirement: str) -> Path:
    """Its `dbt`, on our version of dbt-core. Installed on first use."""
    return _installed(requirement, lambda _: requirement)


def released_dbt(repository: Path, commit: str, engine: str, edits: Sequence[Edit]) -> Path:
    """As `peer_dbt`, for our adapter as it was at a commit of the repository."""

    def unpack(folder: Path) -> str:
        archive = subprocess.run(
            ["git", "archive", commit], cwd=repository, capture_output=True, check=False
        )
        assert archive.returncode == 0, f"This clone lacks {commit}: run `git fetch --unshallow`."
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder / "source")
        for path, old, new in edits:
            file = folder / "source" / path
            file.write_text(file.read_text().replace(old, new))
        return str(folder / "source" / "adapters" / engine)

    return _installed(f"dbt-keel-{engine}-{commit}{'-edited' * bool(edits)}", unpack)


def _installed(name: str, requirement_in: Callable[[Path], str]) -> Path:
    core = f"dbt-core=={version('dbt-core')}"
    folder = cache_folder() / "peers" / f"{name}-{core}".replace("==", "-")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "installed").exists():
            uv = [sys.executable, "-m", "uv", "--quiet"]
            subprocess.run(
                [*uv, "venv", "--clear", "-p", sys.executable, folder / "env"], check=True
            )
            (folder / "overrides.txt").write_text(_WITHOUT_V2_PARSER)
            install = ["pip", "install", "-p./env", "--override=overrides.txt", "--compile"]
            subprocess.run([*uv, *install, requirement_in(folder), core], cwd=folder, check=True)
            (folder / "installed").touch()
    return folder / "env" / "bin" / "dbt"


def peer_environment() -> dict[str, str]:
    """Without PYTHONPATH, by which our modules could take the place of the other adapter's."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run_peer(dbt: Path, lab: Lab, *arguments: str) -> None:
    command = [str(dbt), *arguments, "--profiles-dir", ".", "--target-path", "peer-target"]
    done = subprocess.run(
        command, cwd=lab.root, env=peer_environment(), capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
