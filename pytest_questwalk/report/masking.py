"""Evidence without tokens and the environment's secrets, for whatever is drawn or published."""

from pytest_questwalk.ai.secrets import mask
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.runner.secrets import masked_with


def masked(quest: Quest) -> Quest:
    texts = []

    def note(text: str) -> str:
        texts.append(text)
        return text

    masked_with(quest, note)
    everything = "\n".join(texts)  # each call of `mask` is slow, and most quests need none
    return quest if mask(everything) == everything else masked_with(quest, mask)
