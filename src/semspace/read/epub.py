"""EPUB books: the chapters in reading order, as one document."""

import posixpath
from urllib.parse import unquote

from ..errors import SemspaceError
from . import files, gutenberg
from .markup import Element, markup_text, parse_xml, text_of
from .prose import Extraction
from .webpages import parse_html, running_text

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(source: Extraction) -> None:
    with files.open_zip(source.stored(), source.name) as book:

        def xml(path: str) -> Element:
            return parse_xml(markup_text(source.part(book, path), source), source.name)

        rootfile = xml("META-INF/container.xml").find(".//{*}rootfile[@full-path]")
        if rootfile is None:
            raise SemspaceError(f"{source.name} is damaged: it names no package; copy it again")
        package = xml(path := rootfile.get("full-path"))
        chapters = _chapters(package, posixpath.dirname(path))
        if _ENCRYPTION in book.namelist():  # it may list only the fonts
            encrypted = {unquote(each.get("URI", "")) for each in xml(_ENCRYPTION).iter("{*}CipherReference")}
            if encrypted.intersection(chapters):
                raise SemspaceError(f"{source.name} is locked against copying (DRM); use a copy that is not")
        paragraphs = []
        for chapter in files.limited((source.part(book, path) for path in chapters), source.name):
            root = parse_html(markup_text(chapter, source), source.name)
            if not gutenberg.is_notice(text := running_text(root, "", is_book=True)):
                paragraphs += text
    if not paragraphs:
        raise SemspaceError(f"{source.name} has no text, as a book of pictures has none; run OCR on it")
    about = {
        "title": package.findtext(".//{*}title"),
        "author": "; ".join(map(text_of, package.iter("{*}creator"))),
        "date": package.findtext(".//{*}date"),
    }
    source.add(paragraphs, dict(about))


def _chapters(package: Element, folder: str) -> list[str]:
    """The paths in the spine, without the table of contents."""
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in package.iter("{*}item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    spine = (each.get("idref") for each in package.iter("{*}itemref"))
    return list(dict.fromkeys(paths[id] for id in spine if id in paths))
