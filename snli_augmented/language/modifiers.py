"""The words that may be inserted, and what each may stand before.

A masked language model readily offers words that cancel their noun ("fake", "former"), hedge their verb ("almost") or
assign race or religion, so it chooses among these model-written lists and nothing else. Each word only narrows what
it modifies. Colours never describe people.
"""

from typing import NamedTuple


class Group(NamedTuple):
    rank: int
    """Adjectives line up by rank: "a happy little brown dog"."""
    property: str
    """A noun gets one word for each property, so that no "tall short man" appears."""
    words: tuple[str, ...]


def _group(rank: int, property: str, words: str) -> Group:
    return Group(rank, property, tuple(words.split()))


GROUPS = {
    "mood": _group(
        0,
        "mood",
        "happy cheerful smiling tired curious friendly excited nervous calm serious shy proud relaxed eager busy bored "
        "lonely sad angry worried confident determined quiet sleepy hungry energetic enthusiastic thoughtful weary",
    ),
    "temper": _group(0, "mood", "playful friendly curious happy hungry tired excited energetic lively cute gentle"),
    "spirit": _group(0, "mood", "lively cheerful happy noisy quiet friendly excited enthusiastic"),
    "looks": _group(0, "looks", "beautiful lovely fancy elegant simple plain nice"),
    "taste": _group(0, "looks", "delicious tasty fresh homemade warm"),
    "comfort": _group(0, "looks", "comfortable sturdy heavy"),
    "height": _group(1, "size", "tall short slim slender muscular skinny athletic"),
    "smallness": _group(1, "size", "little small"),
    "size": _group(1, "size", "large small big huge tiny little giant massive"),
    "extent": _group(1, "size", "large small big huge"),
    "depth": _group(1, "size", "deep shallow wide large small"),
    "bustle": _group(2, "bustle", "busy quiet crowded nearby local"),
    "occasion": _group(2, "bustle", "local lively friendly exciting"),
    "state": _group(2, "state", "dirty clean shiny dusty worn"),
    "ground": _group(2, "state", "sunny snowy grassy sandy muddy rocky dusty wet scenic"),
    "surface": _group(2, "state", "calm clear cold murky warm"),
    "light": _group(2, "state", "dark bright messy tidy cozy spacious"),
    "coat": _group(2, "state", "furry fluffy muddy wet"),
    "heat": _group(2, "state", "cold hot warm refreshing"),
    "age": _group(3, "age", "young old elderly older younger"),
    "youth": _group(3, "age", "young"),
    "newness": _group(3, "age", "old new modern vintage antique"),
    "hair": _group(4, "colour", "blond blonde"),
    "fur": _group(4, "colour", "brown black white gray spotted"),
    "leaves": _group(4, "colour", "green"),
    "colour": _group(4, "colour", "red blue green yellow black white orange purple pink brown gray colorful"),
    "pattern": _group(4, "colour", "striped floral"),
    "fabric": _group(5, "material", "leather wool cotton denim silk"),
    "masonry": _group(5, "material", "brick stone wooden concrete"),
    "frame": _group(5, "material", "wooden metal"),
    "manner": _group(
        0,
        "manner",
        "happily quietly slowly quickly carefully calmly gently eagerly cheerfully proudly patiently casually busily "
        "peacefully excitedly nervously confidently gracefully playfully silently enthusiastically lazily cautiously "
        "loudly furiously intently comfortably briskly vigorously diligently",
    ),
}

WORD_LISTS = {name: group.words for name, group in GROUPS.items()}

GROUPS_BY_KIND: dict[str | None, tuple[str, ...]] = {
    "adult": ("mood", "height", "age", "hair"),
    "child": ("mood", "smallness", "youth", "hair"),
    "person": ("mood", "youth"),
    "crowd": ("spirit", "extent"),
    "animal": ("temper", "size", "coat", "youth", "fur"),
    "clothing": ("looks", "state", "newness", "colour", "pattern", "fabric"),
    "food": ("taste", "extent"),
    "drink": ("heat",),
    "vehicle": ("size", "state", "newness", "colour"),
    "building": ("looks", "size", "bustle", "newness", "masonry"),
    "room": ("extent", "bustle", "light"),
    "place": ("extent", "bustle", "ground"),
    "water": ("depth", "surface"),
    "plant": ("looks", "size", "leaves"),
    "furniture": ("comfort", "size", "newness", "colour", "frame"),
    "object": ("size", "state", "newness", "colour"),
    "event": ("extent", "occasion"),
}

GROUPS_BY_WORD: dict[str, list[Group]] = {}
for _each in GROUPS.values():
    for _word in _each.words:
        GROUPS_BY_WORD.setdefault(_word, []).append(_each)


def properties(word: str) -> set[str]:
    """The properties that a word can describe; none if it is in no list."""
    return {group.property for group in GROUPS_BY_WORD.get(word, ())}
