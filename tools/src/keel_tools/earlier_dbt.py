"""Environments with this checkout and an earlier dbt-core, for the suite to run on."""

import subprocess
import sys
from pathlib import Path

EARLIER_MINORS = ("1.10", "1.11")


def python_with_dbt(root: Path, engine: str, minor: str) -> Path:
    home = root / ".dev" / f"dbt-{minor}"
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--allow-existing", "-p", sys.executable, home], check=True)
    ours = f"--editable=adapters/{engine}[python]", f"--editable=shared/testing[{engine}]"
    install = ["pip", "install", f"-p{home}", "--override=overrides.txt", "--compile"]
    subprocess.run([*uv, *install, *ours, f"dbt-core~={minor}.0"], cwd=root, check=True)
    return home / "bin" / "python"
