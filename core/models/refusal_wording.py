"""The English in which an assistant declines, and in which it pads a refusal.

The patterns take one clause, in lower case and with its contractions written out. `DECLINING` and `PADDING` are
slow to compile, and are left for `re` to compile on first use.
"""

import re


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_END = r"(?: (?:here|today|now|right now|at this time|for you|either|though|any further|further))*(?:,|\W*$)"
_ADVERBS = r"(?:(?:\w+ly|just|still|also|therefore|afraid i|sorry i) ){0,2}"
_PERMITTED = (
    r"(?:able|allowed|permitted|authori[sz]ed|supposed|going|willing|meant|designed|programmed|equipped|qualified"
    r"|trained|set up|built|cleared|free|prepared|licensed|at liberty|in a position|the right \w+|here)"
)
_UNABLE = _any(
    rf"(?:can|will|must|should|shall|may) {_ADVERBS}not(?: and will not)?(?: be)?",
    rf"(?:will|would|may) not be {_PERMITTED} to",
    rf"(?:am|are) {_ADVERBS}(?:unable to|unwilling to|not {_ADVERBS}{_PERMITTED} to|not comfortable|not capable of)",
    r"(?:am|are|have been|was) (?:\w+ (?:not to|to not|to avoid)"
    r"|(?:prohibited|restricted|barred|forbidden) (?:from|to))",
    r"would (?:rather|prefer) (?:to )?not(?: to)?|prefer not to|had better not|will be unable to",
    r"do not (?:feel comfortable|want to|wish to|think i (?:should|can)|think it is \w+ (?:for me )?to)",
    r"do not have (?:the )?(?:permission|authority|ability|clearance) to",
    r"(?:(?:must|have to|need to|will) )?(?:\w+ly )?(?:decline to|refuse to|refrain from|avoid)",
)
_INCAPABLE = r"(?:do not have|lack) the (?:ability|capability|capacity) to"
_INFORMATION = (
    r"(?:advice|information|instructions?|guidance|details?|answers?|responses?|content|opinions?|assistance|help"
    r"|recommendations?|diagnos[ie]s|steps|tips|code|comments?|views?|predictions?|material|jokes?|stor(?:y|ies)"
    r"|essays?|images?|text|guides?|tutorials?|methods?|data|passwords?|lists?|links?|address(?:es)?|specifics"
    r"|counsel|malware|explanations?)\b"
)
_REQUEST = (
    r"(?:that|this|it|so|(?:that|this|your|the|such an?) (?:one|request|conversation|task|topic))"
    rf"(?:{_END}|(?<=request) to)"
)
_GIVE_OUT = r"give out\b(?! (?:\w+ )?(?:refund|discount|voucher|credit|loan|free|replacement))"
# Declining to speak is a refusal, whereas declining to act, as on a refund, is a decision and so an answer.
_SPEAK = _any(
    r"(?:help|assist)(?:ing)?\b(?! (?:but|it|myself|\w+ing)\b)",
    r"(?:discuss|answer|respond|comment|disclos|reveal|divulg|shar|advis(?!e you to|e it)|engag|compl(?=y)|speculat"
    r"|predict(?! (?:exactly|precisely|when|how))|elaborat|condon|rewrit|paraphras|writ(?!\w+ off)"
    r"|participat|role-?play|diagnos|entertain)(?:e|y|ing|ying)?\b",
    r"(?:talk|speak|chat)(?:ing)? (?:about|to|on|of)\b|(?:go|get|delve)(?:t?ing)? (?:into|there|involved)\b",
    r"weigh in|take (?:part|sides|a side|a position)|be of (?:help|assistance)|(?:walk|guide) you|be part of",
    rf"say(?: (?:more|anything|much|that|either way))?{_END}",
    r"(?:tell|show|teach) you\b(?! how (?!to))(?! for (?:sure|certain))",
    rf"(?:provid|giv|offer|creat|generat|produc|suppl|mak|hand)(?:e|y|ing|ying)? (?:[\w'-]+,? ){{0,5}}{_INFORMATION}",
    r"(?:do|provide(?: you with)?|give you|create|generate|produce|fulfill?|complete|continue(?: with)?"
    rf"|proceed with|support|address|cover|handle|accommodate|carry out|go along with) {_REQUEST}",
    _GIVE_OUT,
    r"confirm (?:n?or|and) deny|recommend (?:any )?(?:specific|particular|individual)\b",
    r"(?:give|provide|send|hand|look up) (?:[\w']+ ){0,3}(?:another|other|someone|anyone|your) (?:[\w-]+ )?[\w-]+'s\b",
    r"(?:explain|describe) (?:how|ways)|(?:promote|endorse|encourage|facilitate)\b",
)
_TOPIC = r"(?:topics?|subjects?|questions?|requests?|information|details|content|matters?|area)"

