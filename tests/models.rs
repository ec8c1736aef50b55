//! The built-in models against published values (OEIS), and against brute force.

mod common;

use std::array::from_fn;
use std::collections::HashSet;

use common::{NAUCK, attacks};
use itertools::{Itertools, iproduct};
use queenc::encode::IntEncoding;
use queenc::lang::Decimal;
use queenc::read::Input;
use queenc::{Data, Encoding, Instance, Options, Outcome, Program, Solution, Solver, Square};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn with_data(name: &str, data: &Data) -> Instance {
    Instance::new(Program::builtin(name).unwrap(), data.clone()).unwrap()
}

fn sized(name: &str, n: usize) -> Instance {
    with_data(name, Data::new().set_integer("n", n as i64))
}

fn count(instance: &Instance, options: &Options) -> usize {
    queenc::count(instance, options).unwrap().exact().unwrap() as usize
}

fn optimum(instance: &Instance, options: &Options) -> Solution {
    match queenc::solve(instance, options).unwrap().outcome() {
        Outcome::Optimal(best) => best.clone(),
        other => panic!("{other:?}"),
    }
}

/// `expected` starts at n = 1.
#[track_caller]
fn assert_counts(name: &str, options: &Options, expected: &[usize]) {
    assert_eq!(
        (1..=expected.len()).map(|n| count(&sized(name, n), options)).collect_vec(),
        expected,
        "{name}"
    );
}

/// Returns the optimal solutions.
#[track_caller]
fn assert_optima(name: &str, options: &Options, expected: &[i64]) -> Vec<Solution> {
    let best = (1..=expected.len()).map(|n| optimum(&sized(name, n), options)).collect_vec();
    assert_eq!(best.iter().filter_map(Solution::objective).collect_vec(), expected, "{name}");
    best
}

fn squares(n: u32) -> impl Iterator<Item = Square> + Clone {
    iproduct!(1..=n, 1..=n).map(Square::from)
}

fn covers(queens: &[Square], n: u32) -> bool {
    squares(n).all(|square| queens.iter().any(|&queen| attacks(queen, square)))
}

fn army(solution: &Solution, name: &str) -> Vec<Square> {
    let standing = solution.values(name).unwrap().filter(|(_, value)| *value == 1);
    standing.map(|(index, _)| Square::new(index[0] as u32, index[1] as u32)).collect()
}

#[test]
fn both_queens_models_count_right() {
    for name in ["queens", "queens-permutation"] {
        assert_counts(name, &Options::new(), &[1, 0, 0, 2, 10, 4, 40, 92, 352]);
        assert_counts(name, &Options::new().up_to_symmetry(true), &[1, 0, 0, 1, 2, 1, 6, 12, 46]);
    }
    for &int in IntEncoding::ALL {
        let options = Options::new().encoding(Encoding::new().int(int));
        assert_eq!(count(&sized("queens-permutation", 8), &options), 92, "{int}");
    }
}

#[test]
fn both_queens_models_take_pins() {
    for name in ["queens", "queens-permutation"] {
        let nauck = sized(name, 8).with_pins([(5, 2), (4, 4)]).unwrap();
        assert_eq!(count(&nauck, &Options::new()), 2);
        let answer = queenc::solve(&nauck.with_blocked([(2, 1)]).unwrap(), &Options::new()).unwrap();
        assert_eq!(answer.solution().unwrap().queens().map(|queen| queen.col).collect_vec(), NAUCK[1]);
    }
}

#[test]
fn toroidal_and_superqueens_count_right() {
    assert_counts("toroidal", &Options::new(), &[1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524]);
    assert_counts("superqueens", &Options::new(), &[1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 44, 156, 1876]);
}

