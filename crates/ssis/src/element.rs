//! Reading the model so that nothing is dropped.
//!
//! Writers see the model only through [`Element`], which notes each read in a [`Ledger`]. When a
//! package has been written, whatever it holds that nobody read is an error at its line. So a new
//! attribute in the vocabulary is refused until a writer takes it up.

use bscript_model::{Model, Node, NodeId, Word};
use bscript_source::{Code, Fault, Severity};

use crate::id::Guid;
use crate::ledger::Ledger;
use crate::setting::Codes;

const ENOUGH_FAULTS: usize = 50;

/// A node of the model, and the ledger of the package that is being written.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a>,
    ledger: &'a Ledger,
}

/// Moving about.
impl<'a> Element<'a> {
    pub fn new(node: Node<'a>, ledger: &'a Ledger) -> Self {
        Self { node, ledger }
    }

    /// The node itself. What is read from it does not count as written.
    pub fn node(self) -> Node<'a> {
        self.node
    }

    /// Another node, with the same ledger.
    pub fn with(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    pub fn id(self) -> NodeId {
        self.node.id()
    }

    pub fn model(self) -> &'a Model {
        self.node.model()
    }

    /// The element's name, such as `ExecuteSQL`.
    pub fn kind(self) -> Word {
        self.node.element()
    }

    /// The element that it belongs to: a column's component, not its `Columns`.
    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|parent| self.with(parent))
    }

    /// Itself, its parent, and so on.
    pub fn ancestry(self) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Some(self), |element| element.parent())
    }

    pub fn child(self, name: Word) -> Option<Self> {
        self.node.child(name).map(|child| self.visit(child))
    }

    /// The child that was given, of a group of alternatives in the vocabulary.
    pub fn choice(self, group: Word) -> Option<Self> {
        self.node.choice(group).map(|child| self.visit(child))
    }

    /// The items in one of its lists, such as `Columns`.
    pub fn items(self, list: Word) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.node.items(list).map(move |item| self.visit(item))
    }

    /// The element that an attribute refers to; for an output, its task or component.
    pub fn reference(self, attribute: Word) -> Option<Self> {
        self.node
            .reference(self.read(attribute))
            .map(|target| self.with(target))
    }

    fn visit(self, node: Node<'a>) -> Self {
        self.ledger.visit(node);
        self.with(node)
    }
}

/// Reading values.
impl<'a> Element<'a> {
    /// Notes that an attribute is read, for a caller that then reads it from the node.
    pub fn read(self, attribute: Word) -> Word {
        self.ledger.read(self.node, attribute);
        attribute
    }

