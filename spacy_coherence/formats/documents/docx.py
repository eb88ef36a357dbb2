"""Word documents."""

from io import BytesIO

from .archives import MAX_XML_BYTES, check_unpacked_size
from .document import Document


def read_docx(data: bytes) -> Document:
    import mammoth

    check_unpacked_size(BytesIO(data), MAX_XML_BYTES)
    return Document(str(mammoth.extract_raw_text(BytesIO(data)).value).strip(), None)
