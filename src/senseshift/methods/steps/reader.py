"""Chooses the encoder for a text, and tries whether it knows that text."""

from dataclasses import dataclass

from senseshift.corpus.language import Language, find_language
from senseshift.embed.encoders.encoder import Encoder
from senseshift.embed.encoders.languages import NAMES, encoder_for
from senseshift.embed.familiarity import familiarity, least_familiarity
from senseshift.methods.inputs.periods import Periods
from senseshift.methods.inputs.plan import Plan
from senseshift.methods.steps.design import Design
from senseshift.methods.steps.roles import with_few_references
from senseshift.options.encoder import ENGLISH
from senseshift.runtime.checkpoints import Runtime


@dataclass(frozen=True)
class Reader:
    language: Language
    encoder: Encoder
    familiarity: float | None
    """None where the text has too few words to try it on."""

    @property
    def name(self) -> str:
        return str(self.encoder.settled.encoder)

    @property
    def trust(self) -> float:
        """Its part in the score. Only the English one was taught senses in the text's language."""
        return 0.85 if self.name == ENGLISH else 0.7

    @property
    def doubt(self) -> str | None:
        """Why its senses cannot be trusted, if they cannot."""
        if self.familiarity is None:
            return f"the text has too few common words to try the encoder {self.name} on"
        if self.familiarity >= (least := least_familiarity(self.name)):
            return None
        return (
            f"the encoder {self.name} hardly knows this text (it tells hidden words from their "
            f"contexts with a skill of {self.familiarity:.2f}, where 0 is chance and {least} the "
            "least to trust)"
        )


def language_of(periods: Periods, plan: Plan) -> Language:
    given = plan.settings.reading.language_code
    return Language(given) if given else find_language(periods.parts)


def described(language: Language) -> str:
    name = NAMES.get(language.code, repr(language.code))
    if language.share is None:
        return f"The language is {name}."
    share = f"{language.share:.0%} of it" if language.share < 0.95 else "it"
    return f"By the look of the text, {share} is in {name} (--language overrules that)."


def open_reader(
    periods: Periods, plan: Plan, design: Design, language: Language, runtime: Runtime
) -> Reader:
    settings, roles = plan.settings, with_few_references(design.roles, periods.parts)
    encoder = Encoder(
        settings.encoder.with_defaults(encoder=encoder_for(language)), runtime.workers
    )
    words = [word for word, tried in zip(roles.words, roles.reference, strict=True) if tried]
    skill = familiarity(periods.parts, words, design.sampling, encoder, settings.reading, runtime)
    return Reader(language, encoder, skill)
