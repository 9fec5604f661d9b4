"""Describe a data flow of a real package in Biml, as its author would have."""

from __future__ import annotations

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement

DTS = "{www.microsoft.com/SqlServer/Dts}"
TYPE_CODES = {"2": "Int16", "3": "Int32", "5": "Double", "7": "DateTime", "8": "String",
              "11": "Boolean", "13": "Object", "14": "Decimal", "19": "UInt32", "20": "Int64"}  # fmt: skip
SQL_TYPES = {"bool": "bit", "ui1": "tinyint", "i2": "smallint", "i4": "int", "i8": "bigint",
             "r4": "real", "r8": "float", "cy": "money", "numeric": "decimal({precision},{scale})",
             "dbDate": "date", "dbTime2": "time({scale})", "dbTimeStamp": "datetime",
             "dbTimeStamp2": "datetime2({scale})", "dbTimeStampOffset": "datetimeoffset({scale})",
             "guid": "uniqueidentifier", "bytes": "varbinary({length})", "str": "varchar({length})",
             "wstr": "nvarchar({length})", "image": "image", "text": "text", "nText": "ntext"}  # fmt: skip
SIZES = {"Length": "length", "Precision": "precision", "Scale": "scale", "CodePage": "codePage"}
# Package format 6 names classes by their ids.
OLD_CLASSES = {"165A526D": "OLEDBSource", "4ADA7EAA": "OLEDBDestination", "671046B0": "Lookup",
               "B594E9A8": "UnionAll", "49928E82": "DerivedColumn", "4FCE8297": "Lineage",
               "D23FD76B": "FlatFileSource", "8DA75FED": "FlatFileDestination",
               "62B1106C": "DataConvert"}  # fmt: skip


class Inexpressible(Exception):
    """The data flow holds something that this script does not translate."""


def add(parent: Element, path: str, text: str | None = None, **attributes: object) -> Element:
    """Append the last element of `path`, inside the wrappers before it."""
    *wrappers, tag = path.split("/")
    for wrapper in wrappers:
        found = parent.find(wrapper)
        parent = SubElement(parent, wrapper) if found is None else found
    child = SubElement(parent, tag, {k: str(v) for k, v in attributes.items() if v is not None})
    child.text = text
    return child


def props(element: Element) -> dict[str, str]:
    return {p.attrib["name"]: p.text or "" for p in element.findall("properties/property")}


def class_of(component: Element) -> str:
    name = props(component).get("UserComponentTypeName") or component.attrib["componentClassID"]
    return OLD_CLASSES.get(name[1:9], name.split(",")[0].rpartition(".")[2])


def ports(component: Element, kind: str) -> list[Element]:
    """Inputs or outputs in the order that bscript gives them, without the spare ones."""
    found = [port for port in component.findall(f"{kind}s/{kind}") if not port.get("dangling")]
    return sorted(found, key=lambda p: (bool(p.get("isErrorOut")), int(props(p).get("EvaluationOrder", 999))))


def typed(column: Element) -> dict[str, str | None]:
    sizes = {biml: column.get(ssis) for biml, ssis in SIZES.items()}
    return {"DataType": "Int32", "SsisDataTypeOverride": "DT_" + column.attrib["dataType"].upper(), **sizes}


