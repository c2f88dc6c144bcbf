// What the first screen leaves until it is needed.

import { expect, fragmentOf, lines, SUM, test } from "./support/fixtures";

const [EDITOR, VIEWS] = [/assets\/source-view-.*\.js/, /assets\/views-.*\.js/];

test("the editor and the views are not fetched until the user comes near", async ({ app, page, site }) => {
  site.requests.length = 0;
  const fetched = () => [EDITOR, VIEWS].map((pattern) => site.requests.some((file) => pattern.test(file)));
  await app.open();
  await app.setVf(8);
  await page.waitForLoadState("networkidle");
  expect(fetched()).toEqual([false, false]);
  await app.pointAt(app.plan, "= load");
  await expect(app.source.locator(".linked").first()).toBeVisible();
  await page.getByRole("tab", { name: "Graph" }).hover();
  await expect.poll(fetched).toEqual([true, true]);
});

for (const [width, wrapLines] of [
  [1440, false],
  [380, true],
]) {
  test(`no pixel moves when the editor arrives, at ${width} px`, async ({ app, page }) => {
    await page.setViewportSize({ width, height: 800 });
    const source = `/* A comment\n\n   of three lines. */\n#include <stddef.h> // size_t\n${SUM.replace("  return", "\t/* a tab, and then a line that is too long for a phone */ return")}\n`;
    await app.open(fragmentOf(source, { wrapLines }));
    await page.evaluate(() => document.fonts.ready);
    const before = await app.source.screenshot();
    await app.source.locator(".code").dispatchEvent("pointerenter");
    await expect(app.source.locator(".cm-editor")).toBeVisible();
    await expect.poll(async () => (await app.source.screenshot()).equals(before)).toBe(true);
  });
}

test("what is typed while the editor is on its way stays, and so does the cursor", async ({ app, page }) => {
  let arrive;
  const allowed = new Promise((resolve) => (arrive = resolve));
  await page.route(EDITOR, (route) => allowed.then(() => route.continue()));
  await app.open(fragmentOf(SUM));
  await app.editor.click();
  await page.keyboard.press("ControlOrMeta+Home");
  for (let step = 0; step < "int ".length; step++) await page.keyboard.press("ArrowRight");
  await page.keyboard.type("early_");
  await expect(app.output).toContainText("@early_sum");
  arrive();
  await expect(app.source.locator(".cm-content")).toBeFocused();
  await page.keyboard.type("late_");
  await expect(app.output).toContainText("@early_late_sum");
});

test("without those files the source can still be edited, and a view says what is wrong", async ({ app, page }) => {
  for (const pattern of [EDITOR, VIEWS]) await page.route(pattern, (route) => route.abort());
  await app.open();
  await app.editor.fill(SUM);
  await expect(app.output).toContainText("@sum");
  await app.show("Remarks");
  await expect(app.view).toContainText("could not be loaded");
});

test("a comment keeps its colour when its start has scrolled away", async ({ app }) => {
  await app.open(fragmentOf(`/*\n${"int inside;\n\n".repeat(300)}*/\n${SUM}`));
  await expect(lines(app.source, "total += a[i]")).toBeInViewport();
  await expect(lines(app.source, "int inside").last().locator(".tok-comment")).toHaveText("int inside;");
  await expect(lines(app.source, "int total").locator(".tok-type")).toHaveText("int");
});
