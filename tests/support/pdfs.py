"""Reading a PDF back, and making a picture to put on one."""

import struct
import zlib
from io import BytesIO


def pages_of(content):
    from pypdf import PdfReader

    return PdfReader(BytesIO(content)).pages


def text_of(content):
    """With each run of white space as one space."""
    return " ".join(" ".join(page.extract_text() for page in pages_of(content)).split())


def png(width, height, color=(200, 90, 20), comment=b""):
    def chunk(kind, data):
        checked = kind + data
        return struct.pack(">I", len(data)) + checked + struct.pack(">I", zlib.crc32(checked))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + bytes(color) * width) * height))
    noted = chunk(b"tEXt", b"Comment\0" + comment) if comment else b""
    return b"\x89PNG\r\n\x1a\n" + header + noted + pixels + chunk(b"IEND", b"")
