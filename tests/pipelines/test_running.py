import pytest

from muddypoint.errors import MuddypointError
from muddypoint.pipelines.flags import split_flags
from muddypoint.pipelines.running import new_pipeline


@pytest.mark.parametrize(
    "flags", [[], ["--runner=DirectRunner"], ["--runner=direct"], ["--runner=FnApiRunner"]]
)
def test_local_runs_use_the_engine_that_downloads_nothing(flags):
    assert type(new_pipeline(flags).runner).__name__ == "FnApiRunner"


def test_beams_options_are_told_from_inputs_in_both_forms():
    words = ["a.csv", "--runner", "DirectRunner", "b.csv", "--direct_num_workers=2", "--streaming", "c.csv"]
    flags = ["--runner=DirectRunner", "--direct_num_workers=2", "--streaming"]
    assert split_flags(words) == (["a.csv", "b.csv", "c.csv"], flags)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--bulets", "3"], "Did you mean --bullets"),
        (["--runer=direct"], "Did you mean --runner"),
        (["--runner"], "needs a value"),
        (["--direct_num_workers", "many"], "invalid int value"),
        (["--runner=Nonesuch"], "Nonesuch"),
    ],
)
def test_a_bad_option_is_named(words, message):
    with pytest.raises(MuddypointError, match=message):
        new_pipeline(split_flags(words, ["--bullets"])[1])


def test_a_job_server_s_own_options_are_passed_to_it_alone():
    words = ["a.toml", "--checkpointing_interval", "5000", "--faster_copy", "--runner=FlinkRunner"]
    assert split_flags(words) == (["a.toml"], ["--checkpointing_interval=5000", *words[3:]])
    for wrong in (words[:3], [*words, "--bulets=3"], [*words, "--dry"]):
        with pytest.raises(MuddypointError, match="no such option"):
            split_flags(wrong, ["--bullets"])
