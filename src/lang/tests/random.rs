//! Random small programs that use every construct of the language.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The plain forms of a kind of expression, and then the compound ones.
type Forms = (&'static [&'static str], &'static [&'static str]);

pub(super) struct Grammar {
    declarations: &'static str,
    /// How many ways there are to give its variables values.
    pub assignments: usize,
    bodies: &'static [&'static str],
    conditions: Forms,
    numbers: Forms,
    deepest: u32,
}

const CONSTANTS: &str = "\
param t = [[2, -1, 0], [1, 1, 3], [0, 2, -2]]
let Pairs = {(1, 2), (3, 1), (2, 2), (1, 3)}
let hues = {\"red\", \"tan\", \"blue\"}
param m: sheet = [[\"hue\", \"blue\", \"red\", \"tan\"], [\"tan\", 1, 0.5, 2], [\"blue\", 0, -1.25, 1], [\"red\", 2, 1, 0.1]]
";

pub(super) const LINEAR: Grammar = Grammar {
    declarations: "\
var b[1..3]: bool
helper h[i, j in 1..2 where i < j]: bool
var x[{1, 3}]: -1..1
",
    assignments: 8 * 2 * 9,
    bodies: &[
        "constraint c: C",
        "constraint c: C\nconstraint d: C",
        "constraint c: C\nmaximize N",
        "constraint c: C\nmaximize D\nminimize N\nmaximize N",
        "constraint c weight 1.5: C\nconstraint d weight k: forall(k in 1..3) b[k] iff C\nminimize N",
    ],
    conditions: CONDITIONS,
    numbers: NUMBERS,
    deepest: 4,
};

pub(super) const NONLINEAR: Grammar = Grammar {
    declarations: "\
let g = [[2], [], [0, 3, 1]]
let u = list(i in 1..4) list(j in 1..2) (i * j) mod 5 - 1
var b[i, j in 1..2 where i != j]: bool
var x[i in 0..2]: if i == 1 then {-1, 0, 2} else 0..2
def total = sum(i in 0..2) x[i]
def gap(p, q) = abs(p - q) + (p > q)
def first(k, p) = sum(i in 0..2 where i < k) x[i] * p
def hit(p, q: bool) = q or exists(i in 0..2) x[i] == gap(p, i)
def above(p) = forall(i in 0..2) x[i] + g[3, p] > i
def turned(k) = list(i in 0..2) x[(i + k) mod 3] + 1
def half(p) = 0.5 * p
def near(k) = k - 1..k + 1
",
    assignments: 4 * 27,
    bodies: &[
        "constraint c: G",
        "constraint c: G",
        "constraint c: not G",
        "constraint c: b[1, 2] iff G",
        "constraint c: C implies G",
        "constraint c: G\nmaximize N",
        "constraint c: C",
        "constraint c: C",
        "constraint c: b[1, 2] iff N R N",
        "constraint c: b[2, 1] iff W R N",
        "constraint c: C\nmaximize N",
        "maximize W",
        "constraint c: b[1, 2] iff half(D) R D",
        "constraint c weight 0.5: G\nmaximize N - penalty\nminimize D",
    ],
    conditions: (
        &["b[1, 2]", "b[2, 1]", "X R K", "X R X", "b[X, X]", "b[1, X]"],
        &[
            "(C and C)",
            "(C or C)",
            "(C iff C)",
            "(not C)",
            "(N R N)",
            "(N R N)",
            "(N in S)",
            "(N not in near(K))",
            "(if C then C else C)",
            "(forall(V in S) C)",
            "(exists(V in S where gap(J, 1) < 2) C)",
            "all_different(N, N, N)",
            "hit(N, C)",
            "above(N)",
            "(D R D)",
            "(H R H)",
            "G",
        ],
    ),
    numbers: (
        &["X", "X", "X", "(X + 1)", "(X - X)", "b[1, 2]", "b[2, 1]", "K", "total"],
        &[
            "(N + N)",
            "(N - N)",
            "(C)",
            "(N * N)",
            "(N * N)",
            "(X * X)",
            "(N div N)",
            "(N mod N)",
            "abs(N)",
            "min(N, N)",
            "(if C then N else N)",
            "(if C then N else N)",
            "x[N]",
            "t[N, N]",
            "t[I, N]",
            "u[N, 2]",
            "g[N, N]",
            "g[N, 1]",
            "g[I, N]",
            "gap(N, N)",
            "first(K, N)",
            "size(g[I])",
            "sum(x)",
            "max(T)",
            "sum(b[1])",
            "min([N, N, N])",
            "round(D)",
        ],
    ),
    deepest: 3,
};

/// Numbers of too many values to be listed.
const WIDE: &[&str] = &[
    "((31 * X + X) * (17 * X - 9 * X + X))",
    "((70 * X + X - 9) div (5 * X - X))",
    "((70 * X - X) mod (9 * X - X))",
    "abs(70 * X - 50 * X)",
];

const GLOBALS: &[&str] = &[
    "all_different(L)",
    "bin_packing(T, t[I], L)",
    "bin_packing(x, [0.5, 1, 1.25], [D, D])",
    "cardinality(L, L)",
    "circuit(L)",
    "circuit([X + 2, X, X + 1, 1])",
    "circuit(b[1])",
    "cumulative(T, T, T, N)",
    "cumulative(T, [2, 1, 2], [1, 2, 1], N)",
    "cumulative([200 * X, 190 * X + X, 150], [210, 20 * N, 70], T, N)",
    "cumulative(T, T, [0.5, 1, 1], D, [C, C, C])",
    "disjunctive(T, T)",
    "disjunctive(x, [1.5, 0.5, 1])",
    "disjunctive(k in 0..2) (x[k], N, C)",
    "disjunctive(T, [1, 0, 2])",
    "inverse(L, L)",
    "inverse(x, [X + 1, X + 1, X + 1])",
    "inverse(turned(K), turned(K))",
    "lex_less(L, L)",
    "lex_lesseq(L, L)",
    "rectangles(T, T, [1, 2, 1], T)",
    "rectangles(k in 0..2) (x[k], N, 2, 1.5, C)",
    "regular(L, [[1, 2], [0, 3], [3, 1]], I, {I, I})",
    "regular(L, Z, I - 1, S)",
    "regular(L, {(0, 0, 0), (0, 1, 0), (0, 2, 0), (0, 2, 1), (1, 0, 2), (2, 0, 2), (2, 1, 1)}, 0, S)",
    "routes(b, 1)",
    "subcircuit(L)",
    "table(T, t)",
    "table([N, N], u)",
    "table([N, N], Pairs)",
    "table([N], S)",
    "table(T, Z)",
];

const DECIMALS: Forms = (
    &["0.5", "-1.25", "N", "(0.1 * N)", "m[H, H]"],
    &[
        "(D + D)",
        "(D - 0.3)",
        "(0.5 * D)",
        "abs(D)",
        "max(D, D)",
        "(if C then D else D)",
        "(sum(V in 1..2) D)",
        "sum([D, D])",
        "ceil(D)",
    ],
);

const HUES: Forms = (
    &["min(hues)", "(max(hues) - 1)", "max(names(m))", "min(headers(m))"],
    &["(if C then H else \"red\")", "(if C then H else H)"],
);

const TRIPLES: &[&str] = &["x", "x", "turned(K)", "[N, N, N]", "[X, X, X]", "(list(V in 1..3) N)", "t[I]"];

const LISTS: &[&str] = &["T", "T", "T", "[N, N]", "g[I]", "b[2]", "(list(V in S) N)"];

/// In a form, a capital letter stands for a part: `C` a condition, `N` a number, `K` a fixed number, `F` a
/// filter, `S` a set, `R` a comparison, `I` a number from 1 to 3, `J` an index and `V` a new index; `G` a
/// global constraint, `L` a list, `T` one of three, `Z` a set of triples, `W` a wide number, `D` a decimal, `H` a name
/// and `X` an element of `x`.
const CONDITIONS: Forms = (
    &["b[I]", "b[I]", "b[I]", "h[1, 2]", "x[1] R K", "x[3] R x[1]", "not b[I]"],
    &[
        "(C and C)",
        "(C or C)",
        "(C or C or C)",
        "(C implies C)",
        "(C iff C)",
        "(not C)",
        "(F or C)",
        "(N R N)",
        "(N R N)",
        "(N R K)",
        "(D R D)",
        "(H in {\"tan\", \"blue\"})",
        "(N in S)",
        "((N, N) not in Pairs)",
        "(if F then C else C)",
        "(forall(V in S where F) C)",
        "(exists(V in S where F) C)",
        "(forall((V, V) in Pairs where F) C)",
        "all_different(N, N, N)",
        "(all_different(V in 1..3) N)",
        "(sum(i in 1..3) b[i] R K)",
    ],
);

const NUMBERS: Forms = (
    &["x[1]", "x[3]", "b[I]", "K"],
    &[
        "(N + N)",
        "(N - N)",
        "(K * N)",
        "(-N)",
        "(C)",
        "(sum(V in 1..3) (C))",
        "abs(N)",
        "min(N, N)",
        "(max(V in 1..2) N)",
        "sum(b)",
        "min(x)",
        "(N div 2)",
        "(N div -2)",
        "(N mod 3)",
        "(sum(V in S where F) N)",
        "(sum(V, V in 1..3 where F and F) N)",
        "(sum(V in -4..6 where F and F) K)",
        "(if F then N else N)",
    ],
);

const FIXED: Forms = (
    &["J", "J", "J", "J", "J", "-1", "0", "1", "2", "3"],
    &[
        "(K + K)",
        "(K - K)",
        "(K - K)",
        "(2 * K)",
        "(K * K)",
        "(K mod 3)",
        "(K div 2)",
        "abs(K)",
        "t[I, I]",
        "t[K, 2]",
        "size(S)",
        "max(union(S, {1}))",
        "sum(t[I])",
        "max(K, K)",
        "(sum(V in S where F) K)",
    ],
);

const FILTERS: Forms = (
    &[
        "J R K",
        "J + J == K",
        "K == J - J",
        "3 * J R K",
        "K R -2 * J + J",
        "t[I, I] == K",
        "(J + J) mod 2 == K",
    ],
    &["K R K", "K == K", "(F and F)", "(F or F)", "K in S", "(K, K) in Pairs", "(exists(V in S) F)"],
);

const SETS: Forms = (
    &["1..3", "1..3", "0..2", "{1, 3}", "2..1"],
    &["K..3", "{K, K}", "union(S, S)", "(set(V in S where F) K)"],
);

pub(super) fn program(grammar: &'static Grammar, seed: u64) -> String {
    let mut writer = Writer { grammar, random: Xoshiro256PlusPlus::seed_from_u64(seed), indices: 0 };
    let body = grammar.bodies.choose(&mut writer.random).unwrap();
    let depth = writer.random.random_range(grammar.deepest - 2..=grammar.deepest);
    format!("{CONSTANTS}{}{}", grammar.declarations, writer.fill(body, depth))
}

struct Writer {
    grammar: &'static Grammar,
    random: Xoshiro256PlusPlus,
    /// How many are in scope; they are called `i0` and so on.
    indices: usize,
}

impl Writer {
    fn fill(&mut self, form: &str, depth: u32) -> String {
        let outer = self.indices;
        let mut declared = outer;
        let mut text = String::new();
        for (position, letter) in form.char_indices() {
            let part = match letter {
                'C' => self.choose(self.grammar.conditions, depth),
                'N' => self.choose(self.grammar.numbers, depth),
                'K' => self.choose(FIXED, depth),
                'F' => self.choose(FILTERS, depth),
                'S' => self.choose(SETS, depth),
                'D' => self.choose(DECIMALS, depth),
                'H' => self.choose(HUES, depth),
                'G' => self.choose((GLOBALS, GLOBALS), depth),
                'W' => self.choose((WIDE, WIDE), depth),
                'L' => self.choose((LISTS, LISTS), depth),
                'T' => self.choose((TRIPLES, TRIPLES), depth),
                'Z' => self.fill("set(V, V, V in 0..2 where F) (J, J, J)", 1),
                'X' => format!("x[{}]", self.random.random_range(0..3)),
                'R' => ["==", "!=", "<", "<=", ">", ">="].choose(&mut self.random).unwrap().to_string(),
                'I' => self.fill("J mod 3 + 1", 0),
                'J' if self.indices == 0 => self.random.random_range(0..3).to_string(),
                'J' => format!("i{}", self.random.random_range(self.indices.saturating_sub(3)..self.indices)),
                'V' => {
                    declared += 1;
                    format!("i{}", declared - 1)
                }
                _ => letter.to_string(),
            };
            text.push_str(&part);
            // A new index comes into scope after its set.
            if form[position..].starts_with("where") || letter == ')' {
                self.indices = declared;
            }
        }
        self.indices = outer;
        text
    }

    fn choose(&mut self, (plain, compound): Forms, depth: u32) -> String {
        let forms = if depth <= 1 || self.random.random_bool(0.2) { plain } else { compound };
        let form = forms.choose(&mut self.random).unwrap();
        self.fill(form, depth.saturating_sub(1))
    }
}
