"""Between a file's bytes and its text."""

import codecs
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from io import BufferedIOBase, IncrementalNewlineDecoder
from typing import NamedTuple

from blotbook.notation.diagnostics import UnreadableError, UnwritableError

_MARK = "\ufeff"
_MARKED = ("utf-8", "utf-16-le", "utf-16-be")
# Files name these, but mean the wider Windows code pages.
_CODECS = {
    **dict.fromkeys(("iso-8859-1", "latin1", "latin-1", "ascii", "us-ascii"), "cp1252"),
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc-kr": "cp949",
    "big5": "big5hkscs",
    "windows-874": "cp874",
}
# What text that is not UTF-8 may be guessed to be.
_LEGACY = (
    *(f"windows-{page}" for page in range(1250, 1257)),
    *("cp932", "gb18030", "cp949", "big5hkscs"),
)
# A single accent in a word is no sign of another script, whose letters come in runs.
_LATIN = ("windows-1250", "windows-1252", "windows-1254")
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{2}|[\x81-\x9f]")
# A name or two is little evidence, so the commonest encoding gets this much more weight.
_WESTERN, _WESTERN_WEIGHT = "windows-1252", 3
_SGF_CHARSET = re.compile(
    rb"(?:\A|\))\s*\(\s*;(?:\s*[A-Z]+(?:\s*\[(?:\\.|[^\\\]])*+\])+){0,40}?\s*CA\s*\[\s*([^\s\]]+)"
)


class UndecodableError(UnreadableError):
    pass


class Encoding(NamedTuple):
    name: str
    # Neither the file says so, nor is it valid UTF-8.
    guessed: bool = False

    @property
    def codec(self) -> str:
        return _CODECS.get(self.name, self.name)

    def refusal(self, line: int) -> UndecodableError:
        message = f"the text cannot be decoded in the encoding {self.name[:40]}: save it as UTF-8"
        return UndecodableError(message, line=line)


UTF_8 = Encoding("utf-8")


def _guess(data: bytes) -> str:
    # Importing it takes 30 ms, which most runs can save.
    import chardet

    # Words in plain ASCII are mostly notation, and say nothing of the language.
    words = b" ".join(word for word in re.split(rb'[\s",;:]+', data) if not word.isascii())
    pages = _LEGACY if _OTHER_SCRIPT.search(words) else _LATIN
    guesses = chardet.detect_all(words + b" ", True, include_encodings=pages)
    odds = {(guess["encoding"] or _WESTERN).lower(): guess["confidence"] for guess in guesses}
    odds[_WESTERN] = odds.get(_WESTERN, 0) * _WESTERN_WEIGHT
    return max(odds, key=odds.__getitem__)


def _is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def encoding_of(data: bytes) -> Encoding:
    for name in _MARKED:
        if data.startswith(_MARK.encode(name)):
            return Encoding(name)
    is_utf_8 = _is_utf_8(data)
    # ISO 2022 shifts by escapes, so it passes for UTF-8.
    if (not is_utf_8 or b"\x1b$" in data) and re.match(rb"\s*\(", data):
        declared = {found.decode("latin-1").lower() for found in _SGF_CHARSET.findall(data)}
        if len(declared) > 1:
            raise UndecodableError(
                "its games declare different encodings: keep them in separate files"
            )
        if declared:
            return Encoding(declared.pop())
    # No guess could make text of a NUL.
    return UTF_8 if is_utf_8 or b"\0" in data else Encoding(_guess(data), guessed=True)


def decode(data: bytes, first_line: int = 1) -> tuple[str, Encoding]:
    """The text, with plain line ends and no byte-order marks."""
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding.codec)
    except (LookupError, ValueError) as error:
        line = first_line + data.count(b"\n", 0, getattr(error, "start", 0))
        raise encoding.refusal(line) from error
    if "\0" in text:
        message = "the text has a NUL character, as in another encoding: save the file as UTF-8"
        raise UndecodableError(message, line=first_line + text.count("\n", 0, text.index("\0")))
    return text.replace(_MARK, "").replace("\r\n", "\n").replace("\r", "\n"), encoding


def decoded_lines(stream: BufferedIOBase, settled: Callable[[Encoding], None]) -> Iterator[str]:
    """A pipe's lines as they come. The first that are not plain ASCII settle the encoding."""
    encoding, decoder = UTF_8, codecs.getincrementaldecoder("ascii")()
    newlines = IncrementalNewlineDecoder(None, translate=True)
    data, text, number, more = b"", "", 1, b"more"
    while more:
        more = stream.read1(1 << 20)
        data += more
        if encoding is UTF_8 and not data.isascii():
            whole = data[: data.rfind(b"\n") + 1] if more else data
            if not whole.isascii():
                encoding = encoding_of(whole)
                decoder = codecs.getincrementaldecoder(encoding.codec)()
                settled(encoding)
        ready = data.rfind(b"\n") + 1 if more and encoding is UTF_8 else len(data)
        try:
            text += newlines.decode(decoder.decode(data[:ready], not more), not more)
        except UnicodeError as error:
            raise encoding.refusal(number) from error
        data = data[ready:]
        *lines, text = text.replace(_MARK, "").split("\n")
        number += len(lines)
        yield from lines
    if text:
        yield text


def rewritten(data: bytes, text: str) -> bytes:
    """A new text for a file, in which each line that was there before keeps its very bytes.

    The encoding is kept too, so a wrong guess at it does no harm.
    """
    encoding = encoding_of(data)
    old = data.decode(encoding.codec)
    pieces = re.split(r"(\r\n|\r|\n)", old.removeprefix(_MARK))
    known: dict[str, deque[tuple[str, str]]] = defaultdict(deque)
    for line, end in zip(pieces[::2], pieces[1::2], strict=False):
        known[line.replace(_MARK, "")].append((line, end))
    *lines, last = text.split("\n")
    new = [_MARK] if old.startswith(_MARK) else []
    end = pieces[1] if pieces[1:] else "\n"
    for line in lines:
        line, end = known[line].popleft() if known[line] else (line, end)
        new.append(line + end)
    try:
        if old.encode(encoding.codec) == data:
            return "".join([*new, last]).encode(encoding.codec)
        reason = "which has two ways to write some of its characters"
    except UnicodeEncodeError as error:
        reason = f"which has no {error.object[error.start]}"
    raise UnwritableError(f"its encoding is {encoding.name}, {reason}: save it as UTF-8 first")
