"""Names a seed that is not UTF-8, before dbt's parser trips over it with a bare traceback."""

from pathlib import Path
from typing import Any

from ..dbt.compat import seed_files
from ..plan.traits import Traits

#: dbt decodes a seed of up to this size to take its checksum. Larger ones are checked on loading.
_HASHED_BYTES = 1024 * 1024


def check_seed_encodings(project: Any, traits: Traits) -> None:
    for match in seed_files(project):
        path = Path(match.absolute_path)
        try:
            if path.stat().st_size <= _HASHED_BYTES:
                path.read_bytes().decode()
        except UnicodeDecodeError:
            from .seeds.csv_file import CsvFile

            for _ in CsvFile(path, match.original_file_path, None, traits).chunks():
                pass  # Raises at the first bad cell.
