"""The planner that needs no chat model: a classifier names what is asked for, and small parsers fill in the rest."""
