"""An instructor's corrections: a log for each course, replayed over whatever a system made of its answers."""
