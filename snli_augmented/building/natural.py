"""The default recipe's first try at each need: retrieved, merged, revised and reworded premises, and their judge."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from snli_augmented.building.drafting import MAX_DELAY, Drafter, Job
from snli_augmented.building.judging import Judging, passes
from snli_augmented.building.searching import PremiseSearch
from snli_augmented.labels import ENTAILMENT
from snli_augmented.language.refusal import Refusal
from snli_augmented.models.names import public_name
from snli_augmented.premises.cases import Draft, as_draft, natural_rewrites
from snli_augmented.premises.claims import Claims
from snli_augmented.premises.cues import LEAK_COST, Cues, shape_cues, word_cues
from snli_augmented.premises.retrieval import Library
from snli_augmented.premises.rule import Context, Rewrite
from snli_augmented.premises.scenery import Scenery

# After this many calls of the judge, a job takes no more premises from the library.
_MAX_CALLS = 7
# An offer that costs more is put off, if its job may wait.
_GOOD_ENOUGH = 1.3
_DELAY_PER_COST = 0.35


class Offer(NamedTuple):
    done: Rewrite
    draft: Draft
    handicap: float
    cues: np.ndarray


class Proposal(NamedTuple):
    job: Job
    offer: Offer
    offers: list[Offer]
    """All that the job has left."""
    step: np.ndarray
    """What the probe learnt from the offer."""


class NaturalDrafter:
    def __init__(self, drafter: Drafter) -> None:
        self._drafter = drafter
        settings = drafter.settings
        self.judging = Judging(settings.judge)
        self.search = PremiseSearch(drafter.pairs.premises, settings.encoder, settings.seed)
        self.revisions = {
            public_name(settings.judge): self.judging.model.runner.revision,
            public_name(settings.encoder): self.search.model.runner.revision,
        }
        self._cues = Cues()
        self._scenery = Scenery(drafter.vocabulary)
        self._claims = Claims(drafter.vocabulary)
        self._library = Library(drafter.parses.statement, self._cues)
        drafter.parses.add(drafter.pairs.premises)
        for premise in drafter.parses.statements(drafter.pairs.premises):
            self._scenery.add(premise)
            self._library.add(premise)

    def __call__(self, jobs: Sequence[Job]) -> None:
        """Give each job its best offer that passes. Entailments go first, so that the rest can reuse their premises."""
        neighbours = self.search.nearest([job.hypothesis for job in jobs if not job.was_put_off])
        for is_entailment in (True, False):
            group = [job for job in jobs if (job.label == ENTAILMENT) == is_entailment]
            self._shelve(self._settle((job, self._offers(job, neighbours.get(job.hypothesis, []))) for job in group))

    def _settle(self, pending: Iterable[tuple[Job, list[Offer]]]) -> list[Proposal]:
        """Return the proposals that stand. The judge sees one offer of every open job at a time."""
        taken = []
        while proposals := [proposal for job, offers in pending if (proposal := self._propose(job, offers))]:
            taken += [proposal for proposal in proposals if not proposal.offer.done.check]
            waiting = [proposal for proposal in proposals if proposal.offer.done.check]
            verdicts = self.judging.chances(
                ["".join(each.offer.draft.pieces) for each in waiting], [each.job.hypothesis for each in waiting]
            )
            pending = rejected = []
            for proposal, chances in zip(waiting, verdicts, strict=True):
                proposal.job.judge_calls += 1
                if passes(proposal.offer.done.check, proposal.job.label, chances):
                    taken.append(proposal)
                else:
                    self._withdraw(proposal)
                    rejected.append((proposal.job, proposal.offers))
        return taken

    def _propose(self, job: Job, offers: list[Offer]) -> Proposal | None:
        """Give the job its best remaining offer, which counts at once, so that the next job does not take its like."""
        allowed = [
            offer
            for offer in offers
            if offer.draft.pieces not in job.taken
            and not (offer.done.entry and (offer.done.entry.is_used_up or job.judge_calls >= _MAX_CALLS))
        ]
        if not allowed:
            return None
        cost, offer = min(((self._cost(job, offer), offer) for offer in allowed), key=itemgetter(0))
        if job.may_wait and cost > _GOOD_ENOUGH:
            job.delay = min(MAX_DELAY, _DELAY_PER_COST * (cost - _GOOD_ENOUGH))
            return None
        job.draft = offer.draft
        job.taken.add(offer.draft.pieces)
        if offer.done.entry:
            offer.done.entry.uses[job.label] += 1
        return Proposal(job, offer, allowed, self._cues.learn(offer.cues, job.label))

    def _withdraw(self, proposal: Proposal) -> None:
        job, offer, _, step = proposal
        job.passed.append(f"{offer.draft.operations[0].partition(':')[0]}: judge_disagreed")
        job.draft = None
        self._cues.forget(offer.cues, job.label, step)
        if offer.done.entry:
            offer.done.entry.uses[job.label] -= 1
            offer.done.entry.rejections[job.label] += 1

    def _cost(self, job: Job, offer: Offer) -> float:
        wear = offer.done.entry.wear(job.label) if offer.done.entry else 0
        return offer.handicap + wear + LEAK_COST * self._cues.leak(offer.cues, job.label)

    def _shelve(self, taken: list[Proposal]) -> None:
        """Keep what was written, for later rows with other labels."""
        parses, written = self._drafter.parses, []
        for job, (done, draft, *_), *_ in taken:
            if job.label == ENTAILMENT:
                self._claims.add(parses.statement(job.hypothesis), int(self._drafter.pairs.labels[job.source_row]))
            if not done.entry and draft.pieces[0] and not draft.is_joined:
                written.append(("".join(draft.pieces), job.label, done.host or done.text))
        parses.add(text for text, _, _ in written)
        for text, label, host in written:
            with suppress(Refusal):
                self._library.add(parses.statement(text), label, host)

    def _offers(self, job: Job, neighbours: list[str]) -> list[Offer]:
        drafter, pairs = self._drafter, self._drafter.pairs
        try:
            statement = drafter.parses.statement(job.hypothesis)
        except Refusal:
            return []
        context = Context(
            drafter.vocabulary,
            drafter.bystanders,
            drafter.random(job, " again" if job.was_put_off else " natural"),
            drafter.settings.insertion_chance,
            job.own_premises,
            scenery=self._scenery,
            library=self._library,
            claims=self._claims,
            neighbours=neighbours,
            source_premise=pairs.premises[pairs.premise_of_row[job.source_row]],
            source_label=int(pairs.labels[job.source_row]),
        )
        offers = []
        for done, handicap in natural_rewrites(statement, job.label, context, job.passed):
            draft = as_draft(statement, done)
            words = done.entry.cues if done.entry else word_cues("".join(draft.pieces))
            cues = np.concatenate([words, shape_cues(draft.pieces, draft.gaps, job.hypothesis)])
            offers.append(Offer(done, draft, handicap, cues))
        return offers
