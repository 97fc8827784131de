"""The files in deploy/, as far as they can be checked with no Docker, cluster or running systemd."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from muddypoint.config import load_config
from muddypoint.summarizer.encoding.files import ENGLISH_ENCODER, RELEASES, find_encoder

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


@pytest.mark.parametrize("name", ["nightly.yaml", "flink.yaml"])
def test_the_manifests_fit_kubernetes_schemas(name):
    for resource in yaml.safe_load_all((DEPLOY / "kubernetes" / name).read_text()):
        assert kubernetes_validate.validate(resource, "1.34", strict=True)


def test_the_cron_jobs_config_loads(tmp_path):
    config_map = next(yaml.safe_load_all((DEPLOY / "kubernetes/nightly.yaml").read_text()))
    (tmp_path / "muddypoint.toml").write_text(config_map["data"]["muddypoint.toml"])
    assert load_config(tmp_path / "muddypoint.toml").store == "s3://example-bucket/store"


def test_the_images_have_the_pinned_version_of_beam():
    [pinned] = re.findall(r"apache-beam==(\S+)", (ROOT / "constraints.txt").read_text())
    text = (DEPLOY / "Dockerfile").read_text() + (DEPLOY / "kubernetes/flink.yaml").read_text()
    assert re.findall(r"apache/beam_\S+:(\S+)", text) == [pinned, pinned]


@pytest.mark.parametrize(
    ("flags", "releases"),
    [(["--english-only"], [ENGLISH_ENCODER]), pytest.param([], RELEASES, marks=pytest.mark.server)],
)
def test_the_copied_encoders_are_found(tmp_path, flags, releases):
    subprocess.run([sys.executable, DEPLOY / "copy_encoder.py", tmp_path, *flags], check=True)
    found = {file for release in releases for file in find_encoder(str(tmp_path), release)}
    assert found == {path for path in tmp_path.rglob("*") if path.is_file()}
    shutil.rmtree(tmp_path)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_units(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        text = unit.read_text().replace("/opt/muddypoint/bin", str(Path(sys.executable).parent))
        (tmp_path / unit.name).write_text(text)
    checked = subprocess.run(
        ["systemd-analyze", "verify", *tmp_path.iterdir()], capture_output=True, text=True
    )
    assert checked.returncode == 0
    assert "muddypoint" not in checked.stderr
