// The page's one state, and the controls as drawn from it. `update` changes the state and draws them again.

import { keyAfter, lastVisit, saveVisit } from "./storage.js";
import { View } from "./view.js";

export const SPEEDS = [
  ...[1, 2, 5, 10, 15, 30, 60].map((rate) => ({ rate, jump: 1n, text: `${rate} a second` })),
  ...[1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 100].map((power) => ({
    rate: 60,
    jump: 1n << BigInt(power),
    text: `jumps of ${power > 16 ? `2^${power}` : (2 ** power).toLocaleString("en")}`,
  })),
];
export const TOOLS = /** @type {const} */ (["draw", "erase", "move"]);

export const element = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
export const view = new View(/** @type {HTMLCanvasElement} */ (document.getElementById("board")));
export const last = lastVisit();
export const tab = keyAfter(last);

const initial = {
  /** What the engine last said. @type {import("./worker.js").BoardState | undefined} */
  board: undefined,
  /** Where the live cells are in the last picture. @type {"in view" | "elsewhere" | "out of reach"} */
  cells: "in view",
  isPlaying: last?.isPlaying ?? true,
  /** An index into `SPEEDS`. */
  speed: Number(last?.speed ?? 5),
  tool: last?.tool ?? "draw",
  isMenuOpen: false,
  /** The built-in patterns. @type {string[]} */
  names: [],
  /** The latest choice among them, until it is loaded. @type {{name: string} | undefined} */
  pick: undefined,
  /** What is being typed in the Rule box. @type {string | undefined} */
  typedRule: undefined,
  verdict: "Starting…",
  link: "",
  /** @type {{text: string, kind: "note" | "lasting" | "error"}} */
  message: { text: "", kind: "note" },
};
/** @type {Readonly<typeof initial>} */
export const state = initial;

export const isRunning = () => state.isPlaying || state.board?.goal !== undefined;
export const isReplaying = () => state.board?.replayed !== undefined;
/** A small screen has a menu, which a tap on the board closes. */
export const isMenuShown = () => state.isMenuOpen && element("menu").offsetParent !== null;
/** What a drag on the board does. */
export const activeTool = () => (view.showsCells && !isReplaying() && !isMenuShown() ? state.tool : "move");

/** @param {Partial<typeof state>} changes */
export function update(changes = {}) {
  Object.assign(state, changes);
  // A browser may discard a tab without warning, so this cannot wait for `pagehide`.
  render(remember(false));
}

/**
 * A note goes by itself, and the others stay until the next action.
 * @param {string} text @param {typeof state.message.kind} kind
 */
export function say(text, kind = "note") {
  const message = { text, kind };
  update({ message });
  if (text && kind === "note") setTimeout(() => state.message === message && say(""), 5000);
}

/** Stores what the worker does not. Returns whether a reload would bring everything back. @param {boolean} hasLeft */
export function remember(hasLeft) {
  const { board, isPlaying, speed, tool } = state;
  // The last visit that was stored still matches the last history that was stored.
  if (!board?.isStored) return !board;
  const [present, generation] = [board.generation, (isPlaying ? undefined : board.goal) ?? board.generation].map(
    String,
  );
  const [centre, size] = [view.centre.map(String), view.size];
  return saveVisit({ tab, hasLeft, present, generation, isPlaying, speed: String(speed), tool, centre, size });
}

/** Every digit while they fit, and then the first and the last, so that a single step shows. @param {bigint} count */
export function figure(count) {
  const digits = String(count);
  if (digits.length <= 15) return count.toLocaleString("en");
  return `${digits[0]}.${digits.slice(1, 5)}…${digits.slice(-3)}e${digits.length - 1}`;
}

const capitalized = (/** @type {string} */ text) => text.replace(/^./gm, (letter) => letter.toUpperCase());

/** @type {Map<string, unknown>} */
const drawn = new Map();

/** Sets only changed properties, so an open list is left alone. @param {string} id @param {object} properties */
function set(id, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (drawn.get(`${id} ${name}`) !== value) Reflect.set(element(id), name, value);
    drawn.set(`${id} ${name}`, value);
  }
}

/** All text reaches the page through here, so a pattern's words are never markup. @param {string} id */
const write = (id, text = "") => set(id, { textContent: text });

/** A button that is truly disabled would drop the focus, and the next key would go to the board. @param {string} id */
const enable = (id, isEnabled = false) => set(id, { ariaDisabled: String(!isEnabled) });

/** @param {boolean} isRemembered */
function render(isRemembered) {
  const { board, speed, message, link } = state;
  const [verdict, census] = capitalized(state.verdict).replaceAll(" × ", "\u00a0×\u00a0").split("\n");
  write("verdict", verdict);
  write("census", census);
  write("message", capitalized(message.text));
  set("message", { className: message.kind });
  set("unsaved", { hidden: isRemembered || !board?.canUndo });
  write("progress", progress());
  set("find", { hidden: state.cells !== "elsewhere" || isReplaying() });
  set("board", { className: activeTool(), ariaBusy: String(isReplaying()) });
  for (const tool of TOOLS) set(tool, { checked: tool === state.tool });
  write("scale", view.scaleText);
  set("play", { className: isRunning() ? "running" : "" });
  write("play-text", isRunning() ? "Pause" : "Play");
  set("speed", { max: SPEEDS.length - 1, value: speed, ariaValueText: SPEEDS[speed].text });
  write("speed-text", SPEEDS[speed].text);
  set("menu", { ariaExpanded: String(state.isMenuOpen) });
  set("address", { value: link, hidden: !link });
  if (!board) return;

  write("name", board.name ?? "Untitled");
  write("title", `${board.name ?? "Life"} · sparselife`);
  write("notes", board.notes.trim());
  for (const id of /** @type {const} */ (["generation", "population"])) {
    const count = board[id];
    set(id, { textContent: count === undefined ? "…" : figure(count), title: String(count ?? "") });
  }
  // An edited pattern has another name, so the original can be picked again.
  set("pattern", { value: state.pick?.name ?? state.names.find((name) => name === board.name) ?? "" });
  set("rule", { value: state.typedRule ?? board.rule });
  write("grid", board.grid);
  set("background", { hidden: !board.hasBackground });
  for (const id of ["reset", "back"]) enable(id, !board.isAtStart);
  enable("undo", board.canUndo);
  enable("redo", board.canRedo);
}

/** Why the board does not show what the user expects. */
function progress() {
  const { board, isPlaying, cells } = state;
  if (board?.replayed !== undefined)
    return `Returning to generation ${figure(board.generation)}: replayed to ${figure(board.replayed)}`;
  if (board?.goal !== undefined && !isPlaying) return `Going to generation ${figure(board.goal)}`;
  if (cells !== "out of reach") return "";
  return "The live cells are over 2^63 cells away, further than the view can go. Reset goes back to the start.";
}
