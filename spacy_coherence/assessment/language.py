"""Is this English prose? Anything else would get a confident but meaningless score."""

from collections.abc import Sequence

from ..entities.discourse import ParsedSentence
from ..syntax.words import FUNCTION_WORDS, is_word, word_set

# Function words of the other common languages in Latin letters that are not also English words.
_FOREIGN = word_set(
    "el la los las del que y en un una por para con es se su al lo como pero más le les des "
    "du et est une "
    "dans pour qui pas sur au avec il elle nous vous ce sont der das und ist nicht ein eine "
    "zu mit sich auf "
    "für dem von ich sie wir auch het een niet zijn voor ik dat di che gli della è sono nel "
    "não uma com "
    "os em da dos och att det som är på för med og er ikke til się nie jest że na je ve bir "
    "bu için yang dan "
    "itu ini dengan và của là ja että oli"
)
# English function words that other languages, or programs, use as well.
_AMBIGUOUS = word_set(
    "a i in an as so no me do am was will on is of to also her if for not and or while"
)
_CODE = frozenset("={}<>_\\|;[]")


def is_english_prose(sentences: Sequence[ParsedSentence]) -> bool:
    tokens = [token for sentence in sentences for token in sentence.words]
    words = [token.lower() for token in tokens if is_word(token)]
    letters = [word for word in words if word.isalpha()]
    english = sum(word in FUNCTION_WORDS and word not in _AMBIGUOUS for word in words)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in letters)
    symbols = sum(not _CODE.isdisjoint(token) for token in tokens)
    is_foreign = foreign > max(english, 0.12 * len(words)) or not any(
        word.isascii() for word in letters
    )
    is_code = symbols > max(english, 0.1 * len(tokens))
    is_sparse = len(words) >= 60 and english < 0.015 * len(words) and len(set(words)) > 20
    is_sparse = is_sparse and not sum(
        any(tag in ("VBZ", "VBD", "VBP") for tag in s.tags) for s in sentences
    ) > 0.8 * len(sentences)
    return len(letters) >= 0.45 * len(words) and not (is_foreign or is_code or is_sparse)
