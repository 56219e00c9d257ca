// Starts whichever page this is. The binary joins all these files into one script, this one last.
import { drawCourse } from "./course.js";
import { readPage } from "./data.js";
import { explainTerms } from "./glossary.js";
import { listenToKeys } from "./keys.js";
import { LivePage } from "./live.js";
import { Player } from "./player.js";
import { listenToSwipes } from "./swipes.js";

/** @type {Player | undefined} */
let lessonPlayer;

/** @param {string} json */
function showPage(json) {
  const page = readPage(json);
  document.body.className = page.kind;
  if (page.kind === "course") drawCourse(page);
  if (page.kind === "live") new LivePage();
  if (page.kind !== "lesson") return;
  document.title = page.title || page.name;
  if (lessonPlayer) return lessonPlayer.load(page);
  lessonPlayer = new Player(page);
  listenToKeys(lessonPlayer);
  listenToSwipes(lessonPlayer);
}

const ownData = document.getElementById("data")?.textContent;
if (ownData) showPage(ownData);
explainTerms();
// The playground's page is empty, and is sent the data of each run.
addEventListener("message", ({ source, data }) => {
  if (ownData || source !== parent) return;
  window.name = data.address;
  showPage(data.json);
});
