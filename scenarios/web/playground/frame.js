// Shows a run that the engine has played. It is the player of `minikafka run --html`, in a frame
// that can reach neither this page nor the network.
import { html } from "../page/dom.js";

export class Frame {
  /** @param {string} title @param {string} emptyPage @param {(place: string) => void} onMove */
  constructor(title, emptyPage, onMove) {
    this.element = html("iframe.frame", { sandbox: "allow-scripts", title, srcdoc: emptyPage });
    this.loaded = new Promise((resolve) => (this.element.onload = resolve));
    addEventListener("message", ({ source, data }) => {
      if (source === this.element.contentWindow) onMove(`${data}`.slice(1));
    });
  }

  /** @param {string} json @param {string} place  The player's address. */
  async show(json, place) {
    this.element.classList.remove("stale");
    await this.loaded;
    this.element.contentWindow?.postMessage({ json, address: `#${place}` }, "*");
  }
}
