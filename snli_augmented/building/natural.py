"""The default recipe's first try at each need: retrieved, merged, revised and reworded premises, and their judge."""

import os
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
from snli_augmented.premises.cues import Cues, shape_cues, word_cues
from snli_augmented.premises.retrieval import Library
from snli_augmented.premises.rule import Context, Rewrite
from snli_augmented.premises.scenery import Scenery

_MAX_CONFIRMATIONS = 4
_GOOD_ENOUGH = float(os.environ.get("GOOD", 0.3))
_DELAY_PER_COST = float(os.environ.get("DELAY", 0.8))


class Offer(NamedTuple):
    done: Rewrite
    draft: Draft
    handicap: float
    cues: np.ndarray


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

    def _settle(self, pending: Iterable[tuple[Job, list[Offer]]]) -> list[tuple[Job, Offer]]:
        """Return the offers that are taken. The judge sees one offer of every open job at a time."""
        taken = []
        while proposed := [(job, offer, rest) for job, rest in pending if (offer := self._propose(job, rest))]:
            taken += [(job, offer) for job, offer, _ in proposed if not offer.done.check]
            waiting = [(job, offer, rest) for job, offer, rest in proposed if offer.done.check]
            verdicts = self.judging.chances(
                ["".join(offer.draft.pieces) for _, offer, _ in waiting], [job.hypothesis for job, _, _ in waiting]
            )
            pending = rejected = []
            for (job, offer, rest), chances in zip(waiting, verdicts, strict=True):
                job.judge_calls += 1
                if passes(offer.done.check, job.label, chances):
                    taken.append((job, offer))
                else:
                    job.passed.append(f"{offer.draft.operations[0].partition(':')[0]}: judge_disagreed")
                    job.draft = None
                    self._count(job, offer, -1)
                    if offer.done.entry:
                        offer.done.entry.rejections[job.label] += 1
                    rejected.append((job, rest))
        return taken

    def _propose(self, job: Job, offers: list[Offer]) -> Offer | None:
        """Give the job its best remaining offer."""
        allowed = [
            offer
            for offer in offers
            if offer.draft.pieces not in job.taken
            and not (offer.done.entry and offer.done.entry.is_used_up)
            and (job.judge_calls < _MAX_CONFIRMATIONS - 2 * job.was_put_off or not offer.done.entry)
        ]
        if not allowed:
            return None
        cost, offer = min(((self._cost(job, offer), offer) for offer in allowed), key=itemgetter(0))
        if job.may_wait and cost > _GOOD_ENOUGH:
            job.delay = min(MAX_DELAY, _DELAY_PER_COST * (cost - _GOOD_ENOUGH))
            return None
        job.draft = offer.draft
        job.taken.add(offer.draft.pieces)
        self._count(job, offer, 1)
        return offer

    def _cost(self, job: Job, offer: Offer) -> float:
        entry = offer.done.entry
        # Other jobs of this batch may have tried the premise since the offer was made.
        return offer.handicap + self._cues.leak(offer.cues, job.label) + (entry.wear(job.label) if entry else 0)

    def _count(self, job: Job, offer: Offer, change: int) -> None:
        self._cues.count(offer.cues, job.label, change)
        if offer.done.entry:
            offer.done.entry.uses[job.label] += change

    def _shelve(self, taken: list[tuple[Job, Offer]]) -> None:
        written = [
            ("".join(offer.draft.pieces), job.label, offer.done.host or offer.done.text)
            for job, offer in taken
            if not offer.done.entry and offer.draft.pieces[0] and not offer.draft.is_joined
        ]
        parses = self._drafter.parses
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
            drafter.random(job, " natural"),
            drafter.settings.insertion_chance,
            job.own_premises,
            scenery=self._scenery,
            library=self._library,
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
