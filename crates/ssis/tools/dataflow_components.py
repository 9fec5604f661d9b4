"""For each class of component: its Biml element, its plain attributes, and the rest of it."""

from __future__ import annotations

from xml.etree.ElementTree import Element, fromstring

from dataflow_biml import Inexpressible, Translation, Translator, add, ports, props, typed


def created(real: Element, port: int = 0) -> list[Element]:
    return list(ports(real, "output")[port].iter("outputColumn"))


def externals(real: Element) -> list[Element]:
    return list(real.iter("externalMetadataColumn"))


def flat_file(t: Translation, real: Element, element: Element) -> None:
    rows = [c for c in real.iter("outputColumn") if c.get("name") == "Flat File Source Error Output Column"]
    is_unicode = any(c.get("dataType") == "nText" for c in rows + externals(real))
    code_page = next((c.get("codePage") for c in rows if c.get("codePage")), None)
    name, declared = t.file_format("FlatFileFormat", externals(real), IsUnicode=is_unicode, CodePage=code_page)
    for column in declared.findall("Columns/Column")[:-1]:
        column.set("Delimiter", "Comma")
    t.connection(element, "FlatFileConnection", FilePath="file", FileFormat=name)


def relation(t: Translation, real: Element, element: Element, end: str) -> None:
    if element.tag.startswith("FlatFile"):
        return flat_file(t, real, element)
    p = props(real)
    t.database(element, externals(real))
    mode = p.get("AccessMode", "0")
    if element.tag == "OdbcSource" and mode == "1" or mode == "2":
        add(element, "DirectInput" if end == "Input" else "SqlCommandOutput", p["SqlCommand"])
    elif mode in ("1", "4"):
        add(element, f"TableFromVariable{end}", VariableName=p["OpenRowsetVariable"].replace("::", "."))
    elif mode == "3" and end == "Input":
        add(element, "VariableInput", VariableName=p["SqlCommandVariable"].replace("::", "."))
    else:
        add(element, f"ExternalTable{end}", Table=p.get("OpenRowset") or p.get("TableOrViewName") or p["TableName"])


def source(t: Translation, real: Element, element: Element) -> None:
    relation(t, real, element, "Input")
    t.parameters(element, props(real).get("ParameterMapping", ""))
    outputs = {column.get("externalMetadataColumnId"): column for column in created(real)}
    for external in externals(real):
        column = outputs.get(external.get("refId"))
        if column is None:
            add(element, "Columns/Column", SourceColumn=external.get("name"), IsUsed="false")
            continue
        name = column.get("name")
        add(element, "Columns/Column", SourceColumn=external.get("name"), TargetColumn=name, SortKeyPosition=column.get("sortKeyPosition"))
        if typed(column) != typed(external):
            change = add(element, "DataflowOverrides/OutputPath", OutputPathName="Output")
            add(change, "Columns/Column", None, ColumnName=name, **typed(column))


def destination(t: Translation, real: Element, element: Element) -> None:
    relation(t, real, element, "Output")
    p = props(real)
    if "FastLoadOptions" in p:
        element.attrib |= {"TableLock": "false", "CheckConstraints": "false", "UseFastLoadIfAvailable": str(p["AccessMode"] in "34")}
    if p.get("Header"):
        add(element, "Header", p["Header"])
    pairs = [(name, t.name(c.attrib["externalMetadataColumnId"])) for name, c in t.used(real)]
    t.mappings(element, ports(real, "input")[0], pairs)


def recordset(t: Translation, real: Element, element: Element) -> None:
    t.mappings(element, ports(real, "input")[0], [(name, name) for name, _ in t.used(real)])


def derived(t: Translation, real: Element, element: Element) -> None:
    for name, column in t.used(real):
        if column.get("usageType") == "readWrite":
            add(element, "Columns/Column", props(column)["FriendlyExpression"], Name=name, ReplaceExisting="true")
    for column in created(real):
        add(element, "Columns/Column", props(column)["FriendlyExpression"], Name=column.get("name"), **typed(column))


def conversion(t: Translation, real: Element, element: Element) -> None:
    for column in created(real):
        p = props(column)
        name = t.name(p["SourceInputColumnLineageID"])
        add(element, "Columns/Column", None, SourceColumn=name, TargetColumn=column.get("name"), FastParse=p["FastParse"], **typed(column))


