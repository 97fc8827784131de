"""Writing a study: a workbook for each reader in one folder, and the key outside it."""

from collections.abc import Sequence
from pathlib import Path

from muddypoint.errors import MuddypointError
from muddypoint.research.study.items import Item
from muddypoint.research.study.key import Key
from muddypoint.research.study.workbook import Shown, workbook_bytes


def check_places(folder: Path, key_path: Path) -> None:
    """Completed workbooks are readers' work, and are useless without their key: neither is ever replaced."""
    if key_path.resolve().is_relative_to(folder.resolve()):
        raise MuddypointError(f"the key must be kept from the readers; give --key a place outside {folder}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise MuddypointError(f"{folder} is in use. Give --out a new or empty folder.")
    if key_path.exists():
        raise MuddypointError(f"{key_path} exists, and may be another study's key. Give --key a new name.")


def write_study(key: Key, items: Sequence[Item], folder: Path, key_path: Path) -> None:
    try:
        for place in (folder, key_path.parent):
            place.mkdir(parents=True, exist_ok=True)
        key_path.write_text(key.model_dump_json(indent=1) + "\n", "utf-8")
        for reader, trials in key.by_reader().items():
            shown = [
                Shown(
                    trial.code,
                    items[trial.item],
                    items[trial.item].summaries[key.systems.index(trial.system)],
                )
                for trial in trials
            ]
            (folder / f"{reader}.xlsx").write_bytes(workbook_bytes(shown, key.scale))
    except OSError as error:
        raise MuddypointError(f"cannot write {error.filename or folder}: {error.strerror}") from None
