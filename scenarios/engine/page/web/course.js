// The index of the whole course.
import { html, themeButton } from "./dom.js";

/** @param {import("./data.js").Course} course */
export function drawCourse({ lessons }) {
  const entry = (/** @type {(typeof lessons)[0]} */ { name, title, variants }) =>
    html(
      "li",
      {},
      html(
        "a",
        { href: `${name}.html` },
        html("b", {}, title),
        html(
          "small",
          {},
          html("code", {}, name),
          variants.length > 0 && ` · what if: ${variants.join(", ")}`,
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
      html("h1", {}, "minikafka"),
      html("nav.links", {}, html("a", { href: "tour.html" }, "Read the source")),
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
        "arrow keys, predict the outcome, and open the line of code that decided it.",
      ),
      [...new Set(lessons.map(({ part }) => part))].map(section),
    ),
  );
}
