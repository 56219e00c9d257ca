// The playground: an editor, and beside it the run of whatever the editor holds.
//
//   an edit --> the engine plays the script --> its mistakes are marked, or the new page is shown
//           --> the address follows, so that it is always a link to this script
import ownLessons from "built:lessons.txt";
import { html, refill, verbatim } from "../page/dom.js";
import { themeButton } from "../page/theme.js";
import { pageLink, tabButton, textButton } from "../page/widgets.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { Frame } from "./frame.js";
import { drawReference, offerTemplates } from "./help.js";
import { hashOf, keepDraft, readAddress, readFile, saveFile } from "./keeping.js";
import { comparing, explaining, exploring } from "./questions.js";
import { Tool } from "./tool.js";

/** @import {Ending, Mark, Script, Tables} from "./engine.js" */

export class Playground {
  /** The player's address. */
  place = "";
  /** The panel that is shown, and what the user has set in the forms. @type {Record<string, string>} */
  chosen = {};
  /** Empty while the editor's script has no run. @type {Ending[]} */
  endings = [];
  engine = new Engine();
  name = html("input.control", verbatim, { "aria-label": "Name", oninput: () => this.edited() });
  tabs = html("nav.views.row");
  notice = html("p.notice.wide", { role: "status", onclick: () => refill(this.notice) });
  status = html("section.status");
  addressing = 0;
  reporting = 0;

  /** @param {Tables} tables @param {Engine} helper  For suggestions, which never wait for a run. */
  constructor(tables, helper) {
    this.tables = tables;
    this.player = new Frame("The run", tables.empty_page, (place) => {
      this.place = place;
      this.updateAddressSoon();
    });
    this.editor = new Editor(tables, helper, () => this.edited());
    /** @type {Record<string, Tool>} */
    this.tools = {
      Compare: new Tool(comparing, this),
      Explain: new Tool(explaining, this),
      Explore: new Tool(exploring, this),
    };
    /** @type {Map<string, Element>} */
    this.panels = new Map();
    this.panels.set("Script", html("section.script", verbatim, this.editor.view.dom));
    this.panels.set("Run", this.player.element);
    for (const [name, tool] of Object.entries(this.tools)) this.panels.set(name, tool.element);
    this.panels.set("Reference", drawReference(tables.commands));

    const picker = html("input", { type: "file", hidden: "" });
    picker.onchange = () => this.openFile(picker.files?.[0]).then(() => (picker.value = ""));
    const files = html(
      "nav.links",
      picker,
      textButton("New", () => offerTemplates((script) => this.open(script, "Script"))),
      textButton("Open", () => picker.click()),
      textButton("Save", () => saveFile(this.script)),
      textButton("Link", () => this.share()),
      pageLink({ text: "Lessons", href: "index.html" }),
      themeButton(),
    );
    const header = html("header.top.wide", this.name, this.tabs, files);
    document.body.append(header, this.notice, ...this.panels.values(), this.status);
    addEventListener("hashchange", () => this.followAddress());
    this.followAddress();
  }

  /** @returns {Script} */
  get script() {
    return { name: this.name.value.trim() || "script", text: this.editor.text };
  }

  /** @param {Record<string, string>} change */
  choose(change) {
    Object.assign(this.chosen, change);
    this.updateAddressSoon();
  }

  /** @param {string} wanted @param {Record<string, string>} change */
  show(wanted, change = {}) {
    // A phone shows one panel at a time, and its user has come to edit.
    const first = matchMedia("(width < 900px)").matches ? "Script" : "Run";
    const panel = this.panels.has(wanted) && wanted !== "Script" ? wanted : first;
    this.choose({ ...change, panel });
    const tab = (/** @type {string} */ name) =>
      tabButton(name, name === panel, () => this.show(name), name);
    refill(this.tabs, [...this.panels.keys()].map(tab));
    for (const [name, element] of this.panels) {
      element.classList.add("panel");
      element.classList.toggle("shown", name === panel);
    }
    this.tools[panel]?.open();
  }

