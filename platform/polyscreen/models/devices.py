"""Where the encoder runs, and in what precision."""

import torch


def fast_dtype(device: torch.device, *, training: bool = False) -> torch.dtype:
    """A half-size type if the hardware computes in it. Gradients need the range of bfloat16."""
    if device.type == "cuda":
        if not training:
            return torch.float16
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
