//! Tests that each module of the Godot crate imports only those that `lib.rs` lists before it.

use std::fs;
use std::path::Path;

use crate::{files, repo};

/// The crate's modules that `source` names. `depth` is how many `super`s lead from it to the crate's root.
fn imports(source: &str, depth: usize) -> Vec<&str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let roots = ["crate::".to_owned(), "super::".repeat(depth)];
    let paths =
        code.flat_map(|line| roots.iter().flat_map(move |root| line.split(root.as_str()).skip(1)).collect::<Vec<_>>());
    // A list in braces gives an empty name, which is refused, since it could hide any module.
    paths.map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()).collect()
}

/// `file` is relative to the crate's `src`.
fn faults(order: &[&str], file: &Path, source: &str) -> Vec<String> {
    let path = files::with_slashes(file);
    let modules: Vec<&str> = path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let Some(own) = order.iter().position(|&module| module == modules[0]) else {
        return vec![format!("{path} is in no module of lib.rs")];
    };
    let forbidden = imports(source, modules.len()).into_iter().filter(|module| !order[..=own].contains(module));
    forbidden.map(|module| format!("{path} imports `{module}`, which is not listed before `{}`", modules[0])).collect()
}

#[test]
fn no_import_runs_against_the_order() {
    let folder = repo::root().join("rust/godot/src");
    let root = fs::read_to_string(folder.join("lib.rs")).unwrap();
    let order: Vec<&str> = root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let sources = files::list(&folder, &["lib.rs"]).unwrap();
    assert!(sources.len() > order.len());
    let of_file = |file: &std::path::PathBuf| faults(&order, file, &fs::read_to_string(folder.join(file)).unwrap());
    assert_eq!(sources.iter().flat_map(of_file).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_way_of_naming_a_later_module_is_noticed() {
    let count = |file: &str, source: &str| faults(&["low", "middle", "high"], Path::new(file), source).len();
    assert_eq!(count("middle/a.rs", "use crate::low::A;\nuse crate::middle::B;\nuse super::C;\n// crate::high"), 0);
    assert_eq!(count("middle/a.rs", "use crate::high::A;"), 1);
    assert_eq!(count("middle/a.rs", "let a = crate::high::a(crate::high::B);"), 2);
    assert_eq!(count("middle/a.rs", "use super::super::high;"), 1);
    assert_eq!(count("middle/mod.rs", "use super::high;"), 1);
    assert_eq!(count("low.rs", "use crate::{high, low};"), 1);
}
