// The C++ engine, in a worker. views/playground/playground.cpp answers these requests.
import packedEngine from "built:engine.wasm";
import workerSource from "built:worker.js";
import { unpack } from "./packing.js";

/**
 * @typedef {{name: string, text: string}} Script
 * @typedef {import("../page/data.js").Block[]} Report
 *
 * @typedef {object} Tables
 * @property {Record<string, string>} lessons  Their scripts, by name.
 * @property {string[]} commands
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
 * @property {{line: number, text: string}[]} failures  The expectations that did not hold.
 *
 * @typedef {object} Answers  By action.
 * @property {Tables} tables
 * @property {{options: import("@codemirror/autocomplete").Completion[]}} suggest
 * @property {{data: string, endings: Ending[]}} play
 * @property {{data: string}} compare
 * @property {{report: Report}} explain
 * @property {{report: Report, found: Record<string, string>}} explore
 */

/** What is wrong with a script, a request, a file or a link. */
export class Mistake extends Error {
  /** @param {string} message */
  constructor(message, line = 0) {
    super(message);
    this.line = line;
  }
}

const compiled = unpack(packedEngine)
  .then((blob) => blob.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));
const workerAddress = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

/** It works on one request at a time. */
export class Engine {
  /** @type {Worker | null} */
  worker = null;
  /** Ends the request that is under way. @type {(() => void) | null} */
  abandon = null;

  /**
   * Stops an earlier request, whose answer is then null. Throws a Mistake.
   * @template {keyof Answers} Action
   * @param {Action} action
   * @param {Record<string, string>} fields
   * @param {(runs: number) => void} onProgress
   * @returns {Promise<Answers[Action] | null>}
   */
  async ask(action, fields = {}, onProgress = () => {}) {
    const module = await compiled;
    this.stop();
    if (!this.worker) {
      this.worker = new Worker(workerAddress);
      this.worker.postMessage(module);
    }
    const worker = this.worker;
    worker.postMessage({ action, ...fields });
    return new Promise((resolve, reject) => {
      this.abandon = () => resolve(null);
      worker.onmessage = ({ data }) => {
        if ("progress" in data) return onProgress(data.progress);
        this.abandon = null;
        if ("error" in data) reject(new Mistake(data.error, data.line));
        else resolve(data);
      };
      worker.onerror = ({ message }) => {
        reject(new Mistake(`the engine has stopped: ${message}`));
        this.stop();
      };
    });
  }

  // The engine never looks up from its work, so its worker is replaced.
  stop() {
    if (!this.abandon) return;
    this.worker?.terminate();
    this.worker = null;
    this.abandon();
    this.abandon = null;
  }
}
