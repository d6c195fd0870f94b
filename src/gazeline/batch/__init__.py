"""Tracking files to tables: one or many, here or on a cluster."""
