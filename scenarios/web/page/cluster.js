// The middle of the picture, in two forms: a card for each broker, or one for each partition.
import { card } from "./cards.js";
import { html, nodeTitle, verbatim } from "./dom.js";
import { Tracks, role } from "./logs.js";

/** @import {Node, Partition, Replica, Scene} from "./data.js" */
/** @import {Layout} from "./layout.js" */
/** @import {Moment} from "./picture.js" */

const ofKind = (/** @type {Scene} */ scene, /** @type {string} */ wanted) =>
  scene.nodes.filter(({ kind }) => kind === wanted);

/**
 * What the controller has decided about a partition.
 * @param {Partition} partition
 * @param {Scene} [before]
 */
function decided(partition, before) {
  if (partition.basic) return [];
  const earlier = before?.partitions.find(({ name }) => name === partition.name) ?? partition;
  /** @type {(name: string, read: (of: Partition) => string) => HTMLElement} */
  const fact = (name, read) => {
    const changed = read(partition) !== read(earlier) ? "changed" : "";
    return html(`span.fact.soft.${changed}`, `${name} `, html("b", read(partition)));
  };
  return [
    fact("leader", ({ leader }) => leader || "none"),
    partition.epoch > 0 ? fact("epoch", ({ epoch }) => `${epoch}`) : html("span"),
    fact("ISR", ({ isr }) => isr.toSorted((a, b) => Number(a) - Number(b)).join(",") || "empty"),
    partition.elr.length > 0 ? fact("ELR", ({ elr }) => elr.join(",")) : html("span"),
  ];
}

/**
 * A row for each broker, and a column for each partition.
 * @param {Layout} layout
 * @param {Moment} moment
 */
export function byBroker(layout, moment) {
  const { scene, before } = moment;
  const several = scene.partitions.length > 1;
  const columns = scene.partitions.map((partition) => new Tracks(partition, layout, moment));
  /** @param {(tracks: Tracks) => HTMLElement | undefined} cell */
  const row = (cell) =>
    columns.map((tracks, i) => html("div", { "--column": i + 2 }, cell(tracks)));

  const brokerCard = (/** @type {Node} */ node) => {
    const its = (/** @type {Replica} */ { broker }) => broker === node.name;
    const logs = row((tracks) => {
      const replica = tracks.partition.replicas.find(its);
      return replica && html("div.replica", role(tracks.partition, replica), tracks.log(replica));
    });
    const made = card(node, moment, ...logs);
    // A broker with one log has one role, which stands beside its name.
    if (!several) made.querySelector("h2")?.after(...made.querySelectorAll(".role"));
    return made;
  };
  const title = (/** @type {Tracks} */ { partition: { name, terms } }) =>
    html("div.partition-name.row", verbatim, html("b", name), html("small", terms));
  // Partitions that are created later have their room from the start.
  const width = [...layout.rulers.values()].reduce((sum, at) => sum + at.slots * at.width + 0.5, 0);
  const decisions = scene.partitions.flatMap((partition) => [
    html("span.soft", verbatim, several && partition.name),
    ...decided(partition, before),
  ]);
  const controller = ofKind(scene, "controller").at(0);
  return [
    controller && card(controller, moment, html("div.decisions", decisions)),
    html(
      `div.logs.${several ? "several" : ""}`,
      { "--columns": Math.max(1, columns.length), "--logs": width },
      row(title),
      columns.length > 0 && layout.head > 0 && html("span.legend.soft.right", "offset"),
      row((tracks) => tracks.offsets()),
      ofKind(scene, "broker").map(brokerCard),
      row((tracks) => tracks.pointers()),
    ),
  ];
}

/**
 * A card for each partition, with its leader's log alone if replication is not the point.
 * @param {Layout} layout
 * @param {Moment} moment
 */
export function byPartition(layout, moment) {
  const { scene, before, actors = [], arrows = [] } = moment;
  const partitionCard = (/** @type {Partition} */ partition) => {
    const { name, replicas } = partition;
    const tracks = new Tracks(partition, layout, moment);
    const leader = replicas.find(({ broker }) => broker === partition.leader);
    const state = scene.nodes.find((node) => node.name === partition.leader)?.state ?? "down";
    const acting = actors.includes(partition.leader) && arrows.some((to) => to.partition === name);
    const labelled = (/** @type {Replica} */ replica) => [
      html("b.small", nodeTitle(replica.broker)),
      role(partition, replica),
      tracks.log(replica),
    ];
    const logs = layout.replicas
      ? replicas.map(labelled)
      : [leader ? tracks.log(leader) : tracks.track("log")];
    const facts = decided(partition, before).slice(0, layout.replicas ? undefined : 1);
    return html(
      `div.card.logs.partition.${state}.${acting ? "acting" : ""}`,
      { "data-node": name },
      html("div.head.row", html("h2", verbatim, name), facts),
      tracks.offsets(),
      logs.map((log) => html("div.replica", log)),
      tracks.pointers(),
    );
  };
  const servers = [...ofKind(scene, "broker"), ...ofKind(scene, "controller")];
  const serverCards = servers.map((node) => card({ ...node, terms: [] }, moment));
  return [html("div.servers.row.small", serverCards), ...scene.partitions.map(partitionCard)];
}
