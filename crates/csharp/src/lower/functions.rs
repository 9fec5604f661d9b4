//! The bodies of methods, lambdas and local functions.

use std::rc::Rc;

use bscript_source::{Code, Fault, Span};

use super::jumps::Frame;
use super::names::Methods;
use super::operands::Operand;
use super::scope::Local;
use super::symbols::{Parameter, Storage, Symbol};
use super::type_names::type_argument_key;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic, iterator};
use crate::tree::{self, Body, Expr, Passing, TypeName};

/// The function being lowered.
pub struct Function {
    returns: Type,
    /// The types of the values that it returns.
    returned: Vec<Type>,
    pub frames: Vec<Frame>,
    /// The variable that holds the result while a `finally` runs.
    pub result: Option<Rc<str>>,
    yields: bool,
}

impl Function {
    pub fn new(returns: Type) -> Function {
        Function {
            returns,
            returned: Vec::new(),
            frames: Vec::new(),
            result: None,
            yields: false,
        }
    }
}

/// The Rhai names of a function's parameters, and its body.
pub type Routine = (Vec<Rc<str>>, Vec<Node>);

impl Lowerer<'_> {
    /// Lowers a function in a scope of its own, and gives the type that it returns.
    pub fn function_code(
        &mut self,
        returns: Type,
        span: Span,
        work: impl FnOnce(&mut Self) -> Routine,
    ) -> (Routine, Type) {
        let outer = std::mem::replace(&mut self.function, Function::new(returns));
        self.outer_functions.push(outer);
        let mut parameters = Vec::new();
        let mut body = self.with_inline_variables(|this| {
            let (names, body) = this.scoped(work);
            parameters = names;
            body
        });
        let outer = self.outer_functions.remove(self.outer_functions.len() - 1);
        let function = std::mem::replace(&mut self.function, outer);
        if let Some(result) = &function.result {
            body.insert(0, Node::declare(result, Node::Null));
        }
        if function.yields {
            let items = iterator(&self.fresh(""), &parameters, body, span);
            let is_walk = function.returns.is("IEnumerator");
            body = vec![if is_walk {
                intrinsic::method(items, "GetEnumerator", [], span)
            } else {
                items
            }];
        }
        let returns = match function.returns {
            Type::Dynamic => self.common_type(&function.returned),
            declared => declared,
        };
        ((parameters, body), returns)
    }

    pub fn closure(
        &mut self,
        returns: Type,
        span: Span,
        work: impl FnOnce(&mut Self) -> Routine,
    ) -> Value {
        let ((parameters, body), returns) = self.function_code(returns, span, work);
        Value::new(Node::Closure(parameters, body), returns)
    }

    pub fn body(&mut self, body: &Body) -> Vec<Node> {
        match body {
            Body::Block(statements) => self.block(statements),
            Body::Value(value) if self.function.returns == Type::Void => vec![self.effect(value)],
            Body::Value(value) => vec![self.result(value)],
        }
    }

    fn result(&mut self, expr: &Expr) -> Node {
        let returns = self.function.returns.clone();
        let value = self.expr_for(expr, &returns);
        self.function.returned.push(value.ty.clone());
        self.convert(value, &returns, expr.span)
    }

    pub fn returning(&mut self, value: Option<&Expr>) -> Vec<Node> {
        let value = match value {
            Some(text) if self.outer_functions.len() == 1 && self.is_in_template_body => {
                self.replace_output(text)
            }
            Some(value) => self.result(value),
            None => self
                .local(CONSTRUCTED)
                .map_or(Node::Null, |object| object.code),
        };
        self.leave_function(value)
    }

    /// A template's body is a method that returns its text, so `return text;` replaces the output.
    fn replace_output(&mut self, text: &Expr) -> Node {
        let (span, template) = (text.span, || Node::text("Template"));
        let (text, mut steps) = (self.expr(text), Vec::new());
        let text = self.pin(text, &mut steps).code;
        let output = Node::call(
            "__static",
            [template(), Node::text("GenerationEnvironment")],
            span,
        );
        steps.push(intrinsic::method(output, "Clear", [], span));
        Node::call(
            "__call_static",
            [template(), Node::text("Write"), text],
            span,
        )
        .after(steps)
    }

    pub fn yielding(&mut self, value: &Expr) -> Node {
        if !matches!(self.function.returns.name(), "IEnumerable" | "IEnumerator") {
            let message = "`yield` belongs in a method that returns `IEnumerable` or `IEnumerator`";
            return self
                .fail(Fault::new(Code::WrongType, message), value.span)
                .code;
        }
        self.function.yields = true;
        let element = self
            .function
            .returns
            .parts()
            .first()
            .map_or(Type::Dynamic, |ty| (*ty).clone());
        Node::Yield(self.converted(value, &element).into())
    }

    pub fn declare_parameter(
        &mut self,
        name: &Rc<str>,
        passing: Passing,
        ty: Type,
        span: Span,
    ) -> Rc<str> {
        let variable = self.fresh(name);
        self.bind(
            name,
            Value::new(parameter_value(&variable, passing, span), ty),
        );
        variable
    }

    /// Declares a function's parameters, and then its type arguments.
    pub fn declare_parameters(&mut self, symbol: &Symbol, span: Span) -> Vec<Rc<str>> {
        let declare =
            |p: &Parameter| self.declare_parameter(&p.name, p.passing, p.ty.clone(), span);
        let mut names: Vec<_> = symbol.parameters().iter().map(declare).collect();
        for parameter in &symbol.type_parameters {
            names.push(self.declare(&type_argument_key(parameter), Type::Dynamic));
        }
        names
    }

    pub fn lambda(
        &mut self,
        written: Option<&[tree::Parameter]>,
        body: &Body,
        wanted: &Type,
        span: Span,
    ) -> Value {
        let (given, returns) = signature(wanted);
        let mut types = Vec::new();
        let closure = self.closure(returns, span, |this| {
            let mut names = Vec::new();
            for index in 0..written.map_or(given.len(), <[_]>::len) {
                let parameter = written.and_then(|written| written.get(index));
                let ty = match parameter.map(|parameter| &parameter.ty) {
                    None | Some(TypeName::Inferred) => {
                        given.get(index).cloned().unwrap_or(Type::Dynamic)
                    }
                    Some(ty) => this.ty(ty),
                };
                types.push(ty.clone());
                names.push(match parameter {
                    Some(parameter) => {
                        this.declare_parameter(&parameter.name.text, parameter.passing, ty, span)
                    }
                    None => this.fresh(""),
                });
            }
            (names, this.body(body))
        });
        Value::new(
            closure.code,
            Type::Function(types.into(), closure.ty.into()),
        )
    }

    /// A method as a value: `names.Select(Quote)`.
    pub fn delegate(&mut self, mut methods: Methods, wanted: &Type, span: Span) -> Value {
        let (mut types, returns) = signature(wanted);
        let first = methods.candidates.first().map(|found| found.symbol.clone());
        if !matches!(wanted, Type::Function(..)) {
            if !wanted.is_unknown() {
                return self.uncalled(&methods.name);
            }
            types = vec![Type::Dynamic; first.map_or(1, |symbol| symbol.parameters().len())];
        }
        let mut steps = Vec::new();
        self.pin_receiver(&mut methods, &mut steps);
        let closure = self.closure(returns.clone(), span, |this| {
            let names: Vec<_> = types.iter().map(|_| this.fresh("")).collect();
            let operand = |(name, ty): (&Rc<str>, &Type)| {
                Operand::value(Value::new(Node::variable(name), ty.clone()), span)
            };
            let result =
                this.call_methods(methods, names.iter().zip(&types).map(operand).collect());
            this.function.returned.push(result.ty.clone());
            (names, vec![this.convert(result, &returns, span)])
        });
        Value::new(
            closure.code.after(steps),
            Type::Function(types.into(), closure.ty.into()),
        )
    }

    /// `first + second`: a delegate that calls both. Either may be null.
    pub fn combined_delegates(&mut self, first: Value, second: Value, span: Span) -> Value {
        let (ty, mut steps) = (first.ty.clone(), Vec::new());
        let [first, second] = [first, second].map(|delegate| self.pin(delegate, &mut steps).code);
        let parameters: Vec<_> = signature(&ty).0.iter().map(|_| self.fresh("")).collect();
        let invoke = |delegate: &Node| {
            let arguments = parameters.iter().map(Node::variable);
            Node::call(
                "__invoke",
                [delegate.clone()].into_iter().chain(arguments),
                span,
            )
        };
        let both = Node::Closure(parameters.clone(), vec![invoke(&first), invoke(&second)]);
        let lacks_one = intrinsic::is_null(first.clone(), span).operator(
            "||",
            intrinsic::is_null(second.clone(), span),
            span,
        );
        let code = lacks_one.choose(first.operator("??", second, span), both, span);
        Value::new(code.after(steps), ty)
    }

    pub fn uncalled(&mut self, method: &tree::Name) -> Value {
        let fault = Fault::new(
            Code::WrongType,
            format!("`{}` is a method, not a value", method.text),
        );
        self.fail(
            fault.hint(format!("call it: `{}()`", method.text)),
            method.span,
        )
    }

    /// The signature of a function, as a member of the current class.
    pub fn function_symbol(&mut self, function: &tree::Function, storage: Storage) -> Symbol {
        let type_parameters: Vec<_> = function
            .type_parameters
            .iter()
            .map(|name| name.text.clone())
            .collect();
        self.with_type_parameters(&type_parameters.clone(), |this| Symbol {
            type_parameters,
            parameters: Some(this.parameters(&function.parameters)),
            ..Symbol::field(
                &function.name.text,
                this.ty(&function.returns),
                storage,
                this.class(),
            )
        })
    }

    pub fn parameters(&mut self, written: &[tree::Parameter]) -> Vec<Parameter> {
        let parameter = |written: &tree::Parameter| Parameter {
            name: written.name.text.clone(),
            passing: written.passing,
            ty: self.ty(&written.ty),
            default: written.default.clone(),
        };
        written.iter().map(parameter).collect()
    }

    pub fn with_type_parameters<T>(
        &mut self,
        names: &[Rc<str>],
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut scope = self.type_scope.clone();
        scope.parameters.extend_from_slice(names);
        self.within(scope, work)
    }

    /// Gives the variable that will hold a local function, and its signature.
    pub fn declare_local_function(&mut self, function: &tree::Function) -> (Rc<str>, Rc<Symbol>) {
        let variable = self.fresh(&function.name.text);
        let symbol = Rc::new(self.function_symbol(function, Storage::Closure(variable.clone())));
        self.define(&function.name.text, Local::Function(symbol.clone()));
        (variable, symbol)
    }

    pub fn local_function(&mut self, function: &tree::Function, symbol: &Symbol) -> Node {
        let span = function.name.span;
        let work = |this: &mut Self| {
            let parameters = this.declare_parameters(symbol, span);
            (
                parameters,
                function
                    .body
                    .iter()
                    .flat_map(|body| this.body(body))
                    .collect(),
            )
        };
        self.with_type_parameters(&symbol.type_parameters, |this| {
            this.closure(symbol.ty.clone(), span, work).code
        })
    }
}

/// The name by which a constructor's `return;` finds what to give back.
pub const CONSTRUCTED: &str = "<constructed>";

/// What reads a parameter.
pub fn parameter_value(variable: &Rc<str>, passing: Passing, span: Span) -> Node {
    match passing {
        Passing::Reference | Passing::Out => Node::call("__read", [Node::variable(variable)], span),
        _ => Node::variable(variable),
    }
}

fn signature(ty: &Type) -> (Vec<Type>, Type) {
    match ty {
        Type::Function(parameters, returns) => (parameters.to_vec(), (**returns).clone()),
        _ => (Vec::new(), Type::Dynamic),
    }
}
