#!/usr/bin/env python3
"""Compare bscript with Mono on random C# expressions and format strings.

Usage: compare_with_mono.py BSCRIPT [SEED] [COUNT]. It needs `mcs` and `mono`, prints each
expression on which the two differ, and ends with the counts.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HELPERS = """
static T V<T>(T value) { return value; }
static string Show(Func<object> compute) {
    try {
        var value = compute();
        if (value is string[]) return string.Join("|", (string[])value);
        if (value is char) return "char " + (int)(char)value;
        return value + " " + value.GetType().Name;
    } catch (Exception e) { return e.GetType().Name; }
}
"""
NAMESPACES = "System System.Linq System.Globalization System.Text.RegularExpressions"
TYPES = "int long short byte uint double float decimal"
PATTERN_PARTS = r"a b \d \w \s . [a-c] [^b] (a|b) (?<n>\w) (?:ab) \b ^ $ (?=a) (?<!b) \. [\w-] \W"


class Generator:
    """Each public method gives an expression of one kind."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def _pick(self, words: str) -> str:
        return self.random.choice(words.split())

    def _several(self, words: str, most: int) -> str:
        parts = (self._pick(words) for _ in range(self.random.randint(1, most)))
        return "".join(parts).replace("~", " ")

    def _number(self, kind: str) -> str:
        sign = self.random.choice([1, 1, -1])
        if kind in ("double", "float", "decimal"):
            digits = self.random.randrange(10 ** self.random.randint(1, 7 if kind == "float" else 14))
            suffix = {"double": "d", "float": "f", "decimal": "m"}[kind]
            return f"V({sign * digits}e{self.random.randint(-9, 3)}{suffix})"
        bits = {"int": 31, "long": 63, "short": 15, "byte": 8, "uint": 32}[kind]
        size = self.random.getrandbits(self.random.randint(1, bits))
        return f"V(({kind})({size if kind in ('byte', 'uint') else sign * size}))"

    def _text(self) -> str:
        return f'V("{self._several("a b B c é É ~ , . _ - 1 2 ab", 7)}")'

    def _date(self) -> str:
        return f"new DateTime({self.random.randrange(3 * 10**18) // 10 ** self.random.randint(0, 1)}L)"

    def _sum(self, kinds: str, operators: str, depth: int) -> str:
        if depth == 0:
            return self._number(self._pick(kinds))
        left, right = (self._sum(kinds, operators, self.random.randrange(depth)) for _ in "ab")
        return f"({left} {self._pick(operators)} {right})"

    def integers(self) -> str:
        return self._sum("int long short byte uint", "+ - * / % & | ^", 3)

    def fractions(self) -> str:
        return self._sum(self._pick("double decimal") + " int", "+ - * /", 2)

    def conversions(self) -> str:
        target = self._pick("Int32 Int64 Int16 Byte Double Decimal Boolean String")
        return f"Convert.To{target}({self._number(self._pick(TYPES))})"

    def standard_formats(self) -> str:
        precision = self.random.choice(["", str(self.random.randint(0, 12))])
        letter = self._pick("C D E e F G g N P X x")
        return f'{self._number(self._pick(TYPES))}.ToString("{letter}{precision}")'

    def custom_formats(self) -> str:
        picture = self._several("0 0 0 # # # . , % ; 'x' - E+0 ~ (", 7)
        return f'string.Format("{{0,{self.random.randint(-9, 9)}:{picture}}}", {self._number(self._pick(TYPES))})'

    def date_formats(self) -> str:
        parts = "yyyy yy y MM M MMM MMMM dd d ddd HH H hh h mm ss s fff FF tt t - / : ~ 'at' . T"
        picture = self.random.choice([self._several(parts, 6), self._pick("d D f F g G m o r s t T u y")])
        return f'{self._date()}.ToString("{picture}")'

    def date_arithmetic(self) -> str:
        step = f"Add{self._pick('Days Months Years Hours Seconds')}({self.random.randint(-900, 900)})"
        return f"({self._date()}.{step} - {self._date()}){self._pick('.Days .TotalHours .ToString()')}"

    def parsing(self) -> str:
        text = self._several("1 23 0 456 . , - + ~ e2 99999999999", 4)
        return f'{self._pick("int long double decimal")}.Parse("{text}")'

    def strings(self) -> str:
        first, second = (self.random.randint(-1, 5) for _ in "ab")
        part = f'"{self._several("a b B , ~ ab", 2)}"'
        rule = f"StringComparison.{self._pick('Ordinal OrdinalIgnoreCase')}"
        options = f"StringSplitOptions.{self._pick('None RemoveEmptyEntries')}"
        calls = [
            f"Substring({first}, {second})",
            f"Remove({first})",
            f"Insert({first}, {part})",
            f"PadLeft({first + 4}, '.')",
            f"IndexOf({part}, {first}, {rule})",
            f"LastIndexOf({part}, {first}, {rule})",
            f"LastIndexOf('a', {first}, {second})",
            f'Split(new[] {{ {part}, "," }}, {first + 1}, {options})',
            f"Replace({part}, {self._text()}).ToUpper()",
            f"Trim({part}.ToCharArray())",
            f"EndsWith({part}, {rule})",
            f"ToLower()[{first}]",
        ]
        return f"{self._text()}.{self.random.choice(calls)}"

    def ordering(self) -> str:
        names = (self._several("a b A B Id _ 1 2 ~ . é", 4) for _ in range(5))
        return 'new[] { "' + '", "'.join(names) + '" }.OrderBy(x => x).ToArray()'

    def patterns(self) -> str:
        parts = [self._pick(PATTERN_PARTS) for _ in range(self.random.randint(1, 3))]
        is_anchor = (r"\b", "^", "$", "(?=a)", "(?<!b)")
        pattern = "".join(p if p in is_anchor else p + self._pick("~ ~ + * ? +? {2}") for p in parts)
        arguments = f'{self._text()}, @"{pattern.replace("~", "")}"'
        return self.random.choice([f'Regex.Replace({arguments}, "<$0$1>")', f"Regex.Split({arguments})"])


