//! Precedence constraints: which task waits for which.

use bscript_model::Word;
use bscript_source::{Code, Fault};
use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{self, Purpose};
use super::{Executable, safe_name};
use crate::context::Context;
use crate::element::Element;
use crate::order;
use crate::setting::{self, Setting, coded};
use crate::xml::Xml;

const SETTINGS: &[Setting] = &[
    coded(
        Word::EvaluationValue,
        "DTS:Value",
        &[("Success", "0"), ("Failure", "1"), ("Completion", "2")],
    ),
    coded(
        Word::EvaluationOperation,
        "DTS:EvalOp",
        &[
            ("Constraint", "2"),
            ("Expression", "1"),
            ("ExpressionAndConstraint", "3"),
            ("ExpressionOrConstraint", "4"),
        ],
    ),
];

/// A constraint between two tasks, by their positions in their container.
pub struct Constraint<'a> {
    pub from: usize,
    pub to: usize,
    /// The `Input` that asks for it; `None` if the container's `ConstraintMode` does.
    pub input: Option<Element<'a>>,
    /// `Success`, `Failure` or `Completion`.
    pub outcome: &'a str,
    /// Whether the task waits for all of its constraints, or for any.
    pub needs_all: bool,
}

/// In a linear container, a task that has no constraints of its own follows the one before it.
pub fn constraints<'a>(container: Element<'a>, tasks: &[Element<'a>]) -> Vec<Constraint<'a>> {
    let linear_outcome = match container.text(Word::ConstraintMode) {
        "Linear" | "LinearOnSuccess" => Some("Success"),
        "LinearOnCompletion" => Some("Completion"),
        _ => None,
    };
    let positions: FxHashMap<_, _> = tasks
        .iter()
        .enumerate()
        .map(|(index, task)| (task.id(), index))
        .collect();
    let mut constraints = Vec::new();
    for (to, task) in tasks.iter().enumerate() {
        let own = task.child(Word::PrecedenceConstraints);
        let needs_all = own.is_none_or(|own| own.text(Word::LogicalType) != "Or");
        let mut inputs = own
            .into_iter()
            .flat_map(|own| own.items(Word::Inputs))
            .peekable();
        if let (None, Some(outcome), Some(from)) =
            (inputs.peek(), linear_outcome, to.checked_sub(1))
        {
            constraints.push(Constraint {
                from,
                to,
                input: None,
                outcome,
                needs_all: true,
            });
        }
        for input in inputs {
            if let Some(&from) = input
                .reference(Word::OutputPathName)
                .and_then(|source| positions.get(&source.id()))
            {
                constraints.push(Constraint {
                    from,
                    to,
                    input: Some(input),
                    outcome: input.text(Word::EvaluationValue),
                    needs_all,
                });
            } else {
                let message = format!(
                    "`{}` is not in the same container as `{}`",
                    input.text(Word::OutputPathName),
                    task.name()
                );
                let fault = Fault::new(Code::InvalidPackage, message);
                input.report_at(
                    Word::OutputPathName,
                    fault.hint("SSIS joins only siblings: put the constraint on their containers"),
                );
                input.skip();
            }
        }
    }
    constraints
}

pub fn write<'a>(cx: &Context<'a>, container: Executable<'a, '_>, xml: &mut Xml) {
    let tasks: Vec<_> = container.element.items(Word::Tasks).collect();
    let constraints = constraints(container.element, &tasks);
    check(&tasks, &constraints);
    let mut names = FxHashSet::default();
    xml.open("DTS:PrecedenceConstraints");
    for constraint in constraints {
        let (from, to) = (
            safe_name(tasks[constraint.from].name()),
            safe_name(tasks[constraint.to].name()),
        );
        let given = constraint
            .input
            .and_then(|input| input.given(Word::SsisName))
            .filter(|name| !name.is_empty());
        let wanted = given.map_or_else(|| format!("Constraint_{from}_To_{to}"), safe_name);
        let mut name = wanted.clone();
        if names.contains(&name) {
            name = format!("{wanted} {}", names.len());
        }
        while !names.insert(name.clone()) {
            name.push('_');
        }
        let ref_id = format!(
            "{}.PrecedenceConstraints[{}]",
            container.ref_id,
            name.replace('}', "\\}")
        );
        let pinned = constraint.input.and_then(|input| input.guid(Word::Id));
        xml.open("DTS:PrecedenceConstraint")
            .attr("DTS:refId", &ref_id)
            .attr("DTS:CreationName", "")
            .attr(
                "DTS:DTSID",
                pinned.unwrap_or_else(|| cx.id.derive("constraint", &ref_id)),
            )
            .attr("DTS:From", (container.ref_id, "\\", from))
            .attr("DTS:To", (container.ref_id, "\\", to))
            .attr_if(constraint.needs_all, "DTS:LogicalAnd", "True")
            .attr("DTS:ObjectName", name);
        match constraint.input {
            Some(input) => write_condition(cx, container.element, input, xml),
            None => drop(xml.attr_if(constraint.outcome == "Completion", "DTS:Value", "2")),
        }
        xml.close();
    }
    xml.close_or_omit();
}

