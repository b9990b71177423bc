"""Contradict a sentence by changing the quantifier of its subject."""

import re

from snli_augmented.language import lexicon
from snli_augmented.language.edits import Edit, replace
from snli_augmented.language.inflection import article
from snli_augmented.language.polarity import NEGATIVES
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.premises.finite import make_finite
from snli_augmented.premises.rule import Context, Rewrite, rewrite

_NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty)"
_DEFINITE = r"(?= (?:the|these|those|them|us|his|her|their|my|our|your|its)\b)"
_AMOUNT = r"(?:a lot|alot|lots|plenty|a number|a couple|a bunch|a ton|tons|dozens|hundreds|thousands)"
_SOME = r"(?:some(?! (?:kind|sort|type)s?\b)|several|many|most|a few|multiple|various|numerous)"


def _table(*rows: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(rf"(?:{pattern})(?= |$)"), replacement) for pattern, replacement in rows]


# The opening words of a subject that speaks of only some, or of all, and what denies it. The first match counts.
_DENIALS = _table(
    (rf"(?:{_SOME}|{_AMOUNT}|{_NUMBER}|at least {_NUMBER}|half|each) of{_DEFINITE}", "none of"),
    (rf"{_AMOUNT} of|{_SOME}(?! of\b)|at least {_NUMBER}|one(?! (?:hundred|thousand|of)\b)", "no"),
    (r"someone|some one", "no one"),
    (r"somebody", "nobody"),
    (r"something", "nothing"),
    (r"everyone|every one", "not everyone"),
    (r"everybody", "not everybody"),
    (r"everything", "not everything"),
    (r"every|each", "not every"),
    (r"all", "not all"),
)
_AFFIRMATIONS = _table(
    (r"no one|noone|no - one", "someone"),
    (r"nobody|no body", "somebody"),
    (r"nothing", "something"),
    (r"not all", "all"),
    (r"not everyone", "everyone"),
    (r"not everybody", "everybody"),
    (r"not every", "every"),
    (r"not many|few|very few", "many"),
)
# A plain "not" under these subjects would leave room for the hypothesis, and the table has no denial for them.
_OTHER_PARTIAL = frozenset(
    "only another other others few fewer more less much half neither either any certain about almost over at".split()
)


def change_quantifier(statement: Statement, context: Context) -> Rewrite:
    """ "Some farmers" becomes "No farmers", "Everyone" "Not everyone", and "Nobody" "Somebody"."""
    clause, sentence = statement.clause, statement.sentence
    if sentence.text.lower().split()[1:4] == ["of", "the", "time"]:
        raise Refusal("hedged")
    if clause.form == "verbless" and not is_negative(statement):
        raise Refusal("no_verb")
    edit = affirm(statement, clause.opening) if is_negative(statement) else deny(statement)
    if edit is None:
        raise Refusal("no_quantifier")
    others = [word for word in sentence.words if not edit.start <= word.start < edit.end]
    if clause.coordinated or any(word.lower in NEGATIVES | {"others", "another", "rest", "or"} for word in others):
        raise Refusal("tangled_scope")
    if any(word.dep == "conj" and word.dependents("nsubj") for word in others) or sentence.text.count("the other"):
        raise Refusal("tangled_scope")
    changes = [edit, *some_for_any(others)] if is_negative(statement) else [edit, *any_for_some(others)]
    finite = make_finite(statement, context.vocabulary) if clause.form == "participle" else ()
    old = sentence.text[edit.start : edit.end].lower()
    return rewrite(f"quantifier: {old} -> {edit.text.lower()}", *changes, *finite)


def is_negative(statement: Statement) -> bool:
    """Whether the subject opens with "no", "nobody" or the like."""
    return (
        statement.clause.opening.lower in NEGATIVES
        or _match(statement, statement.clause.opening, _AFFIRMATIONS) is not None
    )


def is_partial(statement: Statement) -> bool:
    """Whether the subject is quantified, so that negating the verb may not contradict the sentence."""
    return statement.clause.opening.lower in _OTHER_PARTIAL or deny(statement) is not None or is_negative(statement)


def deny(statement: Statement) -> Edit | None:
    """The edit that denies the subject's quantifier, if it has one."""
    return _match(statement, statement.clause.opening, _DENIALS)


def affirm(statement: Statement, negative: Word) -> Edit | None:
    """The edit that turns "no hat" into "a hat", or "nothing" into "something"."""
    sentence, verb = statement.sentence, statement.clause.verb
    if edit := _match(statement, negative, _AFFIRMATIONS):
        return edit
    if negative.lower == "none" and sentence.after(negative) == "of":
        singular = verb and verb.index > negative.index and (verb.tag == "VBZ" or verb.lower == "was")
        return replace(negative, "one" if singular else "some")
    noun = negative.head
    if negative.lower != "no" or not noun.is_noun or noun.index < negative.index or noun.dependents("conj"):
        return None
    if sentence.after(negative) in {"more", "longer", "other", "such", "way", "idea", "matter", "doubt"}:
        return None
    return replace(negative, _some(noun, sentence.after(negative)))


def any_for_some(words: list[Word]) -> list[Edit]:
    """Under a new negation, "some food" becomes "any food"."""
    forms = {"some": "any", "someone": "anyone", "somebody": "anybody", "something": "anything"}
    forms["somewhere"] = "anywhere"
    return [replace(word, forms[word.lower]) for word in _same_clause(words) if word.lower in forms]


def some_for_any(words: list[Word]) -> list[Edit]:
    """With its negation gone, "any food" becomes "some food"."""
    if any(word.lower in {"yet", "anymore", "ever", "either", "even", "all", "but", "much", "until"} for word in words):
        raise Refusal("needs_its_negation")
    forms = {f"any{rest}": f"some{rest}" for rest in ("", "one", "body", "thing", "where")}
    return [
        replace(word, _some(word.head, following.lower) if word.lower == "any" else forms[word.lower])
        for word, following in zip(words, [*words[1:], *words[-1:]], strict=True)
        if word.lower in forms
    ]


def _some(noun: Word, following: str) -> str:
    countable = noun.tag == "NN" and noun.lower not in {"people", "kind", "sort"} and not lexicon.is_mass(noun.lemma)
    return article(following) if countable else "some"


def _same_clause(words: list[Word]) -> list[Word]:
    end = next((at for at, word in enumerate(words) if word.dep == "mark" or word.tag in {"WP", "WDT", "WRB"}), None)
    return [word for word in words[:end] if "nsubj" not in {word.dep, word.head.dep}]


def _match(statement: Statement, first: Word, table: list[tuple[re.Pattern[str], str]]) -> Edit | None:
    words = statement.sentence.words[first.index : first.index + 6]
    opening = " ".join(word.lower for word in words)
    for pattern, replacement in table:
        if found := pattern.match(opening):
            last = words[found[0].count(" ")]
            return None if statement.sentence.after(last) == "-" else replace(first, replacement, last)
    return None


def is_uncounted(statement: Statement) -> bool:
    """Whether this is like "There are men outside", which speaks of no particular men."""
    opening = statement.clause.opening
    return statement.clause.form == "existential" and opening.lower not in {"a", "an", "the"} and opening.tag != "CD"
