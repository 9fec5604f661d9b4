//! The FTP task.

use bscript_source::{Code, Fault};

use super::resource::Resource;
use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, coded, connection, flag};
use crate::xml::Xml;

pub const TASK: Task = Task::new("Ftp", "Microsoft.FtpTask", Body::Data(write));

const SETTINGS: &[Setting] = &[
    connection("ConnectionName", "ConnectionName"),
    flag("OverwriteDestination", "TaskOverwriteDest"),
    flag("IsTransferTypeAscii", "TaskTransferType"),
    flag("StopOnOperationFailure", "StopOnFailure").unless("True"),
    coded(
        "Operation",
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
    let operation = task.text("Operation");
    for (end, other) in [("Local", "Remote"), ("Remote", "Local")] {
        if task.choice(end).is_none() && !operation.contains(other) {
            task.report(Fault::new(
                Code::InvalidPackage,
                format!("`{operation}` needs a {} path", end.to_lowercase()),
            ));
        }
    }
    if let Some(local) = Resource::of(cx, task, "Local") {
        xml.attr("TaskLocalPath", local.by_id()).attr_if(
            local.is_variable(),
            "TaskIsLocalPathVar",
            "True",
        );
    }
    if let Some(remote) = Resource::of(cx, task, "Remote") {
        xml.attr("TaskRemotePath", remote.by_name().trim()).attr_if(
            remote.is_variable(),
            "TaskIsRemotePathVar",
            "True",
        );
    }
    xml.close();
}
