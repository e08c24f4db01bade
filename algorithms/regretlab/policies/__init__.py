"""Baseline policies."""
