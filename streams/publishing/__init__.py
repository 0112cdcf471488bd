"""Sends files to a running service."""
