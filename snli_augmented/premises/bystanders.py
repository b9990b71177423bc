"""Real premises that have nothing to do with a hypothesis: the S of "H or S" and "H and S"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from snli_augmented.language import lexicon
from snli_augmented.language.clause import PEOPLE, PERSONAL_PRONOUNS
from snli_augmented.language.edits import apply
from snli_augmented.language.plainness import is_one_clause, is_plain
from snli_augmented.language.polarity import NEGATIVES, UNIVERSALS
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import VAGUE, content_words
from snli_augmented.language.vocabulary import Vocabulary
from snli_augmented.premises.finite import closing_edit, embed

_TRIES = 60
_ANYONE = frozenset({"male", "female"})
_PRONOUN_CAST = {"he": {"male"}, "his": {"male"}, "him": {"male"}, "she": {"female"}, "her": {"female"}}
# The cast, not the choice of words, keeps S from entailing these.
_ANYTHING = frozenset("person people object thing item animal being".split())
_EXCLUSIVE = NEGATIVES | UNIVERSALS | {"alone", "only", "empty", "deserted", "himself", "herself", "themselves"}


@dataclass(frozen=True, slots=True)
class Bystander:
    premise: str
    clause: str
    """The premise as it reads inside a sentence."""
    negated: str | None
    concepts: frozenset[str]


class Bystanders:
    """A pool of plain, affirmative premises, sorted by who appears in them."""

    def __init__(self, premises: Iterable[Statement], vocabulary: Vocabulary) -> None:
        self._by_cast: dict[frozenset[str], list[Bystander]] = {}
        clauses = [statement for statement in premises if is_one_clause(statement) or is_plain(statement, vocabulary)]
        captions = [statement for statement in clauses if is_plain(statement, vocabulary)]
        # A corpus that is not made of captions has hardly any plain ones.
        self.are_captions = len(captions) * 10 > len(clauses)
        for statement in captions if self.are_captions else clauses:
            sentence = statement.sentence
            (clause,), _ = apply(sentence.text, [*embed(statement, vocabulary, ""), closing_edit(statement, "")])
            negated = re.sub(r" (is|are) ", r" \1 not ", clause, count=1)
            lemmas = content_words(sentence.words)
            concepts = frozenset(lemmas.union(*map(lexicon.ancestors, lemmas)))
            self._by_cast.setdefault(_cast(sentence.words), []).append(
                Bystander(sentence.text, clause, negated if negated != clause else None, concepts)
            )

    def draw(
        self, hypothesis: Statement, random: Random, own_premises: frozenset[str], *, negated: bool = False
    ) -> str:
        """A clause about other people or animals, which shares no idea with the hypothesis."""
        sentence = hypothesis.sentence
        content = content_words(sentence.words) - _ANYTHING
        exclusive = sentence.has(_EXCLUSIVE)
        cast = _cast(sentence.words if exclusive else [hypothesis.clause.subject])
        # "A person slices a melon" is specific enough to stand beside other people; "A person is outside" is not.
        if (
            cast == _ANYONE
            and not exclusive
            and sum(lexicon.kind(lemma) not in PEOPLE for lemma in content - VAGUE) > 1
        ):
            cast = frozenset()
        cast |= _cast(sentence.words) & {"animal"}
        pools = [pool for others, pool in self._by_cast.items() if not others & cast]
        if pools:
            for pool in random.choices(pools, [len(pool) for pool in pools], k=_TRIES):
                bystander = random.choice(pool)
                clause = bystander.negated if negated else bystander.clause
                if clause and bystander.premise not in own_premises and content.isdisjoint(bystander.concepts):
                    return clause
        raise Refusal("no_unrelated_premise")


def _cast(words: list[Word]) -> frozenset[str]:
    """Who the words may speak of. A noun that the lexicon lacks may be anyone."""
    cast: set[str] = set()
    for word in words:
        kind = lexicon.kind(word.lemma) if word.is_noun or word.dep.startswith("nsubj") else "object"
        if word.lower in _PRONOUN_CAST:
            cast |= _PRONOUN_CAST[word.lower] if word.tag == "PRP" else set()
        elif kind == "animal":
            cast.add("animal")
        elif kind in PEOPLE or word.lower in PERSONAL_PRONOUNS or (kind is None and word.is_noun):
            cast |= {gender} if (gender := lexicon.gender(word.lemma)) else _ANYONE
    return frozenset(cast)
