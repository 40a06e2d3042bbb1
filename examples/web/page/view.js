// The part of the plane that is in sight, and the canvas that shows it.
//
// The engine's picture has a pixel for each cell, or for each square of cells. It is magnified by a whole number of
// the screen's own pixels, so it is sharp. Until the next one comes it is moved and scaled, so a drag never waits.

/** @typedef {[bigint, bigint]} Cell */
/** @typedef {{x: number, y: number}} Point In CSS pixels from the top left of the canvas. */
/** @typedef {{x: bigint, y: bigint, zoom: number, width: number, height: number}} Camera */
/** @typedef {NonNullable<ReturnType<import("./worker.js").Commands["expose"]>>} Picture */

/** A float cannot tell far cells apart, so the centre is kept as whole numbers of this part of a cell. */
const FRACTION = 16n;
const ONE = 2 ** Number(FRACTION);
/** The last coordinate that the engine can show. The centre goes no further. */
const LAST = 2n ** 63n - 1n;
const FURTHEST = LAST << FRACTION;
// Sizes of a cell in CSS pixels.
const SMALLEST = 2 ** -56;
const LARGEST = 64;
const LARGEST_FITTED = 16;
/** Smaller cells have no lines between them, and cannot be aimed at. */
const SMALLEST_RULED = 6;
/** The CSS pixels at the top and the bottom that a fitted pattern leaves to the floating buttons. */
const TOOLBAR = 50;

/** @template {number | bigint} T @param {T} value @param {T} least @param {T} most */
function clamp(value, least, most) {
  if (value < least) return least;
  if (value > most) return most;
  return value;
}

/** Whether a rectangle holds another. @param {ArrayLike<bigint>} outer @param {ArrayLike<bigint>} inner */
function holds(outer, inner) {
  return outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3];
}

export class View {
  /** @type {Cell} */
  centre = [0n, 0n];
  /** The side of a cell in CSS pixels, as asked for. What is shown is the nearest sharp size below. */
  size = LARGEST_FITTED;
  /** Cells that are being drawn, and that the engine does not have yet. @type {{cells: Cell[], alive: boolean}[]} */
  strokes = [];
  /** Whether the middle cell is outlined, for drawing by keyboard. */
  hasCursor = false;
  /** Whether to fit the pattern again when it leaves the view. Moving the view by hand ends that. */
  isFollowing = false;
  /** Whether the engine should be asked for a new picture. */
  isStale = true;
  /** @type {Picture | undefined} */
  #picture;
  /** The cells that were fitted, until the view is moved by hand. @type {BigInt64Array | undefined} */
  #fitted;
  #mask = new OffscreenCanvas(1, 1);
  #canvas;
  #isPaintDue = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    new ResizeObserver(() => (this.#fitted ? this.fit(this.#fitted) : this.#moved())).observe(canvas);
    addEventListener("resize", () => this.#moved());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.repaint());
  }

