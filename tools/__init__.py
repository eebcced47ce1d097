"""The agent's tools. Each gives a reply in the recording's own words, and passages for a model to read."""
