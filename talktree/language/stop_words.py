"""English words that are not searched for. Other languages take their most frequent words."""

# Lists made for written English lack the fillers and hedges of speech.
ENGLISH_STOP_WORDS = """
a about above actually after again against ah all almost already alright also although always am an and another any
anybody anyone anything anyway are aren't around as at be because been before being below between both but by can
can't cannot cause could couldn't did didn't do does doesn't doing don't done down during each eh either else er erm
even ever every few for from get gets getting go goes going gonna got gotta had hadn't has hasn't have haven't having
he he'd he'll he's her here here's hers herself him himself his hm hmm how how's however huh i i'd i'll i'm i've if in
into is isn't it it'd it'll it's its itself just kay kind kinda know let let's like lot maybe may me mean mhm might mm
more most much must my myself no nope nor not now of off oh ok okay on once only onto or other our ours ourselves out
over own perhaps pretty probably quite rather really right said same say says shall she she'd she'll she's should
shouldn't so some somebody someone something sort still stuff such sure than that that'd that'll that's the their
theirs them themselves then there there's these they they'd they'll they're they've thing things think this those
though through to too uh uhh um umm under until up upon us very wanna was wasn't we we'd we'll we're we've well were
weren't what what's whatever when where where's whether which while who who's whom whose why will with won't would
wouldn't yeah yep yes yet you you'd you'll you're you've your yours yourself yourselves yup
"""
