// What the user can do, and the loop that asks the engine for generations and pictures.

import { Client } from "./client.js";
import { filesIn, linkTo } from "./link.js";
import { element, figure, isReplaying, isRunning, last, SPEEDS, say, state, tab, update, view } from "./state.js";
import { lastVisit } from "./storage.js";

const LARGEST_FILE = 256 << 20;

let engine = new Client(hear, recover);
/** @type {Client | undefined} */
let analyst;
let isWorking = false;
let nextJumpAt = 0;
/** @type {Promise<unknown>} */
let lastFit = Promise.resolve();

// The engine

export async function start() {
  if (last) [view.centre, view.size] = [[BigInt(last.centre[0]), BigInt(last.centre[1])], last.size];
  const { names, isRestored } = await engine.call("open", tab, last);
  element("pattern").append(...names.map((name) => new Option(name)));
  update({ names });
  if (last && !isRestored) say("the browser no longer has this tab's pattern", "lasting");
  if (!isRestored) await fit();
  await followLink().finally(() => requestAnimationFrame(tick));
}

/** Starts a new engine from the last save, unless the old one never started. */
function recover() {
  if (!state.board) return;
  update({ board: undefined, isPlaying: false });
  engine = new Client(hear, recover);
  engine.call("open", tab, { tab: lastVisit()?.tab ?? tab }).catch(fail);
}

/** @param {import("./client.js").Reply} reply */
function hear({ board }) {
  if (!board) return;
  const before = state.board;
  view.isStale = true;
  update({ board, isPlaying: state.isPlaying && board.population !== 0n });
  if (board.revision !== before?.revision) analyze();
  if (board.death !== undefined && board.death !== before?.death) {
    const outcome = board.hasBackground ? "only the background is left" : "all cells have died";
    say(`${outcome} by generation ${figure(board.death)}`, "lasting");
  }
  work();
}

/** @param {Error} error */
function fail(error) {
  update({ isPlaying: false });
  say(error.message, "error");
}

/** Sees a replay or a Go through. It does not wait for frames, since a hidden tab has none. */
async function work() {
  if (isWorking) return;
  isWorking = true;
  while (isReplaying() || (isRunning() && !state.isPlaying)) await engine.call("run").catch(fail);
  isWorking = false;
}

/** One request at a time, so a slow engine never has a queue to work off before it can stop. @param {number} time */
async function tick(time) {
  const { rate, jump } = SPEEDS[state.speed];
  const isDue = view.strokes.length === 0 && time >= nextJumpAt;
  try {
    if (state.isPlaying && !isReplaying() && (isDue || state.board?.goal !== undefined)) {
      if (isDue) nextJumpAt = Math.max(nextJumpAt + 1000 / rate, time + 500 / rate);
      await engine.call("run", jump);
    }
    if (view.isStale) await takePicture();
    if (view.isFollowing && state.cells === "elsewhere") await fit().then(takePicture);
  } catch (error) {
    fail(/** @type {Error} */ (error));
  }
  requestAnimationFrame(tick);
}

async function takePicture() {
  view.isStale = false;
  const picture = await engine.call("expose", view.camera);
  if (!picture) return;
  view.show(picture);
  if (picture.isOutOfReach) update({ cells: "out of reach" });
  else update({ cells: state.board?.population && view.isBlank ? "elsewhere" : "in view" });
}

/** The analysis may take seconds, so it has a worker of its own, which the next change ends. */
async function analyze() {
  analyst?.end();
  const client = new Client();
  analyst = client;
  update({ verdict: "Analyzing…" });
  const verdict = await engine
    .call("subject")
    .then((file) => client.call("analyze", file))
    .catch((error) => `Not analyzed: ${error.message}`);
  client.end();
  update({ verdict });
}

// Time and the view

/** Runs what the user asked for, shows any error, and returns whether it worked. @param {() => unknown} action */
export async function attempt(action) {
  update({ message: { text: "", kind: "note" }, link: "" });
  try {
    await action();
    return true;
  } catch (error) {
    say(/** @type {Error} */ (error).message, "error");
    return false;
  } finally {
    update();
  }
}

function pause() {
  update({ isPlaying: false });
  engine.call("stop").catch(fail);
}

/** @param {number} speed */
export function setSpeed(speed) {
  if (SPEEDS[speed]) update({ speed });
  nextJumpAt = 0;
  return state.isPlaying && engine.call("stop");
}

/** @param {Promise<boolean>} move A move in time, which says whether it left a drawing behind. */
async function travel(move) {
  if (await move) say("this is before your drawing. Undo brings it back.", "lasting");
}

/** @param {bigint} by */
function step(by) {
  if (state.isPlaying) pause();
  return travel(engine.call("step", by));
}

/** @param {"undo" | "redo"} command */
async function retrace(command) {
  pause();
  const changed = await engine.call(command);
  if (changed) await fit(changed === "generation");
}

