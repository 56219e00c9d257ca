"""ledger.py guarded|unguarded|list: a consumer that stores its offsets with its rows, in SQLite.

Unguarded, it survives every crash, but not a frozen instance that wakes with a record in hand.
"""

import json
import os
import sqlite3
import sys

database = sqlite3.connect(os.environ["MINIKAFKA_CHECK_DIR"] + "/ledger.db", timeout=60)
if sys.argv[1] == "list":
    for (row,) in database.execute("SELECT id FROM payments"):
        print(row)
    sys.exit()

from confluent_kafka import Consumer  # noqa: E402 (The query is quicker without it.)

database.execute("CREATE TABLE IF NOT EXISTS payments (id)")
database.execute("CREATE TABLE IF NOT EXISTS offsets (part PRIMARY KEY, next)")


def next_offset(partition):
    query = "SELECT coalesce(max(next), 0) FROM offsets WHERE part = ?"
    return database.execute(query, [partition]).fetchone()[0]


def start_at_stored_offsets(consumer, partitions):
    for each in partitions:
        each.offset = next_offset(each.partition)
    consumer.assign(partitions)


consumer = Consumer(
    {
        "bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"],
        "group.id": "ledger",
        "enable.auto.commit": False,
    }
)
consumer.subscribe(["orders"], on_assign=start_at_stored_offsets)
while True:
    order = consumer.poll(1)
    if order is None or order.error():
        continue
    with database:
        database.execute("BEGIN IMMEDIATE")
        if sys.argv[1] == "guarded" and order.offset() < next_offset(order.partition()):
            continue
        database.execute("INSERT INTO payments VALUES (?)", [json.loads(order.value())["id"]])
        database.execute(
            "REPLACE INTO offsets VALUES (?, ?)", [order.partition(), order.offset() + 1]
        )
