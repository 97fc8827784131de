"""Feedback for a teacher and a student: the passages of the source that an essay used and missed."""
