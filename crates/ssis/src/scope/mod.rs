//! Which variables and parameters can be seen from where.

mod system;

use bscript_model::{Node, NodeId, Target, Word};
use bscript_source::{Code, Fault};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::control::safe_name;
use crate::dataflow::{DataType, Kind};
use crate::element::Element;
use crate::expression::{ANY_LENGTH, Constant, NOW};
use crate::id::Guid;

/// A variable or parameter.
#[derive(Clone)]
pub struct Variable<'a> {
    /// Such as `User::Rows` or `$Project::Folder`.
    pub qualified: String,
    pub id: Guid,
    /// A `TypeCode`'s name. Empty for a parameter of a project that the build does not know.
    pub data_type: &'a str,
    /// Its value before the package runs, if the build can know it.
    pub value: Option<String>,
}

impl Variable<'_> {
    /// Its value, for evaluating an expression.
    pub fn constant(&self) -> Option<Constant> {
        let value = self.value.as_deref()?;
        match self.data_type {
            "Boolean" => Some(Constant::Boolean(value == "True")),
            name if name.contains("Int") || name.ends_with("Byte") => {
                value.parse().ok().map(Constant::Integer)
            }
            _ => Some(Constant::Text(value.to_owned())),
        }
    }

    /// Its type in an expression, if that is known.
    pub fn operand(&self) -> Option<DataType> {
        let kind = Kind::of_biml(self.data_type).filter(|_| self.data_type != "Object")?;
        Some(DataType {
            length: ANY_LENGTH,
            ..kind.into()
        })
    }

    fn namespace(&self) -> &str {
        self.qualified.split("::").next().unwrap_or_default()
    }
}

/// The variables declared so far, by their container and their name.
#[derive(Default)]
pub struct Scopes<'a>(FxHashMap<NodeId, FxHashMap<&'a str, Vec<Variable<'a>>>>);

impl<'a> Scopes<'a> {
    /// Declares a variable, or replaces the one that has its qualified name.
    pub fn declare(&mut self, container: Element, name: &'a str, variable: Variable<'a>) {
        let namesakes = self
            .0
            .entry(container.id())
            .or_default()
            .entry(name)
            .or_default();
        namesakes.retain(|other| other.qualified != variable.qualified);
        namesakes.push(variable);
    }
}

impl<'a> Context<'a> {
    /// The variable or parameter that an attribute refers to.
    pub fn variable(&self, element: Element<'a>, attribute: Word) -> Option<Variable<'a>> {
        let (namespace, name) = match element.node().resolve(element.read(attribute)).ok()? {
            Target::Node(declaration) => (namespace_of(declaration), declaration.name()),
            Target::SystemVariable(name) => ("System", name),
            Target::Output(_) => return None,
        };
        self.required_variable(element, Some(attribute), element, Some(namespace), name)
    }

    /// The innermost variable of this name that `from` can see.
    pub fn find_variable(
        &self,
        from: Element<'a>,
        namespace: Option<&str>,
        name: &str,
    ) -> Option<Variable<'a>> {
        let fits = |candidate: &str| namespace.is_none_or(|namespace| namespace == candidate);
        let scopes = self.scopes.borrow();
        let mut declared = self
            .containers(from)
            .filter_map(|container| scopes.0.get(&container)?.get(name))
            .flatten();
        if let Some(variable) = declared.find(|variable| fits(variable.namespace())) {
            return Some(variable.clone());
        }
        let unvalued = |namespace: &str, data_type| {
            let qualified = format!("{namespace}::{name}");
            Variable {
                id: self.id.derive("variable", &qualified),
                qualified,
                data_type,
                value: None,
            }
        };
        if let Some((_, data_type)) =
            system::seen_from(from).find(|known| known.0 == name && fits("System"))
        {
            // These values stand in for the real ones, to give a query its shape.
            let value = match (name, data_type) {
                ("PackageName", _) => self.package.map(|package| safe_name(package.name())),
                ("ServerExecutionID", _) => Some("0".to_owned()),
                (_, "DateTime") => Some(NOW.to_owned()),
                _ => None,
            };
            return Some(Variable {
                value,
                ..unvalued("System", data_type)
            });
        }
        match &self.home.parameters {
            Some(parameters) => parameters
                .get(name)
                .filter(|_| fits("$Project"))
                .map(|parameter| parameter.as_variable("$Project")),
            None if namespace == Some("$Project") => {
                let fault = Fault::new(
                    Code::UnknownProject,
                    format!(
                        "`$Project::{name}` cannot be checked, since the package is in no project"
                    ),
                );
                from.warn(fault.hint("list the package in a `PackageProject` that declares the parameter, or build with `--into`"));
                Some(unvalued("$Project", ""))
            }
            None => None,
        }
    }

    /// The qualified names of all that `from` can see, for suggestions.
    pub fn variable_names(&self, from: Element<'a>) -> Vec<String> {
        if from.is_swamped() {
            return Vec::new();
        }
        let scopes = self.scopes.borrow();
        let declared = self
            .containers(from)
            .filter_map(|container| scopes.0.get(&container))
            .flat_map(|scope| scope.values().flatten());
        let parameters = self
            .home
            .parameters
            .iter()
            .flat_map(|parameters| parameters.keys());
        let mut names: Vec<_> = (declared.map(|variable| variable.qualified.clone()))
            .chain(system::seen_from(from).map(|known| format!("System::{}", known.0)))
            .chain(parameters.map(|name| format!("$Project::{name}")))
            .collect();
        names.sort_unstable();
        names
    }

    /// As [`Self::find_variable`], with an error at `element` if there is none.
    pub fn required_variable(
        &self,
        element: Element<'a>,
        attribute: Option<Word>,
        from: Element<'a>,
        namespace: Option<&str>,
        name: &str,
    ) -> Option<Variable<'a>> {
        let found = self.find_variable(from, namespace, name);
        if found.is_none() {
            let spelt = namespace.map_or_else(
                || name.to_owned(),
                |namespace| format!("{namespace}::{name}"),
            );
            let mut fault = Fault::new(
                Code::UnknownSsisVariable,
                format!("no variable or parameter `{spelt}` is in scope here"),
            );
            if self.package.is_none() {
                fault =
                    fault.hint("a connection in the project sees only the project's parameters");
            }
            let names = self.variable_names(from);
            let names = names.iter().map(|known| {
                if namespace.is_some() {
                    known
                } else {
                    known.rsplit("::").next().unwrap_or(known)
                }
            });
            element.report_in(attribute, fault.suggest(&spelt, names));
        }
        found
    }

    /// Where a name is looked for, innermost first. Connections lie outside the package, yet see its variables.
    fn containers(&self, from: Element<'a>) -> impl Iterator<Item = NodeId> + use<'a> {
        from.ancestry().chain(self.package).map(Element::id)
    }
}

fn namespace_of(declaration: Node<'_>) -> &str {
    match declaration.element() {
        Word::Parameter
            if declaration
                .parent()
                .is_some_and(|owner| owner.element() == Word::Package) =>
        {
            "$Package"
        }
        Word::Parameter => "$Project",
        _ => declaration.text(Word::Namespace),
    }
}
