//! Draws a package as a Mermaid flowchart.

use std::fmt::Write;

use bscript_model::{Kind, Node, Word};

use crate::control::precedence::{self, Constraint};
use crate::dataflow;
use crate::element::Element;
use crate::ledger::Ledger;

/// The packages' control flow, with each container, data flow and event handler as a box of its own.
pub fn graph(packages: &[Node]) -> String {
    let ledger = Ledger::default();
    let mut chart = Chart {
        text: "flowchart TD\n".to_owned(),
        count: 0,
        depth: 1,
    };
    for &package in packages {
        chart.task(Element::new(package, &ledger));
    }
    chart.text
}

struct Chart {
    text: String,
    count: usize,
    depth: usize,
}

impl Chart {
    fn line(&mut self, line: std::fmt::Arguments) {
        let _ = writeln!(self.text, "{:width$}{line}", "", width = 2 * self.depth);
    }

    /// Draws a task and its handlers, and returns its number.
    fn task(&mut self, task: Element) -> usize {
        let is_flow = task.kind() == Word::Dataflow;
        let number = if is_flow || task.node().is(Kind::ContainerTaskBase) {
            let number = self.next();
            self.line(format_args!(
                "subgraph n{number}[\"{}: {}\"]",
                kind(task),
                label(task.name())
            ));
            self.depth += 1;
            if is_flow {
                self.components(task)
            } else {
                self.tasks(task)
            }
            self.depth -= 1;
            self.line(format_args!("end"));
            number
        } else {
            self.shape(task, ["[", "]"])
        };
        if task.flag(Word::Disabled) {
            self.line(format_args!(
                "style n{number} stroke-dasharray: 4 4,opacity:0.5"
            ));
        }
        for handler in task.items(Word::Events) {
            let handler = self.task(handler);
            self.line(format_args!("n{number} -.- n{handler}"));
        }
        number
    }

    fn tasks(&mut self, container: Element) {
        let tasks: Vec<_> = container.items(Word::Tasks).collect();
        let numbers: Vec<_> = tasks.iter().map(|&task| self.task(task)).collect();
        for constraint in precedence::constraints(container, &tasks) {
            let arrow = if constraint.needs_all { "-->" } else { "-.->" };
            self.edge(
                numbers[constraint.from],
                arrow,
                &condition(&constraint),
                numbers[constraint.to],
            );
        }
    }

    fn components(&mut self, flow: Element) {
        let numbers: Vec<_> = flow
            .items(Word::Transformations)
            .map(|component| self.shape(component, ["([", "])"]))
            .collect();
        for (from, to, output) in dataflow::edges(flow) {
            self.edge(
                numbers[from],
                "==>",
                if output == "Output" { "" } else { output },
                numbers[to],
            );
        }
    }

    fn shape(&mut self, element: Element, [open, close]: [&str; 2]) -> usize {
        let number = self.next();
        self.line(format_args!(
            "n{number}{open}\"{}<br><i>{}</i>\"{close}",
            label(element.name()),
            element.kind()
        ));
        number
    }

    fn edge(&mut self, from: usize, arrow: &str, text: &str, to: usize) {
        let text = if text.is_empty() {
            String::new()
        } else {
            format!("|\"{}\"|", label(text))
        };
        self.line(format_args!("n{from} {arrow}{text} n{to}"));
    }

    fn next(&mut self) -> usize {
        self.count += 1;
        self.count
    }
}

fn kind(task: Element<'_>) -> &str {
    task.value(Word::EventType).unwrap_or(task.kind().as_str())
}

fn condition(constraint: &Constraint) -> String {
    let outcome = constraint.outcome;
    match constraint.input.map(|input| {
        (
            input.text(Word::EvaluationOperation),
            input.text(Word::Expression),
        )
    }) {
        Some(("Expression", expression)) => expression.to_owned(),
        Some(("ExpressionAndConstraint", expression)) => format!("{outcome} and {expression}"),
        Some(("ExpressionOrConstraint", expression)) => format!("{outcome} or {expression}"),
        _ if outcome == "Success" => String::new(),
        _ => outcome.to_owned(),
    }
}

/// Mermaid reads markup, Markdown and its own marks inside a quoted label, but not their character codes.
fn label(text: &str) -> String {
    let mut label = String::new();
    for character in text.chars() {
        match character {
            '"' | '#' | '&' | '<' | '>' | '`' | '*' | '%' | '$' | '\\' => {
                label += &format!("#{};", u32::from(character))
            }
            _ if character.is_control() => label.push(' '),
            _ => label.push(character),
        }
    }
    label
}
