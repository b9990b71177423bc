"""Turn a caption into a full clause."""

from snli_augmented.language import lexicon
from snli_augmented.language.clause import PERSONAL_PRONOUNS, is_plural
from snli_augmented.language.edits import Edit, insert_before
from snli_augmented.language.inflection import article
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vocabulary import Vocabulary


def copula(statement: Statement) -> str:
    """The form of "be" that agrees with the subject."""
    clause = statement.clause
    counted = clause.opening.tag == "CD" and clause.opening.lower not in {"one", "1"}
    amount = (
        clause.subject.lower in {"lot", "couple", "bunch", "number"}
        and statement.sentence.after(clause.subject) == "of"
    )
    return "am" if clause.subject.lower == "i" else "are" if clause.plural or counted or amount else "is"


def predicate_start(statement: Statement) -> int:
    """The index of the verb, or of the adverbs right before it."""
    words, verb = statement.sentence.words, statement.clause.verb
    assert verb
    index = verb.index
    while index > 1 and (
        words[index - 1].lower in {"all", "both", "each", "not"}
        or _is_manner(words[index - 1].lower, words[index - 1].tag)
    ):
        index -= 1
    return index


def _is_manner(form: str, tag: str) -> bool:
    return tag == "RB" and (form.endswith("ly") or form in {"just", "still", "also", "always", "almost"})


def insert_verb(statement: Statement, text: str) -> Edit:
    """Put `text` before the predicate, in the place of a lone comma if there is one."""
    words, start = statement.sentence.words, predicate_start(statement)
    if [word.index for word in words[:start] if word.text == ","] == [start - 1]:
        return Edit(words[start - 1].start, words[start - 1].end, f" {text}")
    return insert_before(words[start], text)


def make_finite(statement: Statement, vocabulary: Vocabulary) -> tuple[Edit, ...]:
    """ "A goalie diving" gets its "is", and "cat on roof" becomes "There is a cat on roof"."""
    clause, words = statement.clause, statement.sentence.words
    if clause.form == "participle":
        return (insert_verb(statement, copula(statement)),)
    if clause.form != "verbless":
        return ()
    first = words[0]
    bare = first.tag[:2] in {"NN", "JJ"} and first.lower not in PERSONAL_PRONOUNS
    needs_article = bare and not is_plural(clause.subject) and not lexicon.is_mass(clause.subject.lemma)
    opening = f"There {copula(statement)} {article(first.lower) + ' ' if needs_article else ''}"
    return (Edit(first.start, first.start, opening), Edit(first.start, first.end, vocabulary.uncapitalised(first)))


def embed(statement: Statement, vocabulary: Vocabulary, opening: str) -> list[Edit]:
    """Edits that make the sentence a full clause that follows `opening`."""
    first = statement.sentence.words[0]
    finite = make_finite(statement, vocabulary)
    if statement.clause.form == "verbless":
        there, *rest = finite
        return [Edit(0, first.start, opening + there.text.lower()), *rest]
    return [Edit(0, first.start, opening), Edit(first.start, first.end, vocabulary.uncapitalised(first)), *finite]


def closing_edit(statement: Statement, closing: str) -> Edit:
    """Put `closing` in the place of the final full stop. The dot of "a.m." stays."""
    return Edit(last_word(statement).end, len(statement.sentence.text), closing)


def last_word(statement: Statement) -> Word:
    return next(word for word in reversed(statement.sentence.words) if word.text.strip(".!,;"))
