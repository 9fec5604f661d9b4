#!/usr/bin/env python3
"""Time the .NET library's heavier jobs, at two sizes, as CPU time of the whole process.

Usage: csharp_library.py BSCRIPT
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (100_000, 400_000)
RUNS = 3
ROWS = 'var rows = Enumerable.Range(0, N).Select(i => new { Id = i, Name = "t" + i }).ToList();'
JOBS = {
    "+= on a variable": 'var s = ""; for (var i = 0; i < N; i++) s += "column_" + i;',
    "+= on a field": """
        for (var i = 0; i < N; i++) Text += "column_" + i; #><#+ string Text = "";""",
    "StringBuilder": """var s = new StringBuilder();
        for (var i = 0; i < N; i++) s.Append(s.Length > 0 ? "," : "").AppendFormat("{0}", i);""",
    "characters by index": """var s = "é" + new string('x', N); var n = 0;
        for (var i = 0; i < s.Length; i++) if (s[i] == 'x') n++;""",
    "Regex.Replace": 'for (var i = 0; i < N; i++) Regex.Replace("Line" + i, "[^a-z]", "_");',
    "Dictionary": """var d = new Dictionary<string, int>();
        for (var i = 0; i < N; i++) d["k" + i] = i;""",
    "Join": ROWS + "rows.Join(rows, a => a.Name, b => b.Name, (a, b) => b.Id).Count();",
    "GroupBy": ROWS + "rows.GroupBy(row => row.Id / 10).Max(rest => rest.Count());",
    "OrderBy": ROWS + "rows.OrderBy(row => row.Name).First();",
}


def milliseconds(bscript: str, template: Path) -> float:
    before = os.times()
    subprocess.run([bscript, "expand", template], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    user = after.children_user - before.children_user
    return 1000 * (user + after.children_system - before.children_system)


def main() -> None:
    print("| Job | " + " | ".join(f"{size:,} items" for size in SIZES) + " |")
    print("|---" * (len(SIZES) + 1) + "|")
    with tempfile.TemporaryDirectory() as folder:
        template = Path(folder, "job.biml")
        for name, code in JOBS.items():
            times = []
            for size in SIZES:
                text = f'<#@ output extension=".txt" #><# int N = {size}; {code} #>'
                template.write_text(text, encoding="utf-8")
                times.append(min(milliseconds(sys.argv[1], template) for _ in range(RUNS)))
            print(f"| {name} | " + " | ".join(f"{time:.0f} ms" for time in times) + " |")


if __name__ == "__main__":
    main()
