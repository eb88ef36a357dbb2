"""The figures of docs/model-card.md: `python -m benchmarks.quality CORPORA OUTPUT.json`."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import typer
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score
from spacy.tokens import Doc

from scripts import rated_sets
from scripts.weights import combination
from scripts.weights.workspace import parse_texts
from spacy_coherence.assessment.assessor import bundled_assessor
from spacy_coherence.assessment.rater import cross_validate, read_essay
from spacy_coherence.assessment.results import Layout
from spacy_coherence.assessment.signals import SIGNALS
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.entities.resolver import bundled_resolver
from spacy_coherence.formats.conllu import read_conllu
from spacy_coherence.models.joint import Joint, OrderModel
from spacy_coherence.pipeline import state
from spacy_coherence.tasks import discrimination, insertion
from spacy_coherence.tasks.agreement import agreement, with_median
from spacy_coherence.tasks.coreference import align, conll_f1
from spacy_coherence.training import gold_trees, prose

from . import data
from .peers import peer_scores

Figures = dict[str, Any]
_OANC = ("slate", "government", "travel", "plos", "non-fiction", "911report")
_EXCERPT = 40
_CLEAN_TEXTS = 100


def _share(flags: Any) -> float:
    return float(np.mean(flags))


class Study:
    def __init__(self, corpora: Path, work: Path) -> None:
        self.corpora, self.work, self.assessor = corpora, work, bundled_assessor()
        self.nlp = spacy.blank("en")
        self.nlp.add_pipe("coherence")
        self.rated = cache(self._rated)

    def _rated(self, name: str) -> tuple[list[rated_sets.Rated], list[Doc]]:
        rows = getattr(rated_sets, name)(self.corpora)
        return rows, list(self.nlp.pipe(row.text for row in rows))

    def _held_out(self, sources: Sequence[str]) -> list[tuple[str, str, Discourse, Layout]]:
        """The opening of texts that nothing was trained or tuned on, with their source and name."""
        texts = [
            (s, name, text)
            for s in sources
            for name, text in prose.SOURCES[s][0](self.corpora)
            if prose.split_of(s, name) == "test"
        ]
        chosen = [texts[k] for k in np.random.default_rng(0).permutation(len(texts))[:_CLEAN_TEXTS]]
        found = []
        for (source, name, _), doc in zip(
            chosen, self.nlp.pipe(text[:8000] for *_, text in chosen), strict=True
        ):
            n, layout = min(len(doc.spans[state.SENTENCES]) - 1, _EXCERPT), state.layout_of(doc)
            if n >= 4:
                found.append(
                    (
                        source,
                        name,
                        state.discourse_of(doc).select(range(n)),
                        layout.select(range(n)),
                    )
                )
        return found

    @cached_property
    def clean(self) -> dict[str, list[tuple[str, str, Discourse, Layout]]]:
        news = [
            text.select(range(min(len(text), _EXCERPT)))
            for text in data.wsj_sample(self.corpora)
            if len(text) >= 4
        ]
        return {
            "onestopenglish": self._held_out(["onestopenglish"]),
            "oanc": self._held_out(_OANC),
            "wsj_sample": [
                ("wsj", str(k), text, Layout.one_paragraph(len(text)))
                for k, text in enumerate(news)
            ],
        }

    def order(self) -> Figures:
        texts, figures = data.wsj_sample(self.corpora), {}
        models = self.assessor.models
        classic = Joint([models[name] for name in ("grid", "discourse_new", "pronoun")])
        compared: dict[str, OrderModel] = {
            **models,
            "classic three": classic,
            "combination": self.assessor.order_model(),
        }
        for name, model in compared.items():
            figures[name] = {
                "discrimination": discrimination.with_interval(
                    [
                        discrimination.discriminate(model, t, discrimination.random_orders(t))
                        for t in texts
                    ]
                ),
                "reversal": discrimination.summarise(
                    discrimination.discriminate(model, t, discrimination.reversal(t)) for t in texts
                )["accuracy"],
                "insertion": insertion.summarise(
                    insertion.judge(insertion.insertion_scores(model.prepare(t))) for t in texts
                )["perfect_by_document"],
            }
        score = self.assessor.text_score
        wins = np.array(
            [
                score(t)
                > np.array(
                    [
                        score(t.select(o))
                        for o in (*discrimination.reversal(t), *discrimination.random_orders(t))
                    ]
                )
                for t in texts
            ]
        )
        is_short = np.array([len(text) < 7 for text in texts])
        figures["coherence_score"] = {
            "discrimination": wins[:, 1:].mean(),
            "reversal": wins[:, 0].mean(),
            "under 7 sentences": [int(is_short.sum()), wins[is_short, 1:].mean()],
            "7 or more": [int((~is_short).sum()), wins[~is_short, 1:].mean()],
        }
        return figures

    def people(self) -> Figures:
        """The two sets that the weights were fitted on are also scored by cross-validation."""
        names, figures = ("summeval", "cohesentia"), {}
        tables = [
            combination.RatedSignals.of(
                self.rated(name)[0],
                [state.assessment_of(doc).signals for doc in self.rated(name)[1]],
            )
            for name in names
        ]
        folded = dict(zip(names, combination.cross_validate(*tables), strict=True))
        for name in (*names, "ellipse"):
            rows, docs = self.rated(name)
            columns = {"score": [doc._.coherence_score for doc in docs]} | (
                {"cross-validated": folded[name]} if name in folded else {}
            )
            groups = [row.group for row in rows] if name == "summeval" else None
            common = [row.rating for row in rows], [len(row.text.split()) for row in rows], groups
            part = "within_groups" if groups else "overall"
            figures[name] = {
                key: found[part]
                for key, found in agreement(columns, *common, 300)["scores"].items()
            }
            others = peer_scores([row.text for row in rows], self.work) | {
                s: [state.assessment_of(doc).signals[s] for doc in docs] for s in SIGNALS
            }
            for key, found in agreement(others, *common, 1)["scores"].items():
                figures[name].setdefault(
                    key, [found[part]["spearman"], found[part]["spearman_partial"]]
                )
        return figures

    def marked_sentences(self) -> Figures:
        """AUROC among sentences at one position, each story split as its annotators saw it."""
        stories = rated_sets.cohesentia(self.corpora)
        texts = [
            [
                [t.text for t in self.nlp.make_doc(s) if not t.is_space] or ["."]
                for s in story.sentences
            ]
            for story in stories
        ]
        rows = []
        for story, text in zip(stories, data.parsed(texts), strict=True):
            scores = with_median(
                self.assessor.assess(text, Layout.one_paragraph(len(text))).sentence_scores
            )
            rows += [
                (k, mark, -scores[k], len(text.sentences[k].words))
                for k, mark in enumerate(story.marks)
            ]
        table = np.array(rows)
        parts = [
            part for k in np.unique(table[:, 0]) if np.ptp((part := table[table[:, 0] == k])[:, 1])
        ]
        pairs = [part[:, 1].sum() * (1 - part[:, 1]).sum() for part in parts]
        return {
            name: np.average([roc_auc_score(p[:, 1], p[:, column]) for p in parts], weights=pairs)
            for name, column in (("score", 2), ("length", 3))
        }

    def issues(self) -> Figures:
        rng, figures = np.random.default_rng(0), {}
        for corpus, texts in self.clean.items():
            kinds: Counter[str] = Counter()
            flagged, caught = 0, []
            for source, name, text, layout in texts:
                found = self.assessor.assess(text, layout).issues
                flagged += len({issue.sentence for issue in found})
                kinds.update(issue.kind for issue in found)
                others = [t for s, other, t, _ in texts if s == source and other != name] or [
                    t for _, other, t, _ in texts if other != name
                ]
                for _ in range(5):
                    donor, place = (
                        others[rng.integers(len(others))].sentences,
                        int(rng.integers(1, len(text) + 1)),
                    )
                    mixed = Discourse.of(
                        [
                            *text.sentences[:place],
                            donor[rng.integers(len(donor))],
                            *text.sentences[place:],
                        ],
                        encoder=text.encoder,
                    )
                    around = layout.select([*range(place), *range(place - 1, len(text))])
                    caught.append(
                        any(
                            issue.sentence == place
                            for issue in self.assessor.assess(mixed, around).issues
                        )
                    )
            total = sum(len(text) for _, _, text, _ in texts)
            figures[corpus] = {
                "texts": len(texts),
                "intruders flagged": _share(caught),
                "clean flagged": flagged / total,
                "by kind": {k: n / total for k, n in kinds.items()},
            }
        return figures

    def length(self) -> Figures:
        rng = np.random.default_rng(0)
        tables: dict[str, list[list[float]]] = {corpus: [] for corpus in self.clean}
        for corpus, texts in self.clean.items():
            for text in [text for _, _, text, _ in texts if len(text) >= 20]:
                for size in rng.integers(4, len(text) + 1, 6):
                    starts = 0, int(rng.integers(len(text) - size + 1))
                    excerpts = [text.select(range(at, at + size)) for at in starts]
                    tables[corpus].append([size, *self.assessor.text_scores(excerpts)])
        tables["all"] = [row for rows in tables.values() for row in rows]
        return {
            corpus: dict(
                zip(
                    ("from the start", "from anywhere"),
                    spearmanr(rows).statistic[0, 1:],
                    strict=True,
                )
            )
            for corpus, rows in tables.items()
        }

    def reference_texts(self) -> Figures:
        """Quartiles of the score, and how often `reorder` changes a text."""
        rng, texts = (
            np.random.default_rng(0),
            [
                text.select(range(min(len(text), 15)))
                for each in self.clean.values()
                for _, _, text, _ in each
            ],
        )
        versions = {
            "edited prose": texts,
            "shuffled": [text.select(discrimination.random_orders(text, 1)[0]) for text in texts],
            "unrelated sentences": [
                Discourse.of(
                    [texts[k].sentences[2] for k in rng.choice(len(texts), 8, replace=False)],
                    encoder=t.encoder,
                )
                for t in texts
            ],
            "one sentence ten times": [text.select([0] * 10) for text in texts],
        }
        figures: Figures = {
            name: np.percentile(list(map(self.assessor.text_score, each)), [25, 50, 75]).tolist()
            for name, each in versions.items()
        }
        for name in ("edited prose", "shuffled"):
            figures[f"{name}, reordered"] = _share(
                [
                    self.assessor.reorder(text) != list(range(len(text)))
                    for text in versions[name][::2]
                ]
            )
        rows, docs = self.rated("ellipse")
        for low, high in ((1, 2), (2.5, 3), (3.5, 4), (4.5, 5)):
            level = [
                doc
                for row, doc in zip(rows, docs, strict=True)
                if low <= row.rating <= high and doc._.coherence_score is not None
            ]
            flagged = sum(
                len({span.sent.start for span in doc.spans[state.ISSUES]}) for doc in level
            ) / sum(len(doc.spans[state.SENTENCES]) for doc in level)
            figures[f"learners {low} to {high}"] = [
                len(level),
                *np.percentile([doc._.coherence_score for doc in level], [25, 50, 75]),
                flagged,
            ]
        return figures

    def full_stops(self) -> Figures:
        """How often the score rises when one full stop, half of them or all are taken out."""
        rng, figures = np.random.default_rng(0), {}
        essays = [
            [[t.text for t in s if not t.is_space] for s in doc.spans[state.SENTENCES]][:12]
            for doc in self.rated("ellipse")[1][:60]
        ]
        edited = [
            [list(s.words) for s in text.sentences[:12]]
            for each in self.clean.values()
            for _, _, text, _ in each[:20]
        ]
        texts = [text for text in essays + edited if sum(s[-1] == "." for s in text[:-1]) > 1]
        before = [self.assessor.text_score(text) for text in data.parsed(texts)]
        for name, share in (("one", 0), ("half", 0.5), ("all", 1)):
            versions = []
            for text in texts:
                stops = [k for k, s in enumerate(text[:-1]) if s[-1] == "."]
                dropped, joined = (
                    rng.permutation(stops)[: max(1, round(share * len(stops)))],
                    [text[0]],
                )
                for k, sentence in enumerate(text[1:]):
                    joined[-1:] = (
                        [joined[-1][:-1] + sentence] if k in dropped else [joined[-1], sentence]
                    )
                versions.append(joined)
            changes = (
                np.array([self.assessor.text_score(text) for text in data.parsed(versions)])
                - before
            )
            figures[name] = {
                "texts": len(texts),
                "rose": _share(changes > 0),
                "largest rise": changes.max(),
                "median change": np.median(changes),
            }
        return figures

    def filtering(self) -> Figures:
        """Dropping generated texts below a threshold, to catch those rated 2.5 or less of 5."""
        figures = {}
        for name in ("cohesentia", "summeval"):
            rows, docs = self.rated(name)
            is_bad, scores = (
                np.array([row.rating <= 2.5 for row in rows]),
                np.array([doc._.coherence_score or np.nan for doc in docs]),
            )
            by_threshold = {
                str(t): [
                    _share(scores < t),
                    _share(is_bad[scores < t]),
                    _share((scores < t)[is_bad]),
                ]
                for t in (0.3, 0.45, 0.6, 0.7)
            }
            figures[name] = {"bad": _share(is_bad), "dropped, precision, recall": by_threshold}
        return figures

    def rater(self) -> Figures:
        scored = [
            (row, doc)
            for row, doc in zip(*self.rated("ellipse"), strict=True)
            if doc._.coherence_score is not None
        ]
        essays = [
            read_essay(state.discourse_of(doc), state.layout_of(doc), state.assessment_of(doc))
            for _, doc in scored
        ]
        return {
            "essays": len(essays),
            **cross_validate(essays, np.array([row.rating for row, _ in scored])),
        }

    def coreference(self) -> Figures:
        """The resolver on GUM's test documents; then what it, and gold chains, do to the scores."""
        paths = gold_trees.gum_files(
            self.corpora / "gum", "coref/ontogum/conllu", "test", restricted=True
        )
        documents, resolver = (
            [read_conllu(path.read_text("utf8")) for path in paths],
            bundled_resolver(),
        )
        parsed = parse_texts([document.sentences for document in documents])
        figures: Figures = {
            "documents": len(paths),
            **conll_f1((d, s, resolver(s)) for d, s in zip(documents, parsed, strict=True)),
        }
        version = self.assessor.neural.encoder.version
        gold = [
            [[found and found.chain for found in row] for row in align(d, s)]
            for d, s in zip(documents, parsed, strict=True)
        ]
        options = {
            "same_head": [Discourse.of(s, encoder=version) for s in parsed],
            "builtin": [Discourse.of(s, resolver=resolver, encoder=version) for s in parsed],
            "spans (the resolver's chains, fixed)": [
                Discourse.of(s, chains=resolver(s), encoder=version) for s in parsed
            ],
            "gold": [
                Discourse.of(s, chains=chains, encoder=version)
                for s, chains in zip(parsed, gold, strict=True)
            ],
        }
        for option, whole in options.items():
            texts = [
                text.select(range(at, at + 8))
                for text in whole
                for at in islice(range(0, len(text) - 7, 8), 3)
            ]
            figures[option] = {
                "excerpts": len(texts),
                "mean score": np.mean(list(map(self.assessor.text_score, texts))),
            }
            for name in ("grid", "discourse_new", None):
                contests = (
                    discrimination.discriminate(
                        self.assessor.order_model(name), t, discrimination.random_orders(t)
                    )
                    for t in texts
                )
                figures[option][name or "combination"] = discrimination.summarise(contests)[
                    "accuracy"
                ]
        return figures


_PARTS = (
    "order",
    "issues",
    "length",
    "marked_sentences",
    "coreference",
    "people",
    "reference_texts",
    "full_stops",
    "filtering",
    "rater",
)


def main(corpora: Path, output: Path, only: list[str] | None = None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    study = Study(corpora, output.parent)
    figures: Figures = {"version": study.assessor.version}
    for name in only or _PARTS:
        figures[name] = json.loads(
            json.dumps(getattr(study, name)()), parse_float=lambda value: round(float(value), 3)
        )
        logging.info("%s: %s", name, json.dumps(figures[name]))
    output.write_text(json.dumps(figures, indent=1) + "\n")


if __name__ == "__main__":
    typer.run(main)
