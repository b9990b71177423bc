"""Give the hypothesis's subject another hypothesis's claim, whose words would else be seen under entailment alone."""

from snli_augmented.labels import CONTRADICTION
from snli_augmented.language import lexicon
from snli_augmented.language.edits import Edit
from snli_augmented.language.polarity import NEGATIVES
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import content_words
from snli_augmented.premises.claims import Claim, Sort, species
from snli_augmented.premises.evidence import EVIDENCE, follows, gist
from snli_augmented.premises.finite import last_word
from snli_augmented.premises.grafting import neutral_subject, require_one_subject, subject_and_copula
from snli_augmented.premises.rule import Check, Context, Rewrite, require_one_scene

_DRESSED, _OF_NOBODY = 0.6, 0.2
# Someone can do these and most else at once.
_UNDEMANDING = frozenset("enjoy go get try wait work think celebrate make practice learn help prepare".split())


def borrow_trait(statement: Statement, context: Context) -> Rewrite:
    """Neutral: "A man is outside" from "A man is a tourist"."""
    start = neutral_subject(statement, context)
    claim = _draw(statement, context, "trait", start)
    if statement.clause.main and statement.clause.main.lemma == "be" and not gist(statement).places:
        raise Refusal("also_a_trait")
    return _say(statement, context, start, claim.text, "veto")


def deny_activity(statement: Statement, context: Context) -> Rewrite:
    """Neutral: "A man is outside" from "A man is not eating soup". No judge reads such a "not" rightly."""
    start = neutral_subject(statement, context)
    is_of_nobody = statement.clause.opening.lower in {"nobody", "no"}
    if statement.sentence.has(NEGATIVES) and not is_of_nobody:
        raise Refusal("negated")
    claim = _draw(statement, context, "activity", start)
    suits_nobody = species(gist(statement).subject) == "person" and not {"his", "her", "their"} & {*claim.text.split()}
    if is_of_nobody or (suits_nobody and context.random.random() < _OF_NOBODY):
        return _say(statement, context, "Nobody is", claim.text, None)
    return _say(statement, context, start, f"not {claim.text}", None)


def borrow_activity(statement: Statement, context: Context) -> Rewrite:
    """Contradiction: "A man is juggling in a park" from "A man is eating soup at home"."""
    require_one_subject(statement, context)
    start, said = subject_and_copula(statement), gist(statement)
    for _ in range(6):
        claim = _draw(statement, context, "activity", start)
        if claim.gist.verb not in _UNDEMANDING and EVIDENCE[CONTRADICTION](claim.gist.of(said), said) is not None:
            return _say(statement, context, start, claim.text, "confirm")
    raise Refusal("no_predicate")


def _draw(statement: Statement, context: Context, sort: Sort, start: str) -> Claim:
    """A claim that has no idea in common with the hypothesis."""
    assert context.claims
    require_one_scene(context)
    if any(lexicon.is_sensitive(word) for word in start.split()):
        raise Refusal("delicate_subject")
    noun = "person" if statement.sentence.has(NEGATIVES) else gist(statement).subject
    said = content_words(statement.sentence.words) - {noun}
    # "Not asleep" says "awake".
    said |= {word for lemma in said for word in lexicon.opposites(lemma, "adjective")} if sort == "activity" else set()
    for _ in range(4):
        claim = context.claims.draw(sort, noun, start.endswith(" are"), context.random)
        if claim and not any(follows(a, [b]) or follows(b, [a]) for a in claim.gist.lemmas for b in said):
            return claim
    raise Refusal("no_predicate")


def _say(statement: Statement, context: Context, start: str, predicate: str, check: Check | None) -> Rewrite:
    assert context.scenery
    subject, _, copula = start.rpartition(" ")
    wearer = statement.clause.subject
    if subject.endswith(wearer.text) and context.random.random() < _DRESSED:
        subject = f"{subject} {context.scenery.attire(statement, context.random)}".strip()
    # The last mark stays, for a further clause to take its place.
    edit = Edit(0, last_word(statement).end, f"{subject} {copula} {predicate}")
    return Rewrite((edit,), (f"borrowing: {predicate}",), check=check)
