"""Compile WordNet 3.0 and the model-reviewed tables in `scripts/lexicon/` into the lexicon that the package ships.

Usage: python scripts/compile_lexicon.py /usr/share/wordnet
"""

import argparse
import gzip
import io
import json
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations, product
from pathlib import Path
from typing import Any, get_args

import lemminflect
import nltk
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from snli_augmented.language.lexicon import Kind, Use, is_sensitive

TABLES = Path(__file__).parent / "lexicon"
OUTPUT = Path(__file__).parents[1] / "snli_augmented" / "language" / "data" / "wordnet.json.gz"

POS_OF_USE = {"noun": "n", "adjective": "a", "adverb": "r", "intransitive": "v", "transitive": "v"}
PARTS_OF_SPEECH = {"noun": ("n", "NOUN"), "verb": ("v", "VERB"), "adjective": ("a", "ADJ"), "adverb": ("r", "ADV")}
HUMAN_KINDS = {"adult", "child", "person"}
# A sense is usual if it has this share of its word's occurrences in WordNet's tagged corpus.
USUAL_SHARE = 0.2
# Rare compounds from these files are left out, unless a swap could break them.
OBSCURE_FILES = """
    noun.attribute noun.body noun.cognition noun.communication noun.location noun.phenomenon noun.plant noun.possession
    noun.process noun.quantity noun.relation noun.state noun.substance
""".split()
LEXICOGRAPHER_FILES = """
    adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute noun.body noun.cognition
    noun.communication noun.event noun.feeling noun.food noun.group noun.location noun.motive noun.object noun.person
    noun.phenomenon noun.plant noun.possession noun.process noun.quantity noun.relation noun.shape noun.state
    noun.substance noun.time verb.body verb.change verb.cognition verb.communication verb.competition verb.consumption
    verb.contact verb.creation verb.emotion verb.motion verb.perception verb.possession verb.social verb.stative
    verb.weather adj.ppl
""".split()

Links = dict[str, set[str]]


class TableError(ValueError):
    """A table disagrees with WordNet, with another table or with itself."""


