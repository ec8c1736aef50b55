//! Keeps docs/planning.md true.

use itertools::Itertools;

use super::common::Sandbox;

const SHEETS: [(&str, &str); 4] = [
    ("staff.csv", include_str!("../../models/data/roster/staff.csv")),
    ("cover.csv", include_str!("../../models/data/roster/cover.csv")),
    ("leave.csv", include_str!("../../models/data/roster/leave.csv")),
    ("wishes.csv", include_str!("../../models/data/roster/wishes.csv")),
];

fn blocks(kind: &str) -> Vec<&'static str> {
    let all = include_str!("../../docs/planning.md").split("```").skip(1).step_by(2);
    all.filter_map(|block| block.strip_prefix(kind)).map(str::trim).collect()
}

#[test]
fn the_page_on_planning_is_true() {
    assert!(blocks("csv").iter().all(|block| SHEETS.iter().any(|(_, sheet)| sheet.starts_with(block))));
    assert!(blocks("qc").iter().all(|block| include_str!("../../models/roster.qc").contains(block)));

    let sandbox = Sandbox::new();
    SHEETS.iter().for_each(|(name, sheet)| sandbox.write(name, sheet));
    let (command, shown) = (blocks("sh")[0].strip_prefix("queenc ").unwrap(), blocks("text")[0]);
    let (header, verdict) = (shown.lines().next().unwrap(), shown.lines().last().unwrap());
    sandbox.run(command).exits(0).prints(verdict.split(';').next().unwrap());
    assert!(sandbox.read("roster.csv").contains(&header.split_whitespace().join(",")));

    let problem = command.strip_prefix("solve ").unwrap().strip_suffix(" -o roster.csv").unwrap();
    sandbox.run(&format!("solve {problem} -o roster.svg")).exits(0);
    assert!(sandbox.read("roster.svg").contains("Hana Sato"));
    sandbox.run(&format!("solve {problem} -o today.json")).exits(0);
    sandbox.write("leave.csv", &format!("{}Hana Sato,Mon\n", SHEETS[2].1));
    sandbox.run(&format!("solve {problem} --hint today.json --gap 0.01")).exits(0);
    sandbox
        .write("leave.csv", &format!("{}Hana Sato,Mon\nAmara Okafor,Mon\nEwa Kowalczyk,Mon\n", SHEETS[2].1));
    sandbox.run(&format!("explain {problem}")).prints("on_leave");
}
