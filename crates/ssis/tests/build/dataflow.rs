//! What data flows come to: their columns, types, mappings and lineage.

use std::collections::BTreeSet;

use bscript_source::Diagnostic;
use roxmltree::{Document, Node};

use crate::{biml, try_build};

const PROJECT: &str = r#"
<Connections>
  <OleDbConnection Name="Shop" ConnectionString="Provider=MSOLEDBSQL;Data Source=.;Initial Catalog=Shop" />
  <OleDbConnection Name="Twin" ConnectionString="Provider=SQLNCLI11;Server=LocalHost;Database=shop" />
  <OleDbConnection Name="Other" ConnectionString="Provider=MSOLEDBSQL;Data Source=(local);Initial Catalog=Other" />
</Connections>
<Databases><Database Name="Shop" ConnectionName="Shop" /></Databases>
<Schemas><Schema Name="dbo" DatabaseName="Shop" /><Schema Name="old" DatabaseName="Shop" /></Schemas>
<Tables>
  <Table Name="Item" SchemaName="Shop.dbo">
    <Columns>
      <Column Name="Id" IdentityIncrement="1" />
      <Column Name="Name" DataType="String" Length="40" IsNullable="true" />
      <Column Name="Price" DataType="Decimal" Precision="9" Scale="2" IsNullable="true" />
    </Columns>
    <Keys><PrimaryKey Name="Key"><Columns><Column ColumnName="Id" /></Columns></PrimaryKey></Keys>
  </Table>
  <Table Name="Order Line" SchemaName="Shop.old">
    <Columns>
      <TableReference Name="ItemId" TableName="Shop.dbo.Item" />
      <Column Name="At" DataType="DateTime2" />
      <Column Name="Note" DataType="AnsiString" Length="-1" />
      <Column Name="Place" DataType="Object" CustomType="geography" />
    </Columns>
  </Table>
</Tables>"#;

const READ: &str = r#"<OleDbSource Name="Read" ConnectionName="Shop"><TableInput TableName="Shop.dbo.Item" /></OleDbSource>"#;

/// The package with these components, or the first error.
fn package(components: &str) -> Result<String, String> {
    let (files, diagnostics) = try_build(&biml(&format!(
        r#"{PROJECT}<Packages><Package Name="P"><Tasks><Dataflow Name="F">
           <Transformations>{components}</Transformations></Dataflow></Tasks></Package></Packages>"#
    )));
    match diagnostics.into_iter().find(Diagnostic::is_error) {
        Some(error) => Err(error.message),
        None => Ok(String::from_utf8(files["P.dtsx"].clone()).unwrap()),
    }
}

fn all<'d>(node: Node<'d, 'd>, tag: &'d str) -> impl Iterator<Item = Node<'d, 'd>> {
    node.descendants()
        .filter(move |node| node.has_tag_name(tag))
}

/// The columns that the last component's first output creates, as `Name wstr 40, ...`.
fn created(components: &str) -> Result<String, String> {
    let text = package(components)?;
    let document = Document::parse(&text).unwrap();
    let output = all(all(document.root(), "component").last().unwrap(), "output")
        .next()
        .unwrap();
    let columns = all(output, "outputColumn").map(|column| {
        let facts =
            ["name", "dataType", "length", "precision", "scale"].map(|name| column.attribute(name));
        let key = column
            .attribute("sortKeyPosition")
            .map(|position| format!(" #{position}"));
        facts.into_iter().flatten().collect::<Vec<_>>().join(" ") + &key.unwrap_or_default()
    });
    Ok(columns.collect::<Vec<_>>().join(", "))
}

