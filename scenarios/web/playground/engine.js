// The C++ engine, in a worker. views/playground/playground.cpp answers these requests.
import packedEngine from "built:engine.txt";
import workerSource from "built:worker.txt";
import { XzReadableStream } from "xz-decompress";

/**
 * @typedef {{name: string, text: string}} Script
 * @typedef {import("../page/data.js").Block[]} Report
 * @typedef {{word: string, usage: string, help: string, purpose: string}} Command
 *
 * @typedef {object} Tables
 * @property {Record<string, string>} lessons  Their scripts, by name.
 * @property {Command[]} commands
 * @property {string[]} keywords
 * @property {string[]} claims
 * @property {string} empty_page  The player, which waits for its data.
 * @property {number} most_bytes  Of a script.
 *
 * @typedef {object} Ending  Of one variant.
 * @property {string} variant  Empty for the script as written.
 * @property {string} summary
 * @property {boolean} harmed
 * @property {string[]} labels  Those in trouble come first.
 *
 * @typedef {object} Mark  What the editor underlines.
 * @property {number} line
 * @property {string} message
 * @property {string} before  On its line, up to its word.
 * @property {string} word  Empty for the whole line.
 * @property {string} fix  The word that was probably meant.
 *
 * @typedef {object} Answers  By action.
 * @property {Tables} tables
 * @property {{options: {word: string, detail: string, help: string}[], meant: string}} suggest
 * @property {{data: string, endings: Ending[], warnings: Mark[]}} play
 * @property {{data: string}} compare
 * @property {{report: Report, repair: string}} explain
 * @property {{report: Report, found: Record<string, string>}} explore
 *
 * @typedef {{error: string, mistakes?: Mark[]}} Refusal
 */

const packed = await (await fetch(`data:;base64,${packedEngine}`)).blob();
const unpacked = new Response(new XzReadableStream(packed.stream()));
const compiled = await WebAssembly.compile(await unpacked.arrayBuffer());
const workerAddress = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

/** It works on one request at a time. */
export class Engine {
  /** @type {Worker | null} */
  worker = null;
  busy = false;

  /**
   * Stops an earlier request, which then never gets an answer.
   * @template {keyof Answers} Action
   * @param {Action} action
   * @param {Record<string, string>} fields
   * @param {(runs: number) => void} onProgress
   * @returns {Promise<Answers[Action] | Refusal>}
   */
  ask(action, fields = {}, onProgress = () => {}) {
    this.stop();
    if (!this.worker) (this.worker = new Worker(workerAddress)).postMessage(compiled);
    const worker = this.worker;
    worker.postMessage({ ...fields, action });
    this.busy = true;
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => {
        if ("progress" in data) return onProgress(data.progress);
        this.busy = false;
        resolve(data);
      };
      worker.onerror = ({ message }) => {
        resolve({ error: `the engine has stopped: ${message}` });
        this.stop();
      };
    });
  }

  // The engine never looks up from its work, so its worker is replaced.
  stop() {
    if (!this.busy) return;
    this.worker?.terminate();
    this.worker = null;
    this.busy = false;
  }
}
