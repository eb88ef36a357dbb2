import json
from typing import NamedTuple

import numpy as np
import pytest
import spacy
from hypothesis import settings
from samples import GOOD

from spacy_coherence.cli.app import main

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("coherence")
    return pipeline


@pytest.fixture(scope="session")
def pipe(nlp):
    return nlp.get_pipe("coherence")


@pytest.fixture(scope="session")
def vectors(tmp_path_factory):
    """The folder of a pipeline with random vectors for most of the samples' words."""
    pipeline, rng = spacy.blank("en"), np.random.default_rng(0)
    for word in sorted({token.lower_ for token in pipeline(" ".join(GOOD))}):
        pipeline.vocab.set_vector(word, rng.standard_normal(12, np.float32))
    pipeline.to_disk(folder := tmp_path_factory.mktemp("vectors"))
    return str(folder)


@pytest.fixture(scope="session")
def _chromium():
    from browsing import start_browser

    with start_browser() as driver:
        yield driver


@pytest.fixture
def browser(_chromium):
    """A test fails if a page's script does."""
    yield _chromium
    faults = _chromium.faults()
    _chromium.get("about:blank")
    assert faults == []


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs the command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def figures(cli):
    def run(*arguments):
        outcome = cli(*arguments, "--json")
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    return run
