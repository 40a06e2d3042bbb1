// The built page, served by a plain file server and opened in Chromium, and what a user can do and see there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import {BrowserContextOptions, Page} from "playwright-core" */

export const DIST = fileURLToPath(new URL("../dist", import.meta.url));
export const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };
export const GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
const PATIENCE = Number(process.env.PATIENCE ?? 120_000);

const serving = ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", DIST, "0"];
const server = spawn("python3", serving, { stdio: ["ignore", "pipe", "ignore"] });
process.on("exit", () => server.kill());
let greeting = "";
while (!greeting.includes("\n")) greeting += await once(server.stdout, "data");
export const ADDRESS = `http://127.0.0.1:${greeting.match(/port (\d+)/)?.[1]}/`;

export const linkTo = (/** @type {string} */ text) => ({ address: `${ADDRESS}#pattern=${encodeURIComponent(text)}` });

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });

export async function shutDown() {
  await browser.close();
  server.kill();
}

/** Waits until `read` gives what is expected. @param {() => unknown} read @param {unknown} expected */
export async function eventually(read, expected) {
  for (const end = Date.now() + PATIENCE; ; await sleep(25)) {
    const found = await read();
    try {
      return expected instanceof RegExp ? assert.match(String(found), expected) : assert.deepEqual(found, expected);
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/**
 * Runs `act` as a new visitor. Any error in the page, and any request to another site, fails it.
 * @param {(user: User) => Promise<void>} act
 * @param {BrowserContextOptions & {address?: string, quota?: number}} options `quota` limits storage.
 */
export async function visit(act, { address = ADDRESS, quota, ...options } = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1100, height: 700 }, permissions, ...options });
  context.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (fault) => faults.push(String(fault.error())));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => request.url().startsWith(ADDRESS) || faults.push(request.url()));
  try {
    const user = new User(await context.newPage(), Boolean(options.hasTouch));
    if (quota) await user.limitStorage(quota);
    await user.page.goto(address);
    await user.sees("scale", /./);
    await eventually(() => user.page.getByRole("option", { name: "acorn", includeHidden: true }).count(), 1);
    if (address !== ADDRESS) await eventually(() => user.field("Undo").isEnabled(), true);
    await act(user);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

class User {
  /** A limit on storage lasts as long as the session that set it. @type {import("playwright-core").CDPSession | undefined} */
  storageSession;

  /** @param {Page} page @param {boolean} hasTouch */
  constructor(page, hasTouch) {
    this.page = page;
    this.hasTouch = hasTouch;
  }

  /** @param {string} id */
  text = (id) => this.page.locator(`#${id}`).innerText();

  /** @param {string} id @param {string | RegExp} expected */
  sees = (id, expected) => eventually(() => this.text(id), expected);

  /** @param {string} label */
  field = (label) => this.page.getByLabel(label, { exact: true });

  /** @param {string} name @param {"button" | "radio"} role */
  press = (name, role = "button") =>
    this.page.getByRole(role, { name, exact: true })[this.hasTouch ? "tap" : "click"]();

  /** @param {...string} keys */
  async type(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** @param {string} label @param {string} text */
  async enter(label, text) {
    await this.field(label).fill(text);
    await this.type("Enter");
  }

  /** Pastes as Ctrl+V does, with the focus on the board. @param {string} text */
  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.locator("canvas").focus();
    await this.type("Control+v");
  }

  /** @param {string} name @param {Buffer} buffer */
  async open(name, buffer) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Open a file")]);
    await chooser.setFiles({ name, buffer, mimeType: "application/octet-stream" });
  }

  /** @param {string} button */
  async copied(button = "Copy") {
    await this.press(button);
    await this.sees("message", /^Copied/);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Opens a tab with a copy of this one's sessionStorage, as Duplicate does. */
  async duplicate() {
    const [page] = await Promise.all([this.page.waitForEvent("popup"), this.page.evaluate(() => void open("."))]);
    return new User(page, this.hasTouch);
  }

  /** Loads the page again without telling it that it is going, as when the browser has discarded it. */
  async discard() {
    await this.page.evaluate(() => {
      window.onpagehide = window.onbeforeunload = null;
    });
    await this.page.reload();
  }

  /** @param {number} quotaSize In bytes. */
  async limitStorage(quotaSize) {
    this.storageSession ??= await this.page.context().newCDPSession(this.page);
    await this.storageSession.send("Storage.overrideQuotaForOrigin", { origin: new URL(ADDRESS).origin, quotaSize });
  }

  /** The middle of an element, counted from the middle of the board. @param {string} id */
  async placeOf(id) {
    const [box, middle] = [await this.page.locator(`#${id}`).boundingBox(), await this.at([0, 0])];
    assert(box);
    return [box.x + box.width / 2 - middle.x, box.y + box.height / 2 - middle.y];
  }

  rule = () => this.field("Rule").inputValue();

  seesCells = () => eventually(async () => (await this.ink()).every(Number.isFinite), true);

  /** A point of the page, counted from the middle of the board. @param {number[]} point */
  async at([right, down]) {
    const box = await this.page.locator("canvas").boundingBox();
    assert(box);
    return { x: box.x + box.width / 2 + right, y: box.y + box.height / 2 + down };
  }

  /** @param {number[]} from @param {number[]} to @param {"left" | "right"} button */
  async drag(from, to, button = "left") {
    const [start, end] = [await this.at(from), await this.at(to)];
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(end.x, end.y);
    await this.page.mouse.up({ button });
  }

  /** Each of `moments` says where the fingers are then. @param {...number[][]} moments */
  async touch(...moments) {
    const session = await this.page.context().newCDPSession(this.page);
    let fingers = 0;
    for (const points of [...moments, []]) {
      const type = points.length === 0 ? "touchEnd" : points.length > fingers ? "touchStart" : "touchMove";
      const touchPoints = await Promise.all(points.map(async (point, id) => ({ ...(await this.at(point)), id })));
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
      fingers = points.length;
    }
  }

  /** Where the board has the colour of live cells: left, top, right and bottom, counted from its middle. */
  ink = () =>
    this.page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const { width, height } = canvas;
      const data = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
      const green = Number.parseInt(getComputedStyle(canvas).getPropertyValue("--cell").slice(3, 5), 16);
      let box = [Infinity, Infinity, -Infinity, -Infinity];
      for (let pixel = 0; pixel < width * height; pixel++) {
        if (data[4 * pixel + 3] === 0 || Math.abs(data[4 * pixel + 1] - green) > 2) continue;
        const [x, y] = [(pixel % width) - (width >> 1), Math.floor(pixel / width) - (height >> 1)];
        box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + 1), Math.max(box[3], y + 1)];
      }
      // To four pixels, since a grid line covers the first row and column of a cell.
      return box.map((side) => Math.floor((side / devicePixelRatio + 1) / 4) * 4);
    });
}
