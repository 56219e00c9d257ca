// The program and its WebAssembly differ in compiler, standard library and word size, and in nothing
// that they say.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { binary, minikafka, work } from "../browser.js";
import { ask } from "./engine.js";

const { lessons, empty_page } = ask("tables");
const pageOf = ({ data }) =>
  empty_page.replace('id="data">', (tag) => tag + data.replaceAll("<", "\\u003c"));
const path = join(work, "page.html");

function assertSame(found, expected, what) {
  if (found === expected) return;
  let at = 0;
  while (found[at] === expected[at]) at += 1;
  const around = (text) => text.slice(Math.max(0, at - 200), at + 200);
  assert.equal(
    around(found),
    around(expected),
    `${what} differs:\n${around(found)}\n${around(expected)}`,
  );
}

// A page has each variant's story, pictures, messages and verdict.
for (const [lesson, written] of Object.entries(lessons)) {
  test(`${lesson} has the same page on three seeds`, () => {
    for (const seed of [1, 2, 2 ** 40 + 3]) {
      const script = { name: join(work, `${lesson}-${seed}`), text: `${written}seed ${seed}\n` };
      writeFileSync(script.name, script.text);
      minikafka("run", script.name, "--html", path);
      const answer = ask("play", script);
      assertSame(pageOf(answer), readFileSync(path, "utf8"), `seed ${seed}`);
      if (seed === 1) assert.deepEqual(answer.warnings, []);
    }
  });
}

test("those are all the lessons, and the site's pages differ only by a way to the playground", () => {
  const course = join(work, "course");
  minikafka("lessons", "--html", course);
  const pages = readdirSync(course);
  assert.deepEqual(
    pages.sort(),
    [...Object.keys(lessons), "index", "tour"].map((name) => `${name}.html`).sort(),
  );
  for (const page of pages) {
    const parts = readFileSync(join("build-web/site", page), "utf8").split(
      /,?\{"text":"\w+","href":"playground[^}]*\}/,
    );
    assert.equal(parts.length, page === "tour.html" ? 1 : 2, page);
    assertSame(parts.join(""), readFileSync(join(course, page), "utf8"), page);
  }
});

const lesson = (name) => ({ name, text: lessons[name] });
const words = (text) => text.replace(/\s+/g, "");
const stepText = ({ time, fault, who, text, origin }) =>
  `${(time / 1000).toFixed(3)} ${fault ? "!" : ""} ${who} ${text} ${origin && `(${origin})`}`;
const blockText = ({ paragraph = "", line = "", steps = [] }) =>
  paragraph + line + steps.map(stepText).join("");
const said = ({ report }) => words(report.map(blockText).join(""));

test("a comparison is the same", () => {
  minikafka("compare", "leader-crash", "--vary", "acks=0,1,all", "--html", path);
  const page = pageOf(ask("compare", { ...lesson("leader-crash"), vary: "acks=0,1,all" }));
  assertSame(page, readFileSync(path, "utf8"), "the page");
});

test("explanations and searches have the same words", () => {
  for (const [name, label] of [
    ["leader-crash", "B"],
    ["lost-ack", "A"],
    ["double-charge", "B"],
  ]) {
    assertSame(
      said(ask("explain", { ...lesson(name), label })),
      // In place of the command for a further test, the playground has a button.
      words(minikafka("explain", name, label).split("That holds for this run")[0]),
      name,
    );
    const { stdout } = spawnSync(binary, ["explore", name, "--runs", "200"], { encoding: "utf8" });
    assertSame(
      said(ask("explore", { ...lesson(name), runs: "200" })),
      words(stdout),
      `the search of ${name}`,
    );
  }
});

test("what a browser cannot do is refused, and the engine goes on", () => {
  const play = (text) => ask("play", { name: "s", text: `brokers 1\ntopic t\n${text}` });
  for (const codec of ["gzip", "snappy", "lz4", "zstd"]) {
    assert.match(
      play(`producer p compression.type=${codec}\nsend p t A`).error,
      /no compression libraries/,
    );
  }
  assert.match(play("program producer t").error, /cannot start your program/);
  assert.equal(play("producer p\nsend p t A").endings[0].harmed, false);
});
