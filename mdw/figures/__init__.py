"""Data in, plotly figure or pyvis network out."""