fn write_condition<'a>(
    cx: &Context<'a>,
    container: Element<'a>,
    input: Element<'a>,
    xml: &mut Xml,
) {
    // It is part of the layout, which is left to the designer.
    input.ignore(Word::PathAnnotation);
    setting::write(cx, input, SETTINGS, xml);
    let text = input
        .given(Word::Expression)
        .filter(|text| !text.trim().is_empty());
    xml.attr_opt("DTS:Description", input.description())
        .attr_opt("DTS:Expression", text);
    match (input.text(Word::EvaluationOperation), text) {
        ("Constraint", None) => {}
        ("Constraint", Some(_)) => {
            let fault = Fault::new(
                Code::NoEffect,
                "SSIS ignores this expression, since `EvaluationOperation` is `Constraint`",
            );
            input.warn_at(
                Word::Expression,
                fault.hint("set it to `Expression` or `ExpressionAndConstraint`"),
            );
        }
        (operation, None) => input.report(Fault::new(
            Code::InvalidPackage,
            format!("`{operation}` needs an `Expression`"),
        )),
        (_, Some(_)) => formula::check(
            cx,
            input,
            Some(Word::Expression),
            container,
            Purpose::Condition,
        ),
    }
}

fn check(tasks: &[Element], constraints: &[Constraint]) {
    let place = |constraint: &Constraint<'_>, fault| match constraint.input {
        Some(input) => input.report(fault),
        None => tasks[constraint.to].report(fault),
    };
    let edges: Vec<_> = constraints
        .iter()
        .map(|constraint| (constraint.from, constraint.to))
        .collect();
    let mut seen = FxHashSet::default();
    for constraint in constraints
        .iter()
        .filter(|constraint| !seen.insert((constraint.from, constraint.to)))
    {
        let (from, to) = (tasks[constraint.from].name(), tasks[constraint.to].name());
        place(
            constraint,
            Fault::new(
                Code::InvalidPackage,
                format!(
                    "`{to}` already waits for `{from}`, and SSIS allows one constraint between two tasks"
                ),
            ),
        );
    }
    if let Err(cycle) = order::sorted(tasks.len(), &edges) {
        let names: Vec<_> = cycle.iter().map(|&index| tasks[index].name()).collect();
        let steps: FxHashSet<_> = cycle.windows(2).map(|step| (step[0], step[1])).collect();
        // The constraint to blame is one that points backwards, which only the user can have written.
        if let Some(constraint) = constraints
            .iter()
            .find(|c| c.from >= c.to && steps.contains(&(c.from, c.to)))
        {
            place(
                constraint,
                Fault::new(
                    Code::Cycle,
                    format!(
                        "these tasks wait for each other in a cycle: {}",
                        names.join(" -> ")
                    ),
                ),
            );
        }
    }
}
