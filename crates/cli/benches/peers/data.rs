//! The tables that every engine is given.

use serde::Serialize;

const COLUMNS: usize = 30;
const WORDS: &[&str] = &[
    "Customer", "Order", "Line", "Amount", "Ship", "Date", "Code", "Region", "Net", "Total",
    "Status", "Key",
];
const KINDS: &[&str] = &[
    "Int32",
    "String",
    "AnsiString",
    "DateTime",
    "Decimal",
    "Boolean",
];

#[derive(Serialize)]
pub struct Catalog {
    pub tables: Vec<Table>,
}

#[derive(Serialize)]
pub struct Table {
    name: String,
    schema: &'static str,
    columns: Vec<Column>,
}

#[derive(Serialize)]
struct Column {
    name: String,
    kind: &'static str,
    length: u32,
    nullable: bool,
}

pub fn catalog(tables: usize) -> Catalog {
    let mut random = fastrand::Rng::with_seed(1);
    let column = |random: &mut fastrand::Rng, number| Column {
        name: name(random, number),
        kind: KINDS[random.usize(..KINDS.len())],
        length: random.u32(1..4000),
        nullable: random.bool(),
    };
    let table = |number| Table {
        name: name(&mut random, number),
        schema: "Stage.dbo",
        columns: (0..COLUMNS)
            .map(|number| column(&mut random, number))
            .collect(),
    };
    Catalog {
        tables: (0..tables).map(table).collect(),
    }
}

/// One name in fifty needs escaping. Its word and number decide the order in any collation.
fn name(random: &mut fastrand::Rng, number: usize) -> String {
    let [first, second] = [(); 2].map(|()| WORDS[random.usize(..WORDS.len())]);
    let joint = if random.usize(..50) == 0 { " & " } else { "" };
    format!("{first}{number:02}{joint}{second}")
}

impl Catalog {
    /// A line for each column, for the C# twin, which has no JSON reader.
    pub fn to_lines(&self) -> String {
        let line = |table: &Table,
                    Column {
                        name,
                        kind,
                        length,
                        nullable,
                    }: &Column| {
            format!(
                "{}\t{}\t{name}\t{kind}\t{length}\t{nullable}\n",
                table.name, table.schema
            )
        };
        self.tables
            .iter()
            .flat_map(|table| table.columns.iter().map(move |column| line(table, column)))
            .collect()
    }
}
