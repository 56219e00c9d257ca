// The middle of the picture, in two forms: a card for each broker, or one for each partition.
import { card } from "./cards.js";
import { html, nodeTitle, verbatim } from "./dom.js";
import { Tracks, role } from "./logs.js";

/** @import {Partition, Replica, Scene} from "./data.js" */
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
  const earlier = before?.partitions.find(({ name }) => name === partition.name) ?? partition;
  const fact = (/** @type {string} */ name, /** @type {(of: Partition) => string} */ read) =>
    html(
      `span.fact.${read(partition) !== read(earlier) ? "changed" : ""}`,
      {},
      `${name} `,
      html("b", {}, read(partition)),
    );
  return [
    fact("leader", ({ leader }) => leader || "none"),
    fact("epoch", ({ epoch }) => `${epoch}`),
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
  const brokers = ofKind(scene, "broker");
  const several = scene.partitions.length > 1;
  const rows = brokers.flatMap((node, i) => {
    // The card is the whole row. Its head is a cell of the grid, so that it takes up room there.
    const row = card(node, moment);
    row.style.setProperty("--row", `${i + 3}`);
    return [row, html("div.broker-head", { "--row": i + 3 }, [...row.children])];
  });
  const columns = scene.partitions.flatMap((partition, i) => {
    const tracks = new Tracks(partition, layout, moment);
    const at = (/** @type {number | string} */ row) => ({ "--row": row, "--column": i + 2 });
    const rowOf = (/** @type {string} */ broker) =>
      brokers.findIndex(({ name }) => name === broker) + 3;
    return [
      html(
        "div.partition-name",
        { ...at(1), ...verbatim },
        partition.name,
        html("small", {}, partition.terms),
      ),
      html("div.offsets", at(2), tracks.offsets()),
      ...partition.replicas.map((replica) =>
        html(
          "div.replica",
          at(rowOf(replica.broker)),
          role(partition, replica),
          tracks.log(replica),
        ),
      ),
      html("div.pointers", at(`3 / ${brokers.length + 4}`), tracks.pointers()),
    ];
  });
  const decisions = scene.partitions.map((partition) =>
    html(
      "div.decision",
      {},
      several ? html("span.name", verbatim, partition.name) : html("span"),
      decided(partition, before),
    ),
  );
  const shape = {
    "--brokers": brokers.length,
    "--partitions": Math.max(1, scene.partitions.length),
    "--lanes": Math.max(0, ...[...layout.rulers.values()].map(({ lanes }) => lanes)),
  };
  return [
    ...ofKind(scene, "controller").map((node) =>
      card(node, moment, html("div.decisions", {}, decisions)),
    ),
    html(`div.cluster.${several ? "several" : ""}`, shape, rows, columns),
  ];
}

/**
 * A card for each partition, with its leader's log alone if replication is not the point.
 * @param {Layout} layout
 * @param {Moment} moment
 */
export function byPartition(layout, moment) {
  const { scene, before, actors = [], arrows = [] } = moment;
  const servers = [...ofKind(scene, "broker"), ...ofKind(scene, "controller")];
  const partitionCard = (/** @type {Partition} */ partition) => {
    const tracks = new Tracks(partition, layout, moment);
    const leader = partition.replicas.find(({ broker }) => broker === partition.leader);
    const state = scene.nodes.find(({ name }) => name === partition.leader)?.state ?? "down";
    const acting =
      actors.includes(partition.leader) &&
      arrows.some((arrow) => arrow.partition === partition.name);
    const labelled = (/** @type {Replica} */ replica) =>
      html(
        "div.replica",
        {},
        html("span.holder", {}, html("b", {}, nodeTitle(replica.broker)), role(partition, replica)),
        tracks.log(replica),
      );
    const facts = decided(partition, before);
    return html(
      `div.card.partition.${state}.${acting ? "acting" : ""}`,
      { "data-node": partition.name, "--lanes": tracks.ruler.lanes },
      html(
        "div.about",
        {},
        html("h2", { title: partition.name, ...verbatim }, partition.name),
        layout.replicas ? facts : facts[0],
      ),
      html("div.offsets", {}, tracks.offsets()),
      html(
        "div.replicas",
        {},
        layout.replicas
          ? partition.replicas.map(labelled)
          : html("div.replica", {}, leader ? tracks.log(leader) : tracks.track([])),
      ),
      html("div.pointers", {}, tracks.pointers()),
    );
  };
  return [
    html(
      "div.servers",
      {},
      servers.map((node) => card({ ...node, terms: "" }, moment)),
    ),
    ...scene.partitions.map(partitionCard),
  ];
}
