//! JSON as scripts' values.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::TreeBuilder;
use crate::Value;

pub(super) fn parse(text: &str) -> serde_json::Result<Value> {
    let (mut tree, mut json) = (
        TreeBuilder::for_json(text.len()),
        serde_json::Deserializer::from_str(text),
    );
    Reader {
        tree: &mut tree,
        is_key: false,
    }
    .deserialize(&mut json)?;
    json.end()?;
    Ok(tree.finish().value())
}

/// Reads one value or key into the tree.
struct Reader<'a> {
    tree: &'a mut TreeBuilder,
    is_key: bool,
}

impl Reader<'_> {
    fn inner(&mut self, is_key: bool) -> Reader<'_> {
        Reader {
            tree: self.tree,
            is_key,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.tree.null();
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.tree.bool(value);
        Ok(())
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.tree.int(number);
        Ok(())
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.tree.unsigned(number);
        Ok(())
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.tree.float(number);
        Ok(())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        if self.is_key {
            self.tree.key(text);
            return Ok(());
        }
        self.tree.text(text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.tree.open().map_err(Error::custom)?;
        while items.next_element_seed(self.inner(false))?.is_some() {}
        self.tree.close_list().map_err(Error::custom)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        self.tree.open().map_err(Error::custom)?;
        while entries.next_key_seed(self.inner(true))?.is_some() {
            entries.next_value_seed(self.inner(false))?;
        }
        self.tree.close_record().map_err(Error::custom)
    }
}
