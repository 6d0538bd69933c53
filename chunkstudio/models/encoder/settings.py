"""The setting that names an encoder, and those of the network that reads its vectors."""

from dataclasses import dataclass

from chunkstudio.base.settings import Settings, setting


@dataclass(frozen=True)
class EncoderSetting(Settings):
    encoder: str = setting(
        "", "A pretrained encoder that knows the language: a name on the hub, or a folder."
    )

    @property
    def chosen_encoder(self) -> str:
        """``none`` is how a list of values to try says that there is none."""
        return "" if self.encoder.lower() == "none" else self.encoder


@dataclass(frozen=True)
class HeadSettings(EncoderSetting):
    epochs: int = setting(9, "Passes over the training data.", minimum=1, maximum=1000)
    rate: float = setting(3e-3, "AdamW's learning rate at its highest.", minimum=0, maximum=1)
    dropout: float = setting(
        0.3, "The share of a vector hidden at each step.", minimum=0, maximum=0.9
    )
    smoothing: float = setting(0.05, "The share of a label spread over all.", minimum=0, maximum=1)
