//! A `.fzn` file under the ordinary commands.

use crate::common::{Ran, Sandbox, run};
use crate::{BEST_LOAD, DATA, with_samples};

fn on(text: &str, command: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("model.fzn", text);
    sandbox.run(&format!("{command} model.fzn"))
}

#[test]
fn it_is_solved_counted_proved_and_compared() {
    let sandbox = with_samples();
    for solver in ["auto", "varisat", "microlp"] {
        sandbox
            .run(&format!("solve knapsack.fzn --solver {solver}"))
            .exits(0)
            .prints(BEST_LOAD)
            .prints("% optimal");
    }
    let answer = sandbox.run("solve knapsack.fzn --json --proof best.drat").exits(0).json();
    assert_eq!((&answer["objective"], &answer["evidence"]), (&90.into(), &"proof".into()));
    assert_eq!(answer["values"]["take"][1], serde_json::json!({"index": [0, 2], "value": true}));
    assert_eq!(sandbox.run("count queens.fzn --json --seed 3").exits(0).json()["count"], 4);
    sandbox.run("solve queens.fzn --lex-first").exits(0).prints("q = array1d(1..5, [2, 4, 1, 3, 5]);");
    sandbox.run("compare queens.fzn --solver cadical --amo pairwise").exits(0).prints("solved");
    sandbox.run("solve queens.fzn -D n=6").exits(2).complains("takes no -D");
}

#[test]
fn stored_exports_still_open() {
    let decode = |name: &str| run(&format!("decode {DATA}/{name} {DATA}/{name}.answer"));
    decode("queens.cnf").exits(0).prints("q = array1d(1..5, [");
    decode("knapsack.lp").exits(0).prints(BEST_LOAD);
    decode("unbounded.cnf").exits(3).prints("assumed to be within");
}

#[test]
#[ignore = "needs outside solvers"]
fn every_format_has_a_way_back() {
    let sandbox = with_samples();
    let round_trip = |export: &str, file: &str, solver: &str| {
        sandbox.run(&format!("export {export} -o {file}")).exits(0);
        let printed = sandbox.outside(solver).stdout;
        if !solver.contains("answer") {
            sandbox.write("answer", &printed);
        }
        sandbox.run(&format!("decode {file} answer")).exits(0)
    };
    round_trip("queens.fzn", "q.cnf", "cadical q.cnf").prints("q = array1d(1..5, [");
    round_trip("knapsack.fzn", "k.wcnf", "rc2.py -vv k.wcnf").prints(BEST_LOAD);
    round_trip("knapsack.fzn --short-header", "k.opb", "clasp k.opb").prints(BEST_LOAD);
    round_trip("knapsack.fzn", "k.lp", "glpsol --lp k.lp -w answer").prints(BEST_LOAD);
    round_trip("queens.fzn", "q.mps", "cbc q.mps solve solution answer").prints("q = array1d(1..5, [");
}

#[test]
fn a_wrong_answer_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("m.fzn", "var bool: a;\nvar bool: b;\nconstraint bool_lt(a, b);\nsolve satisfy;");
    sandbox.run("export m.fzn -o m.cnf").exits(0);
    sandbox
        .feed("decode m.cnf -", "s SATISFIABLE\nv 1 2 0\n")
        .exits(1)
        .complains("`bool_lt` on line 3 is broken");
}

