// Finds and opens the records of a live cluster, by the lines `find` and `show`.
import { html, refill, verbatim } from "./dom.js";
import { drawReport } from "./report.js";
import { openDialog, textButton } from "./widgets.js";

/** @import {Live} from "./data.js" */

/**
 * Has the cluster run a line. It answers with a report, which may be empty, or says why not.
 * @param {string} line
 * @param {string} [joined]  The end at which it joins a list, and so needs no button.
 */
export async function runLine(line, joined = "") {
  const response = await fetch("/line", { method: "POST", body: line }).catch(() => undefined);
  const why = response?.ok
    ? ""
    : ((await response?.text()) ?? "The cluster does not answer.").trim();
  const report = response?.ok ? drawReport((await response.json()).blocks) : html("p.bad", why);
  if (isFind(line)) makeList(report, joined);
  return { report, why, status: response?.status };
}

const isFind = (/** @type {string} */ line) => /^\s*find /i.test(line);

/**
 * Each row opens its record, and the list goes on when its end comes into view.
 * @param {HTMLElement} report @param {string} joined
 */
function makeList(report, joined) {
  for (const row of report.querySelectorAll("tbody tr")) {
    const words = row.children[0].textContent;
    refill(row.children[0], html("button.origin", verbatim, words.replace(/ epoch \d+$/, "")));
    row.addEventListener("click", () => openReport(`show ${words}`));
  }
  for (const offer of report.querySelectorAll("p")) {
    const [, way, next] = /^(More|Earlier): (find .*)/s.exec(offer.textContent) ?? [];
    if (!next) continue;
    const goOn = async () => {
      button.disabled = true;
      button.replaceWith((await runLine(next, way === "More" ? "Earlier" : "More")).report);
    };
    const button = textButton(way, goOn);
    offer.replaceWith(way === joined ? "" : button);
    if (way !== "More") continue;
    new IntersectionObserver(([seen]) => seen.isIntersecting && button.click()).observe(button);
  }
}

/** @param {string} line @param {HTMLElement} [report]  What it has answered, if it has run. */
export async function openReport(line, report) {
  openDialog(
    html(isFind(line) ? "div.find" : "div.show.fates", report ?? (await runLine(line)).report),
  );
}

/** @param {Live} state @param {string} wrong  The word of an anomaly, or none for the logs. */
export function openFinder({ topic, partitions, scene }, wrong = "") {
  const choice = (/** @type {string} */ name, /** @type {string[][]} */ options) =>
    html(
      "select.control",
      { "aria-label": name, onchange: () => form.requestSubmit() },
      options.map(([value, text]) => html("option", { value }, text ?? value)),
    );
  const each = Array.from({ length: partitions.count }, (_, index) => [`${topic}/${index}`]);
  const where = choice("Where", [[topic, `all of ${topic}`], ...each]);
  const what = choice("What", [
    ["", "in the log"],
    ["lost"],
    ["duplicated"],
    ["reordered"],
    ["torn"],
  ]);
  const from = html("input.control", { type: "number", min: 0, placeholder: "From offset" });
  const text = html("input.control", verbatim, { type: "search", placeholder: "Key or value" });
  const found = html("div.find");
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    from.disabled = Boolean(what.value);
    const start = from.value && !from.disabled ? ` from ${from.value}` : "";
    const line = `find ${where.value} ${what.value}${start}${text.value && ` with ${text.value}`}`;
    const place = html("div", "…"); // An earlier search that ends later fills its own.
    refill(found, place);
    refill(place, (await runLine(line)).report);
  };
  const form = html(
    "form.row",
    { onsubmit },
    where,
    what,
    from,
    text,
    html("button.control", "Find"),
  );
  what.value = wrong;
  // It opens at the end of a log. A search starts afresh, and covers the topic.
  if (!wrong) {
    where.value = scene.partitions[0].name;
    from.value = `${Math.max(0, scene.partitions[0].watermark - 30)}`;
    text.addEventListener("input", () => ([where.value, from.value] = [topic, ""]), { once: true });
  }
  openDialog(form, found);
  form.requestSubmit();
}