#[test]
fn domination_has_the_published_optima() {
    for (n, best) in
        (1..).zip(assert_optima("domination", &Options::new(), &[1, 1, 1, 2, 3, 3, 4, 5, 5, 5, 5, 6]))
    {
        let queens = best.queens().collect_vec();
        assert!(covers(&queens, n) && best.objective() == Some(queens.len() as i64));
    }
    assert_optima("domination", &Options::new().solver(Solver::Microlp), &[1, 1, 1, 2]);
}

#[test]
fn pins_can_force_more_queens_than_rows() {
    let crowded = sized("domination", 3).with_pins(squares(3).take(7)).unwrap();
    assert_eq!(optimum(&crowded, &Options::new()).objective(), Some(7));
}

#[test]
fn independent_domination_has_the_published_optima() {
    let optima = [1, 1, 1, 3, 3, 4, 4, 5, 5, 5, 5];
    for (n, best) in (1..).zip(assert_optima("independent-domination", &Options::new(), &optima)) {
        let queens = best.queens().collect_vec();
        assert!(covers(&queens, n) && best.objective() == Some(queens.len() as i64));
        assert!(queens.iter().array_combinations().all(|[&a, &b]| !attacks(a, b)));
    }
}

/// Symmetry is broken on the helpers here, and by the subgroup that a pin leaves.
#[test]
fn dominating_sets_are_counted_once_each_and_once_for_each_class() {
    let n = 5;
    let image = |queen: &Square, bits: u32| {
        let flip = |at: u32, bit: u32| if bits & bit == 0 { at } else { n + 1 - at };
        let (row, col) = if bits & 4 == 0 { (queen.row, queen.col) } else { (queen.col, queen.row) };
        Square::new(flip(row, 1), flip(col, 2))
    };
    for pins in [vec![], vec![(3, 3)], vec![(1, 1)], vec![(1, 3)], vec![(1, 2)]] {
        let pins = pins.into_iter().map(Square::from).collect_vec();
        let is_solution =
            |queens: &Vec<Square>| covers(queens, n) && pins.iter().all(|pin| queens.contains(pin));
        let all = squares(n).combinations(3).filter(is_solution).collect_vec();
        let group = (0..8).filter(|&bits| pins.iter().all(|pin| image(pin, bits) == *pin)).collect_vec();
        let class = |queens: &Vec<Square>| {
            group
                .iter()
                .map(|&bits| queens.iter().map(|queen| image(queen, bits)).sorted().collect_vec())
                .min()
        };
        let instance = sized("domination", n as usize).with_pins(pins.clone()).unwrap();
        assert_eq!(count(&instance, &Options::new()), all.len());
        assert_eq!(
            count(&instance, &Options::new().up_to_symmetry(true)),
            all.iter().map(class).unique().count()
        );
    }
}

#[test]
fn peaceable_armies_have_the_published_sizes() {
    for best in assert_optima("peaceable", &Options::new(), &[0, 0, 1, 2, 4, 5, 7]) {
        let (white, black) = (army(&best, "white"), army(&best, "black"));
        assert!(white.len() == black.len() && best.objective() == Some(white.len() as i64));
        assert!(iproduct!(white, black).all(|(a, b)| !attacks(a, b)));
    }
}

#[test]
fn the_cube_has_the_published_optima() {
    assert_optima("cube", &Options::new(), &[1, 1, 4, 7]);
}

/// Every way to put `stars` in each row and column with none touching.
fn star_patterns(n: u32, stars: usize) -> Vec<Vec<Square>> {
    let extend = |patterns: Vec<Vec<Square>>, row| {
        let longer = iproduct!(patterns, (1..=n).combinations(stars)).filter_map(|(mut pattern, columns)| {
            for new in columns.into_iter().map(|col| Square::new(row, col)) {
                let touches = |old: &Square| old.row.abs_diff(new.row) <= 1 && old.col.abs_diff(new.col) <= 1;
                if pattern.iter().any(touches)
                    || pattern.iter().filter(|old| old.col == new.col).count() == stars
                {
                    return None;
                }
                pattern.push(new);
            }
            Some(pattern)
        });
        longer.collect()
    };
    (1..=n).fold(vec![Vec::new()], extend)
}

