"""The model that offers a repair where no rule has one."""

from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.files import read_page
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.declaration import Role
from pytest_questwalk.fleet.errors import OutOfScopeError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.loop.proof import transcript
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.prose.rewrite import rewrite
from pytest_questwalk.repair.fix import Proposal
from pytest_questwalk.report.wording import line_of

FIXER = Role(name="quest-fixer", edits=True, turns=20, on_quest_model=True, home="quest-fix")


class Fixer:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.is_there = roles.can_ask(job, FIXER)
        self.failure: roles.RoleError | None = None
        """Once a call has failed no other is made, and the rules go on alone."""

    def propose(self, quest: Quest, step: Step, refusals: list[str]) -> Proposal | None:
        if self.failure:
            return None
        job, tree = self._job, self._job.tree()
        path = tree.root / quest.page
        rewrite(path, quest.source)
        task = [f"In {quest.page}, the step at line {line_of(step)} failed: {step.reason}", step.hint, transcript(step)]
        task += [f"An earlier repair was refused: {refusal}" for refusal in refusals]
        try:
            scope = Scope(allow=[quest.page], content_only=False)
            work = roles.ask(job, FIXER, "\n\n".join(filter(None, task)), roles.Summary, tree=tree, scope=scope)
        except OutOfScopeError as error:
            job.warn(f"the fixer's work on {quest.page} is thrown away: {error}")
            return None
        except roles.RoleError as error:
            self.failure = error
            job.warn(str(error))
            return None
        if not work or not work.edits.get(quest.page):
            return None
        tree.apply(work.edits)
        return Proposal(text=read_page(path), why=work.answer.summary)
