"""Plotly figures of estimates. They set no background or text colour, so they suit both themes."""
