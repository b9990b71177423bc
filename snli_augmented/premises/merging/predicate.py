"""The merged predicate: all that the claim says, and those of the host's phrases that make sense beside it."""

from snli_augmented.language.clause import is_animate
from snli_augmented.language.inflection import inflect
from snli_augmented.language.outline import Outline, Phrase, is_setting
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.premises.evidence import STATES, gist
from snli_augmented.premises.merging.splice import Splice, lemmas
from snli_augmented.premises.omission import NEEDY
from snli_augmented.premises.scenery import Scenery

# "Taking a nap" and "taking a picture" share nothing.
_EMPTY_VERBS = frozenset({"get", "go", "have", "take", "make", "do"})


def merge_predicate(splice: Splice) -> list[str]:
    if _shares_verb(splice):
        return _interleave(splice)
    claim = splice.claim
    predicate = splice.spell(claim.verbs + _words(claim.phrases))
    if not splice.is_compatible:
        return [predicate, "" if splice.host_label is None else _setting(splice)]
    if not (activity := _activity(splice)):
        return [predicate]
    has_room = claim.statement.clause.form == "finite" and not claim.description and claim.head[-1].is_noun
    if has_room and (claim.main.lemma in STATES or claim.has("clause")):
        return [activity, predicate]
    return [predicate, "while", activity]


def _shares_verb(splice: Splice) -> bool:
    claim, host = splice.claim, splice.host
    leads_on = claim.phrases and claim.phrases[0].role == "clause" and claim.main.lemma in NEEDY
    if claim.main.lemma == "be" or leads_on or claim.main in splice.change.lost:
        return False
    if claim.main.lemma in _EMPTY_VERBS and not _has_same_object(splice):
        return False
    same_voice = (claim.main.tag == "VBN") == (host.main.tag == "VBN")
    return claim.main.lemma == host.main.lemma and same_voice and claim.particle == host.particle


def _interleave(splice: Splice) -> list[str]:
    """The claim's phrases, in the host's words where those say as much; then the host's others that still fit."""
    claim, host = splice.claim, splice.host
    joins_verb = any(phrase.words[0].lower == "and" for phrase in claim.phrases)
    is_hosts_verb = _is_present(claim) and _is_present(host) and not joins_verb
    spare, texts, roles = list(host.phrases), [], set()
    for phrase in claim.phrases:
        match = next((each for each in spare if _says(splice, each, phrase)), None)
        if match:
            spare.remove(match)
        elif phrase.role != "clause":
            spare = _without_rivals(spare, phrase)
        if text := splice.take(match.words) if match else splice.spell(phrase.words):
            texts.append(text)
            roles.add(phrase.role)

    objects: list[str] = []
    others: list[str] = []
    is_unbroken = True
    for phrase in host.phrases:
        opener = phrase.words[0]
        fits = (
            phrase in spare
            and _can_stay(splice, phrase)
            # What follows a phrase that is gone may have been about it.
            and (is_unbroken or phrase.role == "place" or opener.lower == "while")
            and (phrase.role != "clause" or "clause" not in roles)
            and (phrase.role != "object" or roles <= {"place", "for"})
            and (opener.lower != "and" or is_hosts_verb)
        )
        if fits:
            (objects if phrase.role == "object" else others).append(splice.take(phrase.words))
        is_unbroken = is_unbroken and opener in splice.taken
    cut = len(texts) - ("clause" in roles)
    verbs = splice.take(host.verbs) if is_hosts_verb else splice.spell(claim.verbs)
    return [verbs, *objects, *texts[:cut], *others, *texts[cut:]]


def _can_stay(splice: Splice, phrase: Phrase) -> bool:
    opener = phrase.words[0]
    if phrase.words[-1].tag in {"IN", "TO"}:
        return False
    if not splice.agrees(phrase.words) or any(word.lower in {"it", "them", "they"} for word in phrase.words):
        return False
    if phrase.role == "clause":
        goes_on = (opener.lower in {"to", "and"} or opener.tag == "VBG") and splice.host.main.lemma not in NEEDY
        return opener.lower in {"while", "after", "before", "because"} or (goes_on and _has_same_object(splice))
    if splice.is_compatible:
        return phrase.role in {"place", "attire", "with", "for", "during", "object"}
    if phrase.role == "attire":
        return not Scenery.is_about_dress(splice.claim.statement)
    is_free = phrase.role in {"with", "for", "during"} or (phrase.role == "place" and not splice.claim.has("place"))
    return is_free and _has_same_object(splice)


def _activity(splice: Splice) -> str:
    """What the host's subject does, as in "standing by a wall"."""
    claim, host = splice.claim, splice.host
    words = _words([phrase for phrase in host.phrases if phrase.role != "clause"])
    is_active = host.main.tag in {"VBG", "VBZ", "VBP"} and host.main.lemma not in STATES - {"wear"}
    is_whole = words and words[-1].tag not in {"IN", "TO"} and not (host.has("clause") and host.main.lemma in NEEDY)
    said = lemmas(claim.statement.sentence.words)
    if not (is_active and is_whole and is_animate(claim.head[-1]) and splice.agrees(words)) or host.main.lemma in said:
        return ""
    if any(word.is_noun and word.lemma in said for word in words):
        raise Refusal("nothing_to_merge")
    splice.take([host.main])
    return f"{inflect(host.main.lemma, 'VBG')} {host.particle} {splice.take(words)}"


def _setting(splice: Splice) -> str:
    """Where the host takes place, if the claim does not say."""
    claim = gist(splice.claim.statement)
    if claim.places or claim.is_idle or splice.claim.has("place") or splice.claim.has("clause"):
        return ""
    settings = [phrase for phrase in splice.host.phrases if is_setting(phrase) and splice.agrees(phrase.words)]
    return splice.take(settings[-1].words) if settings else ""


def _says(splice: Splice, theirs: Phrase, mine: Phrase) -> bool:
    opens_alike = mine.role == "object" or theirs.words[0].lower == mine.words[0].lower
    is_same_part = theirs.role == mine.role != "clause" and opens_alike
    return is_same_part and splice.agrees(theirs.words) and splice.covers(theirs.words, mine.words)


def _has_same_object(splice: Splice) -> bool:
    mine, theirs = splice.claim.has("object"), splice.host.has("object")
    return _says(splice, splice.host.phrases[0], splice.claim.phrases[0]) if mine and theirs else mine == theirs


def _without_rivals(phrases: list[Phrase], new: Phrase) -> list[Phrase]:
    """Less those whose role the new phrase takes or that name the same thing, and those that hang on them."""
    nouns = {word.lemma for word in new.words if word.is_noun}
    gone: list[Word] = []
    for phrase in phrases:
        repeats = any(word.lemma in nouns for word in phrase.words)
        if phrase.role == new.role or repeats or (phrase.words[0].head in gone and phrase.role != "place"):
            gone += phrase.words
    return [phrase for phrase in phrases if phrase.words[0] not in gone]


def _is_present(sentence: Outline) -> bool:
    """Whether the verbs are just "runs", "running" or "is running", and agree with the subject."""
    first, main, plural = sentence.verbs[0], sentence.main, sentence.statement.clause.plural
    if first is main:
        return main.tag in {"VBG", "VBP" if plural else "VBZ"} and inflect(main.lemma, main.tag) == main.lower
    return first.lower == ("are" if plural else "is") and main.index == first.index + 1 and main.tag == "VBG"


def _words(phrases: list[Phrase]) -> list[Word]:
    return [word for phrase in phrases for word in phrase.words]
