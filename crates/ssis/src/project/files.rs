//! The files that a home has besides its packages.

use bscript_model::{NodeId, Word};
use bscript_source::{Code, Diagnostic, Fault};
use indexmap::IndexSet;
use zip::PreparedZipFile;

use super::manifest::{self, Contents, SharedConnection};
use super::{Home, Place, archive, visual_studio};
use crate::build::Written;
use crate::connection::Connection;
use crate::context::Context;
use crate::element::Element;
use crate::job::Job;
use crate::ledger::Ledger;
use crate::output::name;
use crate::xml::Xml;

/// `packages` are the home's members, in order.
pub fn write(job: &Job, home: &Home, mut packages: Vec<Written>) -> Vec<Diagnostic> {
    let ledger = Ledger::default();
    let root = Element::new(job.model.root(), &ledger);
    let element = |id| root.with(job.model.node(id));
    let cx = Context::new(job, home, None);

    let mentioned = home
        .mentions
        .keys()
        .copied()
        .filter(|&id| home.shared_connection(element(id)).is_some());
    let shared: IndexSet<NodeId> = mentioned
        .chain(
            packages
                .iter()
                .flat_map(|package| package.shared.iter().copied()),
        )
        .collect();
    let is_users_own = |connection: &Element| {
        job.existing
            .is_some_and(|project| project.has_own_connection(connection.name()))
    };
    let declarations = shared
        .into_iter()
        .map(element)
        .filter(|connection| !is_users_own(connection));
    let connections = declarations
        .filter_map(|declaration| write_connection(&cx, declaration))
        .collect();

    let parts = packages
        .iter_mut()
        .filter_map(|package| package.compressed.take())
        .collect();
    let contents = Contents {
        target: cx.target,
        home,
        connections,
        packages: home
            .members
            .iter()
            .zip(packages.iter().map(|package| &package.summary))
            .collect(),
    };
    match (home.place, job.existing) {
        (Place::Project(project), _) => write_project(job, element(project), &contents, parts)
            .unwrap_or_else(|fault| element(project).report(fault)),
        (_, Some(existing)) => existing
            .add(&contents, job.output)
            .unwrap_or_else(|fault| ledger.report(fault.into())),
        (_, None) => {}
    }
    ledger.close(job.model)
}

/// A shared connection has one file, so all that packages add to it must agree.
fn write_connection<'a>(cx: &Context<'a>, declaration: Element<'a>) -> Option<SharedConnection> {
    let render = |adjustment: Option<Element<'a>>| {
        let mut xml = Xml::document();
        let parameters = Connection::declared(cx, declaration, adjustment).write(cx, &mut xml);
        SharedConnection {
            file: format!("{}.conmgr", declaration.name()),
            text: xml.finish(),
            parameters,
        }
    };
    let mentions = cx
        .home
        .mentions
        .get(&declaration.id())
        .into_iter()
        .flatten()
        .map(|&id| declaration.model().node(id));
    let mut adjustments = mentions.filter(|node| {
        node.flag(Word::RetainSameConnection) || !node.items(Word::Expressions).is_empty()
    });
    let connection = render(adjustments.next().map(|node| declaration.with(node)));
    if let Some(other) = adjustments
        .map(|node| declaration.with(node))
        .find(|&other| render(Some(other)).text != connection.text)
    {
        let fault = Fault::new(
            Code::InvalidPackage,
            format!(
                "`{}` belongs to the project, and is changed in another way elsewhere",
                declaration.name()
            ),
        );
        other.report(
            fault.hint(
                "put the expressions on the connection itself, or leave out `CreateInProject`",
            ),
        );
    }
    let written = name::check(declaration.name()).and_then(|()| {
        cx.job
            .put(cx.home, &connection.file, connection.text.as_bytes())
    });
    written
        .map(|()| connection)
        .map_err(|fault| declaration.report_at(Word::Name, fault))
        .ok()
}

fn write_project(
    job: &Job,
    project: Element,
    contents: &Contents,
    mut parts: Vec<PreparedZipFile>,
) -> Result<(), Fault> {
    let (name, home) = (project.name(), contents.home);
    let put = |extension: &str, bytes: &[u8]| job.put(home, &format!("{name}.{extension}"), bytes);
    put("database", visual_studio::database_file(name).as_bytes())?;
    if !home.allows_parameters {
        return put(
            "dtproj",
            visual_studio::project_file(name, contents, None).as_bytes(),
        );
    }
    let parameters = manifest::parameters_file(home);
    job.put(home, "Project.params", parameters.as_bytes())?;

    let mut xml = Xml::fragment(0);
    manifest::write(
        name,
        project.description().unwrap_or_default(),
        contents,
        &mut xml,
    );
    let manifest = xml.finish();
    let manifest = manifest.trim_start();
    let (project_file, compressed) = crate::pool::join(
        || {
            job.put(
                home,
                &format!("{name}.dtproj"),
                visual_studio::project_file(name, contents, Some(manifest)).as_bytes(),
            )
        },
        || archive::compress("@Project.manifest", manifest),
    );
    project_file?;
    for connection in &contents.connections {
        parts.push(archive::compress(&connection.file, &connection.text)?);
    }
    parts.extend([
        archive::compress("Project.params", &parameters)?,
        compressed?,
    ]);
    put("ispac", &archive::assemble(parts)?)
}
