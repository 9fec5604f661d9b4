//! What every value has, and `Type`, `Enum`, tuples and `Guid`.

use std::sync::Arc;

use bscript_runtime::Name;

use super::culture;
use crate::prelude::*;
use crate::values::enumeration::{Constant, Enumeration};
use crate::values::equality::{Keys, equals, hash_code};
use crate::values::list::{byte_array, bytes};
use crate::values::moment::Guid;
use crate::values::order::Comparer;
use crate::values::types::TypeOf;
use crate::values::{DbNull, operators, show, string};

pub const TYPES: &[Type] = &[
    Type::new(
        "System",
        "class Object",
        &[
            row("void new();", |_| Ok(Record::library("Object", &[], []))),
            row("string ToString();", |a| {
                crate::dispatch::show(a.call, a.this)
            }),
            row("bool Equals(object other);", |a| {
                ok(equals(a.call, a.this, a.at(0))?)
            }),
            row("int GetHashCode();", |a| {
                ok(hash_code(a.call, &Keys::default(), a.this)?)
            }),
            row("object MemberwiseClone();", |a| {
                Ok(handle(Record::clone(&*a.this::<Record>()?)))
            }),
            row("Type GetType();", |a| Ok(handle(TypeOf::of_value(a.this)))),
            row("static bool Equals(object a, object b);", |a| {
                ok(equals(a.call, a.at(0), a.at(1))?)
            }),
            row("static bool ReferenceEquals(object a, object b);", |a| {
                ok(operators::same(a.call, a.at(0), a.at(1))?)
            }),
        ],
    )
    .help(
        "Hash codes are the same in every run, but are .NET's only for integers, `char` \
         and `bool`.",
    ),
    Type::new(
        "System",
        "interface IComparable<T>",
        &[row("int CompareTo(dynamic other);", compare_to)],
    ),
    Type::new(
        "System",
        "interface IFormattable : IComparable",
        &[row(
            "string ToString(string format); \
             string ToString(IFormatProvider provider); \
             string ToString(string format, IFormatProvider provider);",
            |a| {
                let format = string(a.at(0)).unwrap_or_default();
                culture::check_specifier(a, a.this, &format)?;
                ok(show::formatted(a.call, a.this, &format)?)
            },
        )],
    ),
    Type::new(
        "System",
        "interface IDisposable",
        &[row("void Dispose();", |_| ok(()))],
    ),
    Type::new("System", "interface IEquatable<T>", &[]),
    Type::new("System", "interface ICloneable", &[]),
    Type::new(
        "System",
        "class GC",
        &[row(
            "static void SuppressFinalize(object obj); \
             static void Collect(); \
             static void WaitForPendingFinalizers();",
            |_| ok(()),
        )],
    )
    .help("There is no collector to tell, and finalisers never run."),
    Type::new("System", "class ValueType", &[]),
    Type::new("System", "class Delegate", &[]),
    Type::new("System", "class Attribute", &[]),
    Type::new(
        "System",
        "class DBNull",
        &[row("static DBNull Value;", |_| Ok(handle(DbNull)))],
    ),
    Type::new(
        "System",
        "struct Boolean : IComparable",
        &[
            row("static string TrueString;", |_| ok("True")),
            row("static string FalseString;", |_| ok("False")),
            row("static bool Parse(string value);", |a| {
                super::change_type(a.call, a.required(0)?, "Boolean")
            }),
            row(
                "static bool TryParse(string value, out bool result);",
                |a| {
                    a.try_out(
                        super::convert::truth(&a.text_or_empty(0)?).map(Value::from),
                        false.into(),
                    )
                },
            ),
            row("string ToString(IFormatProvider provider);", |a| {
                ok(show::text(a.call, a.this)?)
            }),
        ],
    ),
    Type::new(
        "System",
        "class Type",
        &[
            row("string Name;", |a| ok(a.this::<TypeOf>()?.short_name())),
            row("string FullName;", |a| ok(a.this::<TypeOf>()?.full_name())),
            row("string Namespace;", |a| {
                ok(a.this::<TypeOf>()?
                    .full_name()
                    .split('`')
                    .next()
                    .and_then(|name| Some(name.rsplit_once('.')?.0)))
            }),
            row("bool IsEnum;", |a| {
                ok(a.this::<TypeOf>()?.enumeration().is_some())
            }),
            row("bool IsValueType;", |a| {
                ok(a.this::<TypeOf>()?.is_value_type())
            }),
            row("bool IsArray;", |a| ok(a.this::<TypeOf>()?.name == "Array")),
            row("bool IsPrimitive;", |a| {
                let name = &a.this::<TypeOf>()?.name;
                ok(
                    name == "Boolean"
                        || Kind::named(name).is_some_and(|kind| kind != Kind::Decimal),
                )
            }),
            row("bool IsInstanceOfType(object o);", |a| {
                ok(!a.at(0).is_unit() && a.this::<TypeOf>()?.includes(a.at(0)))
            }),
            row("PropertyInfo[] GetProperties();", |a| {
                Ok(array(properties(a)?.iter().map(property)))
            }),
            row("PropertyInfo GetProperty(string name);", |a| {
                let wanted = a.text(0)?;
                ok(properties(a)?
                    .iter()
                    .find(|name| **name == wanted)
                    .map(property))
            }),
            row("static Type GetType(string typeName);", |a| {
                let name = a.text(0)?;
                let found = TypeOf::named(name.rsplit('.').next().unwrap_or_default());
                ok((found.full_name() == name.as_str() && name.contains('.'))
                    .then(|| handle(found)))
            }),
            row("static TypeCode GetTypeCode(Type type);", |a| {
                let name = &a.object::<TypeOf>(0)?.name;
                let codes = TypeOf::enumeration_named("TypeCode");
                ok(codes.map(|codes| codes.constant(codes.number_of(name, false).unwrap_or(1))))
            }),
        ],
    ),
    Type::new(
        "System.Reflection",
        "class PropertyInfo",
        &[
            row("string Name;", |a| a.field("Name")),
            row("object GetValue(object obj, object[] index = null);", |a| {
                let name = Name::new(a.field("Name")?.to_text()?);
                crate::dispatch::get(a.call, a.at(0), &name)
            }),
        ],
    )
    .help("Only anonymous types list their properties."),
    Type::enumeration(
        "System",
        "enum TypeCode",
        "Empty Object DBNull Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 \
         Single Double Decimal DateTime String=18",
    ),
    Type::new(
        "System",
        "class Enum : IFormattable",
        &[
            row("bool HasFlag(Enum flag);", |a| {
                let (all, flag) = Constant::of(a.this)
                    .zip(Constant::of(a.at(0)))
                    .ok_or_else(|| a.no_overload())?;
                ok(all.value & flag.value == flag.value)
            }),
            row("static string[] GetNames(Type enumType);", |a| {
                Ok(array(enumeration(a)?.names()))
            }),
            row("static dynamic[] GetValues(Type enumType);", |a| {
                let of = enumeration(a)?;
                Ok(array(of.numbers().map(|value| of.constant(value))))
            }),
            row("static string GetName(Type enumType, object value);", |a| {
                ok(enumeration(a)?.name_of(constant_number(a, 1)?))
            }),
            row(
                "static object ToObject(Type enumType, object value);",
                |a| Ok(enumeration(a)?.constant(constant_number(a, 1)?)),
            ),
            row(
                "static bool IsDefined(Type enumType, object value);",
                |a| match string(a.at(1)) {
                    Some(name) => ok(enumeration(a)?.number_of(&name, false).is_some()),
                    None => ok(enumeration(a)?.name_of(constant_number(a, 1)?).is_some()),
                },
            ),
            row(
                "static object Parse(Type enumType, string value, bool ignoreCase = false);",
                |a| {
                    let (of, text) = (enumeration(a)?, a.text(1)?);
                    let value = of.parse(&text, a.flag(2)?);
                    value.map(|value| of.constant(value)).ok_or_else(|| {
                        exception::argument(format!("Requested value '{text}' was not found."))
                    })
                },
            ),
            row(
                "static bool TryParse<T>(string value, out dynamic result); \
                 static bool TryParse<T>(string value, bool ignoreCase, out dynamic result);",
                |a| {
                    let of = enumeration(a)?;
                    let value = of.parse(&a.text_or_empty(1)?, a.count() == 4 && a.flag(2)?);
                    a.try_out(value.map(|value| of.constant(value)), of.constant(0))
                },
            ),
        ],
    ),
    Type::new(
        "System",
        "class Tuple<A, B, C, D, E, F, G> : IComparable",
        &[
            row("void new(params dynamic[] items);", |a| {
                Record::tuple("Tuple", a.values.to_vec())
            }),
            row(
                "static Tuple<A> Create<A>(A a); \
                 static Tuple<A, B> Create<A, B>(A a, B b); \
                 static Tuple<A, B, C> Create<A, B, C>(A a, B b, C c); \
                 static dynamic Create(dynamic a, dynamic b, dynamic c, dynamic d, \
                     params dynamic[] more);",
                |a| Record::tuple("Tuple", a.values.to_vec()),
            ),
            ITEMS,
        ],
    ),
    Type::new(
        "System",
        "struct ValueTuple<A, B, C, D, E, F, G> : IComparable",
        &[
            row(
                "void new(params dynamic[] items); static dynamic Create(params dynamic[] items);",
                |a| Record::tuple("ValueTuple", a.values.to_vec()),
            ),
            ITEMS,
        ],
    ),
    Type::new(
        "System",
        "class Lazy<T>",
        &[
            row("void new(Func<T> valueFactory);", |a| {
                Ok(Record::library(
                    "Lazy",
                    &["factory", "made"],
                    [a.at(0).clone()],
                ))
            }),
            row("bool IsValueCreated;", |a| {
                ok(a.field("factory")?.is_unit())
            }),
            row("T Value;", |a| {
                let factory = a.field("factory")?;
                if !factory.is_unit() {
                    let made = a.call.invoke(&factory, &[])?;
                    _ = a.set_field("made", made)?;
                    _ = a.set_field("factory", ())?;
                }
                a.field("made")
            }),
        ],
    ),
    Type::new(
        "System",
        "struct Guid : IFormattable",
        &[
            row(
                "void new(string g); void new(byte[] b); static Guid Parse(string input);",
                |a| match string(a.required(0)?) {
                    Some(text) => Guid::parse(&text)
                        .map(handle)
                        .ok_or_else(|| exception::malformed("Unrecognized Guid format.", &text)),
                    None => match uuid::Uuid::from_slice_le(&bytes(a.call, a.at(0))?) {
                        Ok(id) => Ok(handle(Guid(id))),
                        Err(_) => Err(exception::argument(
                            "Byte array for GUID must be exactly 16 bytes long.",
                        )),
                    },
                },
            ),
            row(
                "static bool TryParse(string input, out Guid result);",
                |a| {
                    a.try_out(
                        Guid::parse(&a.text_or_empty(0)?).map(handle),
                        handle(Guid::default()),
                    )
                },
            ),
            row("static Guid Empty;", |_| Ok(handle(Guid::default()))),
            row("static Guid NewGuid();", |a| {
                Ok(handle(Guid(a.call.session().new_guid())))
            }),
            row("byte[] ToByteArray();", |a| {
                Ok(byte_array(&a.this::<Guid>()?.0.to_bytes_le()))
            }),
        ],
    ),
];

