"""The wording of each language that has one."""

from talktree.language.english_wording import ENGLISH
from talktree.language.topic_cues import leading_to_topic
from talktree.language.wording import Cue, Wording

_GERMAN = Wording(
    fillers="[Ää]h+m*|[Öö]h+m*|[Hh]m+|[Mm]hm",
    hedges="also|ne|sag ich mal|quasi|sozusagen",
    openers="und|aber|also|okay|ok|naja|(?:ja|genau|so|gut)(?=,)",
    doubled=("die", "der", "das", "den", "sie", "sehr"),
    vague=frozenset(
        """ding dinge sache sachen leute zeit jahr jahre jahren tag tage woche mal beispiel frage fragen fall art weise
        teil punkt thema themen moment ende anfang seite stelle prinzip grund sinn endeffekt bisschen idee problem paar
        ahnung menge richtung zeug hallo danke dank minuten stunde stunden geschichte möglichkeit sicht""".split()
    ),
    articles=frozenset("der die das den dem des ein eine einen einem einer im vom zum zur beim".split()),
    small_talk=Cue("hallo|willkommen|danke|dank|tschüss|guten (?:morgen|tag|abend)|hört ihr mich|entschuldigung|sorry"),
    dangling=Cue(
        "das|dies|er|sie|da|dann|weil|oder|deswegen|deshalb|dass|dafür|damit|davon|dazu|wobei|sondern|die (?:ist|sind)"
    ),
    unsure=Cue("irgendwie|irgendwas|vielleicht|keine ahnung|weiß nicht|oder so|glaube ich|halt|quasi|sozusagen"),
    gist=Cue("ziel|idee ist|bedeutet|wichtig|ergebnis|vorteil|problem ist"),
    outcomes=frozenset(["entschieden", "beschlossen"]),
    announcement=Cue(f"(?:{leading_to_topic('de')})(?: wir)?(?: heute)?(?: über| zu[mr]?)?|thema|geht es um|was ist"),
    introduction=Cue("hallo|danke|ich bin|ich heiße|name ist|herr|frau|liebe|lieber"),
    definition=Cue("ist (?:eine?|quasi eine?)|steht für|bedeutet"),
    purpose=Cue(
        "heute (?:geht es|geht's|sprechen wir|reden wir|wollen wir)|thema (?:heute|ist heute)|auf der tagesordnung"
    ),
    conjunction=" und ",
    topics="Themen: {topics}.",
    question="Was wird zum Thema {topic} gesagt?",
    speaker_question="Was sagt {speaker} zum Thema {topic}?",
    term_question="Was ist {topic}?",
    recording="Eine Aufnahme zum Thema {topic}.",
    talk="Ein Vortrag zum Thema {topic}.",
    conversation="Ein Gespräch zum Thema {topic}.",
    opening="Begrüßung",
    closing="Abschluss",
)
_SPANISH = Wording(
    fillers="[Ee]h+m*|[Ee]m+|[Mm]m+",
    hedges="o sea|bueno|pues|digamos",
    openers="y|pero|pues|o sea|(?:bueno|vale|sí|entonces|bien)(?=,)",
    vague=frozenset("cosa cosas gente vez veces tiempo año años día días ejemplo tema parte forma manera caso".split()),
    articles=frozenset("el la los las un una del al nuestro nuestra su sus".split()),
    links=frozenset(["de", "del"]),
    small_talk=Cue(
        "hola|gracias|bienvenid[oa]s?|buen[oa]s (?:días|tardes|noches)|adiós|me (?:oyen|escuchan|oís)|perdón"
    ),
    dangling=Cue("eso|esto|él|ella|ellos|porque|o|que|por eso"),
    unsure=Cue("no sé|quizás?|tal vez|a lo mejor|o algo"),
    gist=Cue("objetivo|significa|importante|resultado"),
    outcomes=frozenset(["decidido", "acordado"]),
    announcement=Cue(f"(?:{leading_to_topic('es')})(?: del?| sobre)?|qué es"),
    introduction=Cue("hola|gracias|soy|me llamo|señora?"),
    definition=Cue("es una?|significa"),
    purpose=Cue("hoy (?:vamos a|hablamos|hablaremos|tenemos)|orden del día"),
    conjunction=" y ",
    topics="Temas: {topics}.",
    question="¿Qué se dice sobre {topic}?",
    speaker_question="¿Qué dice {speaker} sobre {topic}?",
    term_question="¿Qué es {topic}?",
    recording="Una grabación sobre {topic}.",
    talk="Una charla sobre {topic}.",
    conversation="Una conversación sobre {topic}.",
    opening="Introducción",
    closing="Cierre",
)
_FRENCH = Wording(
    fillers="[Ee]uh+|[Hh]um+|[Bb]ah|[Hh]ein",
    hedges="tu vois|en fait|du coup|voilà|quoi",
    openers="et|mais|donc|du coup|(?:alors|bon|oui|ben|voilà)(?=,)",
    doubled=("nous", "vous", "très"),
    vague=frozenset("chose choses gens fois temps an ans jour jours exemple sujet partie façon cas truc trucs".split()),
    articles=frozenset("le la les un une des du au aux notre nos".split()),
    links=frozenset(["de", "du", "des"]),
    small_talk=Cue("bonjour|bonsoir|merci|bienvenue|au revoir|vous m'entendez|pardon"),
    dangling=Cue("ça|cela|c'est|ils|elles?|parce|ou|que|qui"),
    unsure=Cue("je (?:ne )?sais pas|peut-être|un truc"),
    gist=Cue("objectif|signifie|important|résultat"),
    outcomes=frozenset(["décidé", "convenu"]),
    announcement=Cue(f"(?:{leading_to_topic('fr')})(?: de| du| des)?"),
    introduction=Cue("bonjour|merci|je suis|je m'appelle|monsieur|madame"),
    definition=Cue("est une?|signifie"),
    purpose=Cue("aujourd'hui,? (?:nous allons|on va)|ordre du jour"),
    conjunction=" et ",
    topics="Sujets : {topics}.",
    question="Que dit-on sur {topic} ?",
    speaker_question="Que dit {speaker} sur {topic} ?",
    term_question="Qu'est-ce que {topic} ?",
    recording="Un enregistrement sur {topic}.",
    talk="Un exposé sur {topic}.",
    conversation="Une conversation sur {topic}.",
    opening="Introduction",
    closing="Conclusion",
)
_CHINESE = Wording(
    fillers="[嗯呃]+",
    hedges="那个|就是说",
    openers="那么|然后|所以|好的?|对",
    vague=frozenset("东西 事情 时候 问题 大家 方面 情况 例子 部分 地方 内容 方式 时间 视频".split()),
    small_talk=Cue("大家好|你好|谢谢|欢迎|再见|听得到|听得见|订阅"),
    dangling=Cue("它|他|她|这|那|因为|或者|而"),
    unsure=Cue("不知道|也许|大概|什么的"),
    gist=Cue("目标|目的|意味着|重要|结果"),
    outcomes=frozenset(["决定"]),
    announcement=Cue("讨论|介绍|谈谈|聊聊|来看|什么是|关于"),
    definition=Cue("是一[个种]|指的是"),
    purpose=Cue("今天我们|本(?:视频|节课|次会议)|这个视频"),
    comma="、",
    conjunction="和",
    space="",
    topics="内容包括{topics}。",
    question="关于{topic}说了什么？",
    speaker_question="{speaker}关于{topic}说了什么？",
    term_question="什么是{topic}？",
    recording="关于{topic}的录音。",
    talk="关于{topic}的讲解。",
    conversation="关于{topic}的对话。",
    opening="开场",
    closing="结尾",
)
_WORDINGS = {"en": ENGLISH, "de": _GERMAN, "es": _SPANISH, "fr": _FRENCH, "zh": _CHINESE}
_OTHER = Wording()


def wording_of(language: str) -> Wording:
    return _WORDINGS.get(language, _OTHER)
