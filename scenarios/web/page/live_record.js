// Finds and opens the records of a live cluster, by the lines `find` and `show`.
import { html, refill, verbatim } from "./dom.js";
import { drawReport } from "./report.js";
import { openDialog, textButton } from "./widgets.js";

/** @import {Live} from "./data.js" */

/**
 * What a line answers. Each row opens its record, and a list goes on when its end comes into view.
 * @param {string} line
 * @param {string} [joined]  The end at which it joins a list, and so needs no button.
 */
async function reportOf(line, joined = "") {
  const response = await fetch(`/report/${encodeURIComponent(line)}`).catch(() => undefined);
  if (!response?.ok)
    return html("p.bad", (await response?.text()) ?? "The cluster does not answer.");
  const report = drawReport((await response.json()).blocks);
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
      button.replaceWith(await reportOf(next, way === "More" ? "Earlier" : "More"));
    };
    const button = textButton(way, goOn);
    offer.replaceWith(way === joined ? "" : button);
    if (way !== "More") continue;
    new IntersectionObserver(([seen]) => seen.isIntersecting && button.click()).observe(button);
  }
  return report;
}

/** @param {string} line */
export async function openReport(line) {
  openDialog(html(`div.${line.split(" ")[0]}`, await reportOf(line)));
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
    refill(place, await reportOf(line));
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
