"""Readers of labelled data, and the sample store that they fill."""
