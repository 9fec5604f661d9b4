//! The embedding program's data, as scripts see it.

mod arguments;
mod serializer;

use std::sync::Arc;

use bscript_runtime::{Array, Call, Function, Map, Name, Object, Result, Value, ValueExt, handle};
use bscript_source::{Code, Fault};
use serde::Serialize;

pub(crate) use arguments::arguments;

/// Any serializable value, converted once so that many renders and threads can share it.
///
/// Scripts read it in place and cannot change it. A struct's fields keep their order, and match in
/// any letter case, with or without underscores: C#'s `DataType` finds `data_type`.
#[derive(Clone)]
pub struct Data(Datum);

#[derive(Clone)]
enum Datum {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Box<str>),
    List(Arc<[Datum]>),
    Record(Arc<Record>),
}

struct Record {
    shape: Arc<Shape>,
    values: Box<[Datum]>,
}

/// The field names that like records share.
struct Shape {
    /// For [`Name::slot`].
    key: usize,
    names: indexmap::IndexSet<Box<str>>,
}

impl Data {
    /// Converts `value`. It fails for a map whose keys are not text or numbers, an integer beyond
    /// 64 bits, or a value nested past the limit.
    pub fn new(value: &impl Serialize) -> std::result::Result<Data, Fault> {
        let converted = value.serialize(&mut serializer::Converter::default());
        converted.map(Data).map_err(|error| {
            Fault::new(
                Code::BadArgument,
                format!("cannot give this data to a script: {error}"),
            )
        })
    }

    pub(crate) fn to_value(&self) -> Value {
        self.0.to_value()
    }

    pub(crate) fn to_properties(&self) -> std::result::Result<Map, Fault> {
        match &self.0 {
            Datum::Null => Ok(Map::new()),
            Datum::Record(record) => Ok(record.to_map()),
            _ => Err(Fault::new(
                Code::BadProperty,
                "a template's properties must be given as a struct or a map",
            )),
        }
    }
}

impl Datum {
    #[inline]
    fn to_value(&self) -> Value {
        match self {
            Datum::Null => Value::UNIT,
            Datum::Bool(value) => (*value).into(),
            Datum::Int(number) => (*number).into(),
            Datum::Float(number) => (*number).into(),
            Datum::Text(text) => (&**text).into(),
            Datum::List(items) => handle(ListObject(items.clone())),
            Datum::Record(record) => handle(RecordObject(record.clone())),
        }
    }
}

impl Record {
    #[inline]
    fn field(&self, name: &Name) -> Option<&Datum> {
        let names = &self.shape.names;
        let loose = |name: &str| name.to_lowercase().replace('_', "");
        let find = |name: &str| {
            let wanted = std::cell::LazyCell::new(|| loose(name));
            names
                .get_index_of(name)
                .or_else(|| names.iter().position(|known| loose(known) == *wanted))
        };
        self.values.get(name.slot(self.shape.key, find)?)
    }

    fn to_map(&self) -> Map {
        self.shape
            .names
            .iter()
            .zip(&self.values)
            .map(|(name, value)| ((**name).into(), value.to_value()))
            .collect()
    }
}

struct ListObject(Arc<[Datum]>);

impl Object for ListObject {
    fn type_name(&self) -> &str {
        "list"
    }

    fn count(&self) -> Option<usize> {
        Some(self.0.len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.0.get(position).map(Datum::to_value)
    }
}

struct RecordObject(Arc<Record>);

impl Object for RecordObject {
    fn type_name(&self) -> &str {
        "record"
    }

    fn get(&self, _: &mut Call, name: &Name) -> Result<Option<Value>> {
        Ok(self.0.field(name).map(Datum::to_value))
    }

    fn lend_text(&self, name: &Name, take: &mut dyn FnMut(&str)) -> bool {
        let Some(Datum::Text(text)) = self.0.field(name) else {
            return false;
        };
        take(text);
        true
    }

    fn member_names(&self) -> Vec<String> {
        self.0
            .shape
            .names
            .iter()
            .map(|name| name.to_string())
            .collect()
    }

    fn methods(&self) -> &'static [Function] {
        // Rhai's own would sort the fields by name.
        fn listed(record: &Value, list: fn(&Record) -> Array) -> Result {
            record
                .downcast::<RecordObject>()
                .map(|record| list(&record.0).into())
                .ok_or_else(|| record.mismatch("a record"))
        }
        static METHODS: &[Function] = &[
            Function::new(
                &["keys"],
                "record",
                "Its field names, in order.",
                |_, given| {
                    listed(&given[0], |record| {
                        record
                            .shape
                            .names
                            .iter()
                            .map(|name| (&**name).into())
                            .collect()
                    })
                },
            ),
            Function::new(
                &["values"],
                "record",
                "Its values, in order.",
                |_, given| {
                    listed(&given[0], |record| {
                        record.values.iter().map(Datum::to_value).collect()
                    })
                },
            ),
        ];
        METHODS
    }

    fn contains(&self, _: &mut Call, key: &Value) -> Result<Option<bool>> {
        Ok(Some(
            self.0.shape.names.contains(key.expect_text()?.as_str()),
        ))
    }

    fn plain(&self) -> Option<Value> {
        Some(self.0.to_map().into())
    }

    fn equals(&self, other: &dyn Object) -> Option<bool> {
        Arc::ptr_eq(&self.0, &other.downcast_ref::<RecordObject>()?.0).then_some(true)
    }
}
