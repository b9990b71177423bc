"""Word forms and the choice of "a" or "an"."""

import re
from functools import cache

_VOWEL_SOUND = re.compile(r"(?!uni[^mnd]|u[bklrst][aeiou]|eu|ewe|one\b|once)[aeiou]|hour|hono|honest|heir", re.I)


def article(word: str) -> str:
    """The indefinite article that goes before `word`."""
    return "an" if _VOWEL_SOUND.match(word) else "a"


@cache
def inflect(lemma: str, tag: str) -> str:
    """The form of a noun or verb for a Penn tag. Other tags give the lemma."""
    from lemminflect import getInflection

    if tag not in {"NNS", "VBZ", "VBD", "VBG", "VBN"}:
        return lemma
    if tag == "NNS" and lemma in {"person", "people"}:
        return "people"
    return str(next(iter(getInflection(lemma, tag)), lemma))


@cache
def verb_lemma(form: str, *tags: str) -> str | None:
    """The verb of which `form` is the form for one of `tags`, if there is one."""
    from lemminflect import getAllInflections, getAllLemmas

    for lemma in getAllLemmas(form, "VERB").get("VERB", ()):
        forms = getAllInflections(lemma, "VERB")
        if any(form in forms.get(tag, ()) for tag in tags):
            return str(lemma)
    return None
