//! `ConditionalSplit`.

use super::prelude::*;
use crate::dataflow::formula;
use crate::expression::require_boolean;

pub static CLASS: Class = Class {
    id: "Microsoft.ConditionalSplit",
    title: "Conditional Split",
    version: 0,
    inputs: Inputs::One,
    build,
};

fn build(builder: &mut Builder) -> Option<()> {
    for (path, order) in builder.element.items(Word::OutputPaths).zip(0..) {
        let condition = path.child(Word::Expression)?;
        let mut formula = formula::read(builder, condition)?;
        if let Err(fault) = require_boolean(formula.result) {
            return formula::refuse_text(condition, fault);
        }
        formula.properties.push(property("EvaluationOrder", order));
        let output = Output {
            handling: Handling::both("Computation"),
            properties: formula.properties,
            ..Output::exclusive("")
        };
        builder.outputs.push(Builder::declared_output(path, output));
    }
    builder.outputs.push(Output {
        properties: vec![property("IsDefaultOut", true)],
        ..Output::exclusive("Default")
    });
    builder.add_error_output();
    Some(())
}
