//! Small constraints, of which the differential tests make models.

use itertools::Itertools;

/// A model declares those that its constraint mentions.
const VARIABLES: &[(&str, &str)] = &[
    ("x", "var -3..3"),
    ("y", "var -2..2"),
    ("z", "var {-4, -1, 0, 1, 2, 4}"),
    ("n", "var 0..3"),
    ("p", "var bool"),
    ("q", "var bool"),
    ("r", "var bool"),
    ("flag", "var bool"),
    ("xs", "array[0..2] of var 0..2"),
    ("ys", "array[2..4] of var 1..3"),
    ("ds", "array[0..2] of var 0..1"),
    ("next", "array[2..6] of var 1..6"),
    ("back", "array[0..2] of var 2..5"),
    ("ps", "array[1..2] of var bool"),
    ("qs", "array[1..2] of var bool"),
    ("s", "var set of 1..3"),
    ("t", "var set of 2..4"),
    ("u", "var set of {0, 3}"),
    ("os", "array[1..3] of var opt 0..2"),
];

/// Each is required, reified and half-reified.
pub const BUILT_INS: &str = r"
    x = y
    x != y
    x <= y /\ x < z
    x = 1 \/ y != 0 \/ z < 2
    2 * x - 3 * y = z
    2 * x + y != z
    x + 2 * y <= z
    x in {-3, 0, 1}
    x * y = z
    x div y = z
    x mod y = z
    abs(x) = z
    pow(x, n) = z
    max(x, y) = min(z, n)
    max([x, y, n]) + min([x, y, n]) = 1
    [3, -1, 2][x] = z
    xs[y] = n
    [true, false, true][x] /\ ps[y]
    array2d(0..1, -1..1, [1, 2, 4, 0, 1, -1])[x, y] = z
    array2d(0..1, 1..2, [n, 2, 1, n])[x, y] = 1
    array2d(0..1, 1..2, [p, q, true, p])[x, y]
    (p <-> q) /\ (q xor r)
    p <= q \/ q < r
    (p \/ not q \/ r) /\ (not p \/ not r)
    xorall([p, q, r])
    2 * p + 3 * q - r <= n
    if p then x else y endif = z
    if p then 2 elseif q then 4 div n elseif r then 0 else n endif = 2
    s subset t \/ card(s union t) = 4
    x in s /\ 3 in t diff s
    [s, {1}, t][n] = {2, 3}
    [{1}, {}, {2, 4}][n] superset t
    s <= t
    u < s
    s subset {} /\ s <= u
    s != t intersect {2, 3}
    s symdiff u = {1, 3} \/ card(u) = n /\ max(s) = 2
    count(xs, y) = n
    all_different(xs)
    table([x, y], [| 1, 2 | -3, 0 | 1, 1 | 5, 5 |])
    lex_less(ps, qs)";

