//! The Send Mail task.

use bscript_model::Word;

use super::resource::Resource;
use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, connection, text};
use crate::xml::Xml;

pub const TASK: Task = Task::new(Word::SendMail, "Microsoft.SendMailTask", Body::Data(write));

const SETTINGS: &[Setting] = &[
    connection(Word::ConnectionName, "SendMailTask:SMTPServer"),
    text(Word::FromLine, "SendMailTask:From"),
    text(Word::ToLine, "SendMailTask:To"),
    text(Word::CCLine, "SendMailTask:CC"),
    text(Word::BCCLine, "SendMailTask:BCC"),
    text(Word::Subject, "SendMailTask:Subject"),
    text(Word::Priority, "SendMailTask:Priority").unless("Normal"),
];

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    xml.open("SendMailTask:SendMailTaskData").attr(
        "xmlns:SendMailTask",
        "www.microsoft.com/sqlserver/dts/tasks/sendmailtask",
    );
    setting::write(cx, task, SETTINGS, xml);
    if let Some(message) = Resource::of(cx, task, Word::Message) {
        xml.attr_if(
            !message.is_direct(),
            "SendMailTask:MessageSourceType",
            message.source_type(),
        );
        xml.attr("SendMailTask:MessageSource", message.by_name());
    }
    for attachment in task.items(Word::FileAttachments) {
        // SSIS holds an attachment's path, not a connection.
        xml.open("SendMailTask:Attachment")
            .attr_opt("SendMailTask:FileName", attachment.file_path())
            .close();
    }
    xml.close();
}
