// node bundle.js BUILD SITE: makes SITE/playground.html, which has everything inside it. A page that
// is opened from a folder can load no module, no worker and no WebAssembly from another file.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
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
  const options = {
    bundle: true,
    minify: true,
    format: /** @type {const} */ ("esm"),
    plugins: [{ name: "built", setup }],
  };
  return (await build({ entryPoints: [here(entry)], write: false, ...options })).outputFiles[0]
    .text;
}

const worker = await bundle("worker.js", {
  "built:engine.js": { contents: readFileSync(join(built, "engine.js")) },
});
const wasm = gzipSync(readFileSync(join(built, "engine.wasm")), { level: 9 }).toString("base64url");
const script = await bundle("main.js", {
  "built:worker.js": { contents: worker, loader: "text" },
  "built:engine.wasm": { contents: wasm, loader: "text" },
});
const style = await bundle("playground.css");
writeFileSync(
  join(site, "playground.html"),
  readFileSync(here("playground.html"), "utf8")
    .replace("<style>", (tag) => tag + style)
    .replace('<script type="module">', (tag) => tag + script),
);

// CodeMirror's licence asks that it go with each copy.
const { packages } = JSON.parse(readFileSync(here("package-lock.json"), "utf8"));
const licences = Object.keys(packages)
  .filter((folder) => folder && !packages[folder].dev)
  .map((folder) => {
    const file = readdirSync(here(folder)).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.replace("node_modules/", "")}\n\n${readFileSync(here(`${folder}/${file}`))}`;
  });
writeFileSync(join(site, "licences.txt"), licences.join("\n\n"));
