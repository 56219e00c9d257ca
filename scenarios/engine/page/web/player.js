// Steps through a lesson. Where it stands is one Place, which the address remembers.
import { choiceButtons } from "./ask.js";
import { drawCaption } from "./caption.js";
import { drawComparison } from "./compare.js";
import { drawControls, drawTabs, views } from "./controls.js";
import { html, refill, themeButton } from "./dom.js";
import { openExplanation } from "./explain.js";
import { learnLabels } from "./labels.js";
import { drawSequence } from "./sequence.js";
import { drawSource } from "./source.js";
import { drawPicture, layoutFor } from "./picture.js";
import { makeTimeline } from "./timeline.js";
import { drawVerdict } from "./verdict.js";

/** @import {Lesson, Run} from "./data.js" */
/** @typedef {{run: number, step: number, view: string}} Place  The comparison is run -1. */

export class Player {
  /** @type {Place} */
  place = { run: 0, step: 0, view: "picture" };
  /** @type {Map<Run, import("./picture.js").Layout>} */
  layouts = new Map();
  /** What was predicted, by run and line. @type {Map<string, number>} */
  predictions = new Map();
  playing = 0;
  addressing = 0;

  tabs = html("nav.tabs", { "aria-label": "Variants" });
  main = html("main", { onclick: (event) => this.explain(event.target) });
  caption = html("section", { "aria-live": "polite" });
  buttons = html("div.buttons");
  switches = html("div.switches");
  timeline = makeTimeline((step) => this.go({ step }));

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    const allSteps = lesson.runs.flatMap(({ steps }) => steps);
    learnLabels(
      allSteps.map(({ scene }) => scene),
      [
        ...allSteps.flatMap(({ ask }) => ask?.choices.flatMap(({ labels }) => labels) ?? []),
        ...lesson.runs.flatMap(({ verdict }) => verdict.rows.map(({ label }) => label)),
      ],
    );
    // With a coordinator and several partitions, the followers' logs would leave no room for what matters.
    this.replicas = !lesson.runs.some(({ steps }) => {
      const { nodes, partitions } = steps[steps.length - 1].scene;
      return (
        partitions.length > 1 && nodes.some(({ kind }) => kind === "coordinator" || kind === "job")
      );
    });
    const links = lesson.links.map(({ text, href }) => html("a", { href }, text));
    document.body.append(
      html(
        "header.top",
        {},
        html("h1", { title: lesson.title }, lesson.name.replace(/\.scenario$/, "")),
        this.tabs,
        html("nav.links", {}, links),
        themeButton(),
      ),
      this.main,
      this.caption,
      html("footer", {}, this.buttons, this.timeline.element, this.switches),
    );
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("resize", () => {
      this.layouts.clear();
      this.draw();
    });
    this.followAddress();
  }

  get run() {
    return this.lesson.runs[Math.max(0, this.place.run)];
  }

  followAddress() {
    const { runs, shown, comparison } = this.lesson;
    const address = new URLSearchParams(location.hash.slice(1));
    const named = runs.findIndex(({ name }) => name === address.get("run"));
    this.go({
      run: named >= 0 ? named : comparison ? -1 : shown,
      step: (parseInt(address.get("step") ?? "") || 1) - 1,
      view: views.find((view) => view === address.get("view")) ?? "picture",
    });
  }

  /** @param {Partial<Place>} change */
  go(change) {
    clearTimeout(this.playing);
    this.playing = 0;
    const place = Object.assign(this.place, change);
    place.step = Math.max(0, Math.min(place.step, this.run?.steps.length - 1 || 0));
    const address = new URLSearchParams(
      place.run < 0 ? {} : { run: this.run.name, step: `${place.step + 1}` },
    );
    if (place.view !== "picture") address.set("view", place.view);
    // Browsers refuse to change the address as fast as a held key repeats.
    clearTimeout(this.addressing);
    this.addressing = setTimeout(() => history.replaceState(null, "", `#${address}`), 120);
    this.draw();
  }

  toggleReplicas() {
    this.replicas = !this.replicas;
    this.layouts.clear();
    this.draw();
  }

  /** @param {number} steps */
  move(steps) {
    if (this.place.run >= 0) this.go({ step: this.place.step + steps });
    else if (steps > 0 && this.run) this.go({ run: 0, step: 0 });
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
    this.predictions.set(`${this.place.run} ${step.line}`, i);
    this.draw();
  }

  /** @param {Element} clicked */
  explain(clicked) {
    const label = clicked.closest("[data-record]")?.getAttribute("data-record");
    if (label == null) return;
    this.go({});
    const go = (/** @type {number} */ step) => this.go({ step, view: "picture" });
    openExplanation({ run: this.run, now: this.place.step, go }, label);
  }

  // One size for a whole run, found by trying some of its scenes, so that the picture holds still.
  /** @param {HTMLElement} picture */
  layout(picture) {
    let layout = this.layouts.get(this.run);
    if (layout) return layout;
    const scenes = this.run.steps.map(({ scene }) => scene);
    layout = layoutFor(scenes, { replicas: this.replicas, sequences: this.run.sequences });
    const stride = Math.ceil(scenes.length / 12);
    for (let i = scenes.length - 1; i >= 0; i -= stride)
      drawPicture(picture, layout, { scene: scenes[i], varied: this.lesson.varied });
    this.layouts.set(this.run, layout);
    return layout;
  }

  draw() {
    const { lesson, run, place } = this;
    document.body.classList.toggle("comparing", place.run < 0);
    const panel = (/** @type {string} */ name) => {
      refill(this.main, html(`div.${name}`));
      return /** @type {HTMLElement} */ (this.main.firstElementChild);
    };
    drawTabs(this);
    if (place.run < 0) {
      return drawComparison(panel("comparison"), lesson, (run, step) => this.go({ run, step }));
    }

    const step = run.steps[place.step];
    const chosen = this.predictions.get(`${place.run} ${step.line}`);
    drawCaption(this.caption, step, {
      choices: step.ask && choiceButtons(step, chosen, (choice) => this.predict(choice)),
      openSource: () => this.go({ view: place.view === "source" ? "picture" : "source" }),
    });
    drawControls(this);

    if (place.view === "source") return drawSource(panel("source"), lesson, step);
    if (place.view === "messages") return drawSequence(panel("sequence"), run, place.step);
    if (step.kind === "verdict")
      return drawVerdict(panel("verdict"), run, (step) => this.go({ step }));
    const picture = panel("picture");
    // A tall caption takes room from this picture only.
    const layout = this.layout(picture);
    drawPicture(picture, this.caption.style.height ? { ...layout } : layout, {
      ...step,
      varied: this.lesson.varied,
      before: run.steps[place.step - 1]?.scene,
    });
  }
}
