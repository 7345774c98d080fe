//! Statements in the styles of the large judges, and what is claimed and asked with them.

use whorl_infer::{Doubt, Evidence, Example, Failing, Guess, Statement, TooLong, Uptake};
use whorl_spec::Scale;

fn examples(samples: &[&str]) -> Vec<Example> {
    samples.iter().map(|sample| Example::new("1.in", sample.as_bytes())).collect()
}

fn read(statement: &str, samples: &[&str]) -> Guess {
    let evidence = Evidence::new(Some(Statement::read(statement).unwrap()));
    Guess::informed(examples(samples), evidence.into())
}

fn with_program(source: &str, samples: &[&str]) -> Guess {
    let mut evidence = Evidence::default();
    evidence.add_program(source.as_bytes());
    Guess::informed(examples(samples), evidence.into())
}

#[track_caller]
fn reads_as(statement: &str, samples: &[&str], spec: &str) {
    let guess = read(statement, samples);
    assert_eq!(guess.text().unwrap(), spec, "{statement}");
    assert_eq!(guess.unread(), [], "{statement}");
}

fn doubt(guess: &Guess, input: &str) -> Option<Doubt> {
    let failing =
        Failing { input: input.as_bytes(), answer: Some(b"1\n"), has_reference_failed: false };
    guess.doubt(failing, &guess.broken_by(input.as_bytes(), guess.assumptions()))
}

#[test]
fn every_spelling_of_a_bound_is_the_same_bound() {
    for bound in [
        r"$2 \le n \le 2 \cdot 10^5$",
        r"$2\leq n\leq 2\times10^{5}$",
        r"$2 \le n \le 200\,000$",
        "2 ≤ n ≤ 2×10⁵",
        "2 <= n <= 2e5",
        "2 ≤ n ≤ 200,000",
        "<p>2 &le; <i>n</i> &le; 2·10<sup>5</sup></p>",
        "2≤n≤2⋅105",
        "2≤n≤2⋅1052≤n≤2⋅105",
        "2≤n≤2×10 \n5\n ",
        "n is between 2 and 200000, inclusive.",
    ] {
        reads_as(bound, &["7\n"], "n: 2..2e5\n");
    }
}

#[test]
fn each_judges_style_gives_names_layout_and_bounds() {
    let samples = ["3 2\n1 5 9\n"];
    let spec = "n: 2..2e5, k: 1..n\na[n]: 1..1e9 distinct\n";
    let styles = [
        "## Input\n\nThe first line contains two integers $n$ and $k$ ($2 \\le n \\le 2 \\cdot 10^5$, $1 \\le k \\le n$).\n\n\
         The second line contains $n$ distinct integers $a_1, a_2, \\ldots, a_n$ ($1 \\le a_i \\le 10^9$).\n\n## Output\n",
        "## Constraints\n\n- $2 \\leq n \\leq 2 \\times 10^5$\n- $1 \\leq k \\leq n$\n- $1 \\leq a_i \\leq 10^9$\n- $a_i \\neq a_j$\n\n\
         ## Input\n\n> $n$ $k$\n> \n> $a_1$ $\\ldots$ $a_n$\n\n## Output\n",
        "\\section*{Input}\n\\begin{itemize}\n\\item One line with two integers $n$ and $k$ ($2 \\leq n \\leq 200\\,000$, $1 \\le k \\le n$).\n\
         \\item One line with $n$ distinct integers, each between $1$ and $10^9$.\n\\end{itemize}\n\\section*{Output}\n",
        "Input\r\nThe first input line has two integers n and k.\r\nThe next line has n distinct integers a_1,a_2,\\ldots,a_n.\r\n\
         Output\r\nPrint a number.\r\nConstraints\r\n\r\n2 \\le n \\le 2 \\cdot 10^5\r\n1 \\le k \\le n\r\n1 \\le a_i \\le 10^9\r\n",
        "1 ≤ k ≤ n\n2 ≤ n ≤ 2×10^5\n1 ≤ a_i ≤ 10^9\nAll a_i are distinct.\n",
    ];
    styles.iter().for_each(|statement| reads_as(statement, &samples, spec));
}

