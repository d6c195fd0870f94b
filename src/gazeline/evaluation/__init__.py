"""Protocols, error factors and reports."""