  /** The side of a cell in screen pixels, and the power of two of cells under a pixel of the picture. */
  get #scale() {
    const wanted = this.size * devicePixelRatio;
    // On a dense screen, a lone glider would be lost in one of its pixels.
    const dot = Math.max(1, Math.round(devicePixelRatio));
    const zoom = Math.max(0, Math.ceil(Math.log2(dot / wanted)));
    return { side: zoom > 0 ? dot / 2 ** zoom : Math.floor(wanted), zoom };
  }

  /** The width and height in screen pixels. */
  get #extent() {
    const { width, height } = this.#canvas.getBoundingClientRect();
    return [width, height].map((length) => Math.max(1, Math.round(length * devicePixelRatio)));
  }

  /** Whether single cells can be pointed at. */
  get showsCells() {
    return this.#scale.side >= SMALLEST_RULED * devicePixelRatio;
  }

  /** The left, top, right and bottom cells in sight. */
  get #sight() {
    const { x, y } = this.middle;
    return [...this.cellAt({ x: 1, y: 1 }), ...this.cellAt({ x: 2 * x - 1, y: 2 * y - 1 })];
  }

  /** Whether no live cell is in sight. The picture's margin does not count. */
  get isBlank() {
    if (!this.#picture) return false;
    const { image, zoom, ...corner } = this.#picture;
    const [left, top, right, bottom] = this.#sight.map((at, side) => {
      const [first, length] = side % 2 ? [corner.top, image.height] : [corner.left, image.width];
      return clamp(Number((at - first) >> BigInt(zoom)), 0, length - 1);
    });
    const pixels = new Uint32Array(image.data.buffer);
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) if (pixels[row * image.width + column]) return false;
    }
    return true;
  }

  get scaleText() {
    const { side, zoom } = this.#scale;
    if (zoom === 0) return `${Number((side / devicePixelRatio).toFixed(1))} px a cell`;
    return `${zoom > 16 ? `2^${zoom}` : (2 ** zoom).toLocaleString("en")} cells a pixel`;
  }

  /** @returns {Point} */
  get middle() {
    const [x, y] = this.#extent.map((length) => length / 2 / devicePixelRatio);
    return { x, y };
  }

  /** What to ask the engine for: all that is in sight, and a margin. @returns {Camera} */
  get camera() {
    const { side, zoom } = this.#scale;
    const [width, height] = this.#extent.map((length) => Math.ceil(length / (side * 2 ** zoom)) + 4);
    return { x: this.centre[0] >> FRACTION, y: this.centre[1] >> FRACTION, zoom, width, height };
  }

  /** @param {Point} point @returns {Cell} */
  cellAt({ x, y }) {
    const [across, down] = this.#shifted(x - this.middle.x, y - this.middle.y);
    return [across >> FRACTION, down >> FRACTION];
  }

  /** Whether `cell` is shown alive. @param {Cell} cell */
  isAlive([x, y]) {
    const stroke = this.strokes.findLast(({ cells }) => cells.some((cell) => cell[0] === x && cell[1] === y));
    if (stroke) return stroke.alive;
    if (this.#picture?.zoom !== 0) return false;
    const { left, top, image } = this.#picture;
    return image.data[4 * (Number(y - top) * image.width + Number(x - left)) + 3] > 0;
  }

  /** Whether the board has `cell`, as a bounded grid may not. @param {Cell} cell */
  isOnBoard([x, y]) {
    return holds(this.#picture?.grid ?? [~LAST, ~LAST, LAST, LAST], [x, y, x, y]);
  }

  /** Moves the view by CSS pixels. @param {number} right @param {number} down */
  pan(right, down) {
    const [x, y] = this.#shifted(right, down);
    this.centre = [clamp(x, -FURTHEST, FURTHEST), clamp(y, -FURTHEST, FURTHEST)];
    [this.#fitted, this.isFollowing] = [undefined, false];
    this.#moved();
  }

  /** Moves the view by whole cells, or from afar by pixels. @param {number} right @param {number} down */
  nudge(right, down) {
    const length = Math.max(1, this.#scale.side / devicePixelRatio);
    this.pan(right * length, down * length);
  }

  /** Magnifies by `factor`, and keeps what is under `point` there. @param {number} factor */
  zoom(factor, point = this.middle) {
    const [right, down] = [point.x - this.middle.x, point.y - this.middle.y];
    this.centre = this.#shifted(right, down);
    this.size = clamp(this.size * factor, SMALLEST, LARGEST);
    this.pan(-right, -down);
  }

  /** @param {BigInt64Array} cells Their left, top, right and bottom. */
  fit(cells) {
    const [left, top, right, bottom] = cells;
    this.size = this.#sizeToFit(cells);
    this.centre = [(left + right + 1n) << (FRACTION - 1n), (top + bottom + 1n) << (FRACTION - 1n)];
    this.#fitted = cells;
    this.#moved();
  }

  /** Whether the view is on all or part of `cells`, and near enough to need no fit. @param {BigInt64Array} cells */
  suits(cells) {
    const [x, y] = this.cellAt(this.middle);
    const isNear = this.showsCells || this.size >= this.#sizeToFit(cells);
    return isNear && (holds(this.#sight, cells) || holds(cells, [x, y, x, y]));
  }

  /** @param {BigInt64Array} cells */
  #sizeToFit([left, top, right, bottom]) {
    const { x, y } = this.middle;
    const [width, height] = [2 * x, Math.max(y, 2 * (y - TOOLBAR))];
    const size = Math.min(width / Number(right - left + 1n), height / Number(bottom - top + 1n));
    return clamp(size, SMALLEST, LARGEST_FITTED);
  }

  /** @param {Picture} picture */
  show(picture) {
    this.#picture = picture;
    Object.assign(this.#mask, { width: picture.image.width, height: picture.image.height });
    this.#mask.getContext("2d")?.putImageData(picture.image, 0, 0);
    this.repaint();
  }

  repaint() {
    if (!this.#isPaintDue) requestAnimationFrame(() => this.#paint());
    this.#isPaintDue = true;
  }

  #moved() {
    this.isStale = true;
    this.repaint();
  }

  /** The centre, moved by CSS pixels. @param {number} right @param {number} down @returns {Cell} */
  #shifted(right, down) {
    const unit = (ONE * devicePixelRatio) / this.#scale.side;
    return [this.centre[0] + BigInt(Math.round(right * unit)), this.centre[1] + BigInt(Math.round(down * unit))];
  }

  #paint() {
    this.#isPaintDue = false;
    const [canvas, [width, height], { side }] = [this.#canvas, this.#extent, this.#scale];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const style = getComputedStyle(canvas);
    const use = (/** @type {string} */ colour) => {
      context.fillStyle = context.strokeStyle = style.getPropertyValue(colour);
    };
    /** The screen pixel at the top left of a cell. @param {Cell} cell */
    const place = (cell) =>
      [width, height].map((length, axis) => {
        const cells = Number((cell[axis] << FRACTION) - this.centre[axis]) / ONE;
        return (length >> 1) + Math.round(cells * side);
      });
    const line = Math.max(1, Math.floor(devicePixelRatio));

    context.clearRect(0, 0, width, height);
    if (!this.#picture) return;
    const { left, top, zoom, image, grid } = this.#picture;
    const [x, y] = place([left, top]);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#mask, x, y, image.width * side * 2 ** zoom, image.height * side * 2 ** zoom);
    use("--cell");
    context.globalCompositeOperation = "source-in";
    context.fillRect(0, 0, width, height);
    context.globalCompositeOperation = "source-over";
    for (const { cells, alive } of this.strokes) {
      for (const [x, y] of cells.map(place)) context[alive ? "fillRect" : "clearRect"](x, y, side, side);
    }

    const [middleX, middleY] = place(this.cellAt(this.middle));
    if (this.showsCells) {
      use("--grid");
      for (let x = middleX % side; x < width; x += side) context.fillRect(x, 0, line, height);
      for (let y = middleY % side; y < height; y += side) context.fillRect(0, y, width, line);
    }
    if (grid) {
      const [left, top] = place([grid[0], grid[1]]).map((at) => clamp(at, -1, width + height));
      const [right, bottom] = place([grid[2] + 1n, grid[3] + 1n]).map((at) => clamp(at, -1, width + height));
      const outside = new Path2D();
      outside.rect(0, 0, width, height);
      outside.rect(left, top, right - left, bottom - top);
      use("--outside");
      context.fill(outside, "evenodd");
    }
    if (this.hasCursor && this.showsCells) {
      use("--cursor");
      context.lineWidth = 2 * line;
      context.strokeRect(middleX, middleY, side + line, side + line);
    }
  }
}
