"""How often a sheet's answers agree with a build."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.stats import binomtest

from snli_augmented.checking.answers import Answer
from snli_augmented.labels import CASES, LABELS


@dataclass(frozen=True)
class Share:
    """`count` out of `total`."""

    count: int
    total: int

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval. There is none if `total` is 0."""
        low, high = binomtest(self.count, self.total).proportion_ci(method="wilson")
        return float(low), float(high)


@dataclass(frozen=True)
class Score:
    """The right labels among the labelled rows, and the grammatical premises among the grammatical hypotheses."""

    right: Share
    grammatical: Share


@dataclass(frozen=True)
class Scores:
    """A row counts once under each operator that had a part in it."""

    overall: Score
    by_case: dict[str, Score]
    by_operator: dict[str, Score]
    disagreements: list[Answer]


def score_answers(answers: Sequence[Answer]) -> Scores:
    """Compare the answers with the build's labels."""
    by_case: dict[str, list[Answer]] = {case: [] for case in CASES.values()}
    by_operator: dict[str, list[Answer]] = {}
    for answer in answers:
        by_case[answer.row["case"]].append(answer)
        for operator in {operation.partition(":")[0] for operation in answer.row["operations"]}:
            by_operator.setdefault(operator, []).append(answer)
    wrong = [answer for answer in answers if answer.label and not _is_right(answer)]
    return Scores(
        _score(answers),
        {case: _score(group) for case, group in by_case.items()},
        {operator: _score(by_operator[operator]) for operator in sorted(by_operator)},
        sorted(wrong, key=lambda answer: (answer.row["case"], answer.row["id"])),
    )


def _is_right(answer: Answer) -> bool:
    return answer.label == LABELS[answer.row["label"]]


def _score(answers: Sequence[Answer]) -> Score:
    right = [_is_right(answer) for answer in answers if answer.label]
    judged = [answer.premise_grammatical for answer in answers if answer.hypothesis_grammatical]
    grammatical = [each for each in judged if each is not None]
    return Score(Share(sum(right), len(right)), Share(sum(grammatical), len(grammatical)))
