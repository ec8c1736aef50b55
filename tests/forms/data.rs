//! A model's data as spreadsheets, pandas, R, MiniZinc and the benchmark libraries write it.

use queenc::read::Input;
use queenc::{Data, Program};
use serde_json::{Value, json};

const MODEL: &str = "
    param n: int  param list: table  param table: table  param column: table  param ragged: ragged
    param grid: grid = [[1, 2], [2, 1]]  param staff: sheet  param edges: set  param days: set
    param vertices: set  param machine: ragged  param time: ragged  param demand: table  param capacity: int
    var x: bool
    constraint uses: forall(i, j in days, (a, b) in edges) table[i, j] > list[i] + column[i, 1]";

/// What `text` gives as `-D NAME=@FILE:PART` for `NAME:PART`, or as `-d FILE` for no name.
fn read(name: &str, text: &str) -> Result<Value, String> {
    let (program, mut data, input) =
        (Program::parse("test.qc", MODEL).unwrap(), Data::new(), Input::text("file", text));
    let (name, part) = name.split_once(':').map_or((name, None), |(name, part)| (name, Some(part)));
    let notes = if name.is_empty() {
        data.load(&program, input)
    } else {
        data.load_value(&program, name, part, input)
    };
    notes.map_err(|error| error.to_string())?;
    assert_eq!(serde_json::from_value::<Data>(json!(data)).unwrap(), data, "an export's header holds it");
    Ok(if name.is_empty() { json!(data) } else { json!(data)[name].take() })
}

