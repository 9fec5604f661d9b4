//! Rendering in this process. Templates are compiled, and data converted, before the clock starts.

use bscript::{Config, Data, Disk, Engine, Host, Project};

use crate::data::Catalog;
use crate::{Shape, fastest, milliseconds, same};

type Render = Box<dyn Fn() -> Vec<String>>;

pub fn compare(shapes: &[Shape], catalog: &Catalog) {
    println!(
        "| Shape | Rhai | C# | MiniJinja | Tera | MiniJinja / Rhai | C# / Rhai |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    let mut means = [1.0; 2];
    for shape in shapes {
        let engines = [
            ("Rhai", bscript(shape, "rhai.biml", catalog)),
            ("C#", bscript(shape, "cs.biml", catalog)),
            ("MiniJinja", minijinja(shape, catalog)),
            ("Tera", tera(shape, catalog)),
        ];
        same::assert_all(
            shape.name,
            engines
                .iter()
                .map(|(name, render)| (*name, render().concat())),
        );
        let jobs = engines
            .each_ref()
            .map(|(_, render)| move || drop(std::hint::black_box(render())));
        let times = fastest(&jobs.each_ref().map(|job| job as &dyn Fn()));
        let ratios = [
            times[2].div_duration_f64(times[0]),
            times[1].div_duration_f64(times[0]),
        ];
        let cells: Vec<_> = times.into_iter().map(milliseconds).collect();
        println!(
            "| {} | {} | {:.2} | {:.2} |",
            shape.name,
            cells.join(" | "),
            ratios[0],
            ratios[1]
        );
        means = [0, 1].map(|column| means[column] * ratios[column].powf(1.0 / shapes.len() as f64));
    }
    println!(
        "| geometric mean | | | | | {:.2} | {:.2} |",
        means[0], means[1]
    );
}

fn bscript(shape: &Shape, ending: &str, catalog: &Catalog) -> Render {
    let disk = Disk::new().allow_read(&shape.folder);
    let entries: Vec<_> = shape
        .entries(ending)
        .iter()
        .map(|name| shape.folder.join(name))
        .collect();
    if let [only] = &entries[..] {
        let (template, data) = (
            Engine::builder().files(disk).build().compile(only).unwrap(),
            Data::new(catalog).unwrap(),
        );
        return Box::new(move || vec![template.render_data(&data).unwrap().text]);
    }
    // A project also compiles its files at each run, and reads the first tier's XML into the model.
    let mut config = Config::default();
    config.inputs = entries;
    let project = Project::new(&config, Host::new().with_files(disk))
        .property("tables", Data::new(&catalog.tables).unwrap());
    Box::new(move || {
        let outcome = project.raw();
        assert_eq!(outcome.diagnostics, []);
        outcome
            .expansions
            .into_iter()
            .filter_map(|expansion| expansion.text)
            .collect()
    })
}

fn minijinja(shape: &Shape, catalog: &Catalog) -> Render {
    let mut environment = minijinja::Environment::new();
    environment.set_syntax(
        minijinja::syntax::SyntaxConfig::builder()
            .trim_blocks(true)
            .build()
            .unwrap(),
    );
    for (name, text) in shape.files("jinja.xml") {
        environment.add_template_owned(name, text).unwrap();
    }
    let (entries, data) = (
        shape.entries("jinja.xml"),
        minijinja::Value::from(minijinja::value::Serde(catalog)),
    );
    Box::new(move || {
        entries
            .iter()
            .map(|name| {
                environment
                    .get_template(name)
                    .unwrap()
                    .render(data.clone())
                    .unwrap()
            })
            .collect()
    })
}

fn tera(shape: &Shape, catalog: &Catalog) -> Render {
    let mut tera = tera::Tera::new();
    tera.add_raw_templates(shape.files("tera.xml")).unwrap();
    let (entries, data) = (
        shape.entries("tera.xml"),
        tera::Context::from_serialize(catalog).unwrap(),
    );
    Box::new(move || {
        entries
            .iter()
            .map(|name| tera.render(name, &data).unwrap())
            .collect()
    })
}
