//! `new`: objects, arrays, anonymous types and tuples.

use std::rc::Rc;

use bscript_source::{Code, Fault, Span};

use super::names::{Meaning, Methods, Receiver, Usage};
use super::operands::Operand;
use super::symbols::CONSTRUCTOR;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{Argument, ClassKind, Expr, ExprKind, Item, Name, TypeName};

impl Lowerer<'_> {
    pub fn new_object(
        &mut self,
        written: &TypeName,
        arguments: &[Argument],
        items: &[Item],
        span: Span,
    ) -> Value {
        let ty = self.ty(written);
        if let (Type::Function(..) | Type::Nullable(_), [only]) = (&ty, arguments) {
            return Value::new(self.converted(&only.value, &ty), ty);
        }
        let operands = self.operands(arguments);
        let code = match (&ty, self.kind(&ty)) {
            (Type::Failed, _) => return Value::failed(),
            (_, Some(ClassKind::Interface)) => {
                let message = format!(
                    "`{}` is an interface, so `new` cannot make one",
                    self.describe(&ty)
                );
                return self.fail(Fault::new(Code::WrongType, message), span);
            }
            _ if operands.is_empty() && (ty.is_nullable() || self.is_value_type(&ty)) => {
                self.default_value(&ty, span)
            }
            (Type::Own(..), _) => self.new_instance(&ty, operands, span),
            (Type::Library(..), _) => {
                self.construct(Receiver::Type(ty.clone()), &ty, operands, span)
            }
            (Type::Parameter(_), _) if operands.is_empty() => self.new_of_parameter(&ty, span),
            _ => return self.unsupported(&format!("`new {}(...)`", self.describe(&ty)), span),
        };
        if items.is_empty() {
            return Value::new(code, ty);
        }
        let mut steps = Vec::new();
        let object = self.pin(Value::new(code, ty), &mut steps);
        self.initialise(&object, items, &mut steps);
        Value::new(object.code.after(steps), object.ty)
    }

    pub fn new_instance(&mut self, ty: &Type, operands: Vec<Operand>, span: Span) -> Node {
        let blank = Value::new(self.blank_instance(ty, span), ty.clone());
        self.construct(Receiver::Exactly(blank), ty, operands, span)
    }

    /// `new T()`. The library cannot make a script's classes, so each is tried by name first.
    fn new_of_parameter(&mut self, parameter: &Type, span: Span) -> Node {
        let wanted = self.reify(parameter, span);
        let mut branches = Vec::new();
        for class in 1..self.classes.len() {
            let ty = self.own_type(class);
            let constructors = self.members(&ty, CONSTRUCTOR);
            if ty.parts().is_empty() && !self.fits(&constructors, &[], &[], false).is_empty() {
                let test = Node::call("__eq", [wanted.clone(), self.reify(&ty, span)], span);
                branches.push((
                    test,
                    Value::dynamic(self.new_instance(&ty, Vec::new(), span)),
                ));
            }
        }
        let other = Value::dynamic(Node::call("__new", [wanted], span));
        self.first_true(branches, other, span).code
    }

    /// Calls a constructor of `ty`. A script's is given a blank object, and gives it back.
    pub fn construct(
        &mut self,
        receiver: Receiver,
        ty: &Type,
        operands: Vec<Operand>,
        span: Span,
    ) -> Node {
        let methods = Methods {
            receiver,
            name: Name::new(CONSTRUCTOR, span),
            type_arguments: Vec::new(),
            candidates: self.members(ty, CONSTRUCTOR),
        };
        self.call_methods(methods, operands).code
    }

    fn initialise(&mut self, object: &Value, items: &[Item], steps: &mut Vec<Node>) {
        for item in items {
            let receiver = Receiver::Object(object.clone());
            let (read, source) = match item {
                Item::Value(value) => {
                    steps.push(self.add_item(receiver, value));
                    continue;
                }
                Item::Member(name, source) => {
                    let member = self.member(receiver, name, Vec::new(), Usage::Read);
                    (self.value_of(member, &Type::Dynamic, name.span), source)
                }
                Item::Index(arguments, source) => {
                    let operands = self.operands(arguments);
                    (self.index(receiver, operands, source.span), source)
                }
            };
            if let ExprKind::Items(inner) = &*source.kind {
                let member = self.pin(read, steps);
                self.initialise(&member, inner, steps);
            } else if let Some(place) = self.place(read, None, source.span) {
                steps.push(place.write(self.converted(source, &place.value.ty)));
            }
        }
    }

    fn add_item(&mut self, collection: Receiver, item: &Expr) -> Node {
        let values = match &*item.kind {
            ExprKind::Items(items) => self.values(items),
            _ => vec![item],
        };
        let operand = |value| Operand::plain(self.form(value), item.span);
        let operands = values.into_iter().map(operand).collect();
        match self.member(
            collection,
            &Name::new("Add", item.span),
            Vec::new(),
            Usage::Call,
        ) {
            Meaning::Methods(methods) => self.call_methods(methods, operands).code,
            _ => Node::Null,
        }
    }

    /// The items of a list that can hold only values.
    fn values<'e>(&mut self, items: &'e [Item]) -> Vec<&'e Expr> {
        let value = |item: &'e Item| match item {
            Item::Value(value) => value,
            Item::Member(_, value) | Item::Index(_, value) => {
                self.fail(
                    Fault::new(Code::ScriptSyntax, "this list holds values, with no names"),
                    value.span,
                );
                value
            }
        };
        items.iter().map(value).collect()
    }

    pub fn new_array(
        &mut self,
        element: &TypeName,
        rank: usize,
        lengths: &[Expr],
        items: Option<&[Item]>,
        span: Span,
    ) -> Value {
        let declared = (!matches!(element, TypeName::Inferred)).then(|| self.ty(element));
        if let Some(items) = items {
            return self.array_of(declared, rank, items, span);
        }
        let element = declared.unwrap_or(Type::Dynamic);
        let mut arguments = vec![self.default_value(&element, span)];
        arguments.extend(
            lengths
                .iter()
                .map(|length| self.converted(length, &Type::int())),
        );
        Value::new(
            Node::call("__new_array", arguments, span),
            Type::Array(element.into(), rank),
        )
    }

    /// `int[] sizes = { 1, 2 };`
    pub fn bare_items(&mut self, items: &[Item], wanted: &Type, span: Span) -> Value {
        match wanted {
            Type::Array(element, rank) => {
                self.array_of(Some((**element).clone()), *rank, items, span)
            }
            Type::Failed => Value::failed(),
            _ => self.fail(
                Fault::new(
                    Code::WrongType,
                    "a list in braces needs `new` and a type before it",
                ),
                span,
            ),
        }
    }

    fn array_of(
        &mut self,
        declared: Option<Type>,
        rank: usize,
        items: &[Item],
        span: Span,
    ) -> Value {
        let (mut lengths, mut leaves) = (vec![items.len()], self.values(items));
        for _ in 1..rank {
            let rows = std::mem::take(&mut leaves);
            let mut length = None;
            for row in rows {
                match &*row.kind {
                    ExprKind::Items(items) if *length.get_or_insert(items.len()) == items.len() => {
                        leaves.extend(self.values(items))
                    }
                    _ => {
                        return self.fail(
                            Fault::new(
                                Code::WrongType,
                                "the rows of an array must be lists of one length",
                            ),
                            row.span,
                        );
                    }
                }
            }
            lengths.push(length.unwrap_or(0));
        }
        let wanted = declared.clone().unwrap_or(Type::Dynamic);
        let values: Vec<_> = leaves
            .iter()
            .map(|leaf| (self.expr_for(leaf, &wanted), leaf.span))
            .collect();
        let types: Vec<_> = values.iter().map(|(value, _)| value.ty.clone()).collect();
        let element = declared.unwrap_or_else(|| self.common_type(&types));
        let codes = values
            .into_iter()
            .map(|(value, span)| self.convert(value, &element, span))
            .collect();
        let code = match rank {
            1 => self.array(codes, &element, span),
            _ => self.grid(codes, &lengths, span),
        };
        Value::new(code, Type::Array(element.into(), rank))
    }

    pub fn array(&mut self, items: Vec<Node>, element: &Type, span: Span) -> Node {
        let element = Some(element.name())
            .filter(|name| !name.is_empty())
            .map(Node::text);
        Node::call(
            "__array",
            [Node::Array(items)].into_iter().chain(element),
            span,
        )
    }

    /// An array of several dimensions, from its items row by row.
    fn grid(&mut self, items: Vec<Node>, lengths: &[usize], span: Span) -> Node {
        let number = |value: usize| Node::Integer(value as i64);
        let empty = Node::call(
            "__new_array",
            [Node::Null]
                .into_iter()
                .chain(lengths.iter().copied().map(number)),
            span,
        );
        let mut steps = Vec::new();
        let grid = self.pin(Value::dynamic(empty), &mut steps).code;
        for (mut position, item) in items.into_iter().enumerate() {
            let mut arguments = vec![item];
            for length in lengths.iter().rev() {
                arguments.push(number(position % length));
                position /= length;
            }
            arguments.push(grid.clone());
            steps.push(Node::call("__set_index", arguments.into_iter().rev(), span));
        }
        grid.after(steps)
    }

    pub fn record(&mut self, items: &[Item], span: Span) -> Value {
        let (mut fields, mut types) = (Vec::new(), Vec::new());
        for item in items {
            let (name, source) = match item {
                Item::Member(name, source) => (Some(name.text.clone()), source),
                Item::Value(source) | Item::Index(_, source) => (implied_name(source), source),
            };
            let Some(name) = name else {
                let fault = Fault::new(
                    Code::ScriptSyntax,
                    "this member of an anonymous type needs a name",
                );
                return self.fail(fault.hint("write `Name = ` before it"), source.span);
            };
            let value = self.expr(source);
            types.push((name.clone(), value.ty.clone()));
            fields.push((name, self.convert(value.clone(), &value.ty, span)));
        }
        Value::new(
            Node::call("__anonymous", intrinsic::columns(fields), span),
            Type::Record(types.into()),
        )
    }

    pub fn tuple(&mut self, items: &[Argument], wanted: &Type, span: Span) -> Value {
        let wanted = if matches!(wanted, Type::Tuple(_)) {
            wanted.parts()
        } else {
            Vec::new()
        };
        let (mut codes, mut types) = (Vec::new(), Vec::new());
        for (index, item) in items.iter().enumerate() {
            let value = match wanted.get(index).filter(|ty| !ty.is_unknown()) {
                Some(ty) => Value::new(self.converted(&item.value, ty), (*ty).clone()),
                None => self.expr(&item.value),
            };
            let name = item.name.as_ref().map(|name| name.text.clone());
            types.push((
                name.or_else(|| implied_name(&item.value))
                    .unwrap_or_default(),
                value.ty,
            ));
            codes.push(value.code);
        }
        Value::new(
            Node::call("__tuple", [Node::Array(codes)], span),
            Type::Tuple(types.into()),
        )
    }
}

/// `new { table.Name }` has a member `Name`.
fn implied_name(mut source: &Expr) -> Option<Rc<str>> {
    while let ExprKind::IfPresent(_, access) = &*source.kind {
        source = access;
    }
    match &*source.kind {
        ExprKind::Name(name, _) | ExprKind::Member(_, name, _) => Some(name.text.clone()),
        _ => None,
    }
}
