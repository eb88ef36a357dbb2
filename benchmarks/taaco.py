"""Prints the tables of docs/indices.md: `python -m benchmarks.taaco CORPORA`.

Each of TAACO's columns is set beside our nearest index. Needs en_core_web_sm, as TAACO does.
"""

import csv
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_coherence.assessment.indices.values import Indices
from spacy_coherence.pipeline.state import give_blocks
from spacy_coherence.syntax.blocks import Block, Kind

MATCH, CLOSE_MATCH = 0.8, 0.9
# The definitions were settled with only the first essays in view.
_DEVELOPMENT_ESSAYS = 100
_CLASSES = {
    "word": "all",
    "content": "cw",
    "function": "fw",
    "noun": "noun",
    "verb": "verb",
    "adjective": "adj",
    "adverb": "adv",
    "pronoun": "pronoun",
    "argument": "argument",
}
_UNITS = {"sentences": "sent", "paragraphs": "para"}
_FORMS = {
    "{}_overlap_{}": "adjacent_overlap_{}_{}",
    "{}_overlap_{}_count": "adjacent_overlap_{}_{}_div_seg",
    "{}_overlap_{}_binary": "adjacent_overlap_binary_{}_{}",
    "{}_overlap_two_{}": "adjacent_overlap_2_{}_{}",
    "{}_overlap_two_{}_count": "adjacent_overlap_2_{}_{}_div_seg",
    "{}_overlap_two_{}_binary": "adjacent_overlap_binary_2_{}_{}",
}
OVERLAPS = {
    theirs.format(_CLASSES[name], _UNITS[unit]): ours.format(name, unit)
    for unit, name, (ours, theirs) in product(_UNITS, _CLASSES, _FORMS.items())
}
RATIOS = {
    "lemma_ttr": "word_ttr",
    "content_ttr": "content_ttr",
    "function_ttr": "function_ttr",
    "noun_ttr": "noun_ttr",
    "verb_ttr": "verb_ttr",
    "adj_ttr": "adjective_ttr",
    "adv_ttr": "adverb_ttr",
    "prp_ttr": "pronoun_ttr",
    "argument_ttr": "argument_ttr",
    "bigram_lemma_ttr": "bigram_ttr",
    "trigram_lemma_ttr": "trigram_ttr",
    "lemma_mattr": "word_mattr",
    "function_mattr": "function_mattr",
    "lexical_density_tokens": "lexical_density",
    "lexical_density_types": "lexical_density_types",
    "pronoun_density": "givenness_third_person",
    "pronoun_noun_ratio": "givenness_third_person_to_nouns",
    "repeated_content_lemmas": "givenness_repeated_content",
    "repeated_content_and_pronoun_lemmas": "givenness_repeated_content_and_pronouns",
}
LISTS = {
    "determiners": "givenness_determiners",
    "all_demonstratives": "givenness_demonstratives",
    "attended_demonstratives": "givenness_demonstratives_attended",
    "unattended_demonstratives": "givenness_demonstratives_unattended",
    "all_connective": "connectives_all",
    "basic_connectives": "connectives_coordinating",
    "conjunctions": "connectives_coordinating",
    "disjunctions": "connectives_alternative",
    "lexical_subordinators": "connectives_subordinating",
    "coordinating_conjuncts": "connectives_adverbial",
    "sentence_linking": "connectives_between_clauses",
    "addition": "connectives_additive",
    "all_additive": "connectives_additive",
    "opposition": "connectives_contrastive",
    "order": "connectives_enumerating",
    "reason_and_purpose": "connectives_causal",
    "all_causal": "connectives_causal",
    "positive_causal": "connectives_causal",
    "positive_intentional": "connectives_causal",
    "all_temporal": "connectives_temporal",
    "all_logical": "connectives_logical",
    "positive_logical": "connectives_logical",
    "negative_logical": "connectives_contrastive",
    "all_positive": "connectives_positive",
    "all_negative": "connectives_negative",
}
SYNONYMS = {
    f"syn_overlap_{short}_{name}": f"{name}_overlap_{unit}_count"
    for (unit, short), name in product(_UNITS.items(), ("noun", "verb"))
}
NEAREST = OVERLAPS | RATIOS | LISTS | SYNONYMS


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf8", newline="") as file:
        return list(csv.DictReader(file))


def _in_taacos_units(host: Language, text: str) -> Doc:
    """Every line is a paragraph, and the host's parser finds its sentences."""
    lines = list(host.pipe(line for line in text.splitlines() if line.strip()))
    doc, blocks, at = Doc.from_docs(lines), [], 0
    for line in lines:
        span = doc[at : at + len(line)]
        blocks.append(Block(Kind.PARAGRAPH, span.start_char, span.end_char))
        at = span.end
    give_blocks(doc, blocks)
    return doc