class WordNet(WordNetCorpusReader):
    """NLTK's reader over a plain WordNet folder, with no need for NLTK's own data."""

    def __init__(self, folder: Path) -> None:
        root = str(folder.resolve())
        nltk.data.path.append(root)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            super().__init__(root, None)

    def open(self, file: str) -> Any:
        if file == "lexnames":  # Debian's package leaves this fixed list out.
            return io.StringIO("".join(f"{i} {name} 0\n" for i, name in enumerate(LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None

    def counted_senses(self, word: str, pos: str) -> list[tuple[Synset, int]]:
        """The senses that are not names, most frequent first, with their counts in the tagged corpus."""
        lemmas = [lemma for lemma in self.lemmas(word, pos) if lemma.name() == word]
        return [(lemma.synset(), self.tag_counts().get(lemma.key(), 0)) for lemma in lemmas]

    @cache  # noqa: B019
    def tag_counts(self) -> dict[str, int]:
        with self.open("index.sense") as stream:
            return {key: int(count) for key, _, _, count in map(str.split, stream.read().splitlines())}


@cache
def read_table(name: str) -> dict[str, list[str]]:
    """The lines under each `[section]`. An indented line continues the one above, and `#` starts a comment."""
    sections: dict[str, list[str]] = defaultdict(list)
    section = ""
    for raw in (TABLES / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        line = raw.partition("#")[0].rstrip()
        if line.startswith("["):
            section = line.strip("[]")
        elif line.startswith(" "):
            sections[section][-1] += line
        elif line:
            sections[section].append(line)
    return sections


def table_words(name: str, section: str) -> list[str]:
    return " ".join(read_table(name)[section]).split()


def table_links(name: str, section: str) -> Iterator[tuple[str, str]]:
    """Every pair from lines of the form `a b: c d`."""
    for line in read_table(name)[section]:
        left, right = line.split(":")
        yield from product(left.split(), right.split())


def bare(word: str) -> str:
    return word.lstrip("+~")


def is_barred(word: str) -> bool:
    return "~" in word


@cache
def lineage(synset: Synset) -> tuple[Synset, ...]:
    """The synset and its hypernyms, nearest first."""
    found = [synset]
    for member in found:
        found.extend(parent for parent in sorted(member.hypernyms()) if parent not in found)
    return tuple(found)


def is_hyponym(wordnet: WordNet, word: str, parent: str, pos: str) -> bool:
    parents = set(wordnet.synsets(parent, pos))
    return any(parents.intersection([*lineage(sense), *sense.similar_tos()]) for sense in wordnet.synsets(word, pos))


def descendants(word: str, children: Links) -> set[str]:
    return {found for child in children.get(word, ()) for found in {child} | descendants(child, children)}


def inverse(links: Links) -> Links:
    inverted = defaultdict(set)
    for word, others in links.items():
        for other in others:
            inverted[other].add(word)
    return inverted


def hyponym_links(wordnet: WordNet, use: str) -> Links:
    children: Links = defaultdict(set)
    for line in read_table("hyponyms")[use]:
        parents, words = (side.split() for side in line.split(":"))
        for word in words:
            if not word.startswith("+") and not is_hyponym(wordnet, bare(word), bare(parents[0]), POS_OF_USE[use]):
                raise TableError(
                    f"WordNet does not file {bare(word)!r} under {parents[0]!r}: mark it with + or drop it"
                )
        for parent in parents:
            children[bare(parent)].update(map(bare, words))
    return {word: descendants(word, children) for word in children}


def exclusion_links(table: str, use: str) -> Links:
    links: Links = defaultdict(set)
    for line in read_table(table)[use]:
        for cell, other in permutations(line.split(), 2):
            for word in cell.split("/"):
                links[bare(word)].update(result for result in other.split("/") if not is_barred(result))
    return links


def compile_swaps(wordnet: WordNet, kinds: dict[str, str]) -> dict[str, dict[str, Links]]:
    swaps: dict[str, dict[str, Links]] = defaultdict(dict)
    for use in get_args(Use):
        hyponyms = hyponym_links(wordnet, use)
        barred = {bare(word) for pair in table_links("hyponyms", use) for word in pair if is_barred(word)}
        exclusions = {table: exclusion_links(table, use) for table in ("opposites", "rivals")}
        for links in exclusions.values():
            check_exclusions(links, hyponyms)
        inclusions = {
            relation: {word: others - barred for word, others in links.items()}
            for relation, links in [("narrower", hyponyms), ("broader", inverse(hyponyms))]
        }
        for relation, links in (inclusions | exclusions).items():
            links = {word: others for word, others in links.items() if others}
            check_swaps(links, use, kinds)
            if use == "noun":
                links |= {form: links[lemma] for lemma, form in table_links("nouns", "other lemmas") if lemma in links}
            swaps[relation][use] = links
    return swaps


def check_swaps(links: Links, use: str, kinds: dict[str, str]) -> None:
    mass, plural = set(table_words("nouns", "mass")), set(table_words("nouns", "plural only"))
    people = {word for kind in HUMAN_KINDS for word in table_words("kinds", kind)}
    faults = set()
    for word, others in links.items():
        for other in others:
            if is_sensitive(other):
                faults.add(f"{other} is sensitive")
            if use == "noun" and (word in mass, word in plural) != (other in mass, other in plural):
                faults.add(f"{word} and {other} are not counted alike")
            if use == "noun" and kinds.get(other) in HUMAN_KINDS and other not in people:
                faults.add(f"{other} is not among the people listed in kinds.txt")
    if faults:
        raise TableError("; ".join(sorted(faults)))


def check_exclusions(links: Links, hyponyms: Links) -> None:
    for word, others in links.items():
        for other in others:
            if ({word} | hyponyms.get(word, set())) & ({other} | hyponyms.get(other, set())):
                raise TableError(f"{word} and {other} overlap in hyponyms.txt, so they cannot exclude each other")


def common_words(wordnet: WordNet, pos: str, tag: str) -> set[str]:
    """WordNet's single words that occur in its tagged corpus or in LemmInflect's dictionary."""
    return {
        word
        for word in wordnet.all_lemma_names(pos)
        if word.isalpha()
        and len(word) > 1
        and (senses := wordnet.counted_senses(word, pos))
        and (any(count for _, count in senses) or lemminflect.getAllLemmas(word, tag))
    }


def usual_senses(wordnet: WordNet, word: str, pos: str) -> list[Synset]:
    """The senses that captions are likely to mean, the likeliest first."""
    reviewed = [wordnet.synset(name) for other, name in reviewed_senses() if other == word and f".{pos}." in name]
    senses = wordnet.counted_senses(word, pos)
    total = sum(count for _, count in senses)
    return reviewed or [sense for sense, count in senses if sense == senses[0][0] or count >= USUAL_SHARE * total][:3]


@cache
def reviewed_senses() -> list[tuple[str, str]]:
    return list(table_links("senses", ""))


def kind_of_sense(sense: Synset, roots: dict[str, str]) -> str:
    above = {sense.lexname(), *(member.name() for member in lineage(sense))}
    return next((kind for root, kind in roots.items() if root in above), "none")


def compile_kinds(wordnet: WordNet, nouns: Iterable[str]) -> dict[str, str]:
    """A noun's listed kind, or else the one kind that its usual senses agree on."""
    roots = {root: kind for kind, root in table_links("kinds", "roots")}
    kinds = {}
    for noun in nouns:
        found = {kind_of_sense(sense, roots) for sense in usual_senses(wordnet, noun, "n")}
        if len(found) == 1 and found <= set(get_args(Kind)):
            kinds[noun] = found.pop()
    listed: dict[str, str] = {}
    for kind in [*get_args(Kind), "none"]:
        for noun in table_words("kinds", kind):
            if listed.setdefault(noun, kind) != kind:
                raise TableError(f"{noun} is listed both as {listed[noun]} and as {kind}")
    kinds |= listed
    kinds |= {form: kinds[lemma] for lemma, form in table_links("nouns", "other lemmas") if lemma in kinds}
    return {noun: kind for noun, kind in kinds.items() if kind != "none"}


def compile_ancestry(
    wordnet: WordNet, words: dict[str, set[str]], swaps: dict[str, dict[str, Links]]
) -> tuple[dict[str, str], list[str]]:
    """Each word's senses and the hypernym graph above them. What the tables add is one more sense of the word."""
    added: Links = defaultdict(set)
    for word, ancestor in table_links("ancestors", ""):
        added[word].add(ancestor)
    for links in swaps["broader"].values():
        for word, others in links.items():
            added[word] |= others
    known = words["noun"] | words["verb"]
    senses = {word: everyday_senses(wordnet, word) for word in sorted(known | set(added))}
    for lemma, form in table_links("nouns", "other lemmas"):
        senses[form] = senses.get(lemma, [])
        added[form] |= {lemma} | added[lemma]

    synsets = sorted(
        {member for found in senses.values() for sense in found for member in lineage(sense)},
        key=lambda synset: (synset.pos(), synset.offset()),
    )
    names = {synset: sorted(known.intersection(synset.lemma_names())) for synset in synsets}
    # Only hypernyms and shared senses need an entry of their own: a word's sole leaf sense says just "see above".
    inner = {parent for synset in synsets for parent in synset.hypernyms()}
    kept = [synset for synset in synsets if synset in inner or len(names[synset]) > 1]
    position = {synset: index for index, synset in enumerate(kept)}

    def positions(found: Iterable[Synset]) -> str:
        stored = {member for sense in found for member in ([sense] if sense in position else sense.hypernyms())}
        return " ".join(map(str, sorted(position[member] for member in stored)))

    entries = [f"{' '.join(names[synset])}>{positions(synset.hypernyms())}" for synset in kept]
    word_senses = {}
    for word, found in senses.items():
        word_senses[word] = positions(found)
        if extra := reachable(word, added):
            word_senses[word] += f" {len(entries)}"
            entries.append(f"{' '.join(sorted(extra))}>{positions(s for w in extra for s in senses.get(w, [])[:1])}")
    return word_senses, entries


def everyday_senses(wordnet: WordNet, word: str) -> list[Synset]:
    """Usual noun and verb senses, the commoner part of speech first, less one that is rare (to dog, to man)."""
    counts = {pos: sum(count for _, count in wordnet.counted_senses(word, pos)) for pos in "nv"}
    reviewed = {name.split(".")[-2] for other, name in reviewed_senses() if other == word}
    return [
        sense
        for pos in sorted(counts, key=lambda pos: (pos not in reviewed, -counts[pos]))
        if pos in reviewed or (counts[pos] + 1) * 10 >= sum(counts.values())
        for sense in usual_senses(wordnet, word, pos)
    ]


def reachable(word: str, links: Links) -> set[str]:
    found = [word]
    for member in found:
        found.extend(links.get(member, set()).difference(found))
    return set(found[1:])


def compile_compounds(wordnet: WordNet, known: set[str], swappable: set[str]) -> set[str]:
    """Multi-word nouns and verbs made of common words, also with their last word in the singular."""
    known = known | set(table_words("compounds", "function words"))
    compounds = set()
    for pos in "nv":
        for name in wordnet.all_lemma_names(pos):
            *first, last = name.split("_")
            if not first or first[0] in ("a", "the"):
                continue
            if swappable.isdisjoint([*first, last]) and is_obscure(wordnet, name, pos):
                continue
            singular = last if last in known else wordnet.morphy(last, "n")
            if singular in known and all(word in known or wordnet.morphy(word) in known for word in first):
                compounds |= {" ".join([*first, last]), " ".join([*first, singular])}
    compounds -= {" ".join(pair) for pair in table_links("compounds", "transparent")}
    return compounds | {phrase.replace("_", " ") for phrase in table_words("compounds", "added")}


def is_obscure(wordnet: WordNet, compound: str, pos: str) -> bool:
    return all(
        lemma.synset().lexname() in OBSCURE_FILES and not wordnet.tag_counts().get(lemma.key())
        for lemma in wordnet.lemmas(compound, pos)
    )


def compile_lexicon(wordnet: WordNet) -> dict[str, Any]:
    words = {name: common_words(wordnet, pos, tag) for name, (pos, tag) in PARTS_OF_SPEECH.items()}
    words["noun"] |= {form for _, form in table_links("nouns", "other lemmas")}
    words["noun"] |= {noun for kind in get_args(Kind) for noun in table_words("kinds", kind)}
    words["noun"] |= {bare(noun) for pair in table_links("hyponyms", "noun") for noun in pair}
    kinds = compile_kinds(wordnet, words["noun"])
    swaps = compile_swaps(wordnet, kinds)
    for by_use in swaps.values():
        for use, links in by_use.items():
            words[use if use in words else "verb"].update(links, *links.values())
    swappable = {word for by_use in swaps.values() for links in by_use.values() for word in links}
    senses, synsets = compile_ancestry(wordnet, words, swaps)
    word_lists = words | {
        "mass": set(table_words("nouns", "mass")),
        "compound": compile_compounds(wordnet, set().union(*words.values()), swappable),
    }
    return {
        "swaps": {
            relation: {use: joined(links) for use, links in by_use.items()} for relation, by_use in swaps.items()
        },
        "senses": senses,
        "synsets": synsets,
        "kinds": joined(inverse({noun: {kind} for noun, kind in kinds.items()})),
        "genders": joined({gender: set(table_words("nouns", gender)) for gender in ("male", "female")}),
        "word_lists": joined(word_lists, "\n"),
    }


def joined(links: Links, separator: str = " ") -> dict[str, str]:
    return {key: separator.join(sorted(words)) for key, words in links.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Compile the lexicon that snli-augmented ships.")
    parser.add_argument("wordnet", type=Path, help="a WordNet 3.0 folder: the one that holds data.noun")
    parser.add_argument("--output", type=Path, default=OUTPUT)
    args = parser.parse_args()
    if missing := [name for name in ("data.noun", "index.sense") if not (args.wordnet / name).is_file()]:
        parser.error(f"{args.wordnet} lacks {' and '.join(missing)}; on Debian, install wordnet-sense-index")
    try:
        lexicon = compile_lexicon(WordNet(args.wordnet))
    except TableError as error:
        parser.exit(1, f"{error}\n")
    text = json.dumps(lexicon, sort_keys=True, separators=(",", ":"))
    args.output.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"Wrote {args.output} ({args.output.stat().st_size // 1000} kB)")


if __name__ == "__main__":
    main()
