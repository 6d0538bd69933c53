"""A study as the user chose it, with corpora by name: what a project keeps to run it again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.experiments.plan import Plan, even_shares, parse_rates, vary
from chunkstudio.noise.noisy import NoiseSettings

Kind = Literal["noise", "domain", "mix", "learning"]
KINDS: dict[Kind, str] = {
    "noise": "Noise sweep",
    "domain": "Other domain",
    "mix": "Mix of domains",
    "learning": "Learning curve",
}
Interjections = Literal["keep", "remove", "compare"]


@dataclass(frozen=True)
class Design:
    """Each kind of study reads the fields that it needs, and ignores the rest."""

    kind: Kind = "noise"
    # The training corpus of the test corpus's own domain, and that of another.
    train: str = ""
    other: str = ""
    test: str = ""
    parsers: tuple[str, ...] = ("maxent", "mbl", "tnt", "vote-maxent")
    # A setting and its values, such as ``k=1,3,5``.
    variation: str = ""
    held_out: int = 0
    noises: tuple[str, ...] = ("white",)
    rates: str = "0, 25, 50, 75"
    noise_settings: str = ""
    steps: int = 10
    interjections: Interjections = "keep"
    seeds: int = 3

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Design":
        fields: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in record.items()
        }
        return cls(**fields)

    @property
    def crosses_domains(self) -> bool:
        return self.kind in ("domain", "mix")

    @property
    def trained_on(self) -> str:
        return self.other if self.crosses_domains else self.train

    @property
    def title(self) -> str:
        noise = f"{', '.join(self.noises)} noise" if self.kind == "noise" else KINDS[self.kind]
        parts = [noise, self.trained_on, ", ".join(self.parsers), self.variation]
        return " · ".join(filter(None, parts))

    def plans(self, corpora: Mapping[str, Corpus]) -> list[Plan]:
        """One plan, or two if interjections are to be both kept and removed."""

        def corpus(name: str) -> Corpus:
            if name not in corpora:
                raise ChunkStudioError("Open a corpus with chunks first, and choose it here.")
            return corpora[name]

        axes: dict[str, Any] = {}
        if self.kind == "noise":
            if not self.noises:
                raise ChunkStudioError("Choose at least one noise model.")
            axes["noises"], axes["rates"] = self.noises, parse_rates(self.rates)
            axes["noise_settings"] = NoiseSettings.parse(self.noise_settings)
        elif self.kind != "domain":
            axes["shares"] = even_shares(self.steps, from_zero=self.kind == "mix")
            axes["added"] = corpus(self.train) if self.kind == "mix" else None
        treatment = self.interjections if self.crosses_domains else "keep"
        return [
            Plan(
                corpus(self.trained_on),
                corpus(self.test),
                vary(self.parsers, self.variation) if self.variation else self.parsers,
                seeds=self.seeds,
                held_out=self.held_out if self.variation else 0,
                drop_interjections=drop,
                **axes,
            )
            for drop in {"keep": [False], "remove": [True], "compare": [False, True]}[treatment]
        ]
