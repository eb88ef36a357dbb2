"""Fetches corpora, or takes them from a local folder, and checks them against `corpora.json`."""

import hashlib
import io
import json
import re
import shutil
import tarfile
import tempfile
import urllib.request
import zipfile
from pathlib import Path
from typing import Any

import typer

MANIFEST = Path(__file__).with_name("corpora.json")
_NOTES = re.compile(r"(SOURCE|README|LICENSE|ELL_Rubrics)[^/]*$")


def checksum(folder: Path) -> str:
    """SHA-256 over the names and contents of a corpus's files, its notes apart."""
    digest = hashlib.sha256()
    for name in sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    ):
        if not _NOTES.search(name):
            digest.update(
                name.encode() + b"\0" + hashlib.sha256((folder / name).read_bytes()).digest()
            )
    return digest.hexdigest()


def _download(source: dict[str, str], folder: Path) -> None:
    """Unpack the wanted paths of a repository's archive, or of one of NLTK's."""
    if source["url"].endswith(".zip"):
        with urllib.request.urlopen(source["url"]) as response:
            packed = zipfile.ZipFile(io.BytesIO(response.read()))
        for name in filter(re.compile(source["paths"]).search, packed.namelist()):
            path = folder / source.get("into", "") / Path(name).name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(packed.read(name))
        return
    with (
        urllib.request.urlopen(source["url"]) as response,
        tarfile.open(fileobj=response, mode="r|gz") as archive,
    ):
        for member in archive:
            name = member.name.partition("/")[2]
            if member.isfile() and re.search(source["paths"], name):
                archive.extract(
                    member.replace(name=name), folder / source.get("into", ""), filter="data"
                )


def fetch(name: str, entry: dict[str, Any], destination: Path, local: Path | None) -> None:
    destination.mkdir(parents=True, exist_ok=True)
    if (destination / name).is_dir():
        if checksum(destination / name) != entry["sha256"]:
            raise SystemExit(
                f"{destination / name} does not match its checksum; move it away to fetch it again"
            )
        return
    with tempfile.TemporaryDirectory(dir=destination) as scratch:
        folder = Path(scratch, name)
        if local and (local / name).is_dir():
            shutil.copytree(local / name, folder)
        elif local and (local / f"{name}.tar.xz").exists():
            with tarfile.open(local / f"{name}.tar.xz") as archive:
                archive.extractall(scratch, filter="data")
        elif "sources" in entry:
            for source in entry["sources"]:
                _download(source, folder)
        else:
            raise SystemExit(f"{name} must be in the local folder: {entry['prepare']}")
        if checksum(folder) != entry["sha256"]:
            raise SystemExit(f"the files found for {name} do not match its checksum")
        folder.rename(destination / name)


def main(
    purpose: str, destination: Path, local: Path | None = None, manifest: Path = MANIFEST
) -> None:
    """Fetch for weights, quality, replication, indices or speed.

    --local may hold NAME/ or NAME.tar.xz.
    """
    entries = {
        name: entry
        for name, entry in json.loads(manifest.read_text()).items()
        if purpose in entry["for"]
    }
    if not entries:
        raise SystemExit(f"no corpus is for {purpose!r}")
    for name, entry in entries.items():
        fetch(name, entry, destination, local)
        print(f"{name}: checked")


if __name__ == "__main__":
    typer.run(main)
