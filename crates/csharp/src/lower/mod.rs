//! From the syntax tree to Rhai, in one pass that resolves names, finds static types and reports
//! what is unknown. Each file adds the methods for one subject to [`Lowerer`].

mod access;
mod call;
mod catalog;
mod classes;
mod collections;
mod control;
mod convert;
mod declare;
mod define;
mod exceptions;
mod expr;
mod faults;
mod functions;
mod json;
mod jumps;
mod names;
mod objects;
mod operands;
mod operators;
mod passing;
mod patterns;
mod scope;
mod state;
mod statements;
mod symbols;
mod type_names;
mod types;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bscript_source::{Diagnostic, Span, limits};

use self::declare::Definition;
use self::define::write_field;
use self::faults::Faults;
use self::functions::Function;
use self::scope::Scope;
use self::symbols::{Class, Field, Header, Symbol, TEMPLATE};
use self::type_names::TypeScope;
use self::types::{ClassId, Type};
use crate::Library;
use crate::emit::Node;
use crate::tree::{ClassKind, MemberKind, Name, Program, TypeName};

/// The variable for the shared object: see [`state`].
const SHARED: &str = "shared_state";

/// Code, and its static type.
#[derive(Clone, Debug)]
struct Value {
    code: Node,
    ty: Type,
}

impl Value {
    fn new(code: Node, ty: Type) -> Value {
        Value { code, ty }
    }

    fn dynamic(code: Node) -> Value {
        Value::new(code, Type::Dynamic)
    }

    fn failed() -> Value {
        Value::new(Node::Null, Type::Failed)
    }
}

/// Members of the library, by their type's name and their own.
type LibrarySymbols = HashMap<(Rc<str>, Rc<str>), Vec<Rc<Symbol>>>;

struct Lowerer<'a> {
    /// The place of code that has none of its own.
    start: Span,
    faults: Faults,

    library: &'a dyn Library,
    library_headers: HashMap<Rc<str>, Option<Rc<Header>>>,
    library_symbols: LibrarySymbols,

    classes: Vec<Class<'a>>,
    classes_by_name: HashMap<Rc<str>, Vec<ClassId>>,
    namespaces: HashSet<Rc<str>>,
    aliases: HashMap<Rc<str>, &'a TypeName>,
    static_imports: Vec<Type>,
    extensions: HashMap<Rc<str>, Vec<Rc<Symbol>>>,
    own_member_names: HashSet<Rc<str>>,
    definitions: Vec<Definition<'a>>,
    /// The Rhai functions that exist: an abstract method has none.
    defined: HashSet<Rc<str>>,
    /// The setter that goes with each getter.
    setters: HashMap<Rc<str>, Rc<str>>,
    /// The template's fields and properties that are not static.
    template_fields: Vec<Field<'a>>,
    uses_shared: bool,
    /// The function that makes an object of a class from JSON, and the code of all of those.
    json_readers: Vec<(Type, Rc<str>)>,
    json_functions: Vec<Node>,
    writes_json: bool,

    type_scope: TypeScope,
    scopes: Vec<Scope>,
    inline_variables: Vec<Node>,
    function: Function,
    outer_functions: Vec<Function>,
    is_in_template_body: bool,
    checks_overflow: bool,
    /// How deep lowering is in what the bound on the tree's depth does not cover.
    depth: usize,
    names_made: usize,
}

/// Gives the code, and the warnings.
pub fn lower(
    program: &Program,
    library: &dyn Library,
    start: Span,
) -> Result<(Vec<Node>, Vec<Diagnostic>), Vec<Diagnostic>> {
    let mut lowerer = Lowerer::new(library, start);
    lowerer.declare_all(&program.members);
    let properties = lowerer.declare_properties(program);
    let definitions = std::mem::take(&mut lowerer.definitions);
    lowerer.defined = definitions
        .iter()
        .map(|definition| definition.function.clone())
        .collect();

    let body = lowerer.template_body(program, &properties);
    let mut nodes: Vec<_> = definitions
        .iter()
        .map(|definition| lowerer.definition(definition))
        .collect();
    nodes.extend((0..lowerer.classes.len()).filter_map(|class| lowerer.starter(class)));
    if lowerer.uses_shared {
        nodes.extend(lowerer.make_shared());
    }
    nodes.append(&mut lowerer.json_functions);
    nodes.extend(body);
    let (errors, warnings) = lowerer.faults.finish();
    if errors.is_empty() {
        Ok((nodes, warnings))
    } else {
        Err(errors)
    }
}

