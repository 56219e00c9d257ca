// Shows a run that the engine has played. It is the player of `minikafka run --html`, in a frame
// that can reach neither this page nor the network.
import { html } from "../page/dom.js";

export class Frame {
  /** The player's address, which it starts from and reports. */
  place = "";

  /** @param {string} title @param {string} emptyPage @param {() => void} [onMove] */
  constructor(title, emptyPage, onMove) {
    this.frame = html("iframe", { sandbox: "allow-scripts", title, srcdoc: emptyPage });
    this.element = html("div.frame", this.frame);
    this.loaded = new Promise((resolve) => (this.frame.onload = resolve));
    if (!onMove) return;
    addEventListener("message", ({ source, data }) => {
      if (source !== this.frame.contentWindow) return;
      this.place = `${data}`.slice(1);
      onMove();
    });
  }

  /** @param {string} json */
  async show(json) {
    this.element.classList.remove("stale");
    await this.loaded;
    this.frame.contentWindow?.postMessage({ json, address: `#${this.place}` }, "*");
  }

  // What it shows is no longer the run of the script in the editor.
  outdate() {
    this.element.classList.add("stale");
  }
}