#[test]
fn the_common_guarantees_become_part_of_the_spec() {
    let cases = "Input\nThe first line contains t (1 ≤ t ≤ 100).\nThe first line of each test case contains n (1 ≤ n ≤ 1000).\n\
        The second line contains a permutation p_1, …, p_n.\nIt is guaranteed that the sum of n over all test cases does not exceed 5000.";
    reads_as(
        cases,
        &["2\n1\n1\n3\n1 2 3\n"],
        "t: 1..100\nrepeat t, sum n <= 5000 {\n  n: 1..1000\n  p[n]: perm\n}\n",
    );

    let edges = |promise: &str| {
        format!(
            "Constraints\n2 ≤ N ≤ 50\n1 ≤ M ≤ 99\n1 ≤ u_i, v_i ≤ N\n{promise}\nInput\nN M\nu_1 v_1\n…\nu_M v_M\n"
        )
    };
    let graph =
        |properties: &str| format!("N: 2..50, M: 1..99\ngraph N M {properties} {{ u v }}\n");
    let sample = ["4 5\n1 2\n3 2\n3 4\n1 3\n2 4\n"];
    reads_as(
        &edges("The given graph is simple and connected."),
        &sample,
        &graph("simple connected"),
    );
    reads_as(&edges("Vertex N can be reached from vertex 1."), &sample, &graph("routed"));

    let string = |promise: &str| format!("2 ≤ |s| ≤ 20\n{promise}");
    reads_as(&string("s consists of lowercase English letters."), &["ab\n"], "s: [a-z]{2..20}\n");
    reads_as(&string("s is a correct bracket sequence."), &["(())\n"], "s: [()]{2..20} balanced\n");

    let rows = |promise: &str| {
        format!(
            "Constraints\n1 ≤ n ≤ 9\n1 ≤ x_i, y_i ≤ 99\n{promise}\nInput\nn\nx_1 y_1\n…\nx_n y_n\n"
        )
    };
    let sample = ["2\n10 7\n3 40\n"];
    reads_as(
        &rows("All points are distinct."),
        &sample,
        "n: 1..9\nrepeat n distinct { x y: 1..99 }\n",
    );
    reads_as(
        &rows("All values are distinct."),
        &sample,
        "n: 1..9\nrepeat n, distinct x and y { x y: 1..99 }\n",
    );
}

#[test]
fn what_a_statement_does_not_promise_held_by_chance() {
    let statement = "1 ≤ n ≤ 9\n1 ≤ a_i ≤ 50\nThe values may be equal.";
    let guess = read(statement, &["3\n2 5 9\n", "4\n1 4 6 7\n"]);
    assert_eq!(guess.supported(&[]).text().unwrap(), "n: 1..9\na[n]: 1..50\n");
    assert!(guess.assumptions().is_empty());
    assert_eq!(doubt(&guess, "1\n50\n"), None);
}

#[test]
fn a_guarantee_that_is_not_understood_is_quoted_and_makes_every_failure_a_question() {
    for promise in [
        "It is guaranteed that an answer exists.",
        "s ends with \"er\" or \"ist\".",
        "You may assume that no letter follows itself.",
    ] {
        let guess = read(
            &format!("Constraints\n2 ≤ |s| ≤ 20\ns consists of lowercase letters.\n{promise}"),
            &["water\n"],
        );
        assert_eq!(doubt(&guess, "ab\n"), Some(Doubt::Unread(promise.to_owned())));
        assert_eq!(doubt(&guess, "water\n"), None);
        assert_eq!(guess.with_answer("s[1] != s[2]").unwrap().unread(), []);
    }
}

#[test]
fn a_sample_that_contradicts_a_bound_is_named() {
    let guess = read("2 ≤ n ≤ 100\n3 ≤ k ≤ n", &["5 2\n"]);
    let [unread] = guess.unread() else { panic!("{:?}", guess.unread()) };
    assert_eq!(unread.sentence, "3 ≤ k ≤ n");
    assert!(unread.contradiction.as_ref().unwrap().starts_with("1.in, line 1, column 3: k = `2`"));
}

#[test]
fn a_power_that_may_be_flattened_is_read_as_what_allows_less() {
    let guess = read("1≤n≤105", &["7\n"]);
    assert_eq!(guess.text().unwrap(), "n: 1..105\n");
    assert!(guess.notes()[0].contains("10^5"));
    let Some(Doubt::Assumed(steps)) = doubt(&guess, "500\n") else { panic!() };
    assert_eq!(steps[0].allowing, "n <= 1e5");
    assert_eq!(read("1≤n≤105", &["700\n"]).text().unwrap(), "n: 1..1e5\n");
}

