"""The command line of ./dev, where it needs no engine."""

import subprocess
import sys

import pytest

from keel_tools.dev import USAGE


@pytest.mark.parametrize("line", ["", "help", "-h", "test --help", "test doris -h", "bench --help"])
def test_asking_for_help_prints_the_usage_and_starts_no_engine(line, tmp_path):
    command = [sys.executable, "-m", "keel_tools.dev", tmp_path, *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    assert (done.stdout, done.stderr) == (f"{USAGE}\n", "")
