//! Objects that are named fields: a script's own, anonymous ones, tuples and simple library ones.

use bscript_runtime::{Map, Name};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::prelude::*;

/// A class that a script declares.
pub struct Class {
    pub name: Text,
    pub ancestors: Vec<Text>,
    /// By name, then by number of arguments. Accessors are named `get X` and `set X`.
    methods: FxHashMap<Box<str>, Vec<(Option<usize>, Value)>>,
}

impl Class {
    pub fn new(name: Text, ancestors: Vec<Text>, closures: Map) -> Self {
        let mut methods = FxHashMap::<_, Vec<_>>::default();
        for (key, closure) in closures {
            let (name, count) = key.split_once('/').unwrap_or((&key, ""));
            methods
                .entry(name.into())
                .or_default()
                .push((count.parse().ok(), closure));
        }
        Self {
            name,
            ancestors,
            methods,
        }
    }
}

impl Object for Class {
    fn type_name(&self) -> &str {
        "class"
    }
}

#[derive(Clone)]
pub enum Shape {
    Anonymous(Rc<[Text]>),
    Script(Rc<Class>, Rc<[Text]>),
    Library(&'static str, &'static [&'static str]),
}

#[derive(Clone)]
pub struct Record {
    pub shape: Shape,
    pub fields: RefCell<Vec<Value>>,
}

const ITEMS: &[&str] = &[
    "Item1", "Item2", "Item3", "Item4", "Item5", "Item6", "Item7", "Item8", "Item9", "Item10",
    "Item11", "Item12",
];

impl Record {
    pub fn new(shape: Shape, fields: Vec<Value>) -> Self {
        Self {
            shape,
            fields: fields.into(),
        }
    }

    /// A library object. Fields that are given no value are null.
    pub fn library(
        name: &'static str,
        names: &'static [&'static str],
        fields: impl Into<Vec<Value>>,
    ) -> Value {
        let mut fields = fields.into();
        fields.resize(names.len(), Value::UNIT);
        handle(Self::new(Shape::Library(name, names), fields))
    }

    pub fn tuple(name: &'static str, items: Vec<Value>) -> Result {
        let names = ITEMS
            .get(..items.len())
            .ok_or_else(|| unsupported("a tuple of more than 12 items"))?;
        Ok(Self::library(name, names, items))
    }

    pub fn pair(key: Value, value: Value) -> Value {
        Self::library("KeyValuePair", &["Key", "Value"], [key, value])
    }

    pub fn class(&self) -> Option<&Class> {
        if let Shape::Script(class, _) = &self.shape {
            Some(class)
        } else {
            None
        }
    }

    /// Whether `Equals` compares its fields.
    pub fn has_value_equality(&self) -> bool {
        match &self.shape {
            Shape::Anonymous(_) => true,
            Shape::Library(name, _) => matches!(*name, "Tuple" | "ValueTuple" | "KeyValuePair"),
            Shape::Script(class, _) => class.ancestors.iter().any(|name| name == "ValueType"),
        }
    }

    fn slot(&self, name: &str) -> Option<usize> {
        match &self.shape {
            Shape::Anonymous(names) | Shape::Script(_, names) => {
                names.iter().position(|known| known == name)
            }
            Shape::Library(_, names) => names.iter().position(|known| *known == name),
        }
    }

    pub fn find(&self, name: &str) -> Option<Value> {
        self.fields.borrow().get(self.slot(name)?).cloned()
    }

    /// A field, or null.
    pub fn value(&self, name: &str) -> Value {
        self.find(name).unwrap_or_default()
    }

    /// Sets a field, and says whether there is one.
    pub fn put(&self, name: &str, value: Value) -> bool {
        let mut fields = self.fields.borrow_mut();
        self.slot(name)
            .and_then(|slot| fields.get_mut(slot))
            .map(|field| *field = value)
            .is_some()
    }
}

/// Calls a method or accessor that a script's class has, if `this` is of such a class.
pub fn call_method(
    call: &mut Call,
    this: &Value,
    name: &str,
    arguments: &[Value],
) -> Result<Option<Value>> {
    let Some(method) = method(this, name, arguments.len()) else {
        return Ok(None);
    };
    let arguments: SmallVec<[_; 4]> = std::iter::once(this).chain(arguments).cloned().collect();
    call.invoke(&method, &arguments).map(Some)
}

pub fn method(this: &Value, name: &str, count: usize) -> Option<Value> {
    let record = this.downcast::<Record>()?;
    let overloads = record.class()?.methods.get(name)?;
    overloads
        .iter()
        .find(|(takes, _)| takes.is_none_or(|takes| takes == count))
        .map(|(_, closure)| closure.clone())
}

impl Object for Record {
    fn type_name(&self) -> &str {
        match &self.shape {
            Shape::Anonymous(_) => "anonymous type",
            Shape::Script(class, _) => &class.name,
            Shape::Library(name, _) => name,
        }
    }

    fn get(&self, call: &mut Call, name: &Name) -> Result<Option<Value>> {
        match (self.find(name.as_str()), self.class()) {
            // Rhai code reads a property too. A getter sees a copy, as this has no handle to give.
            (None, Some(_)) if crate::dispatch::is_rhai(call) => {
                call_method(call, &handle(self.clone()), &format!("get {name}"), &[])
            }
            (field, _) => Ok(field),
        }
    }

    fn lend_text(&self, name: &Name, take: &mut dyn FnMut(&str)) -> bool {
        let fields = self.fields.borrow();
        let text = self
            .slot(name.as_str())
            .and_then(|slot| fields.get(slot)?.as_immutable_string_ref().ok());
        text.map(|text| take(&text)).is_some()
    }

    fn set(&self, _: &mut Call, name: &Name, value: Value) -> Result<bool> {
        Ok(self.put(name.as_str(), value))
    }

    fn member_names(&self) -> Vec<String> {
        match &self.shape {
            Shape::Anonymous(names) | Shape::Script(_, names) => {
                names.iter().map(Text::to_string).collect()
            }
            Shape::Library(_, names) => names.iter().map(|&name| name.into()).collect(),
        }
    }
}
