//! Random small programs that use every construct of the language.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const DECLARATIONS: &str = "\
param t = [[2, -1, 0], [1, 1, 3], [0, 2, -2]]
let Pairs = {(1, 2), (3, 1), (2, 2), (1, 3)}
var b[1..3]: bool
helper h[i, j in 1..2 where i < j]: bool
var x[{1, 3}]: -1..1
";

/// How many ways there are to give those variables values.
pub(super) const ASSIGNMENTS: usize = 8 * 2 * 9;

/// The forms of each kind of expression, the plain ones and then the compound ones. A capital
/// letter stands for a part: `C` a condition, `N` a number, `K` a fixed number, `F` a filter, `S`
/// a set, `R` a comparison, `I` a number from 1 to 3, `J` an index, and `V` a new index.
const CONDITIONS: (&[&str], &[&str]) = (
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

const NUMBERS: (&[&str], &[&str]) = (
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
        "(N div 2)",
        "(N div -2)",
        "(N mod 3)",
        "(sum(V in S where F) N)",
        "(sum(V, V in 1..3 where F and F) N)",
        "(sum(V in -4..6 where F and F) K)",
        "(if F then N else N)",
    ],
);

const FIXED: (&[&str], &[&str]) = (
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
        "max(K, K)",
        "(sum(V in S where F) K)",
    ],
);

const FILTERS: (&[&str], &[&str]) = (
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

const SETS: (&[&str], &[&str]) = (
    &["1..3", "1..3", "0..2", "{1, 3}", "2..1"],
    &["K..3", "{K, K}", "union(S, S)", "(set(V in S where F) K)"],
);

pub(super) fn program(seed: u64) -> String {
    let mut writer = Writer { random: Xoshiro256PlusPlus::seed_from_u64(seed), indices: 0 };
    let body = ["constraint c: C", "constraint c: C\nconstraint d: C", "constraint c: C\nmaximize N"];
    let body = body.choose(&mut writer.random).unwrap();
    let depth = writer.random.random_range(2..=4);
    format!("{DECLARATIONS}{}", writer.fill(body, depth))
}

struct Writer {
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
                'C' => self.choose(CONDITIONS, depth),
                'N' => self.choose(NUMBERS, depth),
                'K' => self.choose(FIXED, depth),
                'F' => self.choose(FILTERS, depth),
                'S' => self.choose(SETS, depth),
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

    fn choose(&mut self, (plain, compound): (&[&str], &[&str]), depth: u32) -> String {
        let forms = if depth <= 1 || self.random.random_bool(0.2) { plain } else { compound };
        let form = forms.choose(&mut self.random).unwrap();
        self.fill(form, depth.saturating_sub(1))
    }
}
