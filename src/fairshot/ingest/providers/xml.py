"""Providers' XML, read without resolving any entity."""

from lxml import etree

from fairshot.errors import BadFile


def parse(content: bytes) -> etree._Element:
    """kloppy is only ever given such a tree written out again, so it never sees a document type either."""
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise BadFile(f"is not valid XML ({error.msg}). Download it again.") from error
    if root.getroottree().docinfo.internalDTD is not None:
        raise BadFile(
            "is XML with a DOCTYPE, which providers' files do not have. Entities are never resolved: remove it."
        )
    return root


def written(root: etree._Element) -> bytes:
    return bytes(etree.tostring(root, encoding="utf-8"))
