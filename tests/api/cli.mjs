import { join } from "node:path";
import { root, run } from "../../scripts/lib/shell.mjs";

// The whole workspace, so that the dependencies that `cargo test` built serve again.
run("cargo", ["build", "--quiet", "--workspace", "--bin", "vplay"]);

export const cli = join(root, "target", "debug", "vplay");
