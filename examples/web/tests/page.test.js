// The page, through what a user does and sees. Run `./build` first.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { ADDRESS, DIST, eventually, GLIDER, linkTo, PHONE, shutDown, visit } from "./browser.js";

after(shutDown);

test("the files come to at most 600 KB compressed", (context) => {
  const sizes = readdirSync(DIST).map((name) => gzipSync(readFileSync(`${DIST}/${name}`), { level: 9 }).length);
  const total = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${total} bytes`);
  assert(total <= 600_000);
});

test("it opens on a running gun, which can be paused, reset and stepped both ways", () =>
  visit(async (user) => {
    await user.sees("generation", /\d\d/);
    await user.sees("verdict", /^Gun, period 30/);
    await user.press("Pause");
    await user.press("Reset");
    await user.sees("generation", "0");
    const start = await user.copied();
    for (const button of ["Step", "Step", "Step back"]) await user.press(button);
    await user.sees("generation", "1");
    await user.sees("population", "39");
    await user.press("Step back");
    assert.equal(await user.copied(), start);
  }));

test("the gun reaches generation 10^12, where it can be seen whole, reloaded, saved and stepped back", () =>
  visit(async (user) => {
    await user.enter("Go to generation", "1e12");
    await user.sees("generation", "1,000,000,000,000");
    await user.sees("population", "166,666,666,713");
    await user.press("Fit");
    await user.sees("scale", "2^30 cells a pixel");
    // The stream is 2.5e11 cells long, which is 233 such pixels.
    await eventually(async () => (await user.ink()).every((side) => Math.abs(Math.abs(side) - 116) <= 4), true);
    await user.page.reload();
    await user.sees("population", "166,666,666,713");
    const [download] = await Promise.all([user.page.waitForEvent("download"), user.press("Download")]);
    assert.equal(download.suggestedFilename(), "gosper-gun.mc");
    await user.press("Step back");
    await user.sees("generation", "999,999,999,999");
    await user.open("far.mc", readFileSync(await download.path()));
    await user.sees("generation", "1,000,000,000,000");
    await user.sees("population", "166,666,666,713");
  }));

test("the speed goes from a generation a second to astronomical jumps", () =>
  visit(async (user) => {
    await user.field("Speed").press("Home");
    await user.sees("speed-text", "1 a second");
    await user.type("End");
    await user.sees("generation", /e3\d$/);
    await user.press("Fit");
    await eventually(async () => (await user.ink()).every(Number.isFinite), true);
    assert.equal(await user.text("message"), "");
  }));

test("it pauses and says so when all has died", () =>
  visit(async (user) => {
    await user.field("Pattern").selectOption("diehard");
    await user.sees("verdict", "Settles at generation 130, population 0");
    await user.sees("message", "All cells have died by generation 130");
    await user.sees("play", "Play");
    await user.press("Step back");
    await user.sees("population", "2");
  }));

test("the mouse draws, erases, pans and zooms about the pointer, and undo takes back a stroke", () =>
  visit(async (user) => {
    await user.press("Pause");
    await user.field("Pattern").selectOption("block");
    await eventually(user.ink, [-16, -16, 16, 16]);
    await user.press("Clear");
    await user.sees("population", "0");
    await user.drag([-72, 8], [72, 8]);
    await user.sees("population", "10");
    await user.sees("verdict", /^Settles.*population/);
    await user.drag([72, 8], [56, 8]);
    await user.sees("population", "8");
    await user.press("Erase", "radio");
    await user.drag([-120, 8], [-8, 8]);
    await user.sees("population", "3");
    await user.sees("verdict", /blinker/);
    await user.press("Undo");
    await user.sees("population", "8");
    await user.press("Redo");
    await eventually(user.ink, [0, 0, 48, 16]);
    await user.drag([0, 0], [100, 40], "right");
    await eventually(user.ink, [100, 40, 148, 56]);
    await user.page.mouse.wheel(0, -200);
    await eventually(user.ink, [100, 40, 196, 72]);
    await user.press("Fit");
    await eventually(user.ink, [-24, -8, 24, 8]);
  }));

test("an edit in a later generation survives a step back, and undo crosses a reset", () =>
  visit(async (user) => {
    await user.press("Pause");
    await user.paste(GLIDER);
    await user.sees("verdict", /glider \(xq4_153\)/);
    await user.enter("Go to generation", "8");
    await user.sees("generation", "8");
    await user.drag([-200, -100], [-168, -100]);
    await user.sees("population", "8");
    const edited = await user.copied();
    for (const button of ["Step", "Step back"]) await user.press(button);
    assert.equal(await user.copied(), edited);
    await user.press("Reset");
    await user.sees("population", "5");
    await user.press("Undo");
    assert.equal(await user.copied(), edited);
  }));

test("the keyboard alone draws, runs, zooms and reaches every control", () =>
  visit(async (user) => {
    await user.type("Space", "r");
    await user.sees("generation", "0");
    await user.page.getByRole("button", { name: "Clear" }).press("Enter");
    await user.sees("population", "0");
    await eventually(async () => (await user.ink()).some(Number.isFinite), false);
    await user.page.locator("canvas").focus();
    await user.type("Enter", "ArrowRight", "Enter", "ArrowRight", "Enter", "ArrowDown", "Enter");
    await user.sees("population", "4");
    await user.type("Enter");
    await user.sees("population", "3");
    await user.type("Control+z", "Control+z", "n", "n", "b");
    await user.sees("generation", "1");
    await user.type("Control+c");
    await eventually(() => user.page.evaluate(() => navigator.clipboard.readText()), /\no\$o\$o!/);
    await user.type("f");
    await user.sees("scale", "16 px a cell");
    await user.type("-", "]");
    await user.sees("scale", "8 px a cell");
    await user.sees("speed-text", "60 a second");
    const reached = new Set();
    for (let presses = 0; presses < 32; presses++) {
      await user.type("Tab");
      reached.add(await user.page.evaluate(() => document.activeElement?.id));
    }
    for (const button of await user.page.locator("button[id]:visible").all()) {
      assert(reached.has(await button.getAttribute("id")), await button.innerHTML());
    }
  }));

test("fingers draw, pinch and pan on a phone, where the board is sharp and nothing overflows", () =>
  visit(async (user) => {
    await user.press("Pause");
    await user.press("Menu");
    await user.field("Paste or open").fill("block");
    await user.press("Load text");
    await user.press("Menu");
    await eventually(user.ink, [-16, -16, 16, 16]);
    // The tap after a stroke must count even if the stroke is as quick as a fling, which only some are.
    for (let strokes = 0; strokes < 5; strokes++) {
      await user.touch([[-8, 56]], [[24, 56]]);
      await user.sees("population", "7");
      await user.press("Undo");
      await user.sees("population", "4");
    }
    const [left, right] = [
      [-40, 0],
      [40, 0],
    ];
    await user.touch(
      [left],
      [left, right],
      [
        [-80.5, 0],
        [80.5, 0],
      ],
    );
    await eventually(user.ink, [-32, -32, 32, 32]);
    await user.press("Move", "radio");
    await user.touch([[0, 0]], [[40, 80]]);
    await eventually(user.ink, [8, 48, 72, 112]);
    await user.sees("population", "4");
    const measures = await user.page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      const opacities = [...new Set(data.filter((_, index) => index % 4 === 3))].sort();
      const { scrollWidth, scrollHeight } = document.documentElement;
      return { width: canvas.width, opacities, scrollWidth, scrollHeight };
    });
    assert.deepEqual(measures, { width: 3 * 390, opacities: [0, 255], scrollWidth: 390, scrollHeight: 760 });
  }, PHONE));

test("the colours follow the system", () =>
  visit(async (user) => {
    const background = () => user.page.locator("main").evaluate((main) => getComputedStyle(main).backgroundColor);
    await eventually(user.ink, [-16, -16, 16, 16]);
    assert.equal(await background(), "rgb(255, 255, 255)");
    await user.page.emulateMedia({ colorScheme: "dark" });
    await eventually(background, "rgb(13, 17, 23)");
    await eventually(user.ink, [-16, -16, 16, 16]);
    await user.page.emulateMedia({ forcedColors: "active" });
    const fill = (/** @type {string} */ tool) =>
      user.page.locator(`label:has(#${tool})`).evaluate((label) => getComputedStyle(label).backgroundColor);
    assert.match(await fill("erase"), /, 0\)$/);
    assert.doesNotMatch(await fill("draw"), /, 0\)$|13, 17, 23|\(0, 0, 0/);
  }, linkTo("block")));