def lookup(t: Translation, real: Element, element: Element) -> None:
    p, match = props(real), ports(real, "output")[0]
    columns = list(fromstring(p["ReferenceMetadataXml"]).iter("referenceColumn"))
    if p["ConnectionType"] == "1":
        for column in columns:
            column.set("dataType", column.attrib["dataType"].removeprefix("DT_"))
        t.connection(element, "CacheConnection", "CacheConnectionName", RawFileFormatName=t.file_format("RawFileFormat", columns)[0])
    else:
        t.database(element, columns, "OleDbConnectionName")
        add(element, "DirectInput", p["SqlCommand"])
    miss = match.get("errorRowDisposition", "").replace("RedirectRow", "RedirectRowsToErrorOutput")
    element.set("NoMatchBehavior", "RedirectRowsToNoMatchOutput" if p["NoMatchBehavior"] == "1" else miss or "FailComponent")
    element.set("CacheMode", ["Full", "Partial", "None"][int(p["CacheType"])])
    for name, column in t.used(real):
        if key := props(column)["JoinToReferenceColumn"]:
            add(element, "Inputs/Column", SourceColumn=name, TargetColumn=key)
        if copied := props(column)["CopyFromReferenceColumn"]:
            add(element, "Outputs/Column", SourceColumn=copied, ReplaceColumn=name)
    for column in created(real):
        add(element, "Outputs/Column", SourceColumn=props(column)["CopyFromReferenceColumn"], TargetColumn=column.get("name"))


def cache(t: Translation, real: Element, element: Element) -> None:
    columns = [Element("column", t.by_id[c.attrib["lineageId"]].attrib, name=props(c)["CacheColumnName"]) for _, c in t.used(real)]
    t.connection(element, "CacheConnection", RawFileFormatName=t.file_format("RawFileFormat", columns)[0])
    t.mappings(element, ports(real, "input")[0], [(name, props(c)["CacheColumnName"]) for name, c in t.used(real)])


def branches(_: Translation, real: Element, element: Element) -> None:
    for output in ports(real, "output"):
        if not output.get("isErrorOut") and "IsDefaultOut" not in props(output):
            path = add(element, "OutputPaths/OutputPath", Name=output.get("name"))
            if condition := props(output).get("FriendlyExpression"):
                add(path, "Expression", condition)


def audit(_: Translation, real: Element, element: Element) -> None:
    facts = "ExecutionInstanceGuid PackageId PackageName VersionId ExecutionStartTime MachineName UserName TaskName TaskId"
    for column in created(real):
        add(element, "Audits/Audit", Name=column.get("name"), AuditType=facts.split()[int(props(column)["LineageItemSelected"])])


def sort(t: Translation, real: Element, element: Element) -> None:
    element.set("AutoPassThrough", "false")
    for column in created(real):
        name, key = t.name(props(column)["SortColumnId"]), column.get("sortKeyPosition")
        add(element, "Columns/Column", SourceColumn=name, TargetColumn=column.get("name"), Sort=bool(key), SortKeyPosition=key)


def aggregate(t: Translation, real: Element, element: Element) -> None:
    operations = ["GroupBy", "Count", "CountAll", "CountDistinct", "Sum", "Average", "Minimum", "Maximum"]
    for output in ports(real, "output"):
        path = add(element, "OutputPaths/OutputPath", Name=output.get("name"))
        for column in output.iter("outputColumn"):
            operation = operations[int(props(column)["AggregationType"])]
            name = None if operation == "CountAll" else t.name(props(column)["AggregationColumnId"])
            add(path, "Columns/Column", SourceColumn=name, TargetColumn=column.get("name"), Operation=operation)


def union(t: Translation, real: Element, element: Element) -> None:
    for number, port in enumerate(ports(real, "input")):
        tag = "InputPaths/InputPath" if element.tag == "UnionAll" else ["LeftInputPath", "RightInputPath"][number]
        pairs = [(name, t.name(props(c)["OutputColumnLineageID"])) for name, c in t.used(real, number)]
        t.mappings(t.path(element, tag, port), port, pairs)


def merge_join(t: Translation, real: Element, element: Element) -> None:
    element.set("JoinType", ["FullOuterJoin", "LeftOuterJoin", "InnerJoin"][int(props(real)["JoinType"])])
    for tag, port in zip(["LeftInputPath", "RightInputPath"], ports(real, "input")):
        links = [(props(c)["InputColumnID"], c.attrib["name"]) for c in created(real)]
        pairs = [(t.name(link), name) for link, name in links if link.startswith("#{" + port.attrib["refId"])]
        t.mappings(t.path(element, tag, port), port, pairs)
    left, right = ({abs(int(c.get("cachedSortKeyPosition", 0))): name for name, c in t.used(real, side)} for side in (0, 1))
    for position in range(1, int(props(real)["NumKeyColumns"]) + 1):
        if position not in left or position not in right:
            raise Inexpressible("a stale sort key")
        add(element, "JoinKeys/JoinKey", LeftColumn=left[position], RightColumn=right[position])


