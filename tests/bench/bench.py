"""Measures minikafka and Apache Kafka in turn, and prints the tables of docs/testing.md."""

import argparse
import contextlib
import itertools
import os
import signal
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import classroom
import limits
import live
from clusters import Cluster, Kafka, Minikafka, run

# A name, a record's size, how many are sent in a round, and a batch's size.
WORKLOADS = [
    ("100 B", 100, 1_000_000, 16384),
    ("1 KB", 1000, 200_000, 16384),
    ("1 KB in 1 MB batches", 1000, 400_000, 1_000_000),
]
KAFKA_WARM_UP_SECONDS = 200

Table = defaultdict[str, defaultdict[str, list[float]]]  # Rows, columns, and a value a round.
topics = (f"bench-{number}" for number in itertools.count())


def new_table() -> Table:
    return defaultdict(lambda: defaultdict(list))


@contextlib.contextmanager
def fresh(kind: type[Minikafka | Kafka], **options: int) -> Iterator[Minikafka | Kafka]:
    with tempfile.TemporaryDirectory() as folder:
        cluster = kind(Path(folder) / "data", **options)
        try:
            yield cluster
        finally:
            cluster.kill()


@contextlib.contextmanager
def new_topic(cluster: Cluster, **flags: int) -> Iterator[str]:
    topic = next(topics)
    cluster.load("create", topic, **flags)
    yield topic
    # Deleted before the kernel writes it out, so that no round waits for an earlier one's data.
    cluster.load("delete", topic)
    while any(cluster.folder.glob(f"*/{topic}-*")):
        time.sleep(0.05)


def cost(cluster: Cluster, action: str, topic: str, **flags: int) -> tuple[float, float]:
    """Megabytes of values a second, and the cluster's CPU seconds a gigabyte."""
    gigabytes = flags["records"] * flags["size"] / 1e9
    if action != "consume":
        limits.touch_memory(int(3.3e9 * gigabytes))
    before = cluster.cpu_seconds()
    seconds = cluster.load(action, topic, **flags)
    return 1000 * gigabytes / seconds, (cluster.cpu_seconds() - before) / gigabytes


def one_round(cluster: Minikafka | Kafka, table: Table) -> None:
    for name, size, records, batch in WORKLOADS:
        with new_topic(cluster) as topic:
            speed, writing = cost(
                cluster, "produce", topic, records=records, size=size, batch=batch
            )
            _, reading = cost(cluster, "consume", topic, records=records, size=size)
        table[f"Throughput, {name} (MB/s)"][cluster.name].append(speed)
        table[f"CPU to produce, {name} (s/GB)"][cluster.name].append(writing)
        table[f"CPU to consume, {name} (s/GB)"][cluster.name].append(reading)
    time.sleep(3)  # A virtual machine pauses while it gives the freed memory to its host.
    for name, size, _, _ in WORKLOADS[:2]:
        with new_topic(cluster) as topic:
            p99 = cluster.load("latency", topic, records=15_000, rate=5000, size=size)
        table[f"p99 latency at 5,000 a second, {name} (ms)"][cluster.name].append(p99)


def measure_brokers(kind: type[Minikafka | Kafka], rounds: int, table: Table) -> None:
    for starts_left in reversed(range(min(rounds, 3))):
        with fresh(kind) as cluster:
            start = time.perf_counter()
            cluster.start()
            cluster.load("create", "first", partitions=1)
            row = table["Start to first acknowledged record (s)"]
            row[kind.name].append(time.perf_counter() - start)
            if starts_left > 0:
                continue
            warm = time.perf_counter() + (KAFKA_WARM_UP_SECONDS if kind is Kafka else 1)
            while time.perf_counter() < warm:
                warming = new_table()
                one_round(cluster, warming)
                cpu = [row[kind.name][0] for name, row in warming.items() if "produce" in name]
                print("  warming up, s/GB:", *map(figure, cpu), file=sys.stderr)
            for _ in range(rounds):
                one_round(cluster, table)
            table["Peak memory of all nodes (MB)"][kind.name].append(cluster.peak_megabytes())


def measure_producers(rounds: int, table: Table) -> None:
    programs = {
        "minikafka": [os.environ["OUR_PRODUCER"]],
        "librdkafka": [os.environ["LIBRDKAFKA_PRODUCER"]],
        "Java": ["java", "-cp", os.environ["JAVA_PRODUCER_PATH"], "Java"],
    }
    same = ["acks=all", "enable.idempotence=true", "linger.ms=5"]
    with fresh(Minikafka, brokers=1) as cluster:
        cluster.start()
        for (name, size, records, batch), _, producer in itertools.product(
            WORKLOADS, range(min(rounds, 3)), programs
        ):
            with new_topic(cluster, replicas=1) as topic:
                work = [cluster.bootstrap, topic, records, size, *same, f"batch.size={batch}"]
                seconds = float(run(*programs[producer], *work))
            table[f"{name} (MB/s)"][producer].append(records * size / 1e6 / seconds)


