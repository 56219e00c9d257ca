// The page of a running cluster: the same picture, redrawn as it changes, with buttons to break it.
import { html, nodeTitle, refill, seconds, verbatim } from "./dom.js";
import { drawCode } from "./source.js";
import { learnLabels } from "./labels.js";
import { drawCharts } from "./live_charts.js";
import { livePanel } from "./live_panel.js";
import { openFinder, openReport, runLine } from "./live_record.js";
import { layoutFor } from "./layout.js";
import { drawPicture } from "./picture.js";
import { sentence } from "./prose.js";
import { themeButton } from "./theme.js";
import { formOf, iconButton, openDialog, optionsOf, originButton, textButton } from "./widgets.js";

/** @import {FeedStep, Live, Node} from "./data.js" */

const pollMillis = 300;
const silenceMillis = 3000;

export class LivePage {
  /** @type {Live | undefined} */
  state;
  /** What each part of the page was last drawn from. @type {Map<string, string>} */
  drawn = new Map();
  // Redrawing between the press and the release would lose a click. But a menu or a list that
  // opens takes the release for itself, so the page does not wait long for one.
  stillUntil = 0;
  frozen = false;
  linesPosted = 0;
  feedTop = 0; // Where the page itself has last scrolled the feed to.
  /** @type {FeedStep[]} */
  steps = [];

  address = html("code.address.clipped.soft.small");
  topics = html("select.control", { "aria-label": "Topic" }, verbatim);
  partitions = html("select.control", { "aria-label": "Partitions" });
  picture = html("div.picture");
  main = html("main", this.picture);
  panel = html("aside.column");
  charts = html("div.charts.least");
  freeze = textButton("Freeze", () => this.toggleFreeze(), { "aria-pressed": "false" });
  feed = html("ol.feed.card.small", { "aria-label": "What has happened" });
  reply = html("output");
  input = html("input.control", verbatim, {
    "aria-label": "A scenario line",
    placeholder: "Any line, such as: cut 1 from 2 3",
    spellcheck: "false",
    autocapitalize: "none",
  });

