import { expect, fragmentOf, lines, test } from "./support/fixtures";

const COLUMNS = `void totals(float *restrict total, const float *restrict table, int n) {
  for (int column = 0; column < n; column++) {
    float sum = 0;
    for (int row = 0; row < n; row++) sum += table[row * n + column];
    total[column] = sum;
  }
}
`;

test("the nest view shows the loops before and after, and lets another be picked", async ({ app }) => {
  await app.open(fragmentOf(COLUMNS, { target: "x86-64-v3", view: "nest" }));
  const written = app.view.getByRole("region", { name: "As written" });
  const reshaped = app.view.getByRole("region", { name: "Reshaped" });
  await expect(written.locator("code")).toHaveText(["column", "row"]);
  await expect(reshaped.locator("code")).toHaveText(["column", "column", "row", "column", "column"]);
  await expect(reshaped.locator("li li li").getByRole("button", { pressed: true })).toContainText("VF 4");
  await expect(app.plan).toContainText("fadd");
  await expect(app.verdict).toContainText("reshaped first");

  await written.getByRole("button", { name: "row" }).click();
  await expect(reshaped).toHaveCount(0);
  await written.getByRole("button", { name: "row" }).click();
  await expect(reshaped).toHaveCount(1);
  await app.view.getByText("Reshape loops").click();
  await expect(reshaped).toHaveCount(0);
  await expect(written.locator("code")).toHaveText(["column", "row"]);
});

test("a reshaping is a step of the timeline, shown as a diff of the scalar function", async ({ app }) => {
  await app.open(fragmentOf(COLUMNS, { target: "x86-64-v3", view: "timeline" }));
  await app.view.getByRole("button", { name: "interchangeLoops" }).click();
  await expect(lines(app.plan, "alloca float").first()).toBeVisible();
});
