//! The exception types.

use crate::prelude::*;

const CONSTRUCTOR: &[Member] = &[row(
    "void new(string message = null, Exception innerException = null);",
    construct,
)];
const WITH_PARAMETER: &[Member] = &[
    row(
        "void new(string message = null, dynamic paramName = null, dynamic more = null);",
        construct,
    ),
    stored("string ParamName;"),
];

const fn plain(namespace: &'static str, header: &'static str) -> Type {
    Type::new(namespace, header, CONSTRUCTOR)
}

pub const TYPES: &[Type] = &[
    Type::new(
        "System",
        "class Exception",
        &[
            row(
                "void new(string message = null, Exception innerException = null);",
                construct,
            ),
            stored("string Message; Exception InnerException;"),
            row("string StackTrace; string Source;", |_| ok("")),
            row("Exception GetBaseException();", |a| {
                let inner = |exception: &Value| {
                    exception
                        .downcast::<Record>()
                        .map(|record| record.value("InnerException"))
                        .filter(|inner| !inner.is_unit())
                };
                ok(std::iter::successors(Some(a.this.clone()), inner)
                    .take(bscript_source::limits::VALUE_NESTING)
                    .last())
            }),
        ],
    )
    .help(
        "`StackTrace` and `Source` are empty. The library's own messages may be worded \
         differently.",
    ),
    plain("System", "class SystemException : Exception"),
    plain("System", "class ApplicationException : Exception"),
    Type::new(
        "System",
        "class ArgumentException : SystemException",
        WITH_PARAMETER,
    ),
    Type::new(
        "System",
        "class ArgumentNullException : ArgumentException",
        WITH_PARAMETER,
    ),
    Type::new(
        "System",
        "class ArgumentOutOfRangeException : ArgumentException",
        WITH_PARAMETER,
    ),
    plain("System", "class ArithmeticException : SystemException"),
    plain(
        "System",
        "class DivideByZeroException : ArithmeticException",
    ),
    plain("System", "class OverflowException : ArithmeticException"),
    plain("System", "class FormatException : SystemException"),
    plain("System", "class IndexOutOfRangeException : SystemException"),
    plain("System", "class InvalidCastException : SystemException"),
    plain(
        "System",
        "class InvalidOperationException : SystemException",
    ),
    plain(
        "System",
        "class ObjectDisposedException : InvalidOperationException",
    ),
    plain("System", "class NotImplementedException : SystemException"),
    plain("System", "class NotSupportedException : SystemException"),
    plain("System", "class NullReferenceException : SystemException"),
    plain("System", "class TimeoutException : SystemException"),
    plain(
        "System",
        "class UnauthorizedAccessException : SystemException",
    ),
    plain(
        "System.Collections.Generic",
        "class KeyNotFoundException : SystemException",
    ),
    plain("System.IO", "class IOException : SystemException"),
    plain("System.IO", "class InvalidDataException : SystemException"),
    plain(
        "System.IO",
        "class DirectoryNotFoundException : IOException",
    ),
    Type::new(
        "System.IO",
        "class FileNotFoundException : IOException",
        &[row(
            "void new(string message = null, dynamic fileName = null);",
            construct,
        )],
    ),
    plain("System.Data", "class DataException : SystemException"),
    plain("System.Data", "class ConstraintException : DataException"),
    plain(
        "System.Data",
        "class DuplicateNameException : DataException",
    ),
    plain("System.Data", "class EvaluateException : DataException"),
    plain(
        "System.Data",
        "class MissingPrimaryKeyException : DataException",
    ),
    plain(
        "System.Data",
        "class NoNullAllowedException : DataException",
    ),
    plain("System.Data", "class SyntaxErrorException : DataException"),
    plain("System.Data.Common", "class DbException : SystemException"),
    plain("System.Data.SqlClient", "class SqlException : DbException"),
    plain("System.Data.OleDb", "class OleDbException : DbException"),
    plain("System.Data.Odbc", "class OdbcException : DbException"),
    plain(
        "Microsoft.VisualBasic.FileIO",
        "class MalformedLineException : Exception",
    ),
    plain("System.Xml", "class XmlException : SystemException"),
    plain("System.Xml.XPath", "class XPathException : SystemException"),
    plain(
        "Microsoft.CSharp.RuntimeBinder",
        "class RuntimeBinderException : Exception",
    ),
];

fn construct(a: &mut Args) -> Result {
    let inner = a
        .any::<Record>()
        .map(|inner| Value::from_object(inner))
        .unwrap_or_default();
    let mut texts = a.values.iter().filter_map(crate::values::string);
    let (first, last) = (texts.next(), texts.next_back());
    let (message, parameter) = match a.owner {
        "ArgumentNullException" | "ArgumentOutOfRangeException" if inner.is_unit() => (last, first),
        "ArgumentException" => (first, last),
        _ => (first, None),
    };
    let mut message = message.map_or_else(|| usual_message(a.owner), String::from);
    if let Some(parameter) = &parameter {
        message += &format!("{}Parameter name: {parameter}", crate::NEW_LINE);
    }
    Ok(exception::new(
        a.owner,
        message.into(),
        inner,
        parameter.into_value(),
    ))
}

fn usual_message(name: &'static str) -> String {
    match name {
        "ApplicationException" => "Error in the application.",
        "ArgumentException" => "Value does not fall within the expected range.",
        "ArgumentNullException" => "Value cannot be null.",
        "ArgumentOutOfRangeException" => "Specified argument was out of the range of valid values.",
        "InvalidOperationException" => {
            "Operation is not valid due to the current state of the object."
        }
        "NotImplementedException" => "The method or operation is not implemented.",
        "NotSupportedException" => "Specified method is not supported.",
        _ => {
            return format!(
                "Exception of type '{}' was thrown.",
                crate::table::registry::known(name).full_name()
            );
        }
    }
    .into()
}
