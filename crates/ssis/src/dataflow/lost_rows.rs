//! Outputs that get rows and have no reader, or have a reader and get no rows.

use bscript_model::Word;
use bscript_source::{Code, Fault};
use rustc_hash::FxHashSet;

use super::pipeline::{OutputId, Pipeline, REDIRECT};
use super::wiring::Wiring;

pub fn warn(pipeline: &mut Pipeline, wiring: &Wiring) {
    let inputs = pipeline
        .components
        .iter()
        .flat_map(|component| &component.inputs);
    let read: FxHashSet<_> = inputs
        .filter_map(|input| Some(input.path.as_ref()?.from))
        .collect();
    for (position, (component, step)) in pipeline
        .components
        .iter_mut()
        .zip(&wiring.steps)
        .enumerate()
    {
        let (element, name) = (step.element, step.element.name());
        let is_read = |index| {
            read.contains(&OutputId {
                component: position,
                index,
            })
        };
        let warn = |message: String, hint: &str| {
            element.warn(Fault::new(Code::LostRows, message).hint(hint))
        };
        if element.kind() == Word::Lookup
            && is_read(1)
            && element.text(Word::NoMatchBehavior) != "RedirectRowsToNoMatchOutput"
        {
            warn(
                format!("no row is sent to `{name}.NoMatch`"),
                r#"set `NoMatchBehavior="RedirectRowsToNoMatchOutput"`"#,
            );
        }
        // A custom component decides for itself which rows fail.
        let errors = component
            .outputs
            .iter()
            .position(|output| output.is_error)
            .filter(|_| !step.class.id.is_empty());
        let redirects = component
            .handlings()
            .any(|handling| [handling.error, handling.truncation].contains(&REDIRECT));
        match (redirects, errors.map(is_read)) {
            (true, Some(false)) => warn(
                format!("rows that fail in `{name}` are lost, as nothing reads its error output"),
                &format!(r#"add a component with `<InputPath OutputPathName="{name}.Error" />`"#),
            ),
            (false, Some(true)) => warn(
                format!("no row is sent to `{name}.Error`"),
                r#"add `<ErrorHandling ErrorRowDisposition="RedirectRow" TruncationRowDisposition="RedirectRow" />`"#,
            ),
            _ => {}
        }
    }
}
