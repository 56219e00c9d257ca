// A question about the script: a small form, and below it the engine's answer.
import { html, refill } from "../page/dom.js";
import { formOf, textButton } from "../page/widgets.js";
import { Engine } from "./engine.js";

/** @import {Playground} from "./main.js" */

/**
 * @typedef {object} Question
 * @property {"compare" | "explain" | "explore"} action
 * @property {string} verb
 * @property {(page: Playground) => Element[]} fields  Each control's name is a field of the request.
 * @property {(answer: any, page: Playground) => import("../page/dom.js").Child[]} show
 */

export class Tool {
  engine = new Engine();
  /** The request that the output is about. */
  asked = "";
  form = formOf(() => this.ask());
  output = html("div.output");
  element = html("section", this.form, this.output);

  /** @param {Question} question @param {Playground} page */
  constructor(question, page) {
    this.question = question;
    this.page = page;
    this.form.oninput = ({ target }) => {
      const { name, value, localName } = /** @type {HTMLInputElement} */ (target);
      if (name === "vary") delete page.chosen.grid; // It names a run of the old comparison.
      page.choose({ [name]: value });
      if (localName === "select") this.open();
    };
  }

  get request() {
    const typed = Object.fromEntries(new FormData(this.form));
    return /** @type {Record<string, string>} */ ({ ...this.page.script, ...typed });
  }

  /** Drops the answer, which is about another script. @param {string} hint */
  reset(hint) {
    this.engine.stop();
    this.asked = "";
    refill(this.output, html("p.hint.soft", hint));
  }

  /** Fills the form for the script that was played, and asks unless it has that answer. */
  open(asks = true) {
    const submit = html("button.control", { "data-key": "ask" }, this.question.verb);
    refill(this.form, this.question.fields(this.page), submit);
    if (asks && this.asked !== JSON.stringify(this.request)) this.ask();
  }

  async ask() {
    if (this.page.endings.length === 0) return;
    const request = this.request;
    this.asked = JSON.stringify(request);
    const bar = html("progress", request.runs ? { max: request.runs, value: 0 } : {});
    const count = html("span");
    const onProgress = (/** @type {number} */ runs) => {
      if (request.runs) bar.value = runs;
      refill(count, request.runs ? `${runs} of ${request.runs} runs` : `run ${runs}`);
    };
    const stop = () => this.reset(`Stopped${count.textContent && " at "}${count.textContent}.`);
    refill(this.output, html("p.working.row", bar, count, textButton("Stop", stop)));
    const answer = await this.engine.ask(this.question.action, request, onProgress);
    if ("error" in answer) refill(this.output, html("p.bad", { role: "alert" }, answer.error));
    else refill(this.output, this.question.show(answer, this.page));
  }
}
