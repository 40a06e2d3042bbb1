// No work is lost, nothing is edited by accident, and the board is what the page says. Run `./build` first.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { eventually, GLIDER, linkTo, PHONE, shutDown, visit } from "./browser.js";

after(shutDown);

describe("no work is lost", () => {
  test("in a discarded tab", () =>
    visit(async (user) => {
      await user.drag([-200, -100], [-168, -100]);
      await user.type("n", "n", "-");
      await user.sees("scale", "8 px a cell");
      const file = await user.copied();
      for (let times = 0; times < 2; times++) {
        await user.discard();
        await user.sees("generation", "2");
        await user.sees("scale", "8 px a cell");
        assert.equal(await user.copied(), file);
      }
      await user.press("Undo");
      await user.sees("population", "5");
    }, linkTo("glider")));

  test("in a duplicated tab, or in its original", () =>
    visit(async (user) => {
      await user.page.reload();
      await user.sees("name", "glider");
      const [twin, idle] = [await user.duplicate(), await user.duplicate()];
      for (const copy of [twin, idle]) await copy.sees("name", "glider");
      await user.field("Pattern").selectOption("acorn");
      await user.sees("name", "acorn");
      await twin.field("Pattern").selectOption("pulsar");
      await twin.sees("name", "pulsar");
      for (const tab of [user, twin, idle]) await tab.page.reload();
      await user.sees("name", "acorn");
      await twin.sees("name", "pulsar");
      await idle.sees("name", "glider");
    }, linkTo("glider")));

  test("without a warning that stays for as long as storage is full", () =>
    visit(
      async (user) => {
        const warning = user.page.getByRole("alert");
        await user.field("Size of a soup").selectOption("4096");
        await user.press("Random soup");
        await warning.waitFor();
        await user.paste("acorn");
        await user.sees("name", "acorn");
        await user.press("Step");
        await user.copied();
        assert.match(await warning.innerText(), /will not store/);
        user.page.once("dialog", (dialog) => dialog.dismiss());
        await Promise.all([user.page.waitForEvent("dialog"), user.page.close({ runBeforeUnload: true })]);
        await user.limitStorage(1e9);
        await user.paste("pulsar");
        await user.sees("name", "pulsar");
        assert(await warning.isHidden());
        await user.page.reload();
        await user.sees("name", "pulsar");
      },
      { quota: 500_000, ...linkTo("glider") },
    ));

  test("in a tab that an earlier version stored", () =>
    visit(async (user) => {
      const saved = readFileSync(new URL("saved/tab.json", import.meta.url), "utf8");
      await user.page.evaluate(async (saved) => {
        const { visit, history } = JSON.parse(saved, (_, value) =>
          value.bigint ? BigInt(value.bigint) : value.bytes ? new TextEncoder().encode(value.bytes) : value,
        );
        const opening = indexedDB.open("sparselife");
        await new Promise((resolve) => opening.addEventListener("success", resolve));
        const writing = opening.result.transaction("tabs", "readwrite");
        writing.objectStore("tabs").put(history, visit.tab);
        await new Promise((resolve) => writing.addEventListener("complete", resolve));
        window.onpagehide = () => sessionStorage.setItem("sparselife", JSON.stringify(visit));
      }, saved);
      await user.page.reload();
      await user.sees("generation", "10");
      await user.sees("name", "glider (edited)");
      await user.sees("speed-text", "15 a second");
      await eventually(user.ink, [-100, -52, 28, 36]);
      assert(await user.field("Erase").isChecked());
      assert.match(await user.copied(), /Pos=-11,-5 Gen=10\n[^$]*B36\/S23\n3o8\$15bo\$13bobo\$14b2o!/);
      await user.press("Undo");
      await eventually(user.rule, "B3/S23");
      await user.sees("population", "8");
    }, linkTo("block")));

  test("in a replay, which is never shown as the present", () =>
    visit(async (user) => {
      await user.field("Size of a soup").selectOption("1024");
      await user.press("Random soup");
      await user.sees("name", "1024×1024 soup");
      // While the engine's clock stands still it makes no checkpoint, so the replay will start at generation 0.
      const [engine] = user.page.workers();
      await engine.evaluate(() => Object.assign(performance, { now: () => 0 }));
      await user.enter("Go to generation", "2999");
      await user.sees("generation", "2,999");
      const population = await user.text("population");
      await user.press("Step");
      await user.sees("generation", "3,000");
      await engine.evaluate(() => Reflect.deleteProperty(performance, "now"));
      // The page itself presses Play and Pause at the first sign of a replay, and notes each generation shown.
      const seen = await user.page.evaluateHandle(() => {
        const [play, progress, counter] = ["play", "progress", "generation"].map((id) => document.getElementById(id));
        const seen = new Set();
        new MutationObserver(() => {
          seen.add(counter?.textContent);
          if (!progress?.textContent?.startsWith("Returning to generation 2,999") || seen.has("replay")) return;
          seen.add("replay");
          play?.click();
          play?.click();
        }).observe(document.body, { childList: true, subtree: true });
        return seen;
      });
      await user.press("Step back");
      await user.sees("generation", "2,999");
      await user.sees("population", population);
      await user.sees("play", "Play");
      assert.deepEqual(await seen.evaluate((seen) => [...seen]), ["2,999", "replay"]);
      await user.page.reload();
      await user.sees("generation", "2,999");
      await user.type("Space", "Space");
      await user.sees("population", /\d/);
      assert.match(await user.text("generation"), /^(2,999|3,0\d\d)$/);
    }, linkTo("glider")));

  test("by going back past a rule, which stays in force", () =>
    visit(async (user) => {
      await user.enter("Go to generation", "19");
      const cells = (await user.copied()).split("B3/S23")[1];
      await user.press("Step");
      await user.enter("Rule", "Seeds");
      await user.press("Step back");
      await user.sees("generation", "19");
      assert.equal((await user.copied()).split("rule = B2/S")[1], cells);
      await user.press("Reset");
      await user.page.reload();
      await user.sees("population", "7");
      assert.equal(await user.rule(), "B2/S");
      await user.press("Undo");
      assert.equal((await user.copied()).split("rule = B2/S")[1], cells);
    }, linkTo("acorn")));

  test("in silence when an earlier generation does not fit the rule's grid", () =>
    visit(
      async (user) => {
        await user.enter("Go to generation", "80");
        await user.sees("generation", "80");
        await user.enter("Rule", "B3/S23:T10,10");
        await user.press("Reset");
        await user.sees("message", /^Cannot keep the rule B3\/S23:T10,10/);
        assert.equal(await user.rule(), "B3/S23");
        await user.press("Undo");
        await eventually(user.rule, "B3/S23:T10,10");
      },
      linkTo(`#CXRLE Pos=-20,-20\n${GLIDER}`),
    ));

  test("by stepping back past a drawing, which Undo brings back", () =>
    visit(async (user) => {
      await user.type("n", "n", "n");
      await user.drag([-200, -100], [-168, -100]);
      await user.enter("Rule", "HighLife");
      const file = await user.copied();
      await user.press("Step back");
      await user.sees("message", /drawing. Undo brings it back/);
      await user.type("b", "n", "n");
      await user.sees("generation", "3");
      await user.sees("population", "5");
      await user.press("Undo");
      assert.equal(await user.copied(), file);
    }, linkTo("glider")));
});

