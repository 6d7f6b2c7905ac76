"""Play games with no server: simulations, scenarios and the conformance suite."""

from pbem.playtest.conformance import check_conformance

__all__ = ["check_conformance"]
