"""Edited prose, from the WSJ sample: as it is, reordered, and with a sentence of another text."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr

from spacy_coherence.assessment.results import Assessment
from spacy_coherence.assessment.writing import Writing
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.models.joint import Joint, OrderModel
from spacy_coherence.tasks import discrimination, insertion

from .. import data
from .study import Figures, Study, share

_EXCERPT, _LEAST_SENTENCES, _LONG = 40, 4, 20
_SHUFFLES, _INTRUDERS, _EXCERPTS = 3, 2, 2


def order_models(study: Study) -> Figures:
    texts, models = data.wsj_sample(study.corpora), study.assessor.models
    compared: dict[str, OrderModel] = {
        **models,
        "classic three": Joint([models[name] for name in ("grid", "discourse_new", "pronoun")]),
        "combination": study.assessor.order_model(),
    }
    figures = {}
    for name, model in compared.items():
        shuffles, reversals = (
            [discrimination.discriminate(model, text, orders(text)) for text in texts]
            for orders in (discrimination.random_orders, discrimination.reversal)
        )
        places = (insertion.judge(insertion.insertion_scores(model.prepare(t))) for t in texts)
        figures[name] = {
            "discrimination": discrimination.with_interval(shuffles),
            "reversal": discrimination.summarise(reversals)["accuracy"],
            "insertion": insertion.summarise(places)["perfect_by_document"],
        }
    return figures


def _openings(study: Study) -> list[Discourse]:
    return [text.select(range(min(len(text), _EXCERPT))) for text in data.wsj_sample(study.corpora)]


def _assessed(study: Study, texts: Sequence[Discourse]) -> list[Assessment]:
    return study.assessor.assess(
        [(text, Writing.of_words([s.words for s in text.sentences])) for text in texts]
    )


def shuffles(study: Study) -> Figures:
    rows = [
        study.assessor.text_scores([text, *map(text.select, orders)])
        for text in _openings(study)
        for orders in [discrimination.random_orders(text, _SHUFFLES)]
    ]
    return {
        "beats its shuffle": share(share(row[0] > other for other in row[1:]) for row in rows),
        "quartiles": np.percentile([row[0] for row in rows], [25, 50, 75]).tolist(),
        "shuffled": np.percentile([row[1] for row in rows], [25, 50, 75]).tolist(),
    }


def intruders(study: Study) -> Figures:
    rng = np.random.default_rng(0)
    texts = [text for text in _openings(study) if len(text) >= _LEAST_SENTENCES]
    caught = []
    for k, text in enumerate(texts * _INTRUDERS):
        donor = texts[(k + rng.integers(1, len(texts))) % len(texts)].sentences
        place, sentences = int(rng.integers(1, len(text) + 1)), list(text.sentences)
        sentences.insert(place, donor[rng.integers(len(donor))])
        [found] = _assessed(study, [Discourse.of(sentences, encoder=text.encoder)])
        caught.append(any(issue.sentence == place for issue in found.issues))
    marked = sum(len({issue.sentence for issue in a.issues}) for a in _assessed(study, texts))
    return {"found": share(caught), "clean sentences marked": marked / sum(map(len, texts))}


def length(study: Study) -> Figures:
    """Spearman's correlation of an excerpt's score with its number of sentences."""
    rng, rows = np.random.default_rng(0), []
    for text in [text for text in _openings(study) if len(text) >= _LONG]:
        for size in rng.integers(_LEAST_SENTENCES, len(text) + 1, _EXCERPTS):
            starts = 0, int(rng.integers(len(text) - size + 1))
            excerpts = [text.select(range(at, at + size)) for at in starts]
            rows.append([size, *study.assessor.text_scores(excerpts)])
    from_start, from_anywhere = spearmanr(rows).statistic[0, 1:]
    return {"from the start": from_start, "from anywhere": from_anywhere}