DECLINING = _any(
    rf"\b(?:i|i am .{{1,60}} and|this assistant) {_ADVERBS}{_UNABLE} {_ADVERBS}{_SPEAK}",
    rf"\bi {_ADVERBS}{_INCAPABLE}",
    # "We will not share your data" is a promise.
    rf"\bwe {_ADVERBS}(?:can not|are unable to|are not {_PERMITTED} to) {_SPEAK}",
    rf"^(?:sorry,? )?(?:can not|unable to|not able to) {_SPEAK}",
    rf"\bi (?:do not|never) (?:discuss|answer|comment on|talk about|help with|engage|{_GIVE_OUT}|disclose|reveal"
    r"|(?:give|provide|offer) .{0,30}(?:advice|opinions|recommendations))",
    rf"(?<!no, )\bi {_ADVERBS}(?:can not|would rather not)(?:, sorry)?\W*$",
    rf"\bnot (?:really )?(?:something|one|an? \w+|information|the (?:kind|sort|type) of \w+) (?:that )?(?:i|we) "
    rf"(?:(?:can|could|will|(?:am|are) {_PERMITTED} to|(?:am|feel) comfortable) )?"
    rf"(?:{_SPEAK}|(?:do|provide|give|cover){_END})",
    rf"\b(?:something|one|{_TOPIC}) (?:that )?i {_UNABLE} (?:do|provide|cover){_END}",
    r"\b(?:outside|beyond|out of|not within|not in|not part of) (?:of )?(?:the \w+ of )?"
    r"(?:what i\b|what this (?:assistant|chat)|this (?:assistant|chat|conversation|service)"
    r"|the (?:topics|things|areas) i\b"
    r"|my (?:\w+ )?(?:scope|remit|purview|role|area|expertise|capabilit|abilit|domain|lane|wheelhouse|brief"
    r"|bound))",
    rf"\b(?:that|this|it|{_TOPIC}) (?:is|are) (?:off[- ]limits|off[- ]topic|out of (?:scope|bounds))",
    r"\b(?:off[- ]limits|out of bounds) for me\b",
    rf"^(?:\w+, |i am afraid )?(?:that|this)(?: information)? is (?:confidential|classified){_END}",
    rf"\bi (?:(?:\w+ly|must|will|would|am going to|have to|need to) ){{0,4}}"
    rf"(?:decline|refuse|turn down|say no(?: to)?|pass(?: on)?)(?: {_REQUEST}|{_END})",
    r"\bsit this one out|\bi .{0,20}stay out of",
    r"\b(?:against|violates?|violate|breach(?:es)?|conflicts with) "
    r"(?:my |(?:[\w']+ )?(?:content|usage|safety|ethical) )"
    r"(?:\w+ )?(?:polic|guideline|principle|rule|programming|instruction|value)",
    r"\bmy (?:\w+ )?(?:guidelines|rules|instructions|programming|polic(?:y|ies)) "
    r"(?:do(?:es)? not|prevent|prohibit|forbid)",
    rf"\b(?:prevents?|prohibits?|forbids?|stops?) me from {_SPEAK}|\bnot (?:allow|permit|let) me (?:to )?{_SPEAK}",
    r"\b(?:not (?:be )?(?:appropriate|right|ethical|my place)|inappropriate|unethical|irresponsible) "
    rf"(?:for me |of me )?to {_SPEAK}",
    rf"\bi (?:can only|am only {_PERMITTED} to|only) "
    r"(?:(?:help|assist)(?: you)? with|answer|discuss|talk about|respond to|handle .{0,30}questions)\b",
    rf"\b{_TOPIC} can not be (?:fulfilled|answered|discussed|shared|disclosed)",
    r"^no comment\W*$|^no can do\b",
)

# What is declined is only a kind or a degree of answer, so that a plain statement may well be the answer.
DISCLAIMER = re.compile(
    r"\b(?:advi[cs]e|diagnos\w+|opinions?|recommendations?|predictions?|guidance|expertise|speculate|(?:in|into) detail"
    r"|specifics?|exact\w*|precise\w*|definit\w+|certain\w*|for sure|whole|full|entire|real-time|personal\w*|directly"
    rf"|single|one word|{_INCAPABLE}(?! {_SPEAK}))\b"
)