#[test]
fn constraints_without_a_sample_are_a_spec_only_where_the_layout_is_plain() {
    let alone = |text| Statement::read(text).unwrap().spec_alone();
    let plain = alone("1000 <= n <= 2e5, 0 <= a_i <= 9");
    assert!(plain.is_sure);
    assert_eq!(plain.text, "n: 1000..2e5  # 1000 ≤ n ≤ 2e5\na[n]: 0..9    # 0 ≤ a_i ≤ 9\n");
    assert!(!alone("1 <= n <= 9, 1 <= x_i, y_i <= 9").is_sure);
}

#[test]
fn a_statement_has_a_limit_and_odd_quotes_do_no_harm() {
    assert_eq!(Statement::read(&"n ".repeat(Statement::MAX_BYTES)).err(), Some(TooLong));
    let guess = read("Input\nThe line has \" \" and \"\" and n (1 ≤ n ≤ 9).", &["3\n"]);
    assert_eq!(guess.text().unwrap(), "n: 1..9\n");
}

#[test]
fn from_samples_alone_only_what_they_show_is_claimed() {
    let fact = |samples: &[&str], input| match doubt(&Guess::new(examples(samples)), input) {
        Some(Doubt::Assumed(steps)) => {
            Vec::from_iter(steps.into_iter().map(|step| step.fact)).join(", ")
        }
        other => format!("{other:?}"),
    };
    let lists = ["3\n20 50 20\n", "4\n70 30 40 40\n"];
    assert_eq!(fact(&lists, "5\n20 70 20 33 69\n"), "None");
    assert_eq!(fact(&lists, "1\n20\n"), "n = 1");
    assert_eq!(fact(&lists, "3\n20 1 20\n"), "min(a) = 1");
    assert_eq!(
        fact(&["3\n12 15 19\n", "4\n11 14 14 17\n"], "3\n15 12 19\n"),
        "`sorted(a)` does not hold"
    );
    assert_eq!(fact(&["5 2\n", "9 7\n"], "5 5\n"), "`m < n` does not hold");
    assert_eq!(fact(&["4\n1 -1 -1 1\n"], "3\n1 0 1\n"), "`a != 0` does not hold");
    assert_eq!(
        fact(&["2\n)(\n", "4\n())(\n"], "2\n((\n"),
        "`count(s, \"(\") == len(s)/2` does not hold"
    );
}

#[test]
fn either_answer_to_a_question_settles_it() {
    let guess = Guess::new(examples(&["3\n12 15 19\n", "4\n11 14 14 17\n"]));
    for input in ["1\n12\n", "3\n15 12 19\n", "3\n12 15 99\n"] {
        let Some(Doubt::Assumed(steps)) = doubt(&guess, input) else { panic!("{input}") };
        let allowed = guess.with_answer(&steps[0].allowing).unwrap();
        assert!(allowed.supported(&[]).takes(input.as_bytes()), "{input}");

        let forbidden = guess.with_answer(&steps[0].forbidding).unwrap();
        assert!(!forbidden.supported(&forbidden.assumptions()).takes(input.as_bytes()), "{input}");
        assert!(!guess.only_narrows(&steps[0].forbidding));
    }
    assert!(guess.only_narrows("n <= 3"));
    assert!(read("1 ≤ n ≤ 99", &["3\n"]).only_narrows("n <= 8"));
    assert!(guess.with_answer("z >= 1").unwrap_err().to_string().contains("whose names are n, a"));
}

#[test]
fn a_programs_source_gives_names_and_tells_keywords_from_data() {
    let sample = ["3 20\n50 20 50\n"];
    for source in [
        "int size, cap; scanf(\"%d %d\", &size, &cap), memset(w, 0, sizeof w); for (int i = 0; i < size; i++) scanf(\"%d\", &w[i]);",
        "cin >> size >> cap; for (int i = 0; i < size; i++) cin >> w[i];",
        "size, cap = map(int, input().split())\nw = list(map(int, input().split()))",
        "input! { size: usize, cap: u64, w: [u64; size] }",
    ] {
        assert_eq!(
            with_program(source, &sample).text().unwrap(),
            "size cap: 1..100\nw[size]: 1..100\n",
            "{source}"
        );
    }

    let rows = ["6\nann 10\nbob 30\nann 20\nbob 20\nann 50\nbob 10\n"];
    assert!(with_program("if word == 'ann': pass", &rows).text().unwrap().contains("\"ann\""));
    assert!(!with_program("print(1)", &rows).text().unwrap().contains("\"ann\""));
    assert!(with_program("tree = int(input())", &["5\n"]).spec().is_ok());
}

