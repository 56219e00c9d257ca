"""A live cluster under load, with its page open, beside nodes that are started by hand."""

import os
import subprocess
import threading
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clusters import Cluster, run

LINES = [
    "verdict",
    "settle",
    "expect lost none",
    "expect duplicated none",
    "expect reordered none",
    "expect log {topic} has nothing-like-it",
    "find {topic} with nothing-like-it",
]


class Live(Cluster):
    """`minikafka cluster`. A thread asks for the state of `topic` as often as the page does."""

    name = "`cluster`"
    topic = "live"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def start(self) -> None:
        flags = ["--port=0", "--control-port=0", f"--data-dir={self.folder}"]
        self.process = subprocess.Popen(
            [os.environ["MINIKAFKA"], "cluster", *flags],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        said = dict(self.process.stdout.readline().strip().split(": ") for _ in range(3))
        self.bootstrap, self.control, self.pids = said["ready"], said["control"], [self.process.pid]
        self.page_is_open = True
        self.page = threading.Thread(target=self.ask_like_the_page, daemon=True)
        self.page.start()

    def ask_like_the_page(self) -> None:
        while self.page_is_open:
            for path in f"state/{self.topic}", "feed":
                urllib.request.urlopen(f"{self.control}/{path}").read()
            time.sleep(0.3)

    def kill(self) -> None:
        self.page_is_open = False
        self.page.join()
        self.process.kill()
        self.process.wait()

    def seconds_to_answer(self, line: str) -> float:
        port = self.control.rsplit(":", 1)[1]
        start = time.perf_counter()
        command = [os.environ["MINIKAFKA"], "ctl", "--control-port", port, line]
        if "nothing-like-it" in line:
            subprocess.run(command, capture_output=True)
        else:
            run(*command)
        return time.perf_counter() - start


def answers(cluster: Live) -> Iterator[tuple[str, float]]:
    """Each line is typed while another client sends 1,000 records a second."""
    for line in ["status", *LINES]:
        with ThreadPoolExecutor() as pool:
            flags = {"records": 2500, "rate": 1000, "percentile": 100}
            slowest = pool.submit(cluster.load, "latency", cluster.topic, **flags)
            time.sleep(0.7)
            seconds = cluster.seconds_to_answer(line.format(topic=cluster.topic))
        name = line.format(topic="TOPIC").replace("nothing-like-it", "X")
        yield f"`{name}`: answers in (ms)", 1000 * seconds
        yield f"`{name}`: the slowest ack meanwhile (ms)", slowest.result()
