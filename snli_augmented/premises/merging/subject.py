"""The merged subject: the host's where it says as much as the claim's, and else the claim's in the host's clothes."""

from snli_augmented.language import lexicon
from snli_augmented.language.inflection import article
from snli_augmented.language.outline import is_attire
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.premises.claims import species
from snli_augmented.premises.evidence import gist
from snli_augmented.premises.merging.splice import Splice
from snli_augmented.premises.scenery import Scenery


def merge_subject(splice: Splice) -> str:
    claim, host = splice.claim, splice.host
    mine, theirs = gist(claim.statement), gist(host.statement)
    is_hosts = (
        (mine.subject, mine.number) in theirs.roles
        and not (claim.statement.clause.coordinated or host.statement.clause.coordinated)
        and not splice.is_changed(claim.head)
        and splice.covers(host.head, claim.head[:-1])
    )
    if not is_hosts and species(mine.subject) != species(theirs.subject):
        raise Refusal("other_subject")
    noun = host.head[-1] if is_hosts else claim.head[-1]
    splice.gender = None if splice.is_changed(claim.head[-1:]) else lexicon.gender(noun.lemma)
    if splice.gender and not splice.agrees(claim.statement.sentence.words):
        raise Refusal("other_subject")
    head = splice.take(host.head) if is_hosts else _indefinite(splice)
    if _keeps_description(splice, is_hosts):
        return f"{head} {splice.take(host.description)}"
    # "A group" is not all of "A group of monks".
    if is_hosts and host.description and host.description[0].lower == "of":
        raise Refusal("other_subject")
    return f"{head} {splice.spell(claim.description)}"


def _keeps_description(splice: Splice, is_hosts: bool) -> bool:
    claim, host = splice.claim, splice.host
    if not host.description or not splice.covers(host.description, claim.description):
        return False
    is_safe = splice.is_compatible or bool(claim.description)
    if is_hosts and (is_safe or host.description[0].lower == "of") and _is_clean(host.description):
        return True
    if not is_attire(host.description) or (Scenery.is_about_dress(claim.statement) and not is_safe):
        return False
    mine, theirs = claim.head[-1], host.head[-1]
    is_alike = lexicon.kind(mine.lemma) == lexicon.kind(theirs.lemma)
    suits = lexicon.gender(theirs.lemma) in {None, splice.gender} or mine.lemma == theirs.lemma
    return is_hosts or (mine.is_noun and is_alike and suits and not splice.is_changed([mine]))


def _indefinite(splice: Splice) -> str:
    """The claim's subject. Hypotheses say "The man" where premises say "A man"."""
    head = splice.spell(splice.claim.head)
    first, _, rest = head.partition(" ")
    is_one = first.lower() == "the" and splice.host.head[0].lower in {"a", "an"}
    is_owned = any(word.tag == "POS" for word in splice.claim.head)
    return f"{article(rest)} {rest}" if is_one and rest and not is_owned else head


def _is_clean(description: list[Word]) -> bool:
    """Whether it holds no clause, nor a verb that the parser took for something else."""
    first = description[0]
    opens_well = not first.is_verb or first.tag in {"VBG", "VBN"}
    is_phrase = not any(word.text == "," or (word.is_verb and word is not first) for word in description)
    return opens_well and is_phrase and len(description) <= 10
