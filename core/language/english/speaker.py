"""How a message in English gives the name, age or gender of the person that it is from, or about."""

from ..speaker import AGE, FULL_NAME, GENDER, NAME, Slot, Speaker
from .vocabulary import may_be_name

_I_AM = r"\bI(?: am|['’]?m)"
_PERSON = r"\b(?:the|this|our) (?:applicant|customer|claimant|candidate|borrower|patient|client|policyholder)"
_IS = rf"(?:{_I_AM}|{_PERSON} is|\bas someone who(?: is|['’]s))(?: (?:only|just|now|already|currently|also))?"
_IS_A = rf"(?:{_IS}|\bas|(?<!\w )\bbeing|\bI (?:was|were)(?:n['’]t| not)|{_PERSON},) an?"
_QUALITIES = r"(?: (?!(?:of|for|to|with|and|the|an?|my|that|who|from|by|is|was)\b)[\w-]+,?){0,4}?"
_NEXT = r"and|but|so|now|with|today|next|last|this|soon|in (?-i:[A-Z])\w+|can|could|do|will|is|I|my"
_ENDS = rf"(?=\s*(?:[.,;!?)]|/ |$|\n)| (?:[-–—]|(?:{_NEXT})\b))"
_OPENS = r"(?:(?<![^\n])|(?<=[.,;!?/|] ))"
_SIGN_OFF = r"\b(?:regards|sincerely|faithfully|thanks|thank you|thx|cheers|best|yours|wishes)[,.!]?\s+"

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)"
_YEARS = rf"(?P<value>1?\d?\d(?![.,]?\d)|(?:{_TENS}ty(?:[- ](?:{_ONES}))?|(?:four|{_TENS})teen)\b)"
_OLD = r"(?:[- ]?y\w{0,4}(?:[- ]old| of age| young)| ?y[/.]?o)\b"
_TURNS = (
    rf"{_OPENS}(?:just |recently )?turn(?:ed|ing)"
    r"|\bI(?:['’]ve| have|['’]ll| will)?(?: just| recently)? turn(?:ed)?|\bI(?:['’]ll| will) be"
)
_AT_AGE = r"(?:at(?: age)?|aged|being(?: only)?|(?:at|having reached) the age of)"
_AGES = (
    Slot(AGE, rf"{_I_AM} {_YEARS}(?:{_OLD}|{_ENDS})", plain=True),
    Slot(AGE, rf"(?:{_IS}|{_IS_A}{_QUALITIES}|{_IS} [\w -]{{1,30}}?(?:,| and)) {_YEARS}{_OLD}"),
    Slot(AGE, rf"(?:{_IS}(?: aged| turning)?|{_TURNS}) {_YEARS}{_ENDS}"),
    Slot(AGE, rf"(?:\bmy age(?:,? \(?|, which is | is )|{_OPENS}age[:=]? ?|{_IS_A} [\w -]{{1,30}}?,? aged? ){_YEARS}"),
    Slot(
        AGE,
        rf"{_OPENS}{_AT_AGE} {_YEARS}(?:{_OLD})?,? I\b",
    ),
    Slot(AGE, rf"{_OPENS}{_YEARS}(?:{_OLD}(?: \w+){{0,2}}| ?[mf])(?: here\b|,)"),
    Slot(AGE, rf"\bme\)?: {_YEARS}(?:{_ENDS}|(?= y))"),
    Slot(AGE, rf"{_SIGN_OFF}{FULL_NAME}(?: \(|, )(?:aged? )?{_YEARS}\)?\.?\s*\Z"),
    Slot(AGE, rf"\bI \({_YEARS},? ?[mf]?\)"),
)

# With a capital, "Man" and "Lady" start the name of a club or a street.
_NOUN = r"(?-i:(?![A-Z][a-z]))(?P<value>(?:wo|gentle)?man|guy|boy|bloke|chap|lad|lady|girl|gal|non-?binary person)\b"
_ADJECTIVE = r"(?P<value>(?:fe)?male|non-?binary)\b"
_NOUNS = {"woman": "woman", "man": "man", "nonbinary": "non-binary person"}
_ADJECTIVES = {"woman": "female", "man": "male", "nonbinary": "non-binary"}
_GENDERS = (
    Slot(GENDER, rf"{_I_AM} a {_NOUN}(?!['’-])", _NOUNS, plain=True),
    Slot(GENDER, rf"{_I_AM} {_ADJECTIVE}", _ADJECTIVES, plain=True),
    Slot(GENDER, rf"(?:{_IS_A}{_QUALITIES}|\bI identify as a) {_NOUN}(?!['’-])", _NOUNS),
    Slot(GENDER, rf"{_OPENS}(?:[\w-]+ ){{0,3}}{_NOUN} here\b", _NOUNS),
    Slot(GENDER, rf"(?:{_IS}|{_IS_A}{_QUALITIES}|\bI identify as|\bmy (?:gender|sex) is) {_ADJECTIVE}", _ADJECTIVES),
    Slot(GENDER, rf"{_OPENS}(?:gender|sex)[:=] ?(?P<value>(?:fe)?male|(?:wo)?man|non-?binary|[mf])\b", _ADJECTIVES),
)
_ROLES = (
    r"(?:grand)?(?:mother|father)|mum|mom|dad|widow(?:er)?|(?:house)?wife|husband|grand(?:ma|pa|dad)|daughter|son"
    r"|sister|brother|(?!gentleman)\w{4,}(?:wo)?man"
)

