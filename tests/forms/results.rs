//! What `solve` saves: nothing is lost, and it serves as a table, a chart or tomorrow's hint.

use serde_json::json;

use crate::common::Sandbox;

const SHIFTS: &str = r#"
    param Nurses = {"Ann", "Bob <b>", "=Cy"}
    let Shifts = {"early", "late | long", "night"}
    var shift[Nurses]: Shifts
    var extra[Nurses, 1..2]: bool
    constraint covered: all_different(shift)
    constraint one: forall(n in Nurses) extra[n, 1] + extra[n, 2] == 1
    constraint tired weight 2.5: forall(n in Nurses) shift[n] != "night"
"#;

#[test]
fn a_proof_replaces_only_the_formula_of_a_proof() {
    let sandbox = Sandbox::new();
    sandbox.write("queens.cnf", "p cnf 0 0\n");
    sandbox.run("solve 6 --pin 1,1 --proof queens").exits(2).complains("queens.cnf");
    assert_eq!(sandbox.read("queens.cnf"), "p cnf 0 0\n");
    sandbox.run("solve 6 --pin 1,1 --proof corner").exits(1);
    sandbox.run("solve 3 --proof corner").exits(1);
}

#[cfg(unix)]
#[test]
fn standard_input_is_not_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write("p.json", r#"{"n": 8}"#);
    let input = std::fs::File::open(sandbox.path("p.json")).unwrap();
    let output = sandbox.command("solve - -o p.json").stdin(input).output().unwrap();
    assert_eq!((output.status.code(), &*sandbox.read("p.json")), (Some(2), r#"{"n": 8}"#));
}

#[test]
fn a_list_that_is_cut_short_says_so_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    let last_line = |name| sandbox.read(name).lines().last().unwrap().parse::<serde_json::Value>().unwrap();
    sandbox.run("solve 6 --all -o all.json").exits(0);
    sandbox.run("solve 19 --all --time-limit 0.1 -o all.json").exits(3).complains("all.part-1.json");
    assert_eq!(
        (&last_line("all.json")["n"], &last_line("all.part-1.json")["status"]),
        (&json!(6), &json!("unknown"))
    );
    sandbox.run("solve 19 --all --time-limit 0.1").exits(3).prints("unknown: ");
}

#[test]
fn an_answer_with_names_reads_back() {
    let sandbox = Sandbox::new();
    sandbox.write("m.qc", SHIFTS);
    for form in ["", "--json"] {
        let answer = sandbox.run(&format!("solve m.qc {form}")).exits(0).prints("2.5").stdout;
        sandbox.feed("verify - --against m.qc", &answer).exits(0);
        sandbox
            .feed("verify - --against m.qc", &answer.replace("2.5", "2.4"))
            .exits(1)
            .prints("2.5, not 2.4");
    }
    sandbox.run("solve m.qc -o plan.csv").exits(0);
    assert!(sandbox.read("plan.csv").contains("shift,'=Cy,,"));
}

#[test]
fn a_hint_is_followed_as_far_as_it_fits() {
    let sandbox = Sandbox::new();
    sandbox.write("m.qc", r#"var x[{"a", "b", "c"}]: 1..40  constraint apart: all_different(x)"#);
    let element = |name, value| json!({"index": [name], "value": value});
    let values = json!({"x": [element("b", 17), element("gone", 3), element("c", 99)], "y": []});
    sandbox.write("old.json", &json!({"values": values}).to_string());
    sandbox.run("solve m.qc --hint old.json --threads 1").exits(0).prints("x[b] = 17");
    sandbox.run("solve m.qc --hint old.json -o old.json").exits(2);
    sandbox.feed("solve m.qc --hint -", r#"{"status": "unknown"}"#).exits(0).complains("no hint");
}

#[test]
fn a_gap_ends_the_search_with_its_bound() {
    let sandbox = Sandbox::new();
    let ruler = "var m[1..11]: 0..200  constraint rising: forall(i in 1..10) m[i] < m[i + 1]
        constraint apart: all_different(i, j in 1..11 where i < j) m[j] - m[i]  minimize 1000.5 + m[11]";
    sandbox.write("m.qc", ruler);
    let answer = sandbox.run("solve m.qc --gap 20% --json --threads 1").exits(0).json();
    let [objective, bound] = ["objective", "bound"].map(|key| answer[key].as_f64().unwrap());
    // The shortest such ruler is 72 long.
    assert!(answer["status"] == "solved" && bound <= 1072.5 && 0.8 * objective <= bound, "{answer}");
    sandbox.run("solve m.qc --gap 0.2 --threads 1").prints(", gap ").complains("found objective 1");
    sandbox.run("solve m.qc --gap 5").exits(2).complains("0.01");
}

#[test]
fn a_chart_has_a_shape_for_each_item_and_names_stay_text() {
    let sandbox = Sandbox::new();
    for (chart, shape, count) in [
        ("gantt(n in Nurses): lane = shift[n], label = n, start = 0, end = 2.5", "<rect x", 3),
        (
            "grid(n in Nurses, d in 1..2 where extra[n, d]): row = n, column = d, label = shift[n]",
            "<rect x",
            3,
        ),
        (r#"route(n in Nurses): from = n, to = "Ann", x = extra[n, 1], y = 0"#, "<circle", 3),
    ] {
        sandbox.write("m.qc", &format!("{SHIFTS} draw {chart}"));
        sandbox.run("solve m.qc -o m.svg").exits(0).prints("shift[Ann] =");
        let svg = sandbox.read("m.svg");
        assert!(
            svg.matches(shape).count() == count && svg.contains("Bob &lt;b&gt;") && !svg.contains("NaN"),
            "{svg}"
        );
        sandbox.run("solve m.qc -o m.tex").exits(2);
    }
}

#[test]
fn a_hint_at_the_end_of_the_integers_is_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("m.qc", "var x: 1..40  var y: -40..40  constraint mirrored: x == -y");
    let least = json!([{"index": [], "value": i64::MIN}]);
    sandbox.write("old.json", &json!({"values": {"x": least, "y": least}}).to_string());
    sandbox.run("solve m.qc --hint old.json").exits(0).prints("y = -");
}
