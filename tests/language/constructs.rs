//! Variable indices, functions, lists and global constraints, against counts that are known.

use queenc::{Data, ErrorKind, Export, Format, Instance, Options, Program};

use super::{assert_says, count};

#[track_caller]
fn assert_counts(cases: &[(&str, u128)]) {
    for &(source, expected) in cases {
        assert_eq!(count(source).expect(source), Some(expected), "{source}");
    }
}

#[test]
fn an_undefined_integer_makes_the_nearest_condition_false() {
    let declarations =
        "let t = [5, 7]  let g = [[1, 2], [], [3]]  var x: 0..3  def id(a) = a  def any(a) = true";
    for (condition, expected) in [
        ("t[x] > 0", 2),
        ("t[x] != 5", 1),
        ("not t[x] == 5", 3),
        ("t[x] not in {5}", 3),
        ("t[x] == 5 or x == 0", 2),
        ("0 * t[x] == 0", 2),
        ("(t[x] == 5) + 1 == 1", 3),
        ("(if x in 1..2 then t[x] else 7) == 7", 3),
        ("6 div x >= 0", 3),
        ("not 6 mod x == 0", 1),
        ("g[x, 1] > 0", 2),
        ("g[2, x] > 0", 0),
        ("all_different(t[x], 6)", 2),
        ("id(t[x]) > 0", 2),
        ("any(t[x])", 2),
        ("not any(t[x])", 2),
        ("true  minimize 0 * t[x]", 2),
    ] {
        assert_counts(&[(&format!("{declarations}  constraint c: {condition}"), expected)]);
    }
}

#[test]
fn arithmetic_on_variables_is_that_on_constants() {
    assert_counts(&[
        ("var a: -60..60  var b: -60..60  constraint c: a * b == 36", 18),
        ("var a: 2..999  var b: 2..999  constraint c: a <= b and a * b == 499 * 997", 1),
        ("var a: -7..-7  var b: -2..2  constraint c: a div b == -4 and a mod b == 1", 1),
        ("var a: -7..-7  var b: -2..2  constraint c: a div b == 4 and a mod b == 1", 1),
        ("var a[1..3]: 1..20  constraint c: a[1] < a[2] and a[1] * a[1] + a[2] * a[2] == a[3] * a[3]", 6),
    ]);
}

#[test]
fn a_whole_array_is_added_or_ranked() {
    assert_counts(&[
        ("var q[1..2, 1..3]: bool  constraint c: sum(q) == 2", 15),
        ("var q[1..2, 1..3]: bool  constraint c: forall(r in 1..2) sum(q[r]) == r", 9),
        ("var x[1..3]: 1..4  constraint c: max(x) == 3 and min(x) == 2", 6),
        ("var x: union(0..5, 10..10_000_000)  constraint c: x >= 6  minimize x", 1),
    ]);
}

#[test]
fn planning_globals_have_the_known_counts() {
    assert_counts(&[
        // Sets of lists: OEIS A000262.
        ("var arc[i, j in 0..4 where i != j]: bool  constraint c: routes(arc, 2)", 73),
        // The identity, and every cycle of 2 or more: 1 + 6 + 4 * 2 + 6.
        ("var next[1..4]: 1..4  constraint c: subcircuit(next)", 21),
        ("var bin[1..3]: 1..2  constraint c: bin_packing(bin, [1.5, 1, 0.5], [2, 1.5])", 3),
        ("var x[1..4]: 1..3  constraint c: cardinality(x, [2, 1, 1])", 12),
        // Two dominoes that lie flat on a board of 2 by 3.
        ("var x[1..2]: 0..1  var y[1..2]: 0..1  constraint c: rectangles(i in 1..2) (x[i], y[i], 2, 1)", 8),
        ("var s[1..2]: 0..2  var on[1..2]: bool  constraint c: disjunctive(s, [2, 2], on)", 3 * 9 + 2),
        (
            "var s[1..3]: 0..0  var on[1..3]: bool  constraint c: cumulative(i in 1..3) (s[i], 1, i, 3, on[i])",
            5,
        ),
    ]);
}