  /** @param {Script} script @param {import("./keeping.js").View} view */
  async load({ name, text }, { place, chosen }) {
    this.name.value = name;
    refill(this.notice);
    this.editor.replace(text);
    Object.assign(this, { place, chosen });
    const played = this.play();
    this.show(chosen.panel);
    await played;
    this.tools[this.chosen.panel]?.open();
  }

  async followAddress() {
    clearTimeout(this.addressing);
    try {
      const { script, ...view } = await readAddress(this.tables);
      this.load(script, view);
    } catch (mistake) {
      if (!this.editor.text) this.load(this.script, { place: "", chosen: {} });
      this.refuse("This link", mistake);
    }
  }

  /** Back returns to the script that it replaces. @param {Script} script */
  async open(script, panel = "Run") {
    await this.updateAddress();
    const view = { place: "", chosen: { panel } };
    history.pushState(null, "", await hashOf(script, view, this.tables));
    this.load(script, view);
  }

  /** @param {File} [file] */
  async openFile(file) {
    try {
      if (file) await this.open(await readFile(file, this.tables));
    } catch (mistake) {
      this.refuse(`${file?.name}`, mistake);
    }
  }

  /** @param {string} what @param {any} mistake */
  refuse(what, { message }) {
    refill(this.notice, `${what} cannot be opened: ${message}.`);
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
    const [before, script] = [location.hash, JSON.stringify(this.script)];
    const hash = await hashOf(this.script, this, this.tables);
    if (script !== JSON.stringify(this.script) || before !== location.hash) return;
    history.replaceState(null, "", hash);
    keepDraft(null);
  }

  /** Most lines are wrong while they are typed, and most runs are quick. @param {() => void} report */
  reportSoon(report) {
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => {
      this.player.element.classList.add("stale");
      report();
    }, 400);
  }

  async play() {
    document.title = `${this.script.name} · minikafka playground`;
    this.endings = [];
    for (const tool of Object.values(this.tools)) tool.reset("First, the script must run.");
    const tell = (/** @type {(Element | string)[]} */ ...parts) =>
      refill(this.status, html("p.working.row", parts));
    const stop = () => {
      this.engine.stop();
      const again = textButton("Play again", () => this.play());
      tell("Stopped.", again);
    };
    this.reportSoon(() => tell(html("progress"), textButton("Stop", stop)));
    const answer = await this.engine.ask("play", this.script);
    if ("error" in answer) {
      const { error, mistakes = [] } = answer;
      const said = mistakes.length === 0 && html("p.bad", { role: "alert" }, error);
      return this.reportSoon(() => refill(this.status, said, this.mark(mistakes, "error")));
    }
    clearTimeout(this.reporting);
    this.endings = answer.endings;
    this.player.show(answer.data, this.place);
    const ending = (/** @type {Ending} */ { variant, summary, harmed }) => {
      const name = html("b", verbatim, `${variant || "as written"}: `);
      return html(harmed ? "p.ending.bad" : "p.ending", name, summary);
    };
    refill(this.status, answer.endings.map(ending), this.mark(answer.warnings, "warning"));
    // A search is slow, so an edit does not start it.
    this.tools.Explore.reset("Press Search.");
    this.tools[this.chosen.panel]?.open(this.chosen.panel !== "Explore");
  }

  /** Marks the editor, and returns the same as a list. @param {Mark[]} marks @param {"error" | "warning"} severity */
  mark(marks, severity) {
    this.editor.mark(marks, severity);
    return marks.map(({ line, message }) => {
      const onclick = () => {
        if (!this.editor.view.dom.checkVisibility({ visibilityProperty: true }))
          this.show("Script");
        this.editor.goTo(line);
      };
      const look = severity === "error" && { class: "bad", role: "alert" };
      const link = html("button.link", { onclick }, `Line ${line}:`);
      return html(`p.${severity}`, look, link, ` ${message}`);
    });
  }
}

const helper = new Engine();
const tables = /** @type {Tables} */ (await helper.ask("tables"));
Object.assign(tables.lessons, JSON.parse(ownLessons));
new Playground(tables, helper);
