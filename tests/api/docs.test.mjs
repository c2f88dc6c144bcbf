// Runs the examples in the references. In a `js` block, a `// comment` after console.log is the line it prints. In a
// `console` block, the lines after `$ command` are its output, and `...` stands for any text. `cargo test` runs the
// Rust ones.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.mjs";
import { cli } from "./cli.mjs";

function blocks(page, language) {
  const text = readFileSync(join(root, "docs", page), "utf8");
  const found = [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map((match) => match[1]);
  assert.notEqual(found.length, 0, `${page} has no ${language} block`);
  return found;
}

for (const [index, code] of blocks("api.md", "js").entries()) {
  test(`api.md, example ${index + 1}`, () => {
    const printed = execFileSync("node", ["--input-type=module"], { cwd: root, input: code, encoding: "utf8" });
    assert.equal(printed, [...code.matchAll(/console\.log.* \/\/ (.*\n)/g)].map((match) => match[1]).join(""));
  });
}

for (const page of ["cli.md", "report.md"]) {
  for (const example of blocks(page, "console").flatMap((block) => block.split(/^\$ /m).slice(1))) {
    const [, command, expected] = example.match(/^(.*)\n([^]*)/);
    test(`${page}: ${command}`, (t) => {
      const cwd = mkdtempSync(join(tmpdir(), "vplay-docs-"));
      t.after(() => rmSync(cwd, { recursive: true }));
      writeFileSync(join(cwd, "loops.c"), blocks("cli.md", "c")[0]);
      const env = { ...process.env, PATH: dirname(cli) + delimiter + process.env.PATH };
      const printed = execFileSync("bash", ["-o", "pipefail", "-c", command], { cwd, env, encoding: "utf8" });
      const pieces = expected.split(/\.\.\.\n?/).map((piece) => piece.replace(/[^\w\s]/g, "\\$&"));
      assert.match(printed, new RegExp(`^${pieces.join("[^]*")}$`));
    });
  }
}