#[test]
fn domains_may_have_holes_and_differ() {
    assert_counts(&[
        ("var x[1..2]: {1, 5, 1_000_000}", 9),
        ("var x[i in 1..4]: 1..i", 24),
        ("var x[i, j in 1..2 where i <= j]: {i, j, 7}  constraint c: x[1, 2] != 7", 8),
        ("var x[i in 1..0]: 1..i  var b: bool", 2),
    ]);
}

#[test]
fn functions_have_scopes_of_their_own() {
    assert_counts(&[
        ("def triangle(k) = sum(i in 1..k) i  var x: 0..sum(i in 1..3) (triangle(i) * i)", 1 + 25),
        ("def odd(k) = k mod 2 == 1  var x: set(i in 1..9 where odd(i)) i  constraint c: odd(x div 2)", 2),
        ("def to(k) = 1..k  def up(k) = list(i in to(k)) i  let t = up(4)  var x: to(t[size(t)])", 4),
        ("def both(p: bool, q: bool) = p and q  var b[1..2]: bool  constraint c: not both(b[1], b[2])", 3),
        ("def circuit(a) = a > 1  var x: 1..3  constraint c: circuit(x)", 2),
    ]);
}

#[test]
fn global_constraints_have_their_known_counts() {
    assert_counts(&[
        ("var x[1..5]: 1..5  constraint c: circuit(x)", 24),
        ("var x[0..3]: -1..4  constraint c: circuit(x)", 6),
        ("var x[1..1]: 1..1  constraint c: circuit(x)", 0),
        ("var x[1..4]: 1..4  constraint c: all_different(x) and not circuit(x)", 24 - 6),
        // Involutions, OEIS A000085.
        ("var x[1..5]: 1..5  constraint c: inverse(x, x)", 26),
        ("var x[0..2]: 0..9  var y[5..7]: 0..9  constraint c: inverse(x, y)", 6),
        ("var m[1..2, 1..3]: bool  constraint c: lex_less(m[1], m[2])", 8 * 7 / 2),
        ("var m[1..2, 1..3]: bool  constraint c: lex_lesseq(m[1], m[2])", 8 * 9 / 2),
        ("var x: 0..2  constraint c: lex_less([x], [1, 0])", 2),
        // Words without two 2s in a row are counted by Fibonacci's numbers.
        ("var x[1..8]: 0..3  constraint c: regular(x, [[1, 2], [1, 0]], 1, 1..2)", 55),
        (
            "var x[1..5]: bool  constraint c: regular(x, {(0, 0, 0), (0, 1, 0), (0, 1, 1), (1, 0, 2)}, 0, {2})",
            8,
        ),
        ("var x[1..3]: 1..3  constraint c: table(x, [[1, 2, 3], [3, 3, 3], [1, 2, 3], [4, 1, 1]])", 2),
        ("var s[1..3]: 0..3  constraint c: disjunctive(s, [1, 1, 2])", 12),
        ("var s[1..2]: 0..2  constraint c: disjunctive(s, [3, 0])", 9),
        ("var d: -1..1  constraint c: disjunctive([0], [d])", 2),
        ("var s[1..4]: 0..1  constraint c: cumulative(s, [1, 1, 1, 1], [1, 1, 1, 1], 2)", 6),
        ("var b: -1..3  constraint c: cumulative([0, 1, 1], [2, 1, 0], [1, 1, 9], b)", 2),
    ]);
}

