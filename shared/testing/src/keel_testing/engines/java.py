"""Finds a Java of the right release, and runs a server on it."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .. import OFFLINE_ENVIRONMENT

#: A test's server shares two cores with dbt, and ends before the optimising compiler would pay.
SHORT_LIVED = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
#: For a long run, in which it does pay. Java reads this variable after the command line.
LONG_LIVED = {"_JAVA_OPTIONS": "-XX:TieredStopAtLevel=4"}
_START_SECONDS = 300
_USUAL_HOMES = ("usr/lib/jvm/*", "Library/Java/JavaVirtualMachines/*/Contents/Home")


def find_java(releases: Container[int]) -> Path | None:
    for home in _homes():
        if (home / "release").exists():
            version = re.search(r'JAVA_VERSION="(\d+)', (home / "release").read_text())
            if version and int(version[1]) in releases:
                return home / "bin" / "java"
    return None


def _homes() -> Iterator[Path]:
    if chosen := os.environ.get("JAVA_HOME"):
        yield Path(chosen)
    if java := shutil.which("java"):
        yield Path(java).resolve().parents[1]
    for pattern in _USUAL_HOMES:
        yield from sorted(Path("/").glob(pattern))


@contextmanager
def running(
    title: str, command: Sequence[str], folder: Path, is_ready: Callable[[], bool]
) -> Iterator[None]:
    output = folder / "output.log"
    with output.open("w") as log:
        server = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | OFFLINE_ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{title} did not start:\n{output.read_text()[-4000:]}")
            time.sleep(0.5)
        yield
    finally:
        server.terminate()  # Docker passes this on; it could not pass on a kill.
        with suppress(subprocess.TimeoutExpired):
            server.wait(60 if command[0] == "docker" else 5)
        server.kill()
        server.wait()
