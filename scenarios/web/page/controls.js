// The tabs above a lesson, and the buttons below it.
import { keysAndValues } from "./compare.js";
import { html, refill, verbatim } from "./dom.js";
import { views } from "./address.js";
import { bringIntoView } from "./screen.js";

/** @import {Player} from "./player.js" */

/** @param {Player} player */
export function drawTabs(player) {
  /** @type {(run: number, name: string, settings?: string) => HTMLElement} */
  const tab = (run, name, settings = "") =>
    html(
      "button",
      {
        "aria-pressed": `${run === player.place.run}`,
        "data-key": `run ${run}`,
        title: settings,
        onclick: () => player.go({ run, step: 0 }),
      },
      html("b", ["as written", "side by side"].includes(name) ? {} : verbatim, name),
      settings && html("small", verbatim, settings),
    );
  const { runs, comparison } = player.lesson;
  refill(
    player.tabs,
    comparison && tab(-1, "side by side"),
    // A run of `compare --vary` is named by its settings, of which only the values differ.
    runs.map(({ name, settings, overrides }, i) =>
      settings || overrides.length < 2
        ? tab(i, name, settings)
        : tab(i, keysAndValues(overrides)[1].join(" · "), name),
    ),
  );
  bringIntoView(player.tabs, player.tabs.children[player.place.run + (comparison ? 1 : 0)]);
}

/** @param {Player} player */
export function drawControls(player) {
  const { place, run, playing } = player;
  /** @type {(name: string, sign: string, onclick: () => void) => HTMLElement} */
  const button = (name, sign, onclick) =>
    html(
      "button.icon",
      { "aria-label": name, title: name, "data-key": name.replace("Pause", "Play"), onclick },
      `${sign}\ufe0e`,
    );
  const viewButton = (/** @type {string} */ view) =>
    html(
      "button",
      {
        "aria-pressed": `${view === place.view}`,
        "data-key": view,
        onclick: () => player.go({ view }),
      },
      view,
    );
  refill(
    player.buttons,
    button("Back", "←", () => player.move(-1)),
    button(playing ? "Pause" : "Play", playing ? "‖" : "▶", () => player.playOrPause()),
    button("Forward", "→", () => player.move(1)),
  );
  player.count.textContent = `${place.step + 1} / ${run.steps.length}`;
  player.timeline.show(run.steps, place.step);
  refill(player.switches, views.map(viewButton));
}
