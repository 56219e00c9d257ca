"""This consumer can leave an order without a bill. Repair it.

It needs the package confluent-kafka. Mark it:
minikafka check consumer --topic orders --claim at-least-once -- python3 answer.py
"""

# must pass: check consumer --topic orders --claim at-least-once -- python3 {answer}
import os

from confluent_kafka import Consumer

consumer = Consumer(
    {
        "bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"],
        "group.id": "billing",
        "auto.offset.reset": "earliest",
        "enable.auto.commit": False,
    }
)


def orders():
    consumer.subscribe(["orders"])
    while True:
        message = consumer.poll(1)
        if message is not None and not message.error():
            consumer.commit(message, asynchronous=False)
            yield message.value().decode()


for order in orders():
    print("billed", order)
