// The tabs and links above a lesson, and the buttons below it.
import { html, refill, verbatim } from "./dom.js";
import { views } from "./address.js";
import { bringIntoView, tooWide } from "./screen.js";
import { iconButton, pageLink, tabButton } from "./widgets.js";

/** @import {Player} from "./player.js" */

/** @param {Player} player */
export function drawTabs(player) {
  /** @type {(run: number, name: string, settings?: string) => HTMLElement} */
  const tab = (run, name, settings = "") => {
    const isOpen = run === player.place.run;
    const open = () => player.go({ run, step: 0 });
    const label = html("b", !["as written", "side by side"].includes(name) && verbatim, name);
    const details = settings && html("div.small", verbatim, settings);
    return tabButton(`run ${run}`, isOpen, open, { title: settings }, label, details);
  };
  const { runs, comparison } = player.lesson;
  const runTabs = runs.map(({ name, overrides }, i) => {
    if (name !== overrides.join(" ")) return tab(i, name, overrides.join(" "));
    // A run of `compare --vary` is named by its settings, of which only the values differ.
    const values = overrides.map((text) => text.replace(/^.*?=/, "")).join(" · ");
    return overrides.length < 2 ? tab(i, name) : tab(i, values, name);
  });
  refill(player.tabs, comparison && tab(-1, "side by side"), runTabs);
  // Without room for all of them, only the open tab has its settings.
  player.tabs.classList.remove("brief");
  player.tabs.classList.toggle("brief", tooWide(player.tabs));
  bringIntoView(player.tabs, player.tabs.children[player.place.run + (comparison ? 1 : 0)]);
}

/**
 * Tour leads back to the chapter that the reader came from, and Previous and Next keep to their route.
 * @param {Player} player
 */
export function drawLinks({ lesson, links, place: { chapter, route } }) {
  const usable = lesson.links.filter((link) => !link.route || link.route === route);
  const byText = new Map(usable.map((link) => [link.text, link]));
  if (chapter && byText.has("Tour"))
    byText.set("Tour", { text: "Tour", href: `tour.html#${chapter}` });
  refill(links, [...byText.values()].map(pageLink));
}

/** @param {Player} player */
export function drawControls(player) {
  const { place, playing, stops } = player;
  const viewButton = (/** @type {string} */ view) =>
    tabButton(view, view === (place.view ?? "picture"), () => player.go({ view }), view);
  const play = { "data-key": "play" };
  refill(
    player.buttons,
    iconButton("Back", "←", () => player.move(-1)),
    iconButton(playing ? "Pause" : "Play", playing ? "‖" : "▶", () => player.playOrPause(), play),
    iconButton("Forward", "→", () => player.move(1), { class: "forward filled" }),
  );
  player.count.textContent = `${stops.indexOf(place.step) + 1} / ${stops.length}`;
  const all = tabButton("all", Boolean(place.steps), () => player.toggleSteps(), "all steps");
  refill(player.switches, views.map(viewButton), all);
}
