// The keyboard, and so a clicker, which sends PageUp and PageDown or arrows. The list of keys is
// also a menu, for a screen that has none. There, a finger that sweeps sideways turns the page.
import { html } from "./dom.js";
import { iconButton, menuEntry, openMenu } from "./widgets.js";

/** @import {Player} from "./player.js" */

/** @type {Record<string, number>} */
const clickerKeys = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };

const hints =
  "Choose a record to see what happened to it, and why. A dashed one is not yet committed. " +
  "Point at an underlined word, or tap it, to see what it means. " +
  "On a touch screen, swipe sideways to step.";

/** @param {Player} player */
export function listenToKeys(player) {
  const nextRun = () =>
    player.run && player.go({ run: (player.place.run + 1) % player.lesson.runs.length, step: 0 });
  const showHelp = () => openMenu(bindings.map(entry), html("p", hints));

  /** @type {[string, string, string[], (key: string) => void][]} */
  const bindings = [
    ["→  Space  PageDown", "forward", ["ArrowRight", " ", "PageDown"], () => player.move(1)],
    ["←  PageUp", "back", ["ArrowLeft", "PageUp"], () => player.move(-1)],
    ["N", "the next mark on the timeline", ["n"], () => player.skip()],
    ["Home", "the start", ["Home"], () => player.go({ step: 0 })],
    ["End", "the verdict", ["End"], () => player.go({ step: Infinity })],
    ["P", "play or pause", ["p"], () => player.playOrPause()],
    ["1 to 9", "predict", [..."123456789"], (key) => player.predict(Number(key) - 1)],
    ["S", "the source of this step", ["s"], () => player.toggleView("source")],
    ["M", "the messages", ["m"], () => player.toggleView("messages")],
    ["R", "every replica, or only the leaders", ["r"], () => player.toggleReplicas()],
    ["A", "all steps, or those that decide something", ["a"], () => player.toggleSteps()],
    ["V", "the next variant", ["v"], nextRun],
    ["?", "these keys", ["?"], showHelp],
  ];
  /** @param {(typeof bindings)[0]} binding */
  const entry = ([names, meaning, keys, act]) =>
    menuEntry(names, meaning, !/[1?]/.test(keys[0]) && (() => act(keys[0])));
  player.footer.append(iconButton("Keys", "?", showHelp));

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A clicker has no Escape. Its keys scroll through a dialog, and then leave it.
    const dialog = [...document.querySelectorAll("dialog")].find(({ open }) => open);
    if (dialog) {
      const way = clickerKeys[event.key];
      if (!way) return;
      event.preventDefault();
      const from = dialog.scrollTop;
      dialog.scrollBy(0, way * 0.8 * dialog.clientHeight);
      if (dialog.scrollTop !== from) return;
      if (dialog !== player.explanation) dialog.close();
    }
    // Space presses a button that was reached with Tab.
    if (event.key === " " && document.querySelector("button:focus")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const binding = bindings.find(([, , keys]) => keys.includes(key));
    if (!binding) return;
    event.preventDefault();
    binding[3](key);
  });
  // A button that was clicked does not take the focus, so Space still means forward. The page
  // takes it: in the playground, the keys would otherwise go on to the editor.
  addEventListener("mousedown", (event) => {
    window.focus();
    if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
  });
}

/** @param {Player} player */
export function listenToSwipes(player) {
  /** @type {PointerEvent | undefined} */
  let start;
  // Where the browser takes the finger for scrolling or zooming, no "pointerup" comes.
  for (const area of [player.main, player.caption]) {
    area.addEventListener("pointerdown", (event) => {
      start = event.pointerType === "touch" && event.isPrimary ? event : undefined;
    });
    area.addEventListener("pointerup", ({ clientX, clientY }) => {
      if (!start) return;
      const [right, down] = [clientX - start.clientX, clientY - start.clientY];
      if (Math.abs(right) > Math.max(40, 2 * Math.abs(down))) player.move(-Math.sign(right));
    });
  }
}