#[test]
fn a_branch_for_a_size_shows_that_it_is_allowed() {
    let reads = "n = int(input())\na = list(map(int, input().split()))\n";
    let takes_one =
        |source: &str| with_program(source, &["3\n20 50 20\n"]).supported(&[]).takes(b"1\n20\n");
    assert!(takes_one(&format!("{reads}if n == 1: print(0)")));
    assert!(!takes_one(&format!("{reads}if n == 10: print(0)")));
}

#[test]
fn a_program_chooses_between_layouts_that_fit_the_sample_alike() {
    let sample = ["3\n50 10 20\n70 70 30\n40 60 20\n"];
    for is_square in [true, false] {
        let mut guess = with_program("", &sample);
        guess.ask_program(|input| {
            let tokens = Vec::from_iter(str::from_utf8(input).unwrap().split_whitespace());
            let rows: usize = tokens[0].parse().unwrap();
            let wanted = 1 + rows * if is_square { rows } else { 3 };
            [Uptake::Unsated, Uptake::Alike, Uptake::Doubtful]
                [(tokens.len().cmp(&wanted) as i8 + 1) as usize]
        });
        assert_eq!(
            guess.supported(&[]).takes(b"4\n10 20 30 40\n20 20 30 40\n30 20 10 40\n10 20 30 50\n"),
            is_square
        );
    }
}

#[test]
fn layouts_that_samples_once_hid() {
    let board = ".B......\n".repeat(7) + "RRRRRRRR\n";
    let boards = format!("4\n{}", format!("\n{board}").repeat(4));
    assert!(Guess::new(examples(&[&boards])).text().unwrap().contains("grid 8 8"));

    let trees = "2\n5\n1 2\n3 4\n5 3\n3 2\n4\n3 4\n5 1\n4 4\n1 3\n3\n1 2\n1 3\n3\n1 1\n2 3\n3 1\n";
    assert!(Guess::new(examples(&[trees])).text().unwrap().contains("tree n"));

    let ranges = "5 6\n20 20 10 30 20\n2 3 30\n2 3 40\n1 5 50\n1 4 90\n3 4 30\n3 5 20\n";
    assert!(!Guess::new(examples(&[ranges])).text().unwrap().contains('|'));
}

#[test]
fn what_is_drawn_within_the_evidence_needs_no_question() {
    for samples in
        [["3 2\n50 20 50\n1 2\n2 3\n", "5 1\n7 7 9 8 7\n2 5\n"], ["2\nab\n", "4\nbaab\n"]]
    {
        let guess = Guess::new(examples(&samples));
        let supported = guess.supported(&[]);
        let drawn = Vec::from_iter((0..50).filter_map(|seed| {
            supported.draw(seed, Scale::Within { size: 1 + seed % 9, magnitude: 100 })
        }));
        assert!(drawn.len() > 25);
        for drawn in drawn {
            assert_eq!(doubt(&guess, str::from_utf8(&drawn.input).unwrap()), None);
        }
    }
}

#[test]
fn a_plain_sentence_about_the_input_is_held_to_or_quoted() {
    for (sentence, forbidden) in [
        ("All a_i are non-zero.", "1 1\n0\n"),
        ("a_1 = 1.", "1 1\n0\n"),
        ("At least one element is positive.", "1 1\n0\n"),
        ("It is guaranteed that at least one element is positive.", "1 1\n0\n"),
        ("The sum of all a_i is even.", "1 1\n1\n"),
        ("It is guaranteed that n + k is even.", "3 2\n0 0 0\n"),
        ("k is a power of two.", "3 3\n0 0 0\n"),
        ("All a_i are odd and distinct.", "2 1\n1 1\n"),
        ("The array does not contain zeros.", "1 1\n0\n"),
        ("If k = 1, then n = 1.", "2 1\n0 0\n"),
        ("Гарантируется, что n больше единицы.", "1 1\n0\n"),
    ] {
        let start = "Input\nThe first line contains two integers n and k (1 ≤ k ≤ n ≤ 100).\nThe second line contains n integers a_1, ..., a_n (-100 ≤ a_i ≤ 100).";
        let guess = read(&format!("{start}\n{sentence}\nOutput"), &["4 2\n1 3 5 7\n"]);
        assert!(!guess.takes(forbidden.as_bytes()) || !guess.unread().is_empty(), "{sentence}");
    }
    assert_eq!(read("1 <= n <= 10, n is at least two", &["3\n"]).unread().len(), 1);
}

