// The index of the whole course.
import { html, verbatim } from "./dom.js";
import { prose } from "./prose.js";
import { themeButton } from "./theme.js";
import { pageLink } from "./widgets.js";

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
  const entry = (/** @type {(typeof lessons)[0]} */ { name, title, variants }) => {
    const others = variants.length > 0 && [
      " · what if: ",
      html("span", verbatim, variants.join(", ")),
    ];
    const heading = html("b", prose(`${numberOf(name)}. ${title}`));
    const details = html("small", html("code", name), others);
    return html("li", html("a.card", { href: `${name}.html` }, heading, details));
  };
  const parts = [...Map.groupBy(lessons, ({ part }) => part)];
  document.body.append(
    html(
      "header.top",
      html("h1", verbatim, "minikafka"),
      html("nav.links", links.map(pageLink)),
      themeButton(),
    ),
    html(
      "article",
      html(
        "p",
        "What does Kafka promise about a record, and when does the promise break? ",
        "Each lesson is a recorded run of a real broker and client. Step through it with the ",
        "arrow keys or a swipe, predict the outcome, and open the line of code that decided it.",
      ),
      html(
        "p",
        "Start with lesson 1, and go on in order. ",
        `With only an hour, take lessons ${oneHour.map(numberOf).join(", ")}.`,
      ),
      parts.map(([part, its]) => html("section", html("h2", part), html("ol", its.map(entry)))),
    ),
  );
}
