"""The figures of docs/coreference.md: `python -m benchmarks.coreference CORPORA`."""

from collections.abc import Sequence
from pathlib import Path

import typer

from spacy_coherence.assessment.assessor import bundled_order_assessor
from spacy_coherence.entities.discourse import Discourse, ParsedSentence
from spacy_coherence.entities.resolver import bundled_resolver
from spacy_coherence.formats.conllu import read_conllu
from spacy_coherence.pipeline.scorers import score_discrimination
from spacy_coherence.syntax.encoder import bundled_encoder
from spacy_coherence.tasks.coreference import GoldDocument, align, conll_f1
from spacy_coherence.training.gold_trees import gum_files

_EXCERPT, _EXCERPTS_EACH = 8, 3

Parsed = tuple[GoldDocument, Sequence[ParsedSentence]]


def _parsed(corpora: Path, split: str) -> list[Parsed]:
    paths = gum_files(corpora / "gum", "coref/ontogum/conllu", split, restricted=True)
    documents, resolver = [read_conllu(p.read_text("utf8")) for p in paths], bundled_resolver()
    outputs = (bundled_encoder()(gold.sentences, tap=resolver.tap) for gold in documents)
    parsed = [resolver.described([ParsedSentence.of(*each) for each in own]) for own in outputs]
    return list(zip(documents, parsed, strict=True))


def _excerpts(documents: Sequence[Parsed]) -> dict[str, list[Discourse]]:
    resolver, version = bundled_resolver(), bundled_encoder().version
    options: dict[str, list[Discourse]] = {"same_head": [], "builtin": [], "spans": [], "gold": []}
    for gold, sentences in documents:
        chains = [[m and m.chain for m in row] for row in align(gold, sentences)]
        for at in range(0, len(sentences) - _EXCERPT + 1, _EXCERPT)[:_EXCERPTS_EACH]:
            some, marked = sentences[at : at + _EXCERPT], chains[at : at + _EXCERPT]
            options["same_head"].append(Discourse.of(some, encoder=version))
            options["builtin"].append(Discourse.of(some, resolver=resolver, encoder=version))
            options["spans"].append(Discourse.of(some, chains=resolver(some), encoder=version))
            options["gold"].append(Discourse.of(some, chains=marked, encoder=version))
    return options


def main(corpora: Path) -> None:
    for split in ("dev", "test"):
        documents = _parsed(corpora, split)
        figures = conll_f1((gold, parsed, bundled_resolver()(parsed)) for gold, parsed in documents)
        print(split, *(f"{name} {100 * value:.1f}" for name, value in figures.items()))
    for option, texts in _excerpts(documents).items():
        print(option, f"({len(texts)} excerpts)", end="")
        for name in ("grid", "discourse_new", None):
            found = score_discrimination(bundled_order_assessor().order_model(name), texts)
            print(f" {name or 'all'} {100 * found['coherence_accuracy']:.1f}", end="")
        print()


if __name__ == "__main__":
    typer.run(main)
