"""The commands of ./dev."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from keel_testing import NO_TELEMETRY, OFFLINE_ENVIRONMENT, host
from keel_testing.engines import ENGINES, SETUPS, Unavailable
from keel_testing.engines.java import LONG_LIVED

from .earlier_dbt import EARLIER_MINORS, python_with_dbt
from .shipping import commands as shipping

_SUITE = "shared/testing/src/keel_testing/suite"
# A test often waits for its server, so three workers fill two cores.
_PYTEST = ("pytest", "-q", "-n", "3")
_NOTHING_SELECTED = 5  # pytest's status

USAGE = f"""\
./dev demo [ENGINE]                    build examples/shop on a local engine
./dev test [ENGINE] [--all] [ARGS...]  lint, types and tests; ARGS go to pytest
./dev test --quick                     lint, types and every test that needs no server
./dev check PROFILE [--all] [ARGS...]  the suite on your own server, with a table of features
./dev check PROFILE --smoke            ten minutes at most, and a report to paste into a bug report
./dev bench [ENGINE] [--only JOB...]   our adapter beside the one that it replaces
./dev with ENGINE -- COMMAND...        run a command with the engine up, as the profile `local`
./dev up ENGINE                        keep an engine running; the other commands reuse it
./dev down [ENGINE]                    stop it
./dev build [ENGINE]                   a checked wheel and sdist in dist/
./dev release ENGINE VERSION           build, try, commit and tag; --dry-run stops before the commit

ENGINE is one of: {", ".join(ENGINES)}. `test`, `with`, `up` and `down` also take trino-oldest."""


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root

    def demo(self, engine: str) -> int:
        shop = self.root / "examples" / "shop"
        return self.run_with(engine, [sys.executable, "-m", "keel_tools.demo", str(shop)])

    def test(self, engines: Sequence[str], arguments: list[str]) -> int:
        if set(arguments) <= {"--all"} and (status := self._lint()):
            return status
        statuses: list[int] = []
        skipped = []
        runs = dict.fromkeys(engines, arguments or ["--sample"] * (len(engines) > 1))
        if arguments == ["--all"] and "trino" in engines:
            runs["trino-oldest"] = []
        for engine, options in runs.items():
            try:
                statuses += self._test(engine, options, with_unit_tests=not statuses)
            except Unavailable as reason:
                skipped.append(f"Skipped {engine}: {reason}.")
        for line in skipped:
            print(line)
        if skipped and (os.environ.get("CI") or not statuses):
            return 1
        return max((status for status in statuses if status != _NOTHING_SELECTED), default=1)

    def quick_test(self) -> int:
        paths = "shared/tests tools/tests/shipping adapters/*/tests"
        return self._lint() or _run(
            [*_PYTEST, "-o", f"testpaths={paths}", "--no-server"], {}, self.root
        )

    def _test(self, engine: str, arguments: list[str], with_unit_tests: bool) -> list[int]:
        def pytest(*paths: str) -> list[str]:
            return [*_PYTEST, "-o", f"testpaths={' '.join(paths)}", *arguments]

        runs = {
            engine: pytest(
                _SUITE,
                "examples/tests",
                "tools/tests/benchmarks",
                f"adapters/{SETUPS[engine].name}/tests",
                *["shared/tests", "tools/tests/shipping"] * with_unit_tests,
            )
        }
        if not any(argument.startswith("--target") for argument in arguments):
            if main_format := SETUPS[engine].main_format:
                runs[engine] += ["--target", main_format]
            for output in SETUPS[engine].other_formats:
                only_formats = ["--target", output, "--formats-only"]
                runs[f"{engine} ({output})"] = pytest(_SUITE, "examples/tests") + only_formats
        if engine == "oceanbase" and arguments == ["--all"]:
            for minor in EARLIER_MINORS:
                python = python_with_dbt(self.root, engine, minor)
                runs[f"{engine} (dbt-core {minor})"] = [str(python), "-m", *_PYTEST, _SUITE]
        statuses = []
        with host.running(engine, self._kept(engine)) as profiles:
            for title, command in runs.items():
                print(f"\n=== {title}", flush=True)
                statuses.append(_run(command, host.environment(profiles), self.root))
        return statuses

    def check(self, profile: str, arguments: list[str]) -> int:
        tests = [_SUITE, "--tb=short", "--features"]
        if "--smoke" in arguments:
            # Only the report is cleared of secrets, so pytest is to print no error of its own.
            own = map(str, self.root.glob("adapters/*/tests/test_assumptions.py"))
            tests = [f"{_SUITE}/smoke", *own, "--tb=no", "-rN", "--disable-warnings"]
        command = [*_PYTEST, *tests, "--profile", profile, *arguments]
        # As dbt does, and before the change of folder.
        profiles = Path.cwd() if Path("profiles.yml").exists() else Path.home() / ".dbt"
        folder = Path(os.environ.get("DBT_PROFILES_DIR", profiles)).resolve()
        return _run(command, {"DBT_PROFILES_DIR": str(folder)}, self.root)

    def bench(self, engines: Sequence[str], arguments: list[str]) -> int:
        command = [sys.executable, "-m", "keel_tools.benchmarks", *arguments]
        return max(self.run_with(engine, command, self.root) for engine in engines)

    def _lint(self) -> int:
        packages = [
            path.parent.name for path in self.root.glob("adapters/*/src/dbt/adapters/*/adapter.py")
        ]
        checks = [
            ["ruff", "check", ".", "dev"],
            ["ruff", "format", "--check", ".", "dev"],
            [
                "mypy",
                "-p",
                "keel_testing",
                "--package=keel_tools",
                *(f"--package=dbt.adapters.{name}" for name in packages),
            ],
            ["mypy", "dev", "shared/hatch_build.py", "shared/ownership_plugin.py", "docker"],
        ]
        return max(subprocess.call(check, cwd=self.root) for check in checks)

    def run_with(self, engine: str, command: Sequence[str], cwd: Path | None = None) -> int:
        with host.running(engine, self._kept(engine)) as profiles:
            return _run(command, host.environment(profiles), cwd)

    def up(self, engine: str) -> int:
        if not host.host_pid(self._kept(engine)):
            host.start(engine, self._kept(engine), outlive_caller=True)
        print(f"{engine} is up. Its profile `{host.PROFILE}` is in {self._kept(engine)}")
        return 0

    def down(self, engines: Sequence[str]) -> int:
        for engine in engines:
            print(engine, "stopped" if host.stop(self._kept(engine)) else "is not running")
        return 0

    def _kept(self, engine: str) -> Path:
        return self.root / ".dev" / "engines" / engine


def _run(command: Sequence[str], variables: dict[str, str], cwd: Path | None = None) -> int:
    environment = os.environ | variables
    try:
        process = subprocess.Popen(command, cwd=cwd, env=environment)
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    try:
        status = process.wait()
    except KeyboardInterrupt:
        # The terminal sent it to the command too, which needs the engine until it has ended.
        process.wait()
        raise
    return status if status >= 0 else 128 - status


def _is_for_pytest(argument: str, root: Path) -> bool:
    """An option or a test's path, as opposed to a mistyped engine."""
    return argument.startswith("-") or (root / argument.partition("::")[0]).exists()


