"""shop.py after|transaction: a processor that writes a receipt for each order, and then commits."""

import os
import sys

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

cluster = {"bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"]}
in_transaction = sys.argv[1] == "transaction"
reading = {"group.id": "shop", "auto.offset.reset": "earliest", "enable.auto.commit": False}
reading["group.protocol"] = os.environ.get("GROUP_PROTOCOL", "classic")
writing = {"transactional.id": "shop"} if in_transaction else {"enable.idempotence": True}
consumer = Consumer(cluster | reading)
producer = Producer(cluster | writing)


def exit_on_failure(error, _message):
    if error:
        sys.exit(error)


def process(order):
    producer.produce("receipts", b"receipt for " + order.value(), on_delivery=exit_on_failure)
    producer.flush()
    consumer.commit(order, asynchronous=False)


def process_in_transaction(order):
    this = TopicPartition(order.topic(), order.partition(), order.offset())
    following = TopicPartition(order.topic(), order.partition(), order.offset() + 1)
    producer.begin_transaction()
    try:
        producer.produce("receipts", b"receipt for " + order.value())
        producer.send_offsets_to_transaction([following], consumer.consumer_group_metadata())
        producer.commit_transaction()
    except KafkaException as failure:
        if not failure.args[0].txn_requires_abort():
            raise
        producer.abort_transaction()
        consumer.seek(this)


if in_transaction:
    producer.init_transactions()
consumer.subscribe(["orders"])
while True:
    order = consumer.poll(1)
    if order is not None and not order.error():
        (process_in_transaction if in_transaction else process)(order)
