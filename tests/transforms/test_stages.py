"""Each stage stands alone: a runner may put a shuffle before any of them."""

import apache_beam as beam
from apache_beam.testing.util import assert_that, equal_to

from muddypoint import transforms
from muddypoint.pipelines.running import new_pipeline
from muddypoint.records import Failed, Group, GroupKey, Response
from muddypoint.settings import Settings
from muddypoint.summarizer.systems import load_system

ANSWERS = ["central limit theorem", "the central limit theorem", "box plots", "box plots again", "Nothing"]


def group(lecture):
    key = GroupKey("stats", lecture, "What was confusing?")
    return Group.of(key, (Response(*key, f"r{n}", f"s{n}", text) for n, text in enumerate(ANSWERS)))


def fail_in_lecture_2(phrases):
    return (
        type(phrases)(phrases.settings, phrases.group, None) if phrases.group.key.lecture == "2" else phrases
    )


def test_a_shuffle_before_each_stage_changes_nothing_and_a_failed_group_passes_through():
    expected = load_system(Settings()).summarize(group("1"))
    assert expected.bullets
    with new_pipeline() as pipeline:
        summaries = (
            pipeline
            | beam.Create([group("1"), group("2")])
            | transforms.ExtractPhrases()
            | beam.Map(fail_in_lecture_2)
            | "BeforeScoring" >> beam.Reshuffle()
            | transforms.ScorePairs()
            | "BeforeCommunities" >> beam.Reshuffle()
            | transforms.FindCommunities()
            | "BeforeLabels" >> beam.Reshuffle()
            | transforms.ChooseRepresentatives()
            | beam.Map(lambda summary: summary.group.key.lecture if isinstance(summary, Failed) else summary)
        )
        assert_that(summaries, equal_to([expected, "2"]))
