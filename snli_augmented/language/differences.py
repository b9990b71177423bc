"""Show where a premise differs from the hypothesis that it was made from."""

import re
from difflib import SequenceMatcher

_TOKEN = re.compile(r"\w+(?:['\u2019]\w+)*|\S")


def marked_spans(hypothesis: str, premise: str) -> list[tuple[str, bool]]:
    """Cut `premise` into spans, each with whether it differs from `hypothesis`. Letter case is no difference."""
    tokens = list(_TOKEN.finditer(premise))
    old = [word.casefold() for word in _TOKEN.findall(hypothesis)]
    new = [token[0].casefold() for token in tokens]
    spans, done = [], 0
    for change, _, _, first, last in SequenceMatcher(a=old, b=new).get_opcodes():
        if change in ("insert", "replace"):
            start, end = tokens[first].start(), tokens[last - 1].end()
            spans += [(premise[done:start], False), (premise[start:end], True)]
            done = end
    spans.append((premise[done:], False))
    return [span for span in spans if span[0]]