#[test]
fn each_condition_answers_one_sentence_in_any_notation() {
    let guess =
        read("1 ≤ n ≤ 9\n-9 ≤ a_i ≤ 9\nThe sum is even.\nThere is no zero in it.", &["2\n3 -5\n"]);
    let once = guess.with_answer("sum(a) % 2 == 0").unwrap();
    assert_eq!(doubt(&once, "1\n0\n"), Some(Doubt::Unread("There is no zero in it.".to_owned())));
    let twice = once.with_answer("a_i ≠ 0").unwrap();
    assert!(twice.unread().is_empty() && twice.takes(b"1\n2\n") && !twice.takes(b"1\n0\n"));

    let alone = Guess::new(examples(&["3\n5 2 9\n"]));
    assert!(alone.with_answer("n ≥ 1").unwrap().supported(&[]).takes(b"1\n5\n"));
    assert!(alone.is_satisfiable() && !alone.with_answer("n >= 50").unwrap().is_satisfiable());
}

#[test]
fn a_symmetric_pair_is_the_same_both_ways_round() {
    let statement = "Friendship is symmetric.\nInput\nThe first line contains m (1 ≤ m ≤ 9).\n\
Each of the next m lines contains a_i and b_i (1 ≤ a_i, b_i ≤ 5). Each pair is described exactly once.";
    let guess = read(statement, &["2\n1 2\n5 3\n"]);
    assert!(guess.takes(b"2\n1 2\n1 3\n") && !guess.takes(b"2\n1 2\n2 1\n"));
}

#[test]
fn tokens_whose_rules_nothing_tells_make_a_question() {
    let times = Guess::new(examples(&["12:21\n", "23:59\n"]));
    assert_eq!(doubt(&times, "30:10\n"), Some(Doubt::Form("s".to_owned())));
    let gestures = read(
        "Input\nThe first line contains the name of a gesture.\nOutput\nPrint \"Yes\" or \"No\".",
        &["rock\n"],
    );
    assert_eq!(doubt(&gestures, "aaa\n"), Some(Doubt::Form("s".to_owned())));

    let or_none = read("1 ≤ n ≤ 9\na_i is between 1 and n, or is -1.", &["3\n-1 1 3\n"]);
    assert!(doubt(&or_none, "1\n0\n").is_some());
}

#[test]
fn numbered_names_in_rows_and_ranges_of_indices_are_read() {
    let start = "Constraints\n1 ≤ n ≤ 9\n";
    reads_as(
        &format!("{start}1 ≤ x_1 ≤ x_2 ≤ 50\nInput\nn\nx_1 x_2\n"),
        &["2\n20 30\n10 10\n"],
        "n: 1..9\nrepeat n { x1: 1..50, x2: x1..50 }\n",
    );
    reads_as(
        &format!(
            "{start}1 ≤ L_i ≤ 5\n0 ≤ a_{{i,j}} ≤ 7 (1 ≤ j ≤ L_i)\nInput\nn\nL_1 a_{{1,1}} … a_{{1,L_1}}\n…\nL_n a_{{n,1}} … a_{{n,L_n}}\n"
        ),
        &["2\n1 7\n4 0 1 1 5\n"],
        "n: 1..9\nrepeat n { L: 1..5, a[L]: 0..7 }\n",
    );
}

#[test]
fn a_strings_characters_are_those_that_are_said_of_it() {
    for (words, sample, alphabet) in [
        ("s has only lowercase letters and has the length from 1 to 9.", "abc", "[a-z]"),
        ("s consists of letters.", "abc", "[a-z]"),
        ("s consists of lowercase letters and dots.", "a.c", "[a-z.]"),
        ("s consists of the characters \"?\" and \"A-J\".", "A?", "[A-J?]"),
        ("s consists of digits between \"1\" and \"9\".", "123", "[1-9]"),
    ] {
        reads_as(&format!("1 ≤ |s| ≤ 9\n{words}"), &[sample], &format!("s: {alphabet}{{1..9}}\n"));
    }

    let magnets = "Input\nThe line has \"01\" if it lies \"plus-minus\", or else \"10\".";
    reads_as(magnets, &["01\n"], "s: \"01\" | \"10\"\n");

    let doors = "Input\nThe line has \"front\" or \"back\".\nOutput\nPrint \"Yes\" or \"No\".";
    reads_as(doors, &["front\n"], "s: \"back\" | \"front\"\n");
}

