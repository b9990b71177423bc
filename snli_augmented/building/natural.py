"""The default recipe's first try at each need: retrieved, revised and reworded premises, checked by the judge."""

from collections.abc import Iterator, Sequence

from snli_augmented.building.drafting import Drafter, Job
from snli_augmented.building.judging import Judging
from snli_augmented.building.searching import PremiseSearch
from snli_augmented.language.refusal import Refusal
from snli_augmented.models.inference import public_name
from snli_augmented.premises.cases import NATURAL, Draft, drafts
from snli_augmented.premises.retrieval import Library
from snli_augmented.premises.rule import Context
from snli_augmented.premises.scenery import Scenery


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
        self._scenery = Scenery(drafter.sample_premises(), drafter.vocabulary)
        self._library = Library(drafter.parses.statement)

    def __call__(self, jobs: Sequence[Job]) -> None:
        """Give each job the first of its drafts that passes. The judge sees one draft of every open job at a time."""
        neighbours = self.search.nearest([job.hypothesis for job in jobs])
        self._drafter.parses.add(
            text for job in jobs for text in (self._source_premise(job), *neighbours[job.hypothesis])
        )
        pending = [(job, self._drafts(job, neighbours[job.hypothesis])) for job in jobs]
        while pending:
            waiting = []
            for job, candidates in pending:
                job.draft = next(candidates, None)
                if job.draft:
                    job.taken.add(job.draft.pieces)
                    waiting += [(job, job.draft, candidates)] if job.draft.check else []
            verdicts = self.judging.accepts(
                [draft for _, draft, _ in waiting],
                [job.hypothesis for job, _, _ in waiting],
                [job.label for job, _, _ in waiting],
            )
            pending = []
            for (job, draft, candidates), accepted in zip(waiting, verdicts, strict=True):
                job.judge_calls += 1
                if not accepted:
                    job.passed.append(f"{draft.operations[0].partition(':')[0]}: judge_disagreed")
                    pending.append((job, candidates))

    def _drafts(self, job: Job, neighbours: list[str]) -> Iterator[Draft]:
        drafter = self._drafter
        try:
            statement = drafter.parses.statement(job.hypothesis)
        except Refusal:
            return
        context = Context(
            drafter.vocabulary,
            drafter.bystanders,
            drafter.random(job, " natural"),
            drafter.settings.insertion_chance,
            job.own_premises,
            scenery=self._scenery,
            library=self._library,
            neighbours=[text for text in neighbours if (text,) not in job.taken],
            source_premise=self._source_premise(job),
            source_label=int(drafter.pairs.labels[job.source_row]),
        )
        yield from drafts(NATURAL, statement, job.label, context, job.passed, job.taken)

    def _source_premise(self, job: Job) -> str:
        return self._drafter.pairs.premises[self._drafter.pairs.premise_of_row[job.source_row]]
