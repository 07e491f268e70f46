"""Diagnostics, and their repairs as quick fixes."""

from collections.abc import Iterator

from lsprotocol import types

from blotbook.analysis.identity.disagreements import Disagreements
from blotbook.analysis.identity.matches import Matches
from blotbook.analysis.identity.summary import summarize
from blotbook.cli.lsp.document import Document
from blotbook.cli.render.summaries import repair_text
from blotbook.cli.render.text import printable
from blotbook.notation.diagnostics import Diagnostic, Fix


def _faults(document: Document) -> list[Diagnostic]:
    found = [fault for replay in document.replays() for fault in replay.diagnostics]
    if len(document.matches) > 1:
        summaries = (summarize("", replay) for replay in document.replays())
        found += (fault for _, fault in Disagreements(Matches(summaries)).diagnostics())
    return [*found, document.refusal] if document.refusal else found


def _shown(document: Document, fault: Diagnostic) -> types.Diagnostic:
    repairs = ["repair {}: {}".format(*repair_text(fault, each)) for each in fault.repairs[:1]]
    severity = types.DiagnosticSeverity
    return types.Diagnostic(
        document.range(fault.span),
        "\n".join(map(printable, (fault.message, *repairs, *fault.notes))),
        severity.Error if fault.is_error else severity.Warning,
        code=str(fault.code),
        source="blotbook",
    )


def diagnostics(document: Document) -> list[types.Diagnostic]:
    return [_shown(document, fault) for fault in _faults(document)]


def _repairs(fault: Diagnostic) -> Iterator[tuple[str, tuple[Fix, ...]]]:
    for repair in fault.repairs:
        yield "Repair {}: {}".format(*repair_text(fault, repair)), repair
    if fault.sure_repair and fault.sure_repair not in fault.repairs:
        yield "Repair every slip of this game", fault.sure_repair


def quick_fixes(document: Document, uri: str, asked: types.Range) -> Iterator[types.CodeAction]:
    """They are offered on a fault's line, and on any line that one of its repairs changes."""
    lines = range(asked.start.line + 1, asked.end.line + 2)
    for fault in (fault for fault in _faults(document) if any(n in lines for n in fault.lines)):
        for title, fixes in _repairs(fault):
            edits = [document.replacing(fix.line, fix.line, fix.text or None) for fix in fixes]
            yield types.CodeAction(
                printable(title),
                types.CodeActionKind.QuickFix,
                [_shown(document, fault)],
                is_preferred=fixes[0].safe or fixes == fault.sure_repair,
                edit=types.WorkspaceEdit({uri: edits}),
            )
