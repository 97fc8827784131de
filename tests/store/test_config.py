import pytest

from muddypoint.config import load_config, load_read_options
from muddypoint.errors import MuddypointError
from muddypoint.store.inbox import list_inputs


def test_paths_start_from_the_file_and_courses_have_their_own_options(centre):
    centre.config.write_text(
        '\ufeffinputs = ["inbox", "s3://b/in"]\nstore = "store"\nbullets = 3\ntimezone = "Europe/Paris"\n'
        '[courses."STAT 101"]\ntimezone = "Asia/Tokyo"\nschedule = [2026-03-03]\n'
    )
    config = load_config(centre.config)
    assert (config.inputs, config.store) == ((str(centre.inbox), "s3://b/in"), str(centre.store))
    assert config.settings.bullets == 3
    assert [config.reading.for_course(c).timezone for c in ("STAT 101", "BIO")] == [
        "Asia/Tokyo",
        "Europe/Paris",
    ]


def test_the_reading_part_needs_no_inputs_or_store(centre):
    centre.config.write_text('date_order = "dmy"')
    assert load_read_options(centre.config).date_order == "dmy"
    with pytest.raises(MuddypointError, match=r"inputs is missing\. store is missing"):
        load_config(centre.config)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("bulets = 3", "bulets is not a known key"),
        ("bullets = 0", "bullets must be"),
        ("bullets = true", "bullets must be"),
        ('system = "best"', "system must be"),
        ("settle_seconds = -1", "settle_seconds must be"),
        ('[courses.bio]\ntimezone = "Mars"', "courses.bio.timezone must be"),
        ("[courses.bio]\nstore = 2", "courses.bio.store is not"),
        ("oops", "line 3"),
        (r'model = "models\new"', "model must hold no tab or line break"),
        (r'model = "C:\Users\ann"', "single quotes"),
        (r'model = "models\stats"', "single quotes"),
        (r"model = 'C:\models'", "not a Windows drive"),
        (r"model = '\\server\models'", "not a Windows drive"),
    ],
)
def test_a_wrong_key_is_named_and_is_a_usage_error(centre, line, named):
    centre.configure(line + "\n")
    result = centre.command("nightly")
    assert result.exit_code == 2
    assert named in result.stderr
    assert not centre.store.exists()


@pytest.mark.parametrize("place", [r".\in", r"in\*.csv", "in/a [1].csv"])
def test_a_config_from_windows_finds_its_files_in_a_folder_with_brackets(tmp_path, place):
    folder = tmp_path / "Fall [2026]"
    (folder / "in").mkdir(parents=True)
    (folder / "in/a [1].csv").touch()
    (folder / "c.toml").write_bytes(f"\ufeffinputs = '{place}'\r\nstore = 'data\\store'\r\n".encode())
    config = load_config(folder / "c.toml")
    assert config.store == str(folder / "data/store")
    assert [file.path for file in list_inputs(config).files] == [str(folder / "in/a [1].csv")]
