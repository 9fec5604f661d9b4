//! What each kind of component is written with.

use std::ops::{Deref, DerefMut};

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::components::Inputs;

use super::pipeline::{ColumnId, Component, Input, Output, OutputColumn, OutputId, Path, Pipeline};
use super::property::Property;
use super::stream::Stream;
use super::wiring::{Feed, Step};
use super::{Kind, declared, mapping, overrides, refuse, refuse_element};
use crate::context::Context;
use crate::control::safe_name;
use crate::element::Element;

const PUBLISHER: &str = "Microsoft Corporation; Microsoft SQL Server; (C) Microsoft Corporation; \
    All Rights Reserved; http://www.microsoft.com/sql/support";

/// A component in the making. It starts with its inputs in place and no outputs.
pub struct Builder<'p, 'a> {
    pub cx: &'p Context<'a>,
    pub element: Element<'a>,
    pub pipeline: &'p Pipeline<'a>,
    /// What reaches each input, with the `InputPath` that says so or else the component's element.
    pub streams: Vec<(Stream<'p, 'a>, Element<'a>)>,
    component: Component<'a>,
    position: usize,
}

impl<'a> Deref for Builder<'_, 'a> {
    type Target = Component<'a>;

    fn deref(&self) -> &Component<'a> {
        &self.component
    }
}

impl DerefMut for Builder<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.component
    }
}

