// The page's end of a worker: its commands as promises.

/** @import {BoardState, Commands} from "./worker.js" */
/** @typedef {{result?: unknown, error?: string, board?: BoardState}} Reply */

export class Client {
  #worker = new Worker("worker.js", { type: "module" });
  /** Replies come in the order of the calls. @type {((reply: Reply) => void)[]} */
  #waiting = [];

  /**
   * @param {(reply: Reply) => void} [onReply]
   * @param {() => void} [onFailure] Called if the worker breaks down. All calls that are waiting then fail.
   */
  constructor(onReply, onFailure) {
    this.#worker.onmessage = ({ data }) => {
      onReply?.(data);
      this.#waiting.shift()?.(data);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end();
      const error = event.message?.replace(/^Uncaught (Error: )?/, "") ?? "the engine's script did not load";
      for (const settle of this.#waiting) settle({ error });
      onFailure?.();
    };
  }

  /**
   * @template {keyof Commands} Name
   * @param {Name} name
   * @param {Parameters<Commands[Name]>} values
   * @returns {Promise<Awaited<ReturnType<Commands[Name]>>>}
   */
  call(name, ...values) {
    this.#worker.postMessage({ name, values });
    return new Promise((resolve, reject) => {
      this.#waiting.push(({ result, error }) =>
        error ? reject(new Error(error)) : resolve(/** @type {never} */ (result)),
      );
    });
  }

  /** Stops the worker at once. Calls that are waiting never return. */
  end() {
    this.#worker.terminate();
  }
}
