"""Near misses, made from a lemma itself."""

from symdbm.logic import forall, term
from symdbm.logic.terms import opened, parts, rebuilt
from symdbm.steps import Lemma


def changed(lemma, old, new):
    """The lemma with one part of its claim replaced, and its proof as it was."""
    fixed, body = [], lemma.claim
    while body.op == "forall":
        fixed.append(body.data)
        body = opened(body, body.data)[1]
    assert any(x.shape is old.shape for x in parts(body))
    body = rebuilt(body, lambda x, _: term(new, old.sort) if x.shape is old.shape else None)
    return Lemma(forall(*fixed, body), lemma.proof)
