//! Turns `costs/table.txt` into a `match`. Most series of costs repeat, so each is stored once.

use std::collections::BTreeMap;
use std::{env, fs, path::Path};

/// The position of `item` in `items`, which gains it if need be.
fn intern(items: &mut Vec<String>, item: String) -> usize {
    items.iter().position(|other| *other == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

fn main() {
    println!("cargo::rerun-if-changed=costs/table.txt");
    let (mut series, mut rows) = (Vec::new(), Vec::new());
    let mut patterns = BTreeMap::<usize, Vec<String>>::new();
    for line in include_str!("costs/table.txt").lines().filter(|line| !line.starts_with('#')) {
        let (pattern, columns) = line.split_once(" | ").expect("an operation, then its costs");
        let as_array = |costs: &str| format!("[{}]", costs.replace(' ', ",").replace('-', "INVALID"));
        let row: Vec<usize> = columns.split(" | ").map(|costs| intern(&mut series, as_array(costs))).collect();
        patterns.entry(intern(&mut rows, format!("{row:?}"))).or_default().push(format!("({pattern})"));
    }
    let arms: Vec<_> = patterns.iter().map(|(row, patterns)| format!("{} => {row},", patterns.join(" | "))).collect();
    let code = format!(
        "static SERIES: &[[u16; 7]] = &[{}];\nstatic ROWS: &[[u16; 9]] = &[{}];\n\
         fn row(operation: Operation, element: Element) -> Option<u16> {{\n\
         Some(match (operation, element) {{\n{}\n_ => return None }})\n}}",
        series.join(","),
        rows.join(","),
        arms.join("\n")
    );
    let folder = env::var_os("OUT_DIR").expect("Cargo names a folder");
    fs::write(Path::new(&folder).join("table.rs"), code).expect("Cargo's folder is writable");
}
