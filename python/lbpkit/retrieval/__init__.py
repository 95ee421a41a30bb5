"""Search by image: distances, the index, and the measures of how well it finds things."""

from .composites import composite_images
from .database import IndexFileError
from .distances import METRICS, pairwise_distances
from .evaluation import Evaluation, evaluate
from .index import Index
from .measures import Scores
from .results import Changes, Export, Hit, Hits

__all__ = [
    "METRICS",
    "Changes",
    "Evaluation",
    "Export",
    "Hit",
    "Hits",
    "Index",
    "IndexFileError",
    "Scores",
    "composite_images",
    "evaluate",
    "pairwise_distances",
]