#[test]
fn no_new_word_is_reserved() {
    let words = "def list ragged table circuit cumulative disjunctive inverse lex_less lex_lesseq regular";
    for word in words.split(' ') {
        for (source, expected) in [
            ("param @ = 3  var x: 1..@  constraint @: x < @  minimize 0 * @", 2),
            ("let @ = [1, 3]  var x: 1..@[2]  symmetry @: x -> x", 3),
            ("var @[1..3]: bool  constraint @: forall(i in 1..2) @[i]  constraint c: all_different(@[3])", 2),
            ("var x: bool  helper @ = x  constraint c: @  var y: bool", 2),
            ("var x: 1..9  constraint c: exists(@ in 1..2) x == @", 2),
            ("param @: set = 1..2  var x[@]: @  constraint c: sum(i in @) (x[i]) > 2", 3),
        ] {
            assert_counts(&[(&source.replace('@', word), expected)]);
        }
    }
}

#[test]
fn data_is_ragged_only_where_the_model_says_so() {
    let given = |declaration: &str| {
        let program = Program::parse("test.qc", &format!("{declaration}  var x: 1..size(t[1]) + t[2, 1]"))?;
        let instance = Instance::new(program, Data::new().define("t=[[1, 2], [3]]")?.clone())?;
        queenc::count(&instance, &Options::new()).map(|count| count.exact())
    };
    for ragged in ["param t: ragged", "param t: ragged = [[1], [2]]", "param t = [[], [1]]"] {
        assert_eq!(given(ragged).unwrap(), Some(5));
    }
    for rectangle in ["param t: table", "param t = [[1], [2]]"] {
        assert_says(&given(rectangle).unwrap_err(), &["rectangle", "`ragged`"]);
    }
}

#[test]
fn a_misused_construct_is_shown_its_form() {
    let declarations = "let t = [[1, 2], [3, 0]]  var x[1..3]: 1..3  var m[1..2, 1..2]: bool  var y: 1..2 \
        var gappy[{1, 3}]: 1..3  helper h: bool  def upto(k) = sum(i in 1..k) x[i]  def hidden = h\n";
    for (statement, complaint) in [
        ("constraint c: circuit(x, x)", "takes 1 argument, not 2; write `circuit(successors)`"),
        ("constraint c: circuit(i in 1..3) x[i]", "`list(i in S) x[i]`"),
        ("constraint c: circut(x)", "did you mean `circuit`?"),
        ("constraint c: circuit(m)", "leave out just the last index"),
        ("constraint c: circuit(y)", "expected a list"),
        ("constraint c: circuit(t)", "found a table with rows"),
        ("constraint c: circuit([[y], [y]])", "found a table with rows"),
        ("constraint c: circuit(t[1, 1])", "leave out the last index"),
        ("constraint c: circuit(gappy)", "must be a range"),
        ("constraint c: circuit(m[y])", "the index of a whole row cannot depend on a variable"),
        ("constraint c: circuit(m[3])", "is 3, outside 1..2"),
        (
            "constraint c: cumulative(x, 2, x, 1)",
            "in `cumulative(starts, durations, demands, capacity)`, `durations` is an array",
        ),
        ("constraint c: cumulative(x, x, t[1], 1)", "expected a list of 3, as long as the first, found 2"),
        ("constraint c: regular(x, 2, 2, t, 1, {1})", "`regular(word, transitions, start, accepting)`"),
        ("constraint c: regular(x, t, 1, {1})", "there is no state 3"),
        ("constraint c: regular(x, [[1]], 0, {1})", "there is no state 0"),
        ("constraint c: regular(x, [[1]], y, {1})", "`start` cannot depend on a variable"),
        ("constraint c: regular(x, {(1, 2)}, 1, {1})", "has 2 indices, not 3"),
        ("constraint c: table(x, t)", "expected rows of 3 integers, found a table of 2 by 2"),
        ("constraint c: table(x, m)", "`rows` cannot depend on a variable"),
        ("require circuit([2, 1])", "cannot depend on a global constraint"),
        ("constraint c: t[y] == 1", "takes 2 indices, not 1"),
        ("constraint c: t[y, y, y] == 1", "takes 2 indices, not 3"),
        ("constraint c: t[y, 3] == 1", "is 3, outside 1..2"),
        ("constraint c: m[y]", "takes 2 indices, not 1"),
        ("constraint c: x(1) == 1", "in brackets"),
        ("constraint c: y in 1..x[1]", "a range cannot depend on a variable"),
        ("constraint c: y in (if h then {1} else {2})", "a choice of set or table cannot depend"),
        ("constraint c: size(x) == 1", "a size cannot depend on a variable"),
        ("constraint c: size(t) == 1", "`size(t[r])`"),
        ("constraint c: columns([[1], []]) == 1", "differ in length"),
        ("constraint c: upto(y) == 1", "`k`, as `upto` uses it, cannot depend on a variable"),
        ("constraint c: upto[1] == 1", "write `upto(k)`"),
        ("def f(a) = f(a - 1)", "cannot use itself"),
        ("def f[i in 1..2] = i", "write `def f(a, b) = ...`"),
        ("def f(a, a) = a", "already in use"),
        ("def f(a: set) = 1", "one of `int`, `bool`"),
        ("def f(p: bool) = p  constraint c: f(y)", "expected a condition"),
        ("let total = x[1] + y", "name this with `def`"),
        ("helper total = x[1] + y", "`def total = ...`"),
        ("helper d = hidden", "has none itself"),
        ("draw(r, c in 1..2): queen if hidden", "uses a helper"),
        ("symmetry s: x[y] -> x[1]", "an index in a symmetry cannot depend"),
        ("var z[i in 1..2]: 2..i", "with i = 1"),
        ("var z: {(1, 2)}", "has 2 indices, not 1"),
        ("let u = [[1], 2]", "expected a table, found an integer"),
    ] {
        let error = count(&format!("{declarations}{statement}")).expect_err(statement);
        assert_eq!(error.kind(), ErrorKind::Input, "{error}");
        assert_says(&error, &[complaint, "test.qc:2:"]);
    }
}

