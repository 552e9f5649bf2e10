//! The language, its errors and its limits.

use grapnel_script::{Script, ScriptError, Value};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn load(source: &str) -> Result<Script, ScriptError> {
    Script::load("mod.lua", source.as_bytes(), &["say"], 1)
}

/// What a script leaves in its variable `result`.
fn result(source: &str) -> String {
    load(source).unwrap().global("result").to_string()
}

/// Loads a script, and calls its `update` until it fails.
fn failure(source: &str) -> ScriptError {
    let run = || -> Result<(), ScriptError> {
        let mut script = load(source)?;
        (0..20_000).try_for_each(|_| script.call("update", &[]))
    };
    run().expect_err("it should fail")
}

#[test]
fn expressions_mean_what_they_do_in_lua() {
    let cases = [
        ("1 + 2 * 3 - 4 / 8", "6.5"),
        ("-7 // 2", "-4"),
        ("-7 % 3", "2"),
        ("'a' .. 1 + 2 .. \"b\"", "a3b"),
        ("nil or false or 0 and 'zero is true'", "zero is true"),
        ("not 1 == 2", "false"),
        ("#{ 4, 5, 6, x = 7 } + #'four'", "7"),
        ("({ a = { 9, 8 } }).a[2]", "8"),
        ("math.max(1, 5, 3) + math.floor(-0.5) + math.sqrt(16)", "8"),
        ("'apple' < 'banana'", "true"),
    ];
    for (expression, expected) in cases {
        assert_eq!(result(&format!("result = {expression}")), expected, "{expression}");
    }
}

#[test]
fn statements_do_too() {
    let source = "
        function factorial(n) if n < 2 then return 1 else return n * factorial(n - 1) end end
        local list = {}
        for i = 10, 1, -3 do table.insert(list, i) end
        table.remove(list, 2)
        result = factorial(5)
        for place, value in ipairs(list) do result = result .. ' ' .. place .. '=' .. value end
        for key in pairs({ b = 1, a = 2 }) do result = result .. key end
        while true do local inner = 1; if inner then break end end";
    assert_eq!(result(source), "120 1=10 2=4 3=1ba");
}

#[test]
fn commands_come_back_in_order_with_their_lines() {
    let mut script = load("function update(n)\n say(n + 1)\n say('x', true) end").unwrap();
    script.call("update", &[2.0.into()]).unwrap();
    let commands: Vec<_> = script.commands().iter().map(|own| (own.line, own.arguments.clone())).collect();
    assert_eq!(
        commands,
        [(2, [3.0.into(), Value::Nil, Value::Nil]), (3, ["x".into(), true.into(), Value::Nil])]
    );
}

#[test]
fn a_mistake_names_its_line_however_the_file_was_saved() {
    let cases = [
        ("x = 1\nif x != 2 then end", 2, "~="),
        ("x = 1\n\ny = 'open", 3, "closing quote"),
        ("function update()\n  spwan(1)\nend", 2, "nothing called spwan"),
        ("function update()\n  local t = {}\n  say(t.a.b)\nend", 3, "nil has no field b"),
        ("--[[ two\nlines ]]\nx = 1 / 0", 3, "not a finite number"),
        ("t = {\n a = 1\n b = 2 }", 3, "comma"),
        ("function update()\n if true then\nend", 3, "the \"end\" for line 1"),
    ];
    for (source, line, words) in cases {
        let error = failure(source);
        assert!(error.line == line && error.cause.contains(words), "{error}");
        assert!(error.to_string().starts_with(&format!("mod.lua:{line}: ")));
        for ending in ["\r\n", "\r"] {
            assert_eq!(failure(&format!("\u{feff}{}", source.replace('\n', ending))), error);
        }
    }
}

#[test]
fn it_has_no_way_to_a_file_or_a_socket() {
    for name in ["io", "os", "require", "dofile", "load", "loadfile", "package", "debug"] {
        assert_eq!(failure(&format!("x = {name}")).cause, format!("there is nothing called {name}"));
    }
}

#[test]
fn what_runs_away_is_stopped_on_its_line() {
    let cases = [
        ("function update()\n while true do end\nend", "endless loop"),
        ("function update()\n for i = 1, 2, 0 do end\nend", "endless loop"),
        ("s = 'x' function update()\n while true do s = s .. s end\nend", "a string has grown"),
        ("t = {} function update()\n table.insert(t, {})\nend", "it has grown past"),
        ("function update()\n update()\nend", "nested too deep"),
        ("function update()\n for i = 1, 300 do say() end\nend", "256 commands"),
    ];
    for (source, words) in cases {
        let error = failure(source);
        assert!(error.line == 2 && error.cause.contains(words), "{error}");
    }
    assert!(failure(&format!("x = {}", "(".repeat(5000))).cause.contains("nested"));
    assert!(failure(&" ".repeat(70_000)).cause.contains("the limit"));
}

#[test]
fn garbage_and_rings_of_it_are_collected() {
    let mut script =
        load("kept = { 1 } function update() local t = {} t.own = t kept.last = 'n' .. #kept end").unwrap();
    for _ in 0..50_000 {
        script.call("update", &[]).unwrap();
    }
    assert_eq!(script.table(script.global("kept").as_table().unwrap()).items, [1.0.into()]);
}

const WORDS: [&str; 40] = [
    "x",
    "t",
    "update",
    "say",
    "=",
    "==",
    "..",
    "+",
    "-",
    "//",
    "%",
    "#",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ",",
    ".",
    "1",
    "0",
    "1e30",
    "'s'",
    "nil",
    "not",
    "and",
    "if",
    "then",
    "end",
    "for",
    "in",
    "pairs",
    "do",
    "while",
    "local",
    "return",
    "break",
    "table.remove",
    "math.random",
];

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_words_make_it_panic(words in prop::collection::vec(prop::sample::select(&WORDS[..]), 0..12)) {
        let source = format!("x = 1 t = {{ 1, 2 }} function update()\nx = {}\nend", words.join(" "));
        if let Err(error) = load(&source).and_then(|mut script| script.call("update", &[])) {
            prop_assert!((1..=3).contains(&error.line));
        }
    }

    #[test]
    fn no_bytes_make_it_panic(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        if let Err(error) = Script::load("mod.lua", &bytes, &[], 1) {
            prop_assert!(error.line as usize <= bytes.len() + 1);
        }
    }

    #[test]
    fn sums_are_those_of_rust(a in -999..999, b in 1..999, c in -999..999) {
        let [x, y, z] = [a, b, c].map(|number| number as f32);
        let value = load(&format!("result = {a} - {c} / {b} * {a} + {c}")).unwrap().global("result");
        prop_assert_eq!(value.as_number(), Some(x - z / y * x + z));
    }
}
