"""Opens small XML files whole. No entity outside the file is ever resolved."""

import re
from xml.etree import ElementTree

from senseshift.read.files import limits
from senseshift.read.files.streams import File, open_bytes
from senseshift.runtime.errors import InputError

_ROOT = re.compile(rb"(?s)<!--.*?-->|<(?:\w+:)?([A-Za-z_][\w.-]*)")


def root_name(file: File) -> str:
    with open_bytes(file) as stream:
        return next(filter(None, _ROOT.findall(stream.read(1 << 13))), b"").decode()


def parse_xml(file: File) -> ElementTree.Element:
    with open_bytes(file) as stream:
        content = stream.read(limits.DOCUMENT_CHARACTERS + 1)
    limits.check_length(len(content), file)
    try:
        return ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{file} is not well-formed XML: {error}. Mend it there.") from None
