"""Finding and loading a summarizer. Each is the same four stages, composed from different parts."""

import importlib
import threading
from functools import lru_cache

from muddypoint.settings import LLM, SYSTEM_MODULES, Settings
from muddypoint.summarizer.encoding.files import find_encoder
from muddypoint.summarizer.interface import System
from muddypoint.summarizer.model.folder import ModelFolder

_LOADING = threading.Lock()


def prepare(settings: Settings) -> str:
    """Fail early on a bad model, or a missing WordNet or encoder (downloaded if need be). Returns the id."""
    model_id = ModelFolder.open(settings.model).fingerprint()
    for own in settings.in_use():
        find_encoder(own.encoder)
        if own.system not in ("default", LLM):
            load_system(own)
    return model_id


def load_system(settings: Settings) -> System:
    """Loaded once per process, and shared between threads."""
    model = ModelFolder.open(settings.model)
    with _LOADING:
        return _load(settings, model, model.fingerprint())


@lru_cache(maxsize=8)
def _load(settings: Settings, model: ModelFolder, fingerprint: str) -> System:
    """The fingerprint is part of the key, so that a model trained again is read again."""
    module = importlib.import_module(SYSTEM_MODULES[settings.system])
    system: System = module.load(settings, model)
    return system