def run(*command: str | Path) -> list[str]:
    environment = {**os.environ, "TZ": "UTC", "LANG": "C.UTF-8"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, check=False)
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)
    return done.stdout.splitlines()


def main() -> int:
    bscript, seed, count = [*sys.argv[1:], *["1", "200"][len(sys.argv) - 2 :]]
    generator = Generator(int(seed))
    kinds = [name for name in vars(Generator) if not name.startswith("_")]
    makers: list[Callable[[], str]] = [getattr(generator, name) for name in kinds]
    expressions = [make() for make in makers for _ in range(int(count))]
    with tempfile.TemporaryDirectory() as name:
        template, program = Path(name, "all.biml"), Path(name, "all.cs")
        template.write_text(
            '<#@ output extension=".txt" #>\n' + "".join(f"<#= Show(() => {each}) #>\n" for each in expressions) + f"<#+ {HELPERS} #>",
            encoding="utf-8",
        )
        program.write_text(
            "".join(f"using {namespace};" for namespace in NAMESPACES.split())
            + f"class Program {{ {HELPERS} static void Main() {{"
            + "CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;"
            + "".join(f"Console.WriteLine(Show(() => {each}));\n" for each in expressions)
            + "} }",
            encoding="utf-8",
        )
        run("mcs", program)
        results = zip(
            run("mono", program.with_suffix(".exe")),
            run(bscript, "expand", template),
            strict=True,
        )
        different = [(at, pair) for at, pair in enumerate(results) if pair[0] != pair[1]]
    for at, (theirs, ours) in different:
        print(f"{expressions[at]}\n    Mono:    {theirs}\n    bscript: {ours}")
    print(f"{len(expressions) - len(different)} of {len(expressions)} agree")
    return int(bool(different))


if __name__ == "__main__":
    sys.exit(main())
