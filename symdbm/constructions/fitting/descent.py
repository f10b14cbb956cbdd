"""Downhill from one start: damped Newton steps where they are affordable, and L-BFGS elsewhere."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from symdbm.constructions.fitting.losses import POWER, Listed, Loss, by_newton, gradient_step_cost
from symdbm.constructions.threads import one_thread
from symdbm.cube.states import Array


@dataclass(frozen=True)
class Fit:
    vector: Array
    kl: float
    cost: int


@dataclass(frozen=True)
class Descent:
    """It minimises the loss plus ridge·‖weights‖²/2, and ends at the first of its limits."""

    loss: Loss
    goal: float
    budget: int
    steps: int = 1500
    """Newton steps; L-BFGS takes ten for each."""
    stall: float = 0.03
    """It ends when ten steps gain less than this share of the way to the goal."""
    ridge: float = 0.0
    newton: bool = True
    """Whether to take Newton steps where they are affordable."""

    def __call__(self, start: Array) -> Fit:
        shape, claim = self.loss.shape, self.loss.claim
        method = self._by_newton if self.newton and by_newton(shape, claim) else self._by_lbfgs
        with one_thread():
            fit = method(start, 1, self.budget)
            # The mean of the conditionals is the easier loss, and where it vanishes they all do.
            if claim.inputs and fit.kl > self.goal:
                worst = method(fit.vector, POWER, self.budget - fit.cost)
                return Fit(worst.vector, worst.kl, fit.cost + worst.cost)
        return fit

    def from_afar(self, start: Array) -> Fit:
        """L-BFGS leaps into saturation from a random start, unless a penalty holds it back at first."""
        if by_newton(self.loss.shape, self.loss.claim):
            return self(start)
        held = replace(self, budget=self.budget // 4, steps=10, ridge=1e-3)(start)
        fit = replace(self, budget=self.budget - held.cost)(held.vector)
        return replace(fit, cost=held.cost + fit.cost)

    def _stalled(self, values: list[float], window: int) -> bool:
        if len(values) <= window:
            return False
        return values[-1 - window] - values[-1] < self.stall * abs(values[-1] - self.goal)

    def _by_newton(self, vector: Array, power: int, budget: int) -> Fit:
        """Levenberg and Marquardt's damping: less after a gain, and more after a loss."""
        from scipy.linalg.blas import dsyrk
        from scipy.linalg.lapack import dposv

        loss = self.loss
        assert isinstance(loss, Listed)
        point, cost, moved = loss.at(vector, power), loss.cost, True
        damping = min(point.value, 1) / 10
        values = [point.value + self.ridge / 2 * (vector @ vector)]
        for _ in range(self.steps):
            if point.kl <= self.goal or cost >= budget or damping > 1e4 or self._stalled(values, 10):
                break
            if moved:
                assert point.root
                root, gradient = point.root(), point.gradient() + self.ridge * vector
                hessian = dsyrk(1.0, root.T)
                diagonal = hessian.diagonal() + self.ridge
                cost += loss.root_cost * len(root) // loss.p.size
            np.fill_diagonal(hessian, diagonal + damping)
            _, step, failed = dposv(hessian, gradient)
            cost, moved = cost + loss.cost + loss.solve_cost, False
            if not failed:
                trial = vector - step
                reached = loss.at(trial, power)
                value = reached.value + self.ridge / 2 * (trial @ trial)
                moved = value < values[-1]
            if moved:
                vector, point, damping = trial, reached, damping / 2.5
                values.append(value)
            else:
                damping *= 3.5
        return Fit(vector, point.kl, cost)

    def _by_lbfgs(self, start: Array, power: int, budget: int) -> Fit:
        from scipy.optimize import minimize

        each, values, kl = gradient_step_cost(self.loss.shape, self.loss.claim), [], math.inf

        def objective(vector: Array) -> tuple[float, Array]:
            nonlocal kl
            point = self.loss.at(vector, power)
            kl = point.kl
            return point.value + self.ridge / 2 * (vector @ vector), point.gradient() + self.ridge * vector

        def watch(intermediate_result: Any) -> None:
            values.append(intermediate_result.fun)
            if kl <= self.goal or self._stalled(values, 100):
                raise StopIteration

        most = max(min(10 * self.steps, budget // each), 1)
        options = {"maxfun": most, "maxiter": most, "maxcor": 20, "ftol": 0, "gtol": 0}
        found = minimize(objective, start, jac=True, method="L-BFGS-B", callback=watch, options=options)
        return Fit(found.x, self.loss.at(found.x).kl, found.nfev * each)