test("patterns can be pasted, dropped and opened, and bad ones leave the old one", () =>
  visit(async (user) => {
    await user.press("Pause");
    await user.paste("xp2_7");
    await user.sees("population", "3");
    await user.open("glider.rle.gz", gzipSync(Buffer.from(`\ufeff${GLIDER}`, "utf16le")));
    await user.sees("population", "5");
    const dataTransfer = await user.page.evaluateHandle(() => {
      const data = new DataTransfer();
      data.items.add(new File(["[[1,1,0],[1,1,0]]"], "board.json"));
      return data;
    });
    await user.page.dispatchEvent("canvas", "drop", { dataTransfer });
    await user.sees("name", "board.json");
    const before = await user.copied();

    await user.paste("x = 3, y = 3, rule = B9/S23\nbo$2bo$3o!");
    await user.sees("message", /^Cannot read the text: line 1.*9/);
    await user.open("empty.rle", Buffer.alloc(0));
    await user.sees("message", /^Cannot read empty.rle: .*empty/);
    await user.enter("Rule", "nonsense");
    await user.sees("message", /nonsense/);
    await user.enter("Go to generation", "soon");
    await user.sees("message", /"soon" is not a count/);
    await user.paste("x = 0, y = 0\n900000000000000o!");
    await user.sees("message", /too large for this tab/);
    assert.equal(await user.copied(), before);
  }));

