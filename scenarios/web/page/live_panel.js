// Beside the live picture: first steps, the faults in force, the records' fates, steady
// traffic, groups and transactions. A part with nothing to show is left out.
import { chip } from "./chips.js";
import { isClient } from "./data.js";
import { html, inDigits, verbatim } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Fates, Group, Live, Transaction} from "./data.js" */
/** @typedef {(text: string, line: string, label?: string) => HTMLElement} LineButton */

/** @param {string} name @param {any} title @param {any[]} content */
const panelPart = (name, title, ...content) =>
  html(`section.card.column.${name}`, html("h2", title), ...content);

/** @param {Live} state @param {LineButton} button */
function firstSteps({ servers, topic, scene }, button) {
  if (scene.partitions.some(({ replicas }) => replicas.some(({ end }) => end > 0))) return false;
  const create = `topic orders replication.factor=${Math.min(3, servers.length)}`;
  const produce = `minikafka produce --bootstrap-server ${servers[0]} --topic ${topic || "orders"}`;
  const words = produce.split(" ").flatMap((word) => [html("span.whole", word), " "]);
  const write = "Start steady traffic. Or write a few lines, with any Kafka client, or with:";
  const items = [
    !topic && html("li", "No topics yet. ", button("Create the topic orders", create)),
    html("li", write, html("p.small", html("code", words))),
    html("li", "Break something with a button, and write again."),
  ];
  return panelPart("first-steps", "First steps", html("ol.column", items));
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
function recordFates({ told, wrong, doubts }) {
  const counts = Object.entries(told).map(([word, count]) => `${inDigits(count)} ${word}`);
  const list = (/** @type {Fates["wrong"][0]} */ { word, count, first }) =>
    html(
      `p.items.row.${word}`,
      html("b.bad", `${inDigits(count)} ${word}:`),
      first.map(({ text, words }) => chip({ text }, "", 10, { "data-show": words })),
      html("button.control", { "data-list": word, "aria-label": `List the ${word}` }, "List"),
    );
  const signs = "✓ acked, ✗ failed, … pending, ? no answer. Dashed: not known to be committed.";
  const facts = [
    html("p", counts.join(", ")),
    ...doubts.map((doubt) => html("p.bad", prose(`${doubt}.`))),
    html("small", `${signs} Click a record for its story.`),
  ];
  return [
    wrong.length > 0 && html("section.card.column.records.wrong", wrong.map(list)),
    counts.length + doubts.length > 0 && panelPart("records", "Records", facts),
  ];
}

/** @param {Live} state */
function partitionHealth({ under_replicated, offline }) {
  const count = (/** @type {string} */ name, /** @type {number} */ number) =>
    html(number > 0 ? "b.bad" : "span", `${number} ${name}`);
  const counts = [count("under-replicated", under_replicated), ", ", count("offline", offline)];
  return html("small.health", "Partitions: ", counts);
}

/**
 * The page may be frozen, or a moment behind. So no line counts on what it shows being up to date.
 * @param {Live} state @param {LineButton} button
 */
function steadyClients({ topic, traffic, members, scene }, button) {
  const producer = (/** @type {string} */ acks) => {
    const line = `traffic ${topic} ${traffic[acks] ? 0 : 100} acks=${acks}`;
    const made = button(`acks=${acks}`, line, `Traffic with acks=${acks}`);
    made.ariaPressed = `${acks in traffic}`;
    return made;
  };
  // Cut off from its clients too, a leader could acknowledge nothing.
  const { leader } = scene.partitions[0];
  const others = scene.nodes
    .filter((node) => !isClient(node) && node.name !== leader)
    .map((node) => node.name);
  const cutOff = leader && button("Cut the leader off", `cut ${leader} from ${others.join(" ")}`);
  const fewer = members > 0 && button("−", `members ${topic} fewer`, "Remove a member");
  const more = button("+", `members ${topic} more`, "Add a member");
  const group = html("p.row", html("span", `Group members: ${members}`), fewer, more);
  const producers = html("p.row", ["all", "1", "0"].map(producer));
  return panelPart("steady.least", "Steady traffic", producers, group, cutOff);
}

/** @param {Group} group */
function groupTable({ name, state, lag, members, offsets }) {
  const cells = (/** @type {string} */ tag, /** @type {unknown[]} */ ...texts) =>
    html("tr", ...texts.map((text) => html(tag, `${text}`)));
  const owners = members.map(({ name: who, partitions }) => {
    const owned = partitions.join(", ") || "no partition here";
    return html("p.member", html("span", verbatim, who), ` owns ${owned}`);
  });
  // Before its first commit, a group may have all of the log to read, or may start at its end.
  const lagText = (/** @type {Group["lag"]} */ { records, exact }) =>
    records < 0 ? "?" : `${exact || records === 0 ? "" : "up to "}${inDigits(records)}`;
  const row = (/** @type {Group["offsets"][0]} */ { partition, committed, lag: behind }) =>
    cells("td", partition, committed < 0 ? "none" : committed, lagText(behind));
  return panelPart(
    "group",
    ["Group ", html("span", verbatim, name)],
    html("p", html("b", verbatim, state), `, total lag ${lagText(lag)}`),
    /Rebalance/.test(state) ? html("p", "Owners are being chosen.") : owners,
    html("table", cells("th.soft.clipped", "partition", "committed", "lag"), offsets.map(row)),
  );
}

/** @param {Transaction[]} transactions */
function openTransactions(transactions) {
  const rows = transactions.map(({ id, state, epoch, partitions }) => {
    const facts = prose(` ${state}, epoch ${epoch}, in ${partitions.join(", ")}`);
    return html("p", html("b", verbatim, id), facts);
  });
  return rows.length > 0 && panelPart("transactions", "Open transactions", rows);
}

/** @param {Live} state @param {LineButton} button @returns {(HTMLElement | false | "")[]} */
export function livePanel(state, button) {
  const doubt = "A coordinator does not answer. Its groups and transactions may be old or missing.";
  return [
    state.topic && partitionHealth(state),
    state.topic && steadyClients(state, button),
    ...faultsInForce(state, button),
    firstSteps(state, button),
    ...recordFates(state.fates),
    openTransactions(state.transactions),
    ...state.groups.map(groupTable),
    !state.coordinators_answer && html("small", doubt),
  ];
}
