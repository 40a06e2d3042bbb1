// The controls, and the loop that asks the engine for generations and pictures.

import { Client } from "./client.js";
import { watchGestures } from "./gestures.js";
import { fileIn, linkTo } from "./link.js";
import { View } from "./view.js";

const SPEEDS = [
  ...[1, 2, 5, 10, 15, 30, 60].map((rate) => ({ rate, jump: 1n, text: `${rate} a second` })),
  ...[1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 100].map((power) => ({
    rate: 60,
    jump: 1n << BigInt(power),
    text: `jumps of ${power > 16 ? `2^${power}` : (2 ** power).toLocaleString("en")}`,
  })),
];
const LARGEST_FILE = 256 << 20;

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (element(id));
const tool = () => (control("draw").checked ? "draw" : control("erase").checked ? "erase" : "move");
const canvas = /** @type {HTMLCanvasElement} */ (element("board"));
const view = new View(canvas);

/** @type {Client} */
let engine;
/** @type {Client | undefined} */
let analyst;
/** @type {import("./worker.js").State | undefined} */
let state;
let tab = Date.now();
let isPlaying = true;
let nextJumpAt = 0;
let messageTimer = 0;
/** @type {Promise<unknown>} */
let lastFit = Promise.resolve();

// What is shown

/** All text reaches the page through here, so a pattern's words are never markup. @param {string} id @param {string} text */
function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

const capitalized = (/** @type {string} */ text) => text.replace(/^./, (letter) => letter.toUpperCase());

/** A note goes by itself, and the others stay until the next action. @param {string} text @param {"note" | "lasting" | "error"} kind */
function say(text, kind = "note") {
  write("message", capitalized(text));
  element("message").className = kind;
  clearTimeout(messageTimer);
  if (text && kind === "note") messageTimer = window.setTimeout(() => say(""), 5000);
}

/** Every digit, while they fit. @param {bigint} count */
function figure(count) {
  const digits = String(count);
  return digits.length <= 15 ? count.toLocaleString("en") : `${digits[0]}.${digits.slice(1, 6)}e${digits.length - 1}`;
}

/** @param {import("./client.js").Reply} reply */
function showReply({ state: next, isUnsaved }) {
  if (isUnsaved) say("the browser will not store this pattern, so download it before you reload", "error");
  if (!next) return;
  const last = state;
  state = next;
  write("name", next.name ? next.name + (next.isEdited ? " (edited)" : "") : "Untitled");
  write("notes", next.notes.trim());
  document.title = `${next.name ?? "Life"} · sparselife`;
  for (const id of /** @type {const} */ (["generation", "population"])) {
    write(id, figure(next[id]));
    element(id).title = String(next[id]);
  }
  if (next.rule !== last?.rule) control("rule").value = next.rule;
  if (next.revision !== last?.revision) {
    showPicked();
    analyze();
  }
  element("background").hidden = !next.hasBackground;
  control("back").disabled = control("reset").disabled = next.isAtStart;
  control("undo").disabled = !next.canUndo;
  control("redo").disabled = !next.canRedo;
  const hasRun = last && next.revision === last.revision && next.generation > last.generation;
  if (hasRun && next.population === 0n && (isPlaying || last.population > 0n)) {
    if (isPlaying) pause();
    const outcome = next.hasBackground ? "only the background is left" : "all cells have died";
    say(`${outcome} by generation ${figure(next.generation)}`, "lasting");
  }
  showControls();
}

/** The list shows a built-in pattern only while it is unchanged, so that it can be picked again. */
function showPicked() {
  control("pattern").value = (!state?.isEdited && state?.name) || "";
  control("pattern").value ||= "";
}

function showControls() {
  const isRunning = isPlaying || state?.goal !== undefined;
  element("play").classList.toggle("running", isRunning);
  write("play-text", isRunning ? "Pause" : "Play");
  const { text } = SPEEDS[control("speed").valueAsNumber];
  write("speed-text", text);
  element("speed").ariaValueText = text;
  write("scale", view.scaleText);
  canvas.dataset.tool = view.showsCells ? tool() : "move";
}

/** The analysis may take seconds, so it has a worker of its own, which the next change ends. */
async function analyze() {
  analyst?.end();
  const client = new Client();
  analyst = client;
  write("verdict", "Analyzing…");
  write("census", "");
  const text = await engine
    .call("subject")
    .then((file) => client.call("analyze", file))
    .catch((error) => `Not analyzed: ${error.message}`);
  client.end();
  const [verdict, census = ""] = capitalized(text).replaceAll(" × ", "\u00a0×\u00a0").split("\n");
  write("verdict", verdict);
  write("census", census);
  element("verdict").title = verdict;
}

// What can be done

/** Runs what the user asked for, and shows its error if it has one. @param {() => unknown} action */
async function attempt(action) {
  say("");
  element("address").hidden = true;
  try {
    await action();
  } catch (error) {
    say(/** @type {Error} */ (error).message, "error");
  }
  view.isStale = true;
  showControls();
}

function pause() {
  isPlaying = false;
  return engine.call("stop");
}

