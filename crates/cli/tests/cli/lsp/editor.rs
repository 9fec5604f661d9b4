//! The editor's side of the protocol, talking to a real `bscript lsp`.

use std::collections::HashMap;
use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only so that a hung server fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub folder: TempDir,
    pub server: Child,
    incoming: Receiver<Message>,
    last_id: i32,
    versions: HashMap<String, i32>,
    /// The last parameters of `publishDiagnostics` for each URI.
    published: HashMap<String, Value>,
}

impl Editor {
    /// Starts a server on a new folder of these files.
    pub fn new(program: &Path, files: &[(&str, &str)]) -> Self {
        // The space and the accent must survive being written as a URI.
        let folder = TempDir::with_prefix("my projé").unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut command = Command::new(program);
        let mut server = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?)
                .try_for_each(|message| sender.send(message).ok())
        });
        let (versions, published) = Default::default();
        let mut editor = Self {
            folder,
            server,
            incoming,
            last_id: 0,
            versions,
            published,
        };
        let capabilities = json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
        editor.request(
            "initialize",
            json!({ "rootUri": editor.uri(""), "capabilities": capabilities }),
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        Uri::from_file_path(self.folder.path().join(name))
            .unwrap()
            .into()
    }

    fn send(&mut self, message: impl Into<Message>) {
        message
            .into()
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn receive(&mut self) -> Message {
        let message = self
            .incoming
            .recv_timeout(PATIENCE)
            .expect("the server went silent");
        if let Message::Notification(Notification { method, params }) = &message
            && method == "textDocument/publishDiagnostics"
        {
            self.published
                .insert(params["uri"].as_str().unwrap().into(), params.clone());
        }
        message
    }

    /// The result, or `{ "error": code }`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(Request::new(self.last_id.into(), method.into(), params));
        loop {
            if let Message::Response(response) = self.receive() {
                return response
                    .response_result
                    .unwrap_or_else(|error| json!({ "error": error.code }));
            }
        }
    }

    /// Asks about a file, with these further parameters.
    pub fn ask(&mut self, feature: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{feature}"), params)
    }

    /// Opens a file with this text, or replaces its text. A `‸` in it marks the position returned.
    pub fn type_in(&mut self, name: &str, marked: &str) -> Value {
        let (uri, text) = (self.uri(name), marked.replace('‸', ""));
        if self.versions.contains_key(&uri) {
            self.change(name, json!([{ "text": text }]));
        } else {
            let opened = json!({ "uri": uri, "languageId": "biml", "version": 0, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": opened }));
            self.versions.insert(uri, 0);
        }
        let before = marked.split('‸').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({ "position": { "line": before.matches('\n').count(), "character": column } })
    }

    pub fn change(&mut self, name: &str, changes: Value) {
        let uri = self.uri(name);
        let version = self.versions.get_mut(&uri).unwrap();
        *version += 1;
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    /// A file's diagnostics, once every open file has been checked as it is now.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let is_current = |editor: &Self| {
            let mut open = editor.versions.iter();
            open.all(|(uri, version)| {
                editor
                    .published
                    .get(uri)
                    .is_some_and(|last| last["version"] == *version)
            })
        };
        let mut is_complete = is_current(self);
        while !is_complete {
            let is_last = matches!(self.receive(), Message::Notification(sent) if sent.method == "bscript/checked");
            is_complete = is_last && is_current(self);
        }
        let last = self.published.get(&self.uri(name));
        last.map_or(Vec::new(), |last| {
            last["diagnostics"].as_array().unwrap().clone()
        })
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
