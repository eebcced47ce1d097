"""Words with which people open, close and carry on a topic. Chapters, titles and search all take them from here."""

import re

# A cue is one word or two. With ^ it counts only among a sentence's opening words.
CUES = {
    "moving on": {
        "en": """move on, moving on, move to, moving to, move onto, moving onto, moving along, next up, next topic,
            next item, next question, next slide, next point, next thing, next one, next section, next is, next part,
            switch gears, switching gears, shift gears, shifting gears, brings us, brings me, turn to, turning to,
            segue, dive into, jump into, get into, over to, on to, start with, start off""",
        "de": "kommen wir, nächstes thema, nächsten thema, nächster punkt, nächsten punkt, nächste frage, als nächstes",
        "es": "pasemos a, pasamos a, pasemos al, pasamos al, siguiente tema, siguiente punto, siguiente pregunta",
        "fr": "passons à, passons au, passe à, point suivant, sujet suivant, question suivante",
    },
    "adding": {
        "en": """another thing, another question, another topic, another point, other thing, other things, other topic,
            other question, last thing, last question, last item, last topic, last point, final question, final thing,
            second thing, second question, third thing, more thing, more question, speaking of, lastly, finally,
            what about, how about""",
        "de": "anderes thema, andere frage, letzter punkt, letzte frage, apropos, zum schluss",
        "es": "otro tema, otra cosa, otra pregunta, por último, último punto, hablando de, cambiando de",
        "fr": "autre sujet, autre question, autre chose, dernier point, dernière question, pour finir",
    },
    "discussing": {
        "en": """talk about, talking about, talk a, tell us, tell me, discuss, ask you, ask about, walk us, go through,
            go over, show you, explain""",
        "de": "sprechen, reden, erzähl, erzählen, erklär, erklären",
        "es": "hablar de, hablemos, cuéntanos, explicar",
        "fr": "parler de, parlons, expliquer",
    },
    "proposing": {
        "en": """let's, let us, let me, shall we, i want, i wanna, wanted to, like to, we'll, we're gonna,
            i'm gonna, i'm going""",
        "de": "lass uns, lasst uns, wollen wir, ich möchte",
        "es": "vamos a, voy a, quiero, quería",
        "fr": "nous allons, on va, je vais, je voudrais",
    },
    "agenda": {
        "en": "agenda, presentation, topic, question, questions, item, update",
        "de": "tagesordnung, präsentation, thema, frage, fragen",
        "es": "agenda, presentación, tema, pregunta, preguntas",
        "fr": "du jour, présentation, sujet, question, questions",
    },
    "okay": {
        "en": "^okay, ^ok, ^kay, ^alright, ^all right, ^right, ^good, ^great, ^cool, ^anyway, ^awesome, ^perfect",
        "de": "^okay, ^ok, ^gut, ^so, ^alles klar, ^super, ^prima",
        "es": "^bueno, ^bien, ^vale, ^muy bien, ^perfecto, ^ok",
        "fr": "^bon, ^bien, ^très bien, ^d'accord, ^parfait, ^ok",
    },
    "so": {"en": "^so", "de": "^also", "es": "^entonces", "fr": "^alors, ^donc"},
    "now": {
        "en": "^now, ^next, ^then, ^and now, ^and then, ^so now, ^so then, ^so next",
        "de": "^dann, ^jetzt, ^nun",
        "es": "^ahora, ^luego",
        "fr": "^maintenant, ^ensuite",
    },
    "hesitating": {"en": "^um, ^uh, ^er, ^erm", "de": "^äh, ^ähm", "es": "^eh", "fr": "^euh"},
    "continuing": {
        "en": "^but, ^because, ^cause, ^or, ^which, ^also, ^otherwise, ^like, ^i mean, ^you know, ^for example, ^if",
        "de": "^aber, ^weil, ^denn, ^oder, ^sonst, ^zum beispiel, ^wenn",
        "es": "^pero, ^porque, ^o, ^por ejemplo, ^si",
        "fr": "^mais, ^parce, ^ou, ^sinon, ^par exemple, ^si",
    },
    "referring back": {
        "en": """^it, ^it's, ^that, ^that's, ^they, ^they're, ^he, ^she, ^those, ^these, ^this,
            ^and that, ^and it, ^so it""",
        "de": "^das, ^er, ^es",
        "es": "^eso, ^esto, ^ellos",
        "fr": "^ça, ^c'est, ^ils",
    },
    "replying": {
        "en": "^yeah, ^yes, ^no, ^yep, ^mm, ^hmm, ^exactly, ^sure, ^oh, ^absolutely",
        "de": "^ja, ^nein, ^nee, ^genau, ^stimmt, ^mhm",
        "es": "^sí, ^claro, ^exacto",
        "fr": "^oui, ^ouais, ^non, ^exactement",
    },
    "asking": {
        "en": """^what, ^what's, ^how, ^why, ^so what, ^so how, ^so why, ^and what, ^and how,
            can you, could you, ^do you""",
        "de": "^was, ^wie, ^warum, kannst du",
        "es": "^qué, ^cómo, ^por qué, ^cuál",
        "fr": "^comment, ^pourquoi, ^quel, ^quelle",
    },
    "thanking": {"en": "thanks, thank", "de": "danke, dank", "es": "gracias", "fr": "merci"},
    "closing": {
        "en": """that's it, that's all, anything else, anybody else, anyone else, any other, any questions,
            any comments, makes sense, sounds good, wrap, conclude, conclusion, sum up""",
        "de": "noch fragen, noch etwas, das war's",
        "es": "algo más, alguna pregunta, es todo",
        "fr": "autres questions, des questions, c'est tout",
    },
}
ANNOUNCEMENT = re.compile(
    r"""\b(?:(?:next|last|final|second|third)\s(?:agenda\s)?(?:topic|item|subject)\b
    |(?:brings|takes)\s(?:us|me)\s(?:on\s)?to\s|let\s?'s\s(?:now\s)?(?:move|turn)\s(?:on|to)\b
    |(?:switch|shift)(?:ing)?\sgears|kommen\swir\s(?:jetzt\s|nun\s)?zu
    |(?:nächste[nrs]?|letzte[nrs]?)\s(?:thema|punkt)|pasemos\sal?\s|passons\s(?:à|au)\s)
    |^(?:\w+\s?,?\s){0,2}(?:next\s(?:is|up)|moving\son|(?:moving|turning)\s(?:now\s)?to)\b
    |^(?:下一个|最后一个)(?:话题|议题)""",
    re.VERBOSE,
)
"""Says outright, in lower case, that a topic starts."""


def leading_to_topic(language: str) -> str:
    """The cues that the name of a topic may follow, as a regular expression."""
    listed = (cue for kind in ("moving on", "discussing") for cue in CUES[kind].get(language, "").split(","))
    return "|".join(sorted(filter(None, (" ".join(cue.split()) for cue in listed)), key=len, reverse=True)) or "(?!)"
