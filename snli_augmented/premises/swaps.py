"""Swap a word for a WordNet relative."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from snli_augmented.language import lexicon
from snli_augmented.language.clause import is_animate, is_plural
from snli_augmented.language.edits import replace
from snli_augmented.language.inflection import inflect
from snli_augmented.language.modifiers import properties
from snli_augmented.language.phrases import NounPhrase, in_compound, noun_phrases
from snli_augmented.language.polarity import HEDGES, NEGATIVES, Polarity, is_bare_plural
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vocabulary import PREPOSITIONS
from snli_augmented.premises.insertion import with_insertions
from snli_augmented.premises.quantifiers import is_partial
from snli_augmented.premises.rule import Context, Rewrite, rewrite

Relation = Callable[[str, lexicon.Use], tuple[str, ...]]

PRONOUNS = {
    "male": frozenset({"he", "him", "his", "himself"}),
    "female": frozenset({"she", "her", "hers", "herself"}),
}


# Said of a person, these would assign race.
SHADES = frozenset("black white brown red yellow dark light bright pale fair".split())
# A change of gender beside these would assign sexuality or gender identity.
_GENDERED = frozenset(
    "kiss marry married wedding date love romantic couple pregnant beard bearded mustache moustache bikini bra".split()
)


@dataclass(frozen=True)
class Site:
    """A word that can be swapped, and how it is used."""

    word: Word
    use: lexicon.Use


def swap_for_entailment(statement: Statement, context: Context) -> Rewrite:
    """A hyponym in an upward place, a hypernym in a downward one; then insertion."""
    swaps = strengthening_swaps(statement, context)
    if not swaps:
        raise Refusal("no_word_to_swap")
    first, *others = swaps
    others = [other for other in others if other.edits[0].text.lower() != first.edits[0].text.lower()]
    done = first + others[0] if others and context.random.random() < 0.5 else first
    return with_insertions(statement, context, done)


def strengthening_swaps(statement: Statement, context: Context) -> list[Rewrite]:
    """One swap for each word that has one after which the sentence still entails its old self, in random order."""
    swaps = []
    for site in (*noun_sites(statement), *verb_sites(statement)):
        polarity = statement.polarity[site.word.index]
        if polarity is not Polarity.FIXED:
            name, relation = ("hyponym", lexicon.narrower) if polarity is Polarity.UP else ("hypernym", lexicon.broader)
            swaps += swap(statement, context, site, name, relation)
    context.random.shuffle(swaps)
    return swaps


def swap_for_antonym(statement: Statement, context: Context) -> Rewrite:
    """One antonym in what the sentence asserts; then insertion."""
    require_plain_assertion(statement)
    sites = asserted_sites(statement)
    swaps = [each for site in sites for each in swap(statement, context, site, "antonym", lexicon.opposites)]
    if not swaps:
        raise Refusal("no_antonym")
    return with_insertions(statement, context, swaps[0])


def require_plain_assertion(statement: Statement, *, bare_plurals: bool = False) -> None:
    """Refuse a sentence that an opposite word would not contradict, such as "Some men sit" or "He sits or stands"."""
    if statement.sentence.has(NEGATIVES):
        raise Refusal("negated")
    if statement.sentence.has(HEDGES | {"or", "can", "other", "others", "another"}):
        raise Refusal("not_asserted")
    generic = is_bare_plural(statement.clause.subject) and not bare_plurals
    if statement.clause.form == "existential" or is_partial(statement) or generic:
        raise Refusal("partial_subject")


def swap(statement: Statement, context: Context, site: Site, name: str, relation: Relation) -> list[Rewrite]:
    """One swap of the site for a relative that was seen in train and fits the sentence; none if there is none."""
    word, sentence = site.word, statement.sentence
    lemma = word.lemma if word.is_noun or word.is_verb else word.lower
    relatives = relation(lemma, site.use)
    present = [other.lemma for other in sentence.words]
    if not relatives or present.count(word.lemma) > 1:
        return []
    tag = "NNS" if site.use == "noun" and is_plural(word) else word.tag
    preposition = sentence.after(word) if word.is_verb and sentence.after(word) in PREPOSITIONS else None
    forms, weights = [], []
    for relative in relatives:
        form = inflect(relative, tag)
        if not (count := context.vocabulary.count(form)) or relative in present or form == word.lower:
            continue
        if preposition and not context.vocabulary.seen_before(form, preposition):
            continue
        if site.use == "noun" and not _suits(statement, word, relative):
            continue
        if (
            site.use == "noun"
            and lexicon.kind(relative) == "adult"
            and sentence.before(word) in {"little", "small", "baby"}
        ):
            continue
        if lexicon.is_compound([sentence.before(word), relative]) or lexicon.is_compound([form, sentence.after(word)]):
            continue
        forms.append(form)
        weights.append(count**0.5)
    if not forms:
        return []
    (form,) = context.random.choices(forms, weights)
    return [rewrite(f"{name}: {word.lower} -> {form}", replace(word, form))]


def swappable_phrases(statement: Statement) -> Iterator[NounPhrase]:
    """Noun phrases whose head can change alone."""
    for phrase in noun_phrases(statement):
        head = phrase.head
        # Without a determiner a singular count noun is an idiom ("at school"), unless it opens a caption.
        complete = phrase.determiner or is_plural(head) or lexicon.is_mass(head.lemma) or phrase.first.index == 0
        if lexicon.is_mass(head.lemma) and (is_plural(head) or (phrase.determiner and phrase.determiner.tag == "DT")):
            continue
        if is_animate(head) and phrase.determiner and phrase.determiner.tag in {"PRP$", "POS"}:
            continue
        if complete and not phrase.compounds and statement.sentence.after(head) != "of":
            yield phrase


def verb_sites(statement: Statement) -> Iterator[Site]:
    """Active verbs with at most an object, whose meaning no particle or complement changes."""
    sentence = statement.sentence
    for word in sentence.words:
        is_predicate = word is statement.clause.main or word.dep in {"conj", "advcl", "acl", "relcl"}
        if not (is_predicate and word.tag in {"VB", "VBG", "VBZ", "VBP", "VBD"} and statement.is_editable(word)):
            continue
        if word.dependents("prt", "xcomp", "ccomp", "acomp", "dative", "oprd") or in_compound(sentence.words, word):
            continue
        following = sentence.words[word.index + 1].tag if word.index + 1 < len(sentence.words) else "."
        has_object = following in {"DT", "PRP$", "PRP", "CD", "JJ"} or following.startswith("NN")
        shared_object = following == "CC" and any(other.dependents("dobj") for other in word.dependents("conj"))
        if is_animate(statement.clause.subject) and has_object == bool(word.dependents("dobj")) and not shared_object:
            yield Site(word, "transitive" if has_object else "intransitive")


def noun_sites(statement: Statement) -> Iterator[Site]:
    """Nouns that nothing measures against their own kind: a small elephant is no small animal."""
    main = statement.clause.main
    described = bool(main and main.lemma == "be" and main.dependents("acomp", "attr"))
    for phrase in swappable_phrases(statement):
        if described and (phrase.head is statement.clause.subject or phrase.head.dep == "attr"):
            continue
        if phrase.determiner and phrase.determiner.lower == "another":
            continue
        if all(properties(word.lower) & {"mood", "colour", "material", "state"} for word in phrase.adjectives):
            yield Site(phrase.head, "noun")


def asserted_sites(statement: Statement) -> list[Site]:
    """The words that the sentence stands or falls with, the surest first."""
    clause, sentence = statement.clause, statement.sentence
    sites = [site for site in verb_sites(statement) if site.word is clause.main]
    for word in clause.main.dependents("acomp", "advmod") if clause.main else ():
        ends_phrase = sentence.after(word) in {"", ".", "!", "in", "at", "on"}
        if ends_phrase and not word.children and statement.is_editable(word) and word.lower not in SHADES:
            sites.append(Site(word, "adjective" if word.dep == "acomp" else "adverb"))
    for phrase in swappable_phrases(statement):
        # Only a single subject is surely the same one in both sentences.
        if phrase.head is clause.subject and not clause.plural:
            ageless = lexicon.kind(phrase.head.lemma) != "child"
            if len(phrase.adjectives) == 1 and ageless and phrase.first.lower not in SHADES:
                sites.append(Site(phrase.first, "adjective"))
            sites.append(Site(phrase.head, "noun"))
    return [site for site in sites if statement.is_upward(site.word)]


def _suits(statement: Statement, old: Word, new: str) -> bool:
    """Whether a noun leaves the sentence's pronouns and its other people as they were."""
    sentence, gender = statement.sentence, lexicon.gender(new)
    if gender is None or gender == lexicon.gender(old.lemma):
        return True
    if any(sentence.has(forms) for other, forms in PRONOUNS.items() if other != gender):
        return False
    if any(word.lemma in _GENDERED for word in sentence.words):
        return False
    return not any(lexicon.gender(word.lemma) for word in sentence.words if word.is_noun and word is not old)
