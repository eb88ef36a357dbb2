"""What the reader's network says of a text, before calibration."""

from typing import Generic, NamedTuple, TypeVar

KINDS = (
    "off_topic",
    "topic_jump",
    "non_sequitur",
    "contradiction",
    "repetition",
    "unclear_pronoun",
    "unintroduced_reference",
    "faulty_transition",
    "misplaced_sentence",
)
# These are faults of a sentence against another.
RELATED_KINDS = ("contradiction", "repetition")

Array = TypeVar("Array")


class Logits(NamedTuple, Generic[Array]):
    """The first three are of the text, and the rest have a row for each sentence.

    kinds: Given that the sentence is faulty, one for each of `KINDS`.
    others: Over the sentences up to this one, for the one that it repeats or contradicts.
    main, close: For stating the main claim and for opening the conclusion; 0 stands for "none".
    """

    coherence: Array
    language: Array
    cut_off: Array
    faulty: Array
    kinds: Array
    others: Array
    main: Array
    close: Array
