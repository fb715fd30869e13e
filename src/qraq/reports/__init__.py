"""Tables, comparisons, figures and the dashboard."""
