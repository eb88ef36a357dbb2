"""A page's pictures, which text may flow round, and which may show words that cannot be read."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

# A scan fills its page. A picture placed between the usual margins takes up to two thirds of it.
_SCAN_SHARE = 0.8
# A smaller picture is a logo or an ornament.
_PICTURE_SHARE = 0.1
_THUMBNAIL_PIXELS = 400
# Ink is this many of 255 shades away from the paper's, and a line of writing covers this share.
_INK_CONTRAST, _MIN_INK_SHARE = 60, 0.001


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Pictures(Enum):
    NONE = auto()
    SOME = auto()
    SCAN = auto()


def _is_blank(page: Any) -> bool:
    """As the back of a scanned sheet is."""
    import numpy as np

    thumbnail = page.render(scale=_THUMBNAIL_PIXELS / max(page.get_size()), grayscale=True)
    shades = thumbnail.to_numpy().astype(int)
    thumbnail.close()
    return bool(np.mean(abs(shades - np.median(shades)) > _INK_CONTRAST) < _MIN_INK_SHARE)


def picture_bounds(page: Any) -> list[tuple[float, float, float, float]]:
    """A picture may be wrapped in a form, as by a program that merged it in."""
    import pypdfium2.raw as pdfium

    kinds = [pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM]
    return [each.get_bounds() for each in page.get_objects(filter=kinds, max_depth=1)]


def judge_pictures(page: Any, boxes: Sequence[Box]) -> Pictures:
    """By their whole area, since a scan may be stored in strips."""
    area = sum((right - left) * (bottom - top) for left, top, right, bottom in boxes)
    width, height = page.get_size()
    if area <= _PICTURE_SHARE * width * height or _is_blank(page):
        return Pictures.NONE
    return Pictures.SCAN if area > _SCAN_SHARE * width * height else Pictures.SOME
