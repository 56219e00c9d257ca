// A partition's logs, aligned by offset, with the watermark and the readers' places.
import { chip } from "./chips.js";
import { html } from "./dom.js";
import { prose } from "./prose.js";
import { diverges, endOf, isMarker, pointersOf } from "./ruler.js";

/** @import {Cell, Item, Partition, Replica} from "./data.js" */
/** @import {Ruler} from "./ruler.js" */

/** What a producer was told of one copy: a sign, and its meaning. @type {Record<string, string[]>} */
export const toldMarks = {
  acked: ["✓", "acknowledged"],
  failed: ["✗", "its producer was told that it failed, and may try again"],
  pending: ["…", "its producer waits for the answer"],
  unanswered: ["?", "its producer got no answer for this copy"],
  unasked: ["0", "sent with acks=0, which asks for no answer"],
};

/** @param {Partition} partition @param {Replica} replica */
export function role(partition, replica) {
  if (replica.broker === partition.leader) return html("span.role.leader", {}, "★ leader");
  if (replica.leads) return html("span.role.zombie", {}, "☆ thinks it leads");
  if (partition.isr.includes(replica.broker)) return html("span.role.isr", {}, "● in ISR");
  if (partition.elr.includes(replica.broker)) return html("span.role.out", {}, "◐ in ELR");
  return html("span.role.out", {}, "○ out of ISR");
}

/** The rows that show one partition. All are as wide, and have each offset in the same place. */
export class Tracks {
  /**
   * @param {Partition} partition
   * @param {import("./layout.js").Layout} layout
   * @param {import("./picture.js").Moment} moment
   */
  constructor(partition, layout, { before }) {
    this.partition = partition;
    this.ruler = /** @type {Ruler} */ (layout.rulers.get(partition.name));
    this.sequences = layout.sequences;
    this.first = Math.max(0, endOf(partition) - this.ruler.slots);
    this.earlier = before?.partitions.find(({ name }) => name === partition.name);
  }

  /** @param {import("./dom.js").Child[]} content */
  track(content) {
    return html(
      `div.track.${this.ruler.wordy ? "wordy" : ""}.${this.ruler.wraps ? "wraps" : ""}`,
      { "--slots": this.ruler.slots, "--slot": `${this.ruler.width}em` },
      content,
    );
  }

  /** @param {number} offset @param {import("./dom.js").Child} content */
  slot(offset, content, kind = "") {
    const at = offset - this.first;
    return at >= 0 && at < this.ruler.slots && html(`span.slot.${kind}`, { "--at": at }, content);
  }

  offsets() {
    const offsets = Array.from({ length: this.ruler.slots }, (_, i) => this.first + i);
    return this.track(offsets.map((offset) => this.slot(offset, `${offset}`)));
  }

  /** @param {Cell} cell @param {string} broker */
  tile(cell, broker) {
    const { partition, ruler } = this;
    const numbered = this.sequences && cell.sequence >= 0 ? `seq ${cell.sequence}` : "";
    const note = cell.mark || (ruler.epochs ? `epoch ${cell.epoch}` : numbered);
    const tile = isMarker(cell)
      ? chip({ text: cell.mark === "commit" ? "✓" : "✗", mark: cell.mark, plain: true }, cell.mark)
      : chip(cell, note || (cell.key && `key ${cell.key}`), ruler.letters);
    const committed = cell.offset < partition.watermark && !diverges(partition, cell);
    tile.classList.toggle("uncommitted", !committed);
    tile.dataset.place = `${broker}/${partition.name}/${cell.offset}`;
    if (cell.told) tile.append(html(`i.told.${cell.told}`, {}, toldMarks[cell.told][0]));
    if (cell.duplicated) tile.append(html("i.duplicated", {}, "dup"));
    return tile;
  }

  /**
   * Its records, those that it has just lost, and on a leader those that it should have.
   * @param {Replica} replica
   */
  log(replica) {
    const was = this.earlier?.replicas.find(({ broker }) => broker === replica.broker);
    const slots = new Map();
    const outline = (/** @type {Item} */ { text, offset = 0 }, /** @type {string} */ mark) =>
      slots.set(offset, this.slot(offset, chip({ text, mark }, mark, this.ruler.letters)));
    if (replica.broker === this.partition.leader)
      this.partition.missing.forEach((item) => outline(item, "missing"));
    for (const cell of was?.tail ?? []) if (cell.offset >= replica.end) outline(cell, "deleted");
    for (const cell of replica.tail) {
      slots.set(
        cell.offset,
        this.slot(
          cell.offset,
          this.tile(cell, replica.broker),
          was && cell.offset >= was.end ? "fresh" : "",
        ),
      );
    }
    const inOrder = [...slots].sort(([a], [b]) => a - b).map(([, slot]) => slot);
    const behind = this.first > 0 && replica.end <= this.first;
    return this.track([behind && html("span.behind", {}, `← ends at ${replica.end}`), ...inOrder]);
  }

  pointers() {
    const { slots, narrow, transactions } = this.ruler;
    const all = pointersOf(this.partition, transactions, narrow);
    return this.track(
      all.map(({ kind, offset, lane, words, behind }) => {
        const at = Math.min(slots, offset - this.first);
        const alone = all.filter((other) => other.lane === lane).length === 1;
        const leftward = (behind && !narrow) || (alone && at > (narrow ? slots / 2 : 2));
        return html(
          `span.pointer.${kind}.${leftward ? "leftward" : ""}.${at < 0 ? "beyond" : ""}`,
          { "--at": Math.max(0, at), "--lane": lane },
          offset >= 0
            ? html("span", {}, prose(`${offset < this.first ? "← " : ""}${words} ${offset}`))
            : this.partition.unanswered && html("span", {}, "high watermark unknown"),
        );
      }),
    );
  }
}

/**
 * Slides the pointers' words along their lanes, until they are inside their frame and apart.
 * @param {HTMLElement} picture  Must be in the document.
 */
export function fitPointers(picture) {
  for (const pointers of picture.querySelectorAll(".pointers")) {
    const frame = pointers.closest(".card, .cluster:not(.several)") ?? pointers;
    const { left, right } = frame.getBoundingClientRect();
    const margin = 0.3 * parseFloat(getComputedStyle(frame).fontSize);
    const all = /** @type {HTMLElement[]} */ ([...pointers.querySelectorAll(".pointer > span")])
      .map((label) => ({ label, box: label.getBoundingClientRect() }))
      .sort((a, b) => a.box.left - b.box.left);
    const freeFrom = new Map();
    for (const { label, box } of all) {
      const lane = Math.round(box.top);
      const rest = all.filter(
        (other) => Math.round(other.box.top) === lane && other.box.left >= box.left,
      );
      const latest = rest.reduce((edge, other) => edge - other.box.width, right - margin);
      const start = Math.max(Math.min(box.left, latest), freeFrom.get(lane) ?? left + margin);
      freeFrom.set(lane, start + box.width);
      label.style.translate = `${start - box.left}px`;
    }
  }
}
