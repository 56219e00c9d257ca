"""confluent-kafka (librdkafka), behind the command line that clients.sh describes."""

import os
import sys

from confluent_kafka import Consumer, KafkaError, Message, Producer, TopicPartition

action, bootstrap, topic, *rest = sys.argv[1:]
settings = {"bootstrap.servers": bootstrap} | dict(s.split("=", 1) for s in rest if "=" in s)
reading = {"group.id": "unused", "auto.offset.reset": "earliest", "enable.auto.commit": False}


def produce() -> None:
    errors = []

    def report(error: KafkaError | None, message: Message) -> None:
        errors.append(error)
        print(message.value().decode(), f"failed {error}" if error else f"acked {message.offset()}")

    producer = Producer(settings)
    for line in sys.stdin:
        producer.produce(topic, line.rstrip("\n"), on_delivery=report)
        producer.poll(0)
    producer.flush()
    sys.exit(any(errors))


def consume(count: int) -> None:
    consumer = Consumer(reading | settings)
    if "group.id" in settings:
        consumer.subscribe([topic])
    else:
        consumer.assign([TopicPartition(topic, 0, 0)])
    for _ in range(count):
        print(consumer.poll().value().decode())
        if "group.id" in settings:
            consumer.commit(asynchronous=False)
    consumer.close()


def transform(output: str, fatal: int) -> None:
    for_consumer = {"group.id", "group.protocol", "session.timeout.ms", "heartbeat.interval.ms"}
    producer = Producer({k: v for k, v in settings.items() if k not in for_consumer})
    producer.init_transactions()
    consumer = Consumer(reading | {k: v for k, v in settings.items() if k != "transactional.id"})
    consumer.subscribe([topic])
    transactions = 0
    while True:
        messages = [message for message in consumer.consume(10, 0.1) if not message.error()]
        if not messages:
            continue
        producer.begin_transaction()
        for message in messages:
            producer.produce(output, message.value() + b"-done")
        producer.flush()
        transactions += 1
        if transactions == fatal:
            os._exit(9)
        positions = consumer.position(consumer.assignment())
        producer.send_offsets_to_transaction(positions, consumer.consumer_group_metadata())
        producer.commit_transaction()


match action:
    case "produce":
        produce()
    case "consume":
        consume(int(rest[0]))
    case "transform":
        transform(rest[0], int(rest[1]))
