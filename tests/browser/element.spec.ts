import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync, inflateSync } from "node:zlib";
import { dist, expect, fragmentOf, lines, partsOf, SUM } from "./support/fixtures";
import { element, ESCAPED, test } from "./support/host-page";

const doc = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8");

test("the loader is at most 10 KB gzipped", () => {
  expect(gzipSync(readFileSync(join(dist, "embed/vplay.js"))).length).toBeLessThanOrEqual(10_000);
});

test("it works from another origin under the documented policy", async ({ visit, site }) => {
  const policy = /^default-src.*$/m.exec(doc("embedding.md"))[0].replaceAll("https://vplay.example", site.origin);
  const parts = partsOf(await visit(element(), { headers: { "Content-Security-Policy": policy } }));
  await parts.setVf(16);
  await expect(parts.plan).toContainText("VF={16}");
  await expect(parts.source.locator(".cm-scroller")).toHaveCSS("display", "flex");
  await lines(parts.plan, "= load").click();
  await expect(parts.output.locator(".linked-line")).toHaveText([/load <16 x i32>/]);
});

test("it shows the assembly", async ({ visit }) => {
  const parts = partsOf(await visit(element('output="asm"')));
  await expect(lines(parts.output, "flat_load_dwordx4")).toHaveCount(1);
  await expect(parts.output.getByRole("group", { name: "Resources" })).toContainText("VGPRs");
});

test("the source is its text, a code block or a file", async ({ visit }) => {
  const bare = `<vplay-playground panes="source">\n    ${ESCAPED.replaceAll("\n", "\n    ")}\n  </vplay-playground>`;
  const fetched = (file) => `<vplay-playground panes="source" src="${file}">fallback</vplay-playground>`;
  const all = await visit(bare + element('panes="source"') + fetched("sum.c") + fetched("missing.c"), {
    pages: { "sum.c": SUM },
  });
  for (const index of [0, 1, 2]) {
    await expect(partsOf(all.nth(index)).source).toContainText("total += a[i]");
    await expect(all.nth(index)).toHaveJSProperty("source", SUM);
  }
  await expect(all.nth(3).getByRole("alert")).toContainText("missing.c answered 404");
  await all.nth(3).evaluate((playground) => (playground.src = "sum.c"));
  await expect(partsOf(all.nth(3)).source).toContainText("total += a[i]");
});

test("the released attributes are there, and documented", async ({ visit }) => {
  const released =
    "vf uf target language function loop tail fast-math as-llvm in-loop-reductions slice slice-threshold panes output transform skeleton wrap readonly theme src playground".split(
      " ",
    );
  const observed = await (await visit(element())).evaluate((playground) => playground.constructor.observedAttributes);
  expect(observed).toEqual(expect.arrayContaining(released));
  expect(observed.filter((name) => !(doc("element.md") + doc("options.md")).includes(`| \`${name}\` |`))).toEqual([]);
});

test("the reference's example runs", { tag: "@main" }, async ({ visit }) => {
  const parts = partsOf(await visit(/<vplay-playground vf.*<\/vplay-playground>/s.exec(doc("element.md"))[0]));
  await expect(parts.plan).toContainText("VF={8},UF={1}");
  await expect(parts.output).toHaveCount(0);
});

test("properties are live, and only the reader's changes fire events", async ({ visit, page, site }) => {
  const playground = await visit(element());
  const parts = partsOf(playground);
  const set = (properties) => playground.evaluate((target, values) => void Object.assign(target, values), properties);
  await page.evaluate(() => {
    window.changes = [];
    document.addEventListener("change", (event) => window.changes.push(event.detail));
  });
  await parts.settled();
  await set({ vf: "vscale x 2", uf: 2, target: "aarch64-sve", panes: "vplan source", playground: site.url });
  await expect(parts.plan).toContainText("VF={vscale x 2},UF={2}");
  await expect(parts.output).toHaveCount(0);
  await set({ target: null, vf: 4, transform: "unrollByUF" });
  await expect(parts.plan.locator(".added-line").first()).toBeVisible();
  await set({ transform: null, source: `void other(void) {}\n${SUM}`, function: "other", language: "c" });
  await expect(parts.verdict).toContainText("No loop");
  await set({ source: SUM, function: null, language: null, readonly: true, tail: "sideways" });
  await expect(playground.getByRole("alert")).toContainText('tail="sideways" is not valid');
  await parts.editor.press("x");
  await expect(playground).toHaveJSProperty("source", SUM);
  expect(await page.evaluate(() => window.changes)).toEqual([]);

  await set({ tail: null });
  await parts.setVf(32);
  await expect(playground).toHaveJSProperty("vf", 32);
  expect(await page.evaluate(() => window.changes)).toEqual([{ source: SUM, attributes: { vf: "32", uf: "2" } }]);

  const link = playground.getByRole("link", { name: "Open in vplay" });
  // The link follows a change after a short pause.
  const stored = async () => Buffer.from((await link.getAttribute("href")).split("#v1=")[1], "base64url");
  await expect.poll(async () => String(inflateSync(await stored()))).toContain('"vf":32');
  const [full] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  await expect(partsOf(full).plan).toContainText("VF={32},UF={2}");
});