/// Each is required.
pub const GLOBALS: &str = r"
    all_different([x, y + 1, 2 * n, 0])
    alldifferent_except_0(xs)
    circuit(next)
    circuit(xs)
    subcircuit(next)
    lex_less(xs, [n, y])
    lex_lesseq(ps, qs)
    cumulative([x, 0, 1], [n, 2, 1], [2, ds[0], ds[1]], 2) /\ ds[2] = 0
    disjunctive_strict(xs, array1d(0..2, [n, 2, 0]))
    cumulative(os, [2, n, 1], [1, 2, 2], y)
    disjunctive(os, [2, n, 1])
    disjunctive_strict(os, [2, 1, 1])
    disjunctive_strict(os, [2, n, 0])
    regular_nfa(ys, 2, 2, [| {1, 2}, {1} | {}, {2} |], 1, {2})
    cost_regular(ys, 2, 3, [| 2, 1, 0 | 0, 2, 1 |], 1, {2}, [| 1, -1, 0 | 0, 2, 1 |], x)
    mdd([x, n], 3, [1, 2, 2], 4, [1, 1, 2, 3], [{-1, 2}, {0}, {1, 5}, 2..3], [2, 3, 0, 0])
    mdd_nondet([x, n], 3, [1, 2, 2], 4, [1, 1, 2, 3], [{-1, 2}, {2}, {1, 2}, 2..3], [2, 3, 0, 0])
    cost_mdd([x, n], 3, [1, 2, 2], 4, [1, 1, 2, 3], [{-1, 2}, {0}, {1, 5}, 2..3], [1, 0, 1, 2], [2, 3, 0, 0], y)
    arg_max(xs) = x /\ arg_min([n, 1, xs[0]]) = y
    all_disjoint([s, t, u]) /\ roots(ys, t, s)
    table(ys, array2d(1..4, 2..4, [1, 2, 3, 3, 2, 1, 2, 2, 2, 1, 4, 1]))
    table([p, q, r], [| true, false, true | false, false, true | false, true, false |])
    count_geq(xs, 1, n) /\ count_leq(xs, 2, y)
    count_gt(xs, 1, n) /\ count_lt(xs, 0, y)
    count_neq(xs, y, n)
    at_most(1, xs, 2) /\ at_least(1, xs, 0)
    global_cardinality(xs, [0, 1, 2], [1, 0, 1], [1, 1, 3])
    bin_packing(3, xs, array1d(0..2, [2, 1, 2]))
    bin_packing_capa([3, 2], ys, array1d(2..4, [2, 1, 2]))
    nvalue(n, xs)
    global_cardinality(xs, [0, 1], [2, 0], [2, 0])
    diffn_nonstrict([x, 0], [y, 0], [n, 2], [1, 1])
    array2d(0..1, 1..2, [n, 2, 1, n])[x, y] = 1 /\ array2d(0..1, 1..2, [p, q, true, p])[x, y]
    array2d(0..1, 1..2, [s, {1}, {2}, s])[n, y] = {1}
    z = if p then x elseif q then n else y endif
    int_plus(x, y, z)
    bool_lin_eq([2, 1], ps, n) /\ bool_lin_le([2, -1], qs, 1)
    bool_not(p, q) /\ bool_or(p, r, flag) /\ bool_and(q, r, ps[1]) /\ bool_lt(ps[1], ps[2])";

/// Each is required under every release, and reified under the current one, as Debian's cannot reify them all.
pub const REIFIABLE: &str = r"
    regular(xs, 1, 2, [| 1, 1 |], 1, {1})
    regular(ys, 3, 3, [| 2, 1, 0 | 3, 0, 1 | 1, 3, 2 |], 1, {1, 3})
    regular([x, n], 2, 0..2, array2d(1..2, 0..2, [2, 1, 0, 0, 2, 1]), 1, {2})
    inverse(back, array1d(2..4, [n, 1, 2 * p]))
    lex_lesseq([n, y], xs)
    disjunctive(xs, array1d(0..2, [n, 2, 0]))
    cumulative(xs, array1d(0..2, [2, 1, 2]), array1d(0..2, [1, 2, 1]), n)
    diffn([x, 0], [y, 0], [n, 2], [1, 1])
    global_cardinality(xs, [0, 2], [n, y])
    bin_packing_load([n, x, 2], ys, array1d(2..4, [2, 1, 2]))";

pub fn lines(list: &str) -> impl Iterator<Item = &str> {
    list.trim().lines().map(str::trim)
}

/// The variables that `constraint` mentions, with their types.
pub fn mentioned(constraint: &str) -> impl Iterator<Item = &(&str, &str)> {
    let words = constraint.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect_vec();
    VARIABLES.iter().filter(move |(name, _)| words.contains(name))
}

pub fn model(constraint: &str) -> String {
    let declarations = mentioned(constraint).map(|(name, domain)| format!("{domain}: {name};\n")).join("");
    format!("include \"globals.mzn\";\n{declarations}constraint {constraint};\n")
}

/// The same without what Gecode lacks: a power with a variable exponent, and MiniZinc's order of sets.
pub fn for_gecode(constraint: &str) -> String {
    let ordered = |left: &str, order: &str, right: &str| {
        let subsets = "[{v | v in 0..4 where k div pow(2, v) mod 2 = 1} | k in 0..31]";
        format!(
            r"exists (a, b in {subsets} where a {order} b /\ a subset ub({left}) /\ b subset ub({right})) ({left} = a /\ {right} = b)"
        )
    };
    (constraint.replace("pow(x, n)", "[1, x, x * x, x * x * x][n + 1]"))
        .replace("s <= t", &ordered("s", "<=", "t"))
        .replace("s <= u", &ordered("s", "<=", "u"))
        .replace("u < s", &ordered("u", "<", "s"))
}
