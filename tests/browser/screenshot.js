// node tests/browser/screenshot.js light|dark PAGE[#ADDRESS] PICTURE...: photographs pages as a
// projector shows them. An address may name its step by words of the caption: #says=elects.
import { launch, projector } from "./browser.js";

const [colorScheme, ...pairs] = process.argv.slice(2);
const browser = await launch();
const { page, troubles, open } = await projector(browser);
await page.emulateMedia({ colorScheme });
for (let i = 0; i < pairs.length; i += 2) {
  const [path, address] = pairs[i].split("#");
  await open(path, address);
  const words = new URLSearchParams(address).get("says");
  if (words) await page.evaluate(stepUntil, words);
  await page.screenshot({ path: pairs[i + 1] });
}
await browser.close();
if (troubles.length > 0) throw new Error(troubles.join("\n"));

/** @param {string} words */
function stepUntil(words) {
  const slider = document.querySelector(".timeline input");
  while (!document.querySelector(".caption").textContent.includes(words)) {
    if (slider.value === slider.max) throw new Error(`no caption says "${words}"`);
    dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
  }
}
