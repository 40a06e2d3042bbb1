// The worker that holds the engine. It does nothing unasked, and answers each command with the board's state.

import init, { Board, parse_count, pattern_names } from "./engine.js";
import { restore, save } from "./storage.js";
import { FEW_CELLS, Timeline } from "./timeline.js";

/** @typedef {typeof commands} Commands */
/** @typedef {ReturnType<typeof describe>} State */

/** @type {Timeline} */
let timeline;
/** @type {import("./timeline.js").History | undefined} */
let saved;
let tab = 0;
let pictureTime = 0;
/** The last change, which the verdict is about, and a number that rises whenever it is another. */
const subject = { file: /** @type {Uint8Array | undefined} */ (undefined), revision: 0 };

const commands = {
  /** Goes on where this tab was, or else opens the gun. @param {number} key @param {string} [generation] */
  async open(key, generation) {
    tab = key;
    saved = await restore(tab).catch(() => undefined);
    timeline = saved
      ? new Timeline(saved)
      : Timeline.startingWith(Board.read(new TextEncoder().encode("gosper-gun"), ""));
    if (saved && generation && BigInt(generation) >= saved.marks[0].generation) go(BigInt(generation));
    return { names: pattern_names(), isRestored: saved !== undefined };
  },
  /** Returns the reader's warnings. @param {Uint8Array} file @param {string} name */
  load(file, name) {
    timeline.load(Board.read(file, name));
    return timeline.board.warnings();
  },
  soup: (/** @type {number} */ side) => timeline.load(timeline.board.soup(side, Math.random() * 2 ** 32)),
  /** @param {BigInt64Array} coordinates @param {boolean} alive */
  draw: (coordinates, alive) => timeline.edit((board) => board.set(coordinates, alive)),
  setRule: (/** @type {string} */ rule) => timeline.edit((board) => board.set_rule(rule)),
  step: (/** @type {bigint} */ by) => go((timeline.goal ?? timeline.generation) + by),
  goTo: (/** @type {string} */ count) => go(BigInt(parse_count(count))),
  reset: () => timeline.reset(),
  undo: () => timeline.undo(),
  redo: () => timeline.redo(),
  stop() {
    timeline.goal = undefined;
  },
  /** Goes on towards the goal, or if there is none by `jump` generations. @param {bigint} jump */
  run(jump) {
    timeline.goal ??= timeline.generation + jump;
    // Where pictures are slow, they still take no more than half of the time.
    timeline.work(pictureTime);
  },
  /** @param {import("./view.js").Camera} camera */
  expose({ x, y, zoom, width, height }) {
    const started = performance.now();
    const picture = timeline.board.expose(x, y, zoom, width, height);
    const left = picture.x - (BigInt(width >> 1) << BigInt(zoom));
    const top = picture.y - (BigInt(height >> 1) << BigInt(zoom));
    const pixels = /** @type {ImageDataArray} */ (picture.into_pixels());
    pictureTime = performance.now() - started;
    return { left, top, zoom, image: new ImageData(pixels, width, height), grid: timeline.board.grid() };
  },
  window: () => timeline.board.window(),
  /** RLE is what other programs read best, and macrocell is shorter. @param {"portable" | "short"} kind */
  write: (kind) => timeline.board.write(kind === "short" ? FEW_CELLS : 1_000_000),
  subject: () => subject.file ?? new Uint8Array(),
  /** Needs no timeline, and so can have a worker to itself. @param {Uint8Array} file */
  analyze(file) {
    const board = Board.read(file, "");
    if (board.population() === "0") return "An empty board. Draw on it, or pick a pattern.";
    const generation = board.generation();
    return (generation === "0" ? "" : `Counting from generation ${generation}: `) + board.into_verdict();
  },
};

/** @param {bigint} generation */
function go(generation) {
  timeline.seek(generation);
  timeline.work();
}

function describe() {
  const { board, history, generation, goal } = timeline;
  const { file, cause } = history.marks.findLast((mark) => mark.cause !== "checkpoint") ?? {};
  if (file !== subject.file) Object.assign(subject, { file, revision: subject.revision + 1 });
  return {
    name: board.name(),
    isEdited: cause === "edit",
    notes: board.notes(),
    rule: board.rule(),
    hasBackground: board.has_background(),
    population: BigInt(board.population()),
    generation,
    goal,
    isAtStart: (goal ?? generation) === history.marks[0].generation,
    canUndo: history.past.length > 0,
    canRedo: history.future.length > 0,
    revision: subject.revision,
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
    await save(tab, saved).catch(() => {
      reply.isUnsaved = true;
    });
  }
  // A picture changes nothing, and counting a huge population takes a while.
  if (timeline && name !== "expose") reply.state = describe();
  const image = /** @type {{image?: ImageData} | undefined} */ (reply.result)?.image;
  postMessage(reply, { transfer: image ? [image.data.buffer] : [] });
}

const ready = init();
let queue = Promise.resolve();
self.onmessage = ({ data }) => {
  // Any error that gets this far leaves no engine to go on with, and reaches the page as the worker's own.
  queue = queue.then(() => answer(data)).catch(reportError);
};
