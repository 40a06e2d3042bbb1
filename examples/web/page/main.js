// Connects the controls and the keys to their actions, and starts the page.

import { actions, attempt, draw, followLink, loadFile, loadText, pickPattern, setSpeed, start } from "./actions.js";
import { watchGestures } from "./gestures.js";
import { activeTool, element, isMenuShown, remember, say, state, TOOLS, update, view } from "./state.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("board"));
/** Whether the mouse or a finger was used last, and not the keyboard. */
let isPointing = false;
/** The view's centre at the last press, which tells a click from a drag. */
let pressedAt = view.centre;

/** Gives the keys to the board. The cursor stays hidden, so that an Enter too many flips no cell. */
function returnToBoard() {
  canvas.focus();
  showCursor(false);
}

/** @param {boolean} isShown */
function showCursor(isShown) {
  view.hasCursor = isShown;
  view.repaint();
}

// Keys

/** Arrows move the cursor by a cell, or with Shift by ten. @param {number} right @param {number} down */
const arrow = (right, down) => (/** @type {KeyboardEvent} */ event) => {
  const steps = (event.shiftKey ? 10 : 1) * (view.showsCells ? 1 : 16);
  canvas.focus();
  showCursor(true);
  view.nudge(right * steps, down * steps);
};

/** @param {KeyboardEvent} event */
function flipCursorCell(event) {
  if (!view.showsCells) return say("zoom in to draw");
  if (!view.hasCursor) return say("press an arrow to show the cursor, and then Enter flips its cell");
  if (event.repeat) return;
  const cell = view.cellAt(view.middle);
  const stroke = { cells: [cell], alive: state.tool !== "erase" && !view.isAlive(cell) };
  view.strokes.push(stroke);
  return draw(stroke);
}

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const keys = {
  " ": actions.play,
  n: actions.step,
  b: actions.back,
  r: actions.reset,
  f: actions.fit,
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  "[": () => setSpeed(state.speed - 1),
  "]": () => setSpeed(state.speed + 1),
  d: () => update({ tool: "draw" }),
  e: () => update({ tool: "erase" }),
  m: () => update({ tool: "move" }),
  arrowleft: arrow(-1, 0),
  arrowright: arrow(1, 0),
  arrowup: arrow(0, -1),
  arrowdown: arrow(0, 1),
  enter: flipCursorCell,
  escape() {
    returnToBoard();
    update({ isMenuOpen: false });
  },
  "ctrl z": (event) => (event.shiftKey ? actions.redo() : actions.undo()),
  "ctrl y": actions.redo,
};

const isIn = (/** @type {Event} */ { target }, /** @type {string} */ selector) =>
  target instanceof Element && target.matches(selector);
const isTyping = (/** @type {Event} */ event) => isIn(event, "textarea, [type=text]");

/** The name that `keys` has for a press. @param {KeyboardEvent} event */
function keyOf(event) {
  // Many layouts type brackets with AltGr, which Windows reports as Ctrl and Alt, or on a Mac with Option.
  if (/^[[\]]$/.test(event.key) && (event.altKey || event.getModifierState("AltGraph"))) return event.key;
  return (event.altKey ? "alt " : "") + (event.ctrlKey || event.metaKey ? "ctrl " : "") + event.key?.toLowerCase();
}

/** Whether the control that has the focus is worked by this key. @param {string} key @param {KeyboardEvent} event */
function isTaken(key, event) {
  if (key === "escape") return event.isComposing;
  if (isTyping(event)) return true;
  if (key === " ") return isIn(event, "button, summary");
  if (/^(enter|arrow)/.test(key)) return !isIn(event, "canvas, body");
  return /^[a-z]$/.test(key) && isIn(event, "select");
}

window.onkeydown = (event) => {
  isPointing = false;
  const key = keyOf(event);
  if (!keys[key] || isTaken(key, event)) return;
  event.preventDefault();
  attempt(() => keys[key](event));
};

// Controls

for (const [id, action] of Object.entries(actions)) {
  const isForm = id.endsWith("-form");
  element(id).addEventListener(isForm ? "submit" : "click", async (event) => {
    event.preventDefault();
    const working = element(id).ariaDisabled === "true" || attempt(action);
    // Next, Space should play and pause. Only a button that was pressed by keyboard stays to be pressed again.
    if (isForm || isPointing || id === "find") returnToBoard();
    if (!(await working) && isForm && document.activeElement === canvas) element(id.replace("-form", "")).focus();
  });
}
addEventListener("pointerdown", () => {
  [isPointing, pressedAt] = [true, view.centre];
});
canvas.onfocus = () => showCursor(!isPointing);
canvas.onblur = () => showCursor(false);
canvas.onclick = () => {
  if (isMenuShown()) update({ isMenuOpen: false });
  else if (!view.showsCells && state.tool !== "move" && view.centre === pressedAt) say("zoom in to draw");
};
watchGestures(canvas, view, activeTool, (stroke) => attempt(() => draw(stroke)));
for (const tool of TOOLS) element(tool).onchange = () => update({ tool });
element("tools").onclick = () => isPointing && returnToBoard();
element("speed").oninput = () => attempt(() => setSpeed(element("speed").valueAsNumber));
element("message").onclick = () => say("");
element("pattern").onchange = () => {
  const name = element("pattern").value;
  attempt(() => pickPattern(name));
  if (isPointing) returnToBoard();
};

// What is typed in the Rule box lasts while its form has the focus. Safari would take that away at a click on Set.
element("rule").oninput = () => update({ typedRule: element("rule").value });
element("set").onmousedown = (event) => event.preventDefault();
element("rule-form").addEventListener("focusout", ({ relatedTarget }) => {
  const isInForm = relatedTarget === element("rule") || relatedTarget === element("set");
  if (!isInForm && document.hasFocus()) update({ typedRule: undefined });
});

// Files, the clipboard and the tab

/** @param {DataTransfer | null} data What was pasted or dropped. */
function receive(data) {
  const [file, text] = [data?.files[0], data?.getData("text")];
  if (file) attempt(() => loadFile(file));
  else if (text) attempt(() => loadText(text));
}

element("file").onchange = () => {
  const file = element("file").files?.[0];
  if (file) attempt(() => loadFile(file));
  element("file").value = "";
};
document.onpaste = (event) => isTyping(event) || receive(event.clipboardData);
document.oncopy = (event) => isTyping(event) || String(getSelection()) || attempt(actions.copy);
window.ondragover = (event) => event.preventDefault();
window.ondrop = (event) => {
  event.preventDefault();
  receive(event.dataTransfer);
};
window.onhashchange = () => attempt(followLink);
window.onbeforeunload = (event) => {
  if (state.board?.canUndo && !remember(false)) event.preventDefault();
};
window.onpagehide = () => remember(true);
window.onpageshow = () => update();

attempt(start);
