// Where a script is kept: in the address, and in files.
//
//   #lesson=NAME             a lesson of the course, unchanged
//   #name=NAME&script=...    any script, packed
//
// The rest of the address is the player's place, and what the other panels were asked.
// Packing takes a moment, so until the address has caught up, an edit is also in the tab's storage,
// where a reload finds it.
import { html } from "../page/dom.js";
import { pack, unpack } from "./packing.js";

/** @import {Script, Tables} from "./engine.js" */

const draftKey = "minikafka-draft";

/** @param {Blob} blob @param {Tables} tables */
async function textOf(blob, { most_bytes }) {
  if (blob.size > most_bytes) {
    throw new Error(`this is past the limit of ${most_bytes >> 20} MiB for a script`);
  }
  const bytes = await blob.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("this is not UTF-8 text; save the file as UTF-8");
  }
}

/** @param {File} file @param {Tables} tables @returns {Promise<Script>} */
export async function readFile(file, tables) {
  return { name: file.name.replace(/\.scenario$/, ""), text: await textOf(file, tables) };
}

/** @param {Script} script */
export function saveFile({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: `${name}.scenario` }).click();
}

const askedKeys = ["panel", "vary", "grid", "variant", "label", "claim", "set", "runs"];

/** @typedef {{place: string, chosen: Record<string, string>}} View */

/** @param {Tables} tables @returns {Promise<{script: Script} & View>} */
export async function readAddress(tables) {
  const address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { lesson = "leader-crash", name, script: packed, ...rest } = address;
  const { asked = [], player = [] } = Object.groupBy(Object.entries(rest), ([key]) =>
    askedKeys.includes(key) ? "asked" : "player",
  );
  const view = { place: `${new URLSearchParams(player)}`, chosen: Object.fromEntries(asked) };
  const draft = JSON.parse(withStorage((storage) => storage.getItem(draftKey)) ?? "null");
  if (draft?.hash === location.hash) return { script: draft.script, ...view };
  if (packed === undefined) {
    if (!Object.hasOwn(tables.lessons, lesson)) throw new Error(`there is no lesson "${lesson}"`);
    return { script: { name: lesson, text: tables.lessons[lesson] }, ...view };
  }
  const blob = await unpack(packed, tables.most_bytes).catch(() => {
    throw new Error("the link is damaged or cut short; ask for all of it");
  });
  return { script: { name: name || "script", text: await textOf(blob, tables) }, ...view };
}

/** @param {Script} script @param {View} view @param {Tables} tables */
export async function hashOf({ name, text }, { place, chosen }, tables) {
  /** @type {Record<string, string>} */
  const own = tables.lessons[name] === text ? { lesson: name } : { name, script: await pack(text) };
  return `#${new URLSearchParams({ ...own, ...chosen })}${place && "&"}${place}`;
}

/** @param {Script | null} script  Null once the address has it. */
export function keepDraft(script) {
  withStorage((storage) =>
    script
      ? storage.setItem(draftKey, JSON.stringify({ hash: location.hash, script }))
      : storage.removeItem(draftKey),
  );
}

/**
 * Storage may be full or switched off. Then there is only the address.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
