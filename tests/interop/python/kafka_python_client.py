"""kafka-python, behind the command line that clients.sh describes."""

import itertools
import sys

from kafka import KafkaConsumer, KafkaProducer, TopicPartition


def typed(value: str) -> bool | int | str:
    return int(value) if value.isdigit() else {"true": True, "false": False}.get(value, value)


action, bootstrap, topic, *rest = sys.argv[1:]
pairs = (each.split("=", 1) for each in rest if "=" in each)
settings = {key.replace(".", "_"): typed(value) for key, value in pairs}

if action == "produce":
    producer = KafkaProducer(bootstrap_servers=bootstrap, **settings)
    sends = [(value, producer.send(topic, value.encode())) for value in sys.stdin.read().split()]
    for value, future in sends:
        print(value, "acked", future.get().offset)
    producer.close()
else:
    consumer = KafkaConsumer(bootstrap_servers=bootstrap, auto_offset_reset="earliest", **settings)
    if "group_id" in settings:
        consumer.subscribe([topic])
    else:
        consumer.assign([TopicPartition(topic, 0)])
    for record in itertools.islice(consumer, int(rest[0])):
        print(record.value.decode())
    consumer.close()
