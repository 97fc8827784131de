"""Put the text encoders in a folder, for MUDDYPOINT_ENCODER to name. Then none is ever downloaded."""

import argparse
import shutil
import sys
from pathlib import Path

from muddypoint.errors import MuddypointError
from muddypoint.summarizer.encoding.files import ENGLISH_ENCODER, RELEASES, find_encoder

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--english-only", action="store_true", help="leave out the one for other languages")
options = parser.parse_args()
try:
    for release in [ENGLISH_ENCODER] if options.english_only else RELEASES:
        folder = options.folder / release.subfolder
        folder.mkdir(parents=True, exist_ok=True)
        for file in find_encoder(release=release):
            shutil.copyfile(file, folder / file.name)
except (MuddypointError, OSError) as error:
    sys.exit(f"Error: {error}")