def correlations(ours: Sequence[Indices], theirs: Sequence[Mapping[str, str]]) -> dict[str, float]:
    """Pearson's r for each of TAACO's columns, rounded down to two places.

    Essays that leave our index undefined are left out. An index that never varies gets 0.
    """
    found = {}
    for column in list(theirs[0])[1:]:
        pairs = [
            (value, float(row[column]))
            for indices, row in zip(ours, theirs, strict=True)
            if (value := indices[NEAREST[column]]) is not None
        ]
        values = np.array(pairs).T
        r = np.corrcoef(values)[0, 1] if np.ptp(values, axis=1).all() else 0.0
        found[column] = math.floor(round(100 * r, 6)) / 100
    return found


def _shown(r: float) -> str:
    return f"{r:.2f}" if r >= MATCH else f"{r:.2f}†"


def _summary(runs: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    """For each family: the median r, and how many reach 0.9 and how many miss 0.8."""
    families = {"ratios": RATIOS, "overlaps": OVERLAPS, "word lists": LISTS}
    headings = [f"{len(columns)} {family}" for family, columns in families.items()]
    yield f"| Essays | {' | '.join(headings)} |\n|---|---|---|---|"
    for name, found in runs.items():
        cells = []
        for columns in families.values():
            rs = np.array([found[column] for column in columns])
            cells.append(f"{np.median(rs):.2f}; {(rs >= CLOSE_MATCH).sum()}; {(rs < MATCH).sum()}")
        yield f"| {name} | {' | '.join(cells)} |"


def _overlap_table(raw: Mapping[str, float], aligned: Mapping[str, float]) -> Iterator[str]:
    yield "| Class | Between | Share | Count | Binary | Two: share | Two: count | Two: binary |"
    yield "|---" * 8 + "|"
    for (unit, short), (name, their_name) in product(_UNITS.items(), _CLASSES.items()):
        columns = [form.format(their_name, short) for form in _FORMS.values()]
        cells = [f"{_shown(raw[column])} ({_shown(aligned[column])})" for column in columns]
        yield f"| `{name}` (`{their_name}`) | {unit} | {' | '.join(cells)} |"


def _table(columns: Mapping[str, str], found: Mapping[str, float]) -> Iterator[str]:
    yield "| TAACO | Our nearest | r |\n|---|---|---|"
    for column, name in columns.items():
        yield f"| `{column}` | `{name}` | {_shown(found[column])} |"


def tables(
    as_typed: Sequence[Indices], in_units: Sequence[Indices], theirs: Sequence[Mapping[str, str]]
) -> list[str]:
    def among(places: Sequence[int]) -> dict[str, float]:
        return correlations([as_typed[k] for k in places], [theirs[k] for k in places])

    everyone = range(len(theirs))
    unseen = everyone[_DEVELOPMENT_ESSAYS:]
    plain = [k for k in everyone if as_typed[k]["n_paragraphs"] == in_units[k]["n_paragraphs"]]
    raw, aligned = among(everyone), correlations(in_units, theirs)
    runs = {
        f"All {len(everyone)}, as typed": raw,
        f"The last {len(unseen)}, held out while the definitions were settled": among(unseen),
        f"The {len(plain)} in which every line is a paragraph of prose": among(plain),
        f"All {len(everyone)}, cut into TAACO's sentences and paragraphs": aligned,
    }
    found = [_summary(runs), _overlap_table(raw, aligned)]
    found += [_table(columns, raw) for columns in (RATIOS, LISTS, SYNONYMS)]
    return ["\n".join(lines) for lines in found]


def main(corpora: Path, host: str = "en_core_web_sm") -> None:
    theirs = _rows(corpora / "taaco_reference" / "indices.csv")
    essays = {row["text_id_kaggle"]: row for row in _rows(corpora / "ellipse" / "essays.csv")}
    texts = [essays[Path(row["Filename"]).stem]["full_text"] for row in theirs]
    nlp, splitter = spacy.blank("en"), spacy.load(host, exclude=["ner", "lemmatizer"])
    nlp.add_pipe("coherence", config={"reader": None})
    as_typed = [doc._.coherence_indices for doc in nlp.pipe(texts)]
    docs = nlp.pipe(_in_taacos_units(splitter, text) for text in texts)
    print("\n\n".join(tables(as_typed, [doc._.coherence_indices for doc in docs], theirs)))


if __name__ == "__main__":
    typer.run(main)
