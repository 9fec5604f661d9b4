//! Conversions, and the defaults of types.

use bscript_source::{Code, Fault, Span};

use super::operands::Operand;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::ClassKind;

/// How far a conversion is, where it is not a number of steps. The nearest overload wins.
const TO_NULLABLE: usize = 10;
const TO_ANCESTOR: usize = 20;
const TO_UNKNOWN: usize = 100;
const TO_OBJECT: usize = 200;
const BY_OPERATOR: usize = 300;

impl Lowerer<'_> {
    /// How far the implicit conversion is, if there is one. An unknown type may be anything.
    pub fn distance(&mut self, from: &Type, to: &Type) -> Option<usize> {
        self.built_in_distance(from, to).or_else(|| {
            self.conversion_operator(from, to, false)
                .map(|_| BY_OPERATOR)
        })
    }

    fn built_in_distance(&mut self, from: &Type, to: &Type) -> Option<usize> {
        match (from, to) {
            _ if from == to => Some(0),
            _ if to.is("Object") => Some(TO_OBJECT),
            _ if to.is_unknown() => Some(TO_UNKNOWN),
            _ if from.is_unknown() => Some(0),
            (Type::Null, _) => (!self.is_value_type(to)).then_some(TO_ANCESTOR),
            (_, Type::Nullable(inner)) => {
                Some(self.built_in_distance(from.underlying(), inner)? + TO_NULLABLE)
            }
            _ if names_xml(from, to) => Some(BY_OPERATOR),
            _ if to.is_numeric() => from.widening(to),
            (Type::Array(item, _), Type::Array(wanted, _))
                if wanted.is("Object") && self.is_value_type(item) =>
            {
                None
            }
            (Type::Tuple(a), Type::Tuple(b)) => (a.len() == b.len()).then_some(1),
            _ => {
                let ancestors = self.ancestors(from);
                let steps = ancestors
                    .iter()
                    .position(|ancestor| ancestor.same_shape(to))?;
                let mut distance = if steps == 0 { 0 } else { TO_ANCESTOR + steps };
                for (a, b) in ancestors[steps].parts().into_iter().zip(to.parts()) {
                    // A `List<int>` is no `List<long>`.
                    let varies = a == b || !(a.is_numeric() && b.is_numeric());
                    distance += self.built_in_distance(a, b).filter(|_| varies)?.min(2);
                }
                Some(distance)
            }
        }
    }

    /// The type that all of these convert to.
    pub fn common_type(&mut self, types: &[Type]) -> Type {
        let mut common = Type::Null;
        for ty in types {
            common = match (common, ty) {
                (a, b) if a == *b => a,
                (a, b) if a.is_unknown() || b.is_unknown() => return Type::Dynamic,
                (Type::Null, b) => b.clone(),
                (a, Type::Null) => a,
                (a, b) if self.distance(b, &a).is_some() => a,
                (a, b) if self.distance(&a, b).is_some() => b.clone(),
                _ => return Type::Dynamic,
            };
        }
        if types.contains(&Type::Null) {
            self.nullable(common)
        } else {
            common
        }
    }

    fn conversion_operator(
        &mut self,
        from: &Type,
        to: &Type,
        explicit: bool,
    ) -> Option<super::symbols::Found> {
        let names: &[&str] = if explicit {
            &["op_Implicit", "op_Explicit"]
        } else {
            &["op_Implicit"]
        };
        let owners = [from, to]
            .into_iter()
            .filter(|ty| matches!(ty, Type::Own(..)) && !from.is_unknown());
        let mut operators = Vec::new();
        for owner in owners {
            names
                .iter()
                .for_each(|name| operators.extend(self.members(owner, name)));
        }
        operators.into_iter().find(|found| {
            let takes = found.symbol.parameters().first();
            found.symbol.ty.same_shape(to)
                && takes.is_some_and(|p| self.built_in_distance(from, &p.ty).is_some())
        })
    }

    fn by_operator(
        &mut self,
        value: &Value,
        to: &Type,
        explicit: bool,
        span: Span,
    ) -> Option<Node> {
        if self.built_in_distance(&value.ty, to).is_some() {
            return None;
        }
        let operator = self.conversion_operator(&value.ty, to, explicit)?;
        let operands = vec![Operand::value(value.clone(), span)];
        Some(self.call_static(vec![operator], operands, span)?.code)
    }

    /// The implicit conversion of an assignment, argument or `return`.
    pub fn convert(&mut self, value: Value, to: &Type, span: Span) -> Node {
        if let Some(code) = self.by_operator(&value, to, false, span) {
            return code;
        }
        if let Some(collection) = self.as_library_type(&value, to, span) {
            return collection;
        }
        let (source, target) = (value.ty.underlying(), to.underlying());
        let refused = match (source.is_numeric(), target.is_numeric()) {
            (true, true) => {
                source.is_fractional() && source != target && source.widening(target).is_none()
            }
            _ => source.is_primitive() && target.is_primitive() && source != target,
        };
        if refused
            || value.ty == Type::Null && matches!(value.code, Node::Null) && self.is_value_type(to)
        {
            let message = format!(
                "`{}` does not convert to `{}`",
                self.describe(&value.ty),
                self.describe(to)
            );
            let hint = match target.name() {
                "String" => "call `ToString()` on it".to_owned(),
                name if source.is("String") => format!("use `Convert.To{name}(...)`"),
                _ if refused => format!("write the cast `({})`", self.describe(to)),
                _ => format!("declare it as `{}?`", self.describe(to)),
            };
            return self
                .fail(Fault::new(Code::WrongType, message).hint(hint), span)
                .code;
        }
        match (source, target) {
            (Type::Null, _) => value.code,
            (Type::Own(..), _) if self.kind(&value.ty) == Some(ClassKind::Struct) => {
                self.copy_struct(value, span)
            }
            (Type::Tuple(from), Type::Tuple(items))
                if value.ty.parts() != to.parts() && from.len() == items.len() =>
            {
                let mut steps = Vec::new();
                let tuple = self.pin(value, &mut steps);
                let item = |(index, (_, ty)): (usize, &(_, Type))| {
                    let item = self.tuple_item(tuple.clone(), index, span);
                    self.convert(item, ty, span)
                };
                let items = Node::Array(items.iter().enumerate().map(item).collect());
                Node::call("__tuple", [items], span).after(steps)
            }
            _ if source == target => value.code,
            _ if target.is_numeric() || names_xml(source, target) => {
                self.cast_code(value.code, to, span)
            }
            _ if source.is_numeric() && self.kind(target) == Some(ClassKind::Enum) => {
                self.cast_code(value.code, to, span)
            }
            _ => value.code,
        }
    }

    /// A struct is copied with the structs in it.
    fn copy_struct(&mut self, value: Value, span: Span) -> Node {
        let mut steps = Vec::new();
        let copy = Value::new(Node::call("__copy", [value.code], span), value.ty);
        let copy = self.pin(copy, &mut steps);
        for (name, ty) in self.fields(&copy.ty) {
            if matches!(ty, Type::Own(..))
                && self.kind(&ty) == Some(ClassKind::Struct)
                && self.descend(span)
            {
                let inner = Value::new(intrinsic::get(copy.code.clone(), &name, span), ty);
                steps.push(intrinsic::set(
                    copy.code.clone(),
                    &name,
                    self.copy_struct(inner, span),
                    span,
                ));
                self.ascend();
            }
        }
        copy.code.after(steps)
    }

    /// `(to)value`
    pub fn cast(&mut self, value: Value, to: &Type, span: Span) -> Node {
        if let Some(code) = self.by_operator(&value, to, true, span) {
            return code;
        }
        if value.ty.is_nullable() && self.is_value_type(to) {
            let present = self.present_value(value, span);
            return self.cast(present, to, span);
        }
        if let Some(collection) = self.as_library_type(&value, to, span) {
            return collection;
        }
        let upward = !value.ty.is_unknown()
            && !to.underlying().is_numeric()
            && self.distance(&value.ty, to).is_some();
        match to {
            Type::Dynamic | Type::Failed | Type::Function(..) => value.code,
            Type::Parameter(_) if value.ty != *to => self.cast_code(value.code, to, span),
            _ if value.ty == *to || upward || to.is("Object") => value.code,
            _ if self.checks_overflow && to.is_numeric() => {
                Node::call("__checked_cast", [value.code, self.reify(to, span)], span)
            }
            _ => self.cast_code(value.code, to, span),
        }
    }

    fn cast_code(&mut self, code: Node, to: &Type, span: Span) -> Node {
        match (code, self.reify(to, span)) {
            (Node::Integer(whole), _) if to.is("Double") => Node::Float(whole as f64),
            // The name of a script's enum, or of a type argument, has no place for the `?`.
            (code, ty) if to.is_nullable() && !matches!(ty, Node::Text(_)) => {
                let mut steps = Vec::new();
                let code = self.pin(Value::dynamic(code), &mut steps).code;
                let cast = Node::call("__cast", [code.clone(), ty], span);
                intrinsic::is_null(code, span)
                    .choose(Node::Null, cast, span)
                    .after(steps)
            }
            (code, ty) => Node::call("__cast", [code, ty], span),
        }
    }

    /// `value is ty`
    pub fn has_type(&mut self, value: Node, ty: &Type, span: Span) -> Node {
        Node::call("__is", [value, self.reify(ty.underlying(), span)], span)
    }

    /// `default(ty)`
    pub fn default_value(&mut self, ty: &Type, span: Span) -> Node {
        match ty {
            _ if ty.is("Int32") => Node::Integer(0),
            _ if ty.is("Boolean") => Node::Boolean(false),
            Type::Library(name, parts) if ty.is("KeyValuePair") && parts.len() == 2 => {
                let parts = parts.iter().map(|ty| self.default_value(ty, span));
                Node::call("__new", [Node::text(name)].into_iter().chain(parts), span)
            }
            Type::Tuple(items) => {
                let items = items
                    .iter()
                    .map(|(_, ty)| self.default_value(ty, span))
                    .collect();
                Node::call("__tuple", [Node::Array(items)], span)
            }
            Type::Own(..) if self.kind(ty) == Some(ClassKind::Struct) => {
                self.blank_instance(ty, span)
            }
            _ if self.is_value_type(ty) || matches!(ty, Type::Parameter(_)) => {
                Node::call("__default", [self.reify(ty, span)], span)
            }
            _ => Node::Null,
        }
    }

    /// The library cannot know `default(T)`, and gives null in its place.
    pub fn or_default(&mut self, code: Node, ty: &Type, span: Span) -> Node {
        match self.default_value(ty, span) {
            Node::Null => code,
            default => code.operator("??", default, span),
        }
    }
}

/// The one implicit conversion that the library's classes define.
fn names_xml(from: &Type, to: &Type) -> bool {
    from.is("String") && (to.is("XName") || to.is("XNamespace"))
}
