// KafkaJS, behind the command line that clients.sh describes. It consumes only in a group.
import { readFileSync } from "node:fs";
import kafkajs from "kafkajs";

const { CompressionTypes, Kafka, Partitioners, logLevel } = kafkajs;
const [action, bootstrap, topic, ...rest] = process.argv.slice(2);
const settings = Object.fromEntries(rest.map((each) => each.split("=")));
const kafka = new Kafka({
  brokers: bootstrap.split(","),
  clientId: settings["client.id"],
  logLevel: logLevel.NOTHING,
  retry: { retries: 30, maxRetryTime: 1000 },
});

if (action === "produce") {
  const producer = kafka.producer({
    idempotent: settings["enable.idempotence"] === "true",
    createPartitioner: Partitioners.DefaultPartitioner,
    retry: { retries: 30, maxRetryTime: 1000 },
  });
  const values = readFileSync(0, "utf8").trimEnd().split("\n");
  await producer.connect();
  const [result] = await producer.send({
    topic,
    messages: values.map((value) => ({ value })),
    acks: settings.acks === "all" ? -1 : Number(settings.acks),
    compression: settings["compression.type"] ? CompressionTypes.GZIP : CompressionTypes.None,
  });
  values.forEach((value, i) => console.log(`${value} acked ${Number(result?.baseOffset) + i}`));
  await producer.disconnect();
} else {
  const consumer = kafka.consumer({ groupId: settings["group.id"] ?? topic, maxWaitTimeInMs: 100 });
  let left = Number(rest[0]);
  await consumer.connect();
  await consumer.subscribe({ topic, fromBeginning: true });
  await new Promise((done) =>
    consumer.run({
      eachMessage: async ({ message }) => {
        console.log(String(message.value));
        if (--left === 0) done();
      },
    }),
  );
  await consumer.disconnect();
}