def main(root: str, *arguments: str) -> int:
    # `check` is for a real server, which may need the real credentials.
    os.environ.update(NO_TELEMETRY if arguments[:1] == ("check",) else OFFLINE_ENVIRONMENT)
    if "--all" in arguments or arguments[:1] in (("bench",), ("up",)):
        os.environ.update(LONG_LIVED)
    checkout = Checkout(Path(root))
    match arguments:
        case ["with", engine, "--", *command] if engine in SETUPS and command:
            return checkout.run_with(engine, command)
        case [] | ["help"] | [*_, "-h" | "--help"]:
            print(USAGE)
            return 0
        case ["demo"]:
            return checkout.demo("oceanbase")
        case ["demo", engine] if engine in ENGINES:
            return checkout.demo(engine)
        case ["test", "--quick"]:
            return checkout.quick_test()
        case ["test", engine, *rest] if engine in SETUPS:
            return checkout.test([engine], rest)
        case ["test", *rest] if not rest or _is_for_pytest(rest[0], checkout.root):
            return checkout.test(list(ENGINES), rest)
        case ["check", profile, *rest] if not profile.startswith("-"):
            return checkout.check(profile, rest)
        case ["bench", engine, *rest] if engine in ENGINES:
            return checkout.bench([engine], rest)
        case ["bench", *rest] if not rest or rest[0].startswith("-"):
            return checkout.bench(list(ENGINES), rest)
        case ["up", engine] if engine in SETUPS:
            return checkout.up(engine)
        case ["down", *engines] if set(engines) <= set(SETUPS):
            return checkout.down(engines or list(SETUPS))
        case ["build", *engines] if set(engines) <= set(ENGINES):
            return shipping.build(checkout.root, engines or list(ENGINES))
        case ["release", engine, version, *dry] if engine in ENGINES and dry in ([], ["--dry-run"]):
            return shipping.release(checkout.root, engine, version, bool(dry), checkout.run_with)
    print(USAGE, file=sys.stderr)
    return 2


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except Unavailable as reason:
        sys.exit(f"Cannot start the engine: {reason}.")
    except KeyboardInterrupt:
        sys.exit(130)
