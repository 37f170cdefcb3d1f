"""Reads web pages, Word files and PDFs. Their libraries are the `documents` extra."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib import import_module
from typing import Any

from senseshift.options.reading import Reading
from senseshift.read.documents import Document, Tally
from senseshift.read.files import limits
from senseshift.read.files.folders import open_archive
from senseshift.read.files.streams import File, open_bytes
from senseshift.runtime.errors import InputError

_NOT_TEXT = ["head", "script", "style", "noscript", "template", "nav", "svg", "rt"]
_BLOCKS = re.compile(
    "^(p|div|li|d[dt]|h[1-6r]|t[dhr]|pre|blockquote|section|article|header|footer|caption|figcaption)$"
)
_PARAGRAPH, _LINE = "\ue000", "\ue001"  # private characters, which outlast the folding of spaces


class Unreadable(InputError):
    """A file that a folder can do without. Its arguments are the message, and a tally's event."""

    def __str__(self) -> str:
        return str(self.args[0])


def read_document(format: str, file: File, reading: Reading, tally: Tally) -> Iterator[Document]:
    module, text_of = _READERS[format]
    try:
        library = import_module(module)
    except ImportError:
        need = 'a library. Install it, in a clone, with: pip install ".[documents]"'
        raise Unreadable(
            f"{file} needs {need}", f"skipped # {format} files, which need {need}"
        ) from None
    with open_bytes(file) as stream:
        content = stream.read()
    try:
        with warnings.catch_warnings(action="ignore"):
            text = text_of(library, content, file, reading, tally)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each library passes on whatever its parts raise
        fault = f"Cannot read {file} as {format} ({error!s:.200}). Save it again."
        raise Unreadable(fault, f"skipped # {format} files that are damaged or locked") from None
    if text.strip():
        yield Document(file.name, text)
    else:
        tally.add("skipped # empty files", file.name)


def _html(bs4: Any, content: bytes, file: File, reading: Reading, tally: Tally) -> str:
    """Unless `--encoding` is given, the page's own declaration holds."""
    limits.check_length(len(content), file)
    encoding = None if reading.encoding == "utf-8" else reading.encoding
    page = bs4.BeautifulSoup(content, "lxml", from_encoding=encoding)
    for hidden in page(_NOT_TEXT):
        hidden.decompose()
    for block in page(_BLOCKS):
        block.insert(0, _PARAGRAPH)
        block.append(_PARAGRAPH)
    for line_end in page("br"):
        line_end.append(_LINE)
    for kept in page("pre"):
        kept.string = kept.get_text().replace("\n", _LINE)
    text = re.sub(r"[ \t\r\n]+", " ", page.get_text())
    return re.sub(f"[ {_PARAGRAPH}]*{_PARAGRAPH} ?", "\n\n", text).replace(_LINE, "\n").strip()


def _docx(mammoth: Any, content: bytes, file: File, reading: Reading, tally: Tally) -> str:
    open_archive(io.BytesIO(content), len(content), file).close()
    return str(mammoth.extract_raw_text(io.BytesIO(content)).value).strip()


def _pdf(pdfium: Any, content: bytes, file: File, reading: Reading, tally: Tally) -> str:
    pages, size = [], 0
    with closing(pdfium.PdfDocument(content)) as document:
        for page in document:
            pages.append(page.get_textpage().get_text_range())
            limits.check_length(size := size + len(pages[-1]), file)
    if (bare := sum(not page.strip() for page in pages)) == len(pages):
        fault = "no text layer, as scans have none. Run OCR first, with OCRmyPDF for one"
        raise Unreadable(f"{file} has {fault}.", f"skipped # scanned PDFs: they have {fault}")
    if bare:
        tally.add("# pages of PDFs have no text, and may be scans", file.name, bare)
    # PDFium writes this for a hyphen that ends a line.
    return re.sub("[\x02\ufffe]", "-\n", "\n".join(pages).replace("\r\n", "\n"))


_READERS: dict[str, tuple[str, Callable[[Any, bytes, File, Reading, Tally], str]]] = {
    "html": ("bs4", _html),
    "docx": ("mammoth", _docx),
    "pdf": ("pypdfium2", _pdf),
}
