"""Put the text encoder in a folder, for MUDDYPOINT_ENCODER to name: python copy_encoder.py FOLDER"""

import shutil
import sys
from pathlib import Path

from muddypoint.summarizer.encoding.files import find_encoder

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for file in find_encoder():
    shutil.copyfile(file, folder / file.name)
