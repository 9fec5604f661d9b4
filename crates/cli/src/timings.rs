//! The table that `--timings` prints.

use std::time::Duration;

use bscript::Outcome;
use bscript::metadata::Timing;

/// Each query and each input, slowest first, then the total.
pub fn table(outcome: &Outcome, total: Duration) -> String {
    let queries = outcome.host.timings();
    let queries = queries.iter().map(|query| (query.elapsed, describe(query)));
    let inputs = outcome
        .expansions
        .iter()
        .map(|input| (input.time, input.path.display().to_string()));
    [
        section("Queries", queries.collect()),
        section("Inputs, with their queries", inputs.collect()),
        line(total, "in all"),
    ]
    .concat()
}

fn section(heading: &str, mut rows: Vec<(Duration, String)>) -> String {
    rows.sort_by_key(|(time, _)| std::cmp::Reverse(*time));
    let lines: String = rows.iter().map(|(time, what)| line(*time, what)).collect();
    if rows.is_empty() {
        lines
    } else {
        format!("{heading}:\n{lines}")
    }
}

fn describe(query: &Timing) -> String {
    let mut facts = counted(query.rows, "row");
    if query.repeats > 0 {
        facts += &format!(", {} from memory", counted(query.repeats, "repeat"));
    }
    format!("{}: {} ({facts})", query.connection, query.request)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn line(time: Duration, what: &str) -> String {
    format!("{:>9.1} ms  {what}\n", time.as_secs_f64() * 1000.0)
}
