"""Keep the hypothesis's subject, and give it something else to do: a predicate from a real premise."""

from snli_augmented.language import lexicon
from snli_augmented.language.clause import ANIMATE, is_plural
from snli_augmented.language.edits import Edit, capitalised
from snli_augmented.language.inflection import inflect
from snli_augmented.language.polarity import HEDGES, NEGATIVES, UNIVERSALS
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import content_words
from snli_augmented.premises.evidence import ABSORBING, OUTDOORS
from snli_augmented.premises.finite import copula
from snli_augmented.premises.quantifiers import is_partial, is_uncounted
from snli_augmented.premises.rule import Check, Context, Rewrite, require_one_scene

_ANY_SCENE = frozenset(
    "person people human picture photo image scene show here there present alive do something".split()
)
_ANYONE_IS = ("A man is", "A woman is", "Two people are")
_NO_ACTIVITY = frozenset(
    "be have wear dress like love want need feel seem look enjoy exercise move go get do relax rest lie".split()
)


def describe_subject(statement: Statement, context: Context) -> Rewrite:
    """Neutral: say what the subject wears, and nothing of what the hypothesis says."""
    assert context.scenery
    if context.scenery.is_about_dress(statement):
        raise Refusal("about_dress")
    return _graft(statement, context, neutral_subject(statement, context), "wearing", "veto")


def give_small_task(statement: Statement, context: Context) -> Rewrite:
    """Neutral: something that goes with most else, such as smiling or holding a cup."""
    return _graft(statement, context, neutral_subject(statement, context), "light", "confirm")


def occupy_subject(statement: Statement, context: Context) -> Rewrite:
    """Contradiction: something that leaves no room for what the hypothesis says, such as sleeping or being indoors."""
    require_one_subject(statement, context)
    sentence = statement.sentence
    verbs = {word.lemma for word in sentence.words if word.is_verb}
    if sentence.has(OUTDOORS):
        return _graft(statement, context, subject_and_copula(statement), "indoors", "confirm")
    if not verbs - _NO_ACTIVITY or not verbs.isdisjoint(ABSORBING):
        raise Refusal("no_activity")
    return _graft(statement, context, subject_and_copula(statement), "absorbing", "confirm")


def require_one_subject(statement: Statement, context: Context) -> None:
    """Refuse a hypothesis that would stay true of someone else, whatever its subject turned out to do."""
    require_one_scene(context)
    if statement.sentence.has(NEGATIVES | HEDGES | {"or"}) or is_partial(statement) or is_uncounted(statement):
        raise Refusal("partial_subject")


def neutral_subject(statement: Statement, context: Context) -> str:
    """How to open a premise that leaves the hypothesis open, if it says more than that someone is there."""
    sentence, subject = statement.sentence, statement.clause.subject
    if sentence.has(HEDGES | {"or"}) or not content_words(sentence.words[subject.index + 1 :]) - _ANY_SCENE:
        raise Refusal("nothing_to_omit")
    speaks_of_all = statement.clause.opening.lower in {
        "nobody",
        "everyone",
        "everybody",
    } or sentence.text.lower().startswith("no one")
    return context.random.choice(_ANYONE_IS) if speaks_of_all else subject_and_copula(statement)


def subject_and_copula(statement: Statement) -> str:
    """The subject's own words, with the form of "be" that follows them."""
    clause, sentence = statement.clause, statement.sentence
    last = clause.subject
    if sentence.after(last) == "of" and lexicon.kind(last.lemma) == "crowd":
        last = next((word for word in sentence.words[last.index + 1 :] if is_plural(word)), last)
    words = sentence.words[clause.opening.index : last.index + 1]
    can_act = lexicon.kind(last.lemma) in ANIMATE or last.lower in {"he", "she", "they"}
    if not can_act or clause.coordinated or sentence.after(last) in {"of", "and", "'s", "-"} or len(words) > 6:
        raise Refusal("no_simple_subject")
    if any(word.lower in NEGATIVES | UNIVERSALS for word in words) or clause.opening.index > 2:
        raise Refusal("no_simple_subject")
    return f"{capitalised(sentence.text[words[0].start : last.end])} {copula(statement)}"


def _graft(statement: Statement, context: Context, start: str, kind: str, check: Check) -> Rewrite:
    assert context.scenery
    if lexicon.kind(statement.clause.subject.lemma) == "animal":
        raise Refusal("no_predicate")
    predicate = context.scenery.predicate(kind, start.endswith(" are"), context.random)
    said = content_words(statement.sentence.words)
    said |= {inflect(word.lemma, "VBG") for word in statement.sentence.words if word.is_verb}
    if predicate is None or not said.isdisjoint(predicate.split()):
        raise Refusal("no_predicate")
    edit = Edit(0, len(statement.sentence.text), f"{start} {predicate}.")
    return Rewrite((edit,), (f"graft: {predicate}",), check=check)
