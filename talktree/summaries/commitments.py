"""The words in which each language settles a matter or hands out a task."""

from dataclasses import dataclass

from talktree.summaries.wording import NEVER, Cue


@dataclass(frozen=True)
class Commitments:
    decision: Cue = NEVER
    """Is followed by what was decided."""
    verdict: Cue = NEVER
    """Says that the matter beside it is settled."""
    conclusion: Cue = NEVER
    """Opens a sentence that draws a course of action from what another speaker said."""
    proposal: Cue = NEVER
    agreement: Cue = NEVER
    promise: Cue = NEVER
    offer: Cue = NEVER
    """A promise only in the give and take of a conversation: in a long turn it is an example or a demonstration."""
    need: Cue = NEVER
    volunteer: Cue = NEVER
    assignment: Cue = NEVER
    """Follows the name of the person who is to do it."""
    request: Cue = NEVER
    assent: Cue = NEVER
    unreal: Cue = NEVER
    """Before a cue, it makes that a condition, an example, a habit or a denial."""
    on_the_spot: Cue = NEVER


_SURELY = (
    r"(?:(?:also|just|then|now|definitely|probably|certainly|actually|personally|go ahead and|try to|try and"
    r"|make sure (?:to|i|we)|do my best to|be (?:sure|happy) to|need to|have to) )*"
)
_FOLLOW_UP = r"""(?:follow up|reach out|look into|get back to (?:you|them|him|her)|report back|write to|write up|draft
    let (?!me|us)\w+ know|(?:file|open|create|raise|submit|put up) (?:an?|the) (?:\w+ )?(?:issue|ticket|bug|pr)
    (?:send|provide)(?: \w+){0,4} (?:e-?mail|notes?|minutes|invite|list|copy|report|slides|details|summary)
    send (?:\w+ ){0,2}(?:out|around)|circulate|e-?mail|set up an? (?:call|meeting)|(?:check|sync|liaise) with
    take (?:an|the) action|put together|type up|investigate|(?:double|triple)[- ]check|get in touch)"""
_TASK = rf"""(?:{_FOLLOW_UP}|send|post|file|submit|write|prepare|book|schedule|set up|contact|ping|forward|publish
    update|review|fix|work on|be working on|order|handle|organi[sz]e|arrange|upload|finish the|test|document|research
    migrate|deploy|check|confirm|chase|invite|renew|revise|rewrite|redo|implement|merge|re-?run|collect|gather
    call(?! (?:it|that|this|them|out|off|on|a|an|you)\b)|tell (?:the|my|our) (?!story)\w+|(?:take|have) a look
    (?:talk|speak) (?:to|with)(?! (?:you|that|this|it|the|what|how)\b)|get (?:\w+ ){{1,4}}(?:done|ready|merged|fixed)
    ask (?!you|a\b|the q)(?:\w+ ){{1,3}}(?:about|for|if|whether|to (?:find|look|send|check))|take care of
    find out (?:\w+ )?(?:about|if|whether|what|how|who|when)|share (?:the|a|my) (?:doc|notes|deck|draft|results)\w*)"""
_DEADLINE = r"""(?:tomorrow|tonight|later today|this (?:afternoon|evening|week|month|sprint)|next (?:week|month|sprint)
    (?:by|before|on|until) (?:next |this )?(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:by|before) (?:the )?end of
    (?:by|before) (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d\w*|after (?:the|this) (?:call|meeting)
    (?:by|before|for) (?:the |our )?next (?:meeting|call|time)|in the next (?:few |couple of )?(?:day|week)s?|asap)"""
_NO_TASK = r"""(?:be|see|say|meet|talk|hear|know|think|guess|bet|tell you|not|never|also|just|then|probably|perhaps
    have (?:an?|to|plenty|time|more)|the|a|one|my|our|save|close|explain|try|begin|start with|come|go|leave|wait
    imagine|remember|find|get to|miss|need)\b"""
_DATED = rf"(?!{_NO_TASK})\w+ [^.?]{{0,90}}\b{_DEADLINE}"
_PROCEDURE = r"""(?:start|begin|move (?:on|to|along|forward)|see|say|talk|look|get|go|take|do|try|have|wrap|be|come|hear
    discuss|jump|dive|turn|continue|think|assume|imagine|suppose|pretend|call|just|not|also|now|then|all|need|know|find
    open|give|hope|wait|show|explain|ask|finish|end|close|recap|back|step|first|kind|sort|probably|stop|cover|check|like
    keep \w+ing|make sure|let|work|figure|run|play|break|return|proceed|welcome|address|touch|explore|unpack|focus|meet
    read|can|could)\b"""