describe("nothing is edited by accident", () => {
  test("by an Enter too many", () =>
    visit(async (user) => {
      const file = await user.copied();
      for (const name of ["Reset", "Step back"]) {
        await user.press("Step");
        await user.sees("generation", "1");
        await user.field(name).press("Enter");
        await user.sees("generation", "0");
        await user.type("Enter", "Enter");
        assert.equal(await user.page.evaluate(() => document.activeElement?.ariaLabel), name);
      }
      await user.enter("Go to generation", "0");
      await user.type("Enter", "Enter");
      await user.press("Fit");
      await user.type("Enter");
      assert.equal(await user.copied(), file);
      await user.field("Undo").press("Enter");
      await user.type("Enter", "Enter", "Enter", "Enter");
      await user.sees("name", "gosper-gun");
      assert(await user.field("Redo").isEnabled());
    }, linkTo("glider")));

  test("by a pinch that starts on a floating bar", () =>
    visit(
      async (user) => {
        const pinch = async (/** @type {number[]} */ one, /** @type {number[]} */ other) => {
          const apart = (/** @type {number} */ part) => other.map((at, axis) => at + (at - one[axis]) * part);
          await user.touch([one], [one, other], ...[0.2, 0.5, 0.8, 1.1].map((part) => [one, apart(part)]));
          await user.sees("scale", /^3\d(\.\d)? px/);
          assert.equal(await user.page.evaluate(() => visualViewport?.scale), 1);
          await user.press("Fit");
          await user.sees("scale", "16 px a cell");
        };
        const [draw, undo] = [await user.placeOf("draw"), await user.placeOf("undo")];
        await pinch(undo, [undo[0], undo[1] + 100]);
        await pinch([undo[0] - 40, undo[1] + 40], undo);
        await pinch(draw, undo);
        assert.equal(await user.text("name"), "glider");
      },
      { ...PHONE, ...linkTo("glider") },
    ));

  test("by a tap that closes the menu, after which the pattern fits the larger board", () =>
    visit(
      async (user) => {
        await user.press("Menu");
        await user.field("Paste or open").fill(`${"o$".repeat(24)}o!`);
        await user.press("Load text");
        await user.sees("population", "25");
        await eventually(async () => (await user.ink())[3] < 100, true);
        await user.touch([[60, 30]]);
        await eventually(() => user.field("Pattern").isVisible(), false);
        await eventually(async () => (await user.ink())[3] > 180, true);
        await user.touch([[60, 30]]);
        await user.sees("population", "26");
        await user.press("Undo");
        await user.sees("population", "25");
      },
      { ...PHONE, ...linkTo("glider") },
    ));

  test("by a drag over cells that are too small to aim at", () =>
    visit(async (user) => {
      await user.type("-", "-", "-", "-");
      await user.sees("scale", "1 px a cell");
      await user.drag([0, 0], [100, 40]);
      await eventually(user.ink, [100, 40, 100, 40]);
      await user.drag([0, 0], [0, 0]);
      await user.sees("message", "Zoom in to draw");
      await user.sees("population", "4");
    }, linkTo("block")));
});

