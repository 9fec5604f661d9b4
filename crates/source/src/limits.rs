//! Every stated limit. `docs/limits.md` lists them for users.

use std::time::Duration;

use crate::{Code, Fault};

const MIB: usize = 1 << 20;

// Templates.
/// Bytes in one template or code file, and in a template with all that it includes.
pub const TEMPLATE_BYTES: usize = 256 * MIB;
/// Includes within includes.
pub const INCLUDE_DEPTH: usize = 64;
/// Includes pasted into one template.
pub const INCLUDES: usize = 10_000;
/// Lines of code in one template. Rhai counts lines in 16 bits.
pub const SCRIPT_LINES: usize = 65_000;
/// Brackets and blocks within one another, in code.
pub const SCRIPT_NESTING: usize = 200;
/// Tokens in one chain of C# operators, calls or `else`s, with the chains around it.
pub const CSHARP_CHAIN: usize = 4_000;

// Scripts.
/// Templates that call templates.
pub const RENDER_DEPTH: usize = 100;
/// Functions that call functions.
pub const CALL_DEPTH: usize = 1_000;
/// Bytes in one string.
pub const STRING_BYTES: usize = 256 * MIB;
/// Bytes that one template writes.
pub const OUTPUT_BYTES: usize = 1024 * MIB;
/// Items in one list or map.
pub const COLLECTION_ITEMS: usize = 20_000_000;
/// LINQ operators on top of one another.
pub const QUERY_DEPTH: usize = 2_000;
/// Lists and maps within one another, where a value is printed, compared or copied.
pub const VALUE_NESTING: usize = 200;
/// Time that one input's script may compute for, not counting waits for a database.
pub const SCRIPT_TIME: Duration = Duration::from_secs(15);

// XML.
/// Elements within one another.
pub const XML_NESTING: usize = 500;
/// Bytes of Biml from all inputs together, decoded copies included.
pub const MODEL_BYTES: usize = 4095 * MIB;

// Data flows.
/// Bytes in a query whose columns are worked out without its database.
pub const SELECT_BYTES: usize = MIB;
/// Columns in such a query.
pub const SELECT_COLUMNS: usize = 30_000;

// SSIS expressions.
/// Parentheses and calls within one another.
pub const SSIS_EXPRESSION_DEPTH: usize = 200;
/// Bytes in a string that is worked out at build time, such as a query in a variable.
pub const SSIS_CONSTANT_BYTES: usize = MIB;

// Data.
/// Bytes in one workbook, when unpacked.
pub const WORKBOOK_BYTES: usize = 512 * MIB;
/// Cells in one CSV file, workbook or query result.
pub const DATA_CELLS: usize = 20_000_000;
/// Bytes in one data file that is read whole.
pub const DATA_BYTES: usize = 1024 * MIB;

/// The refusal for `what` (a plural, such as "nested elements") going past `limit`.
pub fn exceeded(what: &str, limit: usize) -> Fault {
    Fault::new(Code::Limit, format!("more than {limit} {what}"))
}