_DUE = rf"{_SURELY}(?:{_TASK}|{_DATED})"
_HAVE = r"(?:'ve| have| has)? (?:\w+ly |all |also |just |already |now )?"
_WE_WILL = r"(?:let's|we'll|we will|we won't|we're (?:going to|gonna)|we are going to|we're not (?:going to|gonna))"


_ENGLISH = Commitments(
    decision=Cue(rf"""
        (?:we|board|committee|team|council|group){_HAVE}decided(?! nothing|,? '?(?:be)?cause)
        (?:we|everyone|everybody)(?:'ve| have|'re| are| has)? (?:all |also )?(?:agreed|settled on|opted)(?! with)
        we all agree (?:that|on|to)|it(?: was|'s been| has been| is|'s) (?:decided|agreed) (?:that|to)|decision:
        (?:the|our) (?:final )?(?:decision|consensus) (?:is|was) (?:to|that)
        (?:we|we've|we have) (?:made|taken) (?:the|a) decision
        {_WE_WILL} (?:just |definitely )?(?:go (?:with|for)|stick with|go ahead with)
        we(?:'re| are) (?:going|sticking) with
        (?:board|committee|council) (?:has )?(?:\w+ly )?(?:approved|voted to)
    """),
    verdict=Cue(r"""
        (?:it|that)(?:'s| is) (?:decided|settled|agreed|a deal)|that's the (?:plan|decision)
        (?:motion|amendment|resolution)(?: \w+)? (?:is |was |has )?(?:carrie[sd]|passe[sd]|adopted|approved|agreed)
    """),
    conclusion=Cue(rf"""
        (?:(?:okay|ok|good|great|right|alright|all right|fine|so|then|agreed)[,.]? )+{_WE_WILL} (?!{_PROCEDURE})\w+
    """),
    proposal=Cue(rf"""
        (?:let's|i (?:propose|suggest|think)(?: that)? we(?: should)?|shall we|why don't we) (?!{_PROCEDURE})\w+
    """),
    agreement=Cue("""
        agreed|i agree(?! with you (?:that|but))|sounds good|works for me|let's do (?:that|it)|fine (?:by|with) me
        no objections?
    """),
    offer=Cue(rf"""
        (?:i'll|i will|i shall) (?!just ){_SURELY}{_TASK}|i can {_SURELY}(?:send|take care of|handle|prepare|work on)
    """),
    need=Cue(r"""
        we (?:still |also )?(?:need|have) to|we should|(?:needs?|can|could) some(?:one|body)
        some(?:one|body) (?:needs|should|has)
        who (?:can|will|wants to|is going to)|needs to be
    """),
    volunteer=Cue("""
        i(?:'ll| will| can) (?:do|take|handle|take care of|own|work on|look into) (?:it|that|this)(?: one)?(?=[.,!]|$)
        i'm on it|leave (?:it|that) (?:to|with) me
    """),
    promise=Cue(rf"""
        (?:i'll|i will|i'm (?:going to|gonna)|i am going to|i can|we'll|we will|let me|i need to) {_SURELY}{_FOLLOW_UP}
        (?:i'll|i will|i can|i'm (?:going to|gonna)|we'll|we will|i need to) {_SURELY}{_DATED}
        {_DEADLINE},? (?:\w+,? ){{0,7}}(?:i'll|i will) {_SURELY}(?!{_NO_TASK})\w+
        action (?:item|point)s?(?: for \w+)?(?::| is)|i (?:promise|commit) to|(?:i'll|i will) commit to
        (?:i'll|i will) do my best to (?!answer|explain|keep|be|show|speak|talk|cover)\w+
    """),
    assignment=Cue(rf"""
        (?:will|(?:is|are) (?:going to|gonna)|you(?:'ll| will|'re (?:going to|gonna)| are going to)) {_DUE}
    """),
    request=Cue(rf"""
        (?:(?:can|could|would|will) you(?: please| maybe)?|please|(?:i'd like|i want|i need|we need) you to) {_DUE}
    """),
    assent=Cue("""
        yes|yeah|yep|sure|okay|ok|alright|all right|will do|can do|of course|absolutely|definitely|certainly
        no problem|on it|i can|i will|i'll|happy to|fine
    """),
    unreal=Cue("""
        if|whether|unless|when|whenever|once|suppose|imagine|example|say|says|said|saying|sometimes|usually|often
        normally
        typically|(?:was|is|'s|'m|'re|be) like|would|wish|why|how|what|don't|not|never|maybe|because|ago|back in|which
        where
    """),
    on_the_spot=Cue("""
        screen|next slide|the chat|in a (?:second|minute|moment|bit|sec)|(?:real|very) quick(?:ly)?|right now
        (?:first|next|last|that|this) question|the floor|the call over|show notes|next (?:item|topic)|a demo|later on
        update you on|(?:begin|start|open) the call|before (?:i|we) (?:begin|start)|(?:financial|quarterly) results
        outlook|your questions?|operator
        could we|meet again|go (?:with|for) (?:an? |number )?(?:\\d|one|two|three|four|five|six|seven)[.,]
        (?:decided|agreed) (?:up)?(?:on )?(?:that|it|this) (?:in|on|at|already|before|last)
    """),
)
_GERMAN_TASK = "(?:schicken|senden|schreiben|prüfen|klären|erstellen|vorbereiten|übernehmen|nachfragen|erledigen)"
_GERMAN = Commitments(
    decision=Cue("(?:wir haben|haben wir|wurde)(?= [^.?]{0,60}(?:beschlossen|entschieden|geeinigt|vereinbart))"),
    verdict=Cue("(?:das ist|ist das|damit) (?:beschlossen|entschieden|abgemacht)"),
    promise=Cue(f"ich (?:kümmere mich|übernehme|schicke|kläre|prüfe)|ich werde[^.?]* {_GERMAN_TASK}"),
    request=Cue(f"(?:kannst du|könntest du|können sie)[^.?]* {_GERMAN_TASK}"),
    assent=Cue("ja|klar|gerne?|okay|ok|mache? ich|einverstanden|natürlich"),
    unreal=Cue("wenn|falls|ob|damals|beispiel|vielleicht|sagen wir"),
    on_the_spot=Cue("bildschirm|chat|gleich"),
)
_SPANISH_TASK = "(?:enviar|mandar|preparar|revisar|escribir|llamar|organizar)"
_SPANISH = Commitments(
    decision=Cue("hemos (?:decidido|acordado)|decidimos|acordamos|se (?:decidió|acordó|aprobó)"),
    verdict=Cue("queda (?:aprobad|decidid)[oa]"),
    promise=Cue(f"me encargo|me ocupo|voy a {_SPANISH_TASK}|{_SPANISH_TASK}é"),
    request=Cue(f"(?:puedes|podrías|puede) {_SPANISH_TASK}"),
    assent=Cue("sí|claro|vale|de acuerdo|por supuesto|perfecto"),
    unreal=Cue("si|cuando|no|ejemplo|quizás?"),
    on_the_spot=Cue("pantalla|chat"),
)
_FRENCH_TASK = "(?:envoyer|préparer|vérifier|écrire|appeler|organiser)"
_FRENCH = Commitments(
    decision=Cue("(?:nous avons|on a|il a été) (?:décidé|convenu|retenu)"),
    verdict=Cue("c'est (?:décidé|adopté)"),
    promise=Cue(f"je m'en occupe|je m'occupe|je me charge|je vais {_FRENCH_TASK}"),
    request=Cue(f"(?:peux-tu|tu peux|pouvez-vous) {_FRENCH_TASK}"),
    assent=Cue("oui|d'accord|bien sûr|ok|entendu"),
    unreal=Cue("si|quand|exemple|peut-être"),
    on_the_spot=Cue("(?:mon |l')écran|chat"),
)
_CHINESE = Commitments(
    decision=Cue("我们(?:已经)?决定|会议决定|一致同意"),
    verdict=Cue("就这么定"),
    promise=Cue("我来?负责|我[会来][^，。]{0,8}(?:发|写|准备|检查|跟进|提交)"),
    request=Cue("(?:请你|麻烦你|你能)[^，。]{0,8}(?:发|写|准备|检查|跟进|负责|提交)"),
    assent=Cue("好|可以|没问题|行|同意"),
    unreal=Cue("如果|假如|比如|要是"),
    on_the_spot=Cue("屏幕"),
)
COMMITMENTS = {"en": _ENGLISH, "de": _GERMAN, "es": _SPANISH, "fr": _FRENCH, "zh": _CHINESE}
