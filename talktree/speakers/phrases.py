"""The words that come just before and just after a name, and what they say about its bearer.

Each is a regular expression over text in lower case, without accents, commas or fillers.
"""

import re
from functools import cache
from typing import NamedTuple

_ROLE = r"(?:co-?)?(?:host|moderator|operator|chair|presenter|instructor|teacher|facilitator)"
_BEFORE = {
    "en": {
        "own_name": rf"my name(?: is|'s)|the name's|(?:i'm|i am|it's me|this is) your (?:\w+ )?{_ROLE}(?: for)?"
        r"(?: today| tonight)?|you're (?:speaking|talking) (?:to|with)|you're through to|you can call me|i go by",
        "i_am": r"i'm|i am|im|it's me",
        "this_is": r"this is|it's|it is",
        "handover": r"(?:over|back|off|next|now|first|floor|mic|microphone) to(?: you| my colleague)?"
        r"|(?:turn|hand|pass|throw|toss|kick|go|move|come|yield|defer)(?:ing)?(?: it| this| things| on| the \w+)? to"
        r"|go ahead|go for it|go on|take it away|(?:floor|stage) is yours|all yours|your turn|you're up"
        r"|(?:how|what) about(?: you)?|next(?: up)?(?: is| we have)?"
        r"|(?:start|starting|begin|continue)(?: off)? with(?: you)?"
        r"|questions?(?: \w+){0,3} (?:from|by)(?: the line(?: of)?)?|the line of|hear(?:ing)? from|updates? from"
        r"|(?:i'll|i will|i'm going to|i'm gonna|we'll|let me|like to|i) (?:let|ask|invite|call(?: on| upon)?)"
        r"|recogni[sz]es?|bring(?:ing)? in",
        "introduction": r"welcome(?: back)?(?: to the \w+)?|welcoming|introduc(?:e|ing)|joined(?: \w+){0,2} by"
        r"|(?:joining|with) (?:me|us)(?: \w+){0,4} (?:is|are)|with (?:me|us)(?: today)?|here(?: today)? with"
        r"|(?:we|i)(?: also)?(?: have|'ve got| have got| got)|(?:guest|speaker|panell?ist|presenter|witness)s?"
        r"(?:(?: \w+)? (?:is|are))?|co-?host|(?:we're|i'm|we are|i am) (?:talking|speaking|chatting) (?:to|with)"
        r"|give it up for|applause for|say hello to",
        "thanks": r"(?:thanks|thank you)(?: (?:so|very) much| a lot| again| to you)?(?: for (?:that|this|the \w+"
        r"|having me|joining us|coming))?|cheers|(?:good|great|fair|excellent) (?:question|point|job|work)|well done"
        r"|nice one|you're right|congrat(?:s|ulations)",
        "greeting": r"hi(?: there)?|hey|hello|(?:good )?(?:morning|afternoon|evening)|what's up|how are you(?: doing)?"
        r"|(?:good)?bye|to (?:see|meet|have) you",
        "credit": r"(?:agree|disagree) with|(?:add|adding|respond) to|(?:build|building|up) on|echo",
    },
    "de": {
        "own_name": r"mein name ist|ich hei(?:ss)e|sie sprechen mit",
        "i_am": r"(?:ich bin|bin ich)(?: der| die)?",
        "this_is": r"hier (?:ist|spricht)(?: der| die)?",
        "handover": r"(?:ubergebe|gebe|weiter|zuruck|wort)(?: \w+){0,3} an(?: den| die| dich)?|das wort hat(?: \w+)?"
        r"|(?:weiter|anfangen|beginnen)(?: \w+){0,2} mit|als nachstes?|bitte(?: schon| sehr)?|frage(?: kommt)? von"
        r"|was (?:meinst|sagst|denkst) du|leg los",
        "introduction": r"willkommen|begrusse(?:n| ich| wir)?(?: \w+)?|zu gast(?: ist| sind)?(?: heute)?"
        r"|(?:dabei|bei mir|bei uns)(?: \w+)? (?:ist|sind)(?: der| die)?|wir haben(?: den| die)?",
        "thanks": r"danke(?: ?schon| sehr| dir| ihnen)?|(?:vielen|herzlichen|besten) dank|gute frage",
        "greeting": r"hallo|moin|servus|guten (?:morgen|tag|abend)|gruss dich|tschuss|lieber?",
    },
    "es": {
        "own_name": r"me llamo|mi nombre es|les? habla",
        "i_am": r"soy(?: el| la)?",
        "this_is": r"habla|aqui",
        "handover": r"(?:palabra|paso|turno)(?: a| al| de| a la)|tiene la palabra(?: el| la)?|adelante|te toca"
        r"|(?:empezamos|seguimos|continuamos|vamos)(?: ahora)? con|pregunta(?: es| viene)? de|que (?:opinas|piensas)",
        "introduction": r"bienvenid[oa]s?|bienvenida a|presento a|(?:nos|me) acompanan?(?: hoy)?|tenemos(?: hoy)? a"
        r"|con nosotros(?: esta| a)?|estamos con",
        "thanks": r"gracias(?: a ti)?|buena pregunta",
        "greeting": r"hola|buenos dias|buenas(?: tardes| noches)?|que tal|adios",
    },
    "fr": {
        "own_name": r"je m'appelle|mon nom est|je me presente|moi c'est",
        "i_am": r"je suis",
        "this_is": r"ici|c'est",
        "handover": r"(?:parole|main|micro)(?: est)? (?:a|au)|a (?:toi|vous)|vas-y|allez-y|question(?: vient)? de"
        r"|(?:commence|commencons|continue|continuons)(?: avec| par)|passons a|qu'en (?:penses-tu|pensez-vous)",
        "introduction": r"bienvenue(?: a)?|accueill(?:e|ons|ir)|(?:recois|recevons|recevoir)(?: aujourd'hui)?"
        r"|avec (?:nous|moi)(?: aujourd'hui)?|(?:vous|te) presente",
        "thanks": r"merci(?: beaucoup| bien| a toi| a vous)?|bonne question",
        "greeting": r"bonjour|bonsoir|salut|au revoir|chere?",
    },
    "pt": {
        "own_name": r"meu nome e|me chamo|chamo-me",
        "i_am": r"sou(?: o| a)?",
        "this_is": r"aqui (?:e|fala)(?: o| a)?",
        "handover": r"palavra (?:para|a|ao)(?: o| a)?|e com voce|sua vez",
        "introduction": r"bem-vind[oa]s?",
        "thanks": r"obrigad[oa]|valeu",
        "greeting": r"ola|oi|bom dia|boa (?:tarde|noite)",
    },
    "it": {
        "own_name": r"mi chiamo|il mio nome e",
        "i_am": r"sono",
        "handover": r"parola ad?|a te|prego|tocca a",
        "introduction": r"benvenut[oaie]|con noi(?: c'e)?",
        "thanks": r"grazie(?: mille)?",
        "greeting": r"ciao|buongiorno|buonasera",
    },
    "nl": {
        "own_name": r"mijn naam is|ik heet|u spreekt met",
        "i_am": r"ik ben",
        "handover": r"woord(?: is)? aan|ga je gang|over naar",
        "introduction": r"welkom|te gast(?: is)?",
        "thanks": r"dank ?(?:je|u) ?(?:wel)?|bedankt",
        "greeting": r"hallo|hoi|goede(?:morgen|middag|navond)",
    },
    "ru": {
        "own_name": r"меня зовут|мое имя",
        "i_am": r"я",
        "thanks": r"спасибо(?: большое)?",
        "greeting": r"привет|здравствуите|добрыи день",
    },
    "zh": {
        "own_name": r"我叫做?|我的名字[是叫]",
        "i_am": r"我是(?:[^是]{1,10}的|主持人)?",
        "this_is": r"这[里边]是|這[裡邊]是",
        "handover": r"有?[请請]|交[给給]|[轮輪]到|下一位是?|[听聽]{2}",
        "introduction": r"[欢歡]迎|[请請]到了?|介[绍紹]一下|嘉[宾賓]是?",
        "thanks": r"[谢謝]{2}你?|感[谢謝]|多[谢謝]",
        "greeting": r"[你您]好|早上好",
    },
    "ja": {"handover": r"次は|続いて", "thanks": r"ありがとう(?:ございま(?:す|した))?"},
}
_AFTER = {
    "en": {
        "own_name": r"speaking(?! (?:to|about|at|on|of|with|for|in)\b)|is my name",
        "here": r"here|again",
        "handover": r"(?:please )?(?:go ahead|go for it|take it away|proceed)|(?:over|back) to you|you're (?:up|next)"
        r"|you are (?:up|next)|you have the floor|the (?:floor|stage) is yours|your (?:turn|line is)|is (?:up|next)"
        r"|has the floor|(?:is going to|is gonna|will|who will|who's going to|to)(?: now)? (?:talk|give|tell|present"
        r"|walk|take|show|share|discuss|review|cover|speak|introduce|update)",
        "thanks": r"thanks?(?! (?:you )?for (?:joining|coming|being))",
        "introduction": r"welcome|thanks?(?: you)? for|(?:is|are) (?:here|with us|joining)|joins (?:us|me)",
        "request": r"(?:can|could|would|will|do|did|are|have|were) you|you|your|what|what's|how|why|anything|any"
        r"|please|tell (?:us|me)|wanna|want to|let's",
        "credit": r"(?:just |has |had |already )?(?:said|says|mentioned|pointed|noted|described|explained)"
        r"|(?:was|is) (?:just )?(?:saying|right)|'s (?:point|question|comments?)",
        "about": r"'s|is|was|has|had|does|did|will|would|can|and i|who|told|asked|wants|thinks|sent|wrote|isn't|wasn't",
        "affiliation": r"from|with|at|of|in|calling|representing",
    },
    "de": {
        "own_name": r"mein name|ist mein name|am apparat",
        "here": r"hier",
        "handover": r"bitte|du bist dran|sie haben das wort|du hast das wort|hat das wort",
        "thanks": r"danke|vielen dank",
        "request": r"\w+st du|\w+en sie|du|was|wie",
        "about": r"ist|hat|war|wird|und ich",
        "affiliation": r"von|vom|aus",
    },
    "es": {
        "own_name": r"al habla",
        "handover": r"adelante|te toca|tienes? la palabra|cuando quieras",
        "thanks": r"(?:muchas )?gracias",
        "request": r"puedes|podrias|quieres|cuentanos|por favor|tu|usted|que|como",
        "about": r"es|esta|dijo|ha|tiene|y yo",
        "affiliation": r"de|del|desde",
    },
    "fr": {
        "own_name": r"a l'appareil",
        "handover": r"(?:c'est )?a (?:toi|vous)|vas-y|allez-y|(?:vous avez|tu as) la parole",
        "thanks": r"merci",
        "request": r"\w+-(?:tu|vous)|tu|vous|est-ce|qu'est-ce|comment",
        "about": r"est|a|etait|va|qui|et moi",
        "affiliation": r"de|du",
    },
    "zh": {
        "handover": r"[请請]|[你您][来來先]|[来來](?:介|[说說讲講]|分享)|[发發]言",
        "thanks": r"[谢謝]{2}",
        "request": r"[你您]",
        "about": r"的|是|[说說]|昨天|已[经經]",
    },
    "ja": {
        "own_name": r"と(?:申|言い|いい)",
        "here": r"です",
        "handover": r"お願い|どうぞ",
        "thanks": r"ありがとう",
        "about": r"[はがの]",
    },
}
OPENERS = frozenset(
    """so and but well ok okay alright right now then yeah yes no oh sure sorry great cool good perfect awesome maybe
    first finally also ja nein gut und aber genau bueno pues si y vale alors oui non bon et donc""".split()
)
"""Words that can stand between the start of a sentence and the name of the person addressed."""


class Phrases(NamedTuple):
    before: re.Pattern[str]
    after: re.Pattern[str]


@cache
def phrases_of(language: str) -> Phrases:
    """A language's phrases and the English ones, since talk in any language borrows "hi" and "thanks"."""

    def groups(table: dict[str, dict[str, str]]) -> str:
        tables = [table.get(code, {}) for code in dict.fromkeys([language, "en"])]
        cues = dict.fromkeys(cue for each in tables for cue in each)
        return "|".join(f"(?P<{cue}>{'|'.join(each[cue] for each in tables if cue in each)})" for cue in cues)

    edge = "" if language in ("zh", "ja") else r"\b"
    return Phrases(re.compile(f"{edge}(?:{groups(_BEFORE)})$"), re.compile(f"(?:{groups(_AFTER)}){edge}"))
