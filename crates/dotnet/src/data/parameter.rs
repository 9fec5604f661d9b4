//! The parameters of a command.

use bscript_metadata::Parameter;

use super::cells::datum_of;
use super::connection::Provider;
use super::{COMMON, NAMESPACE};
use crate::notation::collation::same_ignoring_case;
use crate::prelude::*;
use crate::system::change_type;
use crate::values::enumeration::{self, Constant};
use crate::values::{is_db_null, position};

/// A parameter from a name, then a value or else a type and a size. Each may be absent.
pub fn create(a: &mut Args) -> Result {
    let is_type = a.name != "AddWithValue"
        && Constant::of(a.at(1)).is_some_and(|constant| constant.of.name.ends_with("Type"));
    let (value, declared) = if is_type {
        (NULL, a.at(1))
    } else {
        (a.at(1), NULL)
    };
    let (size, direction) = (
        if a.count() > 2 { a.int(2)? } else { 0 },
        enumeration::named("ParameterDirection", "Input"),
    );
    let names = &[
        "ParameterName",
        "Value",
        "type",
        "Size",
        "Direction",
        "IsNullable",
        "Precision",
        "Scale",
    ];
    let zero = Number::zero(Kind::Byte).into_value();
    let fields = [
        a.text_or_empty(0)?.into(),
        value.clone(),
        declared.clone(),
        size.into(),
        direction,
        false.into(),
        zero.clone(),
        zero,
    ];
    Ok(Record::library(Provider::of(a).parameter, names, fields))
}

pub fn declared_type(a: &mut Args) -> Result {
    let declared = a.field("type")?;
    match Constant::of(&declared).is_some_and(|constant| constant.of.name == a.name) {
        true => Ok(declared),
        false => Err(unsupported(format!(
            "reading a parameter's `{}` that was not set",
            a.name
        ))),
    }
}

pub fn declare_type(a: &mut Args) -> Result {
    a.set_field("type", a.last())
}

pub fn add(a: &mut Args) -> Result {
    let parameter = if a.count() == 1 {
        Value::from_object(a.object::<Record>(0)?)
    } else {
        create(a)?
    };
    a.this::<List>()?
        .change(|items| items.push_back(parameter.clone()))?;
    Ok(parameter)
}

fn index_of(a: &Args) -> Result<Option<usize>> {
    let (name, parameters) = (a.text(0)?, a.this::<List>()?.to_vec());
    let name_of = |parameter: &Value| {
        parameter
            .downcast::<Record>()?
            .value("ParameterName")
            .string()
    };
    Ok(parameters.iter().position(|parameter| {
        name_of(parameter).is_some_and(|own| same_ignoring_case(&own, &name))
    }))
}

pub fn item(a: &mut Args) -> Result {
    let found = if a.at(0).is_string() {
        index_of(a)?
    } else {
        usize::try_from(a.int(0)?).ok()
    };
    let parameter = found.and_then(|found| a.this::<List>().ok()?.item(found));
    parameter.map_or_else(
        || {
            Err(throw(
                "IndexOutOfRangeException",
                format!("The command has no parameter '{}'.", a.shown(0)?),
            ))
        },
        Ok,
    )
}

/// The .NET type that a value is converted to before it is sent as the named database type.
fn sent_as(declared: &str) -> Option<&'static str> {
    Some(match declared {
        "Bit" | "Boolean" => "Boolean",
        "TinyInt" | "SmallInt" | "Int" | "Integer" | "BigInt" | "Byte" | "Int16" | "Int32"
        | "Int64" => "Int64",
        "Float" | "Real" | "Double" | "Single" => "Double",
        "Decimal" | "Numeric" | "Money" | "SmallMoney" | "Currency" => "Decimal",
        "Date" | "DateTime" | "DateTime2" | "SmallDateTime" | "DBTimeStamp" => "DateTime",
        _ if ["Char", "Text", "String"]
            .iter()
            .any(|part| declared.contains(part)) =>
        {
            "String"
        }
        _ => return None,
    })
}

