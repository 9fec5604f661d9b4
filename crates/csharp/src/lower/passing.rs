//! The code of a call, once its method is chosen.

use bscript_source::Span;

use super::names::{Methods, Receiver, Usage};
use super::operands::{Fit, Form, Operand};
use super::symbols::{CONSTRUCTOR, INDEXER, Storage, Symbol};
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{ExprKind, Passing};

/// What runs before and after a call, for its `out` and `ref` arguments.
#[derive(Default)]
struct Around {
    before: Vec<Node>,
    after: Vec<Node>,
}

impl Lowerer<'_> {
    pub fn pin_operands(&mut self, operands: &mut [Operand], steps: &mut Vec<Node>) {
        for operand in operands
            .iter_mut()
            .filter(|operand| operand.passing == Passing::Value)
        {
            if let Form::Value(value) = &mut operand.form {
                *value = self.pin(value.clone(), steps);
            }
        }
    }

    pub fn pin_receiver(&mut self, methods: &mut Methods, steps: &mut Vec<Node>) {
        if let Receiver::Object(object) | Receiver::Exactly(object) = &mut methods.receiver {
            *object = self.pin(object.clone(), steps);
        }
    }

    fn pass(&mut self, operand: Operand, wanted: &Type, around: &mut Around) -> Value {
        let span = operand.span;
        let value = match operand.form {
            Form::Value(value) => value,
            Form::Untyped(expr) => self.expr_for(expr, wanted),
            Form::Methods(methods) => self.delegate(methods, wanted, span),
            Form::Variable(name) => self.declare_inline(&name, wanted.clone()),
        };
        let ty = value.ty.clone();
        if operand.passing == Passing::Value {
            return Value::new(self.convert(value, wanted, span), ty);
        }
        if let Node::Call(reader, cell, _) = &value.code
            && let ("__read", [cell]) = (&**reader, &cell[..])
        {
            return Value::new(cell.clone(), ty);
        }
        let Some(place) = self.place(value, Some(&mut around.before), span) else {
            return Value::failed();
        };
        // The cell is filled as the argument's turn comes, since earlier ones may change the place.
        let cell = self.fresh("cell");
        around.before.push(Node::declare(&cell, Node::Null));
        let fill = Node::assign(
            &cell,
            Node::call("__cell", [place.value.code.clone()], span),
        );
        let result = self.or_default(
            Node::call("__read", [Node::variable(&cell)], span),
            &ty,
            span,
        );
        around.after.push(place.write(result));
        Value::new(Node::Variable(cell).after(vec![fill]), ty)
    }

    fn surround(&mut self, call: Node, Around { mut before, after }: Around) -> Node {
        if after.is_empty() {
            return call.after(before);
        }
        let result = self.pin(Value::dynamic(call), &mut before);
        before.extend(after);
        result.code.after(before)
    }

    /// Passes operands as they stand, converted to as many `types` as there are.
    pub fn pass_in_order(
        &mut self,
        operands: Vec<Operand>,
        types: &[Type],
        call: impl FnOnce(Vec<Node>) -> Node,
    ) -> Node {
        let mut around = Around::default();
        let types = types.iter().chain(std::iter::repeat(&Type::Dynamic));
        let pass = |(operand, wanted): (Operand, &Type)| {
            if operand.name.is_some() {
                self.unsupported("a named argument in this call", operand.span);
            }
            self.pass(operand, wanted, &mut around).code
        };
        let arguments = operands.into_iter().zip(types).map(pass).collect();
        self.surround(call(arguments), around)
    }

    /// The arguments of each parameter. Lambdas are lowered in order, and what each returns
    /// informs the next. Unless `exact`, nothing is converted.
    fn pass_to(
        &mut self,
        fit: &mut Fit,
        mut operands: Vec<Operand>,
        exact: bool,
        around: &mut Around,
    ) -> Vec<Vec<Node>> {
        if !fit.positions.is_sorted() {
            self.pin_operands(&mut operands, &mut around.before);
        }
        let symbol = fit.found.symbol.clone();
        let mut arguments = vec![Vec::new(); symbol.parameters().len()];
        for (index, operand) in operands.into_iter().enumerate() {
            let declared = fit.wanted(index).clone();
            let is_typed = operand.ty().is_some();
            let wanted = match declared.substitute(&fit.found.bindings) {
                Type::Function(parameters, _) if !exact => {
                    Type::Function(parameters, Type::Dynamic.into())
                }
                _ if !exact && is_typed => Type::Dynamic,
                wanted => wanted,
            };
            let value = self.pass(operand, &wanted, around);
            if let (false, Type::Function(_, declared), Type::Function(_, actual)) =
                (is_typed, &declared, &value.ty)
            {
                self.infer(
                    declared,
                    actual,
                    &symbol.type_parameters,
                    &mut fit.found.bindings,
                );
            }
            arguments[fit.positions[index]].push(value.code);
        }
        arguments
    }

    fn default_argument(&mut self, symbol: &Symbol, position: usize, fit: &Fit) -> Node {
        let parameter = &symbol.parameters()[position];
        let ty = parameter.ty.substitute(&fit.found.bindings);
        let Some(default) = &parameter.default else {
            return Node::Null;
        };
        match symbol.storage {
            // Only the caller knows what `T` is.
            _ if matches!(&*default.kind, ExprKind::Default(_)) => {
                self.default_value(&ty, default.span)
            }
            Storage::Function(_) => {
                self.in_class(symbol.owner, |this| this.converted(default, &ty))
            }
            _ => self.converted(default, &ty),
        }
    }

    /// Calls a method, constructor or indexer of the script.
    pub fn call_own(
        &mut self,
        methods: &Methods,
        mut fit: Fit,
        operands: Vec<Operand>,
        span: Span,
    ) -> Value {
        let symbol = fit.found.symbol.clone();
        let mut around = Around::default();
        let mut object = methods
            .receiver
            .object()
            .filter(|_| !symbol.is_static)
            .cloned();
        if !fit.positions.is_sorted() {
            object = object.map(|object| self.pin(object, &mut around.before));
        }
        let may_be_array = operands.last().and_then(Operand::ty) == Some(&Type::Dynamic);
        let given = self.pass_to(&mut fit, operands, true, &mut around);
        let mut arguments = Vec::new();
        for (position, mut given) in given.into_iter().enumerate() {
            let gathers = fit.spreads && symbol.parameters()[position].passing == Passing::Rest;
            arguments.push(match gathers {
                true if may_be_array && given.len() == 1 => self.as_array(given.remove(0), span),
                true => Node::call("__array", [Node::Array(given)], span),
                false => given
                    .pop()
                    .unwrap_or_else(|| self.default_argument(&symbol, position, &fit)),
            });
        }
        let bindings = &fit.found.bindings;
        let dispatches = self.dispatches(&fit.found, &methods.receiver);
        for parameter in symbol.type_parameters.iter().filter(|_| !dispatches) {
            arguments.push(self.reify(
                &Type::Parameter(parameter.clone()).substitute(bindings),
                span,
            ));
        }
        let code = match (&symbol.storage, object) {
            (Storage::Closure(variable), _) => Node::call(
                "__invoke",
                [Node::variable(variable)].into_iter().chain(arguments),
                span,
            ),
            (_, None) if !symbol.is_static => return self.needs_object(&symbol.name, span),
            (Storage::Function(function), object) if !dispatches => {
                self.faults.note_call(function);
                let first = [self.shared()]
                    .into_iter()
                    .chain(object.map(|object| object.code));
                Node::call(function, first.chain(arguments), span)
            }
            _ => self.by_name(methods, span)(arguments),
        };
        Value::new(self.surround(code, around), symbol.ty.substitute(bindings))
    }

    /// The value if it is an array, and else an array of it alone.
    fn as_array(&mut self, value: Node, span: Span) -> Node {
        let mut steps = Vec::new();
        let value = self.pin(Value::dynamic(value), &mut steps).code;
        let alone = Node::call("__array", [Node::Array(vec![value.clone()])], span);
        self.has_type(value.clone(), &Type::named("Array"), span)
            .choose(value, alone, span)
            .after(steps)
    }

    /// Calls the library. `fits` are the declarations that may be meant, and has at least one.
    pub fn call_library(
        &mut self,
        methods: &Methods,
        mut fits: Vec<Fit>,
        operands: Vec<Operand>,
        span: Span,
    ) -> Value {
        let mut fit = fits.remove(0);
        let symbol = fit.found.symbol.clone();
        let result = |fit: &Fit| fit.found.symbol.ty.substitute(&fit.found.bindings);
        let agrees = |other: &Fit| {
            let wanted = |fit: &Fit, index| fit.wanted(index).substitute(&fit.found.bindings);
            (0..operands.len()).all(|index| wanted(&fit, index) == wanted(other, index))
        };
        // Of declarations that agree, the first is the most derived.
        fits.retain(|other| !agrees(other));
        let is_certain = fits.iter().all(|other| result(other) == result(&fit));

        let mut around = Around::default();
        let given = self.pass_to(&mut fit, operands, fits.is_empty(), &mut around);
        let mut arguments = Vec::new();
        for parameter in &symbol.type_parameters {
            if !symbol.parameters().iter().any(|p| p.ty.mentions(parameter)) {
                arguments.push(self.reify(
                    &Type::Parameter(parameter.clone()).substitute(&fit.found.bindings),
                    span,
                ));
            }
        }
        let last = given.iter().rposition(|given| !given.is_empty());
        for (position, given) in given.into_iter().enumerate() {
            if given.is_empty() && Some(position) < last {
                arguments.push(self.default_argument(&symbol, position, &fit));
            }
            arguments.extend(given);
        }
        let ty = if is_certain {
            result(&fit)
        } else {
            Type::Dynamic
        };
        let code = self.with_static_types(methods, &symbol, arguments, &ty, span);
        Value::new(self.surround(code, around), ty)
    }

    /// A call of the library, with what only the static types tell. `ty` is its result's.
    fn with_static_types(
        &mut self,
        methods: &Methods,
        symbol: &Symbol,
        mut arguments: Vec<Node>,
        ty: &Type,
        span: Span,
    ) -> Node {
        let mut methods = methods.clone();
        methods.receiver = match &methods.receiver {
            Receiver::Object(object) if symbol.is_static => Receiver::Type(object.ty.clone()),
            other => self.library_receiver(other, &symbol.name, span),
        };
        match (&*symbol.name, &mut methods.receiver) {
            ("DefaultIfEmpty", _) if arguments.is_empty() => {
                let element = self.element(ty);
                arguments.push(self.default_value(&element, span));
            }
            ("Serialize", _) => self.writes_json = true,
            // A list has a method of this name too, which changes it.
            ("Reverse", Receiver::Object(items)) if symbol.is_extension => {
                items.code = intrinsic::method(items.code.clone(), "AsEnumerable", [], span);
            }
            _ => {}
        }
        let code = self.by_name(&methods, span)(arguments);
        match &*symbol.name {
            "Min" | "Max" if symbol.is_extension && self.is_value_type(ty) => {
                let message = "Sequence contains no elements";
                let empty = intrinsic::raise("InvalidOperationException", message, span);
                code.operator("??", empty, span)
            }
            "Deserialize" if !symbol.type_parameters.is_empty() => self.read_json(code, ty, span),
            name if name.ends_with("OrDefault") || matches!(name, "Find" | "FindLast") => {
                self.or_default(code, ty, span)
            }
            _ => code,
        }
    }

    /// Calls what no declaration describes. The library finds it, or says why not, as it runs.
    pub fn call_undeclared(
        &mut self,
        methods: Methods,
        operands: Vec<Operand>,
        span: Span,
    ) -> Value {
        let (name, mut ty) = (&methods.name, Type::Dynamic);
        if let Receiver::Object(object) = &methods.receiver
            && (object.ty == Type::Dynamic || name.text.contains('_') || &*name.text == "len")
            && name
                .text
                .starts_with(|first: char| first.is_ascii_lowercase())
            && !self.own_member_names.contains(&name.text)
        {
            // No .NET method is spelt so: this is one of Rhai's, such as `len`.
            let call = |rest: Vec<Node>| {
                Node::call(
                    &name.text,
                    [object.code.clone()].into_iter().chain(rest),
                    span,
                )
            };
            return Value::dynamic(self.pass_in_order(operands, &[], call));
        }
        let receiver = match &methods.receiver {
            Receiver::Type(ty) => Some(ty),
            other => other.object().map(|object| &object.ty),
        };
        if let Some(receiver) = receiver.filter(|_| methods.candidates.is_empty()) {
            let exists = matches!(&*name.text, INDEXER | CONSTRUCTOR)
                || self.may_have_member(receiver, &name.text, Usage::Call);
            if !exists || *receiver == Type::Failed {
                ty = self.unknown_member(receiver, name, Usage::Call).ty;
            }
        }
        // Of the library's generic methods, only these cannot infer their type.
        let takes_type = matches!(&*name.text, "OfType" | "Cast" | "Field");
        let types = methods.type_arguments.iter().filter(|_| takes_type);
        let types: Vec<_> = types.map(|ty| self.reify(ty, span)).collect();
        let call = self.by_name(&methods, span);
        let code = self.pass_in_order(operands, &[], |arguments| call([types, arguments].concat()));
        Value::new(code, ty)
    }

    /// What makes a call that is looked up by name as the program runs.
    fn by_name(&mut self, methods: &Methods, span: Span) -> impl FnOnce(Vec<Node>) -> Node + use<> {
        let (name, mut steps) = (Node::Text(methods.name.text.clone()), Vec::new());
        let (function, first): (&str, _) = match (&methods.receiver, &*methods.name.text) {
            (Receiver::Nothing, function) => (function, Vec::new()),
            (Receiver::Type(ty), CONSTRUCTOR) => ("__new", vec![self.reify(ty, span)]),
            (Receiver::Type(ty), _) => ("__call_static", vec![self.static_owner(ty, span), name]),
            (Receiver::Object(object), INDEXER) => ("__index", vec![object.code.clone()]),
            (Receiver::Object(object), _) => {
                ("__call", vec![self.unnested(object, &mut steps), name])
            }
            // Calling it by name would reach the override again.
            (Receiver::Exactly(_), name) => {
                self.unsupported(&format!("`base.{name}` of a library type"), span);
                ("__call", Vec::new())
            }
        };
        let function = function.into();
        move |arguments| {
            Node::Call(function, first.into_iter().chain(arguments).collect(), span).after(steps)
        }
    }

    /// A receiver, with the start of its chain of calls moved to `steps`. Each call nests one level
    /// deeper in Rhai, and `text.Append(a).Append(b)...` can go on for hundreds.
    fn unnested(&mut self, receiver: &Value, steps: &mut Vec<Node>) -> Node {
        const LONGEST: usize = 16;
        let mut code = receiver.code.clone();
        if let Node::Block(nodes) = code {
            *steps = nodes;
            code = steps.pop().unwrap_or(Node::Null);
        }
        let mut chain = std::iter::successors(Some(&code), |node| match node {
            Node::Call(_, arguments, _) => arguments.first(),
            _ => None,
        });
        match chain.nth(LONGEST) {
            Some(_) => self.pin(Value::dynamic(code), steps).code,
            None => code,
        }
    }
}
