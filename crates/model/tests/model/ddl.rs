//! The DDL, to the byte: the case runner overlooks spaces at the ends of lines, and scripts do not.

use bscript_model::vocabulary::Enumeration;
use bscript_model::{ColumnType, Word, check, sql};

use crate::model;

const RULE: &str = "-------------------------------------------------------------------\n";

/// The DDL of the last of these tables.
fn ddl(tables: &str) -> String {
    let model = model(&format!(
        r#"<Databases><Database Name="D" /></Databases>
        <Schemas><Schema Name="s" DatabaseName="D" /></Schemas><Tables>{tables}</Tables>"#
    ));
    assert_eq!(check(&model, None), []);
    sql::create(model.root().items(Word::Tables).next_back().unwrap()).unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start)
        .unwrap()
        .1
        .rsplit_once(end)
        .unwrap()
        .0
}

const BIN: &str = r#"<Table Name="Bin" SchemaName="s">
  <Columns>
    <Column Name="Id" DataType="Int64" IdentityIncrement="1" />
    <Column Name="Label" DataType="String" Length="50" IsNullable="true" />
  </Columns>
  <Keys>
    <UniqueKey Name="UK"><Columns><Column ColumnName="Label" /><Column ColumnName="Id" SortOrder="Desc" /></Columns></UniqueKey>
    <PrimaryKey Name="PK" Clustered="true"><Columns><Column ColumnName="Id" /></Columns></PrimaryKey>
  </Keys>
</Table>"#;

#[test]
fn a_table_is_spaced_as_biml_spaces_it() {
    let expected = [
        "SET ANSI_NULLS ON\nSET QUOTED_IDENTIFIER ON\nGO\n\n",
        RULE,
        "IF EXISTS (SELECT * from sys.objects WHERE object_id = OBJECT_ID(N'[s].[Bin]') AND type IN (N'U'))\n",
        "DROP TABLE [s].[Bin]\nGO\n\nCREATE TABLE [s].[Bin]\n(\n-- Columns Definition\n",
        " [Id] bigint IDENTITY(1,1) NOT NULL \n, [Label] nvarchar(50) \n\n-- Constraints\n",
        ",CONSTRAINT [UK]  UNIQUE NONCLUSTERED\n(\n",
        "  [Label] Asc,[Id] Desc) WITH(PAD_INDEX = OFF,IGNORE_DUP_KEY = OFF) ON \"default\"\n",
        ",CONSTRAINT [PK] PRIMARY KEY CLUSTERED\n(\n",
        "  [Id] Asc) WITH(PAD_INDEX = OFF,IGNORE_DUP_KEY = OFF) ON \"default\"\n",
        "\n)\nON \"default\"\nWITH (DATA_COMPRESSION = NONE)\nGO\n\n",
        RULE,
        "\n",
    ];
    assert_eq!(ddl(BIN), expected.concat());
}

#[test]
fn foreign_keys_and_indexes_follow_the_table() {
    let pair = r#"MultipleColumnTableReferenceGroupName="G" ForeignKeyNameOverride="FK2" ForeignKeyConstraintMode="CreateAndNoCheck""#;
    let ddl = ddl(&format!(
        r#"{BIN}<Table Name="Move" SchemaName="s">
          <Columns>
            <TableReference Name="BinId" TableName="Bin" />
            <MultipleColumnTableReference Name="L" ForeignColumnName="Bin.Label" {pair} />
            <MultipleColumnTableReference Name="I" ForeignColumnName="Bin.Id" {pair} />
            <TableReference Name="Free" TableName="Bin" ForeignKeyConstraintMode="DoNotCreate" IsNullable="true" />
          </Columns>
          <Indexes><Index Name="IX">
            <Columns><Column ColumnName="L" /></Columns>
            <Includes><Include ColumnName="I" /></Includes><FilterPredicate>L > ''</FilterPredicate>
          </Index></Indexes>
        </Table>"#
    ));
    assert_eq!(
        between(&ddl, "Definition\n", "\n)\nON"),
        " [BinId] bigint NOT NULL \n, [L] nvarchar(50) NOT NULL \n, [I] bigint NOT NULL \n, [Free] bigint \n\n-- Constraints\n"
    );
    let expected = [
        "ALTER TABLE [s].[Move]  WITH CHECK ADD CONSTRAINT [FK_Move_Bin_BinId] FOREIGN KEY([BinId])\n",
        "REFERENCES [s].[Bin] ([Id])\nGO\n\nALTER TABLE [s].[Move] CHECK CONSTRAINT [FK_Move_Bin_BinId]\nGO\n\n",
        "ALTER TABLE [s].[Move]  WITH NOCHECK ADD CONSTRAINT [FK2] FOREIGN KEY([L],[I])\n",
        "REFERENCES [s].[Bin] ([Label],[Id])\nGO\n\nALTER TABLE [s].[Move] NOCHECK CONSTRAINT [FK2]\nGO\n\n",
        "CREATE  NONCLUSTERED INDEX [IX] ON [s].[Move]\n      (\n      [L] Asc\n      )\n",
        "      INCLUDE ([I]) WHERE L > ''\n      WITH\n      (\n      PAD_INDEX = OFF,\nSORT_IN_TEMPDB = OFF,\n",
        "DROP_EXISTING = OFF,\nIGNORE_DUP_KEY = OFF,\nONLINE = OFF\n      )\n      ON \"default\"\n      GO\n\n",
    ];
    assert_eq!(ddl.rsplit_once(RULE).unwrap().1, expected.concat());
}

