#!/usr/bin/env python3
"""Rebuild the data flows of real packages, and count what differs.

usage: dataflows.py BSCRIPT FOLDER...

Each data flow in the folders' packages is translated to Biml, built, and compared with the original
component by component. Left out are the names of ports, connections, descriptions, the editors'
hints, white space, and the order of columns and properties.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element, parse, tostring

from dataflow_biml import Inexpressible, Translation, class_of, ports

IGNORED = {"refId", "description", "contactInfo", "componentClassID", "UITypeEditor", "typeConverter",
           "connectionManagerID", "connectionManagerRefId"}  # fmt: skip

Facts = dict[tuple[str, str], str]


def facts(pipeline: Element) -> dict[str, tuple[str, Facts]]:
    """For each component, its class and each value in it, keyed by what holds it and where that is."""
    short = {}
    for component in pipeline.iter("component"):
        for kind in ("input", "output"):
            for number, port in enumerate(ports(component, kind)):
                short[port.attrib["refId"]] = f"{component.get('name')}.{kind}{number}"
    ids = re.compile("|".join(map(re.escape, short)) + r"|(?<=#\{).*(?=\\0:invalid)")
    feeders = {path.get("endId"): path.attrib["startId"] for path in pipeline.iter("path")}

    def walk(element: Element, role: str, place: str, found: Facts) -> Facts:
        values = {name: value for name, value in element.items() if name not in IGNORED and value}
        values["text"] = (element.text or "").strip()
        if element.tag in ("input", "output"):
            values["name"] = feeders.get(element.get("refId"), "")
        for name, value in values.items():
            found[f"{role}@{name}", place] = "".join(ids.sub(lambda id: short.get(id[0], ""), value).split())
        for child in (child for group in element for child in group if not child.get("dangling")):
            if child.tag == "property":
                walk(child, f"{role}/{child.get('name')}", place, found)
            else:
                name = short.get(child.get("refId", "")) or child.get("cachedName") or child.get("name", "")
                walk(child, f"{role}/{child.tag}", f"{place}/{name}", found)
        return found

    return {c.attrib["name"]: (class_of(c), walk(c, "", "", {})) for c in pipeline.iter("component")}


def rebuild(bscript: str, package: Element, pipeline: Element) -> Element:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "real.biml")
        source.write_bytes(tostring(Translation(package, pipeline).biml, "utf-8").replace(b"<#", b"\\<#"))
        run = subprocess.run([bscript, "build", source, "--out", folder, "--offline"], capture_output=True, text=True, check=False)
        if run.returncode:
            raise Inexpressible(next((line for line in run.stderr.splitlines() if "error" in line), run.stderr))
        return next(parse(Path(folder, "Real.dtsx")).iter("pipeline"))


def main(bscript: str, *folders: str) -> None:
    total: Counter[str] = Counter()
    equal: Counter[str] = Counter()
    differences: dict[str, list[str]] = {}
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.dtsx")):
        package = parse(path).getroot()
        for pipeline in (p for p in package.iter("pipeline") if p.find("components/component[@refId]") is not None):
            try:
                rebuilt = facts(rebuild(bscript, package, pipeline))
            except Inexpressible as reason:
                print(f"not rebuilt: {path.name}: {reason}")
                continue
            for name, (kind, real) in facts(pipeline).items():
                ours = rebuilt[name][1]
                unlike = {key[0]: key for key in sorted(real.keys() | ours.keys()) if real.get(key, "") != ours.get(key, "")}
                total[kind] += 1
                equal[kind] += not unlike
                for role, key in unlike.items():
                    example = f"{path.name}: {real.get(key, '')[-70:]!r} became {ours.get(key, '')[-70:]!r}"
                    differences.setdefault(kind + role, []).append(example)
    for role, examples in sorted(differences.items()):
        print(f"{len(examples):4} {role}, as in {examples[0]}")
    for kind in sorted(total):
        print(f"{kind}: {equal[kind]} of {total[kind]} equal")
    print(f"all: {equal.total()} of {total.total()} equal")


if __name__ == "__main__":
    main(*sys.argv[1:])