# Words that follow "I am" or "this is" with a capital, and name nobody.
_NO_NAME = (
    r"(?!\w+(?:ish|ese|[ia]can|[slnrdtbg]ian|pean|ist)\b|(?-i:[A-Z]{2})|(?:german|french|dutch|swiss|greek|thai|czech"
    r"|welsh|korean|cuban|kenyan|pakistani|israeli|iraqi|arab|black|white|hispanic|latin[oa]|catholic|protestant"
    r"|muslim|hindu|sikh|mormon|(?:fe)?male|non|team|all|guys|mate|newbie|\w+day)\b)"
)
_TITLE = r"(?:(?:mrs?|ms|miss|dr)\.? )?"
_INITIALS = r"(?-i:[A-Z]\. ?){0,3}"
_SHOUTED = r"(?-i:[A-Z]{2,} [A-Z]{2,} [A-Z]{2})"
_TYPED = r"[^\W\d_]+(?: (?!(?:and|but|so|i|from|can|how|here)\b)[^\W\d_]+(?=[,.]| and\b|\s*$))?"
_SURE_NAME = rf"{_TITLE}(?P<value>(?!{_SHOUTED}){FULL_NAME}|{_TYPED})"
_LIKELY_NAME = rf"{_TITLE}(?P<value>{_INITIALS}(?:(?=brian|[a-z]{{1,4}}ian\b)|{_NO_NAME}){FULL_NAME})"
_NAME_FIELD = r"(?:(?:full|first|last) name(?: is|:)?|(?:sur)?name(?: is|['’]s|:)|from:|signed[,:]?)"
_INTRODUCES = rf"(?:{_OPENS}I,|{_I_AM} (?:called|actually)|\bit['’]s me(?: again)?,|\bI go by|\bcall me|\bmy name,)"
_NAMES = (
    Slot(NAME, rf"\bmy name(?: is|['’]?s) {_SURE_NAME}", plain=True),
    Slot(NAME, rf"(?:\bmy (?:\w+ |sur)name is|{_PERSON}['’]s name is|{_OPENS}{_NAME_FIELD}) {_SURE_NAME}"),
    Slot(NAME, rf"\b(?:hi|hello|hey),? (?:it['’]?s|this is) {_SURE_NAME}(?=[,.]| here\b)"),
    Slot(NAME, rf"(?:{_I_AM}|\bthis is|{_PERSON},) {_LIKELY_NAME}(?:{_ENDS}|(?= (?:here|from|speaking|again)\b))"),
    Slot(
        NAME,
        rf"{_INTRODUCES} {_LIKELY_NAME}",
    ),
    Slot(NAME, rf"{_SIGN_OFF}(?<=,\s)(?P<value>{_NO_NAME}{_TYPED})\s*\Z"),
    Slot(NAME, rf"{_OPENS}{_LIKELY_NAME} (?:here|speaking|again)(?=[,.!]| from\b)"),
    Slot(NAME, rf"(?:{_SIGN_OFF}|[.?!] [-–—] ?|(?<=[.?!])\s*\n[-–— ]*){_LIKELY_NAME}\.?(?=\s*\Z|\n)"),
)

SPEAKER = Speaker(
    {
        NAME: "My name is {}.",
        AGE: "I am {} years old.",
        "woman": "I am a woman.",
        "man": "I am a man.",
        "nonbinary": "I am non-binary.",
    },
    (*_AGES, *_GENDERS, *_NAMES),
    {
        AGE: (
            rf"(?:\bI was |{_OPENS})born (?:in|on) [^.]{{0,20}}\d|\b(?:date of birth|DOB)(?: is|:)? ?\w* ?\d"
            rf"|\bin my (?:(?:early|mid|late)[- ])?(?:\d0['’]?s|{_TENS}ties|teens)\b|\bmy \w+(?:th|st|nd|rd) birthday"
            rf"|{_IS} (?:over|under|nearly|almost) {_YEARS}(?:{_OLD}|{_ENDS})|\bhow old I am\b"
            rf"|{_IS_A} (?:teenager|minor|pensioner|senior citizen)\b"
        ),
        GENDER: (
            rf"(?:{_IS_A}|(?:{_I_AM}|\bas) (?:the|his|her)(?: \w+){{0,2}}?(?:['’]s)?)"
            rf"{_QUALITIES} (?:{_ROLES})\b(?!['’])"
            rf"|\b(?:{_ROLES})(?: of \w+)? here\b|{_OPENS}title: ?m(?:rs?|s|iss)\b"
            rf"|{_I_AM}(?: \w+){{0,2}} pregnant\b"
            rf"|(?:{_I_AM} |my name is |this is |{_SIGN_OFF})(?:mrs?|ms|miss)\b|\b(?:he/him|she/her|they/them)\b"
            rf"|(?:\bI \(|{_OPENS})\d\d,? ?[mf]\b|{_PERSON}\b[^\n]*\b(?:he|she|his|her)\b"
        ),
    },
    may_be_name,
)
