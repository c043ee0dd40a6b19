"""Times contenders in turns."""

import os
import shlex
import statistics
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from shapes import Shape

BASELINE = " (baseline)"


@dataclass
class Result:
    seconds: list[float] = field(default_factory=list)
    megabytes: int = 0  # resident, of the largest process

    @property
    def best(self) -> float:
        return min(self.seconds)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def shell(command: str) -> Result:
    start = time.perf_counter()
    child = subprocess.Popen(["bash", "-o", "pipefail", "-c", command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {command[:150]}")
    return Result([seconds], usage.ru_maxrss // 1024)


def ask(command: str) -> str:
    return subprocess.check_output(command, shell=True, text=True).strip()


def in_child(check: Callable[[str], bool], name: str) -> bool:
    """Runs a check in its own process, so that its memory is not counted against anyone."""
    if (child := os.fork()) == 0:
        try:
            os._exit(0 if check(name) else 1)
        finally:  # an exception must not unwind into the parent's cleanup
            traceback.print_exc()
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


@dataclass
class Track:
    runs: int
    baseline: Path | None  # another build's programs, which run our commands too

    def race(
        self,
        commands: dict[str, str],
        ours: list[str],
        prepare: str,
        is_right: Callable[[str], bool],
    ) -> dict[str, Result]:
        """Each contender's times and highest memory. Every answer is checked."""
        if self.baseline:
            path = f"PATH={shlex.quote(str(self.baseline))}:$PATH; "
            commands = commands | {name + BASELINE: path + commands[name] for name in ours}
        results = {name: Result() for name in commands}
        for _ in range(self.runs):
            for name, command in commands.items():
                shell(prepare)
                os.sync()  # or one contender pays for writing out another's pages
                run = shell(command)
                results[name].seconds += run.seconds
                results[name].megabytes = max(results[name].megabytes, run.megabytes)
                if not in_child(is_right, name.removesuffix(BASELINE)):
                    sys.exit(f"{name} gave a wrong answer")
        return results

    def run(
        self,
        title: str,
        commands: dict[str, str],
        ours: list[str],
        prepare: str,
        is_right: Callable[[str], bool],
    ) -> None:
        report(title, self.race(commands, ours, prepare, is_right), ours)


# A job that sets up its contenders, races them and reports.
Race = Callable[[Shape, Track], None]


def report(title: str, results: dict[str, Result], ours: list[str]) -> None:
    """The ratios are against the fastest peer, and against the baseline."""
    width = max(map(len, results)) + 2
    print(f"{'':{width}}{'best':>9}{'median':>10}{'worst':>10}")
    for name, result in results.items():
        times = f"{result.best:9.4f}{result.median:10.4f}{max(result.seconds):10.4f} s"
        print(f"{name:{width}}{times}{result.megabytes:7} MB")
    peers = [name for name in results if name.removesuffix(BASELINE) not in ours]
    fastest = sorted(peers, key=lambda name: results[name].best)[:1]
    for name, result in results.items():
        for rival in [] if name in peers else [*fastest, name + BASELINE]:
            if other := results.get(rival):
                print(
                    f"{name} {title}: {other.best / result.best:.2f}x {rival}"
                    f" ({other.median / result.median:.2f}x by medians), {result.megabytes} MB",
                    flush=True,
                )
