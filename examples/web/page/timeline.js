// A board that moves both ways in time, with undo.
//
// Life cannot run backwards. So the board is saved as a file after each change, and now and then in a long run.
// Going back reads the last of these marks before the generation that is wanted, and replays from there.
// The timeline is at that generation at once, and only its board has yet to catch up.

import { Board } from "./engine.js";

// A history is stored in the browser, so later versions must be able to read these three.
/** @typedef {{generation: bigint, file: Uint8Array, cause: "load" | "edit" | "rule" | "checkpoint"}} Mark */
/**
 * @typedef {{marks: Mark[], generation: bigint, rule?: string}} Moment
 * The first mark is where Reset goes. `rule` is to be set when the replay of the last mark has reached `generation`.
 */
/** @typedef {Omit<Moment, "generation"> & {past: Moment[], future: Moment[]}} History */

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
  /** The generation that the board is being replayed to. @type {bigint | undefined} */
  #replayEnd;
  /** Kept, since counting a huge population takes a while. @type {bigint | undefined} */
  #population;
  /** The generation at which each mark's cells were found to die. @type {WeakMap<Mark, bigint>} */
  #deaths = new WeakMap();
  #slice = SLICE;
  #untilCheckpoint = CHECKPOINT_GAP;

  /** @param {History} history It is replaced and never changed, so a new object means that there is news to save. */
  constructor(history, generation = 0n) {
    this.history = history;
    this.board = boardOf(history.marks);
    this.#replayEnd = generation > this.reached ? generation : this.reached;
  }

  /** @param {Board} board */
  static startingWith(board) {
    const timeline = new Timeline({ marks: [markOf(board, "load")], past: [], future: [] });
    board.free();
    return timeline;
  }

  get generation() {
    return this.#replayEnd ?? this.reached;
  }

  /** The generation of `board`, which during a replay is in the past. */
  get reached() {
    return BigInt(this.board.generation());
  }

  get isReplaying() {
    return this.#replayEnd !== undefined;
  }

  get rule() {
    return this.history.rule ?? this.board.rule();
  }

  /** It is not known during a replay. */
  get population() {
    if (this.isReplaying) return undefined;
    this.#population ??= BigInt(this.board.population());
    return this.#population;
  }

  /** The generation at which the last cell died, if the board is empty and was not made so by an edit. */
  get death() {
    const { marks } = this.history;
    const mark = marks[marks.length - 1];
    if (this.population !== 0n || mark.generation === this.generation) return undefined;
    if (!this.#deaths.has(mark)) {
      const board = boardOf(marks);
      if (board.population() === "0") board.free();
      else this.#deaths.set(mark, BigInt(board.into_death()));
    }
    return this.#deaths.get(mark);
  }

  /** The board of the present generation. This waits for a replay to end. */
  present() {
    while (this.isReplaying) this.work();
    return this.board;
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

  /**
   * Makes one step of undo.
   * @param {"edit" | "rule"} cause
   * @param {(board: Board) => boolean} change Returns whether anything changed.
   */
  edit(cause, change) {
    this.goal = undefined;
    if (change(this.present())) this.#record(this.#marksAfter(cause));
  }

  /**
   * Heads for `generation`, which may be as far back as the first mark. The rule stays, but a later drawing cannot.
   * Returns whether one was left behind, in which case Undo comes back to it.
   * @param {bigint} generation
   */
  seek(generation, isUndoable = false) {
    const { marks } = this.history;
    if (generation < marks[0].generation) throw new Error(`the pattern starts at generation ${marks[0].generation}`);
    this.goal = generation > this.generation ? generation : undefined;
    if (generation >= this.generation) return false;
    const moment = { marks: marks.filter((mark) => mark.generation <= generation), generation, rule: this.rule };
    const leavesDrawing = marks.slice(moment.marks.length).some((mark) => mark.cause === "edit");
    if (leavesDrawing || isUndoable) this.#record(moment.marks);
    this.#enter(moment);
    return leavesDrawing;
  }

  undo() {
    const { past, future } = this.history;
    const [now, then] = [this.#moment(), past.at(-1)];
    if (!then) return undefined;
    this.#enter(then, { past: past.slice(0, -1), future: [...future, now] });
    return difference(then, now);
  }

  redo() {
    const { past, future } = this.history;
    const [now, then] = [this.#moment(), future.at(-1)];
    if (!then) return undefined;
    this.#enter(then, { past: [...past, now], future: future.slice(0, -1) });
    return difference(now, then);
  }

  /** Replays, or else runs towards the goal, for a slice of time or for `least` milliseconds if that is more. */
  work(least = 0) {
    const [from, to] = [this.reached, this.#replayEnd ?? this.goal];
    if (to === undefined) return;
    const started = performance.now();
    this.#population = undefined;
    try {
      this.board.advance_to(String(to), Math.max(this.#slice, least));
    } catch (error) {
      this.goal = undefined;
      if (this.isReplaying) this.#replayEnd = this.reached;
      throw error;
    }
    const { reached } = this;
    // A generation that is cut short is lost, so the slice grows until one fits.
    this.#slice = reached === from && from < to ? this.#slice + SLICE : Math.max(SLICE, 0.9 * this.#slice);
    this.#untilCheckpoint -= performance.now() - started;
    if (reached === this.goal) this.goal = undefined;
    if (reached === this.#replayEnd) this.#endReplay();
    else if (this.#untilCheckpoint < 0 && reached > from && this.board.population() !== "0") this.#checkpoint();
  }

  #endReplay() {
    const { rule, ...history } = this.history;
    this.#replayEnd = undefined;
    if (rule === undefined) return;
    this.history = history;
    try {
      if (this.board.set_rule(rule)) this.history = { ...history, marks: this.#marksAfter("rule") };
    } catch (error) {
      if (error instanceof Error) error.message = `cannot keep the rule ${rule} at this generation: ${error.message}`;
      throw error;
    }
  }

  /** The marks, with one for a change just made. If the board is too large for that, the change is taken back. */
  #marksAfter(/** @type {"edit" | "rule"} */ cause) {
    const before = this.#moment();
    const earlier = before.marks.filter((mark) => mark.generation < before.generation);
    const holdsDrawing = before.marks[earlier.length]?.cause === "edit";
    this.#population = undefined;
    this.board.mark_as_edited();
    try {
      return [...earlier, markOf(this.board, holdsDrawing ? "edit" : cause)];
    } catch (error) {
      this.#enter(before);
      throw error;
    }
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
    return { marks: this.history.marks, generation: this.generation, rule: this.history.rule };
  }

  /** Takes `marks`, and lets undo come back to the present. @param {Mark[]} marks */
  #record(marks) {
    const past = [...this.history.past, this.#moment()].slice(-MOST_UNDOS);
    while (past.length > 1 && bytesOf(past) > MOST_UNDO_BYTES) past.shift();
    this.history = { marks, past, future: [] };
  }

  /** @param {Moment} moment @param {Partial<History>} stacks */
  #enter({ marks, generation, rule }, stacks = {}) {
    this.#replace(boardOf(marks));
    this.history = { ...this.history, ...stacks, marks, rule };
    this.#replayEnd = generation;
  }

  /** @param {Board} board */
  #replace(board) {
    this.board.free();
    this.board = board;
    this.goal = this.#replayEnd = this.#population = undefined;
    this.#slice = SLICE;
  }
}

/** The board of the last mark. @param {Mark[]} marks */
function boardOf(marks) {
  const board = Board.read(marks[marks.length - 1].file, "");
  if (marks.some(({ cause }) => cause === "edit" || cause === "rule")) board.mark_as_edited();
  return board;
}

/** What a step of undo changes besides some cells or the rule. @param {Moment} before @param {Moment} after */
function difference(before, after) {
  if (after.marks[0] !== before.marks[0] && after.marks[0].cause === "load") return "pattern";
  return after.generation === before.generation ? undefined : "generation";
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
