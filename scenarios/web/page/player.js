// Steps through a lesson. Where it stands is one Place, which the address remembers.
import { framed, readAddress, writeAddress } from "./address.js";
import { drawCaption } from "./caption.js";
import { drawControls, drawLinks, drawTabs } from "./controls.js";
import { stepShowing } from "./data.js";
import { html, refill, verbatim } from "./dom.js";
import { listenToKeys, listenToSwipes } from "./keys.js";
import { learnLabels } from "./labels.js";
import { layoutFor } from "./layout.js";
import { drawComparison, drawExplanation, drawVerdict } from "./panels.js";
import { drawPicture, followAction } from "./picture.js";
import { drawSequence } from "./sequence.js";
import { drawSource } from "./source.js";
import { drawTerms } from "./terms.js";
import { themeButton } from "./theme.js";
import { drawTimeline } from "./timeline.js";

/** @import {Place} from "./address.js" */
/** @import {Lesson, Node} from "./data.js" */

export class Player {
  /** @type {Place} */
  place = { run: -1, step: 0 };
  /** Of the run that is shown. @type {import("./layout.js").Layout | undefined} */
  layout;
  /** The `vote` of each run that the reader has left. @type {Record<number, string | undefined>} */
  earlierVotes = {};
  playing = 0;
  usualLogs = "all"; // Until the reader chooses.

