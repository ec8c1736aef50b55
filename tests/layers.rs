//! Each module of the library uses only those that `lib.rs` declares before it.

use std::fs;
use std::path::{Path, PathBuf};

/// Test code may use any layer. `model/random` is compiled only for tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().is_some_and(|stem| stem == "tests") || path.ends_with("model/random") {
        Vec::new()
    } else if path.is_dir() {
        path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect()
    } else {
        vec![path.to_owned()]
    }
}

/// Without comments, and without the test module at its end.
fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that follows `crate::`.
fn roots(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| words(path).next())
}

#[test]
fn modules_use_only_those_above_them() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = code(&src.join("lib.rs"));
    let modules: Vec<&str> = lib.split("mod ").skip(1).filter_map(|rest| words(rest).next()).collect();
    let exports: Vec<&str> = lib.split("pub use ").skip(1).collect();
    let level = |name: &str| modules.iter().position(|module| *module == name);
    let exporter =
        |name: &str| words(exports.iter().find(|list| words(list).any(|word| word == name))?).next();
    assert!(modules.len() > 1 && !exports.is_empty());

    let mut upward = Vec::new();
    for (own, module) in modules.iter().enumerate() {
        let folder = src.join(module);
        for file in sources(&if folder.is_dir() { folder } else { folder.with_extension("rs") }) {
            let code = code(&file);
            let above =
                roots(&code).filter(|root| level(root).or_else(|| level(exporter(root)?)) > Some(own));
            upward.extend(above.map(|root| format!("{} uses crate::{root}", file.display())));
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
