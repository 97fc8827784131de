"""Choosing a community's label among its supporters' phrases."""

from collections.abc import Collection, Sequence

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.summarizer.labels.candidates import Candidate
from muddypoint.summarizer.labels.features import Options, Setting
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.model.parts import Part

# How much a label gains, against having the right words, from being a whole phrase and from 0 to 4 terms.
_WHOLENESS = 0.05
_DETAIL = (0, 0, 0.08, 0.11, 0.13)
# "free body diagrams" reads better than "FBDs", though both have the same terms.
_SHORTENED = 0.1
_REPEATED = 0.04
# The chance of being in a label at which a word of the prompt is a topic, as "confusing" is not.
_TOPIC = 0.02


class Labeller(Part, frozen=True):
    """`terms` says which words a good label has, and `labels` how many of them a candidate gets right."""

    terms: Network
    labels: Network

    def wanted(self, options: Options) -> Floats:
        return self.terms.predict(options.term_features())[:, 0] if options.terms else np.zeros(0)

    def choose(self, options: Options, copies: Sequence[int], taken: Collection[str]) -> Candidate | None:
        """Never a label in `taken`, which is in lower case. None if no candidate names an issue.

        `copies` says how many students wrote each answer. The networks see each answer once.
        """
        if not options.candidates:
            return None
        merits = self.labels.predict(options.label_features(self.wanted(options)))[:, 0]
        merits += _WHOLENESS * np.array([one.whole for one in options.candidates])
        merits += np.take(_DETAIL, options.holds.sum(axis=1).astype(int), mode="clip")
        merits -= _SHORTENED * np.array([one.shortened for one in options.candidates])
        merits += _REPEATED * np.log([min(copies[one.clause.answer], 10) for one in options.candidates])
        is_new = np.array([term not in options.setting.prompt_terms for term in options.terms], np.float32)
        # A label that adds nothing to the prompt is the last resort.
        merits -= options.holds @ is_new == 0
        ranked = (options.candidates[n] for n in np.argsort(-merits, kind="stable"))
        allowed = (one.completed() for one in ranked if _names_an_issue(one, options.setting))
        return next((one for one in allowed if one.text.lower() not in taken), None)


def _names_an_issue(candidate: Candidate, setting: Setting) -> bool:
    """Not a teacher's bare name, nor the prompt's framing. A topic that the prompt offers will do."""
    clause, words = candidate.clause, candidate.words
    said = setting.content(clause, words) or [term for terms in clause.terms[words] for term in terms]
    is_framing = setting.prompt_terms.issuperset(said) and clause.marks.key[words].max() < _TOPIC
    return not (is_framing or setting.is_teacher(clause, words))
