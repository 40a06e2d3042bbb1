// A board that moves both ways in time, with undo.
//
// Life cannot run backwards. So the board is saved as a file after each change, and now and then in a long run.
// Going back reads the last of these marks before the goal, and runs forwards from there.

import { Board } from "./engine.js";

/** @typedef {{generation: bigint, file: Uint8Array, cause: "load" | "edit" | "checkpoint"}} Mark */
/** @typedef {{marks: Mark[], generation: bigint}} Moment The first mark is where Reset goes. */
/** @typedef {{marks: Mark[], past: Moment[], future: Moment[]}} History */

/** Milliseconds of running between two answers to the page. */
const SLICE = 25;
/** Milliseconds of running between two checkpoints, and so about the most that a step back takes. */
const CHECKPOINT_GAP = 500;
const MOST_CHECKPOINTS = 6;
const MOST_UNDOS = 200;
const MOST_UNDO_BYTES = 32 << 20;
/** Above this many cells, macrocell is likely to be shorter than RLE. */
export const FEW_CELLS = 10_000;

export class Timeline {
  /** The generation that `work` is heading for, if it has not arrived. @type {bigint | undefined} */
  goal;
  #slice = SLICE;
  #untilCheckpoint = CHECKPOINT_GAP;

  /** @param {History} history It is replaced and never changed, so a new object means that there is news to save. */
  constructor(history) {
    this.history = history;
    this.board = Board.read(history.marks[history.marks.length - 1].file, "");
  }

  /** @param {Board} board */
  static startingWith(board) {
    const timeline = new Timeline({ marks: [markOf(board, "load")], past: [], future: [] });
    board.free();
    return timeline;
  }

  get generation() {
    return BigInt(this.board.generation());
  }

  /** Starts anew with `board`. If it is too large to keep, nothing changes. @param {Board} board */
  load(board) {
    try {
      this.#record([markOf(board, "load")]);
    } catch (error) {
      board.free();
      throw error;
    }
    this.#replace(board);
  }

  /** Makes one step of undo. @param {(board: Board) => boolean} change Returns whether anything changed. */
  edit(change) {
    this.goal = undefined;
    const before = this.#moment();
    if (!change(this.board)) return;
    try {
      const earlier = before.marks.filter((mark) => mark.generation < before.generation);
      this.#record([...earlier, markOf(this.board, "edit")]);
    } catch (error) {
      this.#enter(before, {});
      throw error;
    }
  }

  /** Sets the goal, which may be as far back as the first mark. @param {bigint} generation */
  seek(generation) {
    const { marks } = this.history;
    if (generation < marks[0].generation) throw new Error(`the pattern starts at generation ${marks[0].generation}`);
    if (generation < this.generation) {
      const kept = marks.filter((mark) => mark.generation <= generation);
      if (marks.slice(kept.length).some((mark) => mark.cause === "edit")) this.#record(kept);
      this.#enter({ marks: kept, generation }, {});
    }
    this.goal = generation;
  }

  reset() {
    const [start] = this.history.marks;
    if (this.generation > start.generation) this.#record([start]);
    this.seek(start.generation);
  }

  undo() {
    const { past, future } = this.history;
    const moment = past.at(-1);
    if (moment) this.#enter(moment, { past: past.slice(0, -1), future: [...future, this.#moment()] });
  }

  redo() {
    const { past, future } = this.history;
    const moment = future.at(-1);
    if (moment) this.#enter(moment, { past: [...past, this.#moment()], future: future.slice(0, -1) });
  }

  /** Runs towards the goal for a slice of time, or for `least` milliseconds if that is more. */
  work(least = 0) {
    const { goal, generation } = this;
    if (goal === undefined) return;
    const started = performance.now();
    this.goal = undefined;
    this.board.advance_to(String(goal), Math.max(this.#slice, least));
    if (this.generation < goal) this.goal = goal;
    // A generation that is cut short is lost, so the slice grows until one fits.
    const isStuck = this.generation === generation && generation < goal;
    this.#slice = isStuck ? this.#slice + SLICE : Math.max(SLICE, 0.9 * this.#slice);
    this.#untilCheckpoint -= performance.now() - started;
    if (this.#untilCheckpoint < 0 && this.generation > generation) this.#checkpoint();
  }

  #checkpoint() {
    const started = performance.now();
    const { marks } = this.history;
    const stale = marks.filter((mark) => mark.cause === "checkpoint").slice(0, 1 - MOST_CHECKPOINTS);
    try {
      const mark = markOf(this.board, "checkpoint");
      this.history = { ...this.history, marks: [...marks.filter((old) => !stale.includes(old)), mark] };
    } catch (error) {
      // A board that is too large for a checkpoint is still reached from an earlier one.
      if (error instanceof WebAssembly.RuntimeError) throw error;
    }
    this.#untilCheckpoint = Math.max(CHECKPOINT_GAP, 10 * (performance.now() - started));
  }

  /** @returns {Moment} */
  #moment() {
    return { marks: this.history.marks, generation: this.generation };
  }

  /** Takes `marks`, and lets undo come back to the present. @param {Mark[]} marks */
  #record(marks) {
    const past = [...this.history.past, this.#moment()].slice(-MOST_UNDOS);
    while (past.length > 1 && bytesOf(past) > MOST_UNDO_BYTES) past.shift();
    this.history = { marks, past, future: [] };
  }

  /** @param {Moment} moment @param {Partial<History>} stacks */
  #enter({ marks, generation }, stacks) {
    this.#replace(Board.read(marks[marks.length - 1].file, ""));
    this.history = { ...this.history, ...stacks, marks };
    this.goal = generation;
  }

  /** @param {Board} board */
  #replace(board) {
    this.board.free();
    this.board = board;
    this.goal = undefined;
    this.#slice = SLICE;
  }
}

/** @param {Board} board @param {Mark["cause"]} cause @returns {Mark} */
function markOf(board, cause) {
  return { generation: BigInt(board.generation()), file: board.write(FEW_CELLS), cause };
}

/** @param {Moment[]} moments */
function bytesOf(moments) {
  const marks = new Set(moments.flatMap((moment) => moment.marks));
  return [...marks].reduce((sum, mark) => sum + mark.file.length, 0);
}
