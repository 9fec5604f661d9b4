//! Completion, hover and go-to-definition. Most of these files are half typed.

use serde_json::Value;

use super::{Editor, biml, each, range, start};

const ENVIRONMENT: &str = r#"<Connections>
<# for name in ["Source", "Target"] { #>
<OleDbConnection Name="<#= name #>" ConnectionString="Server=a" />
<# } #>
<FlatFileConnection Name="File" FilePath="a.csv" FileFormat="Csv" />
</Connections>
<FileFormats><FlatFileFormat Name="Csv"><Columns><Column Name="A" /></Columns></FlatFileFormat></FileFormats>
<Databases><Database Name="Db" ConnectionName="Source" /></Databases>
<Schemas><Schema Name="stg" DatabaseName="Db" /></Schemas>
<Tables><Table Name="Bin" SchemaName="Db.stg"><Columns><Column Name="Id" /></Columns></Table></Tables>
<Packages><Package Name="Child"><Variables><Variable Name="Hidden" DataType="Int32">0</Variable></Variables></Package></Packages>"#;

fn project() -> Editor {
    let part = "<#@ property name='table' #>\n<#@ property name='size' type='int' default='5' #>";
    let files = [
        ("env.biml", &*biml(ENVIRONMENT)),
        ("parts/load.biml", part),
        ("lib.rhai", "fn shout(text) { text }"),
    ];
    let mut editor = start(&files);
    editor.type_in("main.biml", &biml(""));
    editor.diagnostics("main.biml");
    editor
}

fn ask(editor: &mut Editor, feature: &str, marked: &str) -> Value {
    let at = editor.type_in("main.biml", marked);
    editor.diagnostics("main.biml");
    editor.ask(feature, "main.biml", at)
}

#[test]
fn completion_offers_what_fits_the_place() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("<Biml><Packages><# if a { #><‸", &["Package"], &["Table"]),
        (
            "<Biml><Packages><Package><Tasks><Exe‸\n</Tasks>",
            &["ExecuteSQL", "Dataflow"],
            &["Package"],
        ),
        ("<Package><Tasks></‸", &["Tasks"], &["Package"]),
        (
            "<Package Name=\"<#= a[\"b\"] #>\" ‸",
            &["ConstraintMode"],
            &["Name"],
        ),
        (
            "<Package ConstraintMode=\"‸\n<Tasks>",
            &["Linear", "Parallel"],
            &["true"],
        ),
        (
            "<ExecuteSQL ConnectionName=\"‸\" />",
            &["Source", "Target"],
            &["Csv"],
        ),
        ("<FlatFileConnection FileFormat=\"‸", &["Csv"], &["Source"]),
        (
            "<OleDbDestination><TableOutput TableName=\"‸",
            &["Db.stg.Bin"],
            &["Db.stg"],
        ),
        (
            "<PackageProject><Packages><Package PackageName=\"‸",
            &["Child"],
            &["Bin"],
        ),
        (
            "<Package><Variables><Variable Name='N' /></Variables><Tasks><Dataflow><Transformations><RowCount VariableName='‸",
            &["User.N", "System.PackageName"],
            &["User.Hidden"],
        ),
        (
            "<Transformations><Lookup Name='L' /><RowCount><InputPath OutputPathName='‸",
            &["L.Match", "L.NoMatch"],
            &[],
        ),
        ("<#@ ‸", &["template", "include"], &["Package"]),
        ("<#@ template tier='1' ‸ #>", &["language"], &["tier"]),
        ("<#@ template language=\"‸\" #>", &["Rhai", "C#"], &[]),
        (
            "<#@ include file=\"parts/‸\" #>",
            &["parts/load.biml"],
            &["env.biml"],
        ),
        (
            "<#@ code file='lib.rhai' #><# let rows = 1; re‸",
            &["read_csv", "rows", "root", "shout"],
            &["RootNode"],
        ),
        (
            "<# for t in root.‸ #>",
            &["tables", "ole_db_connections"],
            &["read_csv"],
        ),
        (
            "<# let c = root.connections[\"‸\"]; #>",
            &["Source", "File"],
            &["Csv"],
        ),
        (
            "<# for t in root.tables { #><#= t.‸ #>",
            &["create_sql", "columns"],
            &["GetTableSql"],
        ),
        (
            "<#= render(\"parts/load.biml\", #{ table: f(1, 2), ‸ }) #>",
            &["size"],
            &["read_csv"],
        ),
        (
            "<# var n = 1; ‸ #>",
            &[
                "RootNode",
                "CallBimlScript",
                "ExternalDataAccess",
                "n",
                "foreach",
            ],
            &["let"],
        ),
        ("<# foreach (var t in RootNode.‸", &["Tables"], &["tables"]),
        (
            "<# foreach (var t in RootNode.Tables) { #><#= t.‸",
            &["GetTableSql", "Columns"],
            &[],
        ),
        ("<# var s = String.‸ #>", &["Format", "Join"], &["Columns"]),
        (
            "<# for t in schema(db) { #><#= t.‸ #>",
            &["create_sql"],
            &["read_csv"],
        ),
        (
            "<# var t = ExternalDataAccess.GetDataTable(a, b); foreach (var r in t.Rows) { #><#= r.‸ #>",
            &["IsNull", "ItemArray"],
            &["Columns"],
        ),
        (
            "<# var c = new SqlConnection(s); c.CreateCommand().‸ #>",
            &["ExecuteReader"],
            &["Open"],
        ),
    ];
    let mut editor = project();
    for (text, wanted, unwanted) in cases {
        let labels = each(
            ask(&mut editor, "completion", text).as_array().unwrap(),
            "label",
        );
        let has = |label: &&str| labels.iter().any(|offered| offered == label);
        assert!(
            wanted.iter().all(has) && !unwanted.iter().any(has),
            "{text}: {labels:?}"
        );
    }
}

