"""Limits on the formats that are zip archives."""

import zipfile
from pathlib import Path
from typing import IO

from ...errors import CoherenceError

MAX_UNPACKED_BYTES = 500_000_000
MAX_XML_BYTES = 50_000_000


def check_unpacked_size(file: Path | IO[bytes], limit: int) -> None:
    """Refuse an Office file whose text would unpack to more than the limit."""
    with zipfile.ZipFile(file) as archive:
        size = sum(
            member.file_size for member in archive.infolist() if "/media/" not in member.filename
        )
    if size > limit:
        raise CoherenceError(
            f"it unpacks to {size // 10**6} MB and the limit is {limit // 10**6} MB; split it"
        )
