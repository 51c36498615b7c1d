"""Where the page plainly states that a command fails."""

import re

from pytest_questwalk.languages.shell_syntax import Statement
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase, sentences

STATES_FAILURE = Phrase(
    r"(?:should|will|would|must|it|this|that|which|following)(?: \w+){0,2} "
    r"(?:fails?|refuses?|complains?|conflicts?|crash(?:es)?)",
    r"(?:is|be|gets?) (?:refused|rejected|denied|blocked)",
    r"(?:this|these|following)(?: \w+)? (?:is|are) not (?:allowed|permitted|accepted)",
    r"(?:gets?|see|gives?(?: us| you)?|throws?|raises?|prints?|produces?|causes?|reports?|results? in|is)"
    r" an? (?:[\w`]+ ){0,2}`?(?:\w*error|conflict|failure|\w*exception)",
    r"(?:won't|will not|does not|doesn't) (?:work|compile|run)",
    r"(?:error|exception) (?:is|will be) (?:thrown|raised)",
    r"on purpose",
    r"(?:deliberate|intentional)(?:ly| error| mistake| typo| bug)",
    r"exits? (?:with )?(?:code |status )?(?:[1-9]|non-?zero)",
    r"(?:watch|see) (?:it|them) (?:fail|go red)",
)
HEDGE = Phrase(r"if(?! we| you (?:try|run))", "unless", "without", "otherwise|, or", "may", "might", "to (?:avoid|fix)")
REMARKS_FAILURE = pattern(
    r"(?:^|[-—→>(:] ?)(?:error|fatal|fail(?:s|ed|ure)?|conflict|refused|rejected|invalid|❌|✗|false"
    r"|no (?:match|output))(?!\w| handl)|permission denied|not found|no such file",
    re.IGNORECASE | re.MULTILINE,
)


def is_stated(sentence: str) -> bool:
    return bool(STATES_FAILURE.found_in(sentence)) and not HEDGE.found_in(sentence)


def is_stated_around(block: Block) -> bool:
    """In the sentence before the block, or in one after it that points back."""
    following = sentences(block.after)[0]
    points_back = re.match(r"(?i)\W*+(?:this|that|it|which|as)\b", following) and not following.endswith(":")
    return is_stated(block.sentence) or bool(points_back and is_stated(following))


def is_stated_in_comments(shell: Statement, following: Statement | None) -> bool:
    """Printing `$?` next says as much, and so does a command whose whole job is its status."""
    if (following and "$?" in following.text) or shell.programs[:1] == ["false"]:
        return True
    beside = "\n".join([shell.remark, *(following.comments[:-1] if following else ())]).strip()
    above = shell.comments[-1] if shell.comments else ""
    if not beside and not above:
        return False
    marked = re.search(r"(?i)[—(-] ?(?:conflict|fails?|error)\b|^❌", above)
    return bool(REMARKS_FAILURE.search(beside) or marked or is_stated(above) or is_stated(beside))
