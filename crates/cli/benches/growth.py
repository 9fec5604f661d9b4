#!/usr/bin/env python3
"""Times many kinds of work through the command line, each at two sizes.

Usage: growth.py [BSCRIPT [PART OF A JOB'S NAME]]. Prints the best of three runs and peak memory.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

COLUMNS = 30
TEXT = '<#@ output extension=".txt" #>'
RHAI = '<#@ template language="Rhai" #>'
DATABASE = '"Server=prod;Database=Sales"'
ENVIRONMENT = (
    '<Connections><OleDbConnection Name="Db" ConnectionString="Server=x" /></Connections>'
    '<Databases><Database Name="Dw" ConnectionName="Db" /></Databases>'
    '<Schemas><Schema Name="stg" DatabaseName="Dw" /></Schemas>'
)

Job = Callable[[int], list[str]]


def write(name: str, parts: str | Iterable[str]) -> str:
    with open(name, "w", encoding="utf-8") as file:
        file.writelines([parts] if isinstance(parts, str) else parts)
    return name


def tables(count: int, columns: int = COLUMNS, mistake: str = "") -> str:
    """Plain Biml, in which each table has a key and refers to the one before it."""
    chance = random.Random(count)

    def table(number: int) -> str:
        body = "".join(
            f'<Column Name="Field{column}" DataType="{chance.choice(["String", "Int32", "Date"])}"'
            f' Length="{chance.randint(1, 400)}" IsNullable="true" />\n'
            for column in range(2, columns)
        )
        return (
            f'<Table Name="Table{number}" SchemaName="Dw.stg"><Columns><Column Name="Id" />\n{body}'
            f'<TableReference Name="Ref" TableName="Dw.stg.{mistake}Table{max(number - 1, 0)}" /></Columns>'
            '<Keys><PrimaryKey Name="PK"><Columns><Column ColumnName="Id" /></Columns></PrimaryKey></Keys></Table>\n'
        )

    body = "".join(map(table, range(count)))
    return write("tables.biml", f"<Biml>{ENVIRONMENT}<Tables>\n{body}</Tables></Biml>")


def csv(rows: int) -> None:
    lines = (f"Table{row // COLUMNS},Field{row % COLUMNS},String,{row % 400}\n" for row in range(rows))
    write("columns.csv", ["Table,Name,Type,Length\n", *lines])


def workbook(rows: int) -> list[str]:
    def row(number: int) -> str:
        texts = "".join(f'<c t="inlineStr"><is><t>Text {number} {n}</t></is></c>' for n in range(5))
        return f'<row r="{number}">{texts}{f"<c><v>{number}.5</v></c>" * 5 * (number > 1)}</row>'

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def relationship(kind: str, target: str) -> str:
        return f'<Relationships><Relationship Id="r" Type="{office}/{kind}" Target="{target}"/></Relationships>'

    with zipfile.ZipFile("big.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", relationship("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", relationship("worksheet", "sheet.xml"))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{office}"><sheets><sheet name="S" r:id="r"/></sheets></workbook>')
        book.writestr("xl/sheet.xml", f"<worksheet><sheetData>{''.join(map(row, range(1, rows + 2)))}</sheetData></worksheet>")
    return text('<#= read_excel("big.xlsx", #{ header_row: 1 }).len() #>')


def text(template: str, *more: str, language: str = RHAI) -> list[str]:
    return ["expand", write("main.biml", language + TEXT + template), *more]


def csv_rows(rows: int) -> list[str]:
    csv(rows)
    return text('<#= read_csv("columns.csv").len() #>')


def csv_header(megabytes: int) -> list[str]:
    csv(10_000)
    os.truncate("columns.csv", megabytes << 20)
    return text('<#= csv_header("columns.csv").len() #>')


def numbers(count: str) -> str:
    """A query for SQLite that makes rows of columns' metadata."""
    return (
        f"WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT {count}) "
        f"SELECT 'Table' || (i / {COLUMNS}) AS TableName, 'Field' || i AS Name, i AS Size FROM n"
    )


def replay(script: str) -> list[str]:
    arguments = text(script)
    run([*arguments, "--connection", "Sales=sqlite::memory:", "--record", "snapshot.json"])
    return [*arguments, "--snapshot", "snapshot.json"]


def select(count: int) -> list[str]:
    script = (
        f'<# var all = ExternalDataAccess.GetDataTable("sqlite::memory:", "{numbers(str(count * COLUMNS))}");'
        f'for (var i = 0; i < {count}; i++) foreach (var row in all.Select("TableName = \'Table" + i + "\'", "Size"))'
        ' Write(row["Name"].ToString()); #>'
    )
    return text(script, language="")


def lookups(count: int) -> list[str]:
    script = "<# for t in root.tables { for c in t.columns { #><#= root.tables[t.name].columns[c.name].length #><# } } #>"
    return text(script, tables(count))