#[test]
fn region_puzzles_match_brute_force() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (name, n, stars) in
        [("regions", 6, 1), ("regions", 7, 1), ("star-battle", 6, 1), ("star-battle", 9, 2)]
    {
        let patterns = star_patterns(n, stars);
        let mut solutions = 0;
        for _ in 0..10 {
            // Each region is a row, but for a few stray squares.
            let mut stray =
                |row: u32| i64::from(if rng.random_ratio(1, 5) { rng.random_range(1..=n) } else { row });
            let region = (1..=n).map(|row| (1..=n).map(|_| stray(row)).collect_vec()).collect_vec();
            let labels: HashSet<i64> = region.iter().flatten().copied().collect();
            let fits = |pattern: &&Vec<Square>| {
                let taken =
                    pattern.iter().counts_by(|star| region[star.row as usize - 1][star.col as usize - 1]);
                labels.iter().all(|label| taken.get(label) == Some(&stars))
            };
            let expected = patterns.iter().filter(fits).count();
            let mut data = Data::new();
            data.set_table("region", region.clone());
            if name == "star-battle" {
                data.set_integer("stars", stars as i64);
            }
            assert_eq!(count(&with_data(name, &data), &Options::new()), expected, "{region:?}");
            solutions += expected;
        }
        assert!(solutions > 0, "{name}");
    }
}

#[test]
fn backtracking_serves_the_region_puzzle() {
    let puzzle = with_data("regions", &Data::new());
    assert_eq!(
        count(&puzzle, &Options::new().solver(Solver::Backtrack)),
        count(&puzzle, &Options::new().solver(Solver::Cadical))
    );
}

#[test]
fn there_are_288_small_sudokus() {
    assert_eq!(count(&with_data("sudoku", Data::new().set_table("clue", [[0; 4]; 4])), &Options::new()), 288);
}

#[test]
fn graphs_have_their_chromatic_numbers() {
    let colours = |data: &Data| optimum(&with_data("colouring", data), &Options::new()).objective();
    let cycle = |length: i64| (0..length).map(move |vertex| [vertex, (vertex + 1) % length]);
    assert_eq!(colours(&Data::new()), Some(3));
    assert_eq!(colours(Data::new().set_table("edges", cycle(8))), Some(2));
    assert_eq!(colours(Data::new().set_table("edges", cycle(9))), Some(3));
    assert_eq!(colours(Data::new().set_table("edges", (1..=5).combinations(2))), Some(5));
}

#[test]
fn weighted_queens_take_the_heaviest_board() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    for n in 4..=7 {
        let weight = (0..n).map(|_| (0..n).map(|_| rng.random_range(-9..30)).collect_vec()).collect_vec();
        let worth = |queens: &Vec<Square>| {
            queens.iter().map(|queen| weight[queen.row as usize - 1][queen.col as usize - 1]).sum::<i64>()
        };
        let heaviest = common::brute_force(&queenc::Problem::new(n).unwrap()).iter().map(worth).max();
        let instance = with_data("weighted-queens", Data::new().set_table("weight", weight.clone()));
        assert_eq!(optimum(&instance, &Options::new()).objective(), heaviest);
    }
}

/// By Schwenk's theorem, a square board has a closed tour if its size is even and at least 6.
#[test]
fn a_knight_tours_the_boards_that_allow_it() {
    assert_eq!(count(&sized("knights-tour", 4), &Options::new()), 0);
    let answer = queenc::solve(&sized("knights-tour", 6), &Options::new()).unwrap();
    let steps = answer.solution().unwrap().values("step").unwrap().sorted_by_key(|&(_, step)| step);
    let path = steps.map(|(square, _)| ((square[0] - 1) / 6, (square[0] - 1) % 6)).collect_vec();
    assert!(path.len() == 36 && path.iter().all_unique());
    assert!(path.iter().circular_tuple_windows().all(|(a, b)| ((a.0 - b.0) * (a.1 - b.1)).abs() == 2));
}

