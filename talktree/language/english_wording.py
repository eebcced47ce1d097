"""The cues and the sentence frames of English."""

from talktree.language.topic_cues import leading_to_topic
from talktree.language.wording import Cue, Wording

_VAGUE = """
twos threes fours fives sixes sevens tens
thing stuff way lot bit kind sort type part people person guy folk everybody everyone somebody someone anybody anyone
nobody something anything everything nothing time day week month year minute hour second moment today tomorrow yesterday
tonight morning afternoon evening point question answer idea example case fact reason sense couple bunch number one side
end beginning start place area term word thought comment topic item issue problem matter course order regard respect
rest half whole other others while look try chance opinion perspective view standpoint detail aspect level amount use
need work job deal talk discussion conversation meeting call slide episode show thanks thank sir man dude god gosh hey
hi hello bye yes yeah okay cool sorry wow please cetera etc instance addition top bottom front back middle piece step
situation context basis percent million billion thousand hundred mr mrs ms dr hon member chair minister update fun good
great nice bad big little small huge new old different same similar certain particular specific various several many few
much more most less least first last next previous third final entire own real actual important interesting main general
possible able sure true right wrong fine easy hard simple awesome amazing fantastic super better best bigger biggest
only such current recent early late long short quick obvious clear normal basic full single multiple additional further
overall significant strong tiny crazy weird funny exact usual enough prior past available monday tuesday wednesday
thursday friday saturday sunday january february march april june july august september october november december
inaudible crosstalk unintelligible laughter blah chat mic link screen slides folks team group company business agenda
stage round line form dollar euro pound cent worth ton percentage benefit effect result sentence name home world life
room head hand mind sound note etcetera information approach using doing getting having making going trying looking
talking saying being calling taking putting giving thinking working coming seeing asking telling starting moving keeping
knowing feeling meaning happening including regarding except plus versus guess wait bet lots tons shit ok oops ooh ohh
huh gotcha
"""
_FIGURE = r"(?:about |around |approximately |roughly |now |only )?(?:[$€£]?\d|(?:two|three|four|five|six|ten|twelve)\b)"
_DURATION = rf"{_FIGURE}\S* (?:second|minute|hour|day|week|month|year)"

