//! `bindgen MODULE.wasm OUT_DIR` writes the module's JavaScript glue and TypeScript types.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, out_dir] = &args[..] else { bail!("usage: bindgen MODULE.wasm OUT_DIR") };
    Bindgen::new()
        .input_path(module)
        .out_name("vplay")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(out_dir)
}