#[test]
fn defaults_computed_columns_checks_and_awkward_names() {
    let ddl = ddl(
        r#"<Table Name="O'Neil]" SchemaName="s" CompressionType="Page">
      <Columns>
        <Column Name="a]b" />
        <Column Name="At" DataType="DateTime2" Scale="3" Default="SYSDATETIME()" DefaultConstraintName="DF" />
        <Column Name="Next" Computed="[a]]b] + 1" />
      </Columns>
      <Keys><Identity Name="K" Seed="10" Increment="5" FillFactor="80"><Columns><Column ColumnName="a]b" /></Columns></Identity></Keys>
      <CheckConstraints><CheckConstraint Name="CK"><Expression> [a]]b] > 0 </Expression></CheckConstraint></CheckConstraints>
    </Table>"#,
    );
    let expected = [
        "N'[s].[O''Neil]]]') AND type IN (N'U'))\nDROP TABLE [s].[O'Neil]]]\nGO\n\nCREATE TABLE [s].[O'Neil]]]\n(\n",
        "-- Columns Definition\n [a]]b] int IDENTITY(10,5) NOT NULL \n",
        ", [At] datetime2(3) NOT NULL CONSTRAINT [DF] DEFAULT SYSDATETIME() \n, [Next] AS [a]]b] + 1 \n\n-- Constraints\n",
        ",CONSTRAINT [K] PRIMARY KEY NONCLUSTERED\n(\n",
        "  [a]]b] Asc) WITH(PAD_INDEX = OFF,IGNORE_DUP_KEY = OFF,FILLFACTOR = 80) ON \"default\"\n",
        ",CONSTRAINT [CK] CHECK ([a]]b] > 0)\n\n)\nON \"default\"\nWITH (DATA_COMPRESSION = PAGE)\n",
    ];
    assert_eq!(between(&ddl, "OBJECT_ID(", "GO"), expected.concat());
}

#[test]
fn a_clone_has_the_columns_of_its_original() {
    let clone = |options| {
        ddl(&format!(
            r#"{BIN}<CloneTable Name="C" SchemaName="s" TableName="Bin" {options} />"#
        ))
    };
    let nullable = clone(r#"NullClonedColumns="true""#);
    assert_eq!(
        between(&nullable, "Definition\n", "\n)\nON"),
        " [Id] bigint \n, [Label] nvarchar(50) \n\n-- Constraints\n"
    );
    assert!(clone(r#"CloneKeys="true""#).contains(",CONSTRAINT [PK_C] PRIMARY KEY CLUSTERED"));
}

#[test]
fn a_view_is_created_from_its_query() {
    let ddl = ddl(
        r#"<Table Name="V" SchemaName="s"><View EnableSchemaBinding="true"><SelectSql>SELECT 1 AS A</SelectSql></View></Table>"#,
    );
    assert_eq!(
        between(&ddl, "type IN ", "GO"),
        "(N'V'))\nDROP VIEW [s].[V]\nGO\n\nCREATE VIEW [s].[V]\nWITH SCHEMABINDING\nAS\nSELECT 1 AS A\n"
    );
}

#[test]
fn every_data_type_has_its_sql_type() {
    let sized = |data_type, length, precision, scale| {
        sql::sql_type(ColumnType {
            data_type,
            length,
            precision,
            scale,
            code_page: 0,
            custom: "",
        })
    };
    let names = Enumeration::all()
        .iter()
        .find(|names| names.name == "DbType")
        .unwrap();
    let types: Vec<_> = names
        .values
        .iter()
        .map(|name| format!("{name}={}", sized(name, 9, 7, 2)))
        .collect();
    assert_eq!(
        types.join(" "),
        "Int32=int AnsiString=varchar(9) AnsiStringFixedLength=char(9) Binary=varbinary(9) Boolean=bit Byte=tinyint \
         Currency=money Date=date DateTime=datetime DateTime2=datetime2(2) DateTimeOffset=datetimeoffset(2) \
         Decimal=decimal(7,2) Double=float(53) Guid=uniqueidentifier Int16=smallint Int64=bigint Object=sql_variant \
         SByte=smallint Single=real String=nvarchar(9) StringFixedLength=nchar(9) Time=time(2) UInt16=smallint \
         UInt32=int UInt64=bigint VarNumeric=decimal(7,2) Xml=xml"
    );
    let unusual = [
        ("String", -1),
        ("String", 0),
        ("String", 4001),
        ("AnsiString", 8000),
        ("Decimal", 0),
        ("Time", 0),
    ];
    assert_eq!(
        unusual.map(|(name, length)| sized(name, length, -1, -1)),
        [
            "nvarchar(max)",
            "nvarchar(max)",
            "nvarchar(max)",
            "varchar(8000)",
            "decimal(18,0)",
            "time"
        ]
    );
}
