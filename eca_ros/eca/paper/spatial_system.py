"""The spatial system: places evoke phenomena, and phenomena propose what they afford."""

from __future__ import annotations

import math

from eca_ros.eca.composites import Composites, Scheme
from eca_ros.eca.paper.bundle_system import BundleSystem
from eca_ros.enaction.motion import Motion, Point
from eca_ros.memory.geometry import WINDOW, Geometry
from eca_ros.memory.places import OVERLAP, SpatialMemory

_BODY = (0.0, 0.0)


class SpatialSystem:
    """Spatial memory and the bundles that are built from it."""

    memory: SpatialMemory[Scheme]
    geometry: Geometry
    bundles: BundleSystem
    tried: set[int]
    """The actions that have been tried."""

    def __init__(self, composites: Composites, *, persistence: int) -> None:
        self.composites = composites
        self.memory = SpatialMemory(persistence)
        self.geometry = Geometry()
        self.bundles = BundleSystem()
        self.tried = set()
        # These follow from the rest, and are kept only for speed.
        self._evoked: dict[Point, Scheme | None] = {}
        self._paths: dict[Scheme, list[Point | None]] = {}
        self._afforded: dict[tuple[Scheme, Point], list[Scheme]] = {}
        self._excluded: dict[Scheme, set[int]] = {}
        self._neighbours: list[tuple[Point, Scheme | None]] | None = None

    def track(
        self,
        number: int,
        whole: Scheme | None,
        position: Point | None,
        motion: Motion | None,
        *,
        learning: bool,
    ) -> None:
        """Place a primitive, and the composite that it ends, at sigma; then apply tau and decay."""
        primitive = self.composites.primitives[number]
        if learning:
            self.tried.add(self.composites.repertoire.action_of[number])
            geometry = self.geometry
            # The paper's sigma and tau are fixed, so one good estimate of each is enough.
            seen = geometry.position_counts.get(number) or geometry.motion_counts.get(number, 0)
            if seen < WINDOW and geometry.learn(number, position, motion):
                self.clear_caches()
        if position is not None and math.dist(position, _BODY) >= OVERLAP:
            for scheme in (primitive, whole) if whole and whole.pre else (primitive,):
                if learning and self.bundles.construct(scheme, self.memory.at(position)):
                    self.clear_caches()
                self.memory.add(position, scheme)
        if motion is not None:
            self.memory.move(motion)
        self.memory.decay()
        self._evoked.clear()

    def evoke(self) -> tuple[list[Scheme], list[Scheme]]:
        """Table 2: return what the neighbouring phenomena afford, and what would feel the rest."""
        afforded: list[Scheme] = []
        feelings = []
        for point, feeling in self._neighbourhood():
            if found := self._at(point):
                afforded += self._affordances(found, point)
            elif feeling:
                feelings.append(feeling)
        return afforded, feelings

    def untried(self) -> list[Scheme]:
        """Return an interaction of each action whose sigma is still to be learned by trying it."""
        outcomes = self.composites.repertoire.outcomes
        if len(self.tried) == len(outcomes):
            return []
        primitives = self.composites.primitives
        return [primitives[each[0]] for a, each in enumerate(outcomes) if a not in self.tried]

    def consistent(self, scheme: Scheme) -> bool:
        """Run `scheme` in spatial memory: does no place afford another outcome of its actions?"""
        if scheme.failed:
            return True
        for number, point in zip(scheme.steps, self._path(scheme), strict=True):
            if point and (found := self._at(point)) and number in self._exclusions(found):
                return False
        return True

    def forget(self) -> None:
        """Take forgotten composites out of the places and the bundles."""
        known = self.composites.__contains__
        self.memory.retain(known)
        self.bundles.replace([list(filter(known, each)) for each in self.bundles.bundles])
        self.clear_caches()

    def forget_situation(self) -> None:
        """Empty spatial memory."""
        self.memory.clear()
        self._evoked.clear()

    def clear_caches(self) -> None:
        """Drop all that was worked out from the geometry, the bundles and the values."""
        for cache in (self._evoked, self._paths, self._afforded, self._excluded):
            cache.clear()
        self._neighbours = None

    def _at(self, point: Point) -> Scheme | None:
        """Return what was last enacted at a place. All that was enacted there shares its bundle."""
        if point not in self._evoked:
            found = self.memory.at(point)
            self._evoked[point] = found[0] if found else None
        return self._evoked[point]

    def _path(self, scheme: Scheme) -> list[Point | None]:
        path = self._paths.get(scheme)
        if path is None:
            # Rounded, so that two ways to one place share a look-up.
            path = self._paths[scheme] = [
                point and (round(point[0], 3), round(point[1], 3))
                for point in self.geometry.path(scheme.steps)
            ]
        return path

    def _affordances(self, found: Scheme, point: Point) -> list[Scheme]:
        """Return the members of the evoked bundle whose sigma is `point`."""
        afforded = self._afforded.get((found, point))
        if afforded is None:
            afforded = self._afforded[found, point] = [
                member
                for member in self.bundles.evoked_by(found)
                if (sigma := self._path(member)[-1]) and math.dist(sigma, point) < OVERLAP
            ]
        return afforded

    def _exclusions(self, found: Scheme) -> set[int]:
        """Return the primitives for whose action the evoked bundle holds another outcome."""
        excluded = self._excluded.get(found)
        if excluded is None:
            repertoire = self.composites.repertoire
            excluded = self._excluded[found] = {
                other
                for member in self.bundles.evoked_by(found)
                if member.pre is None
                for other in repertoire.outcomes[repertoire.action_of[member.steps[0]]]
                if other != member.steps[0]
            }
        return excluded

    def _neighbourhood(self) -> list[tuple[Point, Scheme | None]]:
        """Return the places where primitives happen, each with the safest way to feel it."""
        if self._neighbours is None:
            reaching: dict[Point, list[Scheme]] = {}
            for number in self.geometry.positions:
                primitive = self.composites.primitives[number]
                sigma = self._path(primitive)[0]
                if sigma and math.dist(sigma, _BODY) >= OVERLAP:
                    place = next((p for p in reaching if math.dist(p, sigma) < OVERLAP), sigma)
                    reaching.setdefault(place, []).append(primitive)
            self._neighbours = [
                (place, max(filter(self._still, primitives), key=self._worst, default=None))
                for place, primitives in reaching.items()
            ]
        return self._neighbours

    def _outcomes(self, primitive: Scheme) -> list[int]:
        repertoire = self.composites.repertoire
        return repertoire.outcomes[repertoire.action_of[primitive.steps[0]]]

    def _still(self, primitive: Scheme) -> bool:
        motions = (self.geometry.motions.get(each, Motion()) for each in self._outcomes(primitive))
        return all(math.hypot(*motion) < OVERLAP for motion in motions)

    def _worst(self, primitive: Scheme) -> float:
        return min(self.composites.repertoire.values[each] for each in self._outcomes(primitive))