test("a link holds the cells and the rule, and names stay text", () =>
  visit(async (user) => {
    const markup = "<img src=x onerror=alert(1)><b>bold</b>";
    await user.press("Pause");
    await user.paste(`#N ${markup}\n#C ${markup}\n${GLIDER}`);
    await user.sees("name", markup);
    await user.enter("Rule", "HighLife");
    await user.sees("message", "The rule is B36/S23");
    const [file, address] = [await user.copied(), await user.copied("Copy link")];
    await visit(
      async (friend) => {
        await friend.sees("name", `${markup} (edited)`);
        await friend.sees("notes", markup);
        assert.equal(await friend.page.locator("b, img[src=x]").count(), 0);
        await friend.press("Step");
        await friend.press("Reset");
        assert.equal(await friend.copied(), file);
        await friend.page.goto(address.slice(0, -20));
        await friend.sees("message", /link/);
        assert.equal(await friend.copied(), file);
      },
      { address },
    );
  }));

test("a link that an earlier version made still opens", () =>
  visit(
    async (user) => {
      await user.sees("name", "Glider");
      assert.equal(await user.field("Rule").inputValue(), "B36/S23");
    },
    { address: `${ADDRESS}#gzip=H4sIAAAAAAAAA1P2U3DPyUxJLeKqULBVMNZRqIRQRaU5qUCWk7GZfrCRMVdSvooREBvnK3IBANUMUowyAAAA` },
  ));

