//! Which output feeds which input.

use bscript_model::{NodeId, Output, Target, Word};
use bscript_source::{Code, Fault};
use rustc_hash::FxHashMap;

use super::components::{self, Class, Inputs};
use super::{refuse, refuse_element};
use crate::element::Element;

pub struct Wiring<'a> {
    /// In the order written.
    pub steps: Vec<Step<'a>>,
    /// Positions in `steps`, each after those that feed it.
    pub order: Vec<usize>,
}

pub struct Step<'a> {
    pub element: Element<'a>,
    pub class: &'static Class,
    pub feeds: Vec<Feed<'a>>,
}

#[derive(Clone, Copy)]
pub struct Feed<'a> {
    /// The `InputPath`, unless the path is implied.
    pub element: Option<Element<'a>>,
    pub component: usize,
    pub output: &'a str,
}

impl<'a> Wiring<'a> {
    pub fn read(task: Element<'a>) -> Option<Self> {
        let elements: Vec<_> = task.items(Word::Transformations).collect();
        let positions: FxHashMap<_, _> = elements
            .iter()
            .map(|element| element.id())
            .zip(0..)
            .collect();
        let steps = elements.iter().enumerate().map(|(position, &element)| {
            let class = components::class_of(element)?;
            let feeds = input_paths(element, class).into_iter().map(|path| {
                let named = path.filter(|path| path.given(Word::OutputPathName).is_some());
                let (component, output) = match named {
                    Some(path) => named_output(path, &positions)?,
                    None => previous_output(&elements[..position], element)?,
                };
                Some(Feed {
                    element: path,
                    component,
                    output,
                })
            });
            Some(Step {
                element,
                class,
                feeds: feeds.collect::<Option<_>>()?,
            })
        });
        // Every component gets to report its fault before the first one ends the reading.
        let steps = steps
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Option<Vec<_>>>()?;
        refuse_shared_outputs(&steps)?;
        Some(Self {
            order: order(&steps)?,
            steps,
        })
    }
}

fn input_paths<'a>(component: Element<'a>, class: &Class) -> Vec<Option<Element<'a>>> {
    match class.inputs {
        Inputs::None => Vec::new(),
        Inputs::One => vec![component.child(Word::InputPath)],
        Inputs::Pair => vec![
            component.child(Word::LeftInputPath),
            component.child(Word::RightInputPath),
        ],
        Inputs::Listed => component.items(Word::InputPaths).map(Some).collect(),
    }
}

fn named_output<'a>(
    path: Element<'a>,
    positions: &FxHashMap<NodeId, usize>,
) -> Option<(usize, &'a str)> {
    path.ignore(Word::OutputPathName);
    let Ok(Target::Output(Output {
        owner: component,
        name: output,
        ..
    })) = path.node().resolve(Word::OutputPathName)
    else {
        let message = format!("there is no output `{}`", path.text(Word::OutputPathName));
        return refuse(
            path,
            Word::OutputPathName,
            Fault::new(Code::BadPath, message),
        );
    };
    let Some(&position) = positions.get(&component.id()) else {
        let message = format!("`{}` is in another data flow", component.name());
        return refuse(
            path,
            Word::OutputPathName,
            Fault::new(Code::BadPath, message),
        );
    };
    Some((position, output))
}

fn previous_output<'a>(before: &[Element<'a>], component: Element<'a>) -> Option<(usize, &'a str)> {
    let reason = match before
        .last()
        .map(|&previous| (previous, usual_output(previous)))
    {
        Some((_, Some(output))) => return Some((before.len() - 1, output)),
        Some((previous, None)) => format!("`{}` before it passes no rows on", previous.name()),
        None => "no component comes before it".to_owned(),
    };
    let fault = Fault::new(
        Code::BadPath,
        format!("`{}` has no input: {reason}", component.name()),
    );
    refuse_element(
        component,
        fault.hint("name an output with `<InputPath OutputPathName=\"Component.Output\" />`"),
    )
}

/// The output that the next component reads when it names none.
fn usual_output<'a>(component: Element<'a>) -> Option<&'a str> {
    let carries_errors = |output: &Output| {
        output.declared.map_or(output.name == "Error", |path| {
            path.flag(Word::IsErrorOutput)
        })
    };
    let mut outputs = component
        .node()
        .outputs()
        .filter(|output| !carries_errors(output));
    let usual = if component.kind() == Word::ConditionalSplit {
        outputs.last()
    } else {
        outputs.next()
    };
    usual.map(|output| output.name)
}

fn refuse_shared_outputs(steps: &[Step]) -> Option<()> {
    let mut readers = FxHashMap::default();
    for (step, feed) in steps
        .iter()
        .flat_map(|step| step.feeds.iter().map(move |feed| (step, feed)))
    {
        if let Some(first) = readers.insert((feed.component, feed.output), step.element.name()) {
            let source = steps[feed.component].element.name();
            let message = format!("`{source}.{}` already feeds `{first}`", feed.output);
            let fault = Fault::new(Code::BadPath, message)
                .hint("a `Multicast` sends the same rows to several components");
            return refuse_element(feed.element.unwrap_or(step.element), fault);
        }
    }
    Some(())
}

fn order(steps: &[Step]) -> Option<Vec<usize>> {
    let edges = steps
        .iter()
        .enumerate()
        .flat_map(|(to, step)| step.feeds.iter().map(move |feed| (feed.component, to)));
    let cycle = match crate::order::sorted(steps.len(), &edges.collect::<Vec<_>>()) {
        Ok(order) => return Some(order),
        Err(cycle) => cycle,
    };
    let names: Vec<_> = cycle
        .iter()
        .map(|&position| steps[position].element.name())
        .collect();
    let message = format!("the paths form a cycle: `{}`", names.join("` -> `"));
    refuse_element(steps[cycle[0]].element, Fault::new(Code::BadPath, message))
}
