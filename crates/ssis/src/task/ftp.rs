//! The FTP task.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::resource::Resource;
use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, coded, connection, flag};
use crate::xml::Xml;

pub const TASK: Task = Task::new(Word::Ftp, "Microsoft.FtpTask", Body::Data(write));

const SETTINGS: &[Setting] = &[
    connection(Word::ConnectionName, "ConnectionName"),
    flag(Word::OverwriteDestination, "TaskOverwriteDest"),
    flag(Word::IsTransferTypeAscii, "TaskTransferType"),
    flag(Word::StopOnOperationFailure, "StopOnFailure").unless("True"),
    coded(
        Word::Operation,
        "TaskOperationType",
        &[
            ("Send", "Send"),
            ("Receive", "Receive"),
            ("CreateLocalDirectory", "MakeDirLocal"),
            ("CreateRemoteDirectory", "MakeDirRemote"),
            ("DeleteLocalDirectory", "RemoveDirLocal"),
            ("DeleteRemoteDirectory", "RemoveDirRemote"),
            ("DeleteLocalFiles", "DeleteLocal"),
            ("DeleteRemoteFiles", "DeleteRemote"),
        ],
    ),
];

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    setting::write(cx, task, SETTINGS, xml.open("FtpData"));
    let operation = task.text(Word::Operation);
    for (end, other) in [(Word::Local, "Remote"), (Word::Remote, "Local")] {
        if task.choice(end).is_none() && !operation.contains(other) {
            task.report(Fault::new(
                Code::InvalidPackage,
                format!("`{operation}` needs a {} path", end.as_str().to_lowercase()),
            ));
        }
    }
    if let Some(local) = Resource::of(cx, task, Word::Local) {
        xml.attr("TaskLocalPath", local.by_id()).attr_if(
            local.is_variable(),
            "TaskIsLocalPathVar",
            "True",
        );
    }
    if let Some(remote) = Resource::of(cx, task, Word::Remote) {
        xml.attr("TaskRemotePath", remote.by_name().trim()).attr_if(
            remote.is_variable(),
            "TaskIsRemotePathVar",
            "True",
        );
    }
    xml.close();
}
