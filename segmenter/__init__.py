"""Unsupervised word segmentation and HMM tagging by Gibbs sampling.

The names below are the public interface. Everything in the subpackages may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segmenter.api.checking import check_sampler
    from segmenter.api.components import Analyser, Component
    from segmenter.api.draws import to_arviz
    from segmenter.api.glossing import Glosser
    from segmenter.api.loading import load
    from segmenter.api.publishing import format_examples, publish
    from segmenter.api.reading import read_corpus, read_lexicon, read_sentences, read_tagged
    from segmenter.api.scoring import corpus_stats, evaluate
    from segmenter.api.segmenting import Segmenter
    from segmenter.api.tagging import Tagger
    from segmenter.api.weights import learn_weights
    from segmenter.corpus.lines import read_lines
    from segmenter.documents.sentence import Morpheme, Sentence, Word
    from segmenter.errors import InputError, InputWarning
    from segmenter.glossing.option import GlossingModel
    from segmenter.mcmc.estimates import BestSample, LastSample, MinimumBayesRisk
    from segmenter.mcmc.schedules import (
        ConstantSchedule,
        GeometricSchedule,
        IncrementSchedule,
        LinearSchedule,
        Schedule,
        StepSchedule,
    )
    from segmenter.project.project import Project
    from segmenter.segmentation.baselines.chance import RandomBoundaries
    from segmenter.segmentation.baselines.dibs import DiBS
    from segmenter.segmentation.baselines.entropy import BranchingEntropy
    from segmenter.segmentation.baselines.puddle import Puddle
    from segmenter.segmentation.baselines.transitions import TransitionalProbabilities
    from segmenter.segmentation.bayes.bases.options import (
        Base,
        BigramBase,
        LearnedBase,
        UniformBase,
        UnigramBase,
    )
    from segmenter.segmentation.bayes.bases.spelling import Spelling
    from segmenter.segmentation.bayes.models import DirichletProcess, PitmanYorBigram
    from segmenter.segmentation.bayes.samplers import (
        BlockedSampler,
        PointwiseSampler,
        Sampler,
        TypeSampler,
    )
    from segmenter.segmentation.bayes.starts.em_init import EMInit
    from segmenter.segmentation.bayes.starts.inits import (
        AllBoundaries,
        Init,
        NoBoundaries,
        RandomInit,
    )
    from segmenter.segmentation.bayes.starts.run_init import RunInit
    from segmenter.segmentation.cues.method import CueModel
    from segmenter.segmentation.grammars.method import AdaptorGrammar
    from segmenter.tagging.hmm import HiddenMarkovModel
    from segmenter.tagging.trigram import TrigramModel

__version__ = "1.4.0"

__all__ = [
    "AdaptorGrammar",
    "AllBoundaries",
    "Analyser",
    "Base",
    "BestSample",
    "BigramBase",
    "BlockedSampler",
    "BranchingEntropy",
    "Component",
    "ConstantSchedule",
    "CueModel",
    "DiBS",
    "DirichletProcess",
    "EMInit",
    "GeometricSchedule",
    "Glosser",
    "GlossingModel",
    "HiddenMarkovModel",
    "IncrementSchedule",
    "Init",
    "InputError",
    "InputWarning",
    "LastSample",
    "LearnedBase",
    "LinearSchedule",
    "MinimumBayesRisk",
    "Morpheme",
    "NoBoundaries",
    "PitmanYorBigram",
    "PointwiseSampler",
    "Project",
    "Puddle",
    "RandomBoundaries",
    "RandomInit",
    "RunInit",
    "Sampler",
    "Schedule",
    "Segmenter",
    "Sentence",
    "Spelling",
    "StepSchedule",
    "Tagger",
    "TransitionalProbabilities",
    "TrigramModel",
    "TypeSampler",
    "UniformBase",
    "UnigramBase",
    "Word",
    "check_sampler",
    "corpus_stats",
    "evaluate",
    "format_examples",
    "learn_weights",
    "load",
    "publish",
    "read_corpus",
    "read_lexicon",
    "read_lines",
    "read_sentences",
    "read_tagged",
    "to_arviz",
]

# Where to look for a name, the cheapest first. Numba is loaded only when a model is asked for.
_MODULES = (
    "corpus.lines",
    "errors",
    "documents.sentence",
    "api.components",
    "glossing.option",
    "mcmc.estimates",
    "mcmc.schedules",
    "segmentation.bayes.bases.options",
    "segmentation.bayes.bases.spelling",
    "segmentation.bayes.models",
    "segmentation.bayes.samplers",
    "segmentation.bayes.starts.em_init",
    "segmentation.bayes.starts.inits",
    "segmentation.bayes.starts.run_init",
    "segmentation.cues.method",
    "tagging.hmm",
    "tagging.trigram",
    "segmentation.baselines.chance",
    "segmentation.baselines.dibs",
    "segmentation.baselines.entropy",
    "segmentation.baselines.puddle",
    "segmentation.baselines.transitions",
    "segmentation.grammars.method",
    "api.publishing",
    "api.checking",
    "api.draws",
    "api.loading",
    "api.reading",
    "api.scoring",
    "api.segmenting",
    "api.tagging",
    "api.weights",
    "project.project",
    "api.glossing",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return globals().setdefault(name, found)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
