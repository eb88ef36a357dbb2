"""Saved weights: a folder, or the same files in memory, with a `meta.json` and no pickle."""

import hashlib
import io
import json
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import numpy as np

from .errors import CoherenceError

FORMAT = 2
BUNDLED = Path(__file__).parent / "data"

# File contents by relative path, with forward slashes.
Files = dict[str, bytes]
_SUFFIXES = (".json", ".npz", ".onnx")
_INSIDE = re.compile(r"([\w-]+/)*[\w-]+\.\w+")
_COMPONENT_META = re.compile(rb'\{"format": ?\d+(\}|, "files": )')


def read_folder(folder: Path) -> Files:
    if not (folder / "meta.json").is_file():
        raise CoherenceError(f"{folder} is not a model folder: it has no meta.json")
    paths = sorted(path for path in folder.rglob("*") if path.suffix in _SUFFIXES)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _listed(folder: Path) -> list[str] | None:
    """The files that `write_component` last wrote there. Release 0.1.0 kept no such list."""
    names: list[str] | None = json.loads((folder / "meta.json").read_bytes()).get("files")
    return names and [name for name in names if _INSIDE.fullmatch(name)]


def read_component(folder: Path) -> Files:
    names = _listed(folder) if (folder / "meta.json").is_file() else None
    if names is None:
        return read_folder(folder)
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def write_component(folder: Path, files: Files) -> None:
    """Replace the component that was saved in the folder, if any, and touch nothing else."""
    earlier: list[str] = []
    if (folder / "meta.json").exists():
        if not _COMPONENT_META.match((folder / "meta.json").read_bytes()):
            raise CoherenceError(
                f"{folder} already holds another meta.json; name a new or empty folder"
            )
        earlier = _listed(folder) or []
    meta = json.dumps({"format": FORMAT, "files": sorted(files)}).encode()
    write_folder(folder, files | {"meta.json": meta})
    for name in set(earlier) - files.keys():
        (folder / name).unlink(missing_ok=True)


def check_output_folder(folder: Path) -> None:
    """Refuse a place where saving would overwrite anything but an earlier model."""
    if folder.is_file() or any(folder.glob("*")) and not (folder / "arrays.npz").exists():
        raise CoherenceError(f"{folder} already holds other files; name a new or empty folder")


def write_folder(folder: Path, files: Files) -> None:
    """Write the files, each one whole or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for k, content in enumerate(files.values()):
            Path(scratch, str(k)).write_bytes(content)
        for k, name in enumerate(files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, str(k)).replace(folder / name)


def nest(prefix: str, files: Files) -> Files:
    return {f"{prefix}/{name}": content for name, content in files.items()}


def subfolder(files: Files, prefix: str) -> Files:
    start = f"{prefix}/"
    return {name[len(start) :]: data for name, data in files.items() if name.startswith(start)}


def fingerprint(*contents: bytes) -> str:
    """A short name that changes whenever the contents do."""
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()[:12]


def pack(meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Files:
    """`meta.json` and `arrays.npz`."""
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **cast(dict[str, Any], arrays))
    text = json.dumps({"format": FORMAT, **meta}, indent=1) + "\n"
    return {"meta.json": text.encode(), "arrays.npz": buffer.getvalue()}


def unpack(files: Files) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    meta = json.loads(files["meta.json"])
    if meta.pop("format") > FORMAT:
        raise CoherenceError("it was saved by a newer spacy-coherence; upgrade the package")
    with np.load(io.BytesIO(files["arrays.npz"]), allow_pickle=False) as arrays:
        return meta, dict(arrays)


@contextmanager
def loading(source: object) -> Iterator[None]:
    """Turn whatever damaged weights raise into an error that names them."""
    try:
        yield
    except CoherenceError as error:
        if str(source) in str(error):
            raise
        raise CoherenceError(f"cannot load {source}: {error}") from error
    except (LookupError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise CoherenceError(
            f"cannot load {source}: it is damaged or incomplete ({type(error).__name__}: {error})"
        ) from error
