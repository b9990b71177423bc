"""Contradict a sentence by adding or removing one negation."""

from itertools import pairwise

from snli_augmented.language import lexicon
from snli_augmented.language.edits import Edit, insert_after, insert_before, replace
from snli_augmented.language.inflection import inflect, verb_lemma
from snli_augmented.language.polarity import HEDGES, NEGATIVES, NOT, is_bare_plural
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import SUBJECT_DEPS, Word
from snli_augmented.language.statement import Statement
from snli_augmented.premises.finite import copula, embed, insert_verb, make_finite, predicate_start
from snli_augmented.premises.insertion import with_insertions
from snli_augmented.premises.quantifiers import affirm, any_for_some, deny, is_negative, is_partial, some_for_any
from snli_augmented.premises.rule import Context, Rewrite, rewrite

_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall"}


def negate(statement: Statement, context: Context) -> Rewrite:
    """Negate the main clause, or take its negation away. Words are inserted only outside the negation's scope."""
    clause, sentence = statement.clause, statement.sentence
    _require_one_claim(statement)
    if is_negative(statement):
        raise Refusal("quantified_subject")
    if clause.verb is None:
        return _negate_fragment(statement, context)
    if clause.form != "existential" and is_partial(statement):
        raise Refusal("quantified_subject")
    start = predicate_start(statement)
    negatives = [
        word for word in sentence.words[start:] if word.lower in NEGATIVES and _in_main_clause(statement, word)
    ]
    if len(negatives) > 1:
        raise Refusal("double_negation")
    if negatives:
        done = rewrite("un-negation", *_affirm(statement, negatives[0]), *make_finite(statement, context.vocabulary))
    elif clause.form == "existential":
        return rewrite("negation", *_negate_existence(statement, clause.verb))
    else:
        done = rewrite("negation", *_negate_verb(statement, clause.verb, sentence.words[start]))
    if is_bare_plural(clause.subject) or clause.form == "existential":
        return done
    # Only the subject's own noun: "A man on a red bike is not waving" may be about another man.
    return with_insertions(statement, context, done, before=clause.subject.end if clause.opening.index == 0 else 0)


def deny_whole(statement: Statement, context: Context) -> Rewrite:
    """ "It is not true that H", for a sentence whose quantifiers or conjuncts a simple "not" would tangle."""
    if sum(word.head is word for word in statement.sentence.words) > 1 or statement.sentence.has({";", ":"}):
        raise Refusal("several_sentences")
    return rewrite("denial", *embed(statement, context.vocabulary, "It is not true that "))


def _require_one_claim(statement: Statement) -> None:
    sentence = statement.sentence
    if sentence.has(HEDGES | {"if", "unless", "either", "only", "already", "barely", "hardly", "rarely", "ai"}):
        raise Refusal("hedged")
    verb = statement.clause.verb
    for word, following in pairwise(sentence.words):
        # "Or" before the verb or before a new subject offers alternatives, and denying one leaves the other.
        opens_clause = following.tag in {"DT", "PRP", "CD", "EX"} or following.dep in SUBJECT_DEPS
        if word.lower == "or" and (opens_clause or (verb and word.index < verb.index)):
            raise Refusal("alternatives")


def _in_main_clause(statement: Statement, word: Word) -> bool:
    clause, words = statement.clause, statement.sentence.words
    assert clause.verb and clause.main
    if word.lower in NOT:
        between = words[clause.verb.index + 1 : word.index]
        return all(other.tag == "RB" or other.lower in {"all", "both"} for other in between)
    return not any(
        other.dep == "mark" or other.tag in {"CC", "WP", "WDT"} for other in words[clause.main.index : word.index]
    )


def _negate_verb(statement: Statement, verb: Word, start: Word) -> list[Edit]:
    clause, words = statement.clause, statement.sentence.words
    edits = any_for_some(words[verb.index + 1 :])
    if clause.form == "participle":
        return [insert_verb(statement, f"{copula(statement)} not"), *edits]
    if verb.lower == "can":
        return [replace(verb, "cannot"), *edits]
    if (
        verb.tag == "MD"
        or verb.lemma == "be"
        or verb.lower[0] == "'"
        or (verb.lemma in {"have", "do"} and verb is not clause.main)
    ):
        anchor = words[verb.index + 1] if statement.sentence.after(verb) in {"also", "still"} else verb
        return [insert_after(anchor, "not"), *edits]
    support = "did" if verb.tag == "VBD" else "does" if verb.tag == "VBZ" or verb.lower == "has" else "do"
    edits += [insert_before(start, f"{support} not"), replace(verb, _base_form(verb))]
    # "sits and eats" becomes "does not sit or eat".
    for other in _verbs_sharing_subject(verb):
        if other.lemma == "be" or other.dependents("aux", "auxpass", "neg") or other.head.dependents("cc")[:1] == []:
            raise Refusal("tangled_scope")
        (conjunction, *_) = other.head.dependents("cc")
        if conjunction.lower not in {"and", "or"} or words[conjunction.index + 1] is not other:
            raise Refusal("tangled_scope")
        edits += [replace(conjunction, "or"), replace(other, _base_form(other))]
    if any(_is_stray_verb(statement, word, edits) for word in words[verb.index + 1 :]):
        raise Refusal("tangled_scope")
    return edits


