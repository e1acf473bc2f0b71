//! What the editor has said that it can do, and what the server offers it.

use lsp_types::*;

/// Whatever a client leaves unsaid, it cannot do.
#[derive(Default)]
pub(super) struct Client {
    pub takes_markdown: bool,
    pub takes_nested_symbols: bool,
    pub takes_related_places: bool,
    pub takes_quick_fixes: bool,
    pub takes_preferred_fixes: bool,
    pub takes_inlay_hints: bool,
    pub prepares_renames: bool,
    pub watches_files: bool,
    /// Whether it can be told to ask again for inlay hints or, if it has none, for code lenses.
    pub refreshes_optima: bool,
    /// A client that lists the kinds it knows promises to bear with any other.
    takes_any_symbol_kind: bool,
    takes_any_completion_kind: bool,
}

impl Client {
    pub fn new(capabilities: ClientCapabilities) -> Self {
        let text = capabilities.text_document.unwrap_or_default();
        let workspace = capabilities.workspace.unwrap_or_default();
        let formats = text.hover.and_then(|hover| hover.content_format);
        let symbols = text.document_symbol.unwrap_or_default();
        let symbol_kinds = symbols.symbol_kind.and_then(|kinds| kinds.value_set);
        let completion_kinds = text
            .completion
            .and_then(|completion| completion.completion_item_kind?.value_set);
        let actions = text.code_action.unwrap_or_default();
        let diagnostics = text.publish_diagnostics.unwrap_or_default();
        let watching = workspace.did_change_watched_files.unwrap_or_default();
        let refreshes = match text.inlay_hint {
            Some(_) => workspace.inlay_hint.and_then(|hints| hints.refresh_support),
            None => workspace
                .code_lens
                .and_then(|lenses| lenses.refresh_support),
        };
        Self {
            // The formats come in the order of the client's liking.
            takes_markdown: formats.unwrap_or_default().first() == Some(&MarkupKind::Markdown),
            takes_nested_symbols: symbols.hierarchical_document_symbol_support == Some(true),
            takes_related_places: diagnostics.related_information == Some(true),
            takes_quick_fixes: actions.code_action_literal_support.is_some(),
            takes_preferred_fixes: actions.is_preferred_support == Some(true),
            takes_inlay_hints: text.inlay_hint.is_some(),
            prepares_renames: text.rename.and_then(|rename| rename.prepare_support) == Some(true),
            watches_files: watching.dynamic_registration == Some(true),
            refreshes_optima: refreshes == Some(true),
            takes_any_symbol_kind: symbol_kinds.is_some(),
            takes_any_completion_kind: completion_kinds.is_some(),
        }
    }

    pub fn offer(&self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::FULL),
            save: Some(true.into()),
            ..Default::default()
        };
        let fixes = CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
            ..Default::default()
        };
        let completion = CompletionOptions {
            trigger_characters: Some(vec![".".into(), "\"".into()]),
            ..Default::default()
        };
        let rename = match self.prepares_renames {
            true => OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            }),
            false => OneOf::Left(true),
        };
        ServerCapabilities {
            position_encoding: Some(PositionEncodingKind::UTF16),
            text_document_sync: Some(sync.into()),
            code_action_provider: self.takes_quick_fixes.then(|| fixes.into()),
            completion_provider: Some(completion),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(rename),
            document_symbol_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            // One or the other, or each optimum would be shown twice.
            inlay_hint_provider: self.takes_inlay_hints.then_some(OneOf::Left(true)),
            code_lens_provider: (!self.takes_inlay_hints).then_some(CodeLensOptions {
                resolve_provider: Some(false),
            }),
            ..Default::default()
        }
    }

    pub fn symbol_kind(&self, kind: &str) -> SymbolKind {
        match kinds(kind).0 {
            kind if self.takes_any_symbol_kind => kind,
            // These are not in the first version of the protocol.
            SymbolKind::STRUCT | SymbolKind::OBJECT => SymbolKind::CLASS,
            SymbolKind::ENUM_MEMBER => SymbolKind::CONSTANT,
            SymbolKind::KEY => SymbolKind::PROPERTY,
            kind => kind,
        }
    }

    pub fn completion_kind(&self, kind: &str) -> CompletionItemKind {
        match kinds(kind).1 {
            kind if self.takes_any_completion_kind => kind,
            // These are not in the first version of the protocol.
            CompletionItemKind::STRUCT => CompletionItemKind::CLASS,
            CompletionItemKind::ENUM_MEMBER | CompletionItemKind::CONSTANT => {
                CompletionItemKind::VALUE
            }
            kind => kind,
        }
    }
}

fn kinds(kind: &str) -> (SymbolKind, CompletionItemKind) {
    use {CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        "attribute" => (Symbol::PROPERTY, Item::PROPERTY),
        "puzzle" | "use" => (Symbol::MODULE, Item::MODULE),
        "tile" => (Symbol::STRUCT, Item::STRUCT),
        "piece" | "pieces" => (Symbol::CLASS, Item::CLASS),
        "move" => (Symbol::METHOD, Item::METHOD),
        "def" | "action" => (Symbol::FUNCTION, Item::FUNCTION),
        "flag" | "var" | "clock" | "counter" | "local" => (Symbol::VARIABLE, Item::VARIABLE),
        "constant" | "param" | "read" | "table" => (Symbol::CONSTANT, Item::CONSTANT),
        "enum" => (Symbol::ENUM, Item::ENUM),
        "member" | "direction" => (Symbol::ENUM_MEMBER, Item::ENUM_MEMBER),
        "level" => (Symbol::OBJECT, Item::VALUE),
        _ => (Symbol::KEY, Item::KEYWORD),
    }
}
