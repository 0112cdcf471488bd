"""Reproduces the two papers' tables: `make reproduce DATA=folder`."""
