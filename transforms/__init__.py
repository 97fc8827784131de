"""Public PTransforms. docs/beam.md shows them in use."""

from muddypoint.transforms.reading import ParseResponses, ReadResponses
from muddypoint.transforms.rejects import WriteRejects
from muddypoint.transforms.reporting import WriteReport
from muddypoint.transforms.storing import SummarizeIntoStore
from muddypoint.transforms.streaming import SummarizeStream
from muddypoint.transforms.summarizing import (
    ChooseRepresentatives,
    Communities,
    ExtractPhrases,
    FindCommunities,
    GroupResponses,
    Phrases,
    ScoredPairs,
    ScorePairs,
    SummarizeGroups,
)

__all__ = [
    "ChooseRepresentatives",
    "Communities",
    "ExtractPhrases",
    "FindCommunities",
    "GroupResponses",
    "ParseResponses",
    "Phrases",
    "ReadResponses",
    "ScorePairs",
    "ScoredPairs",
    "SummarizeGroups",
    "SummarizeIntoStore",
    "SummarizeStream",
    "WriteRejects",
    "WriteReport",
]