/// What a command sends.
pub fn values(call: &mut Call, collection: &Value, provider: &Provider) -> Result<Vec<Parameter>> {
    let mut sent = Vec::new();
    for parameter in call
        .items(collection)?
        .iter()
        .filter_map(Value::downcast::<Record>)
    {
        let (mut value, direction) = (
            parameter.value("Value"),
            parameter.value("Direction").to_text()?,
        );
        if direction != "Input" {
            return Err(unsupported(format!(
                "a parameter whose direction is `{direction}`: `SELECT` the value instead"
            )));
        } else if value.is_unit() && provider.is_sql_client() {
            // SqlClient sends no value for null, so that a procedure takes its default.
            continue;
        }
        let target = Constant::of(&parameter.value("type"))
            .and_then(|declared| sent_as(&declared.name(false)));
        if let Some(target) = target.filter(|_| !value.is_unit() && !is_db_null(&value)) {
            value = change_type(call, &value, target)?;
        }
        if let (Some(text), Ok(size @ 1..)) = (value.string(), parameter.value("Size").as_int()) {
            value = text.chars().take(size as usize).collect::<String>().into();
        }
        let name = parameter
            .value("ParameterName")
            .string()
            .filter(|name| !name.is_empty() && name != "?");
        sent.push(Parameter {
            name: name.map(String::from),
            value: datum_of(call, &value)?,
        });
    }
    Ok(sent)
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(COMMON, "class DbParameter", &[
        stored("string ParameterName; object Value; int Size; ParameterDirection Direction; bool IsNullable; byte Precision; byte Scale;"),
        row("DbType DbType;", declared_type).set(declare_type),
    ])
    .help("Only input parameters can be sent."),
    Type::new(COMMON, "class DbParameterCollection : IReadOnlyCollection<DbParameter>", &[
        row("DbParameter Item(dynamic nameOrIndex);", item),
        row("DbParameter Add(DbParameter value);", add),
        row("void AddRange(DbParameter[] values);", |a| a.items(0).and_then(|more| ok(a.this::<List>()?.change(|items| items.extend(more))?))),
        row("bool Contains(string parameterName);", |a| ok(index_of(a)?.is_some())),
        row("int IndexOf(string parameterName);", |a| position(index_of(a)?)),
        row("void Clear();", |a| ok(a.this::<List>()?.change(|items| items.clear())?)),
    ]),
    Type::enumeration(
        NAMESPACE,
        "enum DbType",
        "AnsiString Binary Byte Boolean Currency Date DateTime Decimal Double Guid Int16 Int32 Int64 Object SByte Single String Time \
         UInt16 UInt32 UInt64 VarNumeric AnsiStringFixedLength StringFixedLength Xml=25 DateTime2 DateTimeOffset",
    ),
    Type::enumeration(NAMESPACE, "enum ParameterDirection", "Input=1 Output InputOutput ReturnValue=6"),
    Type::enumeration(
        NAMESPACE,
        "enum SqlDbType",
        "BigInt Binary Bit Char DateTime Decimal Float Image Int Money NChar NText NVarChar Real UniqueIdentifier SmallDateTime \
         SmallInt SmallMoney Text Timestamp TinyInt VarBinary VarChar Variant Xml=25 Udt=29 Structured Date Time DateTime2 DateTimeOffset",
    ),
    Type::enumeration(
        "System.Data.OleDb",
        "enum OleDbType",
        "Empty SmallInt=2 Integer Single Double Currency Date BSTR IDispatch Error Boolean Variant IUnknown Decimal TinyInt=16 \
         UnsignedTinyInt UnsignedSmallInt UnsignedInt BigInt UnsignedBigInt Filetime=64 Guid=72 Binary=128 Char WChar Numeric \
         DBDate=133 DBTime DBTimeStamp PropVariant=138 VarNumeric VarChar=200 LongVarChar VarWChar LongVarWChar VarBinary LongVarBinary",
    ),
    Type::enumeration(
        "System.Data.Odbc",
        "enum OdbcType",
        "BigInt=1 Binary Bit Char DateTime Decimal Numeric Double Image Int NChar NText NVarChar Real UniqueIdentifier \
         SmallDateTime SmallInt Text Timestamp TinyInt VarBinary VarChar Date Time",
    ),
];