def command(t: Translation, real: Element, element: Element) -> None:
    t.database(element, [])
    add(element, "DirectInput", props(real)["SqlCommand"])
    sources = {column.get("externalMetadataColumnId"): name for name, column in t.used(real)}
    for external in externals(real):
        if external.get("refId") in sources:
            add(
                element,
                "Parameters/Parameter",
                None,
                SourceColumn=sources[external.get("refId")],
                TargetColumn=external.get("name"),
                **typed(external),
            )


def dimension(t: Translation, real: Element, element: Element) -> None:
    p = props(real)
    t.database(element, externals(real))
    add(element, "Query", p["SqlCommand"])
    add(element, "CurrentRowWhere", p["CurrentRowWhere"])
    for name, column in t.used(real):
        role = ["Other", "Key", "ChangingAttribute", "HistoricalAttribute", "FixedAttribute"][int(props(column)["ColumnType"])]
        add(element, "Columns/Column", SourceColumn=name, TargetColumn=t.name(column.attrib["externalMetadataColumnId"]), MappingType=role)


CODE_PAGE = "DefaultCodePage AlwaysUseDefaultCodePage"
FAST_LOAD = (
    "KeepIdentity=FastLoadKeepIdentity KeepNulls=FastLoadKeepNulls MaximumInsertCommitSize=FastLoadMaxInsertCommitSize FastLoadOptions"
)
ODBC = "BatchSize LobChunkSize DefaultCodePage"
SCD = "UpdateChangingAttributeHistory FailOnFixedAttributeChange InferredMemberIndicator EnableInferredMember FailOnLookupFailure"

# An attribute is `Biml=Ssis`, or one name for both.
COMPONENTS: dict[str, tuple[str, str, Translator]] = {
    "OLEDBSource": ("OleDbSource", f"CommandTimeout {CODE_PAGE}", source),
    "DataReaderSourceAdapter": ("AdoNetSource", "Timeout=CommandTimeout AllowImplicitStringConversion", source),
    "SSISODBCSrc": ("OdbcSource", f"{ODBC} ExposeCharColumnsAsUnicode", source),
    "FlatFileSource": ("FlatFileSource", "RetainNulls FileNameColumnName", source),
    "OLEDBDestination": ("OleDbDestination", f"Timeout=CommandTimeout {CODE_PAGE} {FAST_LOAD}", destination),
    "ADONETDestination": (
        "AdoNetDestination",
        "BatchSize Timeout=CommandTimeout UseFastLoadIfAvailable=UseBulkInsertWhenPossible",
        destination,
    ),
    "SSISODBCDst": ("OdbcDestination", f"{ODBC} TransactionSize", destination),
    "FlatFileDestination": ("FlatFileDestination", "Overwrite EscapeQualifier", destination),
    "RecordsetDestination": ("RecordsetDestination", "VariableName", recordset),
    "DerivedColumn": ("DerivedColumns", "", derived),
    "DataConvert": ("DataConversion", "", conversion),
    "Lookup": (
        "Lookup",
        "DefaultCodePage NoMatchCachePercentage CacheSize32=MaxMemoryUsage CacheSize64=MaxMemoryUsage64 TreatDuplicateKeysAsError",
        lookup,
    ),
    "Cache": ("Cache", "TreatDuplicateKeysAsError", cache),
    "ConditionalSplit": ("ConditionalSplit", "", branches),
    "Multicast": ("Multicast", "", branches),
    "RowCount": ("RowCount", "VariableName", lambda *_: None),
    "Lineage": ("Audit", "", audit),
    "Sort": ("Sort", "EliminateDuplicates MaximumThreads", sort),
    "Aggregate": ("Aggregate", "AutoExtendFactor", aggregate),
    "UnionAll": ("UnionAll", "", union),
    "Merge": ("Merge", "", union),
    "MergeJoin": ("MergeJoin", "TreatNullsAsEqual MaxBuffersPerInput", merge_join),
    "OLEDBCommand": ("OleDbCommand", "Timeout=CommandTimeout DefaultCodePage", command),
    "SCD": ("Scd", f"DefaultCodePage {SCD}", dimension),
}
