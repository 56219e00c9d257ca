// Steps through a lesson. Where it stands is one Place, which the address remembers.
import { framed, readAddress, writeAddress } from "./address.js";
import { choiceButtons } from "./ask.js";
import { drawCaption } from "./caption.js";
import { drawComparison } from "./compare.js";
import { drawControls, drawLinks, drawTabs } from "./controls.js";
import { html, refill, verbatim } from "./dom.js";
import { drawExplanation } from "./explain.js";
import { learnLabels } from "./labels.js";
import { plainScenes } from "./plain.js";
import { drawSequence } from "./sequence.js";
import { drawSource } from "./source.js";
import { layoutFor } from "./layout.js";
import { drawPicture, followAction } from "./picture.js";
import { themeButton } from "./theme.js";
import { drawTerms } from "./terms.js";
import { makeTimeline } from "./timeline.js";
import { drawVerdict } from "./verdict.js";

/** @import {Place, Votes} from "./address.js" */
/** @import {Lesson, Node} from "./data.js" */

export class Player {
  /** Of the run that is shown. @type {import("./layout.js").Layout | undefined} */
  layout;
  /** By run. @type {Map<number, Votes>} */
  predictions = new Map();
  playing = 0;
  usualLogs = "all"; // Until the reader chooses.

  tabs = html("nav.tabs", { "aria-label": "Variants" });
  links = html("nav.links");
  complaint = html("p.alert.bad", { role: "alert", onclick: () => this.go({}) });
  main = html("main", { onclick: (event) => this.explain(event.target) });
  caption = html("section", { "aria-live": "polite" });
  buttons = html("div.buttons");
  count = html("span.count.soft");
  switches = html("div.switches");
  footer = html("footer");
  timeline = makeTimeline((step) => this.go({ step: this.stops.find((stop) => stop >= step) }));
  explanation = html("dialog.explanation", {
    onclick: ({ target }) => target === this.explanation && this.go({}),
    oncancel: () => this.go({}),
  });

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.place = readAddress(lesson).place;
    this.footer.append(this.buttons, this.count, this.timeline.element, this.switches);
    const name = lesson.name.replace(/\.scenario$/, "");
    const heading = !framed && html("h1.clipped", { title: lesson.title }, verbatim, name);
    document.body.append(
      html("header.top", heading, this.tabs, this.links, !framed && themeButton()),
      this.complaint,
      this.main,
      this.caption,
      this.footer,
      this.explanation,
    );
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("resize", () => this.refit());
    this.load(lesson);
  }

  /** The playground calls this again after each edit. @param {Lesson} lesson */
  load(lesson) {
    this.lesson = lesson;
    this.predictions.clear();
    const steps = lesson.runs.flatMap((run) => run.steps);
    const scenes = steps.map(({ scene }) => scene);
    const offered = steps.flatMap(({ ask }) => ask?.choices.flatMap(({ labels }) => labels) ?? []);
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

  /** The places of the steps that the arrows stop at. A link may lead to any other. */
  get stops() {
    const { all, step } = this.place;
    return [...this.run.steps.keys()].filter((i) => all || i === step || !this.run.steps[i].minor);
  }

  get votes() {
    const votes = this.predictions.get(this.place.run) ?? new Map();
    this.predictions.set(this.place.run, votes);
    return votes;
  }

  followAddress() {
    const { place, votes, complaint } = readAddress(this.lesson);
    this.place = place;
    this.layout = undefined;
    this.predictions.set(place.run, votes);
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
    const place = (this.place = { ...before, record: null, ending: false, ...change });
    place.step = Math.max(0, Math.min(place.step, this.run?.steps.length - 1 || 0));
    if (place.run !== before.run) this.layout = undefined;
    const leavesGrid = before.run < 0 && place.run >= 0;
    writeAddress(place, this.lesson.runs[place.run], this.votes, leavesGrid);
    // Behind an explanation all stays as it is, so that the focus can return to the record.
    const moved = ["run", "step", "view"].some((key) => key in change);
    if (moved) this.draw();
    else if (place.run >= 0) drawControls(this);
    drawExplanation(this.explanation, this.run, place, (change) => this.go(change));
  }

  toggleReplicas() {
    this.go({ logs: (this.place.logs ?? this.usualLogs) === "leaders" ? "all" : "leaders" });
    this.refit();
  }

  toggleSteps() {
    this.go({ all: !this.place.all });
    this.refit();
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
    if (this.playing) return this.go({});
    const advance = () => {
      this.move(1);
      const { kind, text } = this.run.steps[this.place.step];
      if (kind !== "ask" && kind !== "verdict")
        this.playing = setTimeout(advance, 1200 + 25 * text.length);
      drawControls(this);
    };
    if (this.run) advance();
  }

  /** @param {number} i  Which of the choices. */
  predict(i) {
    const step = this.run?.steps[this.place.step];
    if (step?.kind !== "ask" || !step.ask?.choices[i]) return;
    this.votes.set(step.line, i);
    this.go({ step: this.place.step });
  }

  /** @param {Element} clicked */
  explain(clicked) {
    const record = clicked.closest("[data-record]")?.getAttribute("data-record");
    if (typeof record === "string") this.go({ record });
  }

  /** @param {import("./data.js").Step} step */
  smallPrint({ kind, defaults }) {
    const { lesson, place } = this;
    const next = !lesson.comparison && lesson.runs[place.run + 1];
    if (kind === "verdict" && next)
      return `Now open the tab “${next.name}”, which has other settings.`;
    if (!defaults || place.all) return defaults;
    return lesson.basics ? "" : "Some defaults are not Kafka's here. All Steps lists them.";
  }

  draw() {
    const { lesson, run, place } = this;
    document.body.classList.toggle("comparing", place.run < 0);
    const scrolled = this.main.querySelector(".picture")?.scrollTop ?? 0;
    const panel = (/** @type {string} */ name) => {
      const made = html(`div.${name}`);
      refill(this.main, made);
      return made;
    };
    drawTabs(this);
    if (place.run < 0) {
      return drawComparison(panel("comparison"), lesson, (to) => this.go(to));
    }

    const step = run.steps[place.step];
    const chosen = this.votes.get(step.line);
    const basics = lesson.basics && !place.all;
    const text = (place.all && step.full_text) || step.text;
    drawCaption(
      this.caption,
      { ...step, text, smallPrint: this.smallPrint(step) },
      {
        choices: step.ask && choiceButtons(step, chosen, (choice) => this.predict(choice)),
        openSource: () => this.go({ view: place.view === "source" ? "picture" : "source" }),
      },
    );
    drawControls(this);

    if (place.view === "source") return drawSource(panel("source"), lesson, step);
    if (place.view === "messages") return drawSequence(panel("sequence"), run, place.step);
    if (step.kind === "start" && lesson.terms.length > 0)
      return drawTerms(panel("new-terms"), lesson.terms);
    if (step.kind === "verdict") return drawVerdict(panel("verdict"), run, (to) => this.go(to));
    const picture = panel(basics ? "picture.basics" : "picture");
    const scenes = plainScenes(run, { basics, all: place.all });
    const replicas = (place.logs ?? this.usualLogs) !== "leaders";
    this.layout ??= layoutFor(this.main, scenes, { replicas, sequences: run.sequences });
    // A tall caption takes room from this picture only.
    const layout = this.caption.style.height ? { ...this.layout } : this.layout;
    const before = scenes[this.stops[this.stops.indexOf(place.step) - 1]];
    drawPicture(picture, layout, {
      ...step,
      scene: scenes[place.step],
      varied: lesson.varied,
      before,
    });
    picture.scrollTop = scrolled;
    followAction(picture);
  }
}