class Translation:
    def __init__(self, package: Element, pipeline: Element) -> None:
        self.biml = Element("Biml")
        self.package = add(self.biml, "Packages/Package", Name="Real")
        self.flow = add(self.package, "Tasks/Dataflow", Name="Flow")
        self.offline = add(self.biml, "Metadata/OfflineSchema", Name="Known", UseForOfflineBuild="true")
        self.by_id = {e.attrib["refId"]: e for e in pipeline.iter() if "refId" in e.attrib}
        self.feeders = {p.attrib["endId"]: p.attrib["startId"] for p in pipeline.iter("path")}
        self.variables = {v.get(DTS + "DTSID", ""): self.declare(v) for v in package.iter(DTS + "Variable")}
        self.variables |= {v.get(DTS + "DTSID", ""): self.declare(v) for v in package.iter(DTS + "PackageParameter")}
        components = list(pipeline.iter("component"))
        self.outputs = {
            output.attrib["refId"]: f"{component.get('name')}.{name}"
            for component in components
            for output, name in zip(ports(component, "output"), self.output_names(component))
        }
        for component in components:
            self.component(component)

    def declare(self, variable: Element) -> str:
        name, namespace = variable.get(DTS + "ObjectName"), variable.get(DTS + "Namespace")
        code = variable.get(DTS + "DataType") or variable[0].get(DTS + "DataType", "")
        path = "Variables/Variable" if namespace else "Parameters/Parameter"
        if namespace != "System" and not any(v.get("Name") == name for v in self.package.findall(path)):
            add(self.package, path, Name=name, Namespace=namespace, DataType=TYPE_CODES.get(code, "String"))
        return f"{namespace}.{name}" if namespace else f"{name}"

    @staticmethod
    def output_names(component: Element) -> list[str]:
        kind, outputs = class_of(component), ports(component, "output")
        if kind == "Lookup":
            return ["Match", "NoMatch", "Error"]
        if kind == "SCD":
            return ["Unchanged", "New", "FixedAttribute", "ChangingAttribute", "HistoricalAttribute", "InferredMember"]
        named = kind in ("ConditionalSplit", "Multicast", "Aggregate")
        return [
            "Error" if o.get("isErrorOut") else "Default" if "IsDefaultOut" in props(o)
            else o.attrib["name"] if named else "Output"
            for o in outputs
        ]  # fmt: skip

    def name(self, reference: str) -> str:
        """The present name of the column with this id."""
        column = self.by_id.get(reference.removeprefix("#{").removesuffix("}"))
        if column is None:
            raise Inexpressible("a stale column reference")
        return column.attrib["name"] if column.tag != "inputColumn" else self.name(column.attrib["lineageId"])

    def used(self, component: Element, port: int = 0) -> list[tuple[str, Element]]:
        return [(self.name(c.attrib["refId"]), c) for c in ports(component, "input")[port].iter("inputColumn")]

    def reaching(self, port: Element) -> set[str]:
        output = self.by_id[self.feeders[port.attrib["refId"]]]
        names = {column.attrib["name"] for column in output.iter("outputColumn")}
        earlier = output.get("synchronousInputId")
        return names | self.reaching(self.by_id[earlier]) if earlier else names

    def path(self, parent: Element, tag: str, port: Element) -> Element:
        if port.attrib["refId"] not in self.feeders:
            raise Inexpressible("an input without a path")
        return add(parent, tag, OutputPathName=self.outputs[self.feeders[port.attrib["refId"]]])

    def mappings(self, parent: Element, port: Element, pairs: list[tuple[str, str]]) -> None:
        """List what is mapped, and switch off the rest, which Biml would map by name."""
        for source, target in pairs:
            add(parent, "Columns/Column", SourceColumn=source, TargetColumn=target)
        for name in sorted(self.reaching(port) - {source for source, _ in pairs}):
            add(parent, "Columns/Column", SourceColumn=name, IsUsed="false")

    def connection(self, element: Element, kind: str, attribute: str = "ConnectionName", **more: object) -> str:
        name = f"C{len(self.biml.findall('Connections/*'))}"
        add(self.biml, f"Connections/{kind}", None, Name=name, **more)
        element.set(attribute, name)
        return name

    def database(self, element: Element, columns: list[Element], attribute: str = "ConnectionName") -> None:
        kind = next((k for k in ("AdoNet", "Odbc") if element.tag.startswith(k)), "OleDb")
        provider = "System.Data.SqlClient" if kind == "AdoNet" else None
        name = self.connection(element, kind + "Connection", attribute, ConnectionString="Data Source=S", Provider=provider)
        if not columns:
            return
        item = add(self.offline, "Items/Item", Name=name, ConnectionName=name)
        add(item, "ReferencedComponents/ReferencedComponent", ComponentName=f"Real.Flow.{element.get('Name')}")
        for column in columns:
            kinds = {kind.upper(): sql for kind, sql in SQL_TYPES.items()}
            sql = kinds.get(column.attrib["dataType"].upper().removeprefix("DT_"))
            if sql is None:
                raise Inexpressible("a column type that SQL Server lacks")
            sizes = {size: column.get(size, 0) for size in SIZES.values()}
            add(item, "Columns/Column", Name=column.get("name"), CustomType=sql.format(**sizes), CodePage=column.get("codePage"))

    def file_format(self, kind: str, columns: list[Element], **more: object) -> tuple[str, Element]:
        name = f"F{len(self.biml.findall('FileFormats/*'))}"
        declared = add(self.biml, f"FileFormats/{kind}", None, Name=name, **more)
        for column in columns:
            add(declared, "Columns/Column", None, Name=column.get("name"), **typed(column))
        return name, declared

    def component(self, real: Element) -> None:
        from dataflow_components import COMPONENTS

        if class_of(real) not in COMPONENTS:
            raise Inexpressible(f"a {class_of(real)}")
        tag, attributes, translate = COMPONENTS[class_of(real)]
        element = add(
            self.flow, f"Transformations/{tag}", Name=real.get("name"), ValidateExternalMetadata=real.get("validateExternalMetadata")
        )
        if real.get("localeId"):
            element.set("LocaleId", "Lcid" + real.attrib["localeId"])
        for pair in attributes.split():
            biml, _, ssis = pair.partition("=")
            if value := props(real).get(ssis or biml):
                element.set(biml, value.replace("::", "."))
        inputs = ports(real, "input")
        if inputs and tag not in ("UnionAll", "Merge", "MergeJoin"):
            self.path(element, "InputPath", inputs[0])
        translate(self, real, element)
        self.dispositions(real, element)

    def dispositions(self, real: Element, element: Element) -> None:
        def unusual(owner: Element) -> dict[str, str]:
            given = {name[0].upper() + name[1:]: value for name, value in owner.items() if name.endswith("RowDisposition")}
            return given if set(given.values()) - {"FailComponent"} else {}

        names = [("InputPath", "Input", port) for port in ports(real, "input")]
        names += [("OutputPath", name, port) for name, port in zip(self.output_names(real), ports(real, "output"))]
        for tag, name, port in names:
            columns = [c for c in port.iter() if c.tag.endswith("putColumn") and unusual(c)]
            own = unusual(port) if element.tag != "Lookup" else {}
            if columns or own:
                change = add(element, f"DataflowOverrides/{tag}", None, **{tag + "Name": name}, **own)
                for column in columns:
                    add(change, "Columns/Column", None, ColumnName=self.name(column.attrib["refId"]), **unusual(column))

    def parameters(self, element: Element, mapping: str) -> None:
        for name, variable in re.findall(r'"([^"]*)",([^;]*);', mapping):
            known = variable.replace("$Package::", "").replace("::", ".") if "::" in variable else self.variables.get(variable)
            if known is None or known.startswith("$"):
                # The parameter is the project's, which is not rebuilt.
                known = add(self.package, "Variables/Variable", Name=name, DataType="String").attrib["Name"]
            add(element, "Parameters/Parameter", Name=name, VariableName=known)


Translator = Callable[[Translation, Element, Element], None]
