from typing import NamedTuple

import pytest
import spacy
from hypothesis import settings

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