test("it follows the host's theme and variables, and fits its column and content", async ({ visit, page }) => {
  const playground = await visit(`<div style="width: 340px">${element('panes="source vplan"')}</div>`);
  const frame = playground.locator(".embedded");
  await expect(frame).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.addStyleTag({ content: "body { background: #111; color: oklch(0.9 0 0) }" });
  await expect(frame).toHaveCSS("background-color", "rgb(20, 23, 28)");
  await playground.evaluate((target) => (target.theme = "light"));
  await expect(frame).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.addStyleTag({ content: "body { --vplay-background: rgb(250, 240, 230) }" });
  await expect(frame).toHaveCSS("background-color", "rgb(250, 240, 230)");

  const parts = partsOf(playground);
  await expect(parts.plan).toContainText("WIDEN");
  const [source, plan] = [await parts.source.boundingBox(), await parts.plan.boundingBox()];
  expect(plan.y).toBeGreaterThanOrEqual(source.y + source.height);
  expect(plan.width).toBeLessThanOrEqual(340);
  await parts.editor.press("Enter");
  await expect.poll(async () => (await parts.source.boundingBox()).height).toBe(source.height + 20);
});

test("twenty elements load late, share one worker and one module, and let go when removed", async ({
  visit,
  page,
  site,
}) => {
  site.requests.length = 0;
  const all = await visit(`<div style="height: 4000px"></div>${element('panes="vplan"').repeat(20)}`);
  await page.waitForLoadState("networkidle");
  await expect(all.first().locator("pre")).toContainText("int sum(");
  expect(site.requests).toEqual(["embed/vplay.js"]);
  for (const playground of await all.all()) {
    await playground.evaluate((target) => target.scrollIntoView());
    await expect(partsOf(playground).verdict).toContainText("Vectorized");
  }
  expect(page.workers()).toHaveLength(1);
  expect(site.requests.filter((file) => file.endsWith(".wasm"))).toHaveLength(1);
  await partsOf(all.last()).setVf(64);
  await expect(partsOf(all.last()).verdict).toContainText("VF 64");
  await expect(partsOf(all.nth(18)).verdict).toContainText("VF 4");

  await all.evaluateAll((elements) => {
    window.last = elements.at(-1);
    for (const playground of elements) playground.remove();
  });
  await expect.poll(() => page.workers().length).toBe(0);
  await page.evaluate(() => document.body.append(window.last) ?? window.last.scrollIntoView());
  await expect(partsOf(all).verdict).toContainText("VF 64");
});

test("the iframe route takes a link, an example or text, with the element's options", async ({ page, site }) => {
  const parts = partsOf(page);
  await page.goto(`${site.url}embed.html?vf=16&panes=vplan&theme=dark${fragmentOf(SUM, { uf: 2 })}`);
  await expect(parts.plan).toContainText("VF={16},UF={2}");
  await expect(parts.source).toHaveCount(0);
  await page.goto(`${site.url}embed.html?example=saxpy`);
  await expect(parts.output).toContainText("@saxpy");
  await page.goto(`${site.url}embed.html?${new URLSearchParams({ source: SUM, playground: "javascript:void 0" })}`);
  await expect(parts.output).toContainText("@sum");
  await expect(page.getByRole("link")).toHaveCount(0);
});

test("an iframe's address cannot both fetch a file and say where its text goes", async ({ page, site }) => {
  await page.route("**/private.c", (route) => route.fulfill({ body: SUM }));
  await page.goto(`${site.url}embed.html?src=private.c&playground=/elsewhere/`);
  await expect(partsOf(page).output).toContainText("@sum");
  await expect(page.getByRole("link")).toHaveAttribute("href", new RegExp(`^${site.url}#v1=`));
});

test("both of the Embed button's snippets work", async ({ app, page, visit }) => {
  await app.open(fragmentOf(`// </code> &amp; "quotes"\n${SUM}`, { vf: 16, tail: "fold" }));
  await app.button("Embed").click();
  await page.getByRole("switch", { name: "AMDGPU" }).uncheck();
  const asElement = await app.copied("Copy snippet");
  await app.button("Iframe").click();
  await app.button("Copy snippet").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("<iframe");
  const playground = await visit((await page.evaluate(() => navigator.clipboard.readText())) + asElement);
  for (const parts of [partsOf(page.frameLocator("iframe")), partsOf(playground)]) {
    await expect(parts.source).toContainText('// </code> &amp; "quotes"');
    await expect(parts.plan).toContainText(/VF=\{16\}.*backedge-taken/);
    await expect(parts.output).toHaveCount(0);
  }
});

test("the tutorial goes from the first plan to sliced PHIs", { tag: "@main" }, async ({ page, site }) => {
  await page.goto(`${site.url}tutorial.html`);
  const expected = [
    /buildVPlan0.*EMIT/s,
    /CLONE.*WIDEN/,
    /bin\.rdx|middle\.block/,
    /pred\.store/,
    /Not vectorized/,
    /sliced into 4/,
  ];
  for (const [index, text] of expected.entries()) {
    const playground = page.locator("vplay-playground").nth(index);
    await playground.scrollIntoViewIfNeeded();
    await expect(playground.locator(".embedded")).toContainText(text);
  }
  const steps = page.locator("vplay-playground");
  await expect(steps.nth(2).locator(".embedded")).not.toContainText(/slice|large PHI/i);
  const echo = partsOf(steps.nth(4));
  await steps.nth(4).evaluate((step) => (step.source = step.source.replace("i + 1", "i + 4")));
  await echo.setVf(8);
  await expect(echo.verdict).toContainText(/Vectorized at VF 4.*4 iterations/);
});
