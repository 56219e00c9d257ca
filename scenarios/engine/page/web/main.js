// Starts whichever page this is. The binary joins all these files into one script, this one last.
import { framed } from "./address.js";
import { drawCourse } from "./course.js";
import { readPage } from "./data.js";
import { listenToKeys } from "./keys.js";
import { LivePage } from "./live.js";
import { Player } from "./player.js";
import { followScreen } from "./screen.js";
import { listenToSwipes } from "./swipes.js";

followScreen();
const page = readPage();
document.body.className = page.kind;
if (page.kind === "course") drawCourse(page);
if (page.kind === "live") new LivePage();
if (page.kind === "lesson") {
  document.title = page.title || page.name;
  const player = new Player(page);
  listenToKeys(player);
  listenToSwipes(player);
  addEventListener("message", ({ source, data }) => {
    if (!framed || source !== parent) return;
    window.name = data.address;
    player.load(/** @type {import("./data.js").Lesson} */ (readPage(data.json)));
  });
}
