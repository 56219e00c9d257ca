// A finger that sweeps sideways turns the page, as in a book.

/** @param {import("./player.js").Player} player */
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
