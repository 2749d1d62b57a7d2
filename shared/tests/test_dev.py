"""The command line of ./dev, where it needs no engine."""

import subprocess
import sys

import pytest

from keel_tools.dev import USAGE


def dev(root, line):
    command = [sys.executable, "-m", "keel_tools.dev", root, *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("line", ["", "help", "-h", "test --help", "test doris -h", "bench --help"])
def test_asking_for_help_prints_the_usage_and_starts_no_engine(line, tmp_path):
    assert dev(tmp_path, line) == (0, f"{USAGE}\n", "")


@pytest.mark.parametrize("line", ["test trnio", "test Doris --all", "bench trnio", "up trnio"])
def test_a_mistyped_engine_is_refused_with_the_usage(line, tmp_path):
    assert dev(tmp_path, line) == (2, "", f"{USAGE}\n")
