"""The English encoder: int8 all-MiniLM-L6-v2 on onnxruntime."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from muddypoint.arrays import Floats, Ints
from muddypoint.summarizer.encoding.files import EncoderFiles

_PIECES_PER_WORD = 8


class EnglishTransformer:
    # Small batches waste less on padding, and stay in the processor's cache.
    batch_pieces = 96

    def __init__(self, files: EncoderFiles, adapter: Path | None = None) -> None:
        self._network: Path = files.network
        options = onnxruntime.SessionOptions()
        # A batch per core is faster than all cores on one small batch.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        network: Path | bytes = files.network
        if adapter:
            from muddypoint.summarizer.encoding.quantized import adapted_network

            network = adapted_network(files.network, adapter)
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self.start, self.end = self._tokenizer.encode("").ids
        self.pieces = lru_cache(maxsize=100_000)(self._split)

    def run(self, ids: Ints, mask: Ints) -> Floats:
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0]

    def all_weights(self) -> dict[str, Floats]:
        from muddypoint.summarizer.encoding.quantized import float_weights

        return float_weights(self._network)

    def _split(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids[:_PIECES_PER_WORD] or [self.end]
