//! The lists and records of a [`Tree`], as scripts handle them.

use std::rc::Rc;
use std::sync::Arc;

use bscript_metadata::{Decimal, Value as Cell};

use super::cell_value;
use super::tree::{Item, Shape, Tree};
use crate::value::rehandle;
use crate::{
    Array, Call, Cursor, Function, Map, Name, Object, Result, Scalar, Value, ValueExt, handle,
};

/// One run's hold on a tree, so that threads which share the tree do not fight over its count.
#[allow(clippy::redundant_allocation)]
type Local = Rc<Arc<Tree>>;

/// A list or a record.
pub(super) struct Branch {
    tree: Local,
    item: Item,
    /// A record's [`Shape::key`], at hand for each read of a field.
    key: usize,
}

impl Branch {
    #[inline]
    fn new(tree: &Local, item: Item) -> Branch {
        let key = match item {
            Item::Record { shape, .. } => tree.shapes[shape as usize].key,
            _ => 0,
        };
        Branch {
            tree: tree.clone(),
            item,
            key,
        }
    }

    #[inline]
    pub fn value(tree: &Local, item: Item) -> Value {
        match item {
            Item::Null => Value::UNIT,
            Item::Bool(value) => value.into(),
            Item::Int(number) => number.into(),
            Item::Unsigned(number) => {
                cell_value(&Cell::Decimal(Decimal::from_scaled(number.into(), 0)))
            }
            Item::Float(number) => number.into(),
            Item::Text { start, end } => tree.text[start as usize..end as usize].into(),
            Item::List { .. } | Item::Record { .. } => handle(Branch::new(tree, item)),
        }
    }

    /// A record's names, and its values onwards.
    #[inline]
    fn record(&self) -> Option<(&Shape, &[Item])> {
        let Item::Record { first, shape } = self.item else {
            return None;
        };
        Some((
            &self.tree.shapes[shape as usize],
            &self.tree.items[first as usize..],
        ))
    }

    #[inline]
    fn list(&self) -> Option<&[Item]> {
        let Item::List { first, count } = self.item else {
            return None;
        };
        Some(&self.tree.items[first as usize..][..count as usize])
    }

    #[inline(always)]
    fn field(&self, name: &Name) -> Option<&Item> {
        let Item::Record { first, .. } = self.item else {
            return None;
        };
        self.tree
            .items
            .get(first as usize + name.slot(self.key, |name| self.position(name))?)
    }

    #[cold]
    fn position(&self, name: &str) -> Option<usize> {
        let (shape, _) = self.record()?;
        let loose = |name: &str| name.to_lowercase().replace('_', "");
        shape.names.get_index_of(name).or_else(|| {
            let wanted = self.tree.is_loose.then(|| loose(name))?;
            shape.names.iter().position(|known| loose(known) == wanted)
        })
    }

    fn fields(&self) -> impl Iterator<Item = (&str, Item)> {
        let (shape, values) = self.record().unzip();
        let names = shape.into_iter().flat_map(|shape| &shape.names);
        names
            .map(|name| &**name)
            .zip(values.unwrap_or_default().iter().copied())
    }

    fn of(value: &Value) -> Result<Rc<Branch>> {
        value.downcast().ok_or_else(|| value.mismatch("a map"))
    }
}

/// Rhai's own would copy the record, and sort its fields by name.
const RECORD_METHODS: &[Function] = &[
    Function::new(&["keys"], "map", "Its keys, in order.", |_, given| {
        Ok(Array::from_iter(Branch::of(&given[0])?.fields().map(|(name, _)| name.into())).into())
    }),
    Function::new(&["values"], "map", "Its values, in order.", |_, given| {
        let record = Branch::of(&given[0])?;
        Ok(Array::from_iter(
            record
                .fields()
                .map(|(_, item)| Branch::value(&record.tree, item)),
        )
        .into())
    }),
    Function::new(
        &["get"],
        "map, key",
        "The value, or `()`.",
        |call, given| {
            let found = Branch::of(&given[0])?.get(call, &Name::new(given[1].expect_text()?))?;
            Ok(found.unwrap_or_default())
        },
    ),
    Function::new(&["len"], "map", "How many keys it has.", |_, given| {
        let count = Branch::of(&given[0])?
            .record()
            .map_or(0, |(shape, _)| shape.names.len());
        Ok(Value::from_int(count as i64))
    }),
];

