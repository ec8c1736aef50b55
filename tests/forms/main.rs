//! One puzzle reads the same in every form, and broken files are refused by name.

#[path = "../common/mod.rs"]
mod common;

mod boards;
mod damaged;
mod data;
mod results;

use std::path::{Path, PathBuf};

use queenc::{ErrorKind, Problem};

fn files_in(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

fn nauck() -> Problem {
    Problem::new(8).unwrap().with_pins([(5, 2), (4, 4)]).unwrap()
}

#[test]
fn every_form_of_a_problem_is_the_same_puzzle() {
    for path in files_in("tests/data/forms/problems") {
        assert_eq!(Problem::read(&path).unwrap(), nauck(), "{}", path.display());
    }
}

#[test]
fn a_refusal_names_the_file_and_the_line() {
    for path in files_in("tests/data/forms/refused") {
        let error = Problem::read(&path).expect_err(path.to_str().unwrap());
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(message.starts_with(path.to_str().unwrap()), "{message}");
        assert!(message.contains(": line ") || message.contains("it is empty"), "{message}");
    }
}

#[test]
fn the_example_problems_read_back_from_toml_and_json() {
    let is_problem = |path: &PathBuf| path.extension().is_some_and(|end| end == "toml" || end == "json");
    for path in files_in("models").into_iter().filter(is_problem) {
        let problem = Problem::read(path).unwrap();
        assert_eq!(problem, problem.to_toml().parse().unwrap());
        assert_eq!(problem, problem.to_json().parse().unwrap());
    }
}
