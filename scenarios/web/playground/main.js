// The playground: an editor, and beside it the run of whatever the editor holds.
//
//   an edit --> the engine plays the script --> a mistake is marked, or the new page is shown
//           --> the address follows, so that it is always a link to this script
import { html, refill, verbatim } from "../page/dom.js";
import { themeButton } from "../page/theme.js";
import { pageLink, tabButton, textButton } from "../page/widgets.js";
import { Editor } from "./editor.js";
import { Engine, Mistake } from "./engine.js";
import { Frame } from "./frame.js";
import { hashOf, keepDraft, readAddress, readFile, saveFile } from "./keeping.js";
import { comparing, explaining, exploring } from "./questions.js";
import { Tool } from "./tool.js";

/** @import {Ending, Script, Tables} from "./engine.js" */

class Playground {
  name = "script";
  view = "Run";
  engine = new Engine();
  title = html("h1.clipped", verbatim);
  tabs = html("nav.views.row");
  notice = html("p.notice", { role: "status", onclick: () => refill(this.notice) });
  status = html("section.status");
  addressing = 0;
  reporting = 0;

  /** @param {Tables} tables @param {Engine} helper  For suggestions, which never wait for a run. */
  constructor(tables, helper) {
    this.tables = tables;
    this.player = new Frame("The run", tables.empty_page, () => this.updateAddressSoon());
    this.editor = new Editor(tables, helper, () => this.edited());
    /** @type {Record<string, Tool>} */
    this.tools = {
      Compare: new Tool(comparing(tables)),
      Explain: new Tool(explaining()),
      Explore: new Tool(exploring(tables, (script) => this.open(script))),
    };
    /** @type {Record<string, Element>} */
    this.panels = {
      Script: html("section.script", verbatim, this.editor.view.dom),
      Run: this.player.element,
    };
    for (const [name, tool] of Object.entries(this.tools)) this.panels[name] = tool.element;

    const picker = html("input", { type: "file", hidden: "" });
    picker.onchange = () => this.openFile(picker.files?.[0]).then(() => (picker.value = ""));
    const files = html(
      "nav.links",
      picker,
      textButton("Open", () => picker.click()),
      textButton("Save", () => saveFile(this.script)),
      textButton("Link", () => this.share()),
      pageLink({ text: "Lessons", href: "index.html" }),
      themeButton(),
    );
    const header = html("header.top", this.title, this.tabs, files);
    document.body.append(header, this.notice, ...Object.values(this.panels), this.status);
    addEventListener("hashchange", () => this.followAddress());
    // A phone shows one panel at a time, and its user has come to edit.
    this.show(matchMedia("(width < 900px)").matches ? "Script" : "Run");
    this.followAddress();
  }

  /** @returns {Script} */
  get script() {
    return { name: this.name, text: this.editor.text };
  }

  /** @param {string} view */
  show(view) {
    this.view = view;
    const tab = (/** @type {string} */ name) =>
      tabButton(name, name === view, () => this.show(name), name);
    refill(this.tabs, Object.keys(this.panels).map(tab));
    for (const [name, panel] of Object.entries(this.panels))
      panel.classList.toggle("shown", name === view);
    if (this.tools[view]?.asked === false) this.tools[view].ask();
  }

  /** @param {Script} script @param {string} place */
  load({ name, text }, place) {
    this.name = name;
    document.title = `${name} · minikafka playground`;
    refill(this.title, name);
    refill(this.notice);
    this.editor.replace(text);
    this.player.place = place;
    this.play();
  }

  async followAddress() {
    clearTimeout(this.addressing);
    try {
      const { script, place } = await readAddress(this.tables);
      this.load(script, place);
    } catch (mistake) {
      if (!(mistake instanceof Mistake)) throw mistake;
      if (!this.editor.text) this.load(this.script, "");
      refill(this.notice, `This link cannot be opened: ${mistake.message}.`);
    }
  }

  /** Back returns to the script that it replaces. @param {Script} script */
  async open(script) {
    await this.updateAddress();
    history.pushState(null, "", await hashOf(script, "", this.tables));
    this.show("Run");
    this.load(script, "");
  }

