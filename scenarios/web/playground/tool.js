// A question about the script: a small form, and below it the engine's answer.
import { html, refill } from "../page/dom.js";
import { textButton } from "../page/widgets.js";
import { Engine, Mistake } from "./engine.js";

/** @import {Ending, Script} from "./engine.js" */

/**
 * @typedef {object} Question
 * @property {string} verb
 * @property {Element[]} fields  Each control's name is a field of the request.
 * @property {(endings: Ending[]) => void} [offer]  Fills its lists for this script.
 * @property {boolean} [slow]  An edit does not ask it again.
 * @property {(engine: Engine, fields: Record<string, string>, onProgress: (runs: number) => void)
 *   => Promise<Element[] | null>} ask  What to show, or null if it was stopped.
 */

export class Tool {
  engine = new Engine();
  /** Null while the editor's script has no run. @type {Script | null} */
  script = null;
  /** @type {Ending[]} */
  endings = [];
  /** Whether the output is about this script. */
  asked = false;
  output = html("div.output");

  /** @param {Question} question */
  constructor(question) {
    this.question = question;
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.ask();
    };
    const onchange = (/** @type {Event} */ { target }) => {
      question.offer?.(this.endings);
      if (target instanceof HTMLSelectElement) this.ask();
    };
    const submit = html("button.control", question.verb);
    this.form = html("form.row", { onsubmit, onchange }, question.fields, submit);
    this.element = html("section.tool", this.form, this.output);
  }

  /** @param {Script | null} script @param {Ending[]} endings */
  follow(script, endings = this.endings) {
    this.engine.stop();
    Object.assign(this, { script, endings, asked: false });
    this.question.offer?.(endings);
    this.say(script ? `Press ${this.question.verb}.` : "First, the script must run.");
  }

  /** @param {string} text */
  say(text) {
    refill(this.output, html("p.hint", text));
  }

  async ask() {
    if (!this.script) return;
    this.asked = true;
    const typed = /** @type {Record<string, string>} */ (
      Object.fromEntries(new FormData(this.form))
    );
    const bar = html("progress", typed.runs ? { max: typed.runs, value: 0 } : {});
    const count = html("span");
    const onProgress = (/** @type {number} */ runs) => {
      if (typed.runs) bar.setAttribute("value", `${runs}`);
      refill(count, typed.runs ? `${runs} of ${typed.runs} runs` : `run ${runs}`);
    };
    const stop = () => {
      this.engine.stop();
      this.say(count.textContent ? `Stopped at ${count.textContent}.` : "Stopped.");
    };
    refill(this.output, html("p.working.row", bar, count, textButton("Stop", stop)));
    try {
      const shown = await this.question.ask(this.engine, { ...this.script, ...typed }, onProgress);
      if (shown) refill(this.output, shown);
    } catch (mistake) {
      if (!(mistake instanceof Mistake)) throw mistake;
      refill(this.output, html("p.mistake.bad", { role: "alert" }, mistake.message));
    }
  }
}
