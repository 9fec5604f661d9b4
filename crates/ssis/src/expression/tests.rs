use super::*;
use crate::dataflow::Kind;

fn message(text: &str) -> String {
    let result = parse(text).and_then(|expression| expression.result_type([], []));
    result.expect_err(text).message
}

fn result(text: &str) -> Option<(Kind, u32)> {
    let data_type = parse(text).unwrap().result_type([], []).unwrap();
    data_type.map(|data_type| (data_type.kind, data_type.length))
}

#[test]
fn binds_columns_and_functions_but_not_strings() {
    let text = r#"upper([Full Name]) + "Name [x] \"" + Src.Größe + @[User::Name] + (DT_WSTR,4)YEAR(GETDATE())"#;
    let expression = parse(text).unwrap();
    assert_eq!(
        expression.bind(expression.columns()),
        r#"[UPPER](#{Full Name}) + "Name [x] \"" + #{Src.Größe} + @[User::Name] + (DT_WSTR,4)[YEAR]([GETDATE]())"#
    );
}

#[test]
fn lists_variables() {
    let expression = parse_assignment("@[User::N] = @N + @[$Project::Step size]").unwrap();
    let names: Vec<_> = expression
        .variables()
        .map(|name| name.to_string())
        .collect();
    assert_eq!(names, ["User::N", "N", "$Project::Step size"]);
}

#[test]
fn works_out_types_and_lengths() {
    assert_eq!(result(r#""a\\" + "\x0041""#), Some((Kind::WStr, 3)));
    assert_eq!(
        result(r#"1 < 2 && !FALSE ? "no" : "yes""#),
        Some((Kind::WStr, 3))
    );
    assert_eq!(result("(DT_STR, 9, 1252)-1.5e3"), Some((Kind::Str, 9)));
    assert_eq!(result("1 + 2 * 0xFF == 4L"), Some((Kind::Bool, 0)));
    assert_eq!(result("(DT_LOADED)"), None);
}

#[test]
fn says_what_is_wrong_and_where() {
    for (text, expected) in [
        ("", "expected a value, at the end of the expression"),
        ("A = 1", "expected an operator, at `= 1`"),
        ("'a'", "SSIS strings take double quotes, at `'a'`"),
        (r#""C:\Data""#, r#"unknown escape in a string, at `\Data"`"#),
        ("LEFT(A)", "`LEFT` takes 2 arguments, not 1, at `LEFT(A)`"),
        ("NOW()", "SSIS has no function `NOW`, at `NOW()`"),
        (
            "(DT_STR,5)A",
            "this type is written `(DT_STR, length, code page)`, at `DT_STR,5)A`",
        ),
        (
            r#""a" + 1"#,
            "a string cannot be combined with a number, at `+ 1`",
        ),
        (
            "1 ? 2 : 3",
            "expected a Boolean but found a number, at `1 ? 2 : 3`",
        ),
    ] {
        assert_eq!(message(text), expected);
    }
}

#[test]
fn evaluates_what_builds_a_query() {
    let value = |text: &str| {
        let variable = |name: VariableName| match name.name {
            "Table" => Some(Constant::Text("Stock".into())),
            "Year" => Some(Constant::Integer(2020)),
            _ => None,
        };
        parse(text)
            .unwrap()
            .evaluate(variable)
            .map(|value| value.to_string())
    };
    let query =
        r#""SELECT \"a\"\nFROM " + UPPER(@Table) + (@Year > 1 ? (DT_WSTR,4)(@Year - 1) : "")"#;
    assert_eq!(
        value(query).as_deref(),
        Some("SELECT \"a\"\nFROM STOCK2019")
    );
    assert_eq!(
        value(r#"RIGHT("0" + REPLACE("é5", "5", "7"), 2)"#).as_deref(),
        Some("é7")
    );
    assert_eq!(value(r#""T" + @Unknown"#), None);
    let yesterday =
        r#"(DT_WSTR,10)(DT_DBDATE)DATEADD("dd", -1, GETDATE()) + (DT_WSTR,2)MONTH("2020-03-01")"#;
    assert_eq!(value(yesterday).as_deref(), Some("1999-12-313"));
}

#[test]
fn long_chains_pass_and_deep_nesting_is_refused() {
    assert!(result(&("TRUE ? 1 : ".repeat(50_000) + "0")).is_some());
    assert!(result(&("1 + -".repeat(50_000) + "0")).is_some());
    assert!(message(&"1||1&&1&1==1<1+1*ABS(".repeat(50_000)).starts_with("more than 200 nested"));
}

#[test]
fn no_sequence_of_tokens_panics() {
    let pieces = r#"( ) , . ? : = == + - ! && 1 2.5 "é" " \ é [a] [ @ @v @[U::v] NULL DT_STR DT_I4 LEN GETDATE"#;
    let pieces: Vec<_> = pieces.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(6);
    let mut parsed = 0;
    for _ in 0..50_000 {
        let text: String = (0..random.usize(..8))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        if let Ok(expression) = parse_assignment(&text) {
            let _ = (
                expression.result_type([], []),
                expression.evaluate(|_| None),
            );
            assert_eq!(
                expression.bind(expression.columns()).matches("#{").count(),
                expression.columns().count()
            );
            parsed += 1;
        }
    }
    assert!(parsed > 1_000);
}
