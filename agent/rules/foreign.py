"""The commonest requests in German, Spanish, French and Chinese. Any other question in them is searched for."""

from talktree.agent.rules.intents import Intents
from talktree.agent.rules.overviews import so_many
from talktree.tools.catalog import call

FOREIGN = Intents()
FOREIGN.on(r".{0,30}?(?P<count>\d{1,4}) ?(?:kapiteln?|abschnitten?|capítulos|chapitres|个?章节?|个部分).{0,12}")(
    so_many
)
FOREIGN.always(
    call("summary"),
    r"worum geht(?: es|'s)(?: hier| in (?:\S+ ){1,2}\S+)?",
    r"fass\w* (?:es|das|alles|d\w+ Aufnahme) zusammen|zusammenfassung",
    r"de qué (?:se )?(?:trata|va|habla)n?(?: esto| (?:la|esta) \w+)?|res[uú]m(?:e|en|ir|elo)(?: esto| la reunión)?",
    r"de quoi (?:ça |cela )?(?:parle|s'agit)\S*|résum[ée]\w*",
    r"(?:这|他们).{0,6}(?:讲|说|谈|讨论)[了的是些]{0,3}什么(?:内容)?|请?总结(?:一下)?|摘要",
)
FOREIGN.always(
    call("speakers"),
    r"wer (?:spricht|redet)(?: hier)?|quién(?:es)? hablan?|qui parle|有?(?:谁|哪些人)在?(?:说话|发言|讲话)",
)
FOREIGN.always(
    call("outcomes", kind="decisions"),
    r"was wurde (?:beschlossen|entschieden)|qué se (?:decidió|acordó)|做?[了出]*(?:哪些|什么)决定",
)
FOREIGN.always(call("follow_up", want="reason"), r"warum|wieso|por qué|pourquoi|为什么")
