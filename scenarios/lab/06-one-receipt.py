"""This processor uses transactions, and is still wrong in two ways. Give each order one receipt.

It needs the package confluent-kafka. Mark it:
minikafka check processor --topic orders --to receipts --claim exactly-once -- python3 answer.py
"""

# must pass: check processor --topic orders --to receipts --claim exactly-once -- python3 {answer}
import os

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

cluster = {"bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"]}
reading = {"group.id": "till", "auto.offset.reset": "earliest", "enable.auto.commit": False}
consumer = Consumer(cluster | reading)
producer = Producer(cluster | {"transactional.id": "till"})


def place(order, further=0):
    return TopicPartition(order.topic(), order.partition(), order.offset() + further)


producer.init_transactions()
consumer.subscribe(["orders"])
while True:
    order = consumer.poll(1)
    if order is None or order.error():
        continue
    producer.begin_transaction()
    try:
        producer.produce("receipts", order.value())
        producer.commit_transaction()
        consumer.commit(offsets=[place(order, 1)], asynchronous=False)
    except KafkaException as failure:
        if not failure.args[0].txn_requires_abort():
            raise
        producer.abort_transaction()
