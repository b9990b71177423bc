"""The findings in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from snli_augmented.auditing.findings import ABOVE, ACCURACY_TOLERANCE, BELOW, NO_SIGNAL, TOO_FEW, Finding
from snli_augmented.auditing.names import FAMILIES, ON_GENERATED


@dataclass(frozen=True)
class Statement:
    """A conclusion and its evidence. `outcome` is `biased`, `clear` or `unknown`."""

    topic: str
    outcome: str
    headline: str
    evidence: str


def reach_verdict(findings: Sequence[Finding], split: str) -> list[Statement]:
    """Judge by the probe that is furthest from chance, so that a weak probe cannot clear a dataset."""

    def chosen(view: str, *setups: str) -> list[Finding]:
        return [finding for finding in findings if finding.view == view and finding.setup in setups]

    setup = "augmented" if chosen("hypothesis", "augmented") else "original"
    statements = []
    if now := chosen("hypothesis", setup):
        before = chosen("hypothesis", "original") if setup == "augmented" else []
        statements.append(_hypothesis(now, before, chosen("hypothesis", *ON_GENERATED), split))
    premises = chosen("premise", setup, *ON_GENERATED)
    by_premise = chosen("premise", "generated_by_premise")
    if any(finding.is_bias for finding in premises) or (by_premise if setup == "augmented" else premises):
        statements.append(_premise(premises, by_premise, split))
    else:
        headline = "There are too few different premises to rule out a premise bias."
        statements.append(Statement("premise", "unknown", headline, "None of them could be held out and scored."))
    generated = chosen("overlap", *ON_GENERATED)
    if generated and (original := chosen("overlap", "original", "held_out_original")):
        statements.append(_overlap(generated, original))
    return statements


def _hypothesis(now: list[Finding], before: list[Finding], generated: list[Finding], split: str) -> Statement:
    worst = _worst(now)
    earlier = next((finding for finding in before if finding.family == worst.family), None)
    was_biased = any(finding.is_bias for finding in before)
    if worst.status == ABOVE:
        headline = f"The hypothesis {'still ' if was_biased else ''}gives the label away."
    elif worst.status == BELOW:
        headline = "The hypothesis bias is inverted: the probe is reliably wrong, which is bias too."
    elif worst.status == TOO_FEW:
        headline = "There are too few rows to rule out a hypothesis bias."
    else:
        headline = f"The probes {'no longer find a' if was_biased else 'find no'} hypothesis bias."
    evidence = _evidence(worst, split)
    if earlier:
        evidence += f" Trained on the original rows, it scores {_figures(earlier)}."
    if not worst.is_bias and generated and (other := _worst(generated)).is_bias:
        evidence += f" On held-out generated rows, {FAMILIES[other.family]} is {other.status}, at {_figures(other)}."
    return Statement("hypothesis", _outcome(worst), headline, evidence)


def _premise(findings: list[Finding], by_premise: list[Finding], split: str) -> Statement:
    # Premises that recur under other labels push a probe below chance, which must not hide one that is above it.
    worst = _worst([finding for finding in findings if finding.status == ABOVE] or findings)
    subject = "A generated premise" if worst.setup in ON_GENERATED else "The premise"
    headline = {
        ABOVE: f"{subject} gives the label away.",
        BELOW: f"{subject} points to a wrong label: the probe is below chance.",
        TOO_FEW: "There are too few rows to rule out a premise bias.",
    }.get(worst.status, "The probes find no premise bias.")
    evidence = _evidence(worst, split)
    if by_premise and worst not in by_premise:
        other = _worst(by_premise)
        evidence += f" On generated premises that it never saw, {FAMILIES[other.family]} scores {_figures(other)}."
    return Statement("premise", _outcome(worst), headline, evidence)


def _overlap(generated: list[Finding], original: list[Finding]) -> Statement:
    new, old = (max(findings, key=lambda finding: finding.gain) for findings in (generated, original))
    noise = sum((finding.accuracy - finding.interval[0]) ** 2 for finding in (new, old)) ** 0.5
    if new.gain - old.gain > max(ACCURACY_TOLERANCE, noise):
        outcome, headline = "biased", "Length and overlap tell more about generated rows than about original ones."
    elif TOO_FEW in (new.status, old.status) or noise > 2 * ACCURACY_TOLERANCE:
        outcome, headline = "unknown", "There are too few rows to compare length and overlap."
    else:
        outcome, headline = "clear", "Length and overlap are no greater a shortcut in generated rows."
    evidence = (
        f"They alone label {new.accuracy:.1%} of held-out generated rows (majority baseline {new.majority:.1%}), "
        f"and {old.accuracy:.1%} of original rows (baseline {old.majority:.1%})."
    )
    return Statement("overlap", outcome, headline, evidence)


def _worst(findings: list[Finding]) -> Finding:
    def severity(finding: Finding) -> tuple[bool, bool, float]:
        distance = -1 if finding.auc is None or finding.status == NO_SIGNAL else abs(finding.auc - 0.5)
        return finding.is_bias, finding.status == TOO_FEW, distance

    return max(findings, key=severity)


def _outcome(finding: Finding) -> str:
    return "biased" if finding.is_bias else "unknown" if finding.status == TOO_FEW else "clear"


def _evidence(finding: Finding, split: str) -> str:
    rows = f"{'held-out generated' if finding.setup in ON_GENERATED else split} rows"
    if finding.setup == "generated_by_premise":
        rows = "generated rows held out by premise"
    return (
        f"From the {finding.view} alone, {FAMILIES[finding.family]} scores {_figures(finding)} on {finding.rows:,} "
        f"{rows}, where the majority baseline is {finding.majority:.1%}."
    )


def _figures(finding: Finding) -> str:
    return f"{finding.accuracy:.1%}" + ("" if finding.auc is None else f" (AUC {finding.auc:.2f})")