#[test]
fn a_promise_about_single_values_is_held_to() {
    let list = "Constraints\n1 ≤ n ≤ 9\n";
    let rows = "Input\nThe first line contains n (1 ≤ n ≤ 9).\nEach of the next n lines contains";
    for (statement, sample, allowed, forbidden) in [
        ("1 ≤ |s| ≤ 9\ns consists of digits.\nThe first digit of s is not 0.", "1200", "90", "09"),
        ("1 ≤ |s| ≤ 9\ns consists of lowercase letters.\ns ends with \"x\".", "abx", "xx", "xa"),
        (&format!("{list}1 = a_1 < a_2 < … < a_n ≤ 50"), "3\n1 5 9", "2\n1 50", "2\n2 50"),
        (&format!("{list}1 ≤ a_i ≤ n or a_i = -1"), "3\n3 -1 1", "1\n-1", "1\n0"),
        (&format!("{list}-9 ≤ a_i ≤ 9\nAll a_i are non-zero."), "3\n3 2 7", "1\n-1", "1\n0"),
        (
            &format!("{list}1 ≤ a_i ≤ 9\nThe sequence a_i is increasing."),
            "3\n1 2 7",
            "2\n1 2",
            "2\n2 2",
        ),
        (&format!("{list}a_i=1,2,3(1 ≤ i ≤ n)"), "4\n1 3 3 1", "1\n2", "1\n4"),
        (
            &format!("{rows} two distinct integers x_i, y_i (1 ≤ x_i, y_i ≤ 9)."),
            "2\n1 5\n7 3",
            "2\n1 2\n1 2",
            "1\n3 3",
        ),
        (&format!("{rows} p_i (0 ≤ p_i < i)."), "3\n0\n1\n1", "2\n0\n1", "2\n1\n0"),
        (
            &format!("{rows} two integers i and j (1 ≤ i ≤ j ≤ n)."),
            "2\n1 2\n2 2",
            "1\n1 1",
            "1\n1 2",
        ),
    ] {
        let guess = read(statement, &[sample]);
        assert_eq!(guess.unread(), [], "{statement}");
        assert!(
            guess.takes(allowed.as_bytes()) && !guess.takes(forbidden.as_bytes()),
            "{statement}"
        );
    }
}

#[test]
fn a_promise_that_a_spec_would_hold_to_only_in_part_is_quoted() {
    let letters = "1 ≤ |s| ≤ 9\n";
    let names = "Input\nThe first line contains n (1 ≤ n ≤ 9).\nEach of the next n lines contains f_i and s_i (1 ≤ |f_i|, |s_i| ≤ 5) of lowercase letters.\n";
    for (start, promise, sample) in [
        (letters, "s is a permutation of \"R\", \"G\", \"B\".", "RGB"),
        (letters, "s contains each of \"a\", \"b\" exactly once.", "ab"),
        (names, "All of these strings are distinct.", "2\nab c\nd ef"),
        (
            "Constraints\n1 ≤ n ≤ 9\n1 ≤ a_i ≤ 50\nInput\nn\n",
            "a_1 … a_{5n-3}",
            "2\n9 8 7 9 8 7 20\n",
        ),
    ] {
        let guess = read(&format!("{start}{promise}"), &[sample, sample]);
        assert!(guess.unread().iter().any(|unread| unread.sentence == promise), "{promise}");
    }
}

#[test]
fn a_sentence_that_the_input_cannot_break_makes_no_question() {
    let input = "Input\nThe first line contains n (1 ≤ n ≤ 9).";
    for statement in [
        format!("You may assume that walls are very thin.\n{input}"),
        format!("{input} You can assume that the boxes are numbered from 1 to n."),
        format!("{input} There is at least one query of the second type."),
    ] {
        assert_eq!(doubt(&read(&statement, &["3\n"]), "1\n"), None, "{statement}");
    }

    let queries = read(&format!("{input} There is at least one query of type 2."), &["3\n"]);
    let silent = Failing { input: b"1\n", answer: Some(b""), has_reference_failed: false };
    assert!(matches!(queries.doubt(silent, &[]), Some(Doubt::Unread(_))));
}

