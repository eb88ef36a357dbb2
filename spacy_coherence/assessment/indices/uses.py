"""Asks a sentence's tree whether a phrase is being used as a connective."""

from bisect import bisect_left

from ...entities.discourse import ParsedSentence
from ...syntax.trees import PUNCTUATION, VERBS, Tree
from ...syntax.words import word_set
from .lexicon import Connective, Use
from .terms import lemma_of, plain

_CLAUSES = word_set("S SBAR SINV SQ SBARQ")
_MODIFIED = word_set("NP NML ADJP ADVP QP WHADJP WHADVP WHNP")
_FINITE = word_set("VBD VBP VBZ MD")
# After these, "if" and "when" ask a question: "I wonder if it works".
_ASKING = word_set(
    "ask wonder know see check tell decide determine doubt remember forget sure unsure unclear"
)
# After these, "when" opens a relative clause: "the day when we met".
_TIMES = word_set("time moment day night week month year age era period point occasion")
# After these, "but" means "except".
_EXCEPTING = word_set("nothing anything everything nobody anyone anybody everyone none all")


class Uses:
    """Each test takes a phrase as its first word and one past its last."""

    def __init__(self, sentence: ParsedSentence) -> None:
        self.words, self._tags = list(map(plain, sentence.words)), sentence.tags
        self._leaves: list[Tree] = []
        # By each node's id, since equal trees may stand in two places.
        self._parents: dict[int, Tree] = {}
        self._next_labels: dict[int, str] = {}
        self._clause_starts = {0}
        for node in sentence.tree.nodes():
            if not node.children:
                self._leaves.append(node)
            elif node.label in _CLAUSES:
                self._clause_starts.add(node.start)
            following = ""
            for child in reversed(node.children):
                self._parents[id(child)], self._next_labels[id(child)] = node, following
                if child.label not in PUNCTUATION:
                    following = child.label
        self._verbs = [k for k, tag in enumerate(self._tags) if tag in VERBS]
        solid = [k for k, tag in enumerate(self._tags) if tag not in PUNCTUATION]
        self._last_word = max(solid, default=0)

    def _tag(self, k: int) -> str:
        """Beyond the sentence there are only full stops."""
        return self._tags[k] if 0 <= k < len(self._tags) else "."

    def _lemma(self, k: int) -> str:
        return lemma_of(self.words[k], self._tags[k]) if 0 <= k < len(self.words) else ""

    def _parent(self, node: Tree) -> Tree:
        """The root is its own."""
        return self._parents.get(id(node), node)

    def _next_label(self, node: Tree) -> str:
        """That of its next sister, punctuation aside."""
        return self._next_labels.get(id(node), "")

    def _top(self, start: int, end: int) -> Tree:
        """The highest node that ends with these words and holds no others."""
        node = self._leaves[end - 1]
        while (parent := self._parent(node)) is not node:
            if parent.start < start or parent.end > end:
                break
            node = parent
        return node

    def _clause_follows(self, start: int, end: int) -> bool:
        """By the tree, or by a pronoun and its verb, which show even in a tree gone wrong."""
        if self._next_label(self._top(start, end)) in ("S", "SINV"):
            return True
        return self._tag(end) in ("PRP", "EX") and self._tag(end + 1) in _FINITE

    def _is_apart(self, start: int, end: int) -> bool:
        node = self._top(start, end)
        parent = self._parent(node)
        if self._tag(end - 1) == "WRB":  # "However hard"
            return False
        if parent.label not in _MODIFIED:
            return True
        if self._tag(start - 1) in ("DT", "PRP$", "POS"):  # "The first"
            return False
        is_set_off = self._tag(end) == "," or self._clause_follows(start, end)
        return is_set_off or not self._next_label(node)

    def _opens_clause(self, start: int, end: int) -> bool:
        if end > self._last_word:
            return False
        if start in self._clause_starts:
            return True
        if self.words[start] == "so" and self._clause_follows(start, end):
            return True
        is_after_break = self._tag(start - 1) == "CC" or self._tag(start - 1) in PUNCTUATION
        return is_after_break and self._parent(self._top(start, end)).label not in _MODIFIED

    def _heads_adverbial_clause(self, start: int, end: int) -> bool:
        word, before = self.words[start], self._lemma(start - 1)
        holder = self._parent(self._top(start, end))
        if word == "if":
            return before not in _ASKING and before != "as"
        if word == "when":
            is_question = holder.label == "SBARQ" and self._tag(end) in _FINITE
            is_relative = before in _TIMES and self._parent(holder).label == "NP"
            return before not in _ASKING and not is_question and not is_relative
        is_before_gerund = self._tag(end - 1) == "IN" and self._tag(end) == "VBG"
        is_in_place = holder.label == "SBAR" and holder.start >= start
        return is_in_place or is_before_gerund or self._clause_follows(start, end)

    def _first_verb(self, start: int, end: int) -> int:
        """Or -1."""
        k = bisect_left(self._verbs, start)
        return self._verbs[k] if k < len(self._verbs) and self._verbs[k] < end else -1

    def _tells_time(self, start: int, end: int) -> bool:
        """Whether this is the "since" of "she has lived here since she was born".

        Its own clause is then in the past tense, and the main clause in a perfect.
        """
        own = self._parent(self._top(start, end))
        if self._tag(self._first_verb(end, own.end)) not in ("VBD", "VBG"):
            return False
        main = self._parent(own)
        while main.label not in _CLAUSES and self._parent(main) is not main:
            main = self._parent(main)
        verb = self._first_verb(main.start, own.start)
        if verb < 0:
            verb = self._first_verb(own.end, main.end)
        participle = self._first_verb(verb + 1, main.end)
        is_have = self._lemma(verb) == "have" or verb >= 0 and self.words[verb] == "'s"
        return is_have and self._tag(participle) == "VBN"

    def _coordinates(self, start: int) -> bool:
        if self.words[start] == "but":
            return self._tag(start) == "CC" or self._lemma(start - 1) not in _EXCEPTING
        return self._tag(start) == "CC" or self.words[start] in ("and", "or")

    def fits(self, connective: Connective, start: int, end: int) -> bool:
        match connective.use:
            case Use.COORDINATOR:
                return self._coordinates(start)
            case Use.BEFORE_CLAUSE:
                return self._heads_adverbial_clause(start, end)
            case Use.BEFORE_PAST_CLAUSE:
                return self._heads_adverbial_clause(start, end) and self._tells_time(start, end)
            case Use.APART:
                return self._is_apart(start, end)
            case Use.OPENING:
                return self._is_apart(start, end) and self._opens_clause(start, end)
            case Use.CLOSING:
                return self._tag(end) in PUNCTUATION and self._tag(end) != "HYPH"
        return True

    def joins_clauses(self, connective: Connective, start: int) -> bool:
        """All do but prepositions, and coordinators between phrases: "cats and dogs"."""
        if connective.use == Use.COORDINATOR:
            parent = self._parent(self._leaves[start])
            return start == 0 or parent.label in _CLAUSES or parent.label == "VP"
        return connective.use != Use.PREPOSITION