impl Object for Branch {
    fn type_name(&self) -> &str {
        if self.list().is_some() {
            "array"
        } else {
            "map"
        }
    }

    fn is_frozen(&self) -> bool {
        true
    }

    fn get(&self, _: &mut Call, name: &Name) -> Result<Option<Value>> {
        Ok(self
            .field(name)
            .map(|&item| Branch::value(&self.tree, item)))
    }

    fn lend_text(&self, name: &Name, take: &mut dyn FnMut(&str)) -> bool {
        match self.field(name) {
            Some(&Item::Text { start, end }) => take(&self.tree.text[start as usize..end as usize]),
            Some(&Item::Int(number)) => take(itoa::Buffer::new().format(number)),
            _ => return false,
        }
        true
    }

    fn scalar(&self, name: &Name) -> Option<Scalar> {
        match *self.field(name)? {
            Item::Int(number) => Some(Scalar::Int(number)),
            Item::Bool(value) => Some(Scalar::Bool(value)),
            _ => None,
        }
    }

    fn count_of(&self, name: &Name) -> Option<usize> {
        let Item::List { count, .. } = *self.field(name)? else {
            return None;
        };
        Some(count as usize)
    }

    fn member_names(&self) -> Vec<String> {
        self.fields().map(|(name, _)| name.to_owned()).collect()
    }

    fn methods(&self) -> &'static [Function] {
        if self.list().is_some() {
            &[]
        } else {
            RECORD_METHODS
        }
    }

    fn count(&self) -> Option<usize> {
        self.list().map(<[_]>::len)
    }

    fn item(&self, position: usize) -> Option<Value> {
        Some(Branch::value(&self.tree, *self.list()?.get(position)?))
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        let Item::List { first, count } = self.item else {
            return Ok(None);
        };
        let positions = first as usize..first as usize + count as usize;
        Ok(Some(Box::new(Walk {
            tree: self.tree.clone(),
            positions,
        })))
    }

    fn contains(&self, _: &mut Call, key: &Value) -> Result<Option<bool>> {
        let has = |(shape, _): (&Shape, _)| Ok(shape.names.contains(key.expect_text()?.as_str()));
        self.record().map(has).transpose()
    }

    fn plain(&self) -> Option<Value> {
        let entry = |(name, item): (&str, _)| (name.into(), Branch::value(&self.tree, item));
        self.record()
            .map(|_| Map::from_iter(self.fields().map(entry)).into())
    }

    fn equals(&self, other: &dyn Object) -> Option<bool> {
        let other = other.downcast_ref::<Branch>()?;
        (Arc::ptr_eq(&self.tree, &other.tree) && self.item == other.item).then_some(true)
    }
}

struct Walk {
    tree: Local,
    positions: std::ops::Range<usize>,
}

impl Cursor for Walk {
    fn next(&mut self, _: &mut Call) -> Result<Option<Value>> {
        let position = Iterator::next(&mut self.positions);
        Ok(position.map(|position| Branch::value(&self.tree, self.tree.items[position])))
    }

    fn next_into(&mut self, _: &mut Call, slot: &mut Value) -> Result<bool> {
        let Some(position) = Iterator::next(&mut self.positions) else {
            return Ok(false);
        };
        match self.tree.items[position] {
            item @ Item::Record { .. } => rehandle(slot, Branch::new(&self.tree, item)),
            item => *slot = Branch::value(&self.tree, item),
        }
        Ok(true)
    }

    fn fewest_left(&self) -> usize {
        self.positions.len()
    }
}
