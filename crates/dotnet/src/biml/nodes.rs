//! The methods of nodes. The runtime has most of them, for both languages; these rows give their
//! C# declarations.

use bscript_model::sql::sql_type;
use bscript_model::{ColumnType, Kind};
use bscript_runtime::{Name, nodes};
use bscript_source::{Code, Fault, FileId};
use uuid::Uuid;

use super::classes;
use super::template::full_path;
use crate::prelude::*;
use crate::system::environment::variable;
use crate::values::enumeration::named;
use crate::values::moment::Guid;
use crate::values::types::TypeOf;

const NAMESPACE: &str = "Varigence.Languages.Biml";

const COLUMN_LISTS: Member = row(
    "string GetColumnList(Func<AstTableColumnBaseNode, bool> filter, params dynamic[] aliasAndQuotes); string GetColumnList(params dynamic[] aliasAndQuotes); \
     string GetColumnAssignmentList(Func<AstTableColumnBaseNode, bool> filter, params dynamic[] aliasesAndQuotes); string GetColumnAssignmentList(params dynamic[] aliasesAndQuotes); \
     string GetColumnComparisonList(Func<AstTableColumnBaseNode, bool> filter, params dynamic[] options); string GetColumnComparisonList(params dynamic[] options); \
     string GetColumnCompareList(Func<AstTableColumnBaseNode, bool> filter, params dynamic[] options); string GetColumnCompareList(params dynamic[] options);",
    native,
);