def templates(count: int) -> list[str]:
    """A folder in which each file reads the tables, and calls a sub-template."""
    folder = Path(f"project{count}")
    folder.mkdir()
    os.rename(tables(10), folder / "tables.biml")
    write(f"{folder}/task.biml", '<#@ property name="t" type="AstTableNode" #><Container Name="<#= t.Name #>" />')
    tasks = '<# foreach (var t in RootNode.Tables) { #><#= CallBimlScript("task.biml", t) #><# } #>'
    for number in range(count):
        package = f'<Package Name="P{number}"><Tasks>{tasks}</Tasks></Package>'
        write(f"{folder}/load{number}.biml", f"<Biml><Packages>{package}</Packages></Biml>")
    return ["check", str(folder)]


def rhai(code: str) -> Job:
    return lambda n: text(f"<# let n = {n}; {code} #>")


def csharp(code: str) -> Job:
    return lambda n: text(f"<# var n = {n}; {code} #>", language='<#@ template language="C#" #>')


LINQ = """var all = Enumerable.Range(0, n).Select(i => new { Id = i, Table = "T" + i / 30 }).ToList();
    var groups = from a in all join b in all on a.Id equals b.Id group b by a.Table into g orderby g.Key select g.Count();
    Write(groups.Sum().ToString());"""
GROUPS = """let all = []; for i in 0..n { all.push(#{ id: i, table: `T${i / 30}` }); }
    let known = all.index_by("id"); write(all.group_by("table").sort_by("key").sum(|g| known[`${g.items[0].id}`].id));"""

JOBS: list[tuple[str, int, Job]] = [
    ("check, tables of 30 columns", 1_000, lambda n: ["check", tables(n)]),
    ("expand, tables of 30 columns", 1_000, lambda n: ["expand", tables(n)]),
    ("check, columns in one table", 5_000, lambda n: ["check", tables(1, n)]),
    ("check, separate mistakes", 1_000, lambda n: ["check", tables(n, 3, mistake="X")]),
    ("create_sql, tables", 1_000, lambda n: text("<# for t in root.tables { #><#= t.create_sql() #><# } #>", tables(n))),
    ("lookups by name, tables", 1_000, lookups),
    ("read_csv, rows", 100_000, csv_rows),
    ("csv_header, MB", 100, csv_header),
    ("read_excel, rows of 10 cells", 10_000, workbook),
    ("snapshot, rows", 100_000, lambda n: replay(f'<#= query({DATABASE}, "{numbers(str(n))}").len() #>')),
    ("snapshot, queries", 1_000, lambda n: replay(f"<# for i in 0..{n} {{ query({DATABASE}, `{numbers('30')} -- ${{i}}`); }} #>")),
    ("check, template files", 200, templates),
    ("nuggets in one template", 5_000, lambda n: text("<#= 1 #>, " * n)),
    ("`+=` on a string, Rhai", 100_000, rhai('let s = ""; for i in 0..n { s += `Field${i}, `; } write(s);')),
    ("`+=` on a string, C#", 100_000, csharp('var s = ""; for (var i = 0; i < n; i++) s += "Field" + i; Write(s);')),
    ("`+=` on a field, C#", 100_000, csharp('for (var i = 0; i < n; i++) S += "Field" + i; #><#+ string S = "";')),
    ("StringBuilder", 100_000, csharp('var s = new StringBuilder(); while (n-- > 0) s.AppendFormat("{0},", s.Length);')),
    ("characters by index", 100_000, csharp("var s = 'é' + new string('x', n); for (var i = 0; i < s.Length; i++) n += s[i];")),
    ("groups and lookups, Rhai", 10_000, rhai(GROUPS)),
    ("LINQ join and group", 10_000, csharp(LINQ)),
    ("warnings", 1_000, rhai("for i in 0..n { warn(`table ${i} is empty`); }")),
    ("DataTable.Select, tables", 1_000, select),
]


def run(arguments: list[str], status: int = 0) -> tuple[float, float]:
    """Seconds, and peak memory in MB. GNU time starts it, since a fork of this process starts as large."""
    start = time.perf_counter()
    command = ["time", "-q", "-f", "%M", "-o", "memory", BSCRIPT, *arguments]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode != status:
        sys.exit(f"`bscript {' '.join(arguments)}` ended with status {done.returncode}:\n{done.stderr.decode()}")
    return time.perf_counter() - start, int(Path("memory").read_text()) / 1024


BSCRIPT = str(Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/bscript").resolve())

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    print("| Work | Size | ms | MB | At ten times, ms | MB | Growth |\n|---|--:|--:|--:|--:|--:|--:|")
    for name, size, job in JOBS:
        if all(wanted in name for wanted in sys.argv[2:]):
            calls = (job(count) for count in (size, size * 10))
            small, large = (min(run(call, status=int("mistakes" in name)) for _ in range(3)) for call in calls)
            figures = " | ".join(f"{seconds * 1000:.0f} | {memory:.0f}" for seconds, memory in (small, large))
            print(f"| {name} | {size:,} | {figures} | {large[0] / small[0]:.1f} |", flush=True)
