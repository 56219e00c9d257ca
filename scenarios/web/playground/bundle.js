// node bundle.js BUILD SITE: makes SITE/playground.html, which has everything inside it. A page that
// is opened from a folder can load no module, no worker and no WebAssembly from another file.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [built, site] = process.argv.slice(2).map((path) => resolve(path));
const here = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));

/** @param {string} entry @param {Record<string, import("esbuild").OnLoadResult>} parts  See built.d.ts. */
async function bundle(entry, parts = {}) {
  /** @param {import("esbuild").PluginBuild} hooks */
  const setup = (hooks) => {
    hooks.onResolve({ filter: /^built:/ }, ({ path }) => ({ path, namespace: "built" }));
    hooks.onLoad({ filter: /./, namespace: "built" }, ({ path }) => parts[path]);
  };
  const plugins = [{ name: "built", setup }];
  const options = { bundle: true, minify: true, format: "esm", write: false, plugins };
  return (await build({ entryPoints: [here(entry)], ...options })).outputFiles[0].text;
}

const worker = await bundle("worker.js", {
  "built:engine.js": { contents: readFileSync(join(built, "engine.js")) },
});
const script = await bundle("main.js", {
  "built:lessons.txt": { contents: readFileSync(join(built, "own_lessons.json")), loader: "text" },
  "built:worker.txt": { contents: worker, loader: "text" },
  "built:engine.txt": { contents: readFileSync(join(built, "engine.wasm.xz")), loader: "base64" },
});
const style = await bundle("playground.css");
writeFileSync(
  join(site, "playground.html"),
  readFileSync(here("playground.html"), "utf8")
    .replace("<style>", (tag) => tag + style)
    .replace('<script type="module">', (tag) => tag + script),
);

// The licences ask that they go with each copy. xz-decompress has its own at the top of its code,
// which the page keeps.
const { packages } = JSON.parse(readFileSync(here("package-lock.json"), "utf8"));
const licences = Object.keys(packages)
  .filter((folder) => folder && !packages[folder].dev && existsSync(here(`${folder}/LICENSE`)))
  .map((folder) => `${folder}\n\n${readFileSync(here(`${folder}/LICENSE`))}`);
writeFileSync(join(site, "licences.txt"), licences.join("\n\n"));
