"""From communities to bullets: a label, the supporters' mentions, and quotes."""