  constructor() {
    const submit = async () => {
      const line = this.input.value;
      this.input.value = "";
      // A line that is refused comes back, to be corrected.
      if ((await this.post(line)) === 400 && !this.input.value) this.input.value = line;
    };
    // What is chosen stands in the address, and so outlasts a reload.
    this.topics.onchange = () => this.choose(this.topics.value);
    this.partitions.onchange = () => this.choose(`${this.topics.value}/${this.partitions.value}`);
    this.main.onclick = this.panel.onclick = ({ target }) => this.openRecord(target);
    const topic = html("label.links.soft", "topic", this.topics);
    const find = textButton("Find a record", () => this.state?.topic && openFinder(this.state));
    const choices = [topic, this.partitions, this.freeze, find, themeButton()];
    const top = html("header.top.wide", html("h1", "live cluster"), this.address, choices);
    const heal = this.button("Heal", "heal");
    const drop = this.button("Drop the next ack", "drop produce response");
    const footer = html("footer.wide", heal, drop, formOf(submit, this.input), this.reply);
    document.body.append(top, this.main, this.charts, this.panel, this.feed, footer);
    addEventListener("pointerdown", () => (this.stillUntil = performance.now() + 1000));
    addEventListener("click", () => (this.stillUntil = 0));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.say("", false));
    addEventListener("resize", () => this.drawn.clear());
    this.poll();
  }

  /** @param {string} place  "TOPIC" or "TOPIC/PARTITION". */
  choose(place) {
    history.replaceState(null, "", `#${place}`);
    this.stillUntil = 0;
    if (this.frozen) this.toggleFreeze();
  }

  toggleFreeze() {
    this.frozen = !this.frozen;
    this.freeze.ariaPressed = `${this.frozen}`;
  }

  /** @param {string} text @param {string} line @param {string} label */
  button(text, line, label = text) {
    const attributes = { title: line, "aria-label": label, "data-key": line };
    // The second half of a double click would hit the button that has taken this one's place.
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail > 1 || this.post(line);
    return html("button.control", { onclick }, text, attributes);
  }

  /** @param {Node} node */
  controls({ name, kind, state, client_id }) {
    const server = kind === "broker" || kind === "controller";
    const node = server || /^[\w.-]+$/.test(client_id) ? client_id : `"${client_id}"`;
    const act = (/** @type {string} */ text, /** @type {string} */ verb) =>
      this.button(text, `${verb} ${node}`, `${text} ${nodeTitle(name)}`);
    const power = state === "down" ? act("Start", "start") : act("Crash", "crash");
    const pause = state === "paused" ? act("Resume", "resume") : act("Pause", "pause");
    const ofServer = server && [power, state !== "down" && pause];
    return html("span.controls.row.small", ofServer, act("Cut", "isolate"));
  }

  /** Returns the status of the answer. @param {string} line */
  async post(line) {
    const number = ++this.linesPosted;
    this.say(`${line} …`, false);
    const { report, status } = await runLine(line);
    if (status === 200 && report.hasChildNodes()) openReport(line, report);
    if (status !== 200) this.say(`✗ ${line}\n${report.textContent}`, true);
    // A success that comes late must not hide the answer to a later line.
    else if (number === this.linesPosted) this.say(`✓ ${line}`, false);
    return status;
  }

  /** @param {string} text @param {boolean} bad */
  say(text, bad) {
    const close = bad && iconButton("Close", "✕", () => this.say("", false));
    refill(this.reply, close, html("span", verbatim, text));
    this.reply.className = bad ? "alert bad" : "clipped soft";
  }

  /** @param {FeedStep} step */
  async openSource(step) {
    /** @type {Record<string, string>} */
    const sources = {};
    for (const file of [step.file, step.explainer ?? step.file])
      sources[file] ??= await (await fetch(`/source/${file}`)).text();
    const panel = html("div.source");
    openDialog(panel);
    drawCode(panel, step, sources);
  }

  /** @param {EventTarget | null} target */
  openRecord(target) {
    const part = target instanceof Element && target.closest("[data-show], [data-list]");
    if (!(part instanceof HTMLElement) || !this.state) return;
    const { show, list } = part.dataset;
    show ? openReport(`show ${show}`) : openFinder(this.state, list);
  }

  /** @param {string} why */
  showGone(why) {
    document.body.classList.add("gone");
    refill(this.address, html("b.bad", `✗ ${why || "The cluster does not answer."}`));
    this.drawn.clear();
  }

  // The next request waits for this one's answer, so a busy cluster is asked less often.
  async poll() {
    const chosen = location.hash;
    const silence = setTimeout(() => this.showGone(""), silenceMillis);
    const response = await fetch(`/state/${chosen.slice(1)}`).catch(() => undefined);
    const text = (await response?.text().catch(() => "")) ?? "";
    /** @type {Live | undefined} */
    const state = response?.ok && text ? JSON.parse(text) : undefined;
    if (state && this.hasChanged("steps", state.steps_told)) {
      const feed = fetch("/feed").then((answer) => answer.json());
      this.steps = (await feed.catch(() => this)).steps;
    }
    clearTimeout(silence);
    setTimeout(() => this.poll(), state ? pollMillis : 5 * pollMillis);
    if (!state) return this.showGone(text);
    document.body.classList.remove("gone");
    if (chosen === location.hash && performance.now() >= this.stillUntil) this.draw(state);
  }

  /**
   * A part that has not changed is left alone, with its selected text and its open list.
   * @param {string} part
   * @param {unknown} data
   */
  hasChanged(part, data) {
    const text = JSON.stringify(data);
    if (this.drawn.get(part) === text) return false;
    this.drawn.set(part, text);
    return true;
  }

  /** @param {Live} state */
  draw(state) {
    const { scene, servers, topics, topic, partitions, history: samples } = state;
    const before = this.state?.scene;
    this.state = state;
    if (topic && !location.hash) this.choose(topic);
    if (this.hasChanged("servers", servers)) this.address.textContent = servers.join(",");
    if (this.hasChanged("choices", [topics, topic, partitions])) this.drawChoices(state);
    if (this.frozen) return;
    const named = state.fates.wrong.flatMap(({ first }) => first.map(({ text }) => text));
    learnLabels([scene], named);
    const panel = livePanel(state, (text, line, label) => this.button(text, line, label));
    // Under traffic some part always changes. The others stay, with the button under the pointer.
    const shown = new Map([...this.panel.children].map((part) => [part.outerHTML, part]));
    const markup = panel.map((part) => (part ? part.outerHTML : ""));
    const parts = panel.map((part, i) => shown.get(markup[i]) ?? part);
    if (this.hasChanged("panel", markup)) refill(this.panel, parts);
    if (this.hasChanged("charts", [samples, state.steps_told]))
      refill(this.charts, samples.length > 0 && drawCharts(samples, this.steps));
    if (this.hasChanged("scene", [scene, samples.length > 0])) {
      const controls = (/** @type {Node} */ node) => this.controls(node);
      const layout = layoutFor(this.main, [scene], { replicas: true, live: true });
      drawPicture(this.picture, layout, { scene, before, controls });
    }
    // The feed holds still for a person who has scrolled back in it.
    const { scrollTop, scrollHeight, clientHeight } = this.feed;
    const isRead = scrollTop + clientHeight < scrollHeight - 4 && scrollTop !== this.feedTop;
    this.feed.classList.toggle("held", isRead);
    if (!isRead && this.hasChanged("feed", state.steps_told)) this.drawFeed(this.steps);
  }

  /** @param {Live} state */
  drawChoices({ topics, topic, partitions: { first, at_once, count } }) {
    const ranges = [];
    for (let from = 0; from < count; from += at_once) {
      const last = Math.min(from + at_once, count) - 1;
      const range = last > from ? `partitions ${from}–${last}` : `partition ${from}`;
      ranges.push([`${from}`, `${range} (${count} in all)`]);
    }
    refill(this.topics, optionsOf(topics, topic));
    refill(this.partitions, optionsOf(ranges, `${first}`));
    this.partitions.hidden = count <= at_once;
  }

  /** @param {FeedStep[]} steps */
  drawFeed(steps) {
    const row = (/** @type {FeedStep} */ step) =>
      html(
        `li.row.${step.kind}`,
        html("time.right", seconds(step.time)),
        html("span", step.kind === "fault" && "⚡\ufe0e ", sentence(step)),
        originButton(step, () => this.openSource(step)),
      );
    refill(this.feed, steps.map(row));
    this.feed.scrollTop = this.feed.scrollHeight;
    this.feedTop = this.feed.scrollTop;
  }
}
