// Runs the engine, away from the page. The first message is the compiled engine, and each later one
// is a request.
import load from "built:engine.js";

let told = 0;
/** @param {number} runs */
function onProgress(runs) {
  if (performance.now() - told < 100) return;
  told = performance.now();
  postMessage({ progress: runs });
}

onmessage = ({ data: compiled }) => {
  /** @param {WebAssembly.Imports} imports @param {(made: WebAssembly.Instance) => void} done */
  const instantiateWasm = (imports, done) => done(new WebAssembly.Instance(compiled, imports));
  const loading = load({ instantiateWasm, onProgress });
  onmessage = async ({ data: request }) => {
    try {
      const engine = await loading;
      const answer = engine._answer(engine.stringToNewUTF8(JSON.stringify(request)));
      postMessage(JSON.parse(engine.UTF8ToString(answer)));
    } catch (failure) {
      reportError(failure);
    }
  };
};
