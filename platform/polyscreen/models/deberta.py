"""DeBERTa-v2 on packed tokens, in the configuration and weight layout of `transformers`.

`transformers` loads the same folder and gives the same states. Its own class pads and masks each
batch, and importing it takes longer than a whole prediction should.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear, pad

gelu_ = torch.ops.aten.gelu_  # in place, which keeps the widest tensors in the cache

Shapes = Sequence[tuple[int, int]]
"""Packed tokens are groups laid end to end, each of so many polymers of one length."""


@dataclass(frozen=True)
class Config:
    """With `position_buckets`, attention is content-to-position and any length will do.
    Without, positions are absolute and limited."""

    num_hidden_layers: int
    hidden_size: int
    num_attention_heads: int
    intermediate_size: int
    position_buckets: int = 0
    max_position_embeddings: int = 512
    hidden_dropout_prob: float = 0.0
    vocab_size: int = 0

    @classmethod
    def from_json(cls, config: dict[str, Any]) -> "Config":
        return cls(**{field.name: config[field.name] for field in fields(cls)})

    def to_json(self) -> dict[str, Any]:
        relative = self.position_buckets > 0
        return {
            "model_type": "deberta-v2",
            **asdict(self),
            "attention_probs_dropout_prob": 0.0,
            "relative_attention": relative,
            "position_biased_input": not relative,
            "pos_att_type": ["c2p"] if relative else [],
        }


def groups(packed: Tensor, shapes: Shapes) -> list[Tensor]:
    """Views of shape (polymers, length, ...). Filler after the last group is left out."""
    sizes = [rows * length for rows, length in shapes]
    parts = torch.split(packed, [*sizes, len(packed) - sum(sizes)])
    return [torch.unflatten(part, 0, shape) for part, shape in zip(parts, shapes, strict=False)]


def pack(parts: list[Tensor], total: int) -> Tensor:
    """The reverse of `groups`, filled up with zeros."""
    flat = [part.flatten(0, 1) for part in parts]
    filler = flat[0].new_zeros(total - sum(map(len, flat)), *flat[0].shape[1:])
    return torch.cat([*flat, filler])


def round_up(values: Tensor, axis: int, step: int) -> Tensor:
    """Fills an axis up with zeros, as the matrix library compiles a kernel for every new size."""
    after = (0, 0) * (values.dim() - 1 - axis)
    return pad(values, (*after, 0, -values.shape[axis] % step)).contiguous()


def _module(**children: nn.Module) -> Any:
    return nn.ModuleDict(children)


class Deberta(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        width = config.hidden_size

        def output(inputs: int) -> Any:
            return _module(dense=nn.Linear(inputs, width), LayerNorm=nn.LayerNorm(width, 1e-7))

        def layer() -> Any:
            names = ["query", "key", "value"] + ["pos_key"] * bool(config.position_buckets)
            projections = nn.ModuleDict({f"{name}_proj": nn.Linear(width, width) for name in names})
            return _module(
                attention=nn.ModuleDict({"self": projections, "output": output(width)}),
                intermediate=_module(dense=nn.Linear(width, config.intermediate_size)),
                output=output(config.intermediate_size),
            )

        self.embeddings = _module(
            word_embeddings=nn.Embedding(config.vocab_size, width),
            LayerNorm=nn.LayerNorm(width, 1e-7),
        )
        self.encoder = _module(
            layer=nn.ModuleList(layer() for _ in range(config.num_hidden_layers))
        )
        if config.position_buckets:
            self.encoder.rel_embeddings = nn.Embedding(2 * config.position_buckets, width)
        else:
            self.embeddings.position_embeddings = nn.Embedding(
                config.max_position_embeddings, width
            )

    def forward(self, tokens: Tensor, shapes: Shapes) -> Tensor:
        states = self.embeddings.word_embeddings(tokens)
        places = torch.arange(max(length for _, length in shapes), device=tokens.device)
        buckets = None
        if self.config.position_buckets:
            buckets = self._buckets(places[:, None] - places)
        else:
            positions = pack(
                [places[:length].expand(rows, -1) for rows, length in shapes], len(tokens)
            )
            states = states + self.embeddings.position_embeddings(positions)
        states = self._drop(self.embeddings.LayerNorm(states))
        for layer in self.encoder.layer:
            attended = self._attend(layer.attention.self, states, shapes, buckets)
            states = self._add(layer.attention.output, attended, states)
            states = self._add(layer.output, gelu_(layer.intermediate.dense(states)), states)
        return states

    def _drop(self, states: Tensor) -> Tensor:
        return dropout(states, self.config.hidden_dropout_prob, self.training)

    def _add(self, output: Any, update: Tensor, states: Tensor) -> Tensor:
        return output.LayerNorm(self._drop(output.dense(update)) + states)  # type: ignore[no-any-return]

    def _buckets(self, offsets: Tensor) -> Tensor:
        """Near offsets have a bucket each, and far ones share theirs on a log scale."""
        span = self.config.position_buckets
        near = span // 2
        reach = math.log((self.config.max_position_embeddings - 1) / near)
        far = ((offsets.abs() / near).log() / reach * (near - 1)).ceil() + near
        buckets = torch.where(offsets.abs() <= near, offsets, far * offsets.sign())
        return (buckets.long() + span).clamp(0, 2 * span - 1)

    def _attend(
        self, weights: Any, states: Tensor, shapes: Shapes, buckets: Tensor | None
    ) -> Tensor:
        heads = self.config.num_attention_heads
        terms = 1 if buckets is None else 2
        scale = (terms * self.config.hidden_size / heads) ** -0.5
        query, key, value = weights.query_proj, weights.key_proj, weights.value_proj
        matrices = [query.weight * scale, key.weight, value.weight]
        projected = linear(
            states, torch.cat(matrices), torch.cat([query.bias * scale, key.bias, value.bias])
        )
        if buckets is not None:
            position_keys = weights.pos_key_proj(self.encoder.rel_embeddings.weight)
            position_keys = position_keys.unflatten(1, (heads, -1)).permute(1, 2, 0)
        results = []
        for group in groups(projected.view(len(states), 3, heads, -1), shapes):
            rows, length = group.shape[:2]
            queries, keys, values = round_up(group.permute(2, 3, 0, 1, 4), 2, 8)
            scores = queries @ keys.mT
            if buckets is not None:
                by_offset = (queries.flatten(1, 2) @ position_keys).unflatten(1, (-1, length))
                scores += by_offset.gather(3, buckets[:length, :length].expand_as(scores))
            # A softmax along a short last axis is not vectorized, and takes five times as long.
            shares = scores.movedim(3, 0).contiguous().softmax(0).movedim(0, 3).contiguous()
            results.append((shares @ values)[:, :rows].permute(1, 2, 0, 3).flatten(2))
        return pack(results, len(states))
