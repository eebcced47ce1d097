"""Small closed classes of words that the search and the checker of claims need."""

YOU = frozenset("you your du dich dir ihr sie tú te puedes usted tu vous".split())
AGREEING = frozenset("agre confirm accept approv support second back volunt".split())
"""English stems by which a claim says that someone took up another's words."""