#[test]
fn computed_names_outlive_a_broken_edit() {
    let mut editor = project();
    editor.type_in("env.biml", &biml(&format!("{ENVIRONMENT}<# if")));
    let offered = ask(
        &mut editor,
        "completion",
        "<OleDbSource ConnectionName='So‸' />",
    );
    assert_eq!(
        each(offered.as_array().unwrap(), "label"),
        ["Source", "Target"]
    );
    assert_eq!(offered[0]["textEdit"]["range"], range(0, 29, 31));
}

#[test]
fn hover_says_what_a_name_is() {
    let cases = [
        (
            "<Package Constr‸aintMode='Linear' />",
            "`Parallel` by default",
        ),
        ("<Pack‸age Name='P' />", "package"),
        ("<ExecuteSQL ConnectionName='Sou‸rce' />", "OleDbConnection"),
        ("<# let a = read_‸csv(\"a\"); #>", "read_csv(path"),
        (
            "<# foreach (var t in RootNode.Tables) { t.GetTable‸Sql(); } #>",
            "GetTableSql(",
        ),
        (
            "<#= CallBimlScript(\"parts\\\\lo‸ad.biml\") #>",
            "`size`: int; `5` by default",
        ),
    ];
    let mut editor = project();
    for (text, wanted) in cases {
        let hover = ask(&mut editor, "hover", text);
        assert!(
            hover["contents"]["value"]
                .as_str()
                .is_some_and(|help| help.contains(wanted)),
            "{text}: {hover}"
        );
    }
}

#[test]
fn definitions_lead_to_the_declaring_line() {
    let cases = [
        ("<ExecuteSQL ConnectionName='Tar‸get' />", "env.biml", 3),
        ("<TableOutput TableName='stg.B‸in' />", "env.biml", 10),
        (
            "<Package>\n<Variables><Variable Name='N' /></Variables>\n<Tasks><ExecuteSQL><VariableInput VariableName='User.‸N' />",
            "main.biml",
            1,
        ),
        (
            "<#@ include file='PARTS\\Lo‸ad.biml' #>",
            "parts/load.biml",
            0,
        ),
        ("<#= render(\"parts/lo‸ad.biml\") #>", "parts/load.biml", 0),
        (
            "<#= CallBimlScript(@\"parts\\lo‸ad.biml\") #>",
            "parts/load.biml",
            0,
        ),
        (
            "<#= render(\"parts/load.biml\", #{ si‸ze: 1 }) #>",
            "parts/load.biml",
            1,
        ),
        ("<#@ code file='lib.rhai' #><#= sho‸ut(1) #>", "lib.rhai", 0),
        (
            "<# let a = 1; #>\n<# let a = 2; #>\n<#= ‸a #>\n<# let a = 3; #>",
            "main.biml",
            1,
        ),
    ];
    let mut editor = project();
    for (text, file, line) in cases {
        let found = ask(&mut editor, "definition", text);
        assert_eq!(
            (&found["uri"], &found["range"]["start"]["line"]),
            (&editor.uri(file).into(), &line.into()),
            "{text}"
        );
    }
}