  /** @param {File} [file] */
  async openFile(file) {
    try {
      if (file) await this.open(await readFile(file, this.tables));
    } catch (mistake) {
      if (!(mistake instanceof Mistake)) throw mistake;
      refill(this.notice, `${file?.name} cannot be opened: ${mistake.message}.`);
    }
  }

  async share() {
    await this.updateAddress();
    const where =
      location.protocol === "file:"
        ? " It works wherever this folder has the same path. Elsewhere, put the part from # on after playground.html."
        : "";
    try {
      await navigator.clipboard.writeText(location.href);
      refill(this.notice, `The link to this script is copied.${where}`);
    } catch {
      refill(this.notice, `The address of this page is the link to this script.${where}`);
    }
  }

  edited() {
    keepDraft(this.script);
    this.updateAddressSoon();
    this.play();
  }

  // Browsers refuse to change the address as fast as people type.
  updateAddressSoon() {
    clearTimeout(this.addressing);
    this.addressing = setTimeout(() => this.updateAddress(), 300);
  }

  async updateAddress() {
    const [{ text }, before] = [this.script, location.hash];
    const hash = await hashOf(this.script, this.player.place, this.tables);
    if (text !== this.editor.text || before !== location.hash) return;
    history.replaceState(null, "", hash);
    keepDraft(null);
  }

  /** Most lines are wrong while they are typed, and most runs are quick. @param {() => void} report */
  reportSoon(report) {
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => {
      this.player.outdate();
      report();
    }, 400);
  }

  async play() {
    const script = this.script;
    for (const tool of Object.values(this.tools)) tool.follow(null);
    const tell = (/** @type {(Element | string)[]} */ ...parts) =>
      refill(this.status, html("p.working.row", parts));
    const stop = () => {
      this.engine.stop();
      const again = textButton("Play again", () => this.play());
      tell("Stopped.", again);
    };
    this.reportSoon(() => tell(html("progress"), textButton("Stop", stop)));
    try {
      const answer = await this.engine.ask("play", script);
      if (!answer) return;
      clearTimeout(this.reporting);
      this.player.show(answer.data);
      this.reportEndings(answer.endings);
      for (const tool of Object.values(this.tools)) tool.follow(script, answer.endings);
      if (!this.tools[this.view]?.question.slow) this.tools[this.view]?.ask();
    } catch (mistake) {
      if (!(mistake instanceof Mistake)) throw mistake;
      this.reportSoon(() => this.reportMistake(mistake));
    }
  }

  /** @param {number} line */
  lineLink(line) {
    const onclick = () => {
      if (!this.editor.view.dom.checkVisibility({ visibilityProperty: true })) this.show("Script");
      this.editor.goTo(line);
    };
    return html("button.line", { onclick }, `Line ${line}:`);
  }

  /** @param {Mistake} mistake */
  reportMistake({ line, message }) {
    this.editor.mark(line ? [{ line, message, severity: "error" }] : []);
    const link = line > 0 && this.lineLink(line);
    refill(this.status, html("p.mistake.bad", { role: "alert" }, link, ` ${message}`));
  }

  /** @param {Ending[]} endings */
  reportEndings(endings) {
    const marks = endings.flatMap(({ variant, failures }) =>
      failures.map(({ line, text }) => ({
        line,
        message: `${variant && `In ${variant}, `}${text}`,
        severity: /** @type {const} */ ("warning"),
      })),
    );
    this.editor.mark(marks);
    const ending = (/** @type {Ending} */ { variant, summary, harmed }) => {
      const name = html("b", verbatim, `${variant || "as written"}: `);
      return html(harmed ? "p.ending.bad" : "p.ending", name, summary);
    };
    const [first] = marks;
    const stale = /^\s*note\b/im.test(this.editor.text) && " The notes may be out of date too.";
    const warning =
      first && html("p.warning", this.lineLink(first.line), ` ${first.message}.`, stale);
    refill(this.status, endings.map(ending), warning);
  }
}

const helper = new Engine();
new Playground(/** @type {Tables} */ (await helper.ask("tables")), helper);
