"""billing.py before|after|auto: a consumer that prints each order, and commits at that time."""

import os
import sys

from confluent_kafka import Consumer

commit = sys.argv[1]
consumer = Consumer(
    {
        "bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"],
        "group.id": "billing",
        "auto.offset.reset": "earliest",
        "enable.auto.commit": commit == "auto",
        "group.protocol": os.environ.get("GROUP_PROTOCOL", "classic"),
    }
)
consumer.subscribe(["orders"])
while True:
    order = consumer.poll(1)
    if order is None or order.error():
        continue
    if commit == "before":
        consumer.commit(order, asynchronous=False)
    print("billed", order.value().decode())
    if commit == "after":
        consumer.commit(order, asynchronous=False)
