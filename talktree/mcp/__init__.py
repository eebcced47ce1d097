"""The agent's read-only tools for other assistants, over the Model Context Protocol."""
