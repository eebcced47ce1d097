"""The planner that needs no model: it reads a question by its wording."""
