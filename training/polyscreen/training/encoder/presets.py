"""The two recipes: ours, and the shape and objective of polyBERT."""

from dataclasses import dataclass

from polyscreen.models.deberta import Config


@dataclass(frozen=True)
class Preset:
    deberta: Config
    pieces: int  # size of the BPE vocabulary; 0 for a token for each element or character
    context: int  # width of the projection's summary; 0 for the plain mean of the last layer
    masked_rows: float  # share of the polymers shown masked; the others teach descriptors
    learning_rate: float

    @property
    def uses_descriptors(self) -> bool:
        return self.masked_rows < 1


PRESETS = {
    "compact": Preset(
        Config(
            num_hidden_layers=5,
            hidden_size=192,
            num_attention_heads=6,
            intermediate_size=512,
            position_buckets=16,
            max_position_embeddings=128,
        ),
        pieces=416,
        context=768,
        masked_rows=0.08,
        learning_rate=2e-3,
    ),
    "paper": Preset(
        Config(
            num_hidden_layers=12,
            hidden_size=600,
            num_attention_heads=12,
            intermediate_size=512,
            hidden_dropout_prob=0.1,
        ),
        pieces=0,
        context=0,
        masked_rows=1.0,
        learning_rate=3e-4,
    ),
}
