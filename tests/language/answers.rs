//! How a model's answer is printed, and `verify` of what was printed.

use super::common::{Ran, Sandbox};

const SHAPES: &str = "
    var on: bool  var k: 7..7  var none[1..0]: bool
    var row[i in 0..2]: {5 * i}
    var m[r in 1..2, c in 1..3]: {r * c * c - 2}
    var cube[l, r, c in 1..2]: {l + r + c}
    var upper[i, j in 1..3 where i < j]: bool
    constraint set_up: on and upper[1, 2] and not upper[1, 3] and upper[2, 3]";

const SCHEDULE: &str = "
    var s[1..3]: {0, 2, 4, 6}
    helper end: 0..7
    constraint order: forall(i in 1..2) s[i] < s[i + 1]
    constraint over: forall(i in 1..3) s[i] + 2 <= end
    minimize end";

fn verify(model: &str, answer: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("m.qc", model);
    sandbox.feed("verify - --against m.qc", answer)
}

#[test]
fn arrays_print_as_rows_and_matrices() {
    let sandbox = Sandbox::new();
    sandbox.write("m.qc", SHAPES);
    let expected = "\
on = true
k = 7
row[0..2] = 0 5 10
m[1..2, 1..3] =
  -1  2  7
   0  6 16
cube[1, 1..2, 1..2] =
  3 4
  4 5
cube[2, 1..2, 1..2] =
  4 5
  5 6
upper[1, 2..3] = 1 0
upper[2, 3] = 1
";
    let printed = sandbox.run("solve m.qc").exits(0).prints(expected).stdout;
    verify(SHAPES, &printed).exits(0).prints("valid");
}

#[test]
fn what_solve_prints_for_any_model_is_valid() {
    let sandbox = Sandbox::new();
    for model in
        ["sudoku", "peaceable -D n=4", "cube -D n=3", "colouring", "job-shop", "nonogram", "weighted-queens"]
    {
        for flag in ["", "--json"] {
            let printed = sandbox.run(&format!("solve {model} {flag}")).exits(0).stdout;
            let saved = format!("\u{feff}{}", printed.replace('\n', "\r\n"));
            sandbox.feed(&format!("verify - --against {model}"), &saved).exits(0).prints("valid");
        }
    }
}

#[test]
fn a_wrong_answer_is_told_its_faults() {
    verify(SCHEDULE, "s[1] = 0\ns[3] = 4\ns[2] = 2").exits(0).prints("objective 6");
    verify(SCHEDULE, "s = [0, 2, 4]\nunknown: the best so far has objective 7, checked").exits(0);
    for (answer, fault) in [
        ("s[1..3] = 0 4 2", "`order 2` is broken"),
        ("s[1..3] = 4 2 0", "2 faults in all"),
        ("s[1..3] = 0 2 6", "`over` is broken"),
        ("s[1..3] = 0 2 3", "`s[3]` is 3, which is not among its values"),
        ("s[1..2] = 0 2", "has 2 values, and needs 3"),
        ("s[0..2] = 0 2 4", "`s[0]` is not a variable"),
        ("s[1..3] = 0 2 4\nt = 1", "no `var` called `t`"),
        ("s[1..3] = 0 2 4\noptimal: objective 5, checked", "the objective is 6, not 5"),
    ] {
        verify(SCHEDULE, answer).exits(1).prints(fault);
    }
    let json = r#"{"objective": 9, "values": {"x": [{"index": [], "value": 2}]}}"#;
    verify("var x: 1..3  minimize x", json).exits(1).prints("the objective is 2, not 9");
    verify("let t = [4]  var x: 1..3  minimize t[x]", json).exits(1).prints("the objective is undefined");
}

#[test]
fn a_drawing_is_held_against_its_model() {
    let model =
        "var x[1..2]: 1..3  constraint rising: x[1] < x[2]  draw(r in 1..1, c in 1..2): number = x[c]";
    verify(model, "1 | 1  3 |").exits(0);
    verify(model, "1 | 3  1 |").exits(1).prints("`rising` is broken");
    verify(model, "1 | 1  Q |").exits(1).prints("no solution of the model looks like this");
    verify(model, "1 | 1  2  3 |").exits(2).complains("not as large as the model's drawing");
}

#[test]
fn what_is_no_answer_is_refused() {
    for (answer, complaint) in [
        ("", "holds no values"),
        (r#"{"status": "infeasible"}"#, "holds no values"),
        (r#"{"values": {"s": [0, 2, 4]}}"#, "`s` is not [{"),
        ("no solution, according to cadical", "holds no values"),
        ("s[1..3] = 0 2", "calls for 3 values, and has 2"),
        ("s[1..9999999999999] = 0", "calls for"),
        ("1 | 0 2 4 |", "the model has none"),
    ] {
        verify(SCHEDULE, answer).exits(2).complains(complaint);
    }
    verify(SCHEDULE, "s[1..3] = 0 2\n 4x").exits(1).prints(r#"`s[3]` is "4x""#);
    verify(SCHEDULE, "s[1..3] = 0 2 4\ns[1..3] = 0 2 6").exits(1).prints("keep one answer to a file");
}
