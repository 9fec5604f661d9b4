//! The stable name of each kind of fault, with the text that `bscript explain` prints.

use std::fmt;

macro_rules! codes {
    ($($variant:ident $name:literal $explanation:literal)*) => {
        /// A kind of fault. Its [name](Code::name) never changes once released.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $explanation] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            /// The name shown in diagnostics, such as `missing-file`.
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// What the fault is, and what to do about it.
            pub fn explanation(self) -> &'static str {
                match self { $(Code::$variant => $explanation,)* }
            }
        }
    };
}

codes! {
    // Templates.
    TemplateSyntax "template-syntax" "A nugget or directive is not closed, or not written as the template syntax requires. Write `\\<#` for a literal `<#`."
    BadDirective "bad-directive" "A directive is unknown, lacks an attribute that it needs, or has a value that it does not accept."
    IncludeCycle "include-cycle" "A file includes itself, directly or through others. Move the shared text into a file that includes neither."
    BadProperty "bad-property" "A template was given a property that it does not declare or a value of the wrong type, or was not given a required one. Pass it in the call, or with `--set NAME=VALUE`."

    // Scripts.
    ScriptSyntax "script-syntax" "The code in a nugget or code file does not parse. If it was read in the wrong language, declare one with `<#@ template language=\"Rhai\" #>` or `\"C#\"`."
    UnknownVariable "unknown-variable" "No variable of this name is in scope. Functions see only their own parameters and variables."
    UnknownFunction "unknown-function" "No function or method of this name takes these arguments."
    UnknownMember "unknown-member" "The value has no property or key of this name."
    UnknownType "unknown-type" "No type of this name is declared by the script or built into bscript."
    WrongType "wrong-type" "A value is not of the type that this operation needs. CSV cells are text: convert them before doing arithmetic."
    BadArgument "bad-argument" "A function was given a value that it cannot work with."
    OutOfRange "out-of-range" "A position lies outside the list, row or text that it indexes."
    Arithmetic "arithmetic" "A calculation divided by zero or overflowed."
    ScriptException "script-exception" "The script threw an exception that nothing caught."
    ScriptMessage "script-message" "The script itself reported this, through `warn`, `ValidationReporter` or `MessageBox`."
    BadCharacter "bad-character" "A printed value holds a character that XML cannot hold, such as a control character, or that cannot stand where it lands. Remove or replace it in the metadata."
    Unsupported "unsupported" "bscript does not have this feature, and stops rather than give a different result. A script cannot catch this."
    Limit "limit" "The input passed one of the limits in the manual. The usual cause is a loop or a chain of calls that never ends. A script cannot catch this."
    Cancelled "cancelled" "The program that runs bscript stopped this run."

    // Projects.
    FileOrder "file-order" "A file read a root collection before another file had added to it. Give the reader a higher tier than the writer."
    UnusedFile "unused-file" "A file in an input folder was not run, and no other file includes or calls it. Give it a `Biml` root or a tier, or list it under `exclude`."
    BadConfig "bad-config" "An option or a key in `bscript.toml` is unknown, or has a value that it does not accept."

    // Files and grants.
    MissingFile "missing-file" "The file or folder does not exist. Relative paths start at the folder of the template; `--map-path` redirects a folder that exists only on another machine."
    Io "io" "The system could not read or write a file."
    Encoding "encoding" "The file is neither UTF-8 nor UTF-16 with a byte-order mark. Save it as UTF-8, or name its encoding where the reader has that option."
    NotGranted "not-granted" "The script reached for a file, database or variable that the embedding program has not granted. A script cannot catch this."
    WriteRefused "write-refused" "Scripts write files only under a folder named by `--allow-write`. A script cannot catch this."
    BadDataFile "bad-data-file" "A CSV file, workbook or JSON file is damaged, lacks the sheet asked for, or can be read in more than one way. The message names the option that decides."
    UnknownColumn "unknown-column" "The rows have no column of this name."

    // Databases.
    ConnectionString "connection-string" "The connection string cannot be read, or asks for something that it does not say how to do."
    ConnectionFailed "connection-failed" "The database could not be reached, refused the login, stopped answering or dropped the connection."
    QueryFailed "query-failed" "The database refused the query. The message is its own."
    UnusedConnection "unused-connection" "The key of a `--connection` is neither the name of a connection that was queried nor that of its database, so it replaced nothing."
    BadSnapshot "bad-snapshot" "The file is not a snapshot that this version of bscript reads. Record it again with `--record`."
    Offline "offline" "A query needs a network connection, and `--offline` forbids one. Record the answers with `--record`, then replay them with `--snapshot`."
    SqlWriteRefused "sql-write-refused" "Scripts change a database only under `--allow-sql-write`. A script cannot catch this."
    SnapshotMiss "snapshot-miss" "The snapshot has no answer to this query. Record it again with `--record`."

    // The model.
    IllFormedXml "ill-formed-xml" "The text that the template wrote is not well-formed XML. `bscript expand --raw` shows that text."
    UnknownElement "unknown-element" "Biml has no element of this name. Names are case-sensitive; the vocabulary page of the manual lists them."
    MisplacedElement "misplaced-element" "The element exists, but not inside this parent, or only once there. Often its wrapper, such as `Columns` or `Tasks`, is missing."
    UnknownAttribute "unknown-attribute" "The element has no attribute of this name. Biml would drop it in silence. Names are case-sensitive."
    BadValue "bad-value" "The value is not of the attribute's type, not among its allowed names, or at odds with another attribute."
    MissingAttribute "missing-attribute" "The element needs this attribute, which has no default."
    MissingElement "missing-element" "The element needs this child, or one of several alternatives."
    DuplicateName "duplicate-name" "Two nodes in one scope have the same name. If a loop wrote them, put something into the name that differs between passes."
    UnresolvedReference "unresolved-reference" "No node of the right kind has this name, or several do. References are case-sensitive and are followed after the last file has run, so check that the file with the definition is among the inputs."
    StrayText "stray-text" "Text stands in an element that holds only elements, and has no effect. It is often a leftover `>` or `#>`, or a printed value that was meant to be markup: use `raw`."

    // Data flows and SSIS expressions.
    ExpressionSyntax "expression-syntax" "An SSIS expression does not parse, or calls a function that SSIS lacks. Strings take double quotes, a backslash is written twice, and `==` compares."
    ExpressionType "expression-type" "An SSIS expression combines values that SSIS does not convert by itself. Add a cast, such as `(DT_WSTR, 20)`."
    BadPath "bad-path" "A component of a data flow has no input, two components read one output, or the paths form a cycle. A component without an `InputPath` reads the one before it."
    BadMapping "bad-mapping" "A component names a column that does not reach it or that its table lacks, uses a column twice, or is left with no columns."
    ColumnType "column-type" "A column's type is not one that SSIS accepts there: Unicode against non-Unicode text, keys of different types, or a size that SSIS cannot hold. Add a `DataConversion`, or correct the declaration."
    Truncation "truncation" "A column is written into a shorter one, so the package fails on the first value that does not fit. Widen the target, or shorten the value on purpose."
    UnsortedInput "unsorted-input" "`Merge` and `MergeJoin` need inputs that are sorted on their keys. Add a `Sort`, or sort in the query and give the source's columns a `SortKeyPosition`."
    LostRows "lost-rows" "Rows are redirected to an output that nothing reads, or a component reads an output that no row is sent to."

    // Building.
    CannotBuild "cannot-build" "The Biml is valid, but bscript cannot write this element, attribute or value to a package, and stops rather than leave it out. Remove it, or write the task as a `CustomTask`."
    InvalidPackage "invalid-package" "SSIS would refuse the package for this, when it loads or runs it."
    UnknownSsisVariable "unknown-ssis-variable" "An SSIS expression or a task names a variable or parameter that is not in scope there. Names are case-sensitive, and a variable is seen only inside the container that declares it."
    UnknownProject "unknown-project" "A package that is in no project reads a project parameter, so its name and type cannot be checked. List the package in a `PackageProject`, or build with `--into`."
    Cycle "cycle" "Tasks wait for each other, or the expressions of variables read each other, in a circle. In a linear container each task also waits for the one before it."
    NoEffect "no-effect" "A setting has no effect where it stands."
    DoubtfulDelimiter "doubtful-delimiter" "In SSIS each column of a delimited file ends at its own delimiter, and the last column's delimiter ends the row. Biml's default for a column is CRLF."
    SecretLeftOut "secret-left-out" "bscript cannot encrypt as SSIS does, so it writes no password or sensitive value. Supply it on the server, through the catalog or `dtexec /Set`. `--keep-passwords` writes the passwords of connections in clear."
    ScriptNotCompiled "script-not-compiled" "SSIS runs the assembly that is stored in a script task or component, and bscript has no .NET compiler. With `--script-source` it writes the source, which Visual Studio must then compile."
    InvalidFileName "invalid-file-name" "The name of a package, project or shared connection becomes a file name, so it must be one that Windows allows, and differ from the others in more than letter case."
    OutputConflict "output-conflict" "The build would replace or remove a file that bscript did not write, or that was edited since. Move the file away, or pass `--force`."
    BadProject "bad-project" "The file given to `--into` is not an SSIS project that bscript can add to."
    MissingColumns "missing-columns" "The columns of a source or destination cannot be known. Declare the table or an `OfflineSchema`, or build with a snapshot or a reachable database."
}

impl Code {
    /// The code with this name, in any letter case.
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL
            .iter()
            .copied()
            .find(|code| code.name().eq_ignore_ascii_case(name))
    }

    /// Whether a script's `catch` may see this fault. Real scripts catch everything and carry on
    /// with an empty string, which would turn a refusal into a wrong package.
    pub fn is_catchable(self) -> bool {
        !matches!(
            self,
            Code::Unsupported
                | Code::Limit
                | Code::Cancelled
                | Code::NotGranted
                | Code::WriteRefused
                | Code::Offline
                | Code::SqlWriteRefused
                | Code::SnapshotMiss
                | Code::UnknownFunction
                | Code::UnknownVariable
                | Code::UnknownType
                | Code::TemplateSyntax
                | Code::BadDirective
                | Code::ScriptSyntax
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