  tabs = html("nav.tabs", { "aria-label": "Variants" });
  links = html("nav.links");
  complaint = html("p.alert.bad", { role: "alert", onclick: () => this.go({}) });
  main = html("main", { onclick: (event) => this.explain(event.target) });
  caption = html("section", { "aria-live": "polite" });
  buttons = html("div.buttons");
  count = html("span.count.soft");
  slider = html("input", { type: "range", min: 1, "aria-label": "Step" });
  marks = html("div.marks");
  timeline = html("div.timeline", this.slider, this.marks);
  switches = html("div.switches");
  footer = html("footer", this.buttons, this.count, this.timeline, this.switches);
  explanation = html("dialog", { closedby: "any", oncancel: () => this.go({}) });

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    const name = lesson.name.replace(/\.scenario$/, "");
    const heading = !framed && html("h1.clipped", { title: lesson.title }, verbatim, name);
    const top = html("header.top", heading, this.tabs, this.links, !framed && themeButton());
    document.body.append(top, this.complaint, this.main, this.caption, this.footer);
    document.body.append(this.explanation);
    this.slider.oninput = () =>
      this.go({ step: this.stops.find((stop) => stop + 1 >= this.slider.valueAsNumber) });
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("resize", () => this.refit());
    listenToKeys(this);
    listenToSwipes(this);
    this.load(lesson);
  }

  /** The playground calls this again after each edit. @param {Lesson} lesson */
  load(lesson) {
    this.lesson = lesson;
    this.earlierVotes = {};
    document.title = lesson.title || lesson.name;
    const scenes = lesson.runs.flatMap(({ steps }) => steps.map((step) => step.full_scene));
    const offered = lesson.questions.flatMap(({ choices }) => choices.flatMap((one) => one.labels));
    const judged = lesson.runs.flatMap(({ verdict }) => verdict.labels);
    learnLabels(scenes, [...offered, ...judged]);
    // With a coordinator and several partitions, the followers' logs would leave no room for what matters.
    const coordinates = (/** @type {Node} */ { kind }) => kind === "coordinator" || kind === "job";
    const crowded = scenes.some((at) => at.partitions.length > 1 && at.nodes.some(coordinates));
    this.usualLogs = crowded ? "leaders" : "all";
    this.followAddress();
  }

  get run() {
    return this.lesson.runs[Math.max(0, this.place.run)];
  }

  get step() {
    return this.run?.steps[this.place.step];
  }

  /** The places of the steps that the arrows stop at. A link may lead to any other. */
  get stops() {
    const { steps: all, step } = this.place;
    return [...this.run.steps.keys()].filter((i) => all || i === step || !this.run.steps[i].minor);
  }

  /** Which of the lesson's questions this step asks or answers, or -1. */
  get question() {
    const asks = this.step.kind === "ask" || this.step.kind === "reveal";
    return this.lesson.questions.findIndex(({ line }) => asks && line === this.step.line);
  }

  /** For each question, the number of the choice that was predicted, or 0. */
  get votes() {
    return this.lesson.questions.map((_, i) => Number(this.place.vote?.split("-")[i]) || 0);
  }

  followAddress() {
    const { place, complaint } = readAddress(this.lesson);
    this.place = place;
    this.layout = undefined;
    drawLinks(this);
    this.go(place);
    this.complaint.textContent = complaint;
  }

  /** An explanation stays open only if the change names its record. @param {Partial<Place>} change */
  go(change) {
    clearTimeout(this.playing);
    this.playing = 0;
    this.complaint.textContent = "";
    const before = this.place;
    this.earlierVotes[before.run] = before.vote;
    const vote = this.earlierVotes[change.run ?? before.run];
    const place = { ...before, vote, record: undefined, ending: undefined, ...change };
    this.place = place;
    place.step = Math.max(0, Math.min(place.step, this.run?.steps.length - 1 || 0));
    writeAddress(place, this.lesson.runs[place.run], before.run < 0 && place.run >= 0);
    if (place.run !== before.run || "logs" in change || "steps" in change) this.layout = undefined;
    if (place.run >= 0) drawControls(this);
    // Behind an explanation all stays as it is, so that the focus can return to the record.
    if (Object.keys(change).some((key) => key !== "record" && key !== "ending")) this.draw();
    drawExplanation(this);
  }

  /** @type {import("./report.js").Jump} */
  jump = (entry, run = this.place.run) =>
    this.go({ run, step: stepShowing(this.lesson.runs[run], entry), view: undefined });

  /** To that view, or from it back to the picture. @param {string} view */
  toggleView(view) {
    this.go({ view: this.place.view === view ? undefined : view });
  }

  toggleReplicas() {
    this.go({ logs: (this.place.logs ?? this.usualLogs) === "leaders" ? "all" : "leaders" });
  }

  toggleSteps() {
    this.go({ steps: this.place.steps ? undefined : "all" });
  }

  refit() {
    this.layout = undefined;
    this.draw();
  }

  /** @param {number} way  1 or -1. */
  move(way) {
    const { run, step } = this.place;
    if (step + way < 0 && this.lesson.comparison) this.go({ run: -1 });
    else if (run >= 0) this.go({ step: this.stops[this.stops.indexOf(step) + way] ?? step });
    else if (way > 0 && this.run) this.go({ run: 0, step: 0 });
  }

  // To the next fault, caption or question.
  skip() {
    const { run, step } = this.place;
    const next = this.run?.steps.findIndex(({ kind }, i) => i > step && kind !== "event");
    if (run >= 0 && next >= 0) this.go({ step: next });
  }

  // Playing stops by itself at a question, and at the end.
  playOrPause() {
    if (this.playing || !this.run) return this.go({});
    const advance = () => {
      this.move(1);
      const { kind, text } = this.step;
      if (kind === "ask" || kind === "verdict") return;
      this.playing = setTimeout(advance, 1200 + 25 * text.length);
      drawControls(this);
    };
    advance();
  }

  /** @param {number} i  Which of the choices. */
  predict(i) {
    if (this.step?.kind !== "ask" || !this.lesson.questions[this.question].choices[i]) return;
    this.go({ vote: this.votes.with(this.question, i + 1).join("-") });
  }

  /** @param {Element} clicked */
  explain(clicked) {
    const record = clicked.closest("[data-record]")?.getAttribute("data-record");
    if (typeof record === "string") this.go({ record });
  }

  draw() {
    const { lesson, run, step, place } = this;
    document.body.classList.toggle("comparing", place.run < 0);
    const scrolled = this.main.querySelector(".picture")?.scrollTop ?? 0;
    const panel = (/** @type {string} */ name) => {
      refill(this.main);
      return this.main.appendChild(html(`div.${name}`));
    };
    drawTabs(this);
    if (place.run < 0) return drawComparison(panel("comparison"), this);
    drawTimeline(this);
    drawCaption(this);
    if (place.view === "source") return drawSource(panel("source.card"), lesson, step);
    if (place.view === "messages") return drawSequence(panel("sequence"), run, place.step);
    if (step.kind === "start" && lesson.terms.length > 0)
      return drawTerms(panel("new-terms"), lesson.terms);
    if (step.kind === "verdict") return drawVerdict(panel("verdict"), this);

    const picture = panel("picture");
    const scenes = run.steps.map((each) => (place.steps ? each.full_scene : each.scene));
    const replicas = (place.logs ?? this.usualLogs) !== "leaders";
    this.layout ??= layoutFor(this.main, scenes, { replicas, sequences: run.sequences });
    // A tall caption takes room from this picture only.
    const layout = this.caption.style.height ? { ...this.layout } : this.layout;
    const before = scenes[this.stops[this.stops.indexOf(place.step) - 1]];
    const moment = { ...step, scene: scenes[place.step], before, varied: lesson.varied };
    drawPicture(picture, layout, moment);
    picture.scrollTop = scrolled;
    followAction(picture);
  }
}