#[test]
fn a_statement_with_other_samples_may_be_another_problems() {
    let statement = "Input\nThe line has n (1 ≤ n ≤ 999).\nOutput\nPrint it.\nExample\nInput\n742\nOutput\n742\n";
    assert_eq!(doubt(&read(statement, &["742\n", "85\n"]), "1\n"), None);
    assert_eq!(doubt(&read(statement, &["85\n"]), "1\n"), Some(Doubt::OtherSamples));
}

#[test]
fn what_holds_between_single_numbers_of_all_samples_is_assumed() {
    for (samples, input) in [
        (&["6 2\n", "9 3\n"][..], "9 2\n"),
        (&["7\n", "3\n", "9\n"], "4\n"),
        (&["5 3\n", "3 8\n"], "4 4\n"),
        (&["qwerty\n", "asdfgh\n"], "qwe\n"),
    ] {
        assert!(
            matches!(doubt(&Guess::new(examples(samples)), input), Some(Doubt::Assumed(_))),
            "{input}"
        );
    }
}

#[test]
fn what_a_trial_saw_misread_is_held_to_or_quoted() {
    let pair = "Input\nThe first line contains two integers n and k (1 ≤ n ≤ 99, ";
    let list = "Input\nThe first line contains n (1 ≤ n ≤ 9).\nThe second line contains n integers x_i (1 ≤ x_i ≤ 99)";
    let matrix = "Input\nThe first line contains n and m (1 ≤ n, m ≤ 9).\nEach of the next n lines contains m integers (1 ≤ a_{i,j} ≤ 99).\n";
    let flights = "All flights are one-way.\nInput\nThe first line contains n and m (2 ≤ n, m ≤ 9).\n\
        Each of the next m lines contains a and b (1 ≤ a, b ≤ n).\nYou can assume that it is possible to travel from city 1 to all other cities.";
    for (statement, sample, forbidden) in [
        (format!("{pair}1≤k≤⌊n/2⌋)."), "5 2", "3 2"),
        (format!("{pair}1≤k≤⌈n/2⌉)."), "5 2", "4 3"),
        (format!("{pair}0≤k≤n(n−1)2)."), "4 6", "2 2"),
        (format!("{list}, the positions from left to right."), "3\n1 5 20", "2\n5 1"),
        (format!("{list}. Each position is distinct."), "3\n7 5 20", "2\n5 5"),
        (format!("{list}. A stop comes after the one before."), "3\n1 5 20", "2\n5 1"),
        (format!("{list}, which do not contain the digit zero."), "3\n1 5 21", "1\n10"),
        (
            format!("{matrix}All elements of the matrix are distinct."),
            "2 3\n1 2 3\n6 5 4",
            "2 1\n1\n1",
        ),
        (flights.to_owned(), "3 4\n1 2\n1 3\n3 2\n2 3", "2 2\n2 1\n2 1"),
    ] {
        let guess = read(&statement, &[sample]);
        assert!(!guess.takes(forbidden.as_bytes()) || !guess.unread().is_empty(), "{statement}");
    }
}

#[test]
fn two_lines_of_a_case_stay_together_and_a_goal_is_no_promise() {
    let strings = "You are given two strings of equal length.\nInput\nThe first line contains q (1 ≤ q ≤ 9).\n\
        The first line of each test case contains a string s (1 ≤ |s| ≤ 9) of lowercase letters.\n\
        The second line contains a string t (1 ≤ |t| ≤ 9) of lowercase letters.";
    reads_as(
        strings,
        &["3\nabc\nabd\nz\nz\nhello\nworld\n"],
        "q: 1..9\nrepeat q {\n  s: [a-z]{1..9}\n  t: [a-z]{len(s)}\n}\n",
    );

    let roads = "Your task is to build roads so that there is a route between any two cities.\nInput\n\
        The first line contains n and m (1 ≤ n, m ≤ 9).\nEach of the next m lines contains a and b (1 ≤ a, b ≤ n).";
    assert!(read(roads, &["3 2\n1 2\n2 3\n"]).takes(b"4 1\n1 2\n"));
}
