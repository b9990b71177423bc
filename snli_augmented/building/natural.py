"""The default recipe's first try at each need: retrieved, revised and reworded premises, checked by the judge."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from snli_augmented.building.drafting import Drafter, Job
from snli_augmented.building.judging import Judging, passes
from snli_augmented.building.searching import PremiseSearch
from snli_augmented.labels import ENTAILMENT
from snli_augmented.language.refusal import Refusal
from snli_augmented.models.names import public_name
from snli_augmented.premises.cases import LAST_RESORT, Draft, as_draft, natural_rewrites
from snli_augmented.premises.cues import Cues, cues_of
from snli_augmented.premises.retrieval import Library
from snli_augmented.premises.rule import Context, Rewrite
from snli_augmented.premises.scenery import Scenery

_MAX_CONFIRMATIONS = 3


class Offer(NamedTuple):
    done: Rewrite
    draft: Draft
    handicap: float
    cues: list[str]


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
        drafter.parses.add(drafter.pairs.premises)
        self._scenery = Scenery(drafter.parses.statements(drafter.pairs.premises), drafter.vocabulary)
        self._library = Library(drafter.pairs.premises, drafter.parses.statement)
        self._cues = Cues()

    def __call__(self, jobs: Sequence[Job]) -> None:
        """Give each job its best offer that passes. The judge sees one offer of every open job at a time."""
        neighbours = self.search.nearest([job.hypothesis for job in jobs if not job.was_put_off])
        pending: Iterable[tuple[Job, list[Offer]]] = (
            (job, self._offers(job, neighbours.get(job.hypothesis, []))) for job in jobs
        )
        while waiting := [(job, offer, rest) for job, rest in pending if (offer := self._propose(job, rest))]:
            verdicts = self.judging.chances(
                ["".join(offer.draft.pieces) for _, offer, _ in waiting], [job.hypothesis for job, _, _ in waiting]
            )
            rejected = []
            for (job, offer, rest), chances in zip(waiting, verdicts, strict=True):
                job.judge_calls += 1
                if not passes(offer.done.check, job.label, chances):
                    job.passed.append(f"{offer.draft.operations[0].partition(':')[0]}: judge_disagreed")
                    job.draft = None
                    self._count(job, offer, -1)
                    rejected.append((job, rest))
            pending = rejected

    def _propose(self, job: Job, offers: list[Offer]) -> Offer | None:
        """Give the job its best remaining offer, and return that offer if the judge has to see it."""
        allowed = [
            offer
            for offer in offers
            if offer.draft.pieces not in job.taken
            and not (offer.done.entry and offer.done.entry.is_used_up)
            and (job.judge_calls < _MAX_CONFIRMATIONS or offer.done.check != "confirm")
        ]
        if not allowed:
            return None
        offer = min(allowed, key=lambda offer: offer.handicap + self._cues.leak(offer.cues, job.label))
        job.draft = offer.draft
        job.taken.add(offer.draft.pieces)
        self._count(job, offer, 1)
        is_joined = any(operation.partition(":")[0] == "and" for operation in offer.done.operations)
        if job.label == ENTAILMENT and offer.done.text is None and not is_joined:
            self._library.add_written(self._drafter.parses.statement(job.hypothesis), offer.done)
        return offer if offer.done.check else None

    def _count(self, job: Job, offer: Offer, change: int) -> None:
        self._cues.count(offer.cues, job.label, change)
        if offer.done.entry:
            offer.done.entry.uses[job.label] += change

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
            offered={text for text in neighbours if (text,) in job.taken},
            source_premise=pairs.premises[pairs.premise_of_row[job.source_row]],
            source_label=int(pairs.labels[job.source_row]),
        )
        offers = []
        for done, handicap in natural_rewrites(statement, job.label, context, job.passed):
            # A need that comes back has had its turn before the judge.
            if (job.may_wait and handicap >= LAST_RESORT) or (job.was_put_off and done.check):
                continue
            draft = as_draft(statement, done)
            offers.append(Offer(done, draft, handicap, cues_of(draft.pieces, draft.gaps, job.hypothesis)))
        return offers
