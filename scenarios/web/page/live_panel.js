// Beside the live picture: first steps, the faults in force, the records' fates, groups and
// transactions. A part with nothing to show is left out.
import { chip } from "./chips.js";
import { html, verbatim } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Fates, Group, Live, Transaction} from "./data.js" */
/** @typedef {(text: string, line: string, label?: string) => HTMLElement} LineButton */

/** @param {string} name @param {any} title @param {any[]} content */
const panelPart = (name, title, ...content) =>
  html(`section.card.${name}`, html("h2", title), ...content);

/** @param {Live} state @param {LineButton} button */
function firstSteps({ servers, topic, scene }, button) {
  if (scene.partitions.some(({ replicas }) => replicas.some(({ end }) => end > 0))) return false;
  const create = `topic orders replication.factor=${Math.min(3, servers.length)}`;
  const produce = `minikafka produce --bootstrap-server ${servers[0]} --topic ${topic || "orders"}`;
  const words = produce.split(" ").flatMap((word) => [html("span", word), " "]);
  const steps = [
    !topic && ["No topics yet. ", button("Create the topic orders", create)],
    ["Write a few lines, with any Kafka client, or with:", html("code", words)],
    ["Break something with a button, and write again."],
  ];
  const items = steps.map((step) => step && html("li", step));
  return panelPart("first-steps", "First steps", html("ol", items));
}

/** @param {Live} state @param {LineButton} button */
function faultsInForce({ faults, waiting }, button) {
  const row = (/** @type {Live["faults"][0]} */ { text, ended_by }) => {
    const verb = ended_by[0].toUpperCase() + ended_by.split(" ")[0].slice(1);
    return html("p.row", html("span", verbatim, text), button(verb, ended_by, `End: ${text}`));
  };
  return [
    waiting && panelPart("waits", "Waiting", row({ text: waiting, ended_by: `cancel ${waiting}` })),
    faults.length > 0 && panelPart("in-force", "Faults in force", faults.map(row)),
  ];
}

/** @param {Fates} fates */
function recordFates({ not_judged, told, lost, duplicated }) {
  if (not_judged) return panelPart("records", "Records", html("p", `Not judged: ${not_judged}.`));
  const counts = Object.entries(told).map(([word, count]) => `${count} ${word}`);
  const list = (/** @type {string} */ fate, /** @type {Fates["lost"]} */ { count, last }) =>
    count > 0 &&
    html(
      `p.items.row.${fate}`,
      html("b.bad", `${count} ${fate}:`),
      count > last.length && "…",
      last.map((text) => chip({ text }, "", 12)),
    );
  const signs = "✓ acked, ✗ failed, … pending, ? no answer. Dashed: not known to be committed.";
  return (
    counts.length > 0 &&
    panelPart(
      "records",
      "Records",
      html("p", counts.join(", ")),
      list("lost", lost),
      list("duplicated", duplicated),
      html("small", `${signs} Click a record to read it.`),
    )
  );
}

/** @param {Group} group */
function groupTable({ name, members, offsets }) {
  const cells = (/** @type {string} */ tag, /** @type {unknown[]} */ ...texts) =>
    html("tr", ...texts.map((text) => html(tag, `${text}`)));
  const member = (/** @type {Group["members"][0]} */ { name: who, partitions }) =>
    html(
      "p.member",
      html("span", verbatim, who),
      ` owns ${partitions.join(", ") || "no partition here"}`,
    );
  const row = (/** @type {Group["offsets"][0]} */ { partition, committed, lag }) =>
    committed < 0
      ? cells("td", partition, "none", "–")
      : cells("td", partition, committed, lag ?? "?");
  return panelPart(
    "group",
    ["Group ", html("span", verbatim, name)],
    members.length > 0 ? members.map(member) : html("p", "no members"),
    html("table", cells("th", "partition", "committed", "lag"), offsets.map(row)),
  );
}

/** @param {Transaction[]} transactions */
function openTransactions(transactions) {
  const row = (/** @type {Transaction} */ { id, state, epoch, partitions }) =>
    html(
      "p",
      html("b", verbatim, id),
      prose(` ${state}, epoch ${epoch}, in ${partitions.join(", ")}`),
    );
  return (
    transactions.length > 0 && panelPart("transactions", "Open transactions", transactions.map(row))
  );
}

/** @param {Live} state @param {LineButton} button @returns {(HTMLElement | false | "")[]} */
export function livePanel(state, button) {
  const doubt = "A coordinator does not answer. Its groups and transactions may be old or missing.";
  return [
    ...faultsInForce(state, button),
    firstSteps(state, button),
    recordFates(state.fates),
    openTransactions(state.transactions),
    ...state.groups.map(groupTable),
    !state.coordinators_answer && html("small", doubt),
  ];
}