ENGLISH = Wording(
    fillers="[Uu]h-huh|[Mm]m-hmm|[Uu]h+m*|[Uu]m+|[Ee]rm?|[Aa]h|[Ee]h|[Hh]m+|Mm+|(?<![0-9] )mm+|[Mm]hm",
    hedges="[Yy]ou know|I mean|[Ll]ike|[Ss]ort of|[Kk]ind of|I guess|[Bb]asically|yeah|well",
    openers=r"and then|and|but|so(?! (?:far|many|much|that|long)\b)|ok(?:ay)?|'?kay|yeah|yep|oh|alright|all right"
    r"|anyway|i mean|basically|(?:well|now|right|yes|like|also|then|cool|great|good|sure|again|actually|look"
    r"|you know)(?=,)",
    doubled=("had", "very", "bye", "really"),
    vague=frozenset(_VAGUE.split()),
    articles=frozenset("the a an".split()),
    novel=frozenset("new old next current first second third".split()),
    joints=frozenset("and for in versus vs".split()),
    small_talk=Cue("""
        thanks?|hello|hi|hey|bye|goodbye|good (?:morning|afternoon|evening|day)|welcome|sorry|excuse me|apologi[sz]e
        (?:hear|see) (?:me|you|my|that okay)|(?:un)?muted?|my (?:screen|mic|microphone|camera)|(?:next|this|on) slide
        (?:mic|sound|audio) (?:check|test)|(?:wait|give (?:it|people|folks)) (?:a|another) (?:few |couple )?minutes?
        (?:good|great|next|first|last|any|other|more|further|follow-up) questions?|go ahead|over to|being recorded
        (?:glad|happy|pleasure|great|nice|good|excited) to (?:be here|have you|meet|see you|chat)|joining (?:us|me)
        forward[- ]looking|safe harbou?r|undue reliance|differ materially|risks and uncertainties|non-gaap financial
        securities and exchange|sec filings|no obligation|form (?:10|8)-?[kq]|reconciliations?|answer session
        press(?:ing)? (?:star|release)
        listen-only|replay|webcast|operator|telephone keypad|disconnect|turn (?:the call|it)|investor relations
        subscribe|show notes|sponsors?|sponsored|brought to you|for listening|for watching|patreon|in the chat
        (?:mr|madam)\\.? (?:chair|speaker)|honou?rable member|point of order|inaudible|unintelligible|crosstalk
    """),
    advert=Cue("(?:episode|podcast|video|show) is sponsored|brought to you by|(?:today's|our) sponsors?"),
    dangling=Cue("""
        (?:it|that|they|he|she|those|these|there)(?:'s|'ll|'d|'re|'ve)|it|that|they|he|she|those|his|her|their|its
        this (?:is|was|would|will|means|one|can|has)|these (?:are|were)|which|because|'?cause|or|otherwise|whereas
        then|therefore|thus|plus|instead|same|not|to|of|like|than|such|both|either|though|who|where|just|even|rather
        (?:i think|i guess|maybe|if|when) (?:it|that|they|he|she|this)(?:'s|'re)?|the (?:other|latter|former|same)
        (?:i|we|you) (?:could|can|do|did|would|will|are|am|have),|even so|as a result|for example|for instance|however
    """),
    unsure=Cue("""
        i (?:don't|do not) (?:know|remember)|dunno|not sure|i guess|maybe|perhaps|or something|or whatever|whatever
        kind of|sort of|kinda|you know|i mean|stuff|blah|i forg[eo]t|(?:was|is|'s|'m|'re) like|like (?:that|this)
    """),
    gist=Cue("""
        (?:idea|goal|point|problem|purpose|reason|plan|result|aim|issue|question|difference|advantage) (?:is|was)
        (?:idea|goal|point|problem|purpose|aim|advantage|benefit) (?:of|with|behind)|in (?:summary|short|conclusion)
        we(?:'ve| have)? (?:found|need|plan|propose|announced|released|launched|should|will)|we expect
        means|allows?|lets you|is called|increased|decreased|grew|compared (?:to|with)|important|recommend
    """),
    outcomes=frozenset("decided agreed approved concluded".split()),
    announcement=Cue(rf"""
        (?:{leading_to_topic("en")}|discussing|questions?|session|presentation|update)(?: (?:is|to|about|on|from))?
        what (?:is|are|about)|what's|agenda|(?:topic|item|subject|point|section) (?:is|of)|(?<=\n )now|look at
        focus(?:ing)? on|called|regarding|introduce|cover|bit about
    """),
    heading=Cue("(?:topic|item|subject|next|up)(?: on the agenda| today)? is|(?:us|me|on|now) to"),
    introduction=Cue("""
        thanks|thank you|hi|hey|hello|welcome|i'm|i am|name is|name's|over to|go ahead|here with|joined by|guest
        mr\\.?|mrs\\.?|ms\\.?|dr\\.?|miss|morning|sorry|yeah|yes|ask|asked|line of|comes from
    """),
    definition=Cue("""
        (?:is|are)(?: basically| essentially| simply)? an?(?! (?:lot|bit|little|good|great|very|really|big|pretty) )
        stands for|refers to|(?:is|are) (?:the|this) (?:idea|process|concept|ability)|is (?:when|where) you
    """),
    purpose=Cue(r"""
        today,? (?:we|i)(?:'re|'m|'ll|'d| are| am| will| have| want)|(?:we|i)(?:'re|'m| are| am) here (?:today )?to
        (?:talk|talking|discuss|discussing|speak|present|presenting|cover) [^\n]{0,80}today|(?:the|our|today's) agenda
        (?:purpose|goal|aim|topic|focus|point) (?:of|for) (?:this|the|today's|our) (?:meeting|call|talk|session|lecture)
        (?:in|on|for) (?:this|today's)(?: \w+){0,3} (?:episode|video|talk|lecture|session|meeting|webinar),? (?:we|i)\S*
        (?:talk|speak|chat) (?:to|with) (?:you|us) (?:today )?about|here (?:with us )?to (?:talk|discuss)|today's topic
    """),
    inquiry=Cue(r"""
        (?:what|why|how|which|when|who)(?: \w+){0,2}? (?:is|are|was|were|do|does|did|can|will|would|should|has|have)
        (?:is|are) there an?y?|(?:is|are|does|do|did|can|will|should|has) (?:the|an?)|what's
        what (?:happens|happened|makes|causes)
    """),
    pointing=Cue(r"""
        (?:i|you|it|they|he|she|that|we|(?<!is )(?<!are )there)(?:'\w+)?|our|us|me|my|your|yours|its|them|their|him|his
        her|this|these|those|here|then|now|again|else|other|same|so|like|right|or|though|one|ones|guys|such|today|next
        exactly|actually|really
    """),
    conjunction=" and ",
    topics="It covers {topics}.",
    question="What is said about {topic}?",
    speaker_question="What does {speaker} say about {topic}?",
    figure_questions=(
        (rf"( (?:for|in) (?:the|this|last) \w+)? (is|are|was|were) {_FIGURE}", r"What \2 {topic}\1?"),
        (rf" will cost {_FIGURE}", "How much will {topic} cost?"),
        (rf" (?:costs|has cost) {_FIGURE}", "How much does {topic} cost?"),
        (rf" takes {_DURATION}", "How long does {topic} take?"),
        (rf" take {_DURATION}", "How long do {topic} take?"),
        (r" (?:increased|decreased|grew|rose|fell|declined|(?:was|were) (?:up|down)) ", "How did {topic} change?"),
    ),
    term_question="What is {topic}?",
    terms_question="What are {topic}?",
    recording="A recording about {topic}.",
    talk="A talk about {topic}.",
    conversation="A conversation about {topic}.",
    opening="Introduction",
    closing="Wrap-up",
)