describe("the board is what the page says", () => {
  test("a board of 0 and 1 opens on the plane", () =>
    visit(async (user) => {
      for (const board of ["[[0,1,0],[0,0,1],[1,1,1]]", "0,1,0\n0,0,1\n1,1,1", "3 3\n.*.\n..*\n***"]) {
        await user.press("Clear");
        await user.sees("verdict", /empty/);
        await user.paste(board);
        await user.sees("verdict", /glider/);
        assert.equal(await user.rule(), "B3/S23");
      }
      await user.enter("Rule", "B0123478/S01234678");
      await user.sees("message", /^The rule is B0/);
    }));

  test("a grid is said plainly, and Clear gives an open board", () =>
    visit(async (user) => {
      for (const id of ["message", "grid"]) await user.sees(id, /6 × 4 cells, with walls/);
      await user.drag([-200, 100], [-168, 100]);
      await user.sees("message", /^That is outside the board/);
      await user.press("Clear");
      await eventually(user.rule, "B36/S23");
      await user.drag([-200, 100], [-168, 100]);
      await user.sees("population", "3");
      await user.sees("grid", "");
    }, linkTo("x = 3, y = 1, rule = B36/S23:P6,4\n3o!")));

  test("the Rule box shows the rule in force, except while it is typed in", () =>
    visit(async (user) => {
      await user.enter("Rule", "nonsense");
      await user.sees("message", /nonsense/);
      assert.equal(await user.rule(), "B3/S23");
      await user.field("Rule").fill("Seeds");
      await user.press("Play");
      assert.equal(await user.rule(), "B3/S23");
      await user.field("Rule").fill("");
      await user.field("Rule").pressSequentially("highlife", { delay: 20 });
      await user.press("Set");
      await eventually(user.rule, "B36/S23");
    }, linkTo("glider")));

  test("quick arrows in the list load the last choice", () =>
    visit(async (user) => {
      await user.field("Pattern").focus();
      await user.type(...Array(12).fill("ArrowDown"), "ArrowUp", "ArrowUp");
      assert.match(await user.copied(), /#N glider/);
      assert.equal(await user.field("Pattern").inputValue(), "glider");
    }, linkTo("block")));

  test("a link opens paused, and an edited pattern says that it is", () =>
    visit(async (user) => {
      await user.drag([-200, -100], [-200, -100]);
      const address = await user.copied("Copy link");
      await visit(
        async (friend) => {
          await friend.sees("name", "acorn (edited)");
          await friend.sees("play", "Play");
          await friend.sees("generation", "0");
          await friend.sees("population", "8");
          await friend.sees("notes", "");
          assert.equal(await friend.field("Pattern").inputValue(), "");
        },
        { address },
      );
    }, linkTo("acorn")));

  test("a link can be pasted, and may end in a sentence's punctuation", () =>
    visit(async (user) => {
      const links = [await user.copied("Copy link")];
      for (const text of ["glider", "xq4_153", GLIDER, "{(1,0),(2,1),(0,2),(1,2),(2,2)}", ".O.\n..O\nOOO\n..."]) {
        links.push(linkTo(text).address);
      }
      for (const link of links) {
        for (const open of [() => user.paste(link), () => user.paste(`(${link}).`), () => user.page.goto(`${link}.`)]) {
          await user.press("Clear");
          await user.sees("population", "0");
          await open();
          await user.sees("population", "5");
        }
      }
      await user.paste(`#C ${links[0]}\n3o!`);
      await user.sees("population", "3");
    }, linkTo("glider")));

  test("a verdict counts as the counter does", () =>
    visit(async (user) => {
      await user.enter("Go to generation", "39");
      await user.sees("generation", "39");
      await user.paste(await user.copied("Copy link"));
      await user.paste("block");
      await user.sees("verdict", /block/);
      await user.press("Undo");
      await user.sees("generation", "39");
      await user.sees("verdict", "Settles at generation 5206, population 633");
    }, linkTo("acorn")));

  test("a death is dated exactly at any speed", () =>
    visit(async (user) => {
      await user.field("Speed").press("End");
      await user.type("Space");
      await user.sees("message", "All cells have died by generation 130");
      await user.sees("generation", "130");
      await user.press("Reset");
      await user.enter("Go to generation", "1e12");
      await user.sees("generation", "1,000,000,000,000");
      await user.sees("message", "All cells have died by generation 130");
    }, linkTo("diehard")));

  test("the counter shows a single step at any generation", () =>
    visit(async (user) => {
      await user.enter("Go to generation", "1e15");
      await user.sees("generation", "1.0000…000e15");
      await user.press("Step");
      await user.sees("generation", "1.0000…001e15");
    }, linkTo("blinker")));
});

describe("the pattern can be found", () => {
  test("after Reset, Clear and the Undo of a load", () =>
    visit(async (user) => {
      const glider = [-24, -24, 24, 24];
      await user.enter("Go to generation", "1e6");
      await user.press("Fit");
      await user.press("Reset");
      await eventually(user.ink, glider);
      await user.type("-");
      await user.press("Step");
      await user.press("Reset");
      await user.copied();
      await user.sees("scale", "8 px a cell");
      await user.field("Size of a soup").selectOption("1024");
      await user.press("Random soup");
      await user.sees("scale", /cells a pixel/);
      await user.press("Undo");
      await eventually(user.ink, glider);
      await user.press("Redo");
      await user.sees("scale", /cells a pixel/);
      await user.press("Clear");
      await user.sees("scale", "16 px a cell");
    }, linkTo("glider")));

  test("by one tap when it has flown away, or the page says why not", () =>
    visit(async (user) => {
      const find = user.page.locator("#find");
      for (const generation of ["120", "36893488147419000000"]) {
        await user.enter("Go to generation", generation);
        await find.click();
        await user.seesCells();
        assert(await find.isHidden());
        await user.drag([0, 0], [20, 0], "right");
      }
      await user.enter("Go to generation", "2^100");
      await user.sees("progress", /further than the view can go/);
      await user.press("Reset");
      await user.seesCells();
      await user.field("Speed").fill("12");
      await user.press("Play");
      await find.click();
      await user.press("Pause");
      await user.seesCells();
    }, linkTo("glider")));

  test("and a long verdict is shown whole on a phone", () =>
    visit(
      async (user) => {
        await user.sees("verdict", /^Still life: xs\w{80,}/);
        assert(await user.page.locator("#verdict").evaluate((text) => text.scrollHeight <= text.clientHeight));
      },
      { ...PHONE, ...linkTo(`${"2ob".repeat(45)}$${"2ob".repeat(45)}!`) },
    ));
});
