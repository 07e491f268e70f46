"""Answers an editor's messages. The slow work runs in threads, so that a keystroke can end it."""

import asyncio
from importlib.metadata import version
from threading import Event

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from blotbook.analysis.tidying import require_readable, tidy_text
from blotbook.cli.lsp import boards, colours, faults
from blotbook.cli.lsp.document import Document
from blotbook.notation.diagnostics import UnreadableError, UnwritableError

# The search for repairs waits this many seconds, in case another keystroke follows.
_PAUSE = 0.2

server = LanguageServer("blotbook", version("blotbook"), types.TextDocumentSyncKind.Full)
_documents: dict[str, Document] = {}
was_shut_down = Event()


def _forget(uri: str) -> None:
    if old := _documents.pop(uri, None):
        old.is_outdated.set()


def _document(uri: str) -> Document:
    if uri not in _documents:
        text = server.workspace.get_text_document(uri)
        _documents[uri] = Document(text.source, text.position_codec)
    return _documents[uri]


async def _publish(uri: str, document: Document, version: int) -> bool:
    """Returns whether there was any fault."""
    found = await asyncio.to_thread(faults.diagnostics, document)
    if not document.is_outdated.is_set():
        server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, found, version)
        )
    return bool(found)


async def _check(uri: str, document: Document, version: int) -> None:
    try:
        if await _publish(uri, document, version):
            await asyncio.sleep(_PAUSE)
            await asyncio.to_thread(document.repair)
            await _publish(uri, document, version)
    except asyncio.CancelledError:
        # The server is ending, and would wait for the thread.
        document.is_outdated.set()
        raise


_checks: set[asyncio.Task[None]] = set()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    """It is no coroutine, so that the next request already sees the new text."""
    uri = params.text_document.uri
    _forget(uri)
    check = asyncio.create_task(_check(uri, _document(uri), params.text_document.version))
    # The event loop holds a task only weakly.
    _checks.add(check)
    check.add_done_callback(_checks.discard)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    _opened(params)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    _forget(uri)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@server.feature(types.SHUTDOWN)
def _shut_down(params: None) -> None:
    was_shut_down.set()
    _exit(params)


@server.feature(types.EXIT)
def _exit(params: None) -> None:
    for uri in [*_documents]:
        _forget(uri)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
async def _quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    document = _document(uri)
    await asyncio.to_thread(document.repair)
    return (
        [] if document.is_outdated.is_set() else [*faults.quick_fixes(document, uri, params.range)]
    )


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    document = _document(params.text_document.uri)
    if document.refusal or not document.matches:
        return []
    try:
        text = tidy_text(document.matches)
        require_readable(text, document.matches)
    except (UnreadableError, UnwritableError) as error:
        message = f"The file is left as it is: {error}"
        server.window_show_message(types.ShowMessageParams(types.MessageType.Info, message))
        return []
    return [] if text == document.text else [document.replacing(1, len(document.lines), text)]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    able = server.client_capabilities.text_document
    formats = able.hover.content_format if able and able.hover else None
    kind = types.MarkupKind(formats[0]) if formats else types.MarkupKind.PlainText
    return boards.hover(_document(params.text_document.uri), params.position, kind)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([" ", ":"]))
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    return [*boards.completions(_document(params.text_document.uri), params.position)]


@server.feature(
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(colours.KINDS, [])
)
async def _colour(params: types.SemanticTokensParams) -> types.SemanticTokens:
    document = _document(params.text_document.uri)
    return types.SemanticTokens(await asyncio.to_thread(colours.semantic_tokens, document))
