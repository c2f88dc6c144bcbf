// The site's engine comes in two parts.

import { expect, test } from "./support/fixtures";

const REST = "**/rest-*.bin";

test("the first example, its sliders and its check need only the first part", async ({ app, page }) => {
  await page.route(REST, (route) => route.abort());
  await app.open();
  for (const vf of [2, 8, 64]) {
    await app.setVf(vf);
    await app.setUf(3);
    await expect(app.verdict).toContainText(`Vectorized at VF ${vf}`);
    await expect(page.getByRole("button", { name: /^Equal on/ })).toBeVisible();
  }
});

test("a call that needs the rest is answered once that arrives", async ({ app, page }) => {
  await app.open();
  const held = new Promise((resolve) => void page.route(REST, resolve));
  await app.picker.selectOption("llvm-ir");
  const route = await held;
  await expect(page.locator(".verdict")).toHaveAttribute("data-busy", "true");
  await route.continue();
  await app.settled();
  await expect(app.source).toContainText("define");
  await expect(app.verdict).toContainText("Vectorized at VF 4");
});

test("the first key press fetches the rest ahead of need", async ({ app, page }) => {
  await app.open();
  const [response] = await Promise.all([page.waitForResponse(REST), page.keyboard.press("Shift")]);
  expect(response.ok()).toBe(true);
});

test("if the rest cannot be fetched, the page says so and can try again", async ({ app, page }) => {
  await page.route(REST, (route) => route.fulfill({ status: 503 }));
  await app.open();
  await app.pick("llvm-ir");
  await expect(app.verdict).toContainText("could not be loaded");
  await expect(app.source).toContainText("define");
  await page.unroute(REST);
  await app.button("Try again").click();
  await expect(app.verdict).toContainText("Vectorized at VF 4");
});
