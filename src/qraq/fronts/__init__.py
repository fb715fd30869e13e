"""Thin fronts over the oracle and the episode rules: text, Gymnasium, language models, reports."""
