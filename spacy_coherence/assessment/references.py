"""Sentences with a pronoun or a definite phrase that points at nothing met so far."""

from collections.abc import Iterator, Mapping, Sequence

from ..entities import pronouns as pr
from ..entities.discourse import ParsedSentence
from ..entities.mentions import SUBJECT, Mention
from ..entities.resolver_features import MAN, UNKNOWN, WOMAN, denotation
from ..syntax.trees import NOUNS
from ..syntax.words import word_set

_REACH = 4
# Singular nouns that "he", "she" or "they" can stand for, though no list of people has them.
_ANIMATE = word_set(
    "dog puppy cat kitten horse bird fox wolf bear lion tiger rabbit hare mouse rat frog "
    "fish cow bull "
    "pig goat sheep lamb hen duck goose owl crow eagle monkey elephant whale snake dragon "
    "giant robot "
    "animal creature pet beast monster ship boat god one someone somebody anyone anybody everyone "
    "everybody nobody who whoever person"
)
_GROUPS = word_set(
    "family team group company government class school crowd couple police staff people "
    "band committee "
    "public army crew council community audience society pair jury board party firm "
    "everyone all both "
    "some many most few others several"
)
# "This essay" and "these days" point outside the text.
_PRESENT = word_set(
    "essay paper article report study chapter section book document text story letter note "
    "post page work "
    "review guide topic question statement quote prompt issue day days week weekend month "
    "year years morning "
    "afternoon evening time times summer winter spring fall autumn season century world "
    "country nation city "
    "planet life age generation era moment occasion place school"
)
_POINTERS = word_set("this these those such")


def _may_be(
    sentence: ParsedSentence, mention: Mention, wanted: pr.Agreement, lexicon: Mapping[int, int]
) -> bool:
    if mention.is_pronoun:
        return pr.pronoun_agreement(mention) == wanted
    denotes = denotation(sentence, mention, lexicon)
    is_someone = denotes != UNKNOWN or mention.is_proper or mention.word in _ANIMATE
    if wanted.plural:
        return is_someone or pr.is_plural(mention) or mention.word in _GROUPS or mention.tag == "CD"
    # Names are shared between the sexes too often for their gender to rule anything out.
    opposite = WOMAN if wanted.gender == pr.MASCULINE else MAN
    return is_someone and mention.tag != "NNS" and (denotes != opposite or mention.is_proper)


def _has_antecedent(
    sentences: Sequence[ParsedSentence],
    i: int,
    pronoun: Mention,
    wanted: pr.Agreement,
    lexicon: Mapping[int, int],
) -> bool:
    for j in range(i, max(-1, i - _REACH - 1), -1):
        sentence = sentences[j]
        for mention in sentence.mentions:
            # Within its own sentence a name may follow, as in "When she came, Ida sang".
            is_usable = (
                j < i
                or mention.head < pronoun.head
                or pronoun.head > 0
                and mention.role == SUBJECT
                and not mention.is_pronoun
            )
            if is_usable and _may_be(sentence, mention, wanted, lexicon):
                return True
        if (
            wanted.plural
            and "CC" in sentence.tags
            and (j < i or "CC" in sentence.tags[: pronoun.head])
        ):
            return True
    return False


def unclear_pronouns(
    sentences: Sequence[ParsedSentence], lexicon: Mapping[int, int]
) -> Iterator[int]:
    """Each "he", "she" or "they" with nothing nearby to stand for, and an opening "it"."""
    for i, sentence in enumerate(sentences):
        quoted = None
        for mention in sentence.mentions:
            wanted = pr.pronoun_agreement(mention)
            if not wanted or wanted.person != 3:
                continue
            if wanted.gender == pr.NEUTER:
                is_clear = i > 0 or mention is not next(
                    (m for m in sentence.mentions if m.tag in NOUNS or m.word in ("it", "its")),
                    None,
                )
                is_clear = (
                    is_clear or mention.word == "it" and not _is_plain_object(sentence, mention)
                )
            else:
                is_clear = _has_antecedent(sentences, i, mention, wanted, lexicon)
            if (
                not is_clear
                and not (quoted := quoted or pr.quoted_words(sentence.words))[mention.head]
            ):
                yield i
                break


def _is_plain_object(sentence: ParsedSentence, mention: Mention) -> bool:
    """An "it" that ends its clause needs a referent, as that of "makes it easy" does not."""
    return mention.role != SUBJECT and sentence.tags[mention.head + 1 : mention.head + 2] in (
        (".",),
        (",",),
    )


def unintroduced_references(sentences: Sequence[ParsedSentence]) -> Iterator[tuple[int, range]]:
    """An opening that points back; "the kite" or "Lee" shortly before "a kite" or "Ann Lee".

    Yields each one's sentence and its words.
    """
    seen: set[str] = set()
    for i, sentence in enumerate(sentences):
        for mention in sentence.mentions:
            start = mention.node.start
            if (
                mention.word in seen
                or not mention.is_full
                or mention.node.end > mention.head + 1
                or mention.is_pronoun
            ):
                continue
            opener = sentence.words[start].lower()
            points_back = (
                opener in _POINTERS
                and mention.tag in NOUNS
                and sentence.words[start + 1] not in ("a", "an")
                or mention.word in ("latter", "former")
            )
            opens_the_text = i == 0 and mention is sentence.mentions[0]
            has_no_past = opens_the_text and points_back and mention.word not in _PRESENT
            if has_no_past or mention.role == SUBJECT and _introduced_later(sentences, i, mention):
                yield i, range(start, mention.head + 1)
                break
        seen.update(map(str.lower, sentence.words))


def _introduced_later(sentences: Sequence[ParsedSentence], i: int, mention: Mention) -> int | None:
    words = [word.lower() for word in sentences[i].words[mention.node.start : mention.head]]
    is_surname = mention.tag == "NNP" and not words
    if not is_surname and (mention.tag != "NN" or words != ["the"]):
        return None
    for j in range(i + 1, min(i + _REACH, len(sentences))):
        for other in sentences[j].mentions:
            if other.word == mention.word:
                before = slice(other.node.start, other.head)
                if is_surname:
                    is_introduced = (
                        sentences[j].tags[before][-1:] == ("NNP",)
                        and "," in sentences[j].words[other.head + 1 : other.node.end][:1]
                    )
                else:
                    is_introduced = [word.lower() for word in sentences[j].words[before][:1]] in (
                        ["a"],
                        ["an"],
                    )
                return j if is_introduced and other.is_full else None
    return None
