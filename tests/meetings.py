"""Invented transcripts for tests."""

import random

from talktree.transcript.clock import clock

JANUARY = """Ana Silva: Welcome to the January planning meeting.
Tom Baker: The warehouse lease in Porto ends in June, so we have to choose a new warehouse.
Ana Silva: We decided to renew the warehouse lease in Porto for two more years.
Priya Nair: On hiring, I want to hire three drivers before the summer, because deliveries have doubled.
Tom Baker: I disagree, Priya. Three drivers is too many, and we can't afford their wages.
Priya Nair: I will write the job description for the drivers by Friday.
"""
FEBRUARY = """Ana Silva: This is the February planning meeting.
Tom Baker: The landlord has doubled the rent of the warehouse in Porto.
Ana Silva: Then we decided to cancel the warehouse lease and move the warehouse to Braga.
Priya: I will call the removal company on Monday.
Tom Baker: The website redesign is finished, and the new checkout page loads in one second.
"""
GARDEN = """Tom Okafor: Tomatoes need six hours of sunlight a day and deep watering twice a week.
Lena Fischer: What about slugs on the lettuce?
Tom Okafor: Copper tape around the raised beds keeps the slugs away from the lettuce.
Lena Fischer: I planted garlic in October, and I harvest the garlic in July.
"""
GERMAN = """Jonas: Guten Morgen, heute sprechen wir über den Umbau der Stadtbibliothek.
Katrin: Das neue Dach kostet achtzigtausend Euro und wird im September geliefert.
Jonas: Die Kinderabteilung zieht während der Bauarbeiten in die alte Turnhalle um.
Katrin: Außerdem bekommen wir einen Aufzug, damit Rollstuhlfahrer den Lesesaal erreichen.
"""
_TOPICS = {
    "the orchard": "apples pears pruning blossom harvest cider frost ladders",
    "the harbour": "boats tides moorings cranes cargo pilots dredging buoys",
    "the school": "teachers pupils exams homework classrooms lunches timetables books",
    "the clinic": "nurses patients vaccines beds appointments surgeons bandages doctors",
    "the railway": "trains signals tickets platforms timetables drivers tunnels sleepers",
    "the theatre": "actors rehearsals costumes lighting seats scripts curtains ushers",
}


def long_meeting(minutes, seed=0, last=""):
    """Timed text that moves to another topic every few minutes, and ends on `last`."""
    chance, lines = random.Random(seed), []
    for second in range(0, minutes * 60, 6):
        topic = list(_TOPICS)[second // 240 % len(_TOPICS)]
        a, b, c = chance.sample(_TOPICS[topic].split(), 3)
        text = f"At {topic} the {a} and the {b} matter more than the {c} in week {chance.randint(2, 52)}."
        lines.append(f"[{clock(second)}] {chance.choice(['Ana Silva', 'Tom Baker'])}: {text}")
    return "\n".join([*lines, f"[{clock(minutes * 60)}] Ana Silva: {last}" * bool(last)])


def add_meetings(app):
    return [
        app.add_text(JANUARY, title="January planning", date="2026-01-12", collection="Planning", upgrade=False),
        app.add_text(FEBRUARY, title="February planning", date="2026-02-09", collection="Planning", upgrade=False),
        app.add_text(GARDEN, title="Garden club", date="2026-01-20", upgrade=False),
    ]
