// The mouse and fingers on the board: one draws or drags, two pinch, and the wheel zooms.

/** @import {Cell, Point, View} from "./view.js" */
/** @typedef {View["strokes"][number]} Stroke */

/** A tap may slip by this many CSS pixels, and still leaves the view alone. */
const LONGEST_TAP = 5;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {() => string} tool What a drag does now: "draw", "erase" or "move".
 * @param {(stroke: Stroke) => void} commit Takes a finished stroke, which is still among the view's.
 */
export function watchGestures(canvas, view, tool, commit) {
  /** Also those on a button, since they can be half of a pinch. @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {Stroke | undefined} */
  let stroke;
  let movesView = false;
  let isTap = true;
  const pointOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const abandon = () => {
    view.strokes = view.strokes.filter((other) => other !== stroke);
    stroke = undefined;
    view.repaint();
  };

  window.onpointerdown = (event) => {
    if (event.isPrimary) pointers.clear();
    isTap = pointers.size === 0;
    pointers.set(event.pointerId, pointOf(event));
    // A second finger shows that the first was the start of a pinch.
    abandon();
    const { target } = event;
    const isPinch = pointers.size > 1 && (movesView || (target instanceof Node && canvas.parentNode?.contains(target)));
    movesView = target === canvas || Boolean(isPinch);
    if (target !== canvas) return;
    canvas.setPointerCapture(event.pointerId);
    view.hasCursor = view.isFollowing = false;
    if (pointers.size > 1 || event.button !== 0 || event.shiftKey || tool() === "move") return;
    const cell = view.cellAt(pointOf(event));
    stroke = { cells: [cell], alive: tool() === "draw" && !view.isAlive(cell) };
    view.strokes.push(stroke);
  };

  window.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), pointOf(event)];
    if (!from || !movesView) return;
    isTap &&= !stroke && Math.hypot(to.x - from.x, to.y - from.y) < LONGEST_TAP;
    if (isTap) return;
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    if (stroke) {
      extend(stroke.cells, view.cellAt(to));
      view.repaint();
    } else if (other) {
      const span = (/** @type {Point} */ { x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y));
      view.pan((from.x - to.x) / 2, (from.y - to.y) / 2);
      view.zoom(span(to) / span(from), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    } else {
      view.pan(from.x - to.x, from.y - to.y);
    }
  };

  window.onpointerup = window.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    if (event.type === "pointercancel") abandon();
    if (stroke) commit(stroke);
    stroke = undefined;
  };

  canvas.onwheel = (event) => {
    event.preventDefault();
    // Zooming out would make the rest of a stroke any number of cells long.
    if (stroke) return;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller amounts.
    const doublings = Math.max(-1, Math.min(1, -pixels / (event.ctrlKey ? 60 : 200)));
    view.zoom(2 ** doublings, pointOf(event));
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  // Otherwise Chromium takes a quick stroke for a fling, and the next tap on a button only ends that.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
}

/** Adds a straight line of cells, so that a quick drag leaves no gaps. @param {Cell[]} cells @param {Cell} end */
function extend(cells, end) {
  const [x, y] = cells[cells.length - 1];
  const [across, down] = [Number(end[0] - x), Number(end[1] - y)];
  const length = Math.max(Math.abs(across), Math.abs(down));
  // Keys can still move the view far away during a stroke.
  if (length > 10_000) return;
  for (let done = 1; done <= length; done++) {
    cells.push([x + BigInt(Math.round((across * done) / length)), y + BigInt(Math.round((down * done) / length))]);
  }
}