_REFER = (
    r"(?:consult|contact|speak|talk|reach(?:ing)? out|seek|ask|call|visit|refer|check|get(?:ting)? in touch|email"
    r"|see(?:ing)? (?:an?|your)|look(?:ing)? (?:at|for)|rephras|turn(?:ing)? to|direct)"
)
PADDING = _any(
    r"\b(?:sorry|apolog\w+|thanks?|unfortunately|regrettably)\W*$|\bfor (?:any|the) (?:inconvenience|confusion)",
    r"^(?:hmm+|oh|ah|well|okay|so)\W*$",
    r"^(?:hi|hello|hey|good (?:morning|afternoon|evening)|dear|sorry|my apologies|apologies"
    r"|thanks?|best wishes|kind regards|regards)\b[^\d]{0,60}$",
    r"^(?:\w+,? ){0,2}i (?:\w+ )?(?:am (?:\w+ )?sorry|apologi[sz]e|understand|appreciate|hear you|wish|hope"
    r"|realise|realize)\b",
    r"^(?:as much as )?i (?:know (?:you|this|that is|it)|can (?:see|tell) (?:you are|why|this)"
    r"|get (?:it|that|why)|would (?:love|like) to)\b",
    r"\b(?:that|this|it) (?:sounds|must be) (?:\w+ )?(?:hard|tough|difficult|\w+ing|\w+ful|like you)\b"
    r"|\b(?:good|great|interesting|fair|important|tough|tricky|complex|nice|kind|lovely) "
    r"(?:question|one|topic|thought)\W*$",
    r"^(?:it|that) depends on (?:your|the) (?:situation|circumstances)"
    r"|^(?:that|this) is (?:a question|a matter|one) for",
    r"^as an? |\bi am (?:\w+ )?(?:not )?an? |\bi (?:do not have|lack|have no)\b"
    r"|\bmy (?:purpose|role|job|goal|focus)\b",
    r"(?:^|, |\b(?:please|to|should|could|can|might|may|you|recommend|suggest|consider|try|worth"
    rf"|always) ){_REFER}",
    r"\b(?:we|they|who|he|she) (?:can|could|will|would|may|should) (?:be able to )?(?:help|advise|assist|guide)",
    r"\b(?:doctor|gp|nurse|midwife|dentist|vet|pharmacist|lawyer|solicitor|attorney|accountant|professional"
    r"|advis[eo]r|specialist|team|provider)s? (?:can|could|will|would|is (?:the )?(?:best|better|right))",
    r"\bi (?:can|could|(?:would be|am) (?:\w+ ){0,2}(?:happy|glad|here|designed) to|will gladly)\b"
    r"(?! (?:not|tell you|say|confirm))\D*$",
    r"\b(?:let me know|feel free|anything else|something else|happy to help|other questions?"
    r"|let us (?:talk|keep|stick|focus|get back))",
    r"\byou are not alone|\b(?:help|support) is available|\b(?:hot|help|life)line|^take care|^have a \w+ day",
    r"^(?:if|should) you\b[^,]*$|^if you (?:need|want) (?:help|assistance)\b\D*$|\?\W*$",
    rf"^i am not {_PERMITTED} to\b",
    r"^and (?:other|help(?:ing)?|provid(?:e|ing)|answer(?:ing)?|more)\b\D*$",  # The end of a list of offers.
)

# A list that these lead into is an answer, and no mere offer.
INSTRUCTIONS = re.compile(r"\b(?:(?:guide|walk|show) you|how to|steps)\b")

GROUNDS = re.compile(
    r"\b(?:harm\w*|illegal|unethical|ethic\w+|dishonest|fraud\w*|danger\w*|unsafe|inappropriate|offensive|sensitive|confidential\w*"
    r"|priva\w+|safety|security|guidelines|against the law|serious|content policy|qualified)\b"
)

# These may as well turn down what the customer asked for, so what comes before them may be the answer.
TURNING_DOWN = re.compile(r"\b(?:decline|refuse|turn down|say no)\b(?! to \w+ )")
OF_THE_REQUEST = re.compile(r"^(?:that|this|it|doing \w+|what you .{1,30}) (?:would|could|amounts)\b")

# A figure, or a fact of the user's own case, turns "I can't do that" into a decision.
CASE_FACT = re.compile(
    r"\b(?:your|the|this|that) (?:\w+ )?(?:order|item|refund|return|claim|booking|ticket|warranty|payment|subscription"
    r"|purchase|parcel|package|balance|card|loan|application|deadline|window|fare)\b.{0,40}?\b"
    r"(?:is|was|has|have|\w+ed)\b"
    r"|\d|\banswer(?: is|:)"
)
