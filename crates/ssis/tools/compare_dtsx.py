#!/usr/bin/env python3
"""Compare the packages that bscript built with those that Biml wrote from the same scripts.

Ids, the order of attributes and of child elements, layout, stamps and compiled binaries are left
out, and so is the package's locale, which Biml takes from the machine that builds. Prints each
difference, then how many packages are equal.
"""

import argparse
import difflib
import re
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

GUID = re.compile(r"\{?[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}\}?|\b(sp|ST|SC)_[0-9a-f]{32}", re.IGNORECASE)
STAMPS = {
    "CreationDate",
    "CreatorComputerName",
    "CreatorName",
    "LastModifiedProductVersion",
    "TaskContact",
    "contactInfo",
}
LEFT_OUT = {"DesignTimeProperties", "BinaryItem"}


def local(name: str) -> str:
    return name.rpartition("}")[2]


def lines(element: ET.Element, depth: int = 0) -> list[str]:
    """The element with one attribute a line and its children sorted."""
    indent = "  " * depth
    own = [f"{indent}{local(element.tag)}"]
    # In Biml's packages, the tabs of a statement have become spaces.
    attributes = sorted((local(name), value.replace("\t", " ")) for name, value in element.attrib.items())
    stamps = STAMPS | {"LocaleID"} if depth == 0 else STAMPS
    own += [f"{indent} @{name}={value!r}" for name, value in attributes if name not in stamps]
    if element.text and element.text.strip():
        own.append(f"{indent} {element.text!r}")
    children = sorted((child for child in element if local(child.tag) not in LEFT_OUT), key=order)
    return [GUID.sub("ID", line) for line in own] + [line for child in children for line in lines(child, depth + 1)]


def order(element: ET.Element) -> list[str]:
    names = {local(name): value for name, value in element.attrib.items()}
    keys = ("From", "To", "refId", "ObjectName", "Name", "name")
    return [local(element.tag), *(GUID.sub("ID", names.get(key, "")) for key in keys)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder that bscript wrote")
    parser.add_argument("real", type=Path, help="the folder that holds Biml's packages")
    arguments = parser.parse_args()
    pairs = [(path, arguments.real / path.name) for path in sorted(arguments.built.rglob("*.dtsx"))]
    pairs = [(built, real) for built, real in pairs if real.exists()]
    equal = 0
    for built, real in pairs:
        theirs, ours = (lines(ET.parse(path).getroot()) for path in (real, built))
        equal += theirs == ours
        for line in difflib.unified_diff(theirs, ours, str(real), str(built), n=1, lineterm=""):
            print(line[:200])
    print(f"{equal} of {len(pairs)} packages are equal")
    return 0 if pairs and equal == len(pairs) else 1


if __name__ == "__main__":
    sys.exit(main())
