// The index of the whole course.
import { html, verbatim } from "./dom.js";
import { prose } from "./prose.js";
import { themeButton } from "./theme.js";

// The shortest route of docs/teaching.md.
const oneHour = [
  "first-record",
  "leader-crash",
  "lost-ack",
  "commit-order",
  "consume-transform-produce",
  "double-charge",
  "keys-and-order",
];

/** @param {import("./data.js").Course} course */
export function drawCourse({ lessons, links }) {
  const numberOf = (/** @type {string} */ name) =>
    lessons.findIndex((lesson) => lesson.name === name) + 1;
  const entry = (/** @type {(typeof lessons)[0]} */ { name, title, variants }) =>
    html(
      "li",
      {},
      html(
        "a",
        { href: `${name}.html` },
        html("b", {}, prose(`${numberOf(name)}. ${title}`)),
        html(
          "small",
          {},
          html("code", {}, name),
          variants.length > 0 && [" · what if: ", html("span", verbatim, variants.join(", "))],
        ),
      ),
    );
  const section = (/** @type {string} */ part) =>
    html(
      "section",
      {},
      html("h2", {}, part),
      html("ol", {}, lessons.filter((lesson) => lesson.part === part).map(entry)),
    );
  document.body.append(
    html(
      "header.top",
      {},
      html("h1", verbatim, "minikafka"),
      html(
        "nav.links",
        {},
        links.map(({ text, href }) => html("a", { href }, text)),
      ),
      themeButton(),
    ),
    html(
      "article",
      {},
      html(
        "p.lead",
        {},
        "What does Kafka promise about a record, and when does the promise break? ",
        "Each lesson is a recorded run of a real broker and client. Step through it with the ",
        "arrow keys or a swipe, predict the outcome, and open the line of code that decided it.",
      ),
      html(
        "p.lead",
        {},
        "Start with lesson 1, and go on in order. ",
        `With only an hour, take lessons ${oneHour.map(numberOf).join(", ")}.`,
      ),
      [...new Set(lessons.map(({ part }) => part))].map(section),
    ),
  );
}
