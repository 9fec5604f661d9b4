// The frame around the C# templates when Mono compiles them.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security;
using System.Text;

class Column
{
    public string name, kind;
    public int length;
    public bool nullable;
    public string Name => name;
    public int Length => length;
}

class Table
{
    public string name, schema;
    public List<Column> columns = new List<Column>();
    public string Name => name;
    public List<Column> Columns => columns;
}

static class Twin
{
    static readonly StringBuilder Out = new StringBuilder();
    static readonly List<Table> tables = new List<Table>();

    static void Print(object value) => Out.Append(SecurityElement.Escape(value.ToString()));

    static void Main()
    {
        foreach (var cells in File.ReadLines("data.tsv").Select(line => line.Split('\t')))
        {
            if (tables.Count == 0 || tables[tables.Count - 1].name != cells[0])
                tables.Add(new Table { name = cells[0], schema = cells[1] });
            tables[tables.Count - 1].columns.Add(
                new Column { name = cells[2], kind = cells[3], length = int.Parse(cells[4]), nullable = cells[5] == "true" });
        }
        /* calls */
        var bytes = Encoding.UTF8.GetBytes(Out.ToString());
        Console.OpenStandardOutput().Write(bytes, 0, bytes.Length);
    }

    /* methods */
}
