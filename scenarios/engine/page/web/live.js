// The page of a running cluster: the same picture, redrawn as it changes, with buttons to break it.
import { html, nodeTitle, refill, seconds, themeButton } from "./dom.js";
import { drawCode } from "./source.js";
import { learnLabels } from "./labels.js";
import { drawPicture, layoutFor } from "./picture.js";

/** @import {Live, Node} from "./data.js" */

const pollMillis = 300;

export class LivePage {
  /** @type {Live | undefined} */
  state;
  drawn = "";
  // Redrawing between the press and the release would lose a click.
  pressed = false;

  address = html("code.address");
  topics = /** @type {HTMLSelectElement} */ (html("select", { "aria-label": "Topic" }));
  picture = html("div.picture");
  feed = html("ol.feed", { "aria-label": "What has happened" });
  reply = html("output");
  input = /** @type {HTMLInputElement} */ (
    html("input", {
      "aria-label": "A scenario line",
      placeholder: "Any line, such as: cut 1 from 2 3",
      spellcheck: "false",
    })
  );

  constructor() {
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.post(this.input.value);
      this.input.value = "";
    };
    document.body.append(
      html(
        "header.top",
        {},
        html("h1", {}, "live cluster"),
        this.address,
        html("label.links", {}, "topic", this.topics),
        themeButton(),
      ),
      html("main", {}, this.picture),
      this.feed,
      html(
        "footer",
        {},
        this.button("Heal", "heal"),
        this.button("Drop the next ack", "drop produce response"),
        html("form", { onsubmit }, this.input),
        this.reply,
      ),
    );
    addEventListener("pointerdown", () => (this.pressed = true));
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, () => setTimeout(() => (this.pressed = false)));
    }
    addEventListener("resize", () => (this.drawn = ""));
    this.poll();
  }

  /** @param {string} text @param {string} line @param {string} label */
  button(text, line, label = text) {
    return html(
      "button.control",
      { title: line, "aria-label": label, "data-key": line, onclick: () => this.post(line) },
      text,
    );
  }

  /** @param {Node} node */
  controls({ name, kind, state }) {
    const act = (/** @type {string} */ text, /** @type {string} */ verb) =>
      this.button(
        text,
        `${verb} ${/\s|#/.test(name) ? `"${name}"` : name}`,
        `${text} ${nodeTitle(name)}`,
      );
    const server = kind === "broker" || kind === "controller";
    return html(
      "span.controls",
      {},
      server && (state === "down" ? act("Start", "start") : act("Crash", "crash")),
      server &&
        state !== "down" &&
        (state === "paused" ? act("Resume", "resume") : act("Pause", "pause")),
      act("Cut", "isolate"),
    );
  }

  /** @param {string} line */
  async post(line) {
    this.say(`${line} …`, false);
    try {
      const response = await fetch("/line", { method: "POST", body: line });
      const text = (await response.text()).trim();
      if (response.ok && /^(status|help)\b/i.test(line)) this.open(html("pre", {}, text));
      this.say(response.ok ? `✓ ${line}` : `✗ ${text.replace(/\s+/g, " ")}`, !response.ok);
    } catch {
      this.say(`✗ ${line}: the cluster does not answer`, true);
    }
  }

  /** @param {string} text @param {boolean} bad */
  say(text, bad) {
    this.reply.textContent = this.reply.title = text;
    this.reply.classList.toggle("bad", bad);
  }

  /** @param {HTMLElement} content */
  open(content) {
    const dialog = /** @type {HTMLDialogElement} */ (
      html("dialog", { onclose: () => dialog.remove() }, content)
    );
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    document.body.append(dialog);
    dialog.showModal();
  }

  /** @param {string} file @param {number} line */
  async openSource(file, line) {
    const text = await (await fetch(`/source/${file}`)).text();
    const panel = html("div.source");
    this.open(panel);
    drawCode(panel, file, text, line);
  }

  // The next request waits for this one's answer, so a busy cluster is asked less often.
  async poll() {
    const topic = this.topics.value;
    const text = await fetch(topic ? `/state/${topic}` : "/state")
      .then((response) => response.text())
      .catch(() => "");
    document.body.classList.toggle("gone", !text);
    if (!text) {
      this.address.textContent = "✗ The cluster does not answer.";
      this.drawn = "";
    } else if (text !== this.drawn && !this.pressed && topic === this.topics.value) {
      this.drawn = text;
      this.draw(JSON.parse(text));
    }
    setTimeout(() => this.poll(), text ? pollMillis : 5 * pollMillis);
  }

  /** @param {Live} state */
  draw(state) {
    const { scene, servers, topics, topic, steps, armed } = state;
    const last = this.state;
    this.state = state;
    if (this.address.textContent !== servers.join(","))
      this.address.textContent = servers.join(",");
    if (`${topics}` !== `${last?.topics}`)
      refill(
        this.topics,
        topics.map((name) => html("option", {}, name)),
      );
    this.topics.value = topic;

    // While no leader answers, the last watermark that one gave still says what is committed.
    for (const partition of scene.partitions.filter(({ watermark }) => watermark < 0)) {
      partition.watermark =
        last?.scene.partitions.find(({ name }) => name === partition.name)?.watermark ?? -1;
    }
    learnLabels([scene]);
    const waiting = armed.map((line) => `Waiting to ${line}.`);
    const hint =
      topics.length === 0 ? `No topics yet. Write to one: kcat -P -b ${servers[0]} -t orders` : "";
    scene.unseen = [scene.unseen, hint, ...waiting].filter(Boolean).join(" ");
    drawPicture(this.picture, layoutFor([scene], { replicas: true, fewestSlots: 8 }), {
      scene,
      before: last?.scene,
      controls: (node) => this.controls(node),
    });

    if (JSON.stringify(steps) === JSON.stringify(last?.steps)) return;
    const row = (/** @type {Live["steps"][0]} */ { kind, time, who, text, file, line }) =>
      html(
        `li.${kind}`,
        {},
        html("time", {}, seconds(time)),
        html("span", {}, kind === "fault" && "⚡\ufe0e ", html("b", {}, who), ` ${text}`),
        file &&
          html(
            "button.origin",
            { onclick: () => this.openSource(file, line) },
            `${file.split("/").at(-1)}:${line}`,
          ),
      );
    refill(this.feed, steps.map(row));
    this.feed.scrollTop = this.feed.scrollHeight;
  }
}
