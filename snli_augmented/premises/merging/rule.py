"""Choose a host, merge, and check what came of it."""

from dataclasses import replace
from typing import Literal

from snli_augmented.language import lexicon
from snli_augmented.language.clause import PEOPLE
from snli_augmented.language.edits import capitalised
from snli_augmented.language.outline import outline
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.premises.evidence import follows
from snli_augmented.premises.merging.predicate import merge_predicate
from snli_augmented.premises.merging.splice import Splice, lemmas
from snli_augmented.premises.merging.subject import merge_subject
from snli_augmented.premises.rewording import Changer
from snli_augmented.premises.rule import Context, Rewrite, Rule, require_one_scene
from snli_augmented.premises.swaps import SHADES

HOST_FAULTS = frozenset({"other_subject", "nothing_to_merge", "host_supports_it", "delicate_host"})
"""The refusals that another host may escape."""
_MAX_WORDS = 28


def merge(changer: Changer, hosts: Literal["own", "near", "written"]) -> Rule:
    """A rule whose host is the pair's own premise, a real one near the hypothesis, or one written for another."""

    def rule(statement: Statement, context: Context) -> Rewrite:
        assert context.library
        require_one_scene(context)
        claim, own = outline(statement), hosts == "own"
        text = context.source_premise if own else context.library.host(statement, context, hosts == "written")
        host = outline(context.library.read(text))
        if host.statement.clause.plural != statement.clause.plural:
            raise Refusal("other_subject")
        splice = Splice(claim, changer(statement, context), host, context.source_label if own else None)
        words = " ".join([merge_subject(splice), *merge_predicate(splice)]).split()
        merged = capitalised(" ".join(words).replace(" ,", ",").rstrip(", "))
        is_old = merged.lower() in {each.lower().rstrip(". ") for each in (text, statement.sentence.text)}
        if is_old or len(words) > _MAX_WORDS:
            raise Refusal("nothing_to_merge")
        _check_taken(splice)
        done = splice.change.done
        # The edit alone decides the label unless some of the host's predicate stayed.
        is_subject_alone = all(word.index <= host.verbs[-1].index for word in splice.taken)
        check = done.check if is_subject_alone and done.check else "confirm"
        return replace(
            done, edits=(), operations=("merge", *done.operations), text=f"{merged}.", check=check, host=text
        )

    rule.__name__ = f"merge_into_{hosts}"
    return rule


def _check_taken(splice: Splice) -> None:
    lost, taken = splice.change.lost, lemmas(splice.taken)
    kept = lemmas([word for word in splice.claim.statement.sentence.words if word not in lost])
    if taken <= kept:
        raise Refusal("nothing_to_merge")
    if any(follows(lemma, taken) for lemma in lemmas(lost) - kept):
        raise Refusal("host_supports_it")
    if any(_is_delicate(word) for word in splice.taken if word.lemma not in kept):
        raise Refusal("delicate_host")


def _is_delicate(word: Word) -> bool:
    """Whether the word could turn a claim about someone into a claim about their race, faith or the like."""
    return lexicon.is_sensitive(word.lower) or (word.lower in SHADES and lexicon.kind(word.head.lemma) in PEOPLE)
