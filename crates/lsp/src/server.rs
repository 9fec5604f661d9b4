//! The message loop.

use std::sync::Arc;

use gen_lsp_types as lsp;
use lsp::{Notification as _, TextDocumentContentChangeEvent as Change, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request};
use serde_json::{Value, from_value, json};

use crate::checking::Checker;
use crate::client::Client;
use crate::document::Document;
use crate::features::{Context, completion, fixes, highlight, hover, outline};
use crate::lines::Lines;
use crate::workspace::Workspace;
use crate::{Result, commands};

/// The files whose change on the disk can change a result.
const WATCHED: &str = "**/*.{biml,csbiml,rhai,cs,toml,json,csv,tsv,txt,sql,xml,xlsx,xlsm,xlsb,xls}";

pub struct Server {
    pub client: Client,
    pub workspace: Workspace,
    pub checker: Checker,
    takes_snippets: bool,
}

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": ["<", "/", "\"", ".", "@"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "documentSymbolProvider": true,
        "foldingRangeProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "executeCommandProvider": { "commands": commands::ALL },
        "semanticTokensProvider": {
            "legend": { "tokenTypes": highlight::LEGEND, "tokenModifiers": [] },
            "full": true,
        },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

pub fn run(connection: Connection) -> Result {
    let (id, hello) = connection.initialize_start()?;
    let about = json!({ "name": "bscript", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(
        id,
        json!({ "capabilities": capabilities(), "serverInfo": about }),
    )?;
    let client = Client(Arc::new(connection));
    let mut server = Server::new(client.clone(), &hello);
    for message in &client.0.receiver {
        match message {
            Message::Request(request) if client.0.handle_shutdown(&request)? => return Ok(()),
            Message::Request(request) => server.request(request),
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                if let Err(error) = server.notification(notification) {
                    client.show(
                        lsp::MessageType::Warning,
                        format!("bscript ignored a message: {error}"),
                    );
                }
            }
            Message::Response(_) => {}
        }
    }
    Err("the editor left without a shutdown".into())
}

fn folder(uri: &Value) -> Option<std::path::PathBuf> {
    Uri::parse(uri.as_str()?).ok()?.to_file_path().ok()
}

fn folders(list: &Value) -> Vec<std::path::PathBuf> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(|entry| folder(&entry["uri"]))
        .collect()
}

impl Server {
    fn new(client: Client, hello: &Value) -> Self {
        let can = |path: &str| hello["capabilities"].pointer(path) == Some(&Value::Bool(true));
        if can("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            let registration = json!({
                "id": "files",
                "method": lsp::DidChangeWatchedFilesNotification::METHOD.as_str(),
                "registerOptions": { "watchers": [{ "globPattern": WATCHED }] },
            });
            let params = json!({ "registrations": [registration] });
            client.send(Request::new(
                0.into(),
                "client/registerCapability".into(),
                params,
            ));
        }
        let mut folders = folders(&hello["workspaceFolders"]);
        folders.extend(folder(&hello["rootUri"]));
        Self {
            checker: Checker::start(client.clone()),
            client,
            workspace: Workspace {
                folders,
                ..Workspace::default()
            },
            takes_snippets: can("/textDocument/completion/completionItem/snippetSupport"),
        }
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> Result {
        match method.as_str() {
            "textDocument/didOpen" => {
                let opened = from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.store(opened.uri, opened.version, opened.text);
            }
            "textDocument/didChange" => self.change(from_value(params)?),
            "textDocument/didClose" => {
                let closed = from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document;
                self.workspace
                    .documents
                    .retain(|_, document| document.uri != closed.uri);
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed = folders(&params["event"]["removed"]);
                self.workspace
                    .folders
                    .retain(|folder| !removed.contains(folder));
                self.workspace
                    .folders
                    .extend(folders(&params["event"]["added"]));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return Ok(()),
        }
        self.checker.check(self.workspace.clone())
    }

    fn store(&mut self, uri: Uri, version: i32, text: String) {
        if let Ok(path) = uri.to_file_path() {
            let document = Document::new(uri, path.clone(), Some(version), text);
            self.workspace.documents.insert(path, Arc::new(document));
        }
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let uri = params.text_document.text_document_identifier.uri;
        let Some(document) = self.workspace.open(&uri) else {
            return;
        };
        let apply = |text: String, change| match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let lines = Lines::new(text);
                let (start, end) = (lines.offset(part.range.start), lines.offset(part.range.end));
                [
                    &lines.text()[..start],
                    &part.text,
                    &lines.text()[end.max(start)..],
                ]
                .concat()
            }
        };
        let text = params
            .content_changes
            .into_iter()
            .fold(document.text().to_owned(), apply);
        self.store(uri, params.text_document.version, text);
    }

    fn request(&self, Request { id, method, params }: Request) {
        if method == "workspace/executeCommand" {
            if let Err(error) = commands::execute(self, id.clone(), params) {
                self.client.refuse(id, ErrorCode::InvalidParams, error);
            }
            return;
        }
        let feature: fn(&Context, &Value) -> Result<Value> = match method.as_str() {
            "textDocument/completion" => {
                |file, params| Ok(json!(completion::items(file, file.offset(params)?)))
            }
            "textDocument/hover" => {
                |file, params| Ok(json!(hover::help(file, file.offset(params)?)))
            }
            "textDocument/definition" => {
                |file, params| Ok(json!(hover::definition(file, file.offset(params)?)))
            }
            "textDocument/codeAction" => |file, params| {
                Ok(json!(fixes::actions(
                    file,
                    from_value(params["range"].clone())?
                )))
            },
            "textDocument/documentSymbol" => |file, _| Ok(json!(outline::symbols(file.document))),
            "textDocument/foldingRange" => |file, _| Ok(json!(outline::folds(file.document))),
            "textDocument/semanticTokens/full" => {
                |file, _| Ok(json!(highlight::tokens(file.document, file.language())))
            }
            _ => {
                return self.client.refuse(
                    id,
                    ErrorCode::MethodNotFound,
                    format!("bscript has no `{method}`"),
                );
            }
        };
        let answer = from_value(params["textDocument"]["uri"].clone())
            .map_err(Into::into)
            .and_then(|uri| {
                let Some(document) = self.workspace.open(&uri) else {
                    return Ok(Value::Null);
                };
                let project = self.workspace.project_of(&document.path);
                let context = Context {
                    workspace: &self.workspace,
                    document,
                    runs: project
                        .map(|project| self.checker.runs(&project))
                        .unwrap_or_default(),
                    takes_snippets: self.takes_snippets,
                };
                feature(&context, &params)
            });
        match answer {
            Ok(result) => self.client.answer(id, result),
            Err(error) => self.client.refuse(id, ErrorCode::InvalidParams, error),
        }
    }
}