/// The indexer of a dictionary that the runtime keeps.
pub const ENTRY: Member = row("dynamic Item(string key);", |a| {
    let entry = a.call.index(a.this, a.required(0)?);
    entry.map_err(|error| match error.fault() {
        Some(fault) => {
            let message = "The given key was not present in the dictionary.";
            let fault = Fault {
                code: Code::ScriptException,
                ..fault.clone()
            };
            exception::thrown_as("KeyNotFoundException", fault, message)
        }
        None => error,
    })
})
.set(|a| {
    let entries = a.this.object().ok_or_else(|| a.no_overload())?;
    ok(entries.set_index(a.call, a.required(0)?, a.last())?)
});

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "class AstNode", &[
        row("string GetBiml(); string EmitAllXml();", native),
        row("string GetTag(string tag, bool ignoreCase = false); bool HasTag(string tag);", native),
        row("void AddAnnotation(AnnotationType type, string text, string tag = null);", native),
        row("IEnumerable<AstNode> AllDefinedSuccessors(); dynamic Clone();", native),
        row("string GetDropAndCreateDdl();", native),
        row("T FirstParent<T>();", |a| ancestor(a, 1)),
        row("T FirstThisOrParent<T>();", |a| ancestor(a, 0)),
        row("BimlFile BimlFile;", file),
        row("string FriendlyTypeName;", |a| ok(nodes::kind(a.this).map(Kind::name))),
    ])
    .help("Any node. [model.md](model.md) describes the helpers, and [vocabulary.md](vocabulary.md) lists each class with its properties."),
    Type::new(NAMESPACE, "class AstNamedNode : AstNode", &[
        row("string Name;", |a| a.call.get(a.this, &Name::new("Name"))),
        row("Guid Guid;", guid),
    ])
    .help("`Guid` is the node's `Id` if it has one, and is otherwise made from its name."),
    Type::new("Varigence.Languages.Biml.Connection", "class AstConnectionBaseNode : AstNamedNode", &[]),
    Type::new("Varigence.Languages.Biml.Connection", "class AstConnectionNode : AstConnectionBaseNode", &[]),
    Type::new("Varigence.Languages.Biml.Table", "class AstTableColumnBaseNode : AstNamedNode", &[
        row("static DbType ConvertOleDbTypeToColumnType(OleDbType type);", column_type),
    ]),
    Type::new("Varigence.Languages.Biml.Table", "class AstTableNode : AstNamedNode", &[
        row("string GetTableSql(); string GetDeleteSql();", native),
        row("string GetSelectSql(Func<AstTableColumnBaseNode, bool> filter = null); string GetUpdateSql(Func<AstTableColumnBaseNode, bool> filter = null);", native),
        row("string GetInsertSql(Func<AstTableColumnBaseNode, bool> filter = null); string GetInsertSql(dynamic source, Func<AstTableColumnBaseNode, bool> filter = null);", native),
        row("string GetMergeSql(dynamic source, Func<AstTableColumnBaseNode, bool> filter = null);", native),
        COLUMN_LISTS,
    ]),
    Type::new("Varigence.Languages.Biml.Table", "class AstTableKeyBaseNode : AstNamedNode", &[COLUMN_LISTS]),
    Type::new("Varigence.Languages.Biml.Table", "class AstTableIndexNode : AstNamedNode", &[COLUMN_LISTS]),
    Type::new("Varigence.Languages.Biml.FileFormat", "class AstFlatFileColumnNode : AstNamedNode", &[
        row("AstTableColumnNode ToAstTableColumn();", native),
    ]),
    Type::new("Varigence.Utility.Collections", "class VulcanCollection<T> : ReadOnlyCollection<T>", &[
        row("T Item(int index); T Item(string name);", item),
        row("void Add(T item); void AddRange(IEnumerable<T> items); void Insert(int index, T item); void Clear();", native),
        row("bool Remove(T item); void RemoveAt(int index); bool Contains(T item); bool ContainsKey(string name);", native),
        row("string GetBiml(); string EmitAllXml();", native),
    ])
    .help("A node's list of nodes. A name that no item has gives null."),
    Type::new(NAMESPACE, "class ObjectTag : IDictionary<string, object>", &[ENTRY]).help("The values that scripts keep on a node."),
    Type::new(NAMESPACE, "class BimlFile", &[stored("string Name; string FilePath;")]),
    Type::new(NAMESPACE, "class BuildSettings", &[
        row("SsisVersion SsisVersion; bool UseProjectDeploymentModel;", |a| a.call.get(a.this, &Name::new(a.name))),
    ]),
    Type::enumeration("Varigence.Languages.Biml.Platform", "enum SsisVersion", "Ssis2005 Ssis2008 Ssis2008R2 Ssis2012 Ssis2014 Ssis2016 Ssis2017 Ssis2019 Ssis2022 Ssis2025"),
    Type::enumeration(NAMESPACE, "enum Language", "None Inherited Lcid1030=1030 Lcid1031 Lcid1033=1033 Lcid1035=1035 Lcid1036 Lcid1040=1040 Lcid1041 Lcid1043=1043 Lcid1044 Lcid1045 Lcid1046 Lcid1053=1053 Lcid2052=2052 Lcid2057=2057 Lcid3081=3081 Lcid3082"),
    Type::new("Varigence.Biml.CoreLowerer.TSqlEmitter", "class TSqlTypeTranslator", &[
        row("static string Translate(DbType type, int length, int precision, int scale, string customType = null);", translate),
    ]),
    Type::new("Varigence.Utility.Extensions", "class StringChecker", &[
        row("static bool IsNullOrWhiteSpace(string value);", |a| ok(a.text_or_empty(0)?.trim().is_empty())),
    ]),
    Type::new("Varigence.Utility.ActiveDirectory", "class ActiveDirectoryHelper", &[
        row("static string GetDomain();", |a| variable(a, &["USERDNSDOMAIN", "USERDOMAIN"])),
    ]),
];

/// Calls the runtime's function of this name.
fn native(a: &mut Args) -> Result {
    let arguments: Vec<_> = std::iter::once(a.this).chain(a.values).cloned().collect();
    let result = a.call.function(&Name::new(a.name), &arguments)?;
    result.ok_or_else(|| a.no_overload())
}

/// The last name that a list of nodes did not have, and the file that asked.
#[derive(Default)]
struct LastMiss(RefCell<Option<(FileId, String)>>);

/// The likely cause of a null here: a failed search by name.
pub fn last_miss(call: &Call) -> Option<String> {
    let (file, miss) = call.session().shared::<LastMiss>().0.borrow().clone()?;
    (file == call.origin().span.file).then(|| format!("an earlier search gave null: {miss}"))
}

