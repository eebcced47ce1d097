"""Corrections, and the history of edits."""
