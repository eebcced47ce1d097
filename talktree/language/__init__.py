"""Word lists and small parsers, by language."""
