//! The way back to the editor, from any thread.

use std::sync::Arc;

use gen_lsp_types::{MessageType, Notification, ShowMessageNotification, ShowMessageParams};
use lsp_server::{Connection, ErrorCode, Message, RequestId, Response};
use serde_json::Value;

#[derive(Clone)]
pub struct Client(pub Arc<Connection>);

impl Client {
    /// If the editor has gone, the server finds out when it next reads.
    pub fn send(&self, message: impl Into<Message>) {
        let _ = self.0.sender.send(message.into());
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        self.send(lsp_server::Notification::new(
            N::METHOD.as_str().to_owned(),
            params,
        ));
    }

    pub fn show(&self, kind: MessageType, message: String) {
        self.notify::<ShowMessageNotification>(ShowMessageParams { kind, message });
    }

    pub fn answer(&self, id: RequestId, result: Value) {
        self.send(Response::new_ok(id, result));
    }

    pub fn refuse(&self, id: RequestId, code: ErrorCode, why: impl ToString) {
        self.send(Response::new_err(id, code as i32, why.to_string()));
    }
}