function fit() {
  const fitting = engine.call("window").then((cells) => view.fit(cells));
  lastFit = Promise.allSettled([fitting]);
  return fitting;
}

/** A fit waits for the engine, and must not undo a zoom that was asked for after it. @param {number} factor */
const zoom = (factor) => lastFit.then(() => view.zoom(factor));

/** @param {Blob} file @param {string} source What to call it in a message. */
async function load(file, source, name = "") {
  say(`reading ${source}…`, "lasting");
  try {
    if (file.size > LARGEST_FILE) throw new Error(`too large for this tab: over ${LARGEST_FILE >> 20} MiB`);
    const warnings = await engine.call("load", new Uint8Array(await file.arrayBuffer()), name);
    say(warnings.map(capitalized).join("\n"), "lasting");
  } catch (error) {
    throw new Error(`cannot read ${source}: ${/** @type {Error} */ (error).message}`);
  }
  await fit();
}

/** @param {DataTransfer | null} data What was pasted or dropped. */
function receive(data) {
  const [file, text] = [data?.files[0], data?.getData("text")];
  if (file) attempt(() => load(file, file.name, file.name));
  else if (text) attempt(() => load(new Blob([text]), "the text"));
}

async function followLink() {
  const { hash, pathname, search } = location;
  // Left in the address, the link would undo all later work at the next reload.
  history.replaceState(null, "", pathname + search);
  const file = fileIn(hash);
  if (file) await load(file, "the link");
}

/** @param {import("./gestures.js").Stroke} stroke */
async function draw(stroke) {
  try {
    await engine.call("draw", BigInt64Array.from(stroke.cells.flat()), stroke.alive);
    view.show(await engine.call("expose", view.camera));
  } finally {
    view.strokes = view.strokes.filter((other) => other !== stroke);
  }
}

const fileOf = async (/** @type {"portable" | "short"} */ kind) =>
  new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (await engine.call("write", kind))]);

/** Without a clipboard, as on plain HTTP, the text is offered in its box. @param {string} text @param {string} what */
async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    say(`copied ${what}`);
  } catch {
    showPanel(true);
    control("text").value = text;
    control("text").select();
    say(`${what} is selected in the box, ready to copy`, "lasting");
  }
}

/** @param {boolean} isOpen */
function showPanel(isOpen) {
  element("menu").ariaExpanded = String(isOpen);
}

