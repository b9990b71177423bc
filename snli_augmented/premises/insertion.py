"""Choose where the masked language model may add a word, and from which lists."""

from snli_augmented.language import lexicon
from snli_augmented.language.clause import PEOPLE, is_animate, is_plural
from snli_augmented.language.edits import Edit
from snli_augmented.language.modifiers import GROUPS, GROUPS_BY_KIND, GROUPS_BY_WORD, properties
from snli_augmented.language.phrases import NounPhrase, noun_phrases
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.premises.rule import Context, Rewrite

# No manner adverb suits these.
_STATIVE = frozenset(
    "be have do get go wear seem appear look want need know think believe own like love hate feel see hear belong "
    "contain include become keep use dress live mean understand remember hope plan decide win lose die fall find "
    "finish start begin happen take let sport face forget miss come cost lack require".split()
)


def insert_words(statement: Statement, context: Context) -> Rewrite:
    """Entailment by insertion alone, so at least one gap is used."""
    gaps = _gaps(statement)
    if not gaps or not context.insertion_chance:
        raise Refusal("no_place_to_insert")
    chosen = [gap for gap in gaps if context.random.random() < context.insertion_chance]
    return _open(statement, context, chosen or [context.random.choice(gaps)], Rewrite())


def with_insertions(statement: Statement, context: Context, done: Rewrite, before: int | None = None) -> Rewrite:
    """Add gaps to a rewrite by chance, only in upward places that start before the offset `before`."""
    gaps = [gap for gap in _gaps(statement) if before is None or gap[1].end <= before]
    return _open(statement, context, [gap for gap in gaps if context.random.random() < context.insertion_chance], done)


Gap = tuple[Word, Word, tuple[str, ...]]
"""The word that follows the gap, the word that the gap modifies, and the groups that may fill it."""


def _open(statement: Statement, context: Context, gaps: list[Gap], done: Rewrite) -> Rewrite:
    edits = []
    for following, head, groups in gaps:
        # The groups suit the word that was there, and may not suit the one that replaced it.
        if done.touches(following.start, head.end):
            continue
        edits.append(Edit(following.start, following.start, groups=groups))
        if following.index == 0:
            edits.append(Edit(following.start, following.end, context.vocabulary.uncapitalised(following)))
    return done + Rewrite(tuple(edits))


def _gaps(statement: Statement) -> list[Gap]:
    gaps = [(phrase.first, phrase.head, _noun_groups(statement, phrase)) for phrase in noun_phrases(statement)]
    gaps += [(word, word, ("manner",)) for word in statement.sentence.words if _takes_adverb(statement, word)]
    return [
        (following, head, groups)
        for following, head, groups in gaps
        if groups and statement.is_upward(head) and statement.is_upward(following) and statement.is_editable(following)
    ]


def _noun_groups(statement: Statement, phrase: NounPhrase) -> tuple[str, ...]:
    head, sentence = phrase.head, statement.sentence
    if not (phrase.determiner or is_plural(head)) or lexicon.is_sensitive(head.lemma):
        return ()
    if sentence.after(head) == "of" and head.lemma not in {"group", "crowd", "team"}:
        return ()
    if any(adjective.lower not in GROUPS_BY_WORD for adjective in phrase.adjectives):
        return ()
    rank = min((group.rank for word in phrase.adjectives for group in GROUPS_BY_WORD[word.lower]), default=9)
    said = [word for word in sentence.words if word.tag.startswith("JJ") and word.dep != "amod"]
    taken = {each for word in said + phrase.adjectives for each in properties(word.lower)}
    if lexicon.kind(head.lemma) in PEOPLE and sentence.has({"bald", "hair", "haired", "brunette", "redhead"}):
        taken.add("colour")
    if any(word.lemma in {"smile", "frown", "laugh", "cry"} for word in sentence.words):
        taken.add("mood")
    if lexicon.is_mass(head.lemma):
        taken.add("size")
    groups = GROUPS_BY_KIND.get(lexicon.kind(head.lemma), ())
    return tuple(name for name in groups if GROUPS[name].rank < rank and GROUPS[name].property not in taken)


def _takes_adverb(statement: Statement, word: Word) -> bool:
    clause, sentence = statement.clause, statement.sentence
    if word.tag not in {"VBG", "VBZ", "VBP", "VBD"} or word.lemma in _STATIVE or not is_animate(clause.subject):
        return False
    shares_subject = word.dep in {"conj", "advcl"} and word.head is clause.main and not word.dependents("nsubj")
    has_adverb = any(other.lower.endswith("ly") or other.lower in {"fast", "hard", "well"} for other in sentence.words)
    follows_subject = word.index > 0 and sentence.words[word.index - 1].tag not in {"RB", "DT", "JJ"}
    return (word is clause.main or shares_subject) and follows_subject and not has_adverb
