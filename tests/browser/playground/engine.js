// The playground's WebAssembly under Node, as tools/site.sh has built it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const load = createRequire(import.meta.url)(resolve("build-web/engine.js"));
const compiled = new WebAssembly.Module(readFileSync("build-web/engine.wasm"));
globalThis.self = { location: { href: "blob:" } }; // It was built for a worker.
const engine = await load({
  instantiateWasm: (imports, done) => done(new WebAssembly.Instance(compiled, imports)),
  onProgress() {},
});

export const ask = (action, fields) =>
  JSON.parse(
    engine.UTF8ToString(
      engine._answer(engine.stringToNewUTF8(JSON.stringify({ action, ...fields }))),
    ),
  );