impl<'p, 'a> Builder<'p, 'a> {
    pub fn build(
        cx: &Context<'a>,
        pipeline: &mut Pipeline<'a>,
        step: &Step<'a>,
        position: usize,
    ) -> Option<Component<'a>> {
        let &Step { element, class, .. } = step;
        let mut component = Component {
            name: safe_name(element.name()).into(),
            class_id: class.id.into(),
            contact_info: format!("{};{PUBLISHER};{}", class.title, class.version).into(),
            description: element.description().unwrap_or_default(),
            version: class.version,
            locale: element.locale(Word::LocaleId),
            skips_validation: !element.flag(Word::ValidateExternalMetadata),
            ..Component::default()
        };
        let mut ends = Vec::new();
        for feed in &step.feeds {
            let (from, path) = (
                output_of(pipeline, feed, element)?,
                feed.element.unwrap_or(element),
            );
            if class.inputs == Inputs::Pair {
                mapping::declare_order(pipeline, from, path)?;
            }
            component
                .inputs
                .push(input(pipeline, feed, from, &component.name));
            ends.push((from, path));
        }
        let pipeline = &*pipeline;
        let streams = ends
            .into_iter()
            .map(|(from, path)| (Stream { pipeline, from }, path))
            .collect();
        let mut builder = Builder {
            cx,
            element,
            pipeline,
            streams,
            component,
            position,
        };
        (class.build)(&mut builder)?;
        overrides::apply(&mut builder)?;
        builder.refuse_repeated_names()?;
        Some(builder.component)
    }

    /// What reaches the only input.
    pub fn stream(&self) -> Stream<'p, 'a> {
        self.streams[0].0
    }

    /// The column that an attribute names, among those that reach the only input.
    pub fn column(&self, at: Element<'a>, attribute: Word) -> Option<ColumnId> {
        mapping::column(self.stream(), at, attribute)
    }

    /// The same, which must be of one of these kinds.
    pub fn column_of(&self, at: Element<'a>, attribute: Word, kinds: &[Kind]) -> Option<ColumnId> {
        let id = self.column(at, attribute)?;
        let OutputColumn {
            name, data_type, ..
        } = &self.pipeline[id];
        if kinds.contains(&data_type.kind) {
            return Some(id);
        }
        let wanted: Vec<_> = kinds.iter().map(|kind| kind.constant()).collect();
        let message = format!(
            "`{name}` is {data_type}, but `{}` needs {}",
            self.name,
            wanted.join(" or ")
        );
        refuse(at, attribute, Fault::new(Code::ColumnType, message))
    }

    /// The id of a column of one of this component's outputs.
    pub fn own_column(&self, output: usize, index: usize) -> ColumnId {
        ColumnId {
            output: OutputId {
                component: self.position,
                index: output,
            },
            index,
        }
    }

    pub fn set(&mut self, properties: impl IntoIterator<Item = Property<'a>>) {
        self.properties.extend(properties);
    }

    /// Uses the connection that an attribute names, in the role `name`.
    pub fn connect(&mut self, name: &'a str, attribute: Word) -> Option<Element<'a>> {
        let connection = self.cx.connection(self.element, attribute)?;
        let element = connection.element;
        self.connections.push((name, connection));
        Some(element)
    }

    /// The variable that `VariableName` names, as `User::Name`, if it has one of these types.
    pub fn written_variable(&self, types: &[&str]) -> Option<String> {
        let variable = self.cx.variable(self.element, Word::VariableName)?;
        let name = variable.qualified;
        let problem = if name.starts_with('$') || name.starts_with("System::") {
            "cannot be changed".to_owned()
        } else if !types.contains(&variable.data_type) {
            format!("is of type {}, not {}", variable.data_type, types[0])
        } else {
            return Some(name);
        };
        let message = format!("`{}` cannot fill `{name}`, which {problem}", self.name);
        refuse(
            self.element,
            Word::VariableName,
            Fault::new(Code::ColumnType, message),
        )
    }

    pub fn default_code_page(&self) -> u32 {
        declared::code_page(self.element, Word::DefaultCodePage)
    }

    /// Adds the error output of a component that passes rows through.
    pub fn add_error_output(&mut self) {
        self.add_error_columns(Output::exclusive("Error"));
    }

    pub fn add_error_columns(&mut self, mut output: Output<'a>) {
        for (name, special_flags) in [("ErrorCode", 1), ("ErrorColumn", 2)] {
            // A table of logged errors has columns of these names itself.
            let is_taken = |name: &str| output.columns.iter().any(|column| column.name == name);
            let numbered = (1..).map(|number| format!("{name} ({number})").into());
            let name = std::iter::once(name.into())
                .chain(numbered)
                .find(|name: &std::borrow::Cow<str>| !is_taken(name));
            output.columns.extend(name.map(|name| OutputColumn {
                special_flags,
                ..OutputColumn::new(name, Kind::I4)
            }));
        }
        self.uses_dispositions = true;
        self.outputs.push(Output {
            is_error: true,
            ..output
        });
    }

    /// Names an output as an `OutputPath` does.
    pub fn declared_output(path: Element<'a>, output: Output<'a>) -> Output<'a> {
        let name = safe_name(path.given(Word::SsisName).unwrap_or(path.name())).into();
        Output {
            name,
            biml_name: path.name(),
            description: path.description().unwrap_or_default(),
            ..output
        }
    }

    fn refuse_repeated_names(&self) -> Option<()> {
        let mut ports = rustc_hash::FxHashSet::default();
        let inputs = self.inputs.iter().map(|input| ("inputs", &input.name));
        let mut names = inputs.chain(self.outputs.iter().map(|output| ("outputs", &output.name)));
        let port = names.find(|&port| !ports.insert(port));
        let column = || {
            let mut outputs = self
                .outputs
                .iter()
                .filter(|output| output.columns.len() > 1);
            outputs.find_map(|output| {
                Some((
                    "columns",
                    &output.columns[output.name_index().repeated(&output.columns)?].name,
                ))
            })
        };
        let Some((what, name)) = port.or_else(column) else {
            return Some(());
        };
        let message = format!("`{}` has two {what} named `{name}`", self.name);
        refuse_element(self.element, Fault::new(Code::BadMapping, message))
    }
}

fn output_of(pipeline: &Pipeline, feed: &Feed, reader: Element) -> Option<OutputId> {
    let source = &pipeline.components[feed.component];
    let names = || source.outputs.iter().map(|output| output.biml_name);
    let Some(index) = names().position(|name| name == feed.output) else {
        let fault = Fault::new(
            Code::BadPath,
            format!("`{}` has no output `{}`", source.name, feed.output),
        );
        return refuse_element(
            feed.element.unwrap_or(reader),
            fault.suggest(feed.output, names()),
        );
    };
    Some(OutputId {
        component: feed.component,
        index,
    })
}

/// Biml names a path, and its input, after both ends.
fn input<'a>(pipeline: &Pipeline, feed: &Feed<'a>, from: OutputId, reader: &str) -> Input<'a> {
    let name = format!(
        "{}_{}_{reader}",
        pipeline.components[from.component].name, pipeline[from].name
    );
    let given = feed.element.and_then(|path| {
        // It only labels the path in a diagram, and no diagram is written.
        path.ignore(Word::PathAnnotation);
        path.given(Word::SsisName)
    });
    Input::new(
        given.map_or_else(|| name.clone(), safe_name),
        Some(Path { name, from }),
    )
}
