"""Runs a command many times, kills it in mid-output, and saves what it wrote: cut-N.csv.

usage: kill_midway.py pipe|lent-pipe|socket RUNS COMMAND...

Every other kill comes while the reader stalls, and so finds the command waiting to write.
"""

import fcntl
import os
import random
import socket
import subprocess
import sys
import time
from pathlib import Path

PROMISE_TO_COPY = 0x646C7270  # see lib/io/lend.c


def connect(kind: str) -> tuple[int, int]:
    if kind == "socket":
        ours, theirs = socket.socketpair()
        return ours.detach(), theirs.detach()
    return os.pipe()


def killed_output(kind: str, command: list[str], read_first: int, stalls: bool) -> bytes:
    ours, theirs = connect(kind)
    child = subprocess.Popen(command, stdout=theirs)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as stream:
        if kind == "lent-pipe":
            fcntl.lockf(stream, fcntl.LOCK_SH, 1, PROMISE_TO_COPY)
        got = bytearray()
        while len(got) < read_first and (piece := stream.read(random.randrange(1, 200000))):
            got += piece
        if stalls:
            time.sleep(0.05)
        child.kill()
        child.wait()
        return bytes(got) + stream.readall()


kind, runs, *command = sys.argv[1:]
whole = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
random.seed(1)
for run in range(int(runs)):
    # The pipe takes a megabyte, so the command cannot have finished.
    cut = killed_output(kind, command, random.randrange(1, len(whole) - (2 << 20)), run % 2 == 0)
    if not whole.startswith(cut) or cut == whole:
        sys.exit(f"run {run} did not write just the start of the output")
    Path(f"cut-{run}.csv").write_bytes(cut)
