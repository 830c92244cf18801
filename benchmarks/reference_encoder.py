"""The speed baseline: an encoder of polyBERT's shape, run as its authors run it.

Its weights are random, which times the same.
"""

import re
import zlib

import numpy as np
import torch
from transformers import DebertaV2Config, DebertaV2Model

_TOKEN = re.compile(r"\[\*\]|Cl|Br|Si|Se|Sn|Ge|Na|Li|.")
_VOCABULARY, _BATCH = 269, 32
_START, _END = 1, 2


class ReferenceEncoder:
    """12 layers of 600, a token for each element or character, float32, sorted batches of 32."""

    def __init__(self, device="cpu"):
        config = DebertaV2Config(
            vocab_size=_VOCABULARY,
            hidden_size=600,
            num_hidden_layers=12,
            num_attention_heads=12,
            intermediate_size=512,
        )
        self.model = DebertaV2Model(config).to(device).eval()
        self.device = device

    @torch.inference_mode()
    def encode(self, polymers):
        rows = [_tokenize(polymer) for polymer in polymers]
        order = sorted(range(len(rows)), key=lambda i: len(rows[i]))
        result = np.empty((len(rows), 600), np.float32)
        for start in range(0, len(rows), _BATCH):
            batch = order[start : start + _BATCH]
            tokens = torch.nn.utils.rnn.pad_sequence([rows[i] for i in batch], batch_first=True)
            tokens = tokens.to(self.device)
            mask = (tokens > 0).long()
            states = self.model(tokens, mask).last_hidden_state
            result[batch] = ((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)).cpu()
        return result


def _tokenize(polymer):
    ids = [3 + zlib.crc32(token.encode()) % (_VOCABULARY - 3) for token in _TOKEN.findall(polymer)]
    return torch.tensor([_START, *ids[:510], _END])
