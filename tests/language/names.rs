//! Names meet by their spelling, whatever order each file has them in, and come back in the answer.

use itertools::Itertools;
use queenc::present::Table;
use queenc::{Data, ErrorKind, Instance, Options, Program};
use serde_json::json;

use super::common::Sandbox;
use super::{assert_says, count};

const TOWNS: [&str; 4] = ["Ash", "Elm", "San José", "Oak"];
const DISTANCE: [[i32; 4]; 4] = [[0, 1, 30, 25], [12, 0, 18, 2], [4, 17, 0, 16], [26, 40, 8, 0]];

const TOUR: &str = r#"
    param Towns: set  param distance: table  param toll: sheet
    var next[Towns]: Towns
    def leg(a, b) = distance[a, b] + toll[b, "fee"] * (a == "Ash")
    constraint tour: circuit(next)
    minimize sum(t in Towns) leg(t, next[t])"#;

#[test]
fn the_order_of_rows_and_columns_does_not_matter() {
    let sandbox = Sandbox::new();
    sandbox.write("tour.qc", TOUR);
    let orders = (0..4).permutations(4).step_by(5).collect_vec();
    for (towns, rows, columns) in orders.iter().circular_tuple_windows() {
        let line = |&row: &usize| {
            format!("{},{}\n", TOWNS[row], columns.iter().map(|&column| DISTANCE[row][column]).format(","))
        };
        let header = columns.iter().map(|&column| TOWNS[column]).format(",");
        sandbox.write("distance.csv", &format!("from,{header}\n{}", rows.iter().map(line).format("")));
        let fees = columns.iter().map(|&town| format!("{},free,0.{town}\n", TOWNS[town]));
        sandbox.write("toll.csv", &format!("town,kind,fee\n{}", fees.format("")));
        sandbox.write(
            "towns.json",
            &json!({"Towns": towns.iter().map(|&town| TOWNS[town]).collect_vec()}).to_string(),
        );

        let solve = "solve tour.qc -d towns.json -D distance=@distance.csv -D toll=@toll.csv";
        let answer = sandbox.run(&format!("{solve} --json")).exits(0).json();
        assert_eq!(answer["objective"], 15.1);
        assert!(
            answer["values"]["next"]
                .as_array()
                .unwrap()
                .contains(&json!({"index": ["Oak"], "value": "San José"}))
        );
        sandbox.run(solve).prints("next[Oak] = \"San José\"\n");
    }
}

const DECLARATIONS: &str = r#"
    let Days = {"Mon", "Tue", "Wed"}
    let Late = {"Tue", "Wed"}
    let Other = {"Wed", "Sun", "Mon"}
    param t: sheet = [["day", "need", "grade", "rate"], ["Wed", 1, "low", 2], ["Mon", 2, "high", "NA"], ["Tue", 0, "low", 3]]
    param none: sheet = [["day", "need"]]
    param m: sheet = [["Tue", "Wed", "Mon"], [1, 0, 0]]
    var x: Days  var y: Other
"#;

