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

  /** The old page stays until the new one is drawn. @param {string} srcdoc */
  show(srcdoc) {
    const attributes = {
      sandbox: "allow-scripts",
      title: this.title,
      name: `#${this.place}`,
      srcdoc,
    };
    const frame = /** @type {HTMLIFrameElement} */ (html("iframe.loading", attributes));
    this.element.querySelector(".loading")?.remove();
    this.newest = frame;
    frame.onload = () => {
      frame.previousElementSibling?.remove();
      frame.classList.remove("loading");
      this.element.classList.remove("stale");
    };
    this.element.append(frame);
  }

  // What it shows is no longer the run of the script in the editor.
  outdate() {
    this.element.querySelector(".loading")?.remove();
    this.element.classList.add("stale");
  }
}
