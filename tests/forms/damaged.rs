//! Files with seeded damage are read or refused.

use itertools::Itertools;
use queenc::format::Reader;
use queenc::read::Input;
use queenc::{Data, ErrorKind, Problem, Program};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

#[test]
fn no_damaged_file_makes_a_reader_panic() {
    let splinters = "[ ] [[ ( ) { } | \" ' , ; : = # / /* // - . 0 1 -1 Q X ♛ é a1 n row,col \\ \u{1b} \u{feff} \
                     4294967296 9223372036854775807 -9223372036854775808 letting [[diagonals]] array1d(";
    let splinters: Vec<&str> = splinters.split(' ').chain([" ", "\n", "\t", "\r", "\0", "; int("]).collect();
    let random = &mut Random::seed_from_u64(4);
    let mut samples = Vec::new();
    for folder in ["problems", "pins", "refused"] {
        let folder = format!("{}/tests/data/forms/{folder}", env!("CARGO_MANIFEST_DIR"));
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted();
        samples.extend(paths.map(|path| std::fs::read(path).unwrap()));
    }
    let others = [
        "  +------+\n2 |[Q] # |\n1 | . !Q!|\n  +------+\n    a  b",
        "n = 4\ndiagonals = [{sum = 3}]",
        r#"{"t": [{"a": "x", "b": 1}], "s": {"set": [[1, 2]]}, "values": {"x": [{"index": [], "value": 1}]}}"#,
        "s = {a} union {b}; t = array2d(s, A, [1, 2] ++ [3, 4]);",
        "q = array2d(0..1, 1..2, [0, 1, 1, 0]); t = [| 1: 2: | 1: 5, 6 |];",
        "t = ['''a''', \"\\u0041\"]\n[s]\nfrom = 1",
        "#const n = 2.\nboard(1..2). q(1,2).",
        "c\np edge 3 2\ne 1 2\ne 2 3",
        "s SATISFIABLE\nv 1 -2 -3 4 0",
        "DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0\n2 1.5 2",
        ",a,l\nx,1,\"2,5\"\ny,3,4",
        "x[a, 1..2] = 3 b\ny = {(1, c)}\noptimal: objective 2",
        "2 2\n0 1 1 2\n1 3 0 4",
        "Title\n3 2\n0 1\n1 2",
        "|a|b|\n|-|-|\n|1|2|\n|3| |",
    ];
    samples.extend(others.map(|text| text.as_bytes().to_vec()));
    let model = "param t: table  param l: table  param r: ragged  param s: set  param g: grid  param h: sheet
                 var x: bool  constraint c: forall(i, j in 1..2) t[i, j] > l[i]";
    let model = Program::parse("test.qc", model).unwrap();
    for _ in 0..15_000 {
        let mut bytes = samples.choose(random).unwrap().clone();
        for _ in 0..random.random_range(1..5) {
            let start = random.random_range(0..=bytes.len());
            let end = bytes.len().min(start + *[0, 0, 1, 3, 20, 1000].choose(random).unwrap());
            bytes.splice(start..end, splinters.choose(random).unwrap().bytes());
        }
        let mut reader = Reader::new().zero_based(random.random()).by_column(random.random());
        let (input, mut data) = (Input::bytes("", bytes), Data::new());
        let name = ["t", "l", "r", "s", "g", "h"].choose(random).unwrap();
        let part = [None, None, Some("a")].choose(random).unwrap();
        let error = match random.random_range(0..9) {
            0 => reader.problem(input).err(),
            1 => reader.board(input, None).err(),
            2 => reader.pins(Problem::new(*[2, 8].choose(random).unwrap()).unwrap(), input).err(),
            3 => reader.answer(input).err(),
            4 => data.load(&model, input).err(),
            _ => data.load_value(&model, name, *part, input).err(),
        };
        assert!(error.is_none_or(|error| matches!(error.kind(), ErrorKind::Input | ErrorKind::TooLarge)));
    }
}