/** The action of each button and form, by its id. @type {Record<string, () => unknown>} */
const actions = {
  play() {
    if (isPlaying || state?.goal !== undefined) return pause();
    if (state?.population === 0n) return say("nothing is alive. Draw some cells, or pick a pattern.");
    isPlaying = true;
  },
  step: () => Promise.all([isPlaying && pause(), engine.call("step", 1n)]),
  back: () => Promise.all([isPlaying && pause(), engine.call("step", -1n)]),
  reset: () => Promise.all([pause(), engine.call("reset")]),
  undo: () => Promise.all([pause(), engine.call("undo")]),
  redo: () => Promise.all([pause(), engine.call("redo")]),
  "go-form": () => Promise.all([pause(), engine.call("goTo", control("go").value)]),
  clear: () => Promise.all([pause(), engine.call("soup", 0)]),
  soup: () => engine.call("soup", Number(control("soup-side").value)).then(fit),
  "rule-form": () => engine.call("setRule", control("rule").value).then(showRule),
  "text-form": () => load(new Blob([control("text").value]), "the text"),
  open: () => element("file").click(),
  fit,
  "zoom-in": () => zoom(2),
  "zoom-out": () => zoom(1 / 2),
  menu: () => showPanel(element("menu").ariaExpanded !== "true"),
  copy: async () => copy(await (await fileOf("portable")).text(), "the pattern"),
  async link() {
    const link = await linkTo(await fileOf("short"));
    Object.assign(control("address"), { value: link, hidden: false });
    await copy(link, "a link to the pattern");
  },
  async download() {
    const file = await fileOf("portable");
    const extension = (await file.slice(0, 4).text()) === "[M2]" ? "mc" : "rle";
    const download = `${state?.name?.replace(/(\.[a-z]+)+$/, "").slice(0, 60) || "pattern"}.${extension}`;
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};

function showRule() {
  control("rule").value = state?.rule ?? "";
  say(`the rule is ${state?.rule}`);
}

/** @param {number} by */
function changeSpeed(by) {
  control("speed").valueAsNumber += by;
  nextJumpAt = 0;
  if (isPlaying) engine.call("stop");
}

/** Arrows move the cursor by a cell, or with Shift by ten. @param {number} right @param {number} down */
const arrow = (right, down) => (/** @type {KeyboardEvent} */ event) => {
  const steps = (event.shiftKey ? 10 : 1) * (view.size < 4 ? 16 : 1);
  view.hasCursor = true;
  view.nudge(right * steps, down * steps);
};

function toggleCursorCell() {
  if (!view.showsCells) return say("zoom in to draw");
  const cell = view.cellAt(view.middle);
  view.hasCursor = true;
  const stroke = { cells: [cell], alive: tool() !== "erase" && !view.isAlive(cell) };
  view.strokes.push(stroke);
  return draw(stroke);
}

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const keys = {
  " ": actions.play,
  n: actions.step,
  b: actions.back,
  r: actions.reset,
  f: fit,
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  "[": () => changeSpeed(-1),
  "]": () => changeSpeed(1),
  d: () => element("draw").click(),
  e: () => element("erase").click(),
  m: () => element("move").click(),
  arrowleft: arrow(-1, 0),
  arrowright: arrow(1, 0),
  arrowup: arrow(0, -1),
  arrowdown: arrow(0, 1),
  enter: toggleCursorCell,
  escape: () => showPanel(false),
  "ctrl z": (event) => (event.shiftKey ? actions.redo() : actions.undo()),
  "ctrl y": actions.redo,
};

const isTyping = (/** @type {Event} */ { target }) =>
  target instanceof Element && target.matches("textarea, [type=text]");

window.onkeydown = (event) => {
  const key = (event.ctrlKey || event.metaKey ? "ctrl " : "") + event.key.toLowerCase();
  const isOnBoard = event.target === canvas || event.target === document.body;
  // A control that has the focus keeps the keys that work it.
  const isTaken = /^( |enter|arrow)/.test(key) || event.target instanceof HTMLSelectElement;
  if (!keys[key] || event.altKey || isTyping(event) || (isTaken && !isOnBoard)) return;
  event.preventDefault();
  attempt(() => keys[key](event));
};

for (const [id, action] of Object.entries(actions)) {
  element(id).addEventListener(id.endsWith("-form") ? "submit" : "click", (event) => {
    event.preventDefault();
    // After a click, Space should play and pause, and not press the same button again.
    if (event instanceof MouseEvent && event.detail > 0) canvas.focus();
    attempt(action);
  });
}
element("speed").oninput = () => attempt(() => changeSpeed(0));
element("tools").onchange = showControls;
element("message").onclick = () => say("");
element("pattern").onchange = () => attempt(() => load(new Blob([control("pattern").value]), "the pattern"));
element("file").onchange = () => {
  const file = control("file").files?.[0];
  if (file) attempt(() => load(file, file.name, file.name));
  control("file").value = "";
};
document.onpaste = (event) => isTyping(event) || receive(event.clipboardData);
document.oncopy = (event) => isTyping(event) || String(getSelection()) || attempt(actions.copy);
window.ondragover = (event) => event.preventDefault();
window.ondrop = (event) => {
  event.preventDefault();
  receive(event.dataTransfer);
};
window.onhashchange = () => attempt(followLink);
watchGestures(canvas, view, tool, (stroke) => attempt(() => draw(stroke)));

// Starting and running

/** One request at a time, so a slow engine never has a queue to work off before it can stop. @param {number} time */
async function tick(time) {
  const { rate, jump } = SPEEDS[control("speed").valueAsNumber];
  const isDue = isPlaying && view.strokes.length === 0 && time >= nextJumpAt;
  if (isDue) nextJumpAt = Math.max(nextJumpAt + 1000 / rate, time + 500 / rate);
  try {
    if (isDue || state?.goal !== undefined) {
      view.isStale = true;
      await engine.call("run", isDue ? jump : 0n);
    }
    if (view.isStale) {
      view.isStale = false;
      showControls();
      view.show(await engine.call("expose", view.camera));
    }
  } catch (error) {
    isPlaying = false;
    say(/** @type {Error} */ (error).message, "error");
    showControls();
  }
  requestAnimationFrame(tick);
}

/** The worker stores the cells. The rest is small enough to store at the last moment. */
window.onpagehide = () => {
  if (!state) return;
  const generation = String((isPlaying ? undefined : state.goal) ?? state.generation);
  const [centre, speed] = [view.centre.map(String), control("speed").value];
  sessionStorage.sparselife = JSON.stringify({
    tab,
    generation,
    isPlaying,
    speed,
    tool: tool(),
    centre,
    size: view.size,
  });
};

/** Starts a new engine from the last save, unless the old one never started. */
function recover() {
  if (!state) return;
  [state, isPlaying] = [undefined, false];
  engine = new Client(showReply, recover);
  engine.call("open", tab).catch((error) => say(error.message, "error"));
}

/** What `onpagehide` stored, if the browser allows storage. */
function lastVisit() {
  try {
    return JSON.parse(sessionStorage.sparselife);
  } catch {
    return undefined;
  }
}

async function start() {
  const last = lastVisit();
  tab = last?.tab ?? tab;
  const { names, isRestored } = await engine.call("open", tab, last?.generation);
  element("pattern").append(...names.map((name) => new Option(name)));
  showPicked();
  if (isRestored) {
    [isPlaying, view.centre, view.size] = [last.isPlaying, last.centre.map(BigInt), last.size];
    control("speed").value = last.speed;
    control(last.tool).checked = true;
  } else {
    await fit();
  }
  await followLink().finally(() => requestAnimationFrame(tick));
}

control("speed").max = String(SPEEDS.length - 1);
engine = new Client(showReply, recover);
attempt(start);