#[test]
fn a_construct_past_its_limit_is_refused() {
    let chain = |first: &str, link: &str| {
        let link = |k: usize| link.replace("new", &format!("f{}", k + 1)).replace("old", &format!("f{k}"));
        format!("{first} {}", (0..70).map(link).collect::<String>())
    };
    for (statements, complaint) in [
        (
            "var y: 0..2_000_000_000  constraint c: y * y > 5".to_owned(),
            "a product here can pass the limit of 2^60",
        ),
        ("constraint c: table([x], 1..20_000_000)".to_owned(), "limit of 10000000 cells"),
        (
            "let r = list(i in 1..4000) 1  constraint c: table(list(i in 1..4000) x, list(i in 1..4000) r)"
                .to_owned(),
            "limit of 10000000 cells",
        ),
        ("constraint c: circuit(list(i in 1..1_000_000_000) x)".to_owned(), "100000000 steps"),
        (chain("def f0 = x", "def new = old + old "), "nests deeper"),
        (chain("let f0 = [1]", "let new = [old, old] "), "more indices than the limit"),
    ] {
        let error = count(&format!("var x: 1..3  {statements}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        assert_says(&error, &[complaint, "test.qc:1:"]);
    }
}

#[test]
fn a_global_that_is_too_large_to_spell_out_is_named() {
    for (statements, complaint) in [
        (
            "constraint c: regular(list(i in 1..4000) x, list(s in 1..4000) [s], 1, {1})",
            "limit of 10000000 in all",
        ),
        ("var y[1..20_000]: 1..20_000  constraint c: circuit(y)", "100000000 steps"),
    ] {
        let program = Program::parse("test.qc", &format!("var x: 1..3  {statements}")).unwrap();
        let error =
            Export::new(Format::Dimacs).size(&Instance::new(program, Data::new()).unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        assert_says(&error, &[complaint, "the constraint `c`"]);
    }
}
