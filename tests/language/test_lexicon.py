import gzip
import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from typing import get_args

import pytest

from snli_augmented.language import lexicon
from snli_augmented.language.lexicon import broader, narrower, opposites, rivals

SHIPPED = files("snli_augmented.language") / "data" / "wordnet.json.gz"
COMPILER = Path(__file__).parents[2] / "scripts" / "compile_lexicon.py"
WORDNET = Path("/usr/share/wordnet")


def stored(file):
    return json.loads(gzip.decompress(file.read_bytes()))


@pytest.fixture(scope="module")
def swaps():
    return [
        (relation, use, word, result)
        for relation, by_use in stored(SHIPPED)["swaps"].items()
        for use, links in by_use.items()
        for word in links
        for result in getattr(lexicon, relation)(word, use)
    ]


@pytest.mark.parametrize(
    ("relation", "word", "use", "offered", "withheld"),
    [
        (narrower, "dog", "noun", "terrier poodle puppy", "boxer hound cur"),
        (narrower, "man", "noun", "fisherman businessman gentleman", "forces boy grandfather"),
        (narrower, "woman", "noun", "bride waitress", "nymph nun girl"),
        (narrower, "child", "noun", "boy girl toddler", "peanut"),
        (narrower, "person", "noun", "woman tourist chef", "priest thief"),
        (narrower, "people", "noun", "woman tourist chef", "person"),
        (narrower, "animal", "noun", "dog terrier", "man"),
        (narrower, "food", "noun", "pasta soup", "sandwich"),
        (narrower, "pants", "noun", "jean", "pant"),
        (narrower, "walk", "intransitive", "stroll march", "run"),
        (narrower, "walk", "transitive", "", "stroll march"),
        (narrower, "eat", "transitive", "devour", "dine"),
        (narrower, "large", "adjective", "huge", "big"),
        (broader, "terrier", "noun", "dog animal", "canine organism entity"),
        (broader, "woman", "noun", "person adult", "female"),
        (broader, "stroll", "intransitive", "walk", "travel"),
        (opposites, "man", "noun", "woman", "boy"),
        (opposites, "win", "intransitive", "lose", ""),
        (opposites, "sit", "intransitive", "stand", ""),
        (opposites, "open", "transitive", "close", ""),
        (opposites, "wet", "adjective", "dry", ""),
        (opposites, "tall", "adjective", "short", ""),
        (opposites, "short", "adjective", "", "tall long"),
        (opposites, "inside", "adverb", "outside", ""),
        (opposites, "buy", "transitive", "", "sell"),
        (opposites, "parent", "noun", "", "child"),
        (opposites, "husband", "noun", "", "wife"),
        (rivals, "dog", "noun", "cat horse", "puppy"),
        (rivals, "guitar", "noun", "piano violin", "banjo"),
        (rivals, "soccer", "noun", "tennis hockey", "football"),
        (rivals, "street", "noun", "beach", "road sidewalk"),
        (rivals, "couch", "noun", "stool", "sofa"),
        (rivals, "red", "adjective", "blue green", "pink orange"),
        (rivals, "sit", "intransitive", "stand run", "sleep nap"),
    ],
)
def test_swaps_keep_to_the_caption_sense(relation, word, use, offered, withheld):
    results = set(relation(word, use))
    assert results >= set(offered.split())
    assert not results & set(withheld.split())


@pytest.mark.parametrize("word", ["bat", "court", "glass", "board", "player", "have", "take", "play", "zxqv", ""])
def test_ambiguous_and_unknown_words_have_no_swaps(word):
    for use in get_args(lexicon.Use):
        assert narrower(word, use) == broader(word, use) == opposites(word, use) == rivals(word, use) == ()


def test_every_result_is_another_harmless_single_word(swaps):
    assert len(swaps) > 3000
    for _, _, word, result in swaps:
        assert result.isalpha() and result.islower() and result != word
        assert not lexicon.is_sensitive(result)


def test_noun_swaps_keep_countability(swaps):
    assert not [swap for swap in swaps if swap[1] == "noun" and lexicon.is_mass(swap[2]) != lexicon.is_mass(swap[3])]


