"""mistakes.py NAME broken|repaired [ARGUMENT]: small services with the bugs that people have.

Each function is one service. With `repaired` false it has its bug, and nothing else differs.
"""

import contextlib
import http.server
import os
import signal
import sqlite3
import sys
import time
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

cluster = {"bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"]}
automatic = {"enable.auto.commit": True}


def subscribe(settings=None, **callbacks):
    usual = {"group.id": "billing", "auto.offset.reset": "earliest", "enable.auto.commit": False}
    consumer = Consumer(cluster | usual | (settings or {}))
    consumer.subscribe(["orders"], **callbacks)
    return consumer


def orders(consumer):
    while True:
        order = consumer.poll(1)
        if order is not None and not order.error():
            yield order


def bill(order):
    os.write(1, b"billed " + order.value() + b"\n")


def after(order):
    return TopicPartition(order.topic(), order.partition(), order.offset() + 1)


def thread_pool(repaired):
    consumer = subscribe({} if repaired else automatic)
    pool = ThreadPoolExecutor(4)
    while True:
        batch = [order for order in consumer.consume(50, 0.2) if not order.error()]
        results = pool.map(bill, batch)
        if repaired and list(results):
            consumer.commit(asynchronous=False)


def plain_loop(repaired):
    consumer = subscribe(automatic | {"enable.auto.offset.store": not repaired})
    for order in orders(consumer):
        bill(order)
        if repaired:
            consumer.store_offsets(order)


def asynchronous_commit(repaired):
    consumer = subscribe()
    for order in orders(consumer):
        if not repaired:
            consumer.commit(order, asynchronous=True)
        bill(order)
        if repaired:
            consumer.commit(order, asynchronous=True)


def row_and_mark(repaired, tables):
    path = os.environ["MINIKAFKA_CHECK_DIR"] + "/db"
    database = sqlite3.connect(path, timeout=60, isolation_level=None)
    database.executescript(
        "CREATE TABLE IF NOT EXISTS rows (id); CREATE TABLE IF NOT EXISTS marks (id PRIMARY KEY)"
    )
    consumer = subscribe()
    for order in orders(consumer):
        label = [order.value().decode()]
        database.execute("BEGIN IMMEDIATE")
        if not database.execute("SELECT 1 FROM marks WHERE id = ?", label).fetchone():
            database.execute(f"INSERT INTO {tables[0]} VALUES (?)", label)
            if not repaired:
                database.execute("COMMIT")
                database.execute("BEGIN IMMEDIATE")
            database.execute(f"INSERT OR IGNORE INTO {tables[1]} VALUES (?)", label)
        database.execute("COMMIT")
        consumer.commit(order, asynchronous=False)


def row_first(repaired):
    row_and_mark(repaired, ["rows", "marks"])


def mark_first(repaired):
    row_and_mark(repaired, ["marks", "rows"])


def one_offset(repaired):
    consumer = subscribe()
    for order in orders(consumer):
        bill(order)
        numbers = [order.partition()] if repaired else range(3)
        offsets = [TopicPartition("orders", number, order.offset() + 1) for number in numbers]
        consumer.commit(offsets=offsets, asynchronous=False)


def buffered(flushes_at_sigterm, flushes_at_rebalance):
    """Bills once a second, and then commits. It also commits whenever it lets partitions go."""
    buffer = []
    stopping = []
    signal.signal(signal.SIGTERM, lambda *_: stopping.append(True))

    def commit(flushes):
        if not buffer:
            return
        for order in buffer if flushes else []:
            bill(order)
        with contextlib.suppress(KafkaException):
            consumer.commit(asynchronous=False)
        buffer.clear()

    consumer = subscribe(on_revoke=lambda *_: commit(flushes_at_rebalance))
    due = time.monotonic() + 1
    while not stopping:
        order = consumer.poll(0.1)
        if order is not None and not order.error():
            buffer.append(order)
        if time.monotonic() > due:
            commit(True)
            due = time.monotonic() + 1
    commit(flushes_at_sigterm)
    consumer.close()


def buffer_at_sigterm(repaired):
    buffered(repaired, True)


def buffer_at_rebalance(repaired):
    buffered(True, repaired)


def latest(repaired):
    consumer = subscribe({"auto.offset.reset": "earliest" if repaired else "latest"})
    for order in orders(consumer):
        bill(order)
        consumer.commit(order, asynchronous=False)


def in_transactions(isolation, rewinds):
    producer = Producer(cluster | {"transactional.id": "till"})
    producer.init_transactions()
    consumer = subscribe({"isolation.level": isolation})
    for order in orders(consumer):
        producer.begin_transaction()
        try:
            producer.produce("receipts", order.value(), order.key())
            producer.send_offsets_to_transaction([after(order)], consumer.consumer_group_metadata())
            producer.commit_transaction()
        except KafkaException as failure:
            if not failure.args[0].txn_requires_abort():
                raise
            producer.abort_transaction()
            if rewinds:
                consumer.seek(TopicPartition(order.topic(), order.partition(), order.offset()))


def read_uncommitted(repaired):
    in_transactions("read_committed" if repaired else "read_uncommitted", True)


def abort_and_go_on(repaired):
    in_transactions("read_committed", repaired)


def charging(retries, key_for):
    consumer = subscribe()
    for order in orders(consumer):
        while True:
            headers = {"Idempotency-Key": key_for(order)}
            try:
                request = urllib.request.Request(sys.argv[3] + "/charges", order.value(), headers)
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()
                break
            except OSError:
                if not retries:
                    break
                time.sleep(0.2)
        consumer.commit(order, asynchronous=False)


def stable_key(order):
    return f"{order.partition()}-{order.offset()}"


def swallowed_503(repaired):
    charging(repaired, stable_key)


def fresh_key(repaired):
    charging(True, stable_key if repaired else lambda _: str(uuid.uuid4()))


def web_server(repaired):
    producer = Producer(cluster | {"enable.idempotence": True})

    class Orders(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            errors = []
            value = self.rfile.read(int(self.headers["Content-Length"]))
            producer.produce("orders", value, on_delivery=lambda error, _: errors.append(error))
            if repaired:
                producer.flush()
            self.send_response(503 if any(errors) else 202)
            self.end_headers()

    http.server.HTTPServer(("127.0.0.1", int(sys.argv[3])), Orders).serve_forever()


globals()[sys.argv[1].replace("-", "_")](sys.argv[2] == "repaired")