fn item(a: &mut Args) -> Result {
    let key = a.required(0)?;
    let Some(position) = Number::of(key).map(|_| a.int(0)).transpose()? else {
        let found = a.call.index(a.this, key)?;
        if found.is_unit() {
            let miss = format!(
                "`{}` has nothing called `{}`",
                a.this.kind(),
                key.to_text()?
            );
            a.call
                .session()
                .shared::<LastMiss>()
                .0
                .replace(Some((a.call.origin().span.file, miss)));
        }
        return Ok(found);
    };
    let list = a.this.object().zip(usize::try_from(position).ok());
    let item = list.and_then(|(list, position)| list.item(position));
    item.ok_or_else(exception::out_of_range)
}

/// The nearest node of a class, from the receiver outwards, passing over `skipped` nodes.
fn ancestor(a: &mut Args, skipped: usize) -> Result {
    let (class, parent) = (TypeOf::argument(a.at(0))?, Name::new("Parent"));
    let mut node = a.this.clone();
    for step in 0.. {
        if node.is_unit() || step >= skipped && classes::is_a(&node, &class.name) {
            break;
        }
        node = a.call.get(&node, &parent)?;
    }
    Ok(node)
}

fn file(a: &mut Args) -> Result {
    let sources = a.call.session().templates().sources();
    ok(nodes::origin(a.this).map(|origin| {
        let outermost = origin.trace.last().map_or(origin.span, |step| step.span);
        let file = sources.get(outermost.file);
        let name = file.path().file_name().unwrap_or_default();
        let fields = [
            name.to_string_lossy().into(),
            full_path(a.call, file.path()),
        ];
        let fields = fields.map(String::into_value);
        Record::library("BimlFile", &["Name", "FilePath"], fields)
    }))
}

fn translate(a: &mut Args) -> Result {
    ok(sql_type(ColumnType {
        data_type: &a.shown(0)?,
        length: a.int(1)?,
        precision: a.int(2)?,
        scale: a.int(3)?,
        code_page: 0,
        custom: &a.text_or_empty(4)?,
    }))
}

fn guid(a: &mut Args) -> Result {
    let node = a.this.object().ok_or_else(|| a.no_overload())?;
    let id = node.get(a.call, &Name::new("Id"))?;
    let id = id.filter(|id| id.downcast::<Guid>().is_some_and(|id| !id.0.is_nil()));
    let name = a.call.get(a.this, &Name::new("ScopedName"))?.to_text()?;
    let name = format!("{}/{name}", node.type_name());
    let made = || Guid(Uuid::new_v5(&Uuid::NAMESPACE_OID, name.as_bytes()));
    Ok(id.unwrap_or_else(|| handle(made())))
}

fn column_type(a: &mut Args) -> Result {
    let ole_db = a.shown(0)?;
    let name = match ole_db.as_str() {
        "TinyInt" => "SByte",
        "SmallInt" => "Int16",
        "Integer" | "Error" => "Int32",
        "BigInt" => "Int64",
        "UnsignedTinyInt" => "Byte",
        "UnsignedSmallInt" => "UInt16",
        "UnsignedInt" => "UInt32",
        "UnsignedBigInt" => "UInt64",
        "Numeric" => "Decimal",
        "Date" | "DBTimeStamp" | "Filetime" => "DateTime",
        "DBDate" => "Date",
        "DBTime" => "Time",
        "Char" => "AnsiStringFixedLength",
        "VarChar" | "LongVarChar" => "AnsiString",
        "WChar" => "StringFixedLength",
        "VarWChar" | "LongVarWChar" | "BSTR" => "String",
        "VarBinary" | "LongVarBinary" => "Binary",
        same @ ("Binary" | "Boolean" | "Currency" | "Decimal" | "Double" | "Guid" | "Single"
        | "VarNumeric") => same,
        _ => "Object",
    };
    Ok(named("DbType", name))
}
