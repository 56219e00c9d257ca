// Starts whichever page this is. The binary joins all these files into one script.
import { drawCourse } from "./course.js";
import { readPage } from "./data.js";
import { explainTerms } from "./glossary.js";
import { LivePage } from "./live.js";
import { Player } from "./player.js";

/** @type {Player | undefined} */
let lessonPlayer;

/** @param {string} json */
function showPage(json) {
  const page = readPage(json);
  document.body.className = page.kind;
  if (page.kind === "course") drawCourse(page);
  if (page.kind === "live") new LivePage();
  if (page.kind !== "lesson") return;
  if (lessonPlayer) lessonPlayer.load(page);
  else lessonPlayer = new Player(page);
}

export function start() {
  explainTerms();
  const ownData = document.getElementById("data")?.textContent;
  if (ownData) return showPage(ownData);
  // The playground's page is empty, and is sent the data of each run.
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    window.name = data.address;
    showPage(data.json);
  });
}