/** @param {boolean} mayStay Whether to leave a view that suits the pattern as it is. */
function fit(mayStay = false) {
  const fitting = (async () => {
    while (isReplaying()) await engine.call("run");
    const cells = await engine.call("window");
    if (cells && !(mayStay && view.suits(cells))) view.fit(cells);
  })();
  lastFit = Promise.allSettled([fitting]);
  return fitting;
}

/** A fit waits for the engine, and must not undo a zoom that was asked for after it. @param {number} factor */
const zoom = (factor) => lastFit.then(() => view.zoom(factor));

// Patterns in and out

/** @param {Blob[]} files The first that can be read is loaded. @param {string} source What to call it in a message. */
async function load(files, source, name = "") {
  say(`reading ${source}…`, "lasting");
  try {
    if (files[0].size > LARGEST_FILE) throw new Error(`too large for this tab: over ${LARGEST_FILE >> 20} MiB`);
    const warnings = await engine.call("load", files, name);
    say([...warnings, state.board?.grid ?? ""].join("\n").trim(), "lasting");
  } catch (error) {
    throw new Error(`cannot read ${source}: ${/** @type {Error} */ (error).message}`);
  }
  await fit();
}

export const loadFile = (/** @type {File} */ file) => load([file], file.name, file.name);

/** A link opens paused, as its sender saw it. @param {string} text */
export function loadText(text) {
  const files = filesIn(text);
  if (files) pause();
  return files ? load(files, "the link") : load([new Blob([text])], "the text");
}

export async function followLink() {
  const { hash, pathname, search } = location;
  // Left in the address, the link would undo all later work at the next reload.
  history.replaceState(null, "", pathname + search);
  if (filesIn(hash)) await loadText(hash);
}

/** @param {string} name */
export async function pickPattern(name) {
  const pick = { name };
  update({ pick });
  await loadText(name).finally(() => state.pick === pick && update({ pick: undefined }));
}

/** @param {import("./gestures.js").Stroke} stroke It is among the view's, and leaves them once the picture has it. */
export async function draw(stroke) {
  const cells = stroke.cells.filter((cell) => view.isOnBoard(cell));
  if (stroke.alive && cells.length < stroke.cells.length) say(`that is outside the board. ${state.board?.grid ?? ""}`);
  try {
    await engine.call("draw", BigInt64Array.from(cells.flat()), stroke.alive);
    await takePicture();
  } finally {
    view.strokes = view.strokes.filter((other) => other !== stroke);
  }
}

const fileOf = async (/** @type {"portable" | "short"} */ kind) =>
  new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (await engine.call("write", kind))]);

/**
 * Safari lets a write to the clipboard start only within the click, so it starts before its text is ready.
 * Without a clipboard, as on plain HTTP, the text is offered in its box.
 * @param {Promise<string>} making @param {string} what
 */
async function copy(making, what) {
  try {
    const type = "text/plain";
    await navigator.clipboard.write([new ClipboardItem({ [type]: making.then((text) => new Blob([text], { type })) })]);
    say(`copied ${what}`);
  } catch {
    element("text").value = await making;
    update({ isMenuOpen: true });
    element("text").select();
    say(`${what} is selected in the box, ready to copy`, "lasting");
  }
}

/** The action of each button and form, by its id. */
export const actions = {
  play() {
    if (isRunning()) pause();
    else if (state.board?.population === 0n) say("nothing is alive. Draw some cells, or pick a pattern.");
    else update({ isPlaying: true });
  },
  step: () => step(1n),
  back: () => step(-1n),
  async reset() {
    pause();
    await travel(engine.call("reset"));
    await fit(true);
  },
  undo: () => retrace("undo"),
  redo: () => retrace("redo"),
  "go-form"() {
    pause();
    return travel(engine.call("goTo", element("go").value));
  },
  clear() {
    pause();
    return engine.call("clear").then(() => fit());
  },
  soup: () => engine.call("soup", Number(element("soup-side").value)).then(() => fit()),
  async "rule-form"() {
    const rule = element("rule").value;
    update({ typedRule: undefined });
    await engine.call("setRule", rule);
    say(`the rule is ${state.board?.rule}\n${state.board?.grid ?? ""}`.trim());
  },
  "text-form": () => loadText(element("text").value),
  open: () => element("file").click(),
  fit: () => fit(),
  find() {
    view.isFollowing = true;
    return fit();
  },
  "zoom-in": () => zoom(2),
  "zoom-out": () => zoom(1 / 2),
  menu: () => update({ isMenuOpen: !state.isMenuOpen }),
  copy: () =>
    copy(
      fileOf("portable").then((file) => file.text()),
      "the pattern",
    ),
  async link() {
    const making = fileOf("short").then(linkTo);
    await copy(making, "a link to the pattern");
    update({ link: await making });
  },
  async download() {
    const file = await fileOf("portable");
    const extension = (await file.slice(0, 4).text()) === "[M2]" ? "mc" : "rle";
    const name = state.board?.name?.replace(/(\.[a-z]+)+(?=( \(edited\))?$)/, "").slice(0, 60) || "pattern";
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};
