//! Compares what a command printed with what a case expects.

use super::shell::EXIT_STATUS;

const LINES_SHOWN: usize = 40;

/// Windows prints paths with backslashes.
pub fn portable(text: &str) -> String {
    if cfg!(windows) {
        // JSON doubles them.
        text.replace("\\\\", "/").replace('\\', "/")
    } else {
        text.to_owned()
    }
}

/// Line by line, where `...` stands for any lines and `[..]` for any text in one line. Neither
/// stands for an exit status.
pub fn matches(expected: &str, actual: &str) -> bool {
    let (expected, actual) = (portable(expected), portable(actual));
    let (expected, actual) = (lines(&expected), lines(&actual));
    let status = |lines: &[&str]| {
        lines
            .last()
            .is_some_and(|line| line.starts_with(EXIT_STATUS))
    };
    status(&expected) == status(&actual) && lines_match(&expected, &actual)
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn lines_match(expected: &[&str], actual: &[&str]) -> bool {
    let fixed = expected
        .iter()
        .take_while(|line| line.trim() != "...")
        .count();
    let Some((head, tail)) = actual.split_at_checked(fixed) else {
        return false;
    };
    expected
        .iter()
        .zip(head)
        .all(|(expected, actual)| line_matches(expected, actual))
        && match expected.get(fixed + 1..) {
            Some(rest) => (0..=tail.len()).any(|skipped| lines_match(rest, &tail[skipped..])),
            None => tail.is_empty(),
        }
}

fn line_matches(expected: &str, actual: &str) -> bool {
    match expected.split_once("[..]") {
        None => expected == actual,
        Some((start, rest)) => actual.strip_prefix(start).is_some_and(|tail| {
            (0..=tail.len())
                .filter_map(|skipped| tail.get(skipped..))
                .any(|tail| line_matches(rest, tail))
        }),
    }
}

pub fn difference(expected: &str, actual: &str) -> String {
    let pairs = expected.split('\n').zip(actual.split('\n'));
    let same = pairs
        .take_while(|(expected, actual)| line_matches(expected, actual))
        .count();
    let rest = |text: &str, mark: char| -> String {
        let lines = text.split('\n').skip(same).take(LINES_SHOWN);
        lines
            .map(|line| format!("\n{mark} {}", line.replace('\r', "\\r")))
            .collect()
    };
    format!(
        "from line {}, expected (-) but got (+){}{}",
        same + 1,
        rest(expected, '-'),
        rest(actual, '+')
    )
}

#[test]
fn wildcards_never_hide_a_failure() {
    assert!(matches("a\n...\nd[..]f\n", "a\nb\nc\ndef\n"));
    assert!(!matches("a\n...\nd\n", "a\nb\n"));
    assert!(!matches("a\n", "a\nb\n"));
    assert!(!matches("...\n", "error\n[exit status 1]\n"));
}