test("a reload keeps the cells, the generation, the rule, the view, the speed and undo", () =>
  visit(async (user) => {
    await user.sees("name", "acorn");
    await user.enter("Go to generation", "100");
    await user.enter("Rule", "B36/S23");
    await user.sees("message", "The rule is B36/S23");
    await user.press("Step");
    await user.type("-", "[");
    await user.drag([0, 0], [40, 20], "right");
    const [file, ink] = [await user.copied(), await user.ink()];
    await user.page.reload();
    await user.sees("generation", "101");
    await user.sees("speed-text", "15 a second");
    await eventually(user.ink, ink);
    assert.equal(await user.copied(), file);
    await user.press("Undo");
    await eventually(() => user.field("Rule").inputValue(), "B3/S23");
  }, linkTo("acorn")));

test("an engine that breaks down is started again from the last save", () =>
  visit(async (user) => {
    await user.sees("verdict", /glider/);
    await eventually(() => user.page.workers().length, 1);
    await user.page.workers()[0].evaluate(() => {
      performance.now = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    });
    await user.press("Play");
    await user.sees("message", /^The engine broke down/);
    await user.sees("generation", "0");
    await user.press("Step");
    await user.sees("generation", "1");
    await user.sees("population", "5");
  }, linkTo("glider")));

test("a huge run can be stopped and reloaded, and its pattern is too large for a link", () =>
  visit(async (user) => {
    await user.press("Pause");
    await user.field("Size of a soup").selectOption("4096");
    await user.press("Random soup");
    await user.sees("population", /^8,3\d\d,\d\d\d$/);
    await user.enter("Go to generation", "1e12");
    await user.sees("generation", /^[1-9]/);
    await user.press("Pause");
    await user.press("Copy link");
    await user.sees("message", /too large for a link/);
    await user.sees("play", "Play");
    const [generation, population] = [await user.text("generation"), await user.text("population")];
    await user.page.reload();
    await user.sees("generation", generation);
    await user.sees("population", population);
  }));

test("Space plays after Go, the slider and a pick, and Escape returns to the board from anywhere", () =>
  visit(async (user) => {
    for (const act of [
      () => user.enter("Go to generation", "5"),
      () => user.field("Speed").click(),
      () => user.field("Pattern").press("ArrowDown"),
      () => user.press("Erase", "radio"),
      () => user.field("Paste or open").press("Escape"),
      () => user.page.getByRole("button", { name: "Clear" }).press("Escape"),
    ]) {
      await act();
      await user.type("Space");
      await user.sees("play", "Pause");
      await user.type("Space");
      await user.sees("play", "Play");
    }
    await user.sees("name", "lwss");
  }, linkTo("glider")));

test("brackets work when they are typed with AltGr or Option", () =>
  visit(async (user) => {
    await user.type("Control+Alt+]");
    await user.sees("speed-text", "60 a second");
    await user.type("Alt+[", "Control+[", "Alt+[");
    await user.sees("speed-text", "15 a second");
  }));

test("a long Go says where it is going, and goes on in a tab that gets no frames", () =>
  visit(async (user) => {
    await user.field("Size of a soup").selectOption("1024");
    await user.press("Random soup");
    await user.sees("name", "1024×1024 soup");
    await user.enter("Go to generation", "1e30");
    await user.sees("progress", "Going to generation 1.0000…000e30");
    await user.page.evaluate(() => {
      window.requestAnimationFrame = () => 0;
    });
    await user.type("Space");
    await user.sees("progress", "");
    const goal = (Number((await user.text("generation")).replaceAll(",", "")) + 1000).toLocaleString("en");
    await user.enter("Go to generation", goal);
    await user.sees("generation", goal);
  }, linkTo("glider")));

test("the clipboard's write starts within the click, and without a clipboard the text is offered", () =>
  visit(async (user) => {
    await user.page.evaluate(() => {
      const write = navigator.clipboard.write.bind(navigator.clipboard);
      navigator.clipboard.write = (items) => (window.event?.type === "click" ? write(items) : Promise.reject());
    });
    assert.match(await user.copied(), /3o!/);
    assert.match(await user.copied("Copy link"), /#gzip=/);
    await user.type("Control+c");
    await user.sees("message", /selected in the box/);
    assert.match(await user.field("Paste or open").inputValue(), /3o!/);
  }, linkTo("glider")));
