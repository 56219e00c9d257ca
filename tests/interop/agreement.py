"""Runs lessons in the simulator, on processes and on Apache Kafka, and prints their verdicts.

A stage agrees when the lesson's expectations hold there and its --json has the simulator's records
and logs. Agreements are remembered for the same binary and lesson, so an interrupted table resumes.
A case that has disagreed must then agree three times in a row.
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEMORY = ROOT / "build-tools" / "agreement.json"
RUNS_TO_REDEEM = 3


def cases(names):
    files = {file.stem: file for file in ROOT.glob("scenarios/lessons/*/*.scenario")}
    if unknown := set(names) - set(files):
        sys.exit(f"There is no lesson {', '.join(sorted(unknown))}.")
    words = (ROOT / "scenarios/lessons/course.txt").read_text().split()
    course = [word for word in words if word in files]
    for name in names or dict.fromkeys(course):
        variants = re.findall(r"^variant (\S+)", files[name].read_text(), re.MULTILINE)
        yield from ((files[name], variant) for variant in ["", *variants])


def summary(verdict):
    """Such as "1 stored, 1 lost"."""
    fates = Counter(record["fate"] for record in verdict["records"])
    for word in "reordered", "torn", "skipped", "repeated", "overtook":
        fates[word] = sum(bool(record[word]) for record in verdict["records"])
    return ", ".join(f"{count} {fate}" for fate, count in fates.items() if count)


class Table:
    def __init__(self, options):
        self.options = options
        self.binary = hashlib.sha256(Path(options.minikafka).read_bytes()).hexdigest()
        self.memory = json.loads(MEMORY.read_text()) if MEMORY.exists() else {}
        self.lock = threading.Lock()
        self.disagreements = 0

    def run(self, file, variant, stage):
        command = [self.options.minikafka, "run", file, "--json", "--on", stage]
        command += ["--variant", variant] if variant else []
        command += ["--kafka-home", self.options.kafka_home] if stage == "kafka" else []
        done = subprocess.run(command, capture_output=True, text=True)
        return json.loads(done.stdout or "null"), done.stderr

    def remember(self, case, **facts):
        with self.lock:
            self.memory[case] = facts
            MEMORY.parent.mkdir(exist_ok=True)
            MEMORY.write_text(json.dumps(self.memory, indent=1))

    def cell(self, file, variant, stage, expected):
        case = f"{file.stem} {variant} {stage}"
        inputs = f"{self.binary} {self.options.kafka_home} {file.read_text()}"
        version = hashlib.sha256(inputs.encode()).hexdigest()
        known = self.memory.get(case, {})
        if known.get("agreed") == version:
            return summary(expected)
        for _ in range(RUNS_TO_REDEEM if known.get("disagreed") else 1):
            found, diagnostics = self.run(file, variant, stage)
            if "only the simulator can run" in diagnostics:
                return "simulator only"
            if not found or any(
                found[key] != expected[key] for key in ("passed", "records", "logs")
            ):
                self.remember(case, disagreed=True)
                self.disagreements += 1
                print(f"{case}\n  sim: {expected}\n  {stage}: {found}", file=sys.stderr)
                print(*diagnostics.splitlines()[-2:], sep="\n", file=sys.stderr)
                return "DISAGREES: " + (summary(found) if found else "no verdict")
        self.remember(case, agreed=version)
        return summary(found)

    def row(self, case):
        expected, diagnostics = self.run(*case, "sim")
        if not expected or not expected["passed"]:
            self.disagreements += 1
            return [case[0].stem, case[1], "FAILS: " + diagnostics.strip()]
        cells = [self.cell(*case, stage, expected) for stage in self.options.stages]
        return [case[0].stem, case[1], summary(expected), *cells]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="by default, all")
    parser.add_argument("--minikafka", required=True)
    parser.add_argument("--kafka-home", required=True)
    parser.add_argument("--stages", default="processes,kafka", type=lambda text: text.split(","))
    parser.add_argument("--jobs", default=2, type=int)
    options = parser.parse_args()

    table = Table(options)
    head = ["lesson", "variant", "simulator", *options.stages]
    print("| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|", flush=True)
    pool = ThreadPoolExecutor(options.jobs)
    try:
        for row in pool.map(table.row, list(cases(options.lessons))):
            print("| " + " | ".join(row) + " |", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    sys.exit(1 if table.disagreements else 0)


if __name__ == "__main__":
    main()
