"""The encoder's network: a DeBERTa, and the mean over its tokens."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from polyscreen.models.deberta import Config, Deberta, Shapes, groups

DIMENSIONS = 600

# The matrix libraries compile a kernel for every new size, so sizes are rounded up.
_TOKEN_STEP, _ROW_STEP = 128, 16


class Projection(nn.Module):
    """Widens each token, in the light of the whole unit, and takes the mean over tokens."""

    def __init__(self, hidden: int, context: int) -> None:
        super().__init__()
        self.token = nn.Linear(hidden, DIMENSIONS)
        self.summary = nn.Linear(2 * hidden, context)
        self.context = nn.Linear(context, DIMENSIONS)

    def forward(self, states: Tensor, shapes: Shapes) -> Tensor:
        # The maximum lets one chromophore speak for a long unit, as it does in a band gap.
        units = torch.cat([torch.cat([g.mean(1), g.amax(1)], 1) for g in groups(states, shapes)])
        filled = pad(units, (0, 0, 0, -len(units) % _ROW_STEP))
        contexts = self.context(gelu(self.summary(filled)))[: len(units), None]
        pairs = zip(
            groups(self.token(states), shapes), contexts.split([n for n, _ in shapes]), strict=True
        )
        return torch.cat([gelu(g + context).mean(1, dtype=torch.float32) for g, context in pairs])


class Network(nn.Module):
    """With a `context` of 0 there is no projection, as in polyBERT."""

    def __init__(self, config: Config, context: int) -> None:
        super().__init__()
        self.deberta = Deberta(config)
        self.projection = Projection(config.hidden_size, context) if context else None

    def forward(self, tokens: Tensor, shapes: Shapes) -> tuple[Tensor, Tensor]:
        """Each token's last state, and each polymer's mean."""
        states = self.deberta(pad(tokens, (0, -len(tokens) % _TOKEN_STEP)), shapes)
        if self.projection:
            pooled = self.projection(states, shapes)
        else:
            pooled = torch.cat([g.mean(1, dtype=torch.float32) for g in groups(states, shapes)])
        return states[: len(tokens)], pooled
