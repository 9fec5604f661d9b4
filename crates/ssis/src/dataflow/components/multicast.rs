//! `Multicast`, and `BalancedDataDistributor`, which sends each row to only one output.

use super::prelude::*;

pub static CLASS: Class = Class {
    id: "Microsoft.Multicast",
    title: "Multicast",
    version: 0,
    inputs: Inputs::One,
    build,
};

pub static DISTRIBUTOR: Class = Class {
    id: "Microsoft.BDD",
    title: "Balanced Data Distributor",
    ..CLASS
};

fn build(builder: &mut Builder) -> Option<()> {
    let exclusion_group = (builder.class_id == DISTRIBUTOR.id).into();
    let output = || Output {
        is_deleted_with_path: true,
        exclusion_group,
        ..Output::synchronous("")
    };
    for path in builder.element.items(Word::OutputPaths) {
        builder
            .outputs
            .push(Builder::declared_output(path, output()));
    }
    let name = spare_name("Output", |name| {
        builder.outputs.iter().any(|output| output.name == name)
    });
    builder.outputs.push(Output {
        name: name.into(),
        is_spare: true,
        ..output()
    });
    Some(())
}

/// A name for the port that the designer keeps free for the next path.
pub fn spare_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (1..)
        .map(|number| format!("{stem}{number}"))
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}
