#!/usr/bin/env python3
"""Rebuild real packages, and count what differs.

usage: rebuild.py BSCRIPT FOLDER...

Each package's control flow, and each of its data flows, is translated to Biml, built, and compared
with the original part by part. Left out are ids, stamps, layout, descriptions, the editors' hints,
the names of ports, a component's connection, white space, and the order of columns and properties.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse, tostring

from compare_dtsx import GUID, STAMPS
from control_flow_biml import ControlFlow, without_namespaces
from dataflow_biml import Inexpressible, Translation, class_of, ports

IGNORED = {"refId", "description", "contactInfo", "componentClassID", "UITypeEditor", "typeConverter",
           "connectionManagerID", "connectionManagerRefId", "DTSID", "Description", "ThreadHint",
           "VersionBuild", "VersionGUID", "PackageType", *STAMPS}  # fmt: skip
# What SSIS assumes where an attribute is absent.
ASSUMED = {("ProtectionLevel", "1"), ("VersionMajor", "1"), ("Required", "0"), ("Sensitive", "0")}
CONTROL_FLOW_PARTS = ("Executable", "EventHandler", "ConnectionManager", "Variable", "PackageParameter",
                      "PrecedenceConstraint", "LogProvider", "LoggingOptions", "Configuration")  # fmt: skip

# Each value, by what holds it and where that is.
Facts = dict[tuple[str, str], str]
# Each part by its name, with its class.
Parts = dict[str, tuple[str, Facts]]


def components(pipeline: Element) -> Parts:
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


def control_flow(package: Element, connections: dict[str, str]) -> Parts:
    """A task may name a connection by its id or by its name; `connections` gives the names of shared ones."""
    names = connections | {c.attrib["DTSID"]: c.attrib["ObjectName"] for c in package.findall("ConnectionManagers/*")}
    parts: Parts = {}

    def walk(element: Element, owner: str, role: str, place: str, found: Facts) -> None:
        if element.tag in CONTROL_FLOW_PARTS and (element.tag != "ConnectionManager" or "DTSID" in element.attrib):
            owner = element.get("refId") or f"{owner}/{element.tag}/{element.get('ObjectName')}"
            role, place, found = "", "", {}
            parts[owner] = (element.get("CreationName", "").partition(",")[0] or element.tag, found)
        values = {name: value for name, value in element.items() if name not in IGNORED and (name, value) not in ASSUMED}
        values["text"] = element.text or ""
        if element is package:
            del values["ObjectName"], values["LocaleID"]
        for name, value in values.items():
            found[f"{role}@{name}", place] = "".join(GUID.sub("ID", names.get(value, value)).split())
        for child in (child for child in element if child.tag not in ("pipeline", "DesignTimeProperties")):
            key = child.get("EventName") or child.get("Name") or element.findall(child.tag).index(child)
            walk(child, owner, f"{role}/{child.tag}", f"{place}/{child.tag}{key}", found)

    walk(package, "", "", "", {})
    return parts


def build(bscript: str, biml: Element) -> Element:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "real.biml")
        source.write_bytes(tostring(biml, "utf-8").replace(b"<#", b"\\<#"))
        run = subprocess.run([bscript, "build", source, "--out", folder, "--offline"], capture_output=True, text=True, check=False)
        if run.returncode:
            raise Inexpressible(next((line for line in run.stderr.splitlines() if line.startswith("error")), run.stderr))
        return parse(next(Path(folder).rglob("Real.dtsx"))).getroot()


def rebuilt(bscript: str, path: Path) -> Iterator[tuple[Parts, Parts]]:
    """The parts of the real package, with those of the rebuilt one."""
    package = parse(path).getroot()
    for pipeline in (p for p in package.iter("pipeline") if p.find("components/component[@refId]") is not None):
        yield components(pipeline), components(next(build(bscript, Translation(package, pipeline).biml).iter("pipeline")))
    if without_namespaces(package).findtext("Property[@Name='PackageFormatVersion']") == "8":
        shared = [without_namespaces(parse(file).getroot()) for file in sorted(path.parent.glob("*.conmgr"))]
        flow = ControlFlow(package, shared)
        yield control_flow(package, flow.names), control_flow(without_namespaces(build(bscript, flow.biml)), {})


def main(bscript: str, *folders: str) -> None:
    total: Counter[str] = Counter()
    equal: Counter[str] = Counter()
    differences: dict[str, list[str]] = {}
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.dtsx")):
        try:
            pairs = list(rebuilt(bscript, path))
        except (Inexpressible, KeyError) as reason:
            print(f"not rebuilt: {path.name}: {reason}")
            continue
        for kind, real, ours in ((*part, built.get(name, ("", {}))[1]) for parts, built in pairs for name, part in parts.items()):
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
