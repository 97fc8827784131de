"""Decide what each column of a table is for, and name its prompts."""
