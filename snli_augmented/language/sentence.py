"""A parsed sentence: its text, and words that know their place in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

# start, end, lemma, Penn tag, dependency label, index of the head
Token = tuple[int, int, str, str, str, int]

FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD", "MD"})
SUBJECT_DEPS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")


@dataclass(eq=False, slots=True)
class Word:
    """One token. `lower` is in lower case with straight apostrophes; `text` is as typed."""

    index: int
    start: int
    end: int
    text: str
    lower: str
    lemma: str
    tag: str
    dep: str
    head: "Word" = field(init=False, repr=False)
    children: list["Word"] = field(default_factory=list, repr=False)

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    @property
    def is_finite(self) -> bool:
        return self.tag in FINITE_TAGS

    def dependents(self, *deps: str) -> list["Word"]:
        """The children that have one of these dependency labels, left to right."""
        return [child for child in self.children if child.dep in deps]

    def subtree(self) -> Iterator["Word"]:
        """This word and all below it, in no particular order."""
        yield self
        for child in self.children:
            yield from child.subtree()


class Sentence:
    """Text with its parse."""

    def __init__(self, text: str, tokens: Iterable[Token]) -> None:
        self.text = text
        self.words: list[Word] = []
        heads = []
        for index, (start, end, lemma, tag, dep, head) in enumerate(tokens):
            typed = text[start:end]
            lower = typed.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
            self.words.append(Word(index, start, end, typed, lower, lemma, tag, dep))
            heads.append(head)
        for word, head in zip(self.words, heads, strict=True):
            word.head = self.words[head]
            if word.head is not word:
                word.head.children.append(word)

    def before(self, word: Word) -> str:
        """The word before `word`, in lower case; empty at the start."""
        return self.words[word.index - 1].lower if word.index else ""

    def after(self, word: Word) -> str:
        """The word after `word`, in lower case; empty at the end."""
        return self.words[word.index + 1].lower if word.index + 1 < len(self.words) else ""

    def has(self, forms: frozenset[str] | set[str]) -> bool:
        """Whether any word has one of these lower-case forms."""
        return any(word.lower in forms for word in self.words)

    def stands_alone(self, word: Word) -> bool:
        """Whether `word` is a whole word outside quotes and brackets, rather than part of "t-shirt" or a title."""
        left, right = self.text[: word.start], self.text[word.end :]
        quoted = left.count('"') % 2 or any(left.count(a) > left.count(b) for a, b in ("()", "[]", "{}", "<>", "“”"))
        joined = left[-1:].strip() or right[:1].strip() not in {"", *".,;:!?"}
        return word.text.isalpha() and not quoted and not joined
