// Shows a page that the engine has written. It is the player of `minikafka run --html`, in a frame
// that can reach neither this page nor the network.
import { html } from "../../page/web/dom.js";

export class Frame {
  element = html("div.frame");
  /** The player's address, which it starts from and reports. */
  place = "";
  /** @type {HTMLIFrameElement | null} */
  newest = null;

  /** @param {string} title @param {() => void} onMove */
  constructor(title, onMove = () => {}) {
    this.title = title;
    addEventListener("message", ({ source, data }) => {
      if (!source || source !== this.newest?.contentWindow) return;
      this.place = `${data}`.slice(1);
      onMove();
    });
  }

  /** @param {string} page */
  show(page) {
    this.element.classList.remove("stale");
    const address = `#${this.place}`;
    // To make a frame takes longer than most runs, so one that has loaded gets only the new data.
    if (this.newest?.matches(".frame > .loaded")) {
      const json = /id="data">([^<]*)/.exec(page)?.[1];
      return this.newest.contentWindow?.postMessage({ json, address }, "*");
    }
    const attributes = { sandbox: "allow-scripts", title: this.title, name: address, srcdoc: page };
    const frame = /** @type {HTMLIFrameElement} */ (html("iframe", attributes));
    frame.onload = () => frame.classList.add("loaded");
    this.newest = frame;
    this.element.replaceChildren(frame);
  }

  // What it shows is no longer the run of the script in the editor.
  outdate() {
    this.element.classList.add("stale");
  }
}
