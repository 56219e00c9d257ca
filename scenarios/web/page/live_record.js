// Finds and opens the records of a live cluster, by the lines `find` and `show`.
import { html, refill, verbatim } from "./dom.js";
import { drawReport } from "./report.js";
import { formOf, openDialog, optionsOf, textButton } from "./widgets.js";

/** @import {Live} from "./data.js" */

/**
 * Has the cluster run a line. It answers with a report, which may be empty, or says why not.
 * @param {string} line
 * @param {string} [joined]  The end at which it joins a list, and so needs no button.
 */
export async function runLine(line, joined = "") {
  const response = await fetch("/line", { method: "POST", body: line }).catch(() => undefined);
  const answer = ((await response?.text()) ?? "The cluster does not answer.").trim();
  const report = response?.ok ? drawReport(JSON.parse(answer).blocks) : html("p.bad", answer);
  if (isFind(line)) makeList(report, joined);
  return { report, status: response?.status };
}

const isFind = (/** @type {string} */ line) => /^\s*find /i.test(line);

/**
 * Each row opens its record, and the list goes on when its end comes into view.
 * @param {HTMLElement} report @param {string} joined
 */
function makeList(report, joined) {
  for (const row of report.querySelectorAll("tbody tr")) {
    const words = row.children[0].textContent;
    refill(row.children[0], html("button.accent", verbatim, words.replace(/ epoch \d+$/, "")));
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
  report ??= (await runLine(line)).report;
  openDialog(html(isFind(line) ? "div.find" : "div.show.fates", report));
}

/** @param {Live} state @param {string} wrong  The word of an anomaly, or none for the logs. */
export function openFinder({ topic, partitions, scene }, wrong = "") {
  const onchange = () => search();
  const each = Array.from({ length: partitions.count }, (_, index) => `${topic}/${index}`);
  const places = optionsOf([[topic, `all of ${topic}`], ...each]);
  const kinds = optionsOf([["", "in the log"], "lost", "duplicated", "reordered", "torn"], wrong);
  const where = html("select.control", { "aria-label": "Where", onchange }, places);
  const what = html("select.control", { "aria-label": "What", onchange }, kinds);
  const from = html("input.control", { type: "number", min: 0, placeholder: "From offset" });
  const text = html("input.control", verbatim, { type: "search", placeholder: "Key or value" });
  const found = html("div.find");
  const search = async () => {
    from.disabled = Boolean(what.value);
    const start = from.value && !from.disabled ? ` from ${from.value}` : "";
    const line = `find ${where.value} ${what.value}${start}${text.value && ` with ${text.value}`}`;
    const place = html("div", "…"); // An earlier search that ends later fills its own.
    refill(found, place);
    refill(place, (await runLine(line)).report);
  };
  // It opens at the end of a log. A search starts afresh, and covers the topic.
  if (!wrong) {
    where.value = scene.partitions[0].name;
    from.value = `${Math.max(0, scene.partitions[0].watermark - 30)}`;
    text.addEventListener("input", () => ([where.value, from.value] = [topic, ""]), { once: true });
  }
  openDialog(formOf(search, where, what, from, text, html("button.control", "Find")), found);
  search();
}