/// A template's property: its type, and its field if it is not a local variable.
type Property = (Type, Option<Rc<Symbol>>);

impl<'a> Lowerer<'a> {
    fn new(library: &'a dyn Library, start: Span) -> Self {
        let mut template = Class::new(&Name::new("template", start), ClassKind::Class, &[]);
        Rc::make_mut(&mut template.header)
            .bases
            .push(Type::named("Template"));
        Lowerer {
            start,
            faults: Faults::default(),
            library,
            library_headers: HashMap::new(),
            library_symbols: HashMap::new(),
            classes: vec![template],
            classes_by_name: HashMap::new(),
            namespaces: HashSet::new(),
            aliases: HashMap::new(),
            static_imports: Vec::new(),
            extensions: HashMap::new(),
            own_member_names: HashSet::new(),
            definitions: Vec::new(),
            defined: HashSet::new(),
            setters: HashMap::new(),
            template_fields: Vec::new(),
            uses_shared: false,
            json_readers: Vec::new(),
            json_functions: Vec::new(),
            writes_json: false,
            type_scope: TypeScope {
                class: Some(TEMPLATE),
                parameters: Vec::new(),
            },
            scopes: Vec::new(),
            inline_variables: Vec::new(),
            function: Function::new(Type::Void),
            outer_functions: Vec::new(),
            is_in_template_body: false,
            checks_overflow: false,
            depth: 0,
            names_made: 0,
        }
    }

    /// Properties are fields if the template has members that could read them.
    fn declare_properties(&mut self, program: &Program) -> Vec<Property> {
        let could_read = |kind: &MemberKind| {
            matches!(
                kind,
                MemberKind::Fields(_) | MemberKind::Property(_) | MemberKind::Method(_)
            )
        };
        let are_fields = program
            .members
            .iter()
            .any(|member| could_read(&member.kind));
        let declare = |(name, ty): &(Name, TypeName)| {
            let ty = self.ty(ty);
            let field = are_fields.then(|| {
                let symbol = self.storage(name, ty.clone(), true, false);
                let symbol = self.add_member(symbol);
                self.template_fields.push((symbol.clone(), None));
                symbol
            });
            (ty, field)
        };
        program.properties.iter().map(declare).collect()
    }

    fn template_body(&mut self, program: &Program, properties: &[Property]) -> Vec<Node> {
        self.is_in_template_body = true;
        let ((_, body), _) = self.function_code(Type::Void, self.start, |this| {
            let mut nodes = Vec::new();
            for (number, ((name, _), (ty, field))) in
                (0..).zip(program.properties.iter().zip(properties))
            {
                let given = Node::call("__argument", [Node::Integer(number)], name.span);
                let given = this.or_default(given, ty, name.span);
                let value = match ty {
                    Type::Dynamic | Type::Function(..) => given,
                    _ => Node::call("__adopt", [given, this.reify(ty, name.span)], name.span),
                };
                nodes.push(match field {
                    Some(field) => write_field(this.shared(), field, value, name.span),
                    None => Node::declare(&this.declare(&name.text, ty.clone()), value),
                });
            }
            if !this.template_fields.is_empty() {
                let shared = this.shared();
                nodes.extend(this.initial_values(&this.template_fields.clone(), &shared));
            }
            nodes.extend(this.block(&program.body));
            (Vec::new(), nodes)
        });
        self.is_in_template_body = false;
        body
    }

    /// Goes one level deeper, unless that is too deep. Nothing descends again after that.
    fn descend(&mut self, span: Span) -> bool {
        self.depth += 1;
        if self.depth == limits::SCRIPT_NESTING {
            self.fail(
                limits::exceeded("nested structs or `using`s", limits::SCRIPT_NESTING),
                span,
            );
            self.depth *= 2;
        }
        self.depth < limits::SCRIPT_NESTING
    }

    fn ascend(&mut self) {
        self.depth -= 1;
    }
}
