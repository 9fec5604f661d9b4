//! The row of totals that a spreadsheet puts under a table.

use bscript_metadata::{Result, Rows, SheetOptions, Value};

use super::header::bad;

const LABELS: [&str; 7] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "summe",
    "totaal",
    "totale",
];

/// Keeps or drops the last row, which is at `place`, as the options say. It is never guessed.
pub(super) fn settle(mut rows: Rows, place: &str, options: &SheetOptions) -> Result<Rows> {
    match options.totals {
        Some(true) => rows.pop(),
        None if ends_in_totals(&rows) => {
            return Err(bad(format!(
                "cannot tell whether {place} is data or the totals of the rows above"
            ))
            .hint("leave it out with the option `totals: true`, or keep it with `totals: false`"));
        }
        _ => {}
    }
    Ok(rows)
}

/// Whether the last row holds a label, the sums of some columns, and nothing else.
fn ends_in_totals(rows: &Rows) -> bool {
    let above = rows.len().saturating_sub(1);
    let last = rows.row(above).unwrap_or_default().iter().enumerate();
    let filled: Vec<_> = last
        .filter(|(_, cell)| !cell.to_text().trim().is_empty())
        .collect();
    let [(_, label), sums @ ..] = &filled[..] else {
        return false;
    };
    let is_sum = |&(column, cell): &(usize, &Value)| {
        let sum: f64 = rows
            .iter()
            .take(above)
            .filter_map(|row| number(&row[column]))
            .sum();
        // A total is often shown to two places.
        number(cell).is_some_and(|total| (total - sum).abs() < 0.0051)
    };
    let label = label.to_text().trim().trim_end_matches(':').to_lowercase();
    above > 1 && LABELS.contains(&label.as_str()) && !sums.is_empty() && sums.iter().all(is_sum)
}

fn number(cell: &Value) -> Option<f64> {
    cell.to_text().trim().replace(',', ".").parse().ok()
}
