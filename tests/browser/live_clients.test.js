// What the live page shows of clients, groups and transactions, with Kafka's Java client and kcat.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { work } from "./browser.js";
import * as live from "./live_cluster.js";

const { counts, press, run, said, sees, showNewTopic, start, startReader, tileOf, write } = live;

const jars = `${execFileSync("tests/interop/kafka-home.sh", { encoding: "utf8" }).trim()}/libs/*`;
execFileSync("javac", ["-proc:none", "-cp", jars, "-d", work, "tests/interop/java/Client.java"]);
const jvm = ["-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", `${work}:${jars}`];
const javaClient = (command, ...words) =>
  start("java", [...jvm, "Client", command, said.ready, ...words]);

test("two programs with one client id have two cards, until one of them goes", async () => {
  await showNewTopic("orders", "partitions=2 replication.factor=3");
  const [first, second] = [startReader("orders"), startReader("orders")];
  await counts(".card.consumer", 2, "reads orders");
  await press("Cut rdkafka (2)");
  await counts(".card.consumer", 2, "cut off");
  await press("Heal");
  first.kill();
  await once(first, "exit");
  await counts(".card.client", 1);
  second.kill();
  await counts(".card.client", 0);
});

test("a Java producer has a card, and its retry is no duplicate", async () => {
  await press("Drop the next ack");
  await sees(".in-force", "drop produce response");
  const producer = javaClient("produce", "orders", "client.id=shop");
  producer.stdin.write("A\n");
  await counts(`${tileOf("A")} .acked`, 3);
  await sees(".feed", "loses the produce response");
  await counts(".card.producer", 1, /shop.*writes orders.*acks=all.*idempotence on/);
  await live.caughtUp();
  await counts(".duplicated", 0);
  producer.stdin.end();
  await counts(".card.client", 0);
});

test("a group shows its members, its committed offsets and its lag", async () => {
  await showNewTopic("bills", "partitions=2 replication.factor=3");
  write("bills", "B1\nB2\n", "-p", "1");
  const offsets = (...cells) => sees(".group tr", new RegExp(`^${cells.join("")}$`));
  // With these long ids, the group's record is far longer than any label.
  const settings = ["group.id=<u>billing</u>", `client.id=${"x".repeat(600)}`];
  const members = [0, 1].map(() => javaClient("consume", "bills", "1000", ...settings));
  await sees(".group h2", "<u>billing</u>");
  await sees(".member", /owns 0$/);
  await sees(".member", /owns 1$/);
  await counts(".card.client", 2);
  await offsets(1, 2, 0);
  for (const member of members) member.kill("SIGKILL");
  await counts(".card.client", 0);
  write("bills", "B3\nB4\nB5\n", "-p", "1");
  await offsets(1, 2, 3);
  await sees(".pointer.committed", "committed 2");
});

test("of two members with one client id, only the one that owns a partition reads", async () => {
  await showNewTopic("single", "replication.factor=3");
  for (let i = 0; i < 2; i += 1) start("kcat", ["-b", said.ready, "-G", "pair", "single"]);
  await sees(".member", "owns no partition");
  const owner = await live.page.locator(".member", { hasText: "owns 0" }).textContent();
  await sees(".card.consumer", new RegExp(`reads single.*member ${owner.split(" ")[1]}`));
  await counts(".card.client", 2);
});

test("a transaction is listed while it is open", async () => {
  await showNewTopic("receipts", "replication.factor=3");
  // It halts in its first transaction, after it has written.
  const settings = ["group.id=receipts", "transactional.id=till"];
  javaClient("transform", "orders", "receipts", "1", ...settings);
  await sees(".transactions", /till Ongoing, epoch \d+, in receipts\/0/);
  await counts(tileOf("A-done"), 3, "open");
  await run("producer p transactional.id=till");
  await counts(tileOf("A-done"), 3, "aborted");
  await counts(".transactions", 0);
});

test("the prompt's own client can be started again after a crash, and goes when closed", async () => {
  await run("crash p");
  await sees(".card.producer", "down");
  await press("End: p is down");
  await counts(".in-force", 0);
  await run("close p");
  await counts(".card.client", 0);
});
