//! Every stated limit. `docs/limits.md` is written from this table, and a test passes each limit.

use crate::{Code, Fault};

const MIB: usize = 1 << 20;

/// A row of the table.
#[derive(Debug)]
pub struct Limit {
    /// The name of its constant.
    pub name: &'static str,
    /// What it counts.
    pub what: &'static str,
    /// The most that is allowed.
    pub most: usize,
}

macro_rules! limits {
    ($(#[doc = $what:literal] $name:ident = $most:expr;)*) => {
        $(#[doc = $what] pub const $name: usize = $most;)*

        /// All the limits.
        pub const ALL: &[Limit] =
            &[$(Limit { name: stringify!($name), what: $what.trim_ascii(), most: $name }),*];
    };
}

limits! {
    /// One template or code file, and a template with all that it includes
    TEMPLATE_BYTES = 256 * MIB;
    /// Folders within folders, among the inputs
    FOLDER_DEPTH = 32;
    /// Includes within includes
    INCLUDE_DEPTH = 64;
    /// Includes pasted into one template
    INCLUDES = 10_000;
    // Rhai counts lines in 16 bits.
    /// Lines of code in one template
    SCRIPT_LINES = 65_000;
    /// Brackets and blocks within one another, in code
    SCRIPT_NESTING = 200;
    /// Tokens in one chain of C# operators, calls or `else`s, with the chains around it
    CSHARP_CHAIN = 4_000;

    /// Templates that call templates
    RENDER_DEPTH = 100;
    /// Functions that call functions
    CALL_DEPTH = 1_000;
    /// One string
    STRING_BYTES = 256 * MIB;
    /// What one template writes
    OUTPUT_BYTES = 1024 * MIB;
    /// Items in one list or map
    COLLECTION_ITEMS = 20_000_000;
    /// Lists and maps within one another, where a value is printed, compared or copied
    VALUE_NESTING = 200;
    /// LINQ operators on top of one another
    QUERY_DEPTH = 10_000;
    /// Seconds that one input's script may compute for, not counting waits for a database
    SCRIPT_SECONDS = 15;
    /// What the process's memory may grow by while one input's script runs
    MEMORY_BYTES = 3072 * MIB;

    /// Elements within one another
    XML_NESTING = 500;
    /// Attributes of one element
    XML_ATTRIBUTES = 500;
    /// Biml from all inputs together
    MODEL_BYTES = 4095 * MIB;

    /// A query whose columns are worked out without its database
    SELECT_BYTES = MIB;
    /// Columns in such a query
    SELECT_COLUMNS = 30_000;
    /// Parentheses and calls within one another, in an SSIS expression
    SSIS_EXPRESSION_DEPTH = 200;

    /// One workbook, when unpacked
    WORKBOOK_BYTES = 512 * MIB;
    /// Cells in one CSV file, workbook or query result
    DATA_CELLS = 20_000_000;
    /// One data file that is read whole
    DATA_BYTES = 1024 * MIB;
}

/// The refusal for `what` (a plural, such as "nested elements") going past `limit`.
pub fn exceeded(what: &str, limit: usize) -> Fault {
    Fault::new(Code::Limit, format!("more than {limit} {what}"))
}

/// The refusal for going past [`VALUE_NESTING`].
pub fn value_too_deep() -> Fault {
    exceeded("lists and maps within one another", VALUE_NESTING)
}
