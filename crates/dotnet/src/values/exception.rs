//! Exceptions: those that the library throws, and what `catch` makes of other faults.

use bscript_runtime::Caught;
use bscript_source::{Code, Fault};

use super::number::Failure;
use super::{show, type_name};
use crate::prelude::*;

pub fn new(name: &'static str, message: Value, inner: Value, parameter: Value) -> Value {
    Record::library(
        name,
        &["Message", "InnerException", "ParamName"],
        [message, inner, parameter],
    )
}

/// The error that throws a library exception.
#[cold]
pub fn throw(name: &'static str, message: impl Into<String>) -> Error {
    let message = message.into();
    thrown_as(
        name,
        Fault::new(Code::ScriptException, format!("{name}: {message}")),
        &message,
    )
}

/// Like [`throw`], with a better fault to report if nothing catches it.
pub fn thrown_as(name: &'static str, fault: Fault, message: &str) -> Error {
    Error::thrown(new(name, message.into(), Value::UNIT, Value::UNIT), fault)
}

/// The error, which no script can catch, for what .NET does and bscript does not.
#[cold]
pub fn unsupported(what: impl AsRef<str>) -> Error {
    Error::new(
        Code::Unsupported,
        format!("bscript does not support {}", what.as_ref()),
    )
}

/// `throw exception;`
pub fn raise(call: &mut Call, exception: &Value) -> Result {
    let Some(record) = exception.downcast::<Record>() else {
        return Err(null_reference("what is thrown"));
    };
    if let Some(overridden) = super::record::call_method(call, exception, "get Message", &[])? {
        record.put("Message", overridden);
    }
    let message = show::text(call, &record.value("Message"))?;
    let mut fault = Fault::new(
        Code::ScriptException,
        format!("{}: {message}", type_name(exception)),
    );
    if let Some(inner) = record.value("InnerException").downcast::<Record>() {
        fault = fault.hint(format!(
            "caused by {}: {}",
            inner.type_name(),
            show::text(call, &inner.value("Message"))?
        ));
    }
    Err(Error::thrown(exception.clone(), fault))
}

/// The exception for what a `catch` received.
pub fn caught(call: &mut Call, value: &Value) -> Result {
    let exception = |name, message: Value| Ok(new(name, message, Value::UNIT, Value::UNIT));
    let Some(caught) = value.downcast::<Caught>() else {
        return match value.downcast::<Record>() {
            Some(_) => Ok(value.clone()),
            None => exception("Exception", show::text(call, value)?.into()),
        };
    };
    let fault = caught.fault();
    let name = match fault.code {
        // C#'s compiler would have refused these, or .NET would have managed.
        Code::UnknownMember | Code::WrongType | Code::Encoding | Code::BadCharacter => {
            return Err(caught.error());
        }
        Code::MissingFile => "FileNotFoundException",
        Code::Io => "IOException",
        Code::OutOfRange => "ArgumentOutOfRangeException",
        Code::BadArgument | Code::UnknownColumn => "ArgumentException",
        Code::Arithmetic => "ArithmeticException",
        _ => "Exception",
    };
    exception(name, fault.message.into())
}

/// `what` completes "... is null".
pub fn null_reference(what: &str) -> Error {
    null_reference_with(what, None)
}

pub fn null_reference_with(what: &str, hint: Option<String>) -> Error {
    let mut fault = Fault::new(
        Code::ScriptException,
        format!("NullReferenceException: {what} is null"),
    );
    fault.hints.extend(hint);
    thrown_as(
        "NullReferenceException",
        fault,
        "Object reference not set to an instance of an object.",
    )
}

pub fn null_argument() -> Error {
    throw("ArgumentNullException", "Value cannot be null.")
}

pub fn out_of_range() -> Error {
    throw(
        "ArgumentOutOfRangeException",
        "Index and length must refer to a location within the string or collection.",
    )
}

pub fn outside_array() -> Error {
    throw(
        "IndexOutOfRangeException",
        "Index was outside the bounds of the array.",
    )
}

pub fn argument(message: impl Into<String>) -> Error {
    throw("ArgumentException", message)
}

pub fn invalid_operation(message: impl Into<String>) -> Error {
    throw("InvalidOperationException", message)
}

pub fn modified() -> Error {
    invalid_operation("Collection was modified; enumeration operation may not execute.")
}

/// `text` could not be read as `what`, or is no good as a format.
pub fn malformed(message: &str, text: &str) -> Error {
    let fault = Fault::new(Code::ScriptException, format!("FormatException: {message}"))
        .hint(format!("the text is `{text}`"));
    thrown_as("FormatException", fault, message)
}

pub fn invalid_cast(value: &Value, to: &str) -> Error {
    let full = |name: &str| super::types::TypeOf::named(name).full_name();
    let message = format!(
        "Unable to cast object of type '{}' to type '{}'.",
        full(&type_name(value)),
        full(to)
    );
    throw("InvalidCastException", message)
}

pub fn half_a_pair() -> Error {
    unsupported("parting the two `char`s of a character past U+FFFF")
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Overflow => throw(
                "OverflowException",
                "Arithmetic operation resulted in an overflow.",
            ),
            Failure::DivideByZero => throw("DivideByZeroException", "Attempted to divide by zero."),
            Failure::Malformed => throw(
                "FormatException",
                "Input string was not in a correct format.",
            ),
            Failure::Undefined => Error::new(Code::WrongType, "this operator needs whole numbers"),
        }
    }
}
