"""Describe a real package in Biml, but for the components of its data flows."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element, tostring

from dataflow_biml import TYPE_CODES, Inexpressible, add

COMMON = "Disabled DelayValidation FailPackageOnFailure FailParentOnFailure MaxErrorCount MaxConcurrentExecutables"
# For each class of task: its Biml element, and the settings that differ at most in name.
TASKS = {
    "STOCK:SEQUENCE": ("Container", ""),
    "STOCK:FORLOOP": ("ForLoop", ""),
    "Microsoft.ForEachADOEnumerator": ("ForEachAdoLoop", "EnumerationMode=EnumType SourceVariableName=VarName"),
    "Microsoft.ForEachFileEnumerator": ("ForEachFileLoop", "Folder FileSpecification=FileSpec"),
    "Microsoft.Pipeline": ("Dataflow", ""),
    "Microsoft.BulkInsertTask": ("BulkInsert", "ConnectionName=DestinationConnectionName CheckConstraints FirstRow KeepNulls"),
    "Microsoft.ExecutePackageTask": ("ExecutePackage", "ExecuteOutOfProcess"),
    "Microsoft.ExecuteProcess": ("ExecuteProcess", "Executable Arguments WorkingDirectory"),
    "Microsoft.ExecuteSQLTask": ("ExecuteSQL", "ConnectionName=Connection BypassPrepare Timeout=TimeOut IsStoredProcedure=IsStoredProc"),
    "Microsoft.ExpressionTask": ("Expression", "Expression"),
    "Microsoft.FileSystemTask": ("FileSystem", "Operation=TaskOperationType OverwriteDestination=TaskOverwriteDestFile"),
}
DATABASES = {"OLEDB": "OleDbConnection", "ODBC": "OdbcConnection", "EXCEL": "ExcelConnection", "ADO.NET": "AdoNetConnection"}
LOGS = {"SQLServer": "SqlServerLogProvider", "TextFile": "TextLogProvider", "XMLFile": "XmlLogProvider"}
OLE_DB_TYPES = {"2": "Int16", "3": "Int32", "5": "Double", "7": "Date", "11": "Boolean", "20": "Int64",
                "72": "Guid", "129": "AnsiString", "130": "String", "131": "Decimal", "135": "DateTime2"}  # fmt: skip
PIPELINE_TYPES = {"2": "I2", "3": "I4", "4": "R4", "5": "R8", "6": "CY", "7": "DATE", "11": "BOOL", "14": "DECIMAL", "17": "UI1",
                  "20": "I8", "21": "UI8", "72": "GUID", "129": "STR", "130": "WSTR", "131": "NUMERIC", "133": "DBDATE", "135": "DBTIMESTAMP",
                  "301": "IMAGE", "302": "TEXT", "303": "NTEXT"}  # fmt: skip


def without_namespaces(root: Element) -> Element:
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
    return root


def choice(code: str | None, names: str) -> str | None:
    """The name of a value of an enumeration that SSIS numbers from 0."""
    return None if code is None else names.split()[int(code)]


def reference(variable: str) -> str:
    return re.sub(r"^\$\w+::", "", variable).replace("::", ".")


class ControlFlow:
    """`package` and `shared`, the connections of its project, have no namespaces."""

    def __init__(self, package: Element, shared: list[Element]) -> None:
        self.biml = Element("Biml")
        self.real = package
        project = add(self.biml, "Projects/PackageProject", Name="Project")
        add(project, "Packages/Package", PackageName="Real")
        text = "".join(tostring(file, "unicode") for file in [package, *shared])
        for name in sorted(set(re.findall(r"\$Project::(\w+)", text))):
            add(project, "Parameters/Parameter", Name=name, DataType="String")
        level = choice(package.get("ProtectionLevel", "1"), "DontSaveSensitive EncryptSensitiveWithUserKey EncryptSensitiveWithPassword")
        element = add(self.biml, "Packages/Package", Name="Real", ProtectionLevel=level, VersionMajor=package.get("VersionMajor", 1))
        own = package.findall("ConnectionManagers/ConnectionManager")
        self.names = {connection.attrib["DTSID"]: connection.attrib["ObjectName"] for connection in own + shared}
        for connection in own + shared:
            self.connection(connection).set("CreateInProject", str(connection in shared))
        for connection in own:
            add(element, "Connections/Connection", ConnectionName=connection.get("ObjectName"))
        for real in package.findall("PackageParameters/*"):
            kind, name = TYPE_CODES[real.attrib["DataType"]], real.get("ObjectName")
            add(element, "Parameters/Parameter", real[0].text, Name=name, DataType=kind, IsRequired=real.get("Required"))
        for real in package.findall("Configurations/*[@ConfigurationType='5']"):
            configuration = add(element, "PackageConfigurations/PackageConfiguration", Name=real.get("ObjectName"))
            add(configuration, "IndirectFileInput", EnvironmentVariable=real.get("ConfigurationString"))
        self.executable(package, element)

    def named(self, connection: str) -> str:
        """A connection of a project that was not published becomes one to some database."""
        if connection not in self.names and connection not in self.names.values():
            self.names[connection] = f"Unpublished{len(self.names)}"
            add(self.biml, "Connections/OleDbConnection", Name=self.names[connection], ConnectionString="Server=.", CreateInProject=True)
        return self.names.get(connection, connection)

    def connection(self, real: Element) -> Element:
        (kind, _, provider), name = real.attrib["CreationName"].partition(":"), real.get("ObjectName")
        inner = real.findall("ObjectData/*")[0]
        string = inner.get("ConnectionString", "")
        if kind in DATABASES:
            settings = {"ConnectionString": string, "Provider": provider or None, "RetainSameConnection": inner.get("Retain")}
            element = add(self.biml, f"Connections/{DATABASES[kind]}", None, **settings)
        elif kind == "FILE":
            usage = choice(inner.get("FileUsageType"), "ExistingFile CreateFile ExistingFolder CreateFolder")
            element = add(self.biml, "Connections/FileConnection", FilePath=string, FileUsageType=usage)
        elif kind == "FLATFILE":
            element = add(self.biml, "Connections/FlatFileConnection", FilePath=string, FileFormat=name)
            declared = add(self.biml, "FileFormats/FlatFileFormat", Name=name, IsUnicode=inner.get("Unicode", "False"))
            declared.set("Locale", "Lcid" + inner.attrib["LocaleID"])
            self.copy(inner.attrib, declared, "FlatFileType=Format CodePage ColumnNamesInFirstDataRow HeaderRowDelimiter RowDelimiter")
            self.copy(inner.attrib, declared, "TextQualifier HeaderRowsToSkip")
            self.columns(inner, declared, "Length=MaximumWidth InputLength=ColumnWidth Delimiter=ColumnDelimiter TextQualified")
        elif kind == "CACHE":
            element = add(self.biml, "Connections/CacheConnection", RawFileFormatName=name)
            self.columns(inner, add(self.biml, "FileFormats/RawFileFormat", Name=name), "Length IndexPosition")
        else:
            raise Inexpressible(f"a connection {kind}")
        self.copy(real.attrib, element, "Name=ObjectName DelayValidation")
        self.expressions(real, element)
        return element

    def columns(self, real: Element, declared: Element, settings: str) -> None:
        for column in real[0]:
            element = add(declared, "Columns/Column", SsisDataTypeOverride="DT_" + PIPELINE_TYPES[column.attrib["DataType"]])
            self.copy(column.attrib, element, "Name=ObjectName Precision=DataPrecision Scale=DataScale " + settings)

    def copy(self, values: dict[str, str], element: Element, settings: str) -> None:
        for biml, _, ssis in (pair.partition("=") for pair in settings.split()):
            if (value := values.get(ssis or biml)) is not None:
                element.set(biml, self.named(value) if biml == "ConnectionName" else reference(value) if "Variable" in biml else value)

    @staticmethod
    def expressions(real: Element, element: Element) -> None:
        for expression in real.findall("PropertyExpression") + real.findall("ForEachEnumerator/PropertyExpression"):
            if not expression.attrib["Name"].startswith("["):
                add(element, "Expressions/Expression", expression.text, ExternalProperty=expression.get("Name"))

    def executable(self, real: Element, element: Element) -> None:
        self.copy(real.attrib, element, COMMON)
        self.expressions(real, element)
        for variable in real.findall("Variables/Variable"):
            kind, text = TYPE_CODES[variable[0].attrib["DataType"]], variable[0].text
            text = variable.get("Expression") if variable.get("EvaluateAsExpression") else None if kind == "Object" else text
            self.copy(
                variable.attrib, add(element, "Variables/Variable", text, DataType=kind), "Name=ObjectName Namespace EvaluateAsExpression"
            )
        for options in real.findall("LoggingOptions"):
            self.logging(options, element)
        for handler in real.findall("EventHandlers/EventHandler"):
            self.executable(handler, add(element, "Events/Event", Name=handler.get("EventName"), EventType=handler.get("EventName")))
        tasks = {task.attrib["refId"]: self.task(task, element) for task in real.findall("Executables/Executable")}
        for constraint in real.findall("PrecedenceConstraints/*"):
            waiting, earlier = tasks[constraint.attrib["To"]], tasks[constraint.attrib["From"]].attrib["Name"]
            given = add(
                waiting,
                "PrecedenceConstraints/Inputs/Input",
                OutputPathName=earlier + ".Output",
                EvaluationValue=choice(constraint.get("Value"), "Success Failure Completion"),
                EvaluationOperation=choice(
                    constraint.get("EvalOp"), "_ Expression Constraint ExpressionAndConstraint ExpressionOrConstraint"
                ),
            )
            self.copy(constraint.attrib, given, "SsisName=ObjectName Expression")
            waiting.findall("PrecedenceConstraints")[0].set("LogicalType", "And" if constraint.get("LogicalAnd") else "Or")

    def logging(self, options: Element, element: Element) -> None:
        element.set("LoggingMode", choice(options.get("LoggingMode"), "Inherit Enabled Disabled") or "Inherit")
        for event in options.findall("Property[@EventName]"):
            add(element, "LogEvents/LogEvent", EventName=event.get("EventName"))
        for selected in options.iter("SelectedLogProvider"):
            for provider in self.real.findall(f"LogProviders/*[@DTSID='{selected.get('InstanceID')}']"):
                declared = add(element, "LogProviders/" + LOGS[provider.attrib["CreationName"].removeprefix("Microsoft.LogProvider")])
                self.copy(provider.attrib, declared, "Name=ObjectName ConnectionName=ConfigString")

    def task(self, real: Element, container: Element) -> Element:
        kind = next(iter(real.findall("ForEachEnumerator")), real).attrib["CreationName"]
        if kind not in TASKS:
            return add(container, "Tasks/CustomTask", Name=real.get("ObjectName"), CreationName=kind)
        tag, settings = TASKS[kind]
        element = add(container, f"Tasks/{tag}", Name=real.get("ObjectName"))
        data = real.findall("ObjectData/*") + real.findall("ForEachEnumerator/ObjectData/*")
        values = {name: value for part in data for e in [part, *part] for name, value in [(e.tag, e.text or ""), *e.items()]}
        self.copy(values, element, settings)
        self.particulars(real, element, values)
        self.executable(real, element)
        return element

    def particulars(self, real: Element, element: Element, values: dict[str, str]) -> None:
        def child(tag: str, settings: str) -> None:
            self.copy(values, add(element, tag), settings)

        if element.tag == "ExecuteSQL":
            result = values.get("ResultType", "None").removeprefix("ResultSetType_")
            element.set("ResultSet", "Full" if result == "Rowset" else result)
            if values.get("SqlStmtSourceType") == "Variable":
                child("VariableInput", "VariableName=SqlStatementSource")
            else:
                add(element, "DirectInput", values.get("SqlStatementSource"))
        elif element.tag == "ExecutePackage" and "UseProjectReference" in values:
            child("ExternalProjectPackage", "Package=PackageName")
        elif element.tag == "ExecutePackage":
            child("File", "ConnectionName=Connection")
        elif element.tag == "FileSystem":
            element.set("Operation", element.get("Operation", "CopyFile"))
            for end, way in (("Source", "Input"), ("Destination", "Output")):
                if f"TaskIs{end}Variable" in values:
                    child("Variable" + way, f"VariableName=Task{end}Path")
                elif f"Task{end}Path" in values:
                    child("File" + way, f"ConnectionName=Task{end}Path")
        elif element.tag == "ExecuteProcess":
            element.set("Executable", element.get("Executable", ""))
        elif element.tag == "BulkInsert":
            element.set("FieldTerminator", values.get("FieldTerminator", "Tab").split()[0])
            child("SourceFile", "ConnectionName=SourceConnectionName")
            child("ExternalDestinationTable", "Table=DestinationTableName")
        for biml, ssis in (("Initializer", "Init"), ("LoopTest", "Eval"), ("Counting", "Assign")):
            if text := real.get(ssis + "Expression"):
                add(element, biml + "Expression", text)
        for binding in real.findall("ObjectData/*/ParameterBinding"):
            parameter = add(element, "Parameters/Parameter", DataType=OLE_DB_TYPES[binding.attrib["DataType"]])
            self.copy(
                binding.attrib,
                parameter,
                "Name=ParameterName VariableName=DtsVariableName Direction=ParameterDirection Length=ParameterSize",
            )
        for binding in real.findall("ObjectData/*/ResultBinding"):
            self.copy(binding.attrib, add(element, "Results/Result"), "Name=ResultName VariableName=DtsVariableName")
        for name, variable in real.findall("ObjectData/*/ParameterAssignment"):
            add(element, "ParameterBindings/ParameterBinding", Name=name.text, VariableName=reference(variable.text or ""))
        for mapping in real.findall("ForEachVariableMappings/*"):
            self.copy(mapping.attrib, add(element, "VariableMappings/VariableMapping"), "Name=ValueIndex VariableName")
