"""The Bundle System: interactions that overlap in space belong to one kind of phenomenon."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from eca_ros.eca.composites import Scheme


class BundleSystem:
    """Bundles that share no interaction, oldest first."""

    bundles: list[list[Scheme]]

    def __init__(self) -> None:
        self.replace([])

    def restored(self) -> None:
        """Index the position in `bundles` of each member's bundle."""
        self.index = {each: index for index, bundle in enumerate(self.bundles) for each in bundle}

    def construct(self, enacted: Scheme, overlapped: Iterable[Scheme]) -> bool:
        """Table 1: bundle `enacted` with what was enacted at its place. Say if that was news."""
        changed = False
        for other in overlapped:
            if other is not enacted and self.index.get(other, -1) != self.index.get(enacted):
                self._merge(other, enacted)
                changed = True
        return changed

    def evoked_by(self, scheme: Scheme) -> Sequence[Scheme]:
        """Return the bundle that holds `scheme`. Until there is one, it evokes only itself."""
        index = self.index.get(scheme)
        return (scheme,) if index is None else self.bundles[index]

    def replace(self, bundles: Iterable[list[Scheme]]) -> None:
        """Make these the bundles."""
        self.bundles = [bundle for bundle in bundles if len(bundle) > 1]
        self.restored()

    def _merge(self, one: Scheme, other: Scheme) -> None:
        new = len(self.bundles)
        (first, one), (second, other) = sorted(
            ((self.index.get(each, new), each) for each in (one, other)), key=lambda pair: pair[0]
        )
        merged = [*self.evoked_by(one), *self.evoked_by(other)]
        bundles = [*self.bundles, []]
        bundles[second] = []
        bundles[first] = merged
        self.replace(bundles)
