"""Runs the examples in the README and docs/: every `python` and `sh` block, in order."""

import fnmatch
import re
import shlex
import shutil

import pytest
from samples import ASSETS, FERRY, ROOT

from spacy_coherence.models.registry import MODEL_NAMES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# What a page needs beyond a plain install
LIBRARIES = {"recipes.md": ("pandas", "datasets", "datatrove")}


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.extras] if page.name in LIBRARIES else [])
        for page in PAGES
        if BLOCK.search(page.read_text("utf8"))
    ],
    ids=lambda page: page.name,
)
def test_examples(page, cli, capsys, tmp_path, monkeypatch):
    for library in LIBRARIES.get(page.name, ()):
        pytest.importorskip(library)
    shutil.copytree(ASSETS, tmp_path / "assets", ignore=shutil.ignore_patterns("corpora"))
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(page.read_text("utf8")):
        if language == "python":
            exec(code, names)
            assert capsys.readouterr().out.splitlines() == re.findall(r"# Out: (.*)", code)
        else:
            for line in code.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                outcome = cli(*arguments)
                assert (program, outcome.code) == ("spacy-coherence", 0), outcome.err


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_index_and_model_is_documented(nlp):
    patterns = re.findall(r"`([\w*]+)`", (ROOT / "docs" / "indices.md").read_text("utf8"))
    assert [
        name
        for name in nlp(FERRY)._.coherence_indices
        if not any(fnmatch.fnmatch(name, p) for p in patterns)
    ] == []
    assert [
        name
        for name in MODEL_NAMES
        if f"`{name}`" not in (ROOT / "docs" / "models.md").read_text("utf8")
    ] == []
