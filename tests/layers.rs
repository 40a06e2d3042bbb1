//! Imports go one way, down the layers that `src/lib.rs` lists.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

type Imports = BTreeMap<String, BTreeSet<String>>;

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().into()
}

/// The code of a file or a folder, without comments and unit tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return entries(path).iter().filter(|path| name(path) != "tests").map(|path| code(path)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.split("\nmod tests {").next().unwrap().lines();
    lines.map(|line| line.split("//").next().unwrap().to_owned() + "\n").collect()
}

/// The first name of each path after `prefix`: `a` in `crate::a::b`, and `a` and `c` in `crate::{a::b, c}`.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let word =
        |text: &str| text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        names.insert(word(rest));
        let mut depth = 0;
        for (i, symbol) in rest.char_indices() {
            depth += i32::from(symbol == '{') - i32::from(symbol == '}');
            match (depth, symbol) {
                (..=0, _) => break,
                (1, '{' | ',') => _ = names.insert(word(&rest[i + 1..])),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

/// The modules that are on a circle of imports, or import one that is.
fn tangled(mut imports: Imports) -> Vec<String> {
    let is_free = |imports: &Imports, module: &String| {
        imports[module].iter().all(|other| other == module || !imports.contains_key(other))
    };
    while let Some(free) = imports.keys().find(|module| is_free(&imports, module)).cloned() {
        imports.remove(&free);
    }
    imports.into_keys().collect()
}

#[test]
fn the_library_imports_only_from_earlier_layers() {
    let root = fs::read_to_string(source().join("lib.rs")).unwrap();
    let mut layers = BTreeMap::new();
    for (layer, group) in root.split("\n\n").enumerate() {
        let modules = group.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
        layers.extend(modules.map(|module| (module.trim_end_matches(';').to_owned(), layer)));
    }
    let modules = entries(&source()).into_iter().filter(|path| name(path) != "lib");
    let imports: Imports = modules.map(|path| (name(&path), names_after("crate::", &code(&path)))).collect();
    assert!(imports.keys().eq(layers.keys()) && imports["universe"].contains("engine"));
    for (module, imported) in &imports {
        for other in imported {
            assert!(
                layers.get(other).is_some_and(|layer| *layer <= layers[module]),
                "{module} imports {other}"
            );
        }
    }
    assert!(!imports["engine"].contains("format") && !imports["format"].contains("engine"));
    assert_eq!(tangled(imports), [""; 0]);
}

/// The names that a file or a folder takes from the folder that it lies in.
fn names_from_parent(path: &Path) -> BTreeSet<String> {
    let mut names = names_after(&format!("{}::", name(path.parent().unwrap())), &code(path));
    if path.is_dir() {
        names.extend(names_after("super::super::", &code(path)));
        names.extend(names_after("super::", &code(&path.join("mod.rs"))));
    } else {
        names.extend(names_after("super::", &code(path)));
    }
    names
}

#[test]
fn no_files_or_folders_of_a_folder_import_each_other_in_a_circle() {
    let mut folders = vec![source()];
    while let Some(folder) = folders.pop() {
        let imports = entries(&folder).into_iter().map(|path| (name(&path), names_from_parent(&path)));
        assert_eq!(tangled(imports.collect()), [""; 0], "in {}", folder.display());
        folders.extend(entries(&folder).into_iter().filter(|path| path.is_dir()));
    }
    assert!(names_from_parent(&source().join("engine/core")).contains("choice"));
}

#[test]
fn the_folders_of_the_analysis_import_only_from_earlier_ones() {
    let (root, order) = (source().join("analysis"), ["lists", "report", "proofs", "small", "schedule"]);
    assert_eq!(entries(&root).len(), order.len() + 1, "the folders and mod.rs");
    for (layer, folder) in order.into_iter().enumerate() {
        let mut imported = names_after("analysis::", &code(&root.join(folder)));
        imported.extend(names_after("super::", &code(&root.join(folder).join("mod.rs"))));
        assert!(imported.iter().all(|other| order[..=layer].contains(&&**other)), "{folder}: {imported:?}");
        assert!(layer == 0 || imported.contains("lists"));
    }
}

#[test]
fn only_the_facade_and_the_pictures_add_calls_to_a_universe_and_only_the_budget_divides_memory() {
    for path in entries(&source()) {
        let (name, code) = (name(&path), code(&path));
        assert_eq!(code.contains("impl Universe"), ["universe", "render"].contains(&&*name), "{name}");
        assert_eq!(
            ["limit.0 /", "memory.0 /", "self.0 / share.0"].iter().any(|text| code.contains(text)),
            name == "base",
            "{name}"
        );
    }
    assert!(entries(&source()).len() <= 16);
}

#[test]
fn a_circle_is_noticed() {
    let imports = |code| names_after("super::", code);
    let modules =
        [("a", "use super::{B, b::{c, D}};"), ("b", "use super::a::A;"), ("c", "use super::Other;")];
    assert_eq!(tangled(modules.map(|(name, code)| (name.into(), imports(code))).into()), ["a", "b"]);
}
