// All of one record of a live cluster. The picture has room only for a short label.
import { html } from "./dom.js";
import { toldMarks } from "./logs.js";

/** @import {Scene, WholeRecord} from "./data.js" */

/** @param {HTMLElement} tile  The chip that was clicked. @param {Scene} scene */
export async function wholeRecord(tile, scene) {
  const { place = "", record: label } = tile.dataset;
  const [broker, topic, index, offset] = place.split("/");
  const cell = scene.partitions
    .find(({ name }) => name === `${topic}/${index}`)
    ?.replicas.find((replica) => replica.broker === broker)
    ?.tail.find((each) => `${each.offset}` === offset);
  /** @type {WholeRecord | undefined} */
  const read =
    cell &&
    (await fetch(`/record/${place}`)
      .then((response) => response.json())
      .catch(() => undefined));
  // Since the picture was drawn, the log may have been cut back, or have grown far beyond it.
  const whole = read?.epoch === cell?.epoch ? read : undefined;
  const text = (/** @type {string | undefined} */ bytes) =>
    bytes === undefined ? html("i", "null") : html("pre", bytes);
  const facts = {
    key: whole && text(whole.key),
    value: whole && text(whole.value),
    label: !whole && text(label),
    place: cell && `offset ${offset} of ${topic}/${index} on broker ${broker}, epoch ${cell.epoch}`,
    transaction: cell?.mark,
    answer: cell?.told && toldMarks[cell.told][1],
    fate: cell?.duplicated && "duplicated: the topic has this value more than once",
  };
  const rows = Object.entries(facts).flatMap(([name, fact]) =>
    fact ? [html("dt", name), html("dd", fact)] : [],
  );
  return html("dl.record", rows);
}
