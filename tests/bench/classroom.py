"""What a class waits for: a lesson, a counterexample and a cluster. As rows and values."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from clusters import Cluster

LESSONS = sorted(Path(__file__).parents[2].glob("scenarios/lessons/*/*.scenario"))
FALSE_CLAIMS = [
    "no-loss --set acks=0",
    "no-loss --set acks=1",
    "no-loss --set unclean.leader.election.enable=true",
    "no-duplicates --set enable.idempotence=false",
    "in-order --set enable.idempotence=false",
    "exactly-once --set commit=after",
    "effects-once --set idempotency.key=none",
]
IDLE_SECONDS = 10


def seconds_to_run(*words: str | Path, status: int) -> float:
    start = time.perf_counter()
    done = subprocess.run([os.environ["MINIKAFKA"], *words], capture_output=True, text=True)
    if done.returncode != status:
        raise RuntimeError(f"{words} exited with {done.returncode}: {done.stderr}")
    return time.perf_counter() - start


def commands() -> Iterator[tuple[str, float]]:
    lessons = [seconds_to_run("run", lesson, status=0) for lesson in LESSONS]
    yield "The slowest lesson, as a whole process (ms)", 1000 * max(lessons)
    found = [seconds_to_run("explore", "--claim", *each.split(), status=1) for each in FALSE_CLAIMS]
    yield "The slowest of seven counterexamples, shrunk (s)", max(found)


def idle_cluster(*flags: str) -> Iterator[tuple[str, float]]:
    name = " ".join(["cluster", *flags])
    command = [os.environ["MINIKAFKA"], "cluster", "--port=0", "--control-port=0", *flags]
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            next(line for line in process.stdout if line.startswith(b"ready:"))
            yield f"`{name}`: ready (ms)", 1000 * (time.perf_counter() - start)
            cluster = Cluster()
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
            cluster.pids = [process.pid, *map(int, children.split())]
            before = cluster.cpu_seconds()
            time.sleep(IDLE_SECONDS)
            used = cluster.cpu_seconds() - before
            yield f"`{name}`: idle CPU (% of a core)", 100 * used / IDLE_SECONDS
            yield f"`{name}`: idle memory (MB)", cluster.total("smaps_rollup", "Pss") * 1024 / 1e6
        finally:
            process.terminate()