    pub fn name(self) -> &'a str {
        self.node.name()
    }

    /// Whether an attribute was written. This does not count as reading it.
    pub fn has(self, attribute: Word) -> bool {
        self.node.attribute(attribute).is_some()
    }

    /// An attribute as it was written, without a default.
    pub fn given(self, attribute: Word) -> Option<&'a str> {
        self.node.get(self.read(attribute))
    }

    /// An attribute or its default, or `None` if this kind of element has no such attribute.
    pub fn value(self, attribute: Word) -> Option<&'a str> {
        let word = self.read(attribute);
        self.node
            .kind()
            .attribute(word)
            .map(|_| self.node.text(word))
    }

    /// An attribute or its default. A value of an enumeration comes in its usual spelling.
    pub fn text(self, attribute: Word) -> &'a str {
        self.node.text(self.read(attribute))
    }

    pub fn flag(self, attribute: Word) -> bool {
        self.node.flag(self.read(attribute))
    }

    pub fn number(self, attribute: Word) -> i64 {
        self.node.integer(self.read(attribute))
    }

    /// The number of a locale, unless it is `None` or `Inherited`.
    pub fn locale(self, attribute: Word) -> Option<u32> {
        self.node.locale(self.read(attribute))
    }

    pub fn guid(self, attribute: Word) -> Option<Guid> {
        self.given(attribute).and_then(Guid::parse)
    }

    /// The `Id` that the user pinned on it, or else one derived from its owner's.
    pub fn guid_within(self, owner: Guid, kind: &str, name: &str) -> Guid {
        self.guid(Word::Id)
            .unwrap_or_else(|| owner.derive(kind, name))
    }

    /// What SSIS writes for the value of an enumeration. A value that has no code is an error.
    pub fn code(self, attribute: Word, codes: Codes) -> Option<&'static str> {
        let value = self.text(attribute);
        let code = codes
            .iter()
            .find(|(biml, _)| *biml == value)
            .map(|(_, ssis)| *ssis);
        if code.is_none() {
            self.report_at(
                attribute,
                Fault::new(
                    Code::CannotBuild,
                    format!("bscript cannot write `{attribute}=\"{value}\"` to a package"),
                ),
            );
        }
        code
    }

    /// The text between its tags.
    pub fn content(self) -> &'a str {
        self.ledger.read_content(self.node);
        self.node.value()
    }

    /// The text of its `Description` annotation.
    pub fn description(self) -> Option<&'a str> {
        let mut annotations = self.node.items(Word::Annotations);
        annotations
            .find(|note| note.text(Word::AnnotationType) == "Description")
            .map(|note| note.value().trim())
    }

    /// Its text, which must be XML that can pass into a package as it is.
    pub fn markup(self) -> Option<&'a str> {
        self.checked_markup(None, self.content())
    }

    /// The same for an attribute.
    pub fn markup_in(self, attribute: Word) -> Option<&'a str> {
        self.checked_markup(Some(attribute), self.text(attribute))
    }

    fn checked_markup(self, attribute: Option<Word>, text: &'a str) -> Option<&'a str> {
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let Err(reason) = crate::markup::check_fragment(text) else {
            return Some(text);
        };
        self.report_in(
            attribute,
            Fault::new(
                Code::IllFormedXml,
                format!("this is not well-formed XML: {reason}"),
            ),
        );
        None
    }

    /// The path of a resource that names a file, by its connection or by itself.
    pub fn file_path(self) -> Option<&'a str> {
        // These describe a connection, and here there is only the path.
        self.ignore(Word::FileUsageType);
        self.ignore(Word::RelativePath);
        let path = self
            .given(Word::ExternalFilePath)
            .or_else(|| self.reference(Word::ConnectionName)?.given(Word::FilePath));
        if path.is_none() {
            self.report(Fault::new(
                Code::InvalidPackage,
                format!("`{}` must name a file or a file connection", self.kind()),
            ));
        }
        path
    }

    /// The SQL name of the table that a resource names.
    pub fn table_name(self) -> Option<String> {
        let external = self.given(Word::Table).map(str::to_owned);
        external.or_else(|| {
            Some(
                self.reference(Word::TableName)?
                    .node
                    .schema_qualified_name(),
            )
        })
    }

    /// Passes over an attribute that has no counterpart in SSIS. Say why where this is called.
    pub fn ignore(self, attribute: Word) {
        self.read(attribute);
    }

    /// Passes over the element and all inside it.
    pub fn skip(self) {
        self.ledger.skip(self.node);
    }

    /// Makes it an error for anything in this element to stay unread.
    pub fn require_all_read(self) {
        self.ledger.audit_later(self.node);
    }
}

/// Reporting.
impl Element<'_> {
    pub fn report(self, fault: Fault) {
        self.ledger.report(self.node.error(fault));
    }

    pub fn report_at(self, attribute: Word, fault: Fault) {
        self.ledger.report(self.node.error_at(attribute, fault));
    }

    /// An error in an attribute's value, or else in the element's text.
    pub fn report_in(self, attribute: Option<Word>, fault: Fault) {
        match (attribute, self.node.value_origin()) {
            (Some(attribute), _) => self.report_at(attribute, fault),
            (None, Some(origin)) => self.ledger.report(fault.at(origin)),
            (None, None) => self.report(fault),
        }
    }

    pub fn warn(self, fault: Fault) {
        self.ledger
            .report(self.node.error(fault).severity(Severity::Warning));
    }

    pub fn warn_at(self, attribute: Word, fault: Fault) {
        self.ledger.report(
            self.node
                .error_at(attribute, fault)
                .severity(Severity::Warning),
        );
    }

    /// Whether the package has enough faults to start on, so that more are not worth a long search.
    pub fn is_swamped(self) -> bool {
        self.ledger.count() >= ENOUGH_FAULTS
    }

    /// Says that bscript cannot write this kind of element.
    pub fn refuse(self) {
        self.ledger.refuse(self.node);
    }
}
