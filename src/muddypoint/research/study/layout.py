"""The names that writing and reading workbooks agree on."""

CODE, JUDGEMENT, RATING = "Code", "Judgement", "Rating"
RELEVANT, IRRELEVANT, UNKNOWN = JUDGEMENTS = ("relevant", "irrelevant", "unknown")
