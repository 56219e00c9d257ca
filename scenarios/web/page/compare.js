// Runs side by side: how each ended, and the steps at which they first differ.
import { html, refill } from "./dom.js";
import { prose } from "./prose.js";
import { drawReport } from "./report.js";
import { shrinkToFit, tooWide } from "./screen.js";

/**
 * @param {HTMLElement} panel
 * @param {import("./data.js").Lesson} lesson
 * @param {import("./report.js").Jump} jump
 */
export function drawComparison(panel, { title, comparison = [] }, jump) {
  for (let columns = 8; columns > 0; columns -= 1) {
    refill(panel, html("h2", prose(title)), drawReport(comparison, jump, columns));
    shrinkToFit(panel, 1.5, 0.95);
    if (!tooWide(panel)) return;
  }
}