def test_a_narrower_word_has_the_broader_one_among_its_ancestors(swaps):
    pairs = [(word, result) for relation, _, word, result in swaps if relation == "broader"]
    assert not [(word, result) for word, result in pairs if result not in lexicon.ancestors(word)]


def test_no_pair_both_entails_and_contradicts(swaps):
    entailing = {(use, frozenset(pair)) for relation, use, *pair in swaps if relation in ("narrower", "broader")}
    excluding = {(use, frozenset(pair)) for relation, use, *pair in swaps if relation in ("opposites", "rivals")}
    assert not entailing & excluding


@pytest.mark.parametrize(
    ("word", "included", "excluded"),
    [
        ("guitar", "guitar instrument", "piano"),
        ("lake", "water", "ocean"),
        ("guy", "man person", "woman"),
        ("jog", "run move", "sit"),
        ("people", "person", "dog"),
        ("sofa", "couch furniture", "table"),
        ("dog", "animal", "chase"),
        ("zxqv", "zxqv", "entity"),
    ],
)
def test_ancestors(word, included, excluded):
    assert lexicon.ancestors(word) >= set(included.split())
    assert excluded not in lexicon.ancestors(word)


@pytest.mark.parametrize(
    ("kind", "nouns"),
    [
        ("adult", "man woman chef"),
        ("child", "boy toddler"),
        ("person", "person people runner"),
        ("crowd", "group band couple"),
        ("animal", "dog giraffe"),
        ("clothing", "hat jeans kilt"),
        ("food", "pizza bagel"),
        ("drink", "beer martini"),
        ("vehicle", "van yacht"),
        ("building", "church skyscraper"),
        ("room", "kitchen sauna"),
        ("place", "street beach"),
        ("water", "lake pool"),
        ("plant", "tree plant"),
        ("furniture", "table recliner"),
        ("object", "ball trombone"),
        ("body", "hand ankle"),
        ("event", "parade wedding"),
        ("abstract", "time idea"),
        (None, "bat glass zxqv"),
    ],
)
def test_kind(kind, nouns):
    assert {noun: lexicon.kind(noun) for noun in nouns.split()} == dict.fromkeys(nouns.split(), kind)


def test_gender():
    assert [lexicon.gender(noun) for noun in ("fisherman", "bride", "chef")] == ["male", "female", None]


def test_mass_nouns():
    assert all(map(lexicon.is_mass, ["water", "grass", "soccer", "food", "clothing"]))
    assert not any(map(lexicon.is_mass, ["dog", "people", "zxqv"]))


@pytest.mark.parametrize(
    "term", ["hot dog", "ice cream", "swimming pool", "teddy bear", "best friend", "take place", "work out"]
)
def test_compounds(term):
    assert lexicon.is_compound(term.split())


@pytest.mark.parametrize(
    "phrase", ["young man", "old woman", "little girl", "white dog", "black man", "the street", "sit in", "dog", ""]
)
def test_transparent_phrases_are_not_compounds(phrase):
    assert not lexicon.is_compound(phrase.split())


def test_is_word_knows_parts_of_speech():
    assert lexicon.is_word("wooden", "adjective") and not lexicon.is_word("wooden", "noun")
    assert lexicon.is_word("slowly", "adverb") and not lexicon.is_word("ing", "verb")


@pytest.mark.parametrize("word", ["nun", "Asian", "priests", "thieves", "Englishmen", "dark-skinned", "gay", "blind"])
def test_sensitive_words(word):
    assert lexicon.is_sensitive(word)


@pytest.mark.parametrize("word", ["tall", "chef", "black", "and", ""])
def test_harmless_words(word):
    assert not lexicon.is_sensitive(word)


def test_compiler_names_the_files_it_lacks(tmp_path):
    run = subprocess.run([sys.executable, COMPILER, tmp_path], capture_output=True, text=True)
    assert run.returncode == 2
    assert "data.noun" in run.stderr


@pytest.mark.skipif(not (WORDNET / "index.sense").exists(), reason="needs wordnet-base and wordnet-sense-index")
def test_shipped_lexicon_is_what_the_tables_compile_to(tmp_path):
    output = tmp_path / "wordnet.json.gz"
    subprocess.run([sys.executable, COMPILER, WORDNET, "--output", output], check=True)
    assert stored(output) == stored(SHIPPED)
