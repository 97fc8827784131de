"""Features of each pair of shortlisted phrases."""

import numpy as np

from muddypoint.arrays import Floats, unit
from muddypoint.summarizer.phrases.shortlist import Shortlist


def phrase_features(shortlist: Shortlist, support: Floats) -> dict[str, Floats]:
    """Symmetric columns that broadcast to phrases x phrases. `support` is phrases x answers."""
    members, contains, facts = shortlist.members, shortlist.contains, shortlist.facts
    together = contains @ contains.T
    common_support = np.stack([np.minimum(row, support).sum(axis=1) for row in support])
    directed = {
        "shared_terms": members @ members.T / members.sum(axis=1),
        "shared_answers": together / contains.sum(axis=1),
        "shared_support": common_support / (support.sum(axis=1) + 1e-6),
        "supported": support @ contains.T / contains.sum(axis=1),
        **{name: facts[name][None] for name in ("quality", "share", "students", "central_mean")},
    }
    return {
        "cosine": shortlist.vectors @ shortlist.vectors.T,
        "support_cosine": unit(support) @ unit(support).T,
        "class_size": facts["class_size"],
        **{f"{name}_low": np.minimum(table, table.T) for name, table in directed.items()},
        **{f"{name}_high": np.maximum(table, table.T) for name, table in directed.items()},
    }
