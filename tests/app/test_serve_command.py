import socket

from click.testing import CliRunner

from muddypoint.cli.main import cli


def refusal(*words):
    result = CliRunner().invoke(cli, ["serve", "--no-browser", *map(str, words)], catch_exceptions=False)
    assert result.exit_code
    return result.output


def test_a_folder_of_other_files_is_not_taken_for_a_store(tmp_path):
    (tmp_path / "thesis.txt").touch()
    assert "is not a muddypoint store" in refusal(tmp_path)


def test_a_port_in_use_is_explained_and_no_store_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in refusal(tmp_path / "store", "--port", port)
    assert not list(tmp_path.iterdir())
