"""How well a network's probabilities fit a target: divergence, log-likelihood and total variation."""

from flint import arb

from symdbm.verify.divergence import Conditionals, kl
from symdbm.verify.events import Between, Enclosure


def scores(target: Conditionals, found: Enclosure) -> list[Between]:
    """KL(p ‖ q), Σ p·ln q and Σ max(p − q, 0), for a target p with no inputs. Each sums over its support."""
    (counts,), q = target.groups.values(), target.probabilities(found)
    least, most, _ = kl(counts, q, full=len(counts) == target.outputs)
    total, zero = arb(sum(counts.values())), arb(0)
    p = [count / total for count in counts.values()]
    entropy = -sum((share * share.log() for share in p), zero)
    near = sum((zero.max(share - high) for share, (_, high) in zip(p, q)), zero)
    far = sum((zero.max(share - low) for share, (low, _) in zip(p, q)), zero)
    return [(least, most), (-entropy - most, -entropy - least), (near, far)]