#[test]
fn every_spelling_is_read() {
    let text = "/* a; b */ set of int: s = 1..2 union {0x10}; float: unused = 1e3; var 0..0o17: 'a b';
        var 2..infinity : x::output_var:: note(a(b([c,{1.5}])),\"\") = 'a b' ; var bool: t :: output_var = true;
        array [1..0] of var int: none :: output_array([{}]) = [];
        constraint set_in ( x , s ) ; solve minimize 4; % no line end";
    on(text, "solve").exits(0).prints("x = 2;\nt = true;\nnone = array1d(1..0, []);\n").prints("objective 4");
}

#[test]
fn bad_input_is_named() {
    let deep = format!("solve :: {} satisfy;", "a(".repeat(100_000));
    for (text, complaint) in [
        ("var 0.0..1.5: f;", "`f` is a float"),
        ("var set of 1..3: s;", "`s` is a set variable"),
        ("constraint float_eq(1.0, 1.0);", "`float_eq` is about floats"),
        ("constraint int_eq(x, 1.0);", "has a float"),
        ("constraint gecode_precede(x);", "unknown predicate `gecode_precede`"),
        ("constraint queenc_table_reif([x], [1], true);", "unknown predicate"),
        ("constraint int_tims(x, x, x);", "did you mean `int_times`?"),
        ("constraint int_eq(x);", "takes 2 arguments, not 1"),
        ("constraint bool_eq(x, true);", "argument 1 of `bool_eq` must be a Boolean"),
        ("constraint int_lin_le([1, 2], [x], 3);", "arrays of one length, not 2 and 1"),
        ("constraint queenc_table([x, x], [1, 2, 3]);", "whole rows of 2 cells"),
        ("constraint array_int_maximum(x, []);", "not empty"),
        ("constraint int_eq(x, y);", "`y` is not declared"),
        ("constraint int_eq(x, 99999999999999999999);", "at most 2^60"),
        ("constraint int_eq(x 1);", "model.fzn:2:21"),
        ("constraint int_eq(x, 1", "was it cut short?"),
        ("var 1..2: x;", "declared twice"),
        ("var bool: X_INTRODUCED_1_; var bool: X_INTRODUCED_1_;", "declared twice"),
        ("var bool: X_INTRODUCED_2_; constraint bool_eq(X_INTRODUCED_02_, true);", "is not declared"),
        ("var bool: X_INTRODUCED_2_; constraint bool_eq(X_INTRODUCED_1_, true);", "is not declared"),
        ("array [1..3] of int: a = [1, 2];", "`a` has 2 items"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", "does not fit"),
        ("", "no `solve` item"),
        ("solve satisfy; solve satisfy;", "nothing may follow"),
        (&deep, "less nesting"),
    ] {
        on(&format!("var 1..3: x;\n{text}"), "solve").exits(2).complains(complaint);
    }
}

#[test]
fn an_assumed_bound_gives_no_verdict() {
    let unbounded = |rest: &str, command: &str| {
        on(&format!("var int: x :: output_var;\nvar int: y :: output_var;\n{rest}"), command)
    };
    unbounded("constraint int_lin_eq([1, -1], [x, y], 3000000000); solve satisfy;", "solve")
        .exits(0)
        .complains("`x` and 1 other integer lack a bound");
    // The solutions are all past the assumed bound.
    let far = "constraint int_lin_le([-1, 5000], [x, y], 0); constraint int_times(y, y, x);
        constraint int_ne(y, 0); constraint int_le(0, y); solve satisfy;";
    unbounded(far, "solve").exits(3).prints("% unknown");
    unbounded(far, "count").exits(3);
    unbounded(far, "solve --proof p.drat").exits(2).complains("would prove nothing");
    unbounded(far, "minizinc run -a").exits(0).prints("=====UNKNOWN=====");
    let open = "constraint int_eq(y, 0); constraint int_le(y, x); solve maximize x;";
    unbounded(open, "solve").exits(3).prints("x = 1000000;");
    assert!(!unbounded(open, "minizinc run").exits(0).prints("----------").stdout.contains("====="));

    let inferred = "constraint int_times(x, x, y); constraint set_in(y, 0..50); solve maximize x;";
    assert!(!unbounded(inferred, "solve").exits(0).prints("x = 7;").stderr.contains("assumed"));
}

#[test]
fn a_solution_can_bound_what_beats_it() {
    let sandbox = Sandbox::new();
    let optimum = |declared: &str, rest: &str| {
        sandbox.write(
            "m.fzn",
            &format!("var {declared}: x; var {declared}: y; var int: z :: output_var; {rest}"),
        );
        sandbox.run("minizinc run m.fzn").exits(0).stdout
    };
    let purchase =
        "constraint int_lin_le([-3, -5], [x, y], -47); constraint int_lin_le([-4, -2], [x, y], -30);
        constraint int_lin_eq([7, 9, -1], [x, y, z], 0) :: defines_var(z); solve minimize z;";
    assert_eq!(optimum("0..infinity", purchase), "z = 91;\n----------\n==========\n");
    // Nothing bounds `y`, but nothing can beat 0.
    let floor = "constraint int_abs(x, z); constraint int_le(x, y); solve minimize z;";
    assert_eq!(optimum("int", floor), "z = 0;\n----------\n==========\n");
    // The best has `x` past the bound that is assumed at first.
    let far = "var int: gap; constraint set_in(y, 1000..1001);
        constraint int_lin_eq([1, -2000, -1], [x, y, gap], 0) :: defines_var(gap);
        constraint int_abs(gap, z) :: defines_var(z); solve minimize z;";
    assert_eq!(optimum("int", far), "z = 0;\n----------\n==========\n");
}

#[test]
fn unbounded_integers_can_be_multiplied_often() {
    for factors in [3, 4, 9] {
        let mut text: String =
            (0..factors).map(|at| format!("var 2..infinity: f{at}; var int: p{at};")).collect();
        text += "constraint int_eq(p0, f0);";
        text.extend(
            (1..factors)
                .map(|at| format!("constraint int_times(p{}, f{at}, p{at}) :: defines_var(p{at});", at - 1)),
        );
        on(&format!("{text} constraint int_le(600, p{}); solve satisfy;", factors - 1), "solve").exits(0);
    }
    on(
        "var int: x; var int: y; constraint int_pow(x, 5, y); constraint int_le(40, y); solve satisfy;",
        "solve",
    )
    .exits(0);
}

const IN_JSON: &str = r#"{
  "variables": {
    "b": {"type": "bool", "domain": [[true, true]]},
    "x": {"type": "int", "domain": [[1, 1], [3, 5]], "ann": ["note", {"string": "a \"b\""}]},
    "y": {"type": "int", "defined": true},
    "z": {"type": "int", "rhs": "x"}
  },
  "arrays": {"ks": {"a": [2, -1]}, "bs": {"a": [false, "b"]}, "none": {"a": []}, "unused": {"a": [1.5]}},
  "constraints": [
    {"id": "int_lin_eq", "args": ["ks", ["x", "y"], 0], "defines": "y"},
    {"id": "set_in_reif", "args": ["y", {"set": [[2, 2], [6, 9]]}, "b"]}
  ],
  "output": ["z", "bs", "none"],
  "solve": {"method": "maximize", "objective": "y", "ann": [{"id": "restart_geometric", "args": [1.5, 100]}]},
  "version": "1.0"
}"#;

#[test]
fn json_is_read_as_the_text_is() {
    on(IN_JSON, "solve")
        .exits(0)
        .prints("z = 4;\nbs = array1d(1..2, [false, true]);\nnone = array1d(1..0, []);");
    for (right, wrong, complaint) in [
        (r#""set_in_reif""#, r#""set_in_rife""#, "model.fzn:11:13"),
        (r#"["x", "y"]"#, r#"["x", "w"]"#, "`w` is not declared"),
        (r#"["z", "#, r#"["w", "#, "`w` is not declared"),
        (r#""z": {"#, r#""x": {"#, "`x` is declared twice"),
        (r#""int", "defined""#, r#""float", "defined""#, "`y` is a float"),
        ("[2, -1]", "[2, -99999999999999999999]", "at most 2^60"),
        ("[2, -1]", "[2, null]", "expected a number"),
        (r#""objective": "y", "#, "", "missing field `objective`"),
        (r#""1.0""#, r#""2.0""#, "only version 1"),
        ("\n}", "", "cut short?"),
        ("[1.5]", &format!("{}{}", "[".repeat(100_000), "]".repeat(100_000)), "less nesting"),
    ] {
        assert!(IN_JSON.contains(right));
        on(&IN_JSON.replace(right, wrong), "solve").exits(2).complains(complaint);
    }
}

#[test]
fn corner_cases_get_their_verdicts() {
    for element in ["set of int", "float"] {
        let empty = format!("array [1..0] of var {element}: a :: output_array([1..0]) = []; solve satisfy;");
        on(&empty, "solve").exits(0).prints("a = array1d(1..0, []);");
    }
    let no_nodes = "var 0..1: b :: output_var; constraint queenc_circuit([], 1); solve maximize b;";
    on(no_nodes, "solve --solver microlp").exits(0).prints("b = 1;");
    let wide_square = "var 0..1000000: x :: output_var; var 999998000001..999998000002: y;
        constraint int_pow(x, 2, y); solve satisfy;";
    on(wide_square, "solve").exits(0).prints("x = 999999;");
    let wide = ["b", "c", "d"].map(|name| format!("var -1099511627776..1099511627776: {name};")).concat();
    let bounded_late = format!(
        "var 0..5: a; {wide} var int: z; constraint int_times(d, d, z) :: defines_var(z);
        constraint int_div(b, z, c); constraint int_div(c, z, d); constraint int_div(a, z, b); solve satisfy;"
    );
    on(&bounded_late, "solve").exits(0);
}
