//! The modelling language as its users meet it: the documented examples, data files and errors.

#[path = "language/answers.rs"]
mod answers;
mod common;
#[path = "language/constructs.rs"]
mod constructs;
#[path = "language/names.rs"]
mod names;
#[path = "language/objectives.rs"]
mod objectives;
#[path = "language/planning.rs"]
mod planning;

use common::Sandbox;
use queenc::{Data, Error, ErrorKind, Export, Format, Instance, Options, Program};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

fn count(source: &str) -> queenc::Result<Option<u128>> {
    let instance = Instance::new(Program::parse("test.qc", source)?, Data::new())?;
    Ok(queenc::count(&instance, &Options::new())?.exact())
}

#[track_caller]
fn assert_says(error: &Error, parts: &[&str]) {
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "not all of {parts:?} in:\n{error}");
}

/// A `qc` block is the file that the next commands name, and a comment is part of their JSON.
#[test]
fn the_documented_examples_work() {
    let sandbox = Sandbox::new();
    let mut commands = 0;
    for page in [include_str!("../docs/language.md"), include_str!("../docs/models.md")] {
        let mut model = "";
        for block in page.split("```").skip(1).step_by(2) {
            model = block.strip_prefix("qc").unwrap_or(model);
            for line in block.lines().filter_map(|line| line.strip_prefix("queenc ")) {
                let (arguments, comment) = line.split_once('#').unwrap();
                if let Some(file) = arguments.split(' ').find(|word| word.ends_with(".qc")) {
                    sandbox.write(file, model);
                }
                let samples = shell_words::quote(concat!(env!("CARGO_MANIFEST_DIR"), "/models/data"));
                let answer = sandbox.run(&arguments.replace("models/data", &samples)).exits(0).json();
                let expected: Value = serde_json::from_str(&format!("{{{comment}}}")).unwrap();
                assert!(
                    expected.as_object().unwrap().iter().all(|(key, value)| answer[key] == *value),
                    "{line}: {answer}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands >= 10);
}

/// The grounder and the checker share the parser, so only a test can vouch for it.
#[test]
fn operators_bind_as_documented() {
    for truth in [
        "1 + 2 * 3 == 7 and 10 - 3 - 2 == 5 and 2 * 7 div 4 == 3 and -2 * -3 == 6",
        "-7 div 2 == -4 and -7 mod 2 == 1 and 7 mod -2 == 1",
        "true or true and false",
        "not (not false and false)",
        "not 1 == 2",
        "false implies false implies false",
        "not (true or false implies false)",
        "not (false implies true iff false)",
        "sum(i in 1..3) 2 * i + 1 == 13",
        "not exists(i in 1..0) false or true",
        "size(set(i in 1..4) i mod 2 + i mod 3) == 2 and size(union(1..3, {3, 5})) == 4",
        "3 in 1..1 + 2 and (1, 2) not in {(2, 1)} and not all_different(1, 2, 1)",
        "(if 1 < 2 then 1 else 2 + 3) == 1 and true + true == 2",
        "rows([[1, 2, 3], [4, 5, 6]]) == 2 and columns([[1, 2, 3]]) == 3 and min(3, 1_000) == abs(-3)",
        "sum(i, j in 1..3 where j > 1 and 6 div (j - 1) == i) 1 == 1",
        "0.1 + 0.2 == 0.3 and 1.5 * 1.5 == 2.25 and 2.0 == 2 and max(0.5, 0.25) < 1 and sum([[1.5], [2]]) == 3.5",
        "floor(-1.5) == -2 and ceil(-1.5) == -1 and round(2.5) == 3 and round(2.49) == 2 and floor(3) == 3",
        "size(union(0..5, 10..1_000_000_000_000)) == 999_999_999_997 and 7 not in union(0..5, 10..1_000_000_000_000)",
        "max({3, 9}) == 9 and min(union(4..6, 1..2)) == 1 and sum(i in union(1..2, 5..6)) i == 14",
        "sum(i in 1..1_000_000_000_000 where 2 * i <= 7) i == 6",
    ] {
        assert_eq!(
            count(&format!("var x: bool  constraint c: x iff ({truth})  constraint on: x")).unwrap(),
            Some(1),
            "{truth}"
        );
    }
}

#[test]
fn a_model_may_state_its_version() {
    assert_eq!(count("version 1  var version: 1..3").unwrap(), Some(3));
    assert_says(&count("version 2  var x: real").unwrap_err(), &["version 2", "newer queenc"]);
}

#[test]
fn only_the_first_words_of_the_language_are_reserved() {
    let source =
        "let names = 2  let sheet = [1, 2]  def round(a) = a + 1  var output: 1..names  var penalty: bool
        var weight: bool  var order: bool  var routes: bool
        constraint weight: weight and order and routes and penalty and round(output) == 3 * sheet[1]";
    assert_eq!(count(source).unwrap(), Some(1));
}

#[test]
fn helpers_never_inflate_a_count() {
    assert_eq!(count("var x: 1..3  helper slack: 0..9  constraint c: x <= slack").unwrap(), Some(3));
}

#[test]
fn an_error_shows_its_line_and_the_values_of_its_indices() {
    let error =
        count("var q[1..3]: bool\nconstraint next: forall(i in 1..3) q[i] or q[i + 1]\n").unwrap_err();
    let expected = "\
this index of `q` is 4, outside 1..3
 --> test.qc:2:46
  |
2 | constraint next: forall(i in 1..3) q[i] or q[i + 1]
  |                                              ^^^^^ with i = 3";
    assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Input, expected));
}

#[test]
fn mistakes_are_named() {
    let declarations = "param n = 3  let t = [1, 2]  var queen[1..n]: bool  var x: 1..n  helper h: bool\n";
    for (statement, complaint) in [
        ("constraint c: quen[1]", "did you mean `queen`?"),
        ("constraint c: alldifferent(x, 1)", "did you mean `all_different`?"),
        ("minimise x", "did you mean `minimize`?"),
        ("constraint c: late  var late: bool", "used before it is declared"),
        ("constraint x == 1", "needs a name"),
        ("constraint pin: h", "reserved"),
        ("constraint c: x = 1", "equality is `==`"),
        ("constraint c: h -> h", "implication is `implies`"),
        ("constraint c: h && h", "write `and`"),
        ("constraint c: 1 <= x <= 2", "do not chain"),
        ("constraint c: x", "expected a condition, found an integer"),
        ("constraint c: 2x == 4", "needs its `*`"),
        ("constraint c: queen[1, 2]", "takes 1 index, not 2"),
        ("constraint c: queen[1][2]", "all indices at once"),
        ("constraint c: forall(i in 1..n where queen[i]) h", "a filter cannot depend"),
        ("constraint c: forall(n in 1..2) h", "already in use"),
        ("constraint c: forall((a, b) in 1..2) h", "has 1 index, not 2"),
        ("constraint c: h or t[3] == 1", "is 3, outside 1..2"),
        ("constraint c: h or x == 1 div (n - 3)", "division by zero"),
        ("constraint c: h or x == 9223372036854775807 + n", "overflows"),
        ("constraint c: x * 4611686018427387904 * 4 > 0", "overflows"),
        ("constraint c: x == 99999999999999999999", "overflows"),
        ("constraint c: x == max(i in 1..0) i", "no values"),
        ("constraint c: (h", "but the model ends here"),
        ("var y: 3..1", "empty range"),
        ("var y: int", "needs bounds"),
        ("var p[i, j in 1..n where i < j]: bool  constraint c: p[2, 1]", "no element [2, 1]"),
        ("helper d = h or x == 1", "has none itself"),
        ("param m: int", "has no default"),
        ("require n > 3 else \"too small\"", "too small"),
        ("minimize max(i in 1..2) x + t[i]", "put all of the body in brackets, as in `max(i in S) ("),
        ("minimize sum(i of t) x", "expected `in`"),
        ("minimize .5 * x", "a decimal is written `0.5`"),
        ("var y: 0..2.5", "write `floor(x)`"),
        ("constraint c: t[0.5 * x] == 1", "found a decimal"),
        ("constraint c weight 2 h", "write `constraint NAME weight 3: CONDITION`"),
        ("constraint c weight x: h", "a weight cannot depend on a variable"),
        ("constraint c weight 2 - i: forall(i in 1..n) queen[i]", "cannot be negative"),
        ("constraint c weight 1: h  minimize penalty  constraint d weight 1: h", "move it above"),
        ("output: x", "`header = VALUE`"),
        ("output(i in 1..n): (j in 1..i) = x", "cannot depend on the row"),
        ("output(i in 1..n): a = t[i]", "out of range"),
        ("draw gantt: lane = x", "lane = ..., label = ..., start = ..., end = ..."),
        ("constraint c: routes(queen, 1)", "expected arcs"),
        ("constraint c: disjunctive(t, t, t)", "expected conditions"),
        ("constraint c: cumulative(i in 1..2) (x, 1, 1, i)", "`capacity` is the same for all"),
        ("draw(r, c in 1..n): queen if h", "is a helper"),
        ("draw(r, c in 1..n): number = t[r]", "out of range"),
        ("draw(r in 1..n): queen if queen[r]", "row and column"),
    ] {
        let error = count(&format!("{declarations}{statement}")).expect_err(statement);
        assert_eq!(error.kind(), ErrorKind::Input, "{error}");
        assert_says(&error, &[complaint, "test.qc:2:"]);
    }
}

#[test]
fn a_missing_parameter_names_its_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("open.qc", "param m: int  var x: 1..m");
    sandbox.run("solve open.qc").exits(2).complains("-D m=");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let deep = |open: &str, close: &str| format!("{}x{}", open.repeat(20_000), close.repeat(20_000));
    for (condition, complaint) in [
        (deep("(", ")"), "nests deeper"),
        (deep("not ", ""), "nests deeper"),
        (deep("-", " < 1"), "nests deeper"),
        (deep("x implies ", ""), "nests deeper"),
        (deep("", " * 1"), "nests deeper"),
        (deep("[", "]"), "nests deeper"),
        (deep("exists(i in ", ") x"), "nests deeper"),
        (
            format!("forall({} i in 1..1) x", (0..70).map(|i| format!("i{i},")).collect::<String>()),
            "in scope",
        ),
        ("forall(i, j in 1..100_000) x".to_owned(), "100000000 steps"),
        ("forall(i in 1..100_000) sum(j in 1..100_000) x <= 1".to_owned(), "100000000 steps"),
        ("x  var y[1..100_000, 1..100_000]: bool".to_owned(), "100000000 steps"),
    ] {
        let error = count(&format!("var x: bool  constraint c: {condition}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        assert_says(&error, &[complaint]);
        assert!(error.to_string().len() < 1000, "a long line is cut short");
    }
    assert_eq!(count(&format!("var x: bool  constraint c: {}", deep("x or ", ""))).unwrap(), Some(1));
}

/// Testing every square for every diagonal would pass the limit of steps many times over.
#[test]
fn filters_are_solved_rather_than_scanned() {
    for filter in ["r + c == k", "k - r == c", "(r + c) mod n == k", "c >= k - r and c <= k - r + 1"] {
        let source = format!("let n = 600  var x: bool  require sum(k, r, c in 1..n where {filter}) 1 > n");
        Instance::new(Program::parse("test.qc", &source).unwrap(), Data::new()).unwrap();
    }
}

/// Cuts, copies and inserts pieces of `text`.
fn mutated(text: &str, rng: &mut Xoshiro256PlusPlus) -> String {
    const PIECES: [&str; 24] = [
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ",",
        ":",
        "..",
        "-",
        "\"",
        "\n",
        "\r",
        "\t",
        "\0",
        "é",
        "♛",
        "\u{202e}",
        "0",
        "9223372036854775807",
        " in ",
        " where ",
        "|",
        "=",
    ];
    let mut pieces: Vec<&str> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    for _ in 0..rng.random_range(1..4) {
        let at = rng.random_range(0..pieces.len());
        match rng.random_range(0..10) {
            0 => pieces.truncate(at + 1),
            1..4 => pieces[at] = "",
            4..7 => pieces[at] = pieces.choose(rng).unwrap(),
            _ => pieces.insert(at, PIECES.choose(rng).unwrap()),
        }
    }
    pieces.concat()
}

#[test]
fn no_source_makes_the_parser_or_the_grounder_panic() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let programs: Vec<Program> = Program::builtins().filter_map(|(name, _)| Program::builtin(name)).collect();
    let mut parsed = 0;
    for _ in 0..10_000 {
        let code = programs.choose(&mut rng).unwrap().source().split_once("\n\n").unwrap().1;
        let Ok(program) = Program::parse("test.qc", &mutated(code, &mut rng)) else { continue };
        parsed += 1;
        let export = Export::new(Format::Lp).break_symmetry(true);
        let _ = Instance::new(program, Data::new()).and_then(|instance| export.size(&instance));
    }
    assert!(parsed > 300, "{parsed}");
}

#[test]
fn no_definition_makes_its_reader_panic() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let samples = [
        "t=[| 1, -2 | 3, 4 |] % c",
        "t=array2d(1..2, 1..2, [1, 2, 3, 4])",
        "t=[[1; int(1..1)]]",
        "t={(1, 2)}",
    ];
    let programs =
        ["set", "table"].map(|ty| Program::parse("test.qc", &format!("param t: {ty}  var x: bool")).unwrap());
    for _ in 0..10_000 {
        if let Ok(data) = Data::new().define(&mutated(samples.choose(&mut rng).unwrap(), &mut rng)) {
            let _ = Instance::new(programs.choose(&mut rng).unwrap().clone(), data.clone());
        }
    }
}

#[test]
fn bad_data_is_named() {
    let given = |model: &str, definition: &str| {
        let data = Data::new().define(definition)?.clone();
        Instance::new(Program::builtin(model).unwrap(), data)
    };
    for (model, definition, complaint) in [
        ("star-battle", "star=2", "did you mean `stars`?"),
        ("regions", "n=8", "works `n` out by itself"),
        ("regions", "region=[[1, 2], [3]]", "rectangle"),
        ("regions", "region=[[1, 2]]", "region = a table of 1 by 2"),
        ("queens", "n=[8]", "must be an integer, not a list"),
        ("queens", "n=0", "at least one square"),
        ("queens", "8", "NAME=VALUE"),
    ] {
        assert_says(&given(model, definition).expect_err(definition), &[complaint]);
    }
}

#[test]
fn only_a_board_of_queens_takes_pins() {
    for model in ["cube", "sudoku", "colouring"] {
        let instance = Instance::new(Program::builtin(model).unwrap(), Data::new()).unwrap();
        assert_says(&instance.with_pins([(1, 1)]).unwrap_err(), &["takes no pin"]);
    }
}
