//! What directives say, and the table of their names.

use bscript_source::Span;

/// A value, and where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Spanned<T> {
    /// The value.
    pub value: T,
    /// The attribute's value in the source, without its quotes.
    pub span: Span,
}

/// A `<#@ … #>` nugget.
#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    /// The file's language and tier.
    Template(Template),
    /// A parameter of the file.
    Property(Property),
    /// A template to paste in here.
    Include {
        /// The path, as written.
        file: Spanned<String>,
    },
    /// A C# `using`.
    Import {
        /// A namespace, or an alias such as `A = B.C`.
        namespace: Spanned<String>,
    },
    /// The kind of text that the file produces.
    Output {
        /// In lower case, without a dot.
        extension: Option<Spanned<String>>,
    },
    /// A file of plain code to compile with the template.
    Code {
        /// The path, as written.
        file: Spanned<String>,
    },
    /// Makes the file a part of the others.
    Global(Global),
    /// A .NET assembly.
    Assembly {
        /// Its name or path.
        name: Spanned<String>,
    },
    /// `annotation`, `target` or `extension`: Biml has it, and bscript cannot run it.
    Unsupported {
        /// The directive's name in lower case, and its place.
        name: Spanned<&'static str>,
    },
}

/// The `template` directive.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// The language of the file's code.
    pub language: Option<Spanned<Language>>,
    /// Files run from the lowest tier to the highest.
    pub tier: Option<Spanned<i64>>,
}

/// A language that a template can declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// The native language.
    Rhai,
    /// Biml's usual language.
    CSharp,
    /// Biml's other language.
    VisualBasic,
}

/// The `property` directive.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// The variable that holds the value.
    pub name: Spanned<String>,
    /// The type as written, such as `List<String>`.
    pub type_name: Option<Spanned<String>>,
    /// Whether a caller must give a value. Unless it says, a property with no default is required.
    pub required: bool,
    /// The value when none is given, as text, like one from `--set`.
    pub default: Option<Spanned<String>>,
}

/// The `global` directive.
#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    /// An inactive file is included nowhere.
    pub active: bool,
    /// Where in the other files it goes.
    pub location: GlobalLocation,
    /// Several global files go in by this number, lowest first.
    pub order: i64,
    /// Which files get it.
    pub scope: GlobalScope,
    /// Whether called templates get it too.
    pub applies_to_calls: bool,
}

/// Where a global file is pasted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalLocation {
    /// Before a file's own text.
    Top,
    /// After it.
    Bottom,
}

/// Which files a global file is pasted into. Visual Studio's logical folders mirror those on disk,
/// so the `LogicalDisplayFolder` scopes are read as these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalScope {
    /// All of them.
    Global,
    /// Those in its folder.
    Folder,
    /// Those in its folder and below.
    FolderRecursive,
}

/// A directive's name and attributes, for messages and editors.
#[derive(Debug)]
pub struct DirectiveHelp {
    /// In lower case.
    pub name: &'static str,
    /// One line.
    pub help: &'static str,
    /// Each attribute that has an effect, with the values it takes if they can be listed.
    pub attributes: &'static [(&'static str, &'static [&'static str])],
    /// Attributes that only guide Visual Studio or the .NET compiler.
    pub ignored: &'static [&'static str],
}

const BOOLEANS: &[&str] = &["true", "false"];

/// Every directive that bscript runs.
pub const DIRECTIVES: &[DirectiveHelp] = &[
    DirectiveHelp {
        name: "template",
        help: "Sets the file's language, and the tier in which it runs.",
        attributes: &[("language", &["Rhai", "C#"]), ("tier", &[])],
        ignored: &[
            "addtoheadofcollections",
            "compileroptions",
            "debug",
            "designerbimlpath",
            "hostspecific",
            "linepragmas",
            "mergemode",
            "optionexplicit",
            "visibility",
        ],
    },
    DirectiveHelp {
        name: "property",
        help: "Declares a parameter, given by the caller or by `--set`.",
        attributes: &[
            ("name", &[]),
            ("type", &[]),
            ("required", BOOLEANS),
            ("default", &[]),
        ],
        ignored: &[],
    },
    DirectiveHelp {
        name: "include",
        help: "Pastes another template in here. It shares this file's variables.",
        attributes: &[("file", &[])],
        ignored: &[],
    },
    DirectiveHelp {
        name: "import",
        help: "Names a C# namespace, or gives one an alias.",
        attributes: &[("namespace", &[])],
        ignored: &[],
    },
    DirectiveHelp {
        name: "output",
        help: "With an extension other than `.biml` and `.xml`, makes this a text template.",
        attributes: &[("extension", &[]), ("encoding", &["utf-8"])],
        ignored: &[],
    },
    DirectiveHelp {
        name: "code",
        help: "Compiles a file of plain Rhai or C# with this template.",
        attributes: &[("file", &[])],
        ignored: &[],
    },
    DirectiveHelp {
        name: "global",
        help: "Includes this file in the project's other files.",
        attributes: &[
            ("active", BOOLEANS),
            ("location", &["top", "bottom"]),
            ("order", &[]),
            ("scope", &["Global", "Folder", "FolderRecursive"]),
            ("applytocallbimlscript", BOOLEANS),
        ],
        ignored: &[],
    },
    DirectiveHelp {
        name: "assembly",
        help: "Names a .NET assembly that the C# code uses.",
        attributes: &[("name", &[])],
        ignored: &[],
    },
];