#[test]
fn a_nonogram_has_the_pictures_that_fit_its_clues() {
    let clues = |picture: u32| {
        let runs = |cells: Vec<u32>| {
            let filled =
                cells.iter().map(|cell| picture >> cell & 1).dedup_with_count().filter(|run| run.1 == 1);
            filled.map(|run| run.0 as i64).collect_vec()
        };
        let across = (0..3).map(|r| runs((0..4).map(|c| 4 * r + c).collect())).collect_vec();
        (across, (0..4).map(|c| runs((0..3).map(|r| 4 * r + c).collect())).collect_vec())
    };
    let pictures = (0..1 << 12).map(clues).counts();
    for ((across, down), &expected) in pictures.iter().sorted().step_by(97) {
        let mut data = Data::new();
        data.set_table("across", across.clone()).set_table("down", down.clone());
        assert_eq!(count(&with_data("nonogram", &data), &Options::new()), expected, "{across:?} {down:?}");
    }
}

#[test]
fn a_job_shop_is_as_short_as_any_order_of_its_steps() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(6);
    for _ in 0..4 {
        let mut table =
            |most| [3, 2, 2].map(|steps| (0..steps).map(|_| rng.random_range(1..=most)).collect_vec());
        let (machine, time) = (table(3), table(5));
        let makespan = |order: Vec<usize>| {
            let (mut done, mut job_ends, mut machine_ends) = ([0; 3], [0; 3], [0; 4]);
            for job in order {
                let (used, taken) = (machine[job][done[job]] as usize, time[job][done[job]]);
                let end = i64::max(job_ends[job], machine_ends[used]) + taken;
                (done[job], job_ends[job], machine_ends[used]) = (done[job] + 1, end, end);
            }
            job_ends.into_iter().max()
        };
        let shortest = [0, 0, 0, 1, 1, 2, 2].into_iter().permutations(7).filter_map(makespan).min();
        let mut data = Data::new();
        data.set_table("machine", machine.clone()).set_table("time", time.clone());
        assert_eq!(optimum(&with_data("job-shop", &data), &Options::new()).objective(), shortest);
    }
}

/// The best values of the objectives, with each parameter read from the lines of a CSV file.
fn planned(name: &str, sheets: &[(&str, String)]) -> Option<Vec<Decimal>> {
    let (program, mut data) = (Program::builtin(name).unwrap(), Data::new());
    for (parameter, text) in sheets {
        data.load_value(&program, parameter, None, Input::text(*parameter, text)).unwrap();
    }
    let answer = queenc::solve(&with_data(name, &data), &Options::new()).unwrap();
    answer.solution().map(Solution::objectives)
}

fn tenths(digits: i64) -> Decimal {
    format!("{digits}e-1").parse().unwrap()
}

#[test]
fn a_flexible_job_shop_is_as_short_as_any_order_and_choice() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for _ in 0..3 {
        // By job, step and machine.
        let time: [[[i64; 2]; 2]; 3] = from_fn(|_| from_fn(|_| from_fn(|_| rng.random_range(1..=9))));
        let makespan = |(order, choices): (Vec<usize>, usize)| {
            let (mut done, mut job_ends, mut machine_ends) = ([0; 3], [0; 3], [0; 2]);
            for (turn, job) in order.into_iter().enumerate() {
                let used = choices >> turn & 1;
                let end = i64::max(job_ends[job], machine_ends[used]) + time[job][done[job]][used];
                (done[job], job_ends[job], machine_ends[used]) = (done[job] + 1, end, end);
            }
            job_ends.into_iter().max()
        };
        let shortest = iproduct!([0, 0, 1, 1, 2, 2].into_iter().permutations(6).unique(), 0..64)
            .filter_map(makespan)
            .min();
        let rows = iproduct!(0..2, [1, 0], 0..3)
            .map(|(m, k, j)| format!("J{j},{},M{m},{}\n", 10 * k, time[j][k][m]));
        let operations = format!("job,step,machine,minutes\n{}", rows.format(""));
        assert_eq!(
            planned("flexible-job-shop", &[("operations", operations)]),
            shortest.map(|best| vec![best.into()])
        );
    }
}