#[test]
fn names_of_different_sets_are_compared_by_their_spelling() {
    for (condition, expected) in [
        ("x == y", 2),
        ("x != y", 7),
        ("x in Other", 6),
        ("y in Late", 3),
        (r#"x > "Mon" and y != "Tue""#, 6),
        (r#"x in "Tue".."Wed""#, 6),
        (r#"x + 1 == "Wed""#, 3),
        ("all_different(x, y)", 7),
        (r#"(x, y) in {("Wed", "Mon"), ("Tue", "Sun")}"#, 2),
        (r#"t[x, "need"] == 2 and x == "Mon""#, 3),
        (r#"t[x, "Grade"] == "low""#, 6),
        (r#"(if x == "Mon" then y else "off") == "Sun""#, 1),
        (r#"forall(r in 1..rows(none)) x == none[r, "day"] and none[r, "need"] > 0"#, 9),
        (r#"cardinality([x, "Mon", "Mon"], column(t, "need")) and x == "Wed""#, 3),
        (r#"regular([x, "Tue"], {("a", "Wed", "b"), ("b", "Tue", "c")}, "a", {"c"}) and x == "Wed""#, 3),
        (r#"table([x, x], {("Wed", "Wed"), ("Mon", "Tue")}) and x == "Wed""#, 3),
        (r#"cardinality([x], m[max(k in 1..1) k]) and y == "Sun""#, 1),
        ("size(union(Days, Other)) == 4 and exists(d in Other) d == x", 6),
    ] {
        let source = format!("{DECLARATIONS} constraint c: {condition}");
        assert_eq!(count(&source).expect(condition), Some(expected), "{condition}");
    }
}

#[test]
fn a_slip_with_names_is_refused() {
    for (condition, complaint) in [
        (r#"x == "Teu""#, "did you mean `Tue`?"),
        (
            r#"true  param u: sheet = [["who", "off"], ["Al", "Teu"]]  constraint d: x != u["Al", "off"]"#,
            "did you mean `Tue`?",
        ),
        (r#"x in {"Mon", "Teu"}"#, "did you mean `Tue`?"),
        (r#"t[x, "grade"] == "middle""#, "declare it first"),
        (r#"t[x, "neet"] > 0"#, "no column `neet`; did you mean `need`?"),
        (r#"t[x, "rate"] > 0"#, "`t` has `NA` under `rate`, in its row Mon"),
        (r#"t[x, "grade"] < "low""#, "have no order"),
        (r#"forall(d in Other) t[d, "need"] > 0 or x == y"#, "`t` has nothing for `Sun`"),
        (r#"t[y, "need"] > 0"#, "this index varies, and `t` has nothing for `Sun`"),
        ("true  let hours = [8, 10]  constraint d: forall(d in Late) hours[d] > x", "one of 3 names"),
        (r#"true  let hours = [8, 10]  constraint d: hours["Mon"] > x"#, "`hours` is numbered here"),
        ("true  var next[Days]: Other  constraint d: circuit(next)", "use one set for both"),
        ("true  var z[Late]: bool  constraint d: forall(d in Days) z[d]", "with d = Mon"),
        ("x == 'Mon'", "double quotes"),
    ] {
        let error = count(&format!("{DECLARATIONS} constraint c: {condition}")).expect_err(condition);
        assert_eq!(error.kind(), ErrorKind::Input, "{error}");
        assert_says(&error, &[complaint, "test.qc:"]);
    }
}

fn table(source: &str) -> (String, String) {
    let instance = Instance::new(Program::parse("test.qc", source).unwrap(), Data::new()).unwrap();
    let answer = queenc::solve(&instance, &Options::new()).unwrap();
    let (table, mut csv) = (Table::of(&instance, answer.solution().unwrap()).unwrap(), Vec::new());
    table.write_csv(&mut csv).unwrap();
    (table.to_string(), String::from_utf8(csv).unwrap())
}

#[test]
fn an_output_is_a_table_in_which_names_stay_text() {
    let (text, csv) = table(
        r#"let Who = {"=1+1", "李, Bo", "a;@b", "gone"}  var x[w in Who]: {w - 1 - 1}
        output(w in Who where x[w] < 2): who = w, "+half" = 0.5 * x[w], (k in 1..2) = max(j in 1..k where x[w] == j) j
            order by -x[w]"#,
    );
    assert_eq!(csv, "\u{feff}who,'+half,1,2\na;'@b,0.5,1,1\n\"李, Bo\",0,,\n'=1+1,-0.5,,\n");
    assert_eq!(text, "who     +half  1  2\na;@b      0.5  1  1\n李, Bo    0.0\n=1+1     -0.5\n");
}

#[test]
fn without_an_output_the_table_has_the_variables() {
    let (_, csv) = table(r#"let Days = {"Mon"}  var on[Days, 1..1]: bool  var day: Days  maximize sum(on)"#);
    assert_eq!(csv, "variable,index 1,index 2,value\non,Mon,1,1\nday,,,Mon\n");
}

#[test]
fn sparse_booleans_print_as_the_indices_that_are_true() {
    let sandbox = Sandbox::new();
    let model = "var p[1..99]: bool  var q[1..9, 1..9]: bool  var none[1..70]: bool
        constraint c: p[7] and p[70] and q[1, 2] and q[1, 5] and q[9, 9]  minimize sum(p) + sum(q) + sum(none)";
    sandbox.write("m.qc", model);
    let printed = sandbox
        .run("solve m.qc")
        .prints("p = {7, 70}\nq = {\n  (1, 2), (1, 5),\n  (9, 9)\n}\nnone = {}\n")
        .stdout;
    sandbox.feed("verify - --against m.qc", &printed).exits(0).prints("valid");
}
