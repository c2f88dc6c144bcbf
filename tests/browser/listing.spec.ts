// The read-only panes.

import { expect, fragmentOf, lines, partsOf, placeOf, SUM, test as base } from "./support/fixtures";

const LONG = { vf: 64, uf: 16 };

const test = base.extend({
  /** What the keyboard copies. */
  copy: ({ page }, use) =>
    use(async () => {
      await page.evaluate(() => navigator.clipboard.writeText(""));
      await page.keyboard.press("ControlOrMeta+c");
      return page.evaluate(() => navigator.clipboard.readText());
    }),
});

const scroller = (pane) => pane.locator(".cm-scroller");

/** The text of each row that is whole on screen. */
const rowsInSight = (pane) =>
  scroller(pane).evaluate((box) => {
    const { top } = box.getBoundingClientRect();
    const inSight = (row) => row.top >= top && row.bottom <= top + box.clientHeight;
    return [...box.querySelectorAll(".cm-line")]
      .filter((row) => inSight(row.getBoundingClientRect()))
      .map((row) => row.textContent);
  });

test("a long listing has few rows in the DOM, and the right ones wherever it is scrolled", async ({ app }) => {
  await app.open(fragmentOf(SUM, { ...LONG, foldSkeleton: false }));
  const all = (await app.copied("Copy AMDGPU")).split("\n");
  expect(all.length).toBeGreaterThan(3000);
  for (const first of [2000, 7, all.length - 60]) {
    await scroller(app.output).evaluate((box, top) => box.scrollTo(0, top), 10 + 20 * first);
    await expect.poll(async () => (await rowsInSight(app.output)).slice(0, 30)).toEqual(all.slice(first, first + 30));
    expect(await app.output.locator(".cm-line").count()).toBeLessThan(200);
  }
});

test("a slider step colours the rows in sight at once, and the others when the slider rests", async ({ app, page }) => {
  const plainRows = (inSight) =>
    scroller(app.output).evaluate((box, wanted) => {
      const { top, bottom } = box.getBoundingClientRect();
      const shows = (row) => row.bottom > top && row.top < bottom;
      const isPlainInstruction = (row) => row.textContent.startsWith("  ") && !row.querySelector("[class^=tok-]");
      const plain = [...box.querySelectorAll(".cm-line")].filter(isPlainInstruction);
      return plain.filter((row) => shows(row.getBoundingClientRect()) === wanted).map((row) => row.textContent);
    }, inSight);
  await app.open(fragmentOf(SUM, { vf: 64, uf: 2, foldSkeleton: false }));
  await scroller(app.output).evaluate((box) => box.scrollTo(0, 2000));
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.setUf(3);
  await expect(app.plan).toContainText("UF={3}");
  await page.clock.runFor(50);
  expect(await plainRows(true)).toEqual([]);
  expect(await plainRows(false)).not.toEqual([]);
  await page.clock.runFor(200);
  expect(await plainRows(false)).toEqual([]);
});

test("a slider step stays in the same block, however the blocks above it grow", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 450 });
  await app.open(fragmentOf(SUM, { vf: 64, uf: 2, foldSkeleton: false }));
  const middle = (await app.copied("Copy AMDGPU")).split("\n").findIndex((line) => line.startsWith("middle.block:"));
  await scroller(app.output).evaluate((box, top) => box.scrollTo(0, top), 10 + 20 * middle);
  await expect.poll(async () => (await rowsInSight(app.output))[0]).toMatch(/^middle\.block:/);
  await app.setUf(9);
  await expect(app.plan).toContainText("UF={9}");
  await expect.poll(async () => (await rowsInSight(app.output))[0]).toMatch(/^middle\.block:/);
});

test("Select All copies the whole text, with what is folded and what is not drawn", async ({
  app,
  page,
  site,
  copy,
}) => {
  // In the iframe route the panes are in a shadow root.
  for (const route of ["", "embed.html"]) {
    await page.goto(site.url + route + fragmentOf(SUM, LONG));
    await partsOf(page).settled();
    const whole = await app.copied("Copy AMDGPU");
    await lines(app.output, "%index = phi").click();
    await page.keyboard.press("ControlOrMeta+a");
    expect((await copy()).trimEnd()).toBe(whole.trimEnd());
  }
});

test("a selection outlasts the rows that scroll away", async ({ app, page, copy }) => {
  await app.open(fragmentOf(SUM, LONG));
  const whole = await app.copied("Copy AMDGPU");
  const start = await placeOf(app.output, "phi i64");
  await page.mouse.click(start.x, start.y);
  await scroller(app.output).evaluate((box) => box.scrollTo(0, 30_000));
  await expect.poll(async () => (await rowsInSight(app.output))[5]).toContain("insertelement");
  const last = (await rowsInSight(app.output))[5];
  await lines(app.output, last).click({ modifiers: ["Shift"], position: { x: 1, y: 10 } });
  expect(await copy()).toBe(whole.slice(whole.indexOf("phi i64"), whole.indexOf(last)));
});

