//! The order in which files run, and the check that it was right.

use std::collections::{BTreeMap, HashMap};

use bscript_model::Word;
use bscript_runtime::nodes::Read;
use bscript_source::{Code, Diagnostic, Fault, Severity, Span};

use super::inputs::Input;
use super::survey::Survey;

/// The positions of the inputs, in running order.
pub fn running_order(inputs: &[Input]) -> Vec<usize> {
    let mut tiers = BTreeMap::<_, Vec<_>>::new();
    for (position, input) in inputs.iter().enumerate() {
        tiers.entry(input.survey.tier()).or_default().push(position);
    }
    tiers
        .into_values()
        .flat_map(|tier| within_tier(inputs, tier))
        .collect()
}

fn within_tier(inputs: &[Input], mut waiting: Vec<usize>) -> Vec<usize> {
    let survey = |position: usize| &inputs[position].survey;
    // How many of the waiting files add to each list.
    let mut adders = HashMap::<Word, usize>::new();
    waiting
        .iter()
        .flat_map(|&position| &survey(position).adds)
        .for_each(|list| *adders.entry(*list).or_default() += 1);
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let is_complete = |survey: &Survey, list: &Word| {
            adders.get(list).copied().unwrap_or(0) <= usize::from(survey.adds.contains(list))
        };
        let can_read = |survey: &Survey| survey.reads.iter().all(|list| is_complete(survey, list));
        let can_follow = |survey: &Survey| {
            can_read(survey) && survey.reaches().all(|list| is_complete(survey, &list))
        };
        let first = |is_ready: &dyn Fn(&Survey) -> bool| {
            waiting
                .iter()
                .position(|&position| is_ready(survey(position)))
        };
        let next = first(&can_follow)
            .or_else(|| first(&can_read))
            .or_else(|| first(&|file| is_in_first_circle(file, &waiting, inputs)));
        let position = waiting.remove(next.unwrap_or(0));
        for list in &survey(position).adds {
            adders.entry(*list).and_modify(|count| *count -= 1);
        }
        order.push(position);
    }
    order
}

/// Whether every file that this one waits for also waits, in the end, for what this one adds. A
/// file that merely waits for a circle must not be taken for part of it.
fn is_in_first_circle(file: &Survey, waiting: &[usize], inputs: &[Input]) -> bool {
    let surveys = || waiting.iter().map(|&position| &inputs[position].survey);
    let mut fed = file.adds.clone();
    loop {
        let known = fed.len();
        let further: Vec<_> = surveys()
            .filter(|other| !other.reads.is_disjoint(&fed))
            .flat_map(|other| &other.adds)
            .collect();
        fed.extend(further);
        if fed.len() == known {
            break;
        }
    }
    surveys()
        .filter(|other| !other.adds.is_disjoint(&file.reads))
        .all(|other| !other.reads.is_disjoint(&fed))
}

/// The reads made so far that a later file may turn out to have come too late for.
#[derive(Default)]
pub struct Reads<'a>(Vec<(&'a Input, Read)>);

impl<'a> Reads<'a> {
    pub fn extend(&mut self, reader: &'a Input, reads: Vec<Read>) {
        self.0.extend(reads.into_iter().map(|read| (reader, read)));
    }

    /// A warning for each earlier read that missed what `adder` has now added to `lists`.
    pub fn missed(&mut self, adder: &Input, lists: &[Word]) -> Vec<Diagnostic> {
        let tier = adder.survey.tier();
        let has_missed = |(reader, read): &mut (&Input, Read)| {
            lists.contains(&read.list) && (read.was_empty || reader.survey.tier() == tier)
        };
        let warning = |(reader, read): (&Input, Read)| {
            let (reader, file) = (reader.file.file.path().display(), &adder.file.file);
            let (list, how) = (
                read.list.as_str(),
                if read.was_empty {
                    "empty"
                } else {
                    "incomplete"
                },
            );
            let message = format!(
                "`{reader}` found `{list}` {how}: `{}` adds to it, but ran later",
                file.path().display()
            );
            let hint = format!(
                "put `<#@ template tier=\"{}\" #>` in `{reader}`",
                tier.saturating_add(1)
            );
            let diagnostic = Fault::new(Code::FileOrder, message)
                .hint(hint)
                .at(read.origin)
                .severity(Severity::Warning);
            diagnostic.label(
                Span::new(file.id(), 0..0),
                format!("this file runs in tier {tier}"),
            )
        };
        self.0.extract_if(.., has_missed).map(warning).collect()
    }
}
