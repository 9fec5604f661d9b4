//! The commands that an editor can send. Each takes the URI of a file.

use std::sync::Arc;
use std::thread;

use bscript::Format;
use gen_lsp_types::{MessageType, Uri};
use lsp_server::{ErrorCode, RequestId};
use serde_json::{Value, json};

use crate::Result;
use crate::checking::Settings;
use crate::server::Server;
use crate::workspace::{Project, Workspace};

const EXPAND: &str = "bscript.expand";
const RECORD: &str = "bscript.recordSnapshot";
const BUILD_COMMAND: &str = "bscript.buildCommand";

pub const ALL: [&str; 3] = [EXPAND, RECORD, BUILD_COMMAND];

/// Unless it fails, the request is answered, now or later.
pub fn execute(server: &Server, id: RequestId, params: Value) -> Result {
    let uri: Uri = serde_json::from_value(params["arguments"][0].clone())
        .map_err(|_| "expected the URI of a file")?;
    let path = uri
        .to_file_path()
        .map_err(|()| format!("`{uri}` is no file"))?;
    let project = server
        .workspace
        .project_of(&path)
        .ok_or("the file is in no project")?;
    match params["command"].as_str().unwrap_or_default() {
        EXPAND => server.checker.expand(id, path)?,
        BUILD_COMMAND => server
            .client
            .answer(id, build_command(&server.workspace, &project)),
        RECORD => {
            let (client, checker, workspace) = (
                server.client.clone(),
                server.checker.clone(),
                server.workspace.clone(),
            );
            // A database may take minutes, and editing goes on meanwhile.
            thread::spawn(move || {
                match record(&workspace, &project)
                    .and_then(|done| checker.check_again().map(|()| done))
                {
                    Ok(done) => {
                        client.show(MessageType::Info, done);
                        client.answer(id, Value::Null);
                    }
                    Err(why) => client.refuse(id, ErrorCode::RequestFailed, why),
                }
            });
        }
        other => return Err(format!("there is no command `{other}`").into()),
    }
    Ok(())
}

fn build_command(workspace: &Workspace, project: &Project) -> Value {
    let config = Settings::read(workspace, project).config;
    let mut arguments = vec!["build", "."];
    if config.out.is_none() && config.into.is_none() {
        arguments.extend(["--out", "build"]);
    }
    json!({ "folder": project.folder, "arguments": arguments })
}

/// Runs the project against its real databases, as `bscript check --record` does.
fn record(workspace: &Workspace, project: &Project) -> Result<String> {
    let settings = Settings::read(workspace, project);
    let failure = |sources, diagnostics: &[_]| {
        format!(
            "Nothing was recorded:\n{}",
            bscript::report(sources, diagnostics, Format::Short, false)
        )
    };
    if !settings.faults.is_empty() {
        return Err(failure(&settings.sources, &settings.faults).into());
    }
    let (path, mut config) = (settings.snapshot(), settings.config);
    (config.record, config.snapshot) = (Some(path.clone()), None);
    let host = config.host(workspace.over(Arc::new(config.disk())));
    let host = host.map_err(|fault| failure(&settings.sources, &[*fault]))?;
    // Mistakes in the Biml do not matter yet: the snapshot is what will let the editor show them.
    let outcome = bscript::Project::new(&config, host).check();
    let has_run = |input: &bscript::Expansion| input.has_run;
    if outcome.expansions.is_empty() || !outcome.expansions.iter().all(has_run) {
        return Err(failure(&outcome.sources, &outcome.diagnostics).into());
    }
    config.save_recording(&outcome.host)?;
    Ok(format!(
        "Recorded the databases' answers in {}.",
        path.display()
    ))
}