test("the keyboard walks, selects and folds, and cannot change the text", async ({ app, page, copy }) => {
  const { keyboard } = page;
  await app.open(fragmentOf(SUM, LONG));
  const all = (await app.copied("Copy AMDGPU")).split("\n");
  await lines(app.output, "%index = phi").click();
  // The first press stops after the indentation.
  for (const key of ["Home", "Home"]) await keyboard.press(key);
  const from = all.findIndex((line) => line.includes("%index = phi"));
  for (let step = 0; step < 100; step++) await keyboard.press("Shift+ArrowDown");
  expect(await copy()).toBe(`${all.slice(from, from + 100).join("\n")}\n`);

  for (const key of ["ArrowRight", "PageDown", "PageDown", "Shift+End"]) await keyboard.press(key);
  const paged = await copy();
  expect(all.indexOf(paged)).toBeGreaterThan(from + 150);
  await keyboard.press("Home");
  await expect(lines(app.output, paged)).toBeInViewport();

  for (const key of ["ControlOrMeta+Home", "ArrowDown", "Enter"]) await keyboard.press(key);
  await expect(app.output).toContainText("br i1 %cmp");
  const before = await rowsInSight(app.output);
  for (const key of ["x", "Backspace", "Delete", "ControlOrMeta+v", "ControlOrMeta+b"]) await keyboard.press(key);
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "´", selectionStart: 1, selectionEnd: 1 });
  await input.send("Input.insertText", { text: "é" });
  expect(await rowsInSight(app.output)).toEqual(before);
  await keyboard.press("Enter");
  await expect(app.output).not.toContainText("br i1 %cmp");
});

test("the search reaches folded and distant lines, by text or by pattern", async ({ app, page, copy }) => {
  const { keyboard } = page;
  await app.open(fragmentOf(SUM, LONG));
  const [bar, current] = [app.output.getByRole("search"), app.output.locator(".cm-searchMatch-selected")];
  await lines(app.output, "%index = phi").click();
  await keyboard.press("ControlOrMeta+f");
  await keyboard.type("VECTOR.REDUCE");
  await expect(bar).toContainText("1 of 1");
  await expect(current).toHaveText("vector.reduce");
  await expect(current).toBeInViewport();
  await app.button("Match case").click();
  await expect(bar).toContainText("No match");

  const field = bar.getByRole("textbox");
  await field.fill("wide.load");
  await app.button("Whole word").click();
  await expect(bar).toContainText("of 2");
  await app.button("Regular expression").click();
  await field.fill("load <(");
  await expect(bar).toContainText("Not valid");
  await field.fill(String.raw`load <\d+`);
  await expect(bar).toContainText(/\d+ of 16/);
  const at = Number(/(\d+) of/.exec(await bar.textContent())[1]);
  await keyboard.press("Enter");
  await expect(bar).toContainText(`${(at % 16) + 1} of 16`);
  await keyboard.press("Shift+Enter");
  await expect(bar).toContainText(`${at} of 16`);
  await keyboard.press("Escape");
  await expect(bar).toHaveCount(0);
  await expect(app.output.locator(".cm-searchMatch")).toHaveCount(0);
  expect(await copy()).toBe("load <64");
});

test("go-to-line reaches a distant line, and one that is folded away", async ({ app, page, copy }) => {
  await app.open(fragmentOf(SUM, LONG));
  const all = (await app.copied("Copy AMDGPU")).split("\n");
  await lines(app.output, "%index = phi").click();
  for (const index of [2500, all.findIndex((line) => line.includes("vector.reduce"))]) {
    await page.keyboard.press("ControlOrMeta+Alt+g");
    await app.output.getByLabel("Go to line").fill(String(index + 1));
    await page.keyboard.press("Enter");
    await expect.poll(() => rowsInSight(app.output)).toContain(all[index]);
    await page.keyboard.press("Shift+End");
    expect(await copy()).toBe(all[index]);
  }
});

test("wrapped lines fit the pane at any width, and copy without the breaks", async ({ app, page, copy }) => {
  await app.open(fragmentOf(SUM, { vf: 16, wrapLines: true }));
  const overflow = () => scroller(app.output).evaluate((box) => box.scrollWidth - box.clientWidth);
  const whole = await app.copied("Copy AMDGPU");
  for (const width of [1440, 1000]) {
    await page.setViewportSize({ width, height: 900 });
    await expect.poll(overflow).toBe(0);
    const phi = await lines(app.output, "= phi i32").first().boundingBox();
    expect(phi.height).toBeGreaterThanOrEqual(40);
  }
  await lines(app.output, "%index = phi").click();
  await page.keyboard.press("ControlOrMeta+a");
  expect((await copy()).trimEnd()).toBe(whole.trimEnd());
});
