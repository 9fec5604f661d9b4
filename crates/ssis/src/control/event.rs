//! Event handlers.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::Executable;
use crate::context::Context;
use crate::task::Body;
use crate::xml::Xml;

pub fn write<'a>(cx: &Context<'a>, owner: Executable<'a, '_>, xml: &mut Xml) {
    let mut handled = Vec::new();
    xml.open("DTS:EventHandlers");
    for element in owner.element.items(Word::Events) {
        let event = element.text(Word::EventType);
        if handled.contains(&event) {
            let fault = Fault::new(
                Code::InvalidPackage,
                format!(
                    "`{}` already has a handler for {event}",
                    owner.element.name()
                ),
            );
            element.report(
                fault.hint("SSIS allows one for each event: move these tasks into the first"),
            );
        }
        handled.push(event);
        let ref_id = format!("{}.EventHandlers[{event}]", owner.ref_id);
        let this = Executable {
            element,
            ref_id: &ref_id,
        };
        super::write_attributes(cx, this, event, -1, xml.open("DTS:EventHandler"));
        xml.attr("DTS:EventID", 0).attr("DTS:EventName", event);
        super::write_content(cx, this, &Body::Tasks, xml);
        xml.close();
    }
    xml.close_or_omit();
}
