"""Runs a real Trino on loopback, with a mock S3 for its Delta catalog."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ... import OFFLINE_ENVIRONMENT
from ..base import Target
from ..loopback import free_ports, serving
from .install import DOCKER_IMAGE, server_home
from .settings import BUCKET, JVM_OPTIONS, PLUGINS, Ports, Settings, local_settings

_START_SECONDS = 300
_IMAGE_HOME = Path("/usr/lib/trino")


@contextmanager
def run_server(folder: Path) -> Iterator[dict[str, Target]]:
    with _mock_s3() as s3_port:
        http, https = free_ports(2)
        with run_trino(folder, http, local_settings(folder, Ports(http, https, s3_port)), PLUGINS):
            yield _targets(http, https, folder / "etc")


@contextmanager
def run_trino(
    folder: Path, port: int, settings: Settings, plugins: Sequence[str]
) -> Iterator[None]:
    (folder / "etc" / "catalog").mkdir(parents=True, exist_ok=True)
    for name, values in settings.items():
        lines = (f"{key}={value}\n" for key, value in values.items())
        (folder / "etc" / f"{name}.properties").write_text("".join(lines))
    with (folder / "output.log").open("w") as log:
        server = subprocess.Popen(
            _command(folder, plugins),
            cwd=folder,
            env=os.environ | OFFLINE_ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        _await_start(server, port, folder / "output.log")
        yield
    finally:
        server.terminate()  # Docker passes this on; it could not pass on a kill.
        with suppress(subprocess.TimeoutExpired):
            server.wait(5 if server_home() else 60)
        server.kill()
        server.wait()


def _targets(http: int, https: int, etc: Path) -> dict[str, Target]:
    plain = {
        "type": "trino",
        "host": "127.0.0.1",
        "port": http,
        "user": "admin",
        "schema": "keel",
        "threads": 4,
    }
    login = {"method": "ldap", "user": "ann", "password": (etc / "ann.password").read_text()}
    return {
        **{name: plain | {"database": name} for name in ("iceberg", "hive", "delta", "memory")},
        "secured": plain | {"database": "secured", "roles": {"secured": "admin"}},
        "tls": plain | login | {"database": "iceberg", "port": https, "cert": str(etc / "ca.pem")},
    }


def _command(folder: Path, plugins: Sequence[str]) -> list[str]:
    home = server_home()
    (folder / "plugin").mkdir()
    for plugin in plugins:
        (folder / "plugin" / plugin).symlink_to((home or _IMAGE_HOME) / "plugin" / plugin)
    java = [
        *JVM_OPTIONS,
        f"-Dconfig={folder / 'etc' / 'config.properties'}",
        *("-cp", f"{home or _IMAGE_HOME}/lib/*", "io.trino.server.TrinoServer"),
    ]
    if home:
        return ["java", *java]
    # On the host's network and with the same folder, so that one set of settings serves both.
    sharing = ["--network", "host", "-v", f"{folder}:{folder}", "-w", str(folder)]
    user = ["--user", f"{os.getuid()}:{os.getgid()}", "-e", "HADOOP_USER_NAME=trino"]
    return ["docker", "run", "--rm", *sharing, *user, "--entrypoint", "java", DOCKER_IMAGE, *java]


def _await_start(server: subprocess.Popen[bytes], port: int, output: Path) -> None:
    import trino

    client: Any = trino.dbapi
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        # A table needs a worker, which registers a moment after the coordinator answers.
        with suppress(trino.exceptions.Error, trino.exceptions.HttpError):
            cursor = client.connect("127.0.0.1", port, "admin", max_attempts=1).cursor()
            cursor.execute(
                "create table if not exists memory.default.ready as select 1 a"
            ).fetchall()
            return
        time.sleep(0.5)
    raise RuntimeError(f"Trino did not start:\n{output.read_text()[-4000:]}")


@contextmanager
def _mock_s3() -> Iterator[int]:
    import requests
    from moto.moto_server.werkzeug_app import create_backend_app

    with serving(create_backend_app("s3")) as port:
        requests.put(f"http://127.0.0.1:{port}/{BUCKET}", timeout=60).raise_for_status()
        yield port
