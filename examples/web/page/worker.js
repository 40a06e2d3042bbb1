// The worker that holds the engine. It does nothing unasked, and answers each command with the board's state.

import init, { Board, parse_count, pattern_names } from "./engine.js";
import { restore, save } from "./storage.js";
import { FEW_CELLS, Timeline } from "./timeline.js";

/** @typedef {typeof commands} Commands */
/** @typedef {ReturnType<typeof describe>} BoardState */

/** @type {Timeline} */
let timeline;
/** @type {import("./timeline.js").History | undefined} */
let saved;
let isStored = false;
let tab = 0;
let pictureTime = 0;
/** The last change, which the verdict is about, and a number that rises whenever it is another. */
const subject = { file: /** @type {Uint8Array | undefined} */ (undefined), revision: 0 };

const commands = {
  /**
   * Goes on from the last visit, or else opens the gun.
   * @param {number} key Where to store the history.
   * @param {{tab: number, present?: string, generation?: string}} [last]
   */
  async open(key, last) {
    tab = key;
    const history = last && (await restore(last.tab).catch(() => undefined));
    if (history) {
      timeline = new Timeline(history, BigInt(last.present ?? 0));
      if (BigInt(last.generation ?? 0) > timeline.generation) timeline.seek(BigInt(last.generation ?? 0));
      if (last.tab === key) [saved, isStored] = [history, true];
    } else {
      timeline = Timeline.startingWith(Board.read(new TextEncoder().encode("gosper-gun"), ""));
    }
    return { names: pattern_names(), isRestored: history !== undefined };
  },
  /** Loads the first readable file, and returns its warnings. @param {Blob[]} files @param {string} name */
  async load(files, name) {
    const errors = [];
    for (const file of files) {
      try {
        const board = Board.read(new Uint8Array(await file.arrayBuffer()), name);
        const warnings = board.warnings();
        board.open_up();
        timeline.load(board);
        return warnings;
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) throw error;
        errors.push(error);
      }
    }
    throw errors[0];
  },
  soup: (/** @type {number} */ side) => timeline.load(Board.soup(timeline.rule, side, Math.random() * 2 ** 32)),
  clear: () => timeline.load(Board.empty(timeline.rule)),
  /** @param {BigInt64Array} coordinates @param {boolean} alive */
  draw: (coordinates, alive) => timeline.edit("edit", (board) => board.set(coordinates, alive)),
  setRule: (/** @type {string} */ rule) => timeline.edit("rule", (board) => board.set_rule(rule)),
  step: (/** @type {bigint} */ by) => begin(timeline.seek((timeline.goal ?? timeline.generation) + by)),
  goTo: (/** @type {string} */ count) => begin(timeline.seek(BigInt(parse_count(count)))),
  reset: () => begin(timeline.seek(timeline.history.marks[0].generation, true)),
  undo: () => begin(timeline.undo()),
  redo: () => begin(timeline.redo()),
  /** Gives up the goal. A replay goes on, since its board is not the present. */
  stop() {
    timeline.goal = undefined;
  },
  /** Goes on towards the goal. With a `jump`, that is the next goal, and the run ends where the last cell dies. */
  run(jump = 0n) {
    if (jump > 0n && !timeline.isReplaying) timeline.goal ??= timeline.generation + jump;
    // Where pictures are slow, they still take no more than half of the time.
    timeline.work(pictureTime);
    if (jump > 0n && timeline.death !== undefined) begin(timeline.seek(timeline.death));
  },
  /** A replay has no pictures. @param {import("./view.js").Camera} camera */
  expose({ x, y, zoom, width, height }) {
    if (timeline.isReplaying) return undefined;
    const started = performance.now();
    const picture = timeline.board.expose(x, y, zoom, width, height);
    const left = picture.x - (BigInt(width >> 1) << BigInt(zoom));
    const top = picture.y - (BigInt(height >> 1) << BigInt(zoom));
    const isOutOfReach = picture.is_out_of_reach;
    const image = new ImageData(/** @type {ImageDataArray} */ (picture.into_pixels()), width, height);
    pictureTime = performance.now() - started;
    return { left, top, zoom, image, isOutOfReach, grid: timeline.board.grid() };
  },
  window: () => timeline.present().window(),
  /** RLE is what other programs read best, and macrocell is shorter. @param {"portable" | "short"} kind */
  write: (kind) => timeline.present().write(kind === "short" ? FEW_CELLS : 1_000_000),
  subject: () => subject.file ?? new Uint8Array(),
  /** Needs no timeline, and so can have a worker to itself. @param {Uint8Array} file */
  analyze(file) {
    const board = Board.read(file, "");
    if (board.population() === "0") return "An empty board. Draw on it, or pick a pattern.";
    return board.into_verdict();
  },
};

/** Does the first slice of a command's work, which is mostly all of it, and passes on its result. @template T */
function begin(/** @type {T} */ result) {
  timeline.work();
  return result;
}

function describe() {
  const { board, history, generation, goal, rule, population, death } = timeline;
  const file = history.marks.findLast((mark) => mark.cause !== "checkpoint")?.file;
  if (file !== subject.file) Object.assign(subject, { file, revision: subject.revision + 1 });
  return {
    name: board.name(),
    notes: board.notes(),
    rule,
    grid: board.grid_text(),
    hasBackground: board.has_background(),
    population,
    generation,
    goal,
    death,
    replayed: timeline.isReplaying ? timeline.reached : undefined,
    isAtStart: (goal ?? generation) === history.marks[0].generation,
    canUndo: history.past.length > 0,
    canRedo: history.future.length > 0,
    revision: subject.revision,
    isStored,
  };
}

/** @param {{name: keyof Commands, values: unknown[]}} request */
async function answer({ name, values }) {
  const reply = /** @type {import("./client.js").Reply} */ ({});
  try {
    await ready;
    reply.result = await Reflect.apply(commands[name], undefined, values);
  } catch (error) {
    // WebAssembly cannot go on after an allocation has failed, or after a panic.
    if (error instanceof WebAssembly.RuntimeError) {
      throw new Error(`the engine broke down (${error.message}). The pattern may be too large for this tab.`);
    }
    reply.error = /** @type {Error} */ (error).message;
  }
  if (timeline && saved !== timeline.history) {
    // Saving comes before the reply, so that whatever has been seen survives a reload.
    saved = timeline.history;
    isStored = await save(tab, saved).then(
      () => true,
      () => false,
    );
  }
  // A picture changes nothing.
  if (timeline && name !== "expose") reply.board = describe();
  const image = /** @type {{image?: ImageData} | undefined} */ (reply.result)?.image;
  postMessage(reply, { transfer: image ? [image.data.buffer] : [] });
}

const ready = init();
let queue = Promise.resolve();
self.onmessage = ({ data }) => {
  // Any error that gets this far leaves no engine to go on with, and reaches the page as the worker's own.
  queue = queue.then(() => answer(data)).catch(reportError);
};
