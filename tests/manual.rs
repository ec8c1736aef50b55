//! The `console` blocks of the manual show what their commands print. `QUEENC_REWRITE=1` brings them up to date.

#![cfg(unix)]

mod common;

use std::path::Path;

use common::Sandbox;

const PAGES: [&str; 6] = ["../README", "tutorial", "encodings", "explanations", "exports", "marking"];

/// The page with what its commands print now. They run in one folder, where a block `qc title=FILE` is saved.
fn replayed(page: &str, runs_cadical: bool) -> String {
    let (sandbox, mut lines, mut replayed) = (Sandbox::new(), page.split_inclusive('\n'), String::new());
    let folder = Path::new(env!("CARGO_BIN_EXE_queenc")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    while let Some(opening) = lines.next() {
        replayed += opening;
        if !opening.starts_with("```") {
            continue;
        }
        let mut block: String = lines.by_ref().take_while(|&line| line != "```\n").collect();
        if let Some((_, file)) = opening.split_once("title=") {
            sandbox.write(file.trim(), &block);
        } else if opening == "```console\n" && (runs_cadical || !block.contains("$ cadical")) {
            let run = |line: &str| {
                let output = sandbox.program("sh -c").arg(line).env("PATH", &path).output().unwrap();
                assert!(matches!(output.status.code(), Some(0 | 1)), "{line}: {output:?}");
                format!("$ {line}\n{}", String::from_utf8(output.stdout).unwrap())
            };
            block = block.lines().filter_map(|line| line.strip_prefix("$ ")).map(run).collect();
        }
        replayed += &(block + "```\n");
    }
    replayed
}

fn assert_true(runs_cadical: bool) {
    for name in PAGES {
        let file = format!("{}/docs/{name}.md", env!("CARGO_MANIFEST_DIR"));
        let page = std::fs::read_to_string(&file).unwrap();
        let now = replayed(&page, runs_cadical);
        match std::env::var_os("QUEENC_REWRITE") {
            Some(_) => std::fs::write(file, now).unwrap(),
            None => assert!(now == page, "{file} should be:\n{now}"),
        }
    }
}

#[test]
fn the_manual_shows_real_output() {
    assert_true(false);
}

#[test]
#[ignore = "needs cadical"]
fn so_do_its_outside_solvers() {
    assert_true(true);
}

#[test]
#[ignore = "needs the solvers that .ci/run installs"]
fn each_command_in_the_table_of_solvers_runs() {
    let table =
        include_str!("../docs/exports.md").lines().skip_while(|line| !line.starts_with("| Solver | Command"));
    let commands =
        table.take_while(|line| !line.starts_with("| HiGHS")).filter_map(|line| line.split('`').nth(1));
    let solved = |command| common::run(&format!("solve 6 --no-presolve --solver-cmd '{command}'")).exits(0);
    assert_eq!(commands.map(solved).count(), 11);
}