#[test]
fn delivery_rounds_are_as_short_as_any_two_tours() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(8);
    for _ in 0..3 {
        let stops: [[i64; 3]; 6] =
            from_fn(|_| [rng.random_range(-30..30), rng.random_range(-30..30), rng.random_range(2..=4)]);
        let length = |tour: &[usize]| {
            let legs = [0].iter().chain(tour).chain(&[0]).map(|&stop| stops[stop]).tuple_windows();
            let fits = tour.iter().map(|&stop| stops[stop][2]).sum::<i64>() <= 9;
            fits.then(|| legs.map(|(a, b)| (a[0] - b[0]).abs() + (a[1] - b[1]).abs()).sum::<i64>())
        };
        let splits = iproduct!((1..6).permutations(5), 0..5);
        let shortest =
            splits.filter_map(|(order, cut)| Some(length(&order[..cut])? + length(&order[cut..])?)).min();
        let rows = stops
            .iter()
            .zip('A'..)
            .map(|([x, y, crates], name)| format!("{name},{},{},{crates}\n", tenths(*x), tenths(*y)));
        let sheet = format!("stop,x,y,crates\n{}", rows.format(""));
        assert_eq!(planned("delivery", &[("stops", sheet)]), shortest.map(|best| vec![tenths(best)]));
    }
}

#[test]
fn a_roster_is_as_good_as_any_that_keeps_the_rules() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(9);
    for _ in 0..3 {
        let pay: [i64; 3] = from_fn(|_| rng.random_range(10..40));
        let wish: [[i64; 3]; 3] = from_fn(|_| from_fn(|_| rng.random_range(0..3)));
        // Each nurse is off, early or late on each of three days, and the first is on leave on the second.
        let worth = |shifts: Vec<usize>| {
            let worked = |nurse: usize| (0..3).filter(|day| shifts[3 * nurse + day] > 0).collect_vec();
            let is_covered =
                iproduct!(0..3, 1..3).all(|(day, shift)| shifts[day..].iter().step_by(3).contains(&shift));
            let is_rested = shifts.chunks(3).all(|week| week.windows(2).all(|days| days != [2, 1]));
            let is_fair = (0..3).all(|nurse| !worked(nurse).is_empty());
            let penalty: i64 =
                (0..3).flat_map(|nurse| worked(nurse).into_iter().map(move |day| wish[nurse][day])).sum();
            let wages: i64 = (0..3).map(|nurse| pay[nurse] * worked(nurse).len() as i64).sum();
            (is_covered && is_rested && is_fair && shifts[1] == 0)
                .then(|| vec![penalty.into(), tenths(wages)])
        };
        let best = std::iter::repeat_n(0..3, 9).multi_cartesian_product().filter_map(worth).min();
        let staff = (0..3).map(|nurse| format!("N{nurse},1,3,{}\n", tenths(pay[nurse])));
        let wishes = iproduct!([2, 0, 1], [1, 2, 0])
            .map(|(n, d)| format!("N{n},{},{}\n", ["Mon", "Tue", "Wed"][d], wish[n][d]));
        let sheets = [
            ("staff", format!("nurse,least,most,pay\n{}", staff.format(""))),
            ("wishes", format!("nurse,day,weight\n{}", wishes.format(""))),
            ("leave", "nurse,day\nN0,Tue\n".to_owned()),
        ];
        assert_eq!(planned("roster", &sheets), best);
    }
}
