"""What a page may say of a block. Wording like this turns a fault into a doubt at most, never into a pass."""

from pytest_questwalk.page.phrases import Phrase

HAS_A_BUG = Phrase(
    r"bug(?:gy|s)?|mistakes?|incorrect(?:ly)?|faulty|broken", r"(?:fix|debug|correct) (?:this|the following)"
)
GOES_WRONG = Phrase(
    r"\w*errors?|\w*exceptions?|traceback",
    r"fail(?:s|ed|ure)?|throw(?:s|n)?|raise[sd]?|crash(?:es)?|complains?|reject(?:s|ed|ion)?",
    r"wrong|oops|illegal|invalid|forbidden|problem|beware|gotcha|pitfall|python ?2",
    r"(?:can't|cannot|won't|doesn't|does not|isn't|is not) (?:\w+ )?(?:work|run|allowed|possible|valid|be \w+ed)",
    r"what (?:\w+ ){0,4}(?:happens?|print|expect|output)",
)
MEANS_TO_WORK = Phrase(r"no|without|avoid\w*|prevents?|instead|fix(?:e[sd])?", r"if you (?:get|see)")
SUPPOSES = Phrase(
    r"if (?:i|you|we) (?:\w+ )?(?:edit|change|modify|add|remove|set|had|have|were)",
    r"suppose|assum(?:e|ing)|imagine|let's say|(?:if|when) (?:dis|en)abled",
    r"on (?:[\w-]+ ){1,2}(?:systems?|machines?|platforms?)|on (?:windows|macos|a mac)|for me",
)
DESCRIBES_A_FILE = Phrase(
    r"holds?|holding|contain(?:s|ing)?|has|with (?:the|this|these|one)|per line",
    r"given|suppose|assum(?:e|ing)|imagine|(?:i|you|we) have",
    r"saved|wrote|put|called|named",
)
NEVER_ENDS = Phrase(r"infinite\w*|endless\w*|for ?ever|never (?:ends?|stops?)", r"(?:ctrl|control)\W{1,5}c")
SETS_TASKS = Phrase(r"^\W*(?:\w+ )?(?:exercises?|quiz|questions|problems|homework)(?: \w+)?\W*$")
OF_A_MAC = Phrase(r"zsh|mac ?os|os ?x|bsd|homebrew", r"/Users/\w+|staff", "❯")
IS_REPLACED = Phrase(
    r"(?:can|should|must|to) replace|replace (?:this|it) with",
    r"instead of(?: \S+){0,2}:|rather than(?: \S+){0,2}:",
    r"previously|formerly|used to be|(?:older|earlier|previous) versions?|no longer",
)
OF_THE_PAST = Phrase(
    r"change[ _]?log|changes|releases?|history\.\w+|what.s new",
    r"upgrad\w+|deprecated|migrat(?:ing|ion[ _-]guide|e\w*_\w+)|switching from",
)
