"""Times contenders in turns."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Result:
    seconds: float
    megabytes: int  # resident, of the largest process


def shell(command: str) -> Result:
    start = time.perf_counter()
    child = subprocess.Popen(["bash", "-o", "pipefail", "-c", command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {command[:150]}")
    return Result(seconds, usage.ru_maxrss // 1024)


def in_child(check: Callable[[str], bool], name: str) -> bool:
    """Runs a check in its own process, so that its memory is not counted against anyone."""
    if (child := os.fork()) == 0:
        os._exit(0 if check(name) else 1)
    return os.waitpid(child, 0)[1] == 0


def race(
    commands: dict[str, str], runs: int, prepare: str, is_right: Callable[[str], bool]
) -> dict[str, Result]:
    """Each contender's best time and highest memory. Its first answer is checked."""
    seen: dict[str, list[Result]] = {name: [] for name in commands}
    for run in range(runs):
        for name, command in commands.items():
            shell(prepare)
            os.sync()  # or one contender pays for writing out another's pages
            seen[name].append(shell(command))
            if run == 0 and not in_child(is_right, name):
                sys.exit(f"{name} gave a wrong answer")
    return {
        name: Result(min(r.seconds for r in results), max(r.megabytes for r in results))
        for name, results in seen.items()
    }


def report(title: str, results: dict[str, Result], ours: list[str]) -> None:
    for name, result in results.items():
        print(f"{name:18}{result.seconds:9.4f} s{result.megabytes:7} MB")
    peers = [name for name in results if name not in ours]
    best = min(peers, key=lambda name: results[name].seconds, default=None)
    for name in ours if best else []:
        ratio = results[str(best)].seconds / results[name].seconds
        print(f"{name} {title}: {ratio:.2f}x {best}, {results[name].megabytes} MB", flush=True)
