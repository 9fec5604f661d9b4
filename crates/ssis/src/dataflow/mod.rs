//! Data flows.
//!
//! [`wiring`] finds the paths and an order in which each component follows those that feed it. Each
//! file of [`components`] then adds its kind of component to the [`pipeline`], through a
//! [`builder::Builder`]. The columns of tables and queries come from the [`Catalog`].
//!
//! A function here that returns `None` has reported why.

mod builder;
mod catalog;
mod components;
mod data_type;
mod declared;
mod formula;
mod lost_rows;
mod mapping;
mod names;
mod overrides;
mod pipeline;
mod property;
mod render;
mod stream;
mod wiring;

use bscript_model::Word;
use bscript_source::Fault;

use crate::context::Context;
use crate::element::Element;
use crate::xml::Xml;
use builder::Builder;
pub use catalog::Catalog;
pub use data_type::{DEFAULT_CODE_PAGE, DataType, Kind};
use pipeline::{Component, Pipeline};
use wiring::Wiring;

/// Writes the `pipeline` element of a `Dataflow` task.
pub fn write<'a>(cx: &Context<'a>, xml: &mut Xml, task: Element<'a>, ref_id: &str) {
    xml.open("pipeline")
        .attr("name", "pipelineXml")
        .attr("version", 1)
        .attr("BLOBTempStoragePath", task.text(Word::BLOBTempStoragePath))
        .attr(
            "bufferTempStoragePath",
            task.text(Word::BufferTempStoragePath),
        )
        .attr_if(
            task.flag(Word::AutoAdjustBufferSize),
            "autoAdjustBufferSize",
            true,
        )
        .attr_if(
            !task.flag(Word::RunInOptimizedMode),
            "runInOptimizedMode",
            false,
        );
    for (biml, ssis, assumed) in [
        (Word::DefaultBufferMaxRows, "defaultBufferMaxRows", 10_000),
        (Word::DefaultBufferSize, "defaultBufferSize", 10_485_760),
        (Word::EngineThreads, "engineThreads", 10),
    ] {
        xml.attr_if(task.number(biml) != assumed, ssis, task.number(biml));
    }
    if let Some(pipeline) = build(cx, task, ref_id) {
        pipeline.write(xml);
    }
    xml.close();
}

/// A data flow's paths, as the positions of their ends with the name of the output.
pub fn edges(task: Element<'_>) -> Vec<(usize, usize, &str)> {
    let steps = Wiring::read(task)
        .map(|wiring| wiring.steps)
        .unwrap_or_default();
    let paths = steps.iter().enumerate().flat_map(|(to, step)| {
        step.feeds
            .iter()
            .map(move |feed| (feed.component, to, feed.output))
    });
    paths.collect()
}

fn build<'a>(cx: &Context<'a>, task: Element<'a>, ref_id: &str) -> Option<Pipeline<'a>> {
    let wiring = Wiring::read(task)?;
    let components = wiring.steps.iter().map(|_| Component::default()).collect();
    let mut pipeline = Pipeline {
        ref_id: ref_id.to_owned(),
        components,
    };
    let mut is_built = vec![false; wiring.steps.len()];
    for &position in &wiring.order {
        let step = &wiring.steps[position];
        // What follows a faulty component would only repeat its fault.
        if step.feeds.iter().all(|feed| is_built[feed.component])
            && let Some(component) = Builder::build(cx, &mut pipeline, step, position)
        {
            pipeline.components[position] = component;
            is_built[position] = true;
        }
    }
    if is_built.contains(&false) {
        return None;
    }
    lost_rows::warn(&mut pipeline, &wiring);
    overrides::open_to_expressions(task, &mut pipeline);
    Some(pipeline)
}

/// Reports an error at an attribute, or at the element if it does not give that attribute.
fn refuse<T>(element: Element, attribute: Word, fault: Fault) -> Option<T> {
    element.report_at(attribute, fault);
    None
}

/// Reports an error at an element.
fn refuse_element<T>(element: Element, fault: Fault) -> Option<T> {
    element.report(fault);
    None
}