#[track_caller]
fn assert_all(name: &str, expected: Value, texts: &[&str]) {
    let found = texts.iter().map(|text| (text, read(name, text).map(|found| found.to_string())));
    let wrong: Vec<_> = found.filter(|(_, found)| *found != Ok(expected.to_string())).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn labelled(rows: &[&str], columns: &[&str], cells: Value) -> Value {
    json!({"rows": rows, "columns": columns, "cells": cells})
}

#[test]
fn names_are_labels() {
    let cells = json!([[0, 1200], [12, 0]]);
    let towns = ["San José", "SKU-1"];
    assert_all(
        "table",
        labelled(&towns, &towns, cells.clone()),
        &[
            "town,San José,SKU-1\nSan José,0,1200\nSKU-1,12,0",
            "\u{feff}sep=;\r\nDistances;;\r\n;;\r\n;San José;SKU-1\r\nSan José;0;1.200,00\r\nSKU-1;12,0;0\r\n;;\r\n",
            ",,,\n,,San José,SKU-1\n,San José,0,\"1,200.0\"\n,SKU-1,12,0",
            "\tSan José\tSKU-1\nSan José\t0\t1200\n\nSKU-1\t12\t0\n\nSource: a map",
            "\"\",\"San José\",\"SKU-1\"\n\"San José\",0,1.2e+03\n\"SKU-1\",12,0",
            "\"San José\" \"SKU-1\"\n\"San José\" 0 1200\n\"SKU-1\" 12 0",
            ",town,San José,SKU-1\n0,San José,0.0,1200.0\n1,SKU-1,12.0,0.0",
            "| | San José | SKU-1 |\n|---|--:|--:|\n| San José | 0 | 1200 |\n| SKU-1 | 12 | 0 |",
            r#"table = [| "San José": "SKU-1": | "San José": 0, 1200 | "SKU-1": 12, 0 |];"#,
            r#"{"table": {"San José": {"San José": 0, "SKU-1": 1200}, "SKU-1": {"SKU-1": 0, "San José": 12}}}"#,
            r#"[{"from": "San José", "San José": 0, "SKU-1": 1200}, {"from": "SKU-1", "San José": 12, "SKU-1": 0}]"#,
        ],
    );
    assert_all("table", labelled(&towns, &[], cells.clone()), &["San José,0,1200\nSKU-1,12,0"]);
    assert_all("table", labelled(&[], &["0", "1"], cells.clone()), &[",0,1\n0,0,1200\n1,12,0"]);
    assert_all(
        "table",
        labelled(&[], &["V1", "V2"], cells.clone()),
        &[
            "V1,V2\n0,1200\n12,0",
            "\"\";\"V1\";\"V2\"\n\"1\";0;1200\n\"2\";12;0",
            "\"V1\" \"V2\"\n\"1\" 0 1200\n\"2\" 12 0",
            "   V1    V2\n0   0  1200\n1  12     0",
        ],
    );
    assert_all("table", labelled(&["7", "9"], &["7", "9"], cells.clone()), &["id,7,9\n7,0,1200\n9,12,0"]);
    assert_all(
        "table",
        cells,
        &[
            "0 1200 # far\n12 0",
            "Week 12 of 52\n# km\n2\n 0  1200\n12     0\n\n",
            "0.000000000000000000e+00,1.200000000000000000e+03\n1.200000000000000000e+01,0.000000000000000000e+00",
            "[[   0. 1200.]\n [  12.    0.]]",
        ],
    );
}

#[test]
fn a_list_is_a_row_or_a_column() {
    assert_all(
        "list",
        json!([48, 35, 27]),
        &["48,35,27", "48 35 27", "48\n35\n27\n\n", "kg\n48\n35\n27", ",0\n0,48\n1,35\n2,27"],
    );
    assert_all(
        "list",
        labelled(&["A", "#B", "% done"], &[], json!([1, 2, 3])),
        &["A,1\n# on hold\n#B,2\n% done,3"],
    );
    assert_all("list", labelled(&["A", "# 2"], &[], json!([1, 2])), &["A,1\n\"# 2\",2"]);
    let codes = json!([["12E3", 1], ["1.10", 2], ["A7", 3]]);
    assert_all("staff", labelled(&[], &["code", "kg"], codes), &["code,kg\n12E3,1\n1.10,2\nA7,3"]);
    assert_all("days", json!({"from": 1, "to": 3}), &["1..3", "days = anon_enum(3);"]);
    assert_all("column", json!([[52], [31]]), &["52\n31"]);
    assert_all("table", json!([[100], [200], [300], [400]]), &["100\n200\n300\n400"]);
    let hours = labelled(&["Ann", "Bob, Jr."], &[], json!([{"decimal": "37.5"}, 20]));
    assert_all(
        "list",
        hours.clone(),
        &[
            "Ann,37.5\n\"Bob, Jr.\",20",
            "Ann;Bob, Jr.\n37,5;20",
            "name,skill,List,wage\nAnn,ICU,37.500,NA\n\"Bob, Jr.\",,20,14",
            r#"{"list": {"Ann": 37.5, "Bob, Jr.": 20}}"#,
            "n = 1\n[list]\nAnn = 37.5\n'Bob, Jr.' = 20",
        ],
    );
    let staff = "Days;Max hours;list\nAnn;37,5;37,5\nBob, Jr.;20;20";
    assert_all("list:max_hours", hours.clone(), &[staff]);
    assert_all("", json!({"days": ["Ann", "Bob, Jr."], "list": hours}), &[staff]);
    assert_all(
        "staff",
        labelled(&[], &["id", "name", "wage"], json!([["007", "Ann", 9], [8, "", "NA"]])),
        &["id,name,wage\n007,Ann,9\n8,,NA"],
    );
}

#[test]
fn an_empty_line_of_a_ragged_table_is_a_row() {
    assert_all(
        "ragged",
        json!([[3, 1], [], [10], [2, 3, 4]]),
        &[
            "3 1\n\n10\n2 3 4",
            "3 1 # data\n-\n10\n2 3 4\n",
            "Clues,,\n3,1,\n,,\n10,,\n2,3,4",
            "ragged = [{3, 1}, {}, {10}, 2..4];",
            "ragged = [{3, 1}, {}] ++ [{10}, 2..n]; n = 4;",
            "ragged = [[3, 1], [], [10], {2} union 3..4];",
            r#"{"ragged": [{"set": [3, 1]}, {"set": []}, {"set": [10]}, {"set": [[2, 4]]}]}"#,
        ],
    );
}

#[test]
fn a_set_in_every_spelling() {
    assert_all(
        "edges",
        json!([[1, 2], [2, 3], [3, 1]]),
        &[
            "1 2\n2 3\n3 1",
            "from,to\n1,2\n2,3\n3,1",
            "from,to,remarks\n1,2,old road\n2,3,\n3,1,\"toll, 2 €\"",
            "(1, 2)\n(2, 3)\n(3, 1)",
            "c a triangle\nc\np edge 3 3\ne 1 2\ne 2 3\ne 3 1\n",
        ],
    );
    assert_all("edges", json!({"set": [[1, 2], [2, 3]]}), &["edge(1,2).\nedge(2,3). % a path"]);
    assert_all("edges", json!([["Ann", 3], ["Bob", 4]]), &["nurse,day\nAnn,3\nBob,4", "Ann,3\nBob,4"]);
    assert_all(
        "edges",
        json!([["Ash", "Elm"], ["Elm", "Fir"]]),
        &["Ash,Elm\nElm,Fir", "From,To\nAsh,Elm\nElm,Fir"],
    );
    assert_all(
        "days",
        json!(["May 1", "May 2"]),
        &["May 1,May 2", "day\nMay 1\nMay 2", "when,staff\nMay 1,4\nMay 2,5"],
    );
    assert_all(
        "days",
        json!({"set": [1, 2, 3, 5]}),
        &[r#"{"days": {"set": [[1, 3], 5]}}"#, "days = 1..3 union {5};"],
    );
    assert_all("", json!({"edges": [[1, 2]], "vertices": {"from": 1, "to": 3}}), &["p edge 3 1\ne 1 2"]);
}

#[test]
fn a_puzzle_in_every_spelling() {
    assert_all(
        "grid",
        json!([[1, 0, 2, 0], [0, 0, 1, 3], [2, 0, 0, 4], [4, 3, 0, 0]]),
        &[
            "1.2.\n..13\n2..4\n43..",
            "1.2...132..443..",
            "1,,2,,\n  \n,,1,3,\n2,,,4,\n4,3,,,",
            "Puzzle 12\n1020\n0013\n2004\n4300",
            "Easy\n1020\n0013\n2004\n4300",
            "Level 3, hard\n=====\n1-2-\n--13\n2--4\n43--\nby hand",
            "// one\n% two\n1 . 2 .  # the first\n. . 1 3\n2 . . 4\n4 3 . .\n----------",
            "4 4 1\n1020\n0013\n2004\n4300",
            "4\n1 0 2 0\n0 0 1 3\n2 0 0 4\n4 3 0 0",
            "4 4\n1 # 2 #\n# # 1 3\n2 # # 4\n4 3 # #",
            "n = 4\n1020\n0013\n2004\n4300",
            "1.|2.\n..|13\n-----\n2.|.4\n43|..",
            "1.|2.\n..|13\n--|--\n2.|.4\n43|..",
            "+-----+-----+\n| 1 . | 2 . |\n| . . | 1 3 |\n+-----+-----+\n| 2 . | . 4 |\n| 4 3 | . . |\n+-----+-----+",
            "| 1 |   | 2 |   |\n|---|---|---|---|\n|   |   | 1 | 3 |\n| 2 |   |   | 4 |\n| 4 | 3 |   |   |",
            "| | | | |\n|-|-|-|-|\n|1| |2| |\n| | |1|3|\n|2| | |4|\n|4|3| | |",
            "|a|b|c|d|\n|:-:|:-:|:-:|:-:|\n|1| |2| |\n| | |1|3|\n|2| | |4|\n|4|3| | |",
            "  a b c d\n4 1 . 2 .\n3 . . 1 3\n2 2 . . 4\n1 4 3 . .",
            "Sudoku,,,\n,,,\n1,,2,\n,,1,3\n2,,,4\n4,3,,",
            ",0,1,2,3\n0,1.0,0,2,0\n1,0,0,1,3\n2,2,0,0,4\n3,4,3,0,0",
            "[[1, 0, 2, 0], [0, 0, 1, 3], [2, 0, 0, 4], [4, 3, 0, null]]",
            "From numpy\n[[1. 0. 2. 0.]\n [0. 0. 1. 3.]\n [2. 0. 0. 4.]\n [4. 3. 0. 0.]]",
            "['1.2.', '..13', '2..4', '43..']",
            "grid = [| 1, _, 2, _ | _, _, 1, 3 | 2, _, _, 4 | 4, 3, _, _ |];",
            r#"{"n": 4, "grid": "1.2...132..443.."}"#,
            "grid = '''\n1.2.\n..13\n2..4\n43..\n'''",
            "sep=;\n;;;;;\n;1;0;2;0;\n;0;0;1;3;\n;2;0;0;4;\n;4;3;0;0;\n;;;;;",
            "```\n1.0 0 2 0\n0 0 1 3\n2 0 0 4\n4 3 0 0\n```",
            "grid = array2d(ROWS, COLS, [| 1, _, 2, _\n | _, _, 1, 3\n | 2, _, _, 4 | 4, 3, <>, _ |]);",
            "grid = array2d(Side, Side, [\n1, _, 2, _,\n_, _, 1, 3,\n2, _, _, 4,\n4, 3, _, _\n]);",
        ],
    );
    assert_all("grid", json!([[0, 11], [12, 1]]), &[".B\nC1", ". b\nc 1"]);
    assert_all(
        "grid",
        json!([[0, 1, 2], [1, 1, 2], [3, 3, 3]]),
        &[
            ".AB\nAAB\nCCC",
            "#AB\nAAB\nCCC",
            "n = 3\n.AB\nAAB\nCCC",
            "Level 7\n3x3\n.AB\nAAB\nCCC",
            "3 3\n# A B\nA A B\nC C C",
            "Colours;;\n;dark blue;red\ndark blue;dark blue;red\ntan;tan;tan",
            "|   | A | B |\n| A | A | B |\n| C | C | C |",
            r##"grid = ["#AB", "\u0041AB", 'CCC'] # ; ]"##,
            r#"[[".", "]", "a"], ["]", "]", "a"], ["“b”", "“b”", "“b”"]]"#,
            "\u{feff}\r\n  .AB \r\n  AAB\r\n  aaa\r\n\r\n",
            ".\u{2600}\u{fe0f}\u{2601}\n\u{2600}\u{2600}\u{2601}\n\u{2602}\u{2602}\u{2602}",
        ],
    );
    assert_all("grid", json!([[1, 0], [2, 1], [0, 2]]), &["red;\ntan;red\n;tan"]);
    // A plain table takes marks that can be nothing else.
    assert_all(
        "table",
        json!([[0, 1, 2], [1, 1, 2], [2, 0, 0]]),
        &[".AB\nAAB\nB..", "012\n112\n200", ".12\n112\n2..", ". 1 2\n1 1 2\n2 . ."],
    );
}

#[test]
fn every_language_gives_the_same_values() {
    assert_all(
        "",
        json!({"n": 3, "table": [[1, 1, 2], [3, 2, -2]], "days": {"from": 1, "to": 2}}),
        &[
            "Six of them\n```toml\nn = 0x3\ndays.from = 0b1\n\"days\".to = +2\ntable = [[1, 1, 2], [3, 2, -2]]\n```",
            r#"{"\u006e": 3.0, "table": [[1, 1, 2], [3, 2, -2]], "days": {"to": 2, "from": 1}, "_objective": 2}"#,
            "% data\nn = 3.000; /* rows */ table = [| 1, 1, 2\n | 3, 2, -2 |];\ndays = 1 .. 2;\n----------\n",
            "table=array2d(days,1..n,[1,1,2,3,2,-2]);n=3;days=1..2",
            "n = 3; days = 1..2; Cols = 1..3; table = array2d(ROWS, Cols, [1, 1, 2, 3, 2, -2]);",
            "language ESSENCE' 1.0\n$ data\nletting n be 3\nletting days = 1..2\nletting table = [[1,1,2],[3,2,-2; int(1..3)]]",
        ],
    );
    assert_all(
        "",
        json!({"n": 6, "days": {"from": 1, "to": 3}}),
        &["#const n = 6.\ndays(1..3).", "n(6). days(1..3)."],
    );
    assert_all("n", json!(6), &["6\n", "The size\n6.0", "name,n\nAnn,6", "n = 6"]);
    assert_all(
        "",
        json!({"days": {"set": ["Mon", "Tue"]}, "list": labelled(&["Mon", "Tue"], &[], json!([4, 5]))}),
        &[
            "days = {Mon, Tue}; list = array1d(days, [4, 5]);",
            "days = {Mon, Tue}; list = [Mon: 4, Tue: 5];",
            r#"{"days": {"set": [{"e": "Mon"}, {"e": "Tue"}]}, "list": {"Mon": 4, "Tue": 5}}"#,
        ],
    );
}

#[test]
fn a_job_shop_in_either_library() {
    let texts = [
        "2 3\n0 4 1 3 2 5\n1 6 0 2 2 3",
        " instance two\n +++++\n A 2x3 instance\n 2 3\n 0  4 1  3 2  5\n 1  6 0  2 2  3\n +++++",
        "Nb of jobs, Nb of Machines, Time seed\n 2 3 840612802\nTimes\n4 3 5\n6 2 3\nMachines\n1 2 3\n2 1 3",
        "2\t3\n4\t3\t5\n6\t2\t3\n1\t2\t3\n2\t1\t3",
    ];
    assert_all("", json!({"machine": [[1, 2, 3], [2, 1, 3]], "time": [[4, 3, 5], [6, 2, 3]]}), &texts);
    assert_all("table:time", json!([[4, 3, 5], [6, 2, 3]]), &texts);
}

#[test]
fn tsplib_in_every_form() {
    let file =
        |kind: &str, data: &str| format!("NAME : t\nDIMENSION: 4\nEDGE_WEIGHT_TYPE : {kind}\n{data}\nEOF\n");
    for (formats, weights) in [
        ("FULL_MATRIX", "0 1 2 3 1 0 4 5\n2 4 0 6 3 5 6 0"),
        ("UPPER_ROW LOWER_COL", "1 2 3\n4 5\n6"),
        ("LOWER_ROW UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ] {
        for format in formats.split(' ') {
            let text =
                file("EXPLICIT", &format!("EDGE_WEIGHT_FORMAT: {format} \nEDGE_WEIGHT_SECTION\n{weights}"));
            assert_all("table", json!([[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]), &[&text]);
        }
    }
    let plane = "1 0 0\n2 3e1 40\n3 1.2 -1.2\n4 0 2.5";
    for (kind, places, from_first) in [
        ("EUC_2D", plane, [0, 50, 2, 3]),
        ("CEIL_2D", plane, [0, 50, 2, 3]),
        ("MAN_2D", plane, [0, 70, 2, 3]),
        ("MAX_2D", plane, [0, 40, 1, 3]),
        ("ATT", plane, [0, 16, 1, 1]),
        ("EUC_3D", "1 0 0 0\n2 2 3 6\n3 1 1 1\n4 0 0 1.4", [0, 7, 2, 1]),
        // A degree of a great circle is 111.3 km, and 0.30 is thirty minutes.
        ("GEO", "1 0 0\n2 1.00 0\n3 0 -0.30\n4 0 90", [0, 112, 56, 10020]),
    ] {
        let rows = read("table", &file(kind, &format!("NODE_COORD_SECTION\n{places}"))).unwrap();
        assert_eq!(rows[0], json!(from_first), "{kind}");
    }
    let loads = format!(
        "CAPACITY : 9\nNODE_COORD_SECTION\n{plane}\nDEMAND_SECTION\n1 0\n2 5\n3 4\n4 7\nDEPOT_SECTION\n 1\n -1"
    );
    assert_all("demand", json!([0, 5, 4, 7]), &[&file("EUC_2D", &loads)]);
    assert_all("capacity", json!(9), &[&file("EUC_2D", &loads)]);
}

#[test]
fn a_refusal_names_its_line_and_quotes_little() {
    let record = format!("{{\"table\": {{\"tags\": [{}1]}}}}\n", "\"some text\", ".repeat(10_000));
    let refusals = [
        ("table", "product,Jan,Feb\nBolts,1200,50\nNuts,400,NA", "line 3: the cell `NA` under `Feb`"),
        ("table", "NA,2\n3,4", "line 1: the cell `NA`"),
        ("table", "Ann,NA\nBob,4", "line 1: the cell `NA`"),
        ("table", "1,2,3\n4,,6\n7,8,9", "line 2: the cell `` in column 2 has no value"),
        ("table", "a,b\n1,2\n#N/A,4", "line 3: the cell `#N/A`"),
        ("table", "a,b\n$12,2\n$13,4", "line 2: the cell `$12`"),
        ("table", "\"1,200\",200\n400,\"15,000\"", "line 1: the cell `1,200` in column 1 may hold thousands"),
        ("table", "1.200;200\n400;15.000", "line 1: the cell `1.200` in column 1 may hold thousands"),
        ("table", "1O 2\n3 4", "line 1: the cell `1O`"),
        ("table", "product,2021,2022\nBolts,12,50", "line 1: `product,2021,2022` may be data or a header"),
        ("table", "0,1,2\n5,6,7\n8,9,4\n3,2,1", "header of pandas"),
        ("table", "Ann,\nBob,4\nCy,5", "line 1"),
        ("table", "Ann,1\nBob,4\nTotal,5", "line 3"),
        ("staff", "name,pay\nAnn,1\nBob,4\nTotal,5", "line 4"),
        ("table", "item,Q1,Q2,Total\nA,1,2,3", "the sum of the others"),
        ("table", "week,1,2\nAnn,5,6\nBob,7,8", "line 1: `week,1,2` may be data or a header"),
        ("table", "size,10,20,50\nAnn,5,6,1", "may be data or a header"),
        ("table", "3 2\n4 5\n6 2\n3 7", "line 1: `3 2` may be data or the size"),
        ("table", "1 2 3\n4 5\n6 7 8", "line 2: this row has 2 cells"),
        ("table", "1122\n1122\n3344\n3344", "column of numbers or a grid"),
        ("table", "110\n101\n111", "column of numbers or a grid"),
        ("table", "1.3\n.45\n7.9", "column of numbers or a grid"),
        ("column", "52\nNA\n44", "line 2: the cell `NA`"),
        ("column", "kg\n1,5\n2,5", "line 1"),
        ("list", "3\n5\n7\n9", "line 1: `3` may be data or the size"),
        ("list", "5\n\n7", "line 2"),
        (
            "staff",
            "stop,kg\nElm Row,4\n# 4 Mill Lane,5",
            "line 3: `# 4 Mill Lane,5` may be a comment or a row",
        ),
        ("list", "a,b\n1,2\n3,4", "FILE:HEADER"),
        ("list:c", "a,b\n1,2\n3,4", "the headers are `a`, `b`"),
        ("list", "list = [1, null];", "`null` is a missing value"),
        ("ragged", "3 2\n4 5\n6 2\n3 7", "line 1"),
        ("ragged", "\n1 1\n3", "line 1: this line may be an empty row"),
        ("ragged", "1 1\n3\n\n", "line 3: this line may be an empty row"),
        ("days", "Nurse\nAnn\nBob", "line 1: `Nurse` may be data or a header"),
        ("grid", "AB\nBB\n\nQ.\n..", "line 4: the file holds several"),
        ("grid", "AAB\nAB\nABB\nBBB", "line 2: this row has 2 cells"),
        ("grid", "AB\nAAB\nABB", "line 1: this row has 2 cells"),
        ("grid", "0 # 1\n0 0 1\n2 2 2", "both mean a blank"),
        ("grid", "1 2\nNA 3", "line 2: the cell `NA`"),
        ("grid", "1.5 2\n3 4", "`1.5`"),
        ("grid", "\n", "no grid"),
        ("edges", "from,to\n1,2\n,3", "line 3: the cell `` under `from` has no value"),
        ("edges", "1,2\nNaN,3", "line 2: the cell `NaN`"),
        ("edges", "3 2\n2 1\n1 0", "line 1: `3 2` may be data or the size"),
        ("edges", "p edge 4 4\ne 1 2\ne 2 3", "line 1: this line counts 4 edges"),
        ("edges", "p edge 3 1\ne 1 4", "line 2: `e 1 4` is no edge"),
        (
            "table",
            "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 1",
            "calls for 9 numbers",
        ),
        ("", "2 1\n0 1\n0 2\n2 1\n0 3\n0 4", "line 4: a job shop ends"),
        ("", "list = [0: 3, 1: 4];", "indexed from 1"),
        ("", "list = [1, 2 3, 4];", "comma is missing"),
        ("", "table = array2d(1..2, 1..2, [1, 2, 3]);", "do not fit 3 entries"),
        ("", "table = array2d(A, B, [1, 2, 3, 4]);", "`A` has no size"),
        ("", "int: n = 6;\nlist = [1];", "line 1"),
        ("", "n = 8;\nn = 9;", "line 2: `n` is given twice"),
        ("", "letting table = [[1, 2], [3", "never closed"),
        ("", "1 2\n3 4", "NAME=@FILE"),
        ("", "edge(1,2).\nedge(X,Y) :- edge(Y,X).", "line 2"),
        ("", &record, "line 1"),
    ];
    let is_named = |found: &Result<Value, String>, part: &str| {
        found.as_ref().is_err_and(|error| error.contains(part) && error.len() < 200)
    };
    let found = refusals.iter().map(|&(name, text, part)| (text, part, read(name, text)));
    let wrong: Vec<_> = found.filter(|(_, part, found)| !is_named(found, part)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
