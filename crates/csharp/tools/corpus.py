#!/usr/bin/env python3
"""Count the C# BimlScript files under a folder that bscript parses, and that lack nothing.

    corpus.py BSCRIPT FOLDER

Each subfolder of FOLDER is one repository. Files with the same bytes count once. A file that
another includes is judged as part of that one. Scripts run with `--offline`, and write nothing.
"""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

NUGGET = re.compile(r"<#(?![@*])")
COMMENT = re.compile(r"<#\*.*?\*#>", re.DOTALL)
VISUAL_BASIC = re.compile(r"<#@\s*template[^#]*language\s*=\s*[\"']VB", re.IGNORECASE)
INCLUDE = re.compile(r"<#@\s*include\s+file\s*=\s*[\"']([^\"']+)", re.IGNORECASE)

SYNTAX = {"template-syntax", "script-syntax", "bad-directive"}
LACKS = {"unsupported", "unknown-variable", "unknown-function", "unknown-member", "unknown-type"}
# From the worst to the best.
VERDICTS = ("own assembly", "missing file", "never compiled", "does not parse", "lacks something", "complete")

Fault = tuple[str, str]


def text_of(path: Path) -> str:
    data = path.read_bytes()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
    return COMMENT.sub("", data.decode(encoding, "replace"))


def included_names(text: str) -> set[str]:
    return {re.split(r"[\\/]", path)[-1].lower() for path in INCLUDE.findall(text)}


def with_includes(name: str, texts: dict[Path, str]) -> set[str]:
    """A file's name, and those of all that it includes."""
    names: set[str] = set()
    more = {name}
    while more:
        names |= more
        more = {inner for path, text in texts.items() if path.name.lower() in more for inner in included_names(text)}
        more -= names
    return names


def verdict_for(code: str, message: str, line: str) -> str | None:
    if "cannot load the assembly" in message or "Reflection.Assembly.Load" in message:
        return "own assembly"
    if code == "missing-file" and "<#@" in line:
        return "missing file"
    if code in SYNTAX:
        return "does not parse"
    return "lacks something" if code in LACKS else None


def faults(bscript: str, script: Path) -> Iterator[tuple[Path, Fault]]:
    """What stops a script from compiling, or what it lacks as it runs, each with its file."""
    command = [bscript, "check", "--offline", "--format", "json", script.name]
    output = subprocess.run(command, cwd=script.parent, capture_output=True, text=True, check=False)
    if output.returncode not in (0, 1):
        sys.exit(f"{script}: {output.stderr}")
    for found in map(json.loads, output.stdout.splitlines()):
        if found["severity"] != "error" or not found["file"]:
            continue
        file = (script.parent / found["file"]).resolve()
        line = file.read_text(errors="replace").split("\n")[found["line"] - 1]
        is_in_code = "<#" in line or not line.lstrip("\ufeff \t").startswith("<")
        verdict = verdict_for(found["code"], found["message"], line)
        if verdict and is_in_code:
            yield file, (verdict, f"{file.name}:{found['line']}: {found['message']}")


def judge(bscript: str, repository: Path) -> Iterator[tuple[Path, Fault]]:
    texts = {path: text_of(path) for path in sorted(repository.rglob("*.biml"))}
    included = set[str]().union(*map(included_names, texts.values()))
    found: dict[Path, list[Fault]] = defaultdict(list)
    scripts = [path for path, text in texts.items() if NUGGET.search(text) and not VISUAL_BASIC.search(text)]
    compiled: set[str] = set()
    for script in scripts:
        if script.name.lower() not in included:
            for file, fault in faults(bscript, script):
                found[script].append(fault)
                found[file].append(fault)
            if all(verdict == "lacks something" for verdict, _ in found[script]):
                compiled |= with_includes(script.name.lower(), texts)
    for script in scripts:
        worst = min(found[script], key=lambda fault: VERDICTS.index(fault[0]), default=None)
        if worst or script.name.lower() in compiled:
            yield script, worst or ("complete", "")
        else:
            yield script, ("never compiled", "no script that compiles includes it")


def main() -> None:
    bscript, folder = (Path(argument).resolve() for argument in sys.argv[1:3])
    seen: set[bytes] = set()
    counts: Counter[str] = Counter()
    for repository in sorted(filter(Path.is_dir, folder.iterdir())):
        for script, (verdict, cause) in judge(str(bscript), repository):
            if script.read_bytes() not in seen:
                seen.add(script.read_bytes())
                counts[verdict] += 1
                if cause:
                    print(f"{verdict}\t{script.relative_to(folder)}\t{cause}")
    print(", ".join(f"{verdict}: {counts[verdict]}" for verdict in VERDICTS))


if __name__ == "__main__":
    main()
