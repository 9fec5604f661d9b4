//! Classes that inherit from one of the library's collections. An object of such a class holds
//! the collection in a field, and the inherited members are used on that.

use bscript_source::Span;

use super::names::Receiver;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::ClassKind;

/// The field that holds the collection.
pub const COLLECTION: &str = "<collection>";

impl Lowerer<'_> {
    /// Whether this is a class of the library whose objects are sequences.
    pub fn is_collection(&mut self, ty: &Type) -> bool {
        matches!(ty, Type::Library(..))
            && self.kind(ty) == Some(ClassKind::Class)
            && self.ancestors(ty).iter().any(|base| base.is("IEnumerable"))
    }

    /// The collection inside an object of a script's class, if that inherits from one.
    pub fn inner_collection(&mut self, object: &Value, span: Span) -> Option<Value> {
        if !matches!(object.ty, Type::Own(..)) {
            return None;
        }
        let mut ancestors = self.ancestors(&object.ty).into_iter();
        let ty = ancestors.find(|base| self.is_collection(base))?;
        let code = intrinsic::get(object.code.clone(), COLLECTION, span);
        Some(Value::new(code, ty))
    }

    /// What a library member is used on, in place of `receiver`.
    pub fn library_receiver(&mut self, receiver: &Receiver, name: &str, span: Span) -> Receiver {
        let is_any_objects = self.library.members("Object", name).is_some();
        let inner = match receiver {
            _ if is_any_objects => None,
            Receiver::Object(object) => self.inner_collection(object, span),
            Receiver::Exactly(base) => {
                let own = Value::new(base.code.clone(), self.own_type(self.class()));
                self.inner_collection(&own, span)
            }
            _ => None,
        };
        inner.map_or_else(|| receiver.clone(), Receiver::Object)
    }

    /// The collection inside `value`, where a collection of the library is wanted.
    pub fn as_library_type(&mut self, value: &Value, to: &Type, span: Span) -> Option<Node> {
        if !matches!(to, Type::Library(..)) || to.is("Object") {
            return None;
        }
        let mut steps = Vec::new();
        self.inner_collection(value, span)?;
        let object = self.pin(value.clone(), &mut steps);
        let inner = self.inner_collection(&object, span)?.code;
        let is_null = intrinsic::is_null(object.code, span);
        Some(is_null.choose(Node::Null, inner, span).after(steps))
    }
}
