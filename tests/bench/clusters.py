"""The two clusters under test, and what Linux knows about their processes."""

import os
import subprocess
import time
from pathlib import Path

KAFKA_SH = Path(__file__).parents[1] / "interop/kafka.sh"
# What kafka-server-start.sh and kafka-run-class.sh pass by default.
KAFKA_JVM = (
    "-Xmx1G -Xms1G -server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:MaxInlineLevel=15 "
    "-XX:InitiatingHeapOccupancyPercent=35 -XX:+ExplicitGCInvokesConcurrent"
)


def run(*command: object, **environment: str) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, text=True, env=os.environ | environment, timeout=300)


class Cluster:
    """Has `bootstrap` and `pids` once started."""

    bootstrap: str
    pids: list[int]

    def load(self, action: str, topic: str, **flags: int) -> float:
        words = [f"-{name}={value}" for name, value in flags.items()]
        target = [f"-bootstrap={self.bootstrap}", f"-topic={topic}"]
        return float(run(os.environ["LOAD"], *target, *words, action, GOGC="400"))

    def cpu_seconds(self) -> float:
        # The id that clock_getcpuclockid(3) gives for a process, which Python does not wrap.
        return sum(time.clock_gettime((~pid << 3) | 2) for pid in self.pids)

    def total(self, file: str, field: str) -> int:
        lines = [line for pid in self.pids for line in open(f"/proc/{pid}/{file}")]
        return sum(int(line.split()[1]) for line in lines if line.startswith(field + ":"))

    def peak_megabytes(self) -> float:
        return self.total("status", "VmHWM") * 1024 / 1e6

    def megabytes_read(self) -> float:
        return self.total("io", "rchar") / 1e6


class Minikafka(Cluster):
    """A process for the controller and for each broker, with no fault proxy before them."""

    name = "minikafka"

    def __init__(self, folder: Path, brokers: int = 3) -> None:
        self.folder = folder
        self.brokers = brokers
        self.nodes: list[subprocess.Popen[str]] = []
        folder.mkdir()

    def launch(self, role: str, node: int, *settings: str) -> None:
        settings += (f"node.id={node}", f"log.dirs={self.folder}/{node}")
        settings += ("listeners=PLAINTEXT://127.0.0.1:0",)
        command = [os.environ["MINIKAFKA"], role, *(f"--set={each}" for each in settings)]
        with open(self.folder / "log", "a") as log:
            self.nodes.append(
                subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
            )

    def address(self, node: int) -> str:
        line = self.nodes[node].stdout.readline()
        if not line.startswith("listening: "):
            raise RuntimeError((self.folder / "log").read_text())
        return line.split()[1]

    def start(self) -> None:
        self.launch("controller", 0)
        controller = f"controller.quorum.bootstrap.servers={self.address(0)}"
        brokers = range(1, self.brokers + 1)
        for node in brokers:
            self.launch("broker", node, controller)
        self.bootstrap = ",".join(self.address(node) for node in brokers)
        self.pids = [node.pid for node in self.nodes]

    def stop(self) -> None:
        while self.nodes:
            self.nodes[-1].terminate()
            self.nodes.pop().wait()

    def kill(self) -> None:
        while self.nodes:
            self.nodes[-1].kill()
            self.nodes.pop().wait()


class Kafka(Cluster):
    """Three JVMs, of which the first is also the controller."""

    name = "Kafka"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.bootstrap = run(KAFKA_SH, "prepare", folder, 3).strip()

    def start(self) -> None:
        run(KAFKA_SH, "launch", self.folder, 3, KAFKA_JVM=KAFKA_JVM)
        self.pids = [int(file.read_text()) for file in self.folder.glob("*.pid")]

    def kill(self) -> None:
        run(KAFKA_SH, "kill", self.folder)
