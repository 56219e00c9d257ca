// The index of the whole course.
import { html, verbatim } from "./dom.js";
import { glossary } from "./glossary.js";
import { prose } from "./prose.js";
import { termList } from "./terms.js";
import { themeButton } from "./theme.js";
import { onRoute, pageLink } from "./widgets.js";

const aboutKafka =
  "Kafka is a service that stores messages, called records, and passes them from the " +
  "programs that write them to the programs that read them. When something fails, a record " +
  "can be lost or repeated. This course shows how that happens, and which settings prevent it.";
const aboutLessons =
  "Each lesson is a recorded run of real code. Step through it with the arrows or a " +
  "swipe, and predict the outcome. Then choose a tab at the top, to see the same run with " +
  "other settings. Point at an underlined word, or tap it, to see what it means.";

/** @param {import("./data.js").Course} course */
export function drawCourse({ lessons, routes, links }) {
  const numberOf = (/** @type {string} */ name) =>
    lessons.findIndex((lesson) => lesson.name === name) + 1;
  const entry = (/** @type {(typeof lessons)[0]} */ { name, title, variants }) => {
    const others = [" · what if: ", html("span", verbatim, variants.join(", "))];
    const heading = html("b", prose(`${numberOf(name)}. ${title}`));
    const details = html("small", html("code.accent", name), variants.length > 0 && others);
    return html("li", html("a.card", { href: `${name}.html` }, heading, details));
  };
  const route = (/** @type {(typeof routes)[0]} */ { name, lessons: its }) => {
    const link = (/** @type {string} */ lesson) => {
      const href = onRoute(`${lesson}.html`, name);
      return html("a.control", { href, title: lesson }, `${numberOf(lesson)}`);
    };
    return html("p.row.route", html("b", `${name}:`), its.map(link));
  };
  const allTerms = glossary.map(({ forms }) => forms[0]).sort((a, b) => a.localeCompare(b));
  const parts = [...Map.groupBy(lessons, ({ part }) => part)];
  const title = html("h1", verbatim, "minikafka");
  const top = html("header.top", title, html("nav.links", links.map(pageLink)), themeButton());
  const shorter = " With less time, take a shorter route: Next then keeps to it.";
  const content = html(
    "article",
    html("p", aboutKafka),
    html("p", aboutLessons),
    html("p", "Start with lesson 1, and go on in order.", routes.length > 0 && shorter),
    routes.map(route),
    parts.map(([part, its]) => html("section", html("h2", part), html("ol", its.map(entry)))),
    html("section", html("h2", "Glossary"), termList(allTerms)),
  );
  document.body.append(top, content);
}