const ITEMS: Member = stored("A Item1; B Item2; C Item3; D Item4; E Item5; F Item6; G Item7;");

fn compare_to(a: &mut Args) -> Result {
    match (Number::of(a.this), Number::of(a.at(0))) {
        // The narrow types give the difference.
        (Some(Number::Integer(kind, left)), Some(Number::Integer(other, right)))
            if kind < Kind::Int32 && kind == other =>
        {
            ok((left - right) as i64)
        }
        _ => ok(Comparer::Natural.compare(a.call, a.this, a.at(0))?),
    }
}

fn enumeration(a: &Args) -> Result<Arc<Enumeration>> {
    TypeOf::argument(a.required(0)?)?
        .enumeration()
        .ok_or_else(|| exception::argument("Type provided must be an Enum."))
}

fn constant_number(a: &Args, position: usize) -> Result<i64> {
    Constant::of(a.at(position)).map_or_else(|| a.int(position), |constant| Ok(constant.value))
}

fn properties(a: &Args) -> Result<Rc<[Text]>> {
    let this = a.this::<TypeOf>()?;
    this.properties
        .clone()
        .ok_or_else(|| unsupported(format!("reflection on `{}`", this.name)))
}

fn property(name: &Text) -> Value {
    Record::library("PropertyInfo", &["Name"], [name.clone().into()])
}