/// What the last component maps, as `Read.Name > Name, ...`.
fn mapped(components: &str) -> String {
    let text = package(components).unwrap();
    let document = Document::parse(&text).unwrap();
    let last_name = |id: &str| {
        id.rsplit('[')
            .next()
            .unwrap()
            .trim_end_matches(']')
            .to_owned()
    };
    let columns = all(
        all(document.root(), "component").last().unwrap(),
        "inputColumn",
    )
    .map(|column| {
        let (from, to) = (
            column.attribute("lineageId").unwrap(),
            column.attribute("externalMetadataColumnId").unwrap(),
        );
        let component = from
            .trim_start_matches(r"Package\F\")
            .split('.')
            .next()
            .unwrap();
        format!("{component}.{} > {}", last_name(from), last_name(to))
    });
    columns.collect::<Vec<_>>().join(", ")
}

fn query_on(connection: &str, sql: &str) -> Result<String, String> {
    created(&format!(
        r#"<OleDbSource Name="Q" ConnectionName="{connection}"><DirectInput>{sql}</DirectInput></OleDbSource>"#
    ))
}

#[test]
fn a_select_has_the_columns_that_sql_server_would_give() {
    for (sql, columns) in [
        (
            "select * from item",
            "Id i4, Name wstr 40, Price numeric 9 2",
        ),
        (
            "SELECT * FROM [old].[Order Line] WITH (NOLOCK);",
            "ItemId i4, At dbTimeStamp2 7, Note text, Place image",
        ),
        (
            "SET NOCOUNT ON; SELECT TOP 5 Label = i.name, l.[At] FROM Shop..Item i JOIN old.\"Order Line\" l ON 1 = 1",
            "Label wstr 40, At dbTimeStamp2 7",
        ),
        (
            "SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED\nSELECT Id FROM Item",
            "Id i4",
        ),
        (
            "DECLARE @n int = 1; SELECT Id FROM Item WHERE Id > @n OPTION (MAXDOP 1)",
            "Id i4",
        ),
        ("SELECT Id FROM Item OPTION (RECOMPILE)", "Id i4"),
        (
            "SELECT i.* FROM Item i JOIN Elsewhere e ON e.Id = i.Id",
            "Id i4, Name wstr 40, Price numeric 9 2",
        ),
        (
            "WITH c (N) AS (SELECT Name, Id + 1 AS Unused FROM Item) SELECT N FROM (SELECT * FROM c) d",
            "N wstr 40",
        ),
        (
            "SELECT Name FROM Item UNION ALL SELECT CAST(Id AS nvarchar(50)) FROM Item",
            "Name wstr 50",
        ),
        (
            "SELECT CAST(x AS varchar) a, CONVERT(decimal(5,1), y) b, TRY_CAST(z AS nvarchar(max)) c FROM Elsewhere",
            "a str 30, b numeric 5 1, c nText",
        ),
        (
            "SELECT 1 a, 'xy' b, N'é' c, GETDATE() d, COUNT(*) e, SUM(Price) f, ISNULL(MAX(Name), '') g FROM Item",
            "a i4, b str 2, c wstr 1, d dbTimeStamp, e i4, f numeric 38 2, g wstr 40",
        ),
        (
            "SELECT CASE WHEN Id = 1 THEN 'a' WHEN Id = 2 THEN NULL ELSE 'abc' END AS k FROM Item",
            "k str 3",
        ),
        (
            "SELECT Name + ' ' + Name a, CONCAT('x', Name) b, LEFT(Name, 3) c, SUBSTRING(Name, 2, 99) d, LEN(Name) e, REPLACE('a', 'b', 'c') f, TRIM(Name) g FROM Item (NOLOCK)",
            "a wstr 81, b wstr 41, c wstr 3, d wstr 40, e i4, f str 8000, g wstr 40",
        ),
        (
            "SELECT Id + 1 a, Price * 0.25 b, Price - Price c, AVG(Price) d, IIF(Id = 1, 'yes', N'no') e, DATEADD(day, 1, GETDATE()) f FROM Item i (NOLOCK)",
            "a i4, b numeric 12 4, c numeric 10 2, d numeric 38 6, e wstr 3, f dbTimeStamp",
        ),
        (
            "SELECT CAST(Id AS smallint) a, Name, NULL b FROM Item UNION ALL SELECT -1, NULL, 'Unknown'",
            "a i4, Name wstr 40, b str 7",
        ),
        (
            "SELECT * FROM (VALUES (1, 'a'), (2, 'bb')) v (Id, Code)",
            "Id i4, Code str 2",
        ),
        (
            "EXEC dbo.Report WITH RESULT SETS (([Day] date NOT NULL, Total money))",
            "Day dbDate, Total cy",
        ),
    ] {
        assert_eq!(query_on("Shop", sql).as_deref(), Ok(columns), "{sql}");
    }
}

#[test]
fn what_only_the_database_knows_is_not_guessed() {
    for (sql, reason) in [
        ("SELECT Price * 2 AS Twice FROM Item", "`Twice` is computed"),
        (
            "SELECT COALESCE(Price, 0) AS Paid FROM Item",
            "`Paid` is computed",
        ),
        ("SELECT Nmae FROM Item", "its tables have no column `Nmae`"),
        (
            "SELECT * FROM Item i JOIN Elsewhere e ON 1 = 1",
            "declares no table `Elsewhere`",
        ),
        ("SELECT * FROM old.Item", "declares no table `old.Item`"),
        ("SELECT * FROM Linked.Shop.dbo.Item", "declares no table"),
        (
            "SELECT Id FROM Item UNION SELECT Name FROM Item",
            "the type of `Id` differs",
        ),
        ("SELECT Id FROM Item FOR XML AUTO", "returns XML"),
        ("EXEC dbo.Report", "not a plain SELECT"),
        ("SELECT COUNT(*) FROM Item", "gives no name to its column 1"),
        ("SELECT Id, Id FROM Item", "has two columns named `Id`"),
    ] {
        let error = query_on("Shop", sql).expect_err(sql);
        assert!(error.contains(reason), "{sql}: {error}");
    }
}

#[test]
fn a_table_counts_only_in_its_own_database() {
    assert_eq!(
        query_on("Twin", "SELECT Id FROM dbo.Item").as_deref(),
        Ok("Id i4")
    );
    assert_eq!(
        query_on("Other", "SELECT Id FROM Shop.dbo.Item").as_deref(),
        Ok("Id i4")
    );
    assert!(query_on("Other", "SELECT Id FROM dbo.Item").is_err());
    assert!(query_on("Shop", "SELECT Id FROM Other.dbo.Item").is_err());
}

#[test]
fn long_and_explosive_sql_is_read_or_refused() {
    let chain = format!("SELECT Id FROM Item WHERE 0 = {}1", "1+".repeat(100_000));
    assert_eq!(query_on("Shop", &chain).as_deref(), Ok("Id i4"));
    let sum = format!("SELECT {}1 AS a", "1+".repeat(100_000));
    assert_eq!(query_on("Shop", &sum).as_deref(), Ok("a i4"));
    let union = vec!["SELECT 1 a"; 5_000].join(" UNION ");
    assert_eq!(query_on("Shop", &union).as_deref(), Ok("a i4"));
    let doubling: String = (1..60)
        .map(|n| format!(", c{n} AS (SELECT *, * FROM c{})", n - 1))
        .collect();
    let error = query_on(
        "Shop",
        &format!("WITH c0 AS (SELECT 1 a){doubling} SELECT * FROM c59"),
    )
    .unwrap_err();
    assert!(error.contains("more than 30000 columns"), "{error}");
}

#[test]
fn a_destination_maps_what_is_listed_and_the_rest_by_name() {
    let write = |attributes: &str, columns: &str| {
        mapped(&format!(
            r#"{READ}<DerivedColumns Name="New"><Columns>
                 <Column Name="Name" DataType="String">"x"</Column>
                 <Column Name="PRICE" DataType="Currency">1</Column>
               </Columns></DerivedColumns>
               <OleDbDestination Name="Write" ConnectionName="Shop" {attributes}>
                 <ExternalTableOutput Table="Item" /><Columns>{columns}</Columns></OleDbDestination>"#
        ))
    };
    assert_eq!(
        write("", ""),
        "New.Name > Name, Read.Id > Id, Read.Price > Price"
    );
    assert_eq!(
        write("", r#"<Column SourceColumn="Price" IsUsed="false" />"#),
        "New.Name > Name, Read.Id > Id, New.PRICE > Price"
    );
    assert_eq!(
        write("", r#"<Column SourceColumn="id" TargetColumn="price" />"#),
        "Read.Id > Price, New.Name > Name"
    );
    assert_eq!(
        write(r#"UseFastLoadIfAvailable="false""#, ""),
        "New.Name > Name, Read.Price > Price"
    );
}

#[test]
fn types_and_order_are_carried_through() {
    let sort = r#"<Sort Name="Sort"><Columns><Column SourceColumn="Name" Sort="true" SortOrder="Desc" TargetColumn="Key" />
                  <Column SourceColumn="Price" IsUsed="false" /></Columns></Sort>"#;
    let more = r#"<OleDbSource Name="More" ConnectionName="Shop">
                  <DirectInput>SELECT CAST(Name AS nvarchar(60)) AS [Key], CAST(1 AS decimal(4,3)) AS Price FROM Item</DirectInput>
                  <Columns><Column SourceColumn="Key" SortKeyPosition="-1" /></Columns></OleDbSource>"#;
    let pair = r#"<LeftInputPath OutputPathName="Sort.Output" /><RightInputPath OutputPathName="More.Output" />"#;
    for (components, columns) in [
        (sort.to_owned(), "Key wstr 40 #-1, Id i4"),
        (format!(r#"{sort}{more}<Merge Name="M">{pair}</Merge>"#), "Key wstr 60 #-1, Id i4, Price numeric 4 3"),
        (
            format!(r#"{sort}{more}<MergeJoin Name="J">{pair}<JoinKeys><JoinKey LeftColumn="Key" RightColumn="Key" /></JoinKeys></MergeJoin>"#),
            "Key wstr 40 #-1, Id i4, Price numeric 4 3",
        ),
        (
            format!(r#"{more}<UnionAll Name="U"><InputPaths><InputPath OutputPathName="Read.Output" /><InputPath OutputPathName="More.Output" /></InputPaths></UnionAll>"#),
            "Id i4, Name wstr 40, Price numeric 10 3, Key wstr 60",
        ),
        (
            r#"<Aggregate Name="A"><OutputPaths><OutputPath Name="O"><Columns><Column SourceColumn="Name" Operation="Count" />
               <Column SourceColumn="Id" Operation="Sum" /><Column SourceColumn="Id" TargetColumn="Mean" Operation="Average" />
               </Columns></OutputPath></OutputPaths></Aggregate>"#.to_owned(),
            "Name ui8, Id i8, Mean r8",
        ),
    ] {
        assert_eq!(created(&format!("{READ}{components}")).as_deref(), Ok(columns));
    }
}

/// A component chosen at random, that reads any outputs by any column names.
fn random_component(random: &mut fastrand::Rng, number: usize) -> String {
    let mut pick = |names: &[&'static str]| names[random.usize(..names.len())];
    let [a, b] = [(); 2].map(|()| pick(&["Id", "Name", "Price", "id", "New"]));
    let (output, operation) = (
        pick(&["Output", "Output", "Error", "Match", "B"]),
        pick(&["GroupBy", "Sum", "CountAll"]),
    );
    let other = format!(r#"OutputPathName="C{}.{output}""#, random.usize(..=number));
    let previous = format!(r#"OutputPathName="C{}.Output""#, number - 1);
    let column = |more: &str| {
        format!(r#"<Columns><Column SourceColumn="{a}" TargetColumn="{b}" {more} /></Columns>"#)
    };
    let (tag, content) = match random.usize(..10) {
        0 => return READ.replace("Read", &format!("C{number}")),
        1 => (
            "DerivedColumns",
            format!(
                r#"><Columns><Column Name="{a}" DataType="Boolean" ReplaceExisting="{}">ISNULL({b}) || ISNULL(C0.{a})</Column></Columns>"#,
                random.bool()
            ),
        ),
        2 => (
            "DataConversion",
            format!(">{}", column(r#"DataType="Int64""#)),
        ),
        3 => ("Sort", format!(">{}", column(r#"Sort="true""#))),
        4 => (
            "Multicast",
            r#"><OutputPaths><OutputPath Name="Output" /><OutputPath Name="B" /></OutputPaths>"#
                .to_owned(),
        ),
        5 => (
            "UnionAll",
            format!(
                "><InputPaths><InputPath {previous}>{}</InputPath><InputPath {other} /></InputPaths>",
                column("")
            ),
        ),
        6 => (
            "MergeJoin",
            format!(
                r#"><LeftInputPath {previous} /><RightInputPath {other}>{}</RightInputPath><JoinKeys><JoinKey LeftColumn="{b}" RightColumn="{a}" /></JoinKeys>"#,
                column(r#"SortKeyPosition="1""#)
            ),
        ),
        7 => (
            "Aggregate",
            format!(
                r#"><OutputPaths><OutputPath Name="Output">{}</OutputPath></OutputPaths>"#,
                column(&format!(r#"Operation="{operation}""#))
            ),
        ),
        8 => (
            "Lookup",
            format!(
                r#"OleDbConnectionName="Shop"><ExternalTableInput Table="Item" /><Inputs><Column SourceColumn="{a}" /></Inputs><Outputs><Column SourceColumn="{b}" /></Outputs>"#
            ),
        ),
        _ => (
            "OleDbDestination",
            format!(
                r#"ConnectionName="Shop"><InputPath {other} /><ExternalTableOutput Table="Item" />{}"#,
                column("")
            ),
        ),
    };
    format!(r#"<{tag} Name="C{number}" {content}</{tag}>"#)
}

#[test]
fn every_reference_in_a_random_flow_leads_somewhere() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut built = 0;
    for _ in 0..1_000 {
        let later: String = (1..random.usize(2..6))
            .map(|number| random_component(&mut random, number))
            .collect();
        let Ok(text) = package(&(READ.replace("Read", "C0") + &later)) else {
            continue;
        };
        let document = Document::parse(&text).unwrap();
        let ids: Vec<_> = document
            .descendants()
            .filter_map(|node| node.attribute("refId"))
            .collect();
        let known: BTreeSet<_> = ids.iter().copied().collect();
        assert_eq!(known.len(), ids.len(), "{later}");
        let links = [
            "lineageId",
            "externalMetadataColumnId",
            "synchronousInputId",
            "startId",
            "endId",
        ];
        let attributes = document
            .descendants()
            .flat_map(|node| links.map(|link| node.attribute(link)))
            .flatten();
        let in_text = text
            .split("#{")
            .skip(1)
            .filter_map(|rest| rest.split('}').next());
        for reference in attributes
            .chain(in_text)
            .filter(|reference| !reference.ends_with(":invalid"))
        {
            assert!(known.contains(reference), "{reference} in {later}");
        }
        built += 1;
    }
    assert!(built > 150, "{built}");
}