def _base_form(verb: Word) -> str:
    if verb.tag in {"VB", "VBP"} and verb.lower != "has":
        return verb.lower
    lemma = verb_lemma(verb.lower, verb.tag)
    if lemma is None and not lexicon.is_word(verb.lemma, "verb"):
        raise Refusal("unknown_verb")
    return lemma or verb.lemma


def _verbs_sharing_subject(verb: Word) -> list[Word]:
    found = []
    for other in verb.dependents("conj"):
        if other.is_verb and other.tag not in {"VBG", "VBN"} and not other.dependents(*SUBJECT_DEPS):
            found += [other, *_verbs_sharing_subject(other)]
    return found


def _is_stray_verb(statement: Statement, word: Word, edits: list[Edit]) -> bool:
    """Whether `word` may be a second verb that the parser missed, as "waves" in "smiles and waves"."""
    if statement.sentence.before(word) != "and" or any(edit.start == word.start for edit in edits):
        return False
    verb = statement.clause.verb
    return word.is_finite or bool(verb and verb.tag == "VBZ" and word.head is verb and verb_lemma(word.lower, "VBZ"))


def _negate_existence(statement: Statement, verb: Word) -> list[Edit]:
    clause = statement.clause
    if verb is not clause.main:
        return [insert_after(verb, "not")]
    if clause.coordinated or statement.sentence.has({"which", "whom"}):
        raise Refusal("tangled_scope")
    return [_no(statement), *any_for_some(statement.sentence.words[clause.subject.index + 1 :])]


def _negate_fragment(statement: Statement, context: Context) -> Rewrite:
    clause, first = statement.clause, statement.sentence.words[0]
    if clause.coordinated or statement.sentence.has(NEGATIVES) or not clause.subject.is_noun:
        raise Refusal("tangled_scope")
    no = _no(statement)
    edits = [Edit(no.start, no.end, f"There {copula(statement)} {no.text.lower()}")]
    if no.start == no.end:
        edits.append(Edit(first.start, first.end, context.vocabulary.uncapitalised(first)))
    return rewrite("negation", *edits)


def _no(statement: Statement) -> Edit:
    """Put "no" in the place of the subject's determiner."""
    opening = statement.clause.opening
    if (edit := deny(statement)) and not edit.text.lower().startswith("not "):
        return edit
    if is_partial(statement) or opening.tag in {"PRP$", "PRP", "RB"} or statement.sentence.has({"than"}):
        raise Refusal("quantified_subject")
    if opening.lower in {"a", "an", "the"} or opening.tag == "CD":
        following = statement.sentence.words[opening.index + 1 : opening.index + 2]
        if not following or following[0].tag in {"CD", "IN", "CC", "HYPH", "."}:
            raise Refusal("quantified_subject")
        return replace(opening, "no")
    if opening.tag == "DT" or (opening.tag.startswith("NNP") and opening.index):
        raise Refusal("quantified_subject")
    return insert_before(opening, "no")


def _affirm(statement: Statement, negative: Word) -> list[Edit]:
    sentence, clause = statement.sentence, statement.clause
    words, verb = sentence.words, clause.verb
    assert verb and clause.main
    edits = some_for_any(words[negative.index + 1 :])
    if negative.lower not in NOT:
        if (edit := affirm(statement, negative)) is None:
            raise Refusal("needs_its_negation")
        return [edit, *edits]
    previous = words[negative.index - 1]
    if (
        verb.lemma == "do"
        and previous is verb
        and clause.main.index == negative.index + 1
        and not _verbs_sharing_subject(clause.main)
    ):
        tag = {"does": "VBZ", "did": "VBD"}.get(verb.lower, "VB")
        return [replace(verb, inflect(clause.main.lower, tag), clause.main), *edits]
    if previous.lower in _CLIPPED:
        return [replace(previous, _CLIPPED[previous.lower], negative), *edits]
    if clause.form == "participle":
        return [Edit(negative.start, words[negative.index + 1].start), *edits]
    return [Edit(previous.end, negative.end), *edits]