def measure_scale(rounds: int, table: Table) -> None:
    for _, (column, times) in itertools.product(range(min(rounds, 3)), [("10x", 10), ("1x", 1)]):
        with fresh(Minikafka) as cluster:
            cluster.start()
            for row, action, flags in [
                ("30 partitions", "produce", {"records": 2_000_000, "partitions": 30 * times}),
                ("100 producers", "crowd", {"records": 2_000_000, "clients": 100 * times}),
            ]:
                with new_topic(cluster, partitions=flags.get("partitions", 3)) as topic:
                    _, cpu = cost(cluster, action, topic, size=100, **flags)
                table[f"CPU with {row} (s/GB)"][column].append(cpu)
        with fresh(Minikafka) as cluster:
            cluster.start()
            cluster.load("create", "kept")
            _, cpu = cost(cluster, "produce", "kept", size=100, records=500_000 * times)
            table["CPU with 500,000 records (s/GB)"][column].append(cpu)
            table["Peak memory with those (MB)"][column].append(cluster.peak_megabytes())
            cluster.stop()
            cluster.start()
            cluster.load("create", "after")
            table["Files read by a clean restart (MB)"][column].append(cluster.megabytes_read())


def measure_limits(rounds: int, table: Table) -> None:
    for name, limit in [("Loopback TCP", limits.loopback), ("File write", limits.file_write)]:
        for seconds, cpu in (limit() for _ in range(rounds)):
            table[name]["Speed (MB/s)"].append(1000 / seconds)
            table[name]["CPU (s/GB)"].append(cpu)


def measure_classroom(rounds: int, table: Table) -> None:
    for _ in range(rounds):
        for name, value in itertools.chain(
            classroom.commands(), classroom.idle_cluster(), classroom.idle_cluster("--processes")
        ):
            table[name]["minikafka"].append(value)


def measure_live(rounds: int, table: Table) -> None:
    """The two take turns, until the live cluster has ten million records in one topic."""
    load = {"records": 1_000_000, "size": 100}
    with fresh(live.Live) as cluster, fresh(Minikafka) as by_hand:
        cluster.start()
        by_hand.start()
        cluster.load("create", cluster.topic)
        speeds = table["Throughput, 100 B (MB/s)"]
        for _ in range(10):
            speeds[cluster.name].append(cost(cluster, "produce", cluster.topic, **load)[0])
            with new_topic(by_hand) as topic:
                speeds["by hand"].append(cost(by_hand, "produce", topic, **load)[0])
        after = new_table()
        os.sync()  # Or the kernel would write those records out while acks are timed.
        for _ in range(min(rounds, 3)):
            for row, value in live.answers(cluster):
                after[row][cluster.name].append(value)
        after["Peak memory (MB)"][cluster.name].append(cluster.peak_megabytes())
        print_table("After ten million records", after, with_ratio=False)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def print_table(title: str, table: Table, with_ratio: bool) -> None:
    columns = list(next(iter(table.values())))
    with_ratio &= len(columns) > 1
    header = [title, *columns] + with_ratio * [" / ".join(columns[:2])]
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for name, row in table.items():
        medians = [statistics.median(row[column]) for column in columns]
        cells = [
            figure(median) + (f" ({figure(min(each))}–{figure(max(each))})" if each[1:] else "")
            for median, each in zip(medians, map(row.get, columns), strict=True)
        ]
        ratio = [figure(medians[0] / medians[1])] if with_ratio else []
        print(f"| {' | '.join([name, *cells, *ratio])} |", flush=True)


def main() -> None:
    known = ["minikafka", "kafka", "producers", "scale", "limits", "classroom", "live"]
    parser = argparse.ArgumentParser(prog="tests/bench/run.sh", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(known)}; by default all")
    parser.add_argument("--rounds", type=int, default=5, choices=range(1, 21), metavar="N")
    options = parser.parse_args()
    parts = options.parts or known
    if unknown := set(parts) - set(known):
        parser.error(f"there is no part {unknown.pop()}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the clusters are cleared away.

    brokers = new_table()
    for kind in Minikafka, Kafka:
        if kind.name.lower() in parts:
            print(f"Measuring {kind.name}", file=sys.stderr)
            measure_brokers(kind, options.rounds, brokers)
    if brokers:
        print_table("Three brokers", brokers, with_ratio=True)
    for part, measure in [
        ("producers", measure_producers),
        ("scale", measure_scale),
        ("limits", measure_limits),
        ("classroom", measure_classroom),
        ("live", measure_live),
    ]:
        if part in parts:
            table = new_table()
            measure(options.rounds, table)
            print_table(part.capitalize(), table, with_ratio=part != "limits")


main()
