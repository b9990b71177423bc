"""A sentence with all that the rules need to know about it."""

from dataclasses import dataclass

from snli_augmented.language.clause import Clause, find_clause
from snli_augmented.language.polarity import Polarity, polarities
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Sentence, Token, Word

MAX_CHARACTERS = 400


@dataclass(frozen=True, eq=False)
class Statement:
    sentence: Sentence
    clause: Clause
    polarity: list[Polarity]

    def is_upward(self, word: Word) -> bool:
        return self.polarity[word.index] is Polarity.UP

    def is_editable(self, word: Word) -> bool:
        """Whether `word` is an ordinary whole word: no name, no title, no part of a hyphenated word."""
        plain = word.text.islower() or word.index == 0 or self.sentence.text.isupper()
        return plain and self.sentence.stands_alone(word)


def read_statement(text: str, tokens: list[Token]) -> Statement:
    """Analyse a parsed text, or refuse it."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal("too_long")
    sentence = Sentence(text, tokens)
    clause = find_clause(sentence)
    return Statement(sentence, clause, polarities(sentence, clause))
