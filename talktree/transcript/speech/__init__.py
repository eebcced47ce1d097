"""From audio to a transcript with speakers."""
