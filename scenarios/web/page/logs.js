// A partition's logs, aligned by offset, with the watermark and the readers' places.
import { chip } from "./chips.js";
import { html } from "./dom.js";
import { shortLabel } from "./labels.js";
import { prose } from "./prose.js";
import { diverges, endOf, isMarker, pointersOf } from "./ruler.js";
import { spreadOut } from "./screen.js";

/** @import {Cell, Partition, Replica} from "./data.js" */
/** @import {Ruler} from "./ruler.js" */

/** What a producer was told of one copy: a sign, and its meaning. @type {Record<string, string[]>} */
const toldMarks = {
  acked: ["✓", "acknowledged"],
  failed: ["✗", "its producer was told that it failed, and may try again"],
  pending: ["…", "its producer waits for the answer"],
  unanswered: ["?", "its producer got no answer for this copy"],
  unasked: ["0", "sent with acks=0, which asks for no answer"],
};

/** @param {Partition} partition @param {Replica} replica */
export function role(partition, replica) {
  const leads = replica.broker === partition.leader;
  const inSync = partition.isr.includes(replica.broker);
  // Before the ISR is introduced, a role is only worth showing beside another.
  if (partition.basic && (leads ? partition.replicas.length === 1 : inSync)) return null;
  if (leads) return html("b.role.small.leader", "★ leader");
  if (replica.leads) return html("b.role.small.zombie", "☆ thinks it leads");
  if (inSync) return html("b.role.small.isr", "● in ISR");
  if (partition.elr.includes(replica.broker)) return html("b.role.small.out", "◐ in ELR");
  return html("b.role.small.out", "○ out of ISR");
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
    this.allPointers = pointersOf(partition, this.ruler.transactions, this.ruler.crowded);
  }

  /** @param {string} kind @param {import("./dom.js").Part[]} parts */
  track(kind, ...parts) {
    const { slots, width, lanes } = this.ruler;
    const shape = { "--slots": slots, "--width": width, "--lanes": lanes };
    return html(`div.track.${kind}`, shape, ...parts);
  }

  /** @param {number} offset @param {import("./dom.js").Child} content */
  slot(offset, content, kind = "") {
    const at = offset - this.first;
    return at >= 0 && at < this.ruler.slots && html(`span.slot.${kind}`, { "--at": at }, content);
  }

  offsets() {
    const offsets = Array.from({ length: this.ruler.slots }, (_, i) => this.first + i);
    return this.track("offsets.soft", ...offsets.map((offset) => this.slot(offset, `${offset}`)));
  }

  /** @param {Cell} cell */
  tile(cell) {
    const { partition, ruler } = this;
    const numbered = this.sequences && cell.sequence >= 0 ? `seq ${cell.sequence}` : "";
    const note = cell.mark || (ruler.epochs ? `epoch ${cell.epoch}` : numbered);
    const committed = cell.offset < partition.watermark && !diverges(partition, cell);
    const [sign, title] = toldMarks[cell.told ?? ""] ?? [];
    /** @type {import("./dom.js").Part[]} */
    const more = [
      { class: committed ? "" : "uncommitted" },
      { "data-show": `${partition.name} ${cell.offset} epoch ${cell.epoch}` },
      sign && html(`b.corner.filled.${cell.told}`, { title }, sign),
      cell.duplicated && html("b.corner.filled.duplicated", "dup"),
    ];
    const marker = { text: cell.mark === "commit" ? "✓" : "✗", mark: cell.mark, plain: true };
    const key = cell.key && `key ${shortLabel(cell.key, ruler.letters)}`;
    return chip(isMarker(cell) ? marker : cell, note || key, ruler.letters, ...more);
  }

  /**
   * Its records, those that it has just lost, and on a leader those that it should have.
   * @param {Replica} replica
   */
  log(replica) {
    const was = this.earlier?.replicas.find(({ broker }) => broker === replica.broker);
    const slots = new Map();
    /** @type {(record: {text: string, offset: number}, mark: string) => void} */
    const outline = ({ text, offset }, mark) =>
      slots.set(offset, this.slot(offset, chip({ text, mark }, mark, this.ruler.letters)));
    if (replica.broker === this.partition.leader)
      this.partition.missing.forEach((item) => outline(item, "missing"));
    for (const cell of was?.tail ?? []) if (cell.offset >= replica.end) outline(cell, "deleted");
    for (const cell of replica.tail) {
      const kind = was && cell.offset >= was.end ? "fresh" : "";
      slots.set(cell.offset, this.slot(cell.offset, this.tile(cell), kind));
    }
    const inOrder = [...slots].sort(([a], [b]) => a - b).map(([, slot]) => slot);
    const behind = this.first > 0 && replica.end <= this.first;
    const lines = this.allPointers
      .filter(({ kind, offset }) => /watermark|stable/.test(kind) && offset >= this.first)
      .map(({ kind, offset }) => html(`span.through.${kind}`, { "--at": this.place(offset) }));
    const ending = behind && html("span.behind.soft", `← ends at ${replica.end}`);
    return this.track("log", ending, inOrder, lines);
  }

  /** Where a line before this offset is drawn, in slots. @param {number} offset */
  place(offset) {
    return Math.max(0, Math.min(this.ruler.slots, offset - this.first));
  }

  pointers() {
    const { slots, crowded } = this.ruler;
    const drawn = this.allPointers.map(({ kind, offset, lane, words }) => {
      const [at, beyond] = [this.place(offset), offset < this.first];
      const alone = this.allPointers.filter((other) => other.lane === lane).length === 1;
      const behind = !crowded && (kind === "stable" || kind === "committed");
      const leftward = behind || (alone && at > (crowded ? slots / 2 : 2));
      const unknown = this.partition.unanswered && "high watermark unknown";
      return html(
        `span.pointer.${kind}.${leftward ? "leftward" : ""}.${beyond ? "beyond" : ""}`,
        { "--at": at, "--lane": lane },
        html("span", offset >= 0 ? prose(`${beyond ? "← " : ""}${words} ${offset}`) : unknown),
      );
    });
    return this.track("pointers", drawn);
  }
}

/**
 * Slides the pointers' words along their lanes, until they are inside their frame and apart.
 * @param {HTMLElement} picture  Must be in the document.
 */
export function fitPointers(picture) {
  for (const track of picture.querySelectorAll(".pointers")) {
    const { left, right } = (track.closest(".logs:not(.several)") ?? track).getBoundingClientRect();
    const labels = [...track.querySelectorAll(".pointer > span")]
      .map((label) => ({ label, box: label.getBoundingClientRect() }))
      .sort((a, b) => a.box.left - b.box.left);
    for (const lane of Map.groupBy(labels, ({ box }) => Math.round(box.bottom)).values()) {
      const boxes = lane.map(({ box }) => box);
      for (const [i, start] of spreadOut(boxes, left + 4, right - 4).entries())
        lane[i].label.setAttribute("style", `translate: ${start - boxes[i].left}px`);
    }
  }
}
