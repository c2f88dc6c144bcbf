//! Links a release build statically where the system allows: loading the C library is a third of a short run.
//! Rust's own `crt-static` flag cannot be set for one package, and set for all it breaks procedural macros.

use std::env::var;
use std::fs;
use std::path::Path;
use std::process::Command;

/// The shared libraries that `std` names, and the archives that stand in for each.
const ARCHIVES: [(&str, &str); 3] = [("c", "libc.a libgcc_eh.a libgcc.a"), ("m", "libm.a"), ("gcc_s", "libgcc_eh.a")];

/// Before 2.34, glibc had threads and `dlopen` in further libraries, which still have shared files of these names.
const OLD_GLIBC: &str = "libpthread.so";

fn linker_finds(file: &str) -> bool {
    let answer = Command::new("cc").arg(format!("-print-file-name={file}")).output();
    answer.is_ok_and(|answer| answer.stdout.starts_with(b"/"))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let (target, folder) = (var("TARGET")?, var("OUT_DIR")?);
    let is_usual = target == var("HOST")? && target.ends_with("-linux-gnu") && var("RUSTC_LINKER").is_err();
    let mut needed = ARCHIVES.iter().flat_map(|(_, archives)| archives.split(' '));
    if var("PROFILE")? != "release" || !is_usual || linker_finds(OLD_GLIBC) || !needed.all(linker_finds) {
        return Ok(());
    }
    for (name, archives) in ARCHIVES {
        // The linker reads a text file in a library's place as a script.
        fs::write(Path::new(&folder).join(format!("lib{name}.so")), format!("GROUP({archives})\n"))?;
    }
    for argument in [&format!("-L{folder}"), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}
