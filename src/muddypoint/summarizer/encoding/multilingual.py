"""The encoder for other languages: paraphrase-multilingual-MiniLM-L12-v2, a BERT, computed with NumPy."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from muddypoint.arrays import Floats, Ints
from muddypoint.summarizer.encoding.adapter import read_changes
from muddypoint.summarizer.encoding.bert import VOCABULARY, run_bert
from muddypoint.summarizer.encoding.files import EncoderFiles
from muddypoint.text.tokens import UNSPACED

_PIECES_PER_WORD = 8
_WORD_START = "▁"


class MultilingualTransformer:
    batch_pieces = 256

    def __init__(self, files: EncoderFiles, adapter: Path | None = None) -> None:
        self._file = safe_open(files.network, "numpy")
        names = set(self._file.keys()) - {VOCABULARY}
        self._weights = {name: self._file.get_tensor(name) for name in names}
        for name, change in read_changes(adapter) if adapter else ():
            self._weights[name] = self._weights[name] + change
        # The vocabulary's vectors are four fifths of the file, so only those in use are read.
        self._vocabulary = self._file.get_slice(VOCABULARY)
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self.start, self.end = self._tokenizer.encode("").ids
        self.pieces = lru_cache(maxsize=100_000)(self._split)

    def run(self, ids: Ints, mask: Ints) -> Floats:
        embedded = np.concatenate([self._vocabulary[piece : piece + 1] for piece in ids.ravel().tolist()])
        return run_bert(
            self._weights, embedded.reshape(*ids.shape, -1), np.arange(ids.shape[1]), mask[:, None]
        )

    def all_weights(self) -> dict[str, Floats]:
        return self._weights | {VOCABULARY: self._file.get_tensor(VOCABULARY)}

    def _split(self, word: str) -> list[int]:
        encoded = self._tokenizer.encode(word, add_special_tokens=False)
        ids = encoded.ids
        # The tokenizer marks a space before whatever it is given, and in a sentence these have none.
        if ids and (UNSPACED.match(word) or not word[0].isalnum()):
            bare = self._tokenizer.token_to_id(encoded.tokens[0].removeprefix(_WORD_START))
            ids = ids[1:] if encoded.tokens[0] == _WORD_START else [bare or ids[0], *ids[1:]]
        return ids[:_PIECES_PER_WORD] or [self.end]
